//! The served object in an API's requests and replies, for the guests that leave all of that to the host.

use super::Call;
use crate::{results::ReplyTo, values::bodies};
use tfwasm_wit::{
    Value,
    api::{
        aliases::PrivateData,
        excerpt::Secrets,
        overlay::{is_receipt, overlay},
        patch::{self, Side},
    },
};

impl Call {
    /// With `prior`, a merge patch. The values need not have a type yet.
    pub fn request_body(&self, planned: &Value, prior: Option<&Value>) -> Value {
        let schema = &self.definition.schema;
        match prior {
            None => bodies::request(schema, planned, None),
            Some(prior) => patch::between(
                &bodies::request(schema, prior, Some(Side::Prior)),
                &bodies::request(schema, planned, Some(Side::Planned)),
            ),
        }
    }

    /// As [`read_reply`](Self::read_reply), for a body as the API wrote it.
    pub fn read_object(
        &self,
        body: &str,
        to: ReplyTo,
        envelope: &[String],
        over: Option<&Value>,
    ) -> Result<Value, String> {
        let schema = &self.definition.schema;
        let parsed = if body.is_empty() {
            Ok(Value::Null)
        } else {
            serde_json::from_str(body)
        };
        let Ok(json) = parsed else {
            return self.understand(body, to);
        };
        let mut reply = bodies::with_attribute_names(schema, bodies::inside(&json, envelope));
        let holds_an_attribute = schema
            .named_parts()
            .any(|(name, _)| !reply.field(name).is_null());
        if let Some(over) = over
            && (holds_an_attribute || (to == ReplyTo::Write && is_receipt(&reply)))
        {
            if reply.is_null() {
                reply = Value::Map(Default::default());
            }
            reply = overlay(&bodies::as_objects(schema, over), &reply);
        }
        let text = serde_json::to_string(&reply).map_err(|error| error.to_string())?;
        let object = self.understand(&text, to)?;
        bodies::with_zeros(schema, &object).map_err(|error| error.to_string())
    }

    /// The keys whose values an error may not show of a reply.
    pub fn secret_keys(&self) -> Secrets {
        Secrets(bodies::secret_keys(&self.definition.schema))
    }
}

impl PrivateData for Call {
    fn get(&self, key: &str) -> Option<String> {
        self.get_private(key)
    }

    fn set(&self, key: &str, json: Option<String>) -> Result<(), String> {
        self.set_private(key.into(), json)
    }
}
