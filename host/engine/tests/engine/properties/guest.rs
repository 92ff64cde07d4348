//! A guest for a random schema, with an API that holds one object.

use std::sync::{Arc, Mutex, MutexGuard};

use async_trait::async_trait;
use tfwasm_cases::{Rng, SampleHook, configure, respond};
use tfwasm_engine::{
    Access, Call, Failure, Guest, ImportBy, Instance, Modified, ReplyTo, Returned, Tenant,
};
use tfwasm_wit::codec::msgpack::encode;
use tfwasm_wit::schema::Node;
use tfwasm_wit::{Diagnostic, Path, Value};

struct Api {
    schema: Node,
    rng: Rng,
    /// It outlasts updates of the state alone, so a refresh shows any that should have reached the API.
    object: Value,
    last_write: Option<Write>,
}

/// A create or an update.
pub struct Write {
    pub received: Value,
    /// What the API held until then.
    pub replaced: Value,
}

#[derive(Clone)]
pub struct SampleGuest {
    api: Arc<Mutex<Api>>,
    /// It lets the host read the API's JSON, as a model with `#[tf(json)]` does.
    passes_on_json: bool,
}

struct Running {
    guest: Arc<SampleGuest>,
    call: Arc<Call>,
}

impl SampleGuest {
    pub fn new(schema: Node, mut rng: Rng) -> Self {
        let passes_on_json = rng.bool();
        let api = Api {
            schema,
            rng,
            object: Value::Null,
            last_write: None,
        };
        Self {
            api: Arc::new(Mutex::new(api)),
            passes_on_json,
        }
    }

    fn api(&self) -> MutexGuard<'_, Api> {
        self.api.lock().unwrap()
    }

    pub fn take_write(&self) -> Option<Write> {
        self.api().last_write.take()
    }
}

impl Api {
    fn write(&mut self, planned: &Value) -> Value {
        self.last_write = Some(Write {
            received: planned.clone(),
            replaced: self.object.clone(),
        });
        self.object = respond(&mut self.rng, &self.schema, planned);
        self.object.clone()
    }

    /// The API cannot tell a guessed setting, so that stays as it is stored.
    fn read(&mut self, state: &Value) -> Value {
        let object = respond(&mut self.rng, &self.schema, &self.object);
        self.with_guesses(&object, state)
    }

    fn import(&mut self) -> Value {
        let guesses = configure(&mut self.rng, &self.schema);
        let blank = self
            .object
            .with_parts(self.object.parts().map(|_| Value::Null));
        self.with_guesses(&blank, &guesses)
    }

    fn with_guesses(&self, object: &Value, guesses: &Value) -> Value {
        object.with_parts(self.schema.attributes().map(|(name, node)| {
            let source = if node.guessed { guesses } else { object };
            source.field(name).clone()
        }))
    }
}

impl Guest for SampleGuest {
    fn tenant(&self, _: &Value, _: Access) -> Result<Arc<dyn Tenant>, Diagnostic> {
        Ok(Arc::new(self.clone()))
    }

    fn variable(&self, _: &str) -> Result<Option<String>, Diagnostic> {
        Ok(None)
    }
}

#[async_trait]
impl Tenant for SampleGuest {
    async fn instantiate(
        self: Arc<Self>,
        call: Arc<Call>,
    ) -> Result<Box<dyn Instance>, Diagnostic> {
        Ok(Box::new(Running { guest: self, call }))
    }

    fn stop(&self) {}
}

impl Running {
    fn result(&self, reply: &Value, to: ReplyTo) -> Returned<Vec<u8>> {
        if !self.guest.passes_on_json {
            return Ok(encode(reply));
        }
        let json = serde_json::to_string(&without_nulls(reply)).unwrap();
        let object = self.call.read_reply(&json, to);
        object.map_err(|why| Failure::Returned(Diagnostic::error(why, json)))
    }
}

fn without_nulls(value: &Value) -> Value {
    let Value::Object(object) = value else {
        return value.with_parts(value.parts().map(without_nulls));
    };
    let attributes = object.names().iter().zip(object.values());
    let present = attributes.filter(|(_, value)| !value.is_null());
    Value::object(present.map(|(name, value)| (name.clone(), without_nulls(value))))
}

#[async_trait]
impl Instance for Running {
    async fn create(&mut self, planned: &Value) -> Returned<Vec<u8>> {
        self.result(&self.guest.api().write(planned), ReplyTo::Write)
    }

    async fn read(&mut self, state: &Value) -> Returned<Vec<u8>> {
        self.result(&self.guest.api().read(state), ReplyTo::Read)
    }

    async fn update(&mut self, _: &Value, planned: &Value, _: &[Path]) -> Returned<Vec<u8>> {
        self.create(planned).await
    }

    async fn import(&mut self, _: ImportBy<'_>) -> Returned<Vec<u8>> {
        Ok(encode(&self.guest.api().import()))
    }

    async fn validate(&mut self, _: u32, _: &Value) -> Returned<()> {
        Ok(())
    }

    async fn default(&mut self, hook: u32) -> Returned<Vec<u8>> {
        Ok(encode(&SampleHook::with_id(hook).default_value()))
    }

    async fn modify(
        &mut self,
        hook: u32,
        _config: &Value,
        prior: &Value,
        planned: &Value,
    ) -> Returned<Modified> {
        let planned = SampleHook::with_id(hook).modify(prior, planned);
        Ok(Modified {
            planned: planned.as_ref().map(encode),
            replace: Vec::new(),
        })
    }

    async fn compare(&mut self, hook: u32, old: &Value, new: &Value) -> Returned<bool> {
        Ok(SampleHook::with_id(hook).compare(old, new))
    }

    async fn key(&mut self, hook: u32, value: &Value) -> Returned<Vec<u8>> {
        Ok(SampleHook::with_id(hook).key(value).into())
    }
}
