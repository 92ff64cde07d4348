use crate::{HookRequest, Source, lifecycle::result::tidy, run::Run, schema::Tree};
use tfwasm_wit::{Diagnostic, Value, schema::DefaultValue};

impl Run<'_> {
    /// A configuration that is not planned, with its defaults, and unknown where the guest is to fill it in.
    pub async fn with_defaults(&mut self, config: &Value) -> Value {
        self.show(Source::Config, config);
        let filled = self.draft(config).await.value;
        self.show(Source::Plan, &filled);
        filled
    }

    /// The default for the attribute where the walk stands. Null if it has none.
    pub async fn default_for(&mut self, tree: &Tree) -> Value {
        match &tree.default {
            None => Value::Null,
            Some(DefaultValue::Static(literal)) => literal.convert(&tree.ty).unwrap_or_default(),
            Some(DefaultValue::Children) => tree.blank(),
            Some(DefaultValue::Hook(hook)) => {
                let Some(reply) = self.hook(hook, HookRequest::Default).await else {
                    return Value::Null;
                };
                self.decode(tree, &reply.into_bytes())
                    .map(|value| tidy(tree, &value))
                    .unwrap_or_default()
            }
            Some(DefaultValue::Environment {
                variables,
                fallback,
            }) => match self.read_variables(tree, variables) {
                Ok(Some(value)) => {
                    self.validate_value(tree, &value).await;
                    value
                }
                Ok(None) if fallback.is_none() && tree.refinements.not_null => {
                    let detail = format!(
                        "{} must be set, here or in {}.",
                        self.subject(),
                        variables.join(" or ")
                    );
                    self.report_here(Diagnostic::error("Missing configuration", detail));
                    Value::Null
                }
                Ok(None) => fallback
                    .as_ref()
                    .and_then(|literal| literal.convert(&tree.ty).ok())
                    .unwrap_or_default(),
                Err(error) => {
                    self.report_here(error);
                    Value::Null
                }
            },
        }
    }

    /// An empty variable counts as unset, as in a shell.
    fn read_variables(
        &self,
        tree: &Tree,
        variables: &[String],
    ) -> Result<Option<Value>, Diagnostic> {
        let Some(connection) = self.connection else {
            return Ok(None);
        };
        for variable in variables {
            let text = connection.provider.0.members[self.entity.member]
                .guest
                .env(variable)?;
            let Some(text) = text.filter(|text| !text.is_empty()) else {
                continue;
            };
            let value = Value::from(&serde_json::Value::from(text));
            self.learn(tree, &value);
            let invalid = |error| {
                Diagnostic::error(
                    "Invalid environment variable",
                    format!("{variable}: {error}."),
                )
            };
            return value.convert(&tree.ty).map(Some).map_err(invalid);
        }
        Ok(None)
    }
}
