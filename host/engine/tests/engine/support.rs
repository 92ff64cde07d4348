pub use crate::fake::{HookRequest, Reply, Request};

use crate::fake::Fake;
use futures_util::FutureExt;
use serde_json::{Value as Json, json};
use std::sync::{Arc, Mutex};
use tfwasm_engine::*;
use tfwasm_wit::{
    Type, Value,
    codec::msgpack,
    schema::{Definition, Kind},
};

/// A configured provider of one definition.
pub struct Bench {
    pub connection: Connection,
    pub definition: Arc<LoadedDefinition>,
    calls: Arc<Mutex<Vec<String>>>,
}

/// A resource that can be read, updated and deleted.
pub fn resource(attributes: Json) -> Json {
    json!({"name": "thing", "schema": {"type": {"object": attributes}}, "operations": ["read", "update", "delete"]})
}

/// A nested attribute: `single`, `list`, `set` or `map`.
pub fn nested(nesting: &str, attributes: Json) -> Json {
    let object = json!({"object": attributes});
    json!({"syntax": "nested", "type": if nesting == "single" { object } else { json!({nesting: {"type": object}}) }})
}

/// `base` with the fields of `more`.
pub fn with(mut base: Json, more: Json) -> Json {
    base.as_object_mut()
        .unwrap()
        .extend(more.as_object().unwrap().clone());
    base
}

pub fn reply(value: &Value) -> Result<Reply, Failure> {
    Ok(Reply::Bytes(msgpack::encode(value)))
}

pub fn typed(json: &Json, ty: &Type) -> Value {
    fn with_unknowns(value: &Value) -> Value {
        if value.as_str() == Some("?") {
            Value::UNKNOWN
        } else {
            value.with_parts(value.parts().map(with_unknowns))
        }
    }
    with_unknowns(&json.into()).convert(ty).unwrap()
}

pub fn provider(
    definition: Definition,
    behaviour: impl Fn(&Call, Request) -> Result<Reply, Failure> + Send + Sync + 'static,
) -> (Provider, Arc<Mutex<Vec<String>>>) {
    let fake = Fake {
        behaviour: Arc::new(behaviour),
        calls: Arc::default(),
    };
    let kind = definition.kind;
    let name = definition.name.clone();
    let calls = fake.calls.clone();
    let definitions = vec![LazyDefinition {
        kind,
        name,
        load: Box::new(move || Ok(definition.clone())),
    }];
    (
        Provider::new(
            vec![NamedGuest {
                name: "fake".into(),
                guest: Arc::new(fake),
                definitions,
                secrets: vec![],
            }],
            vec![],
        ),
        calls,
    )
}

/// The host's own marks hold the time of a create.
fn without_marks(private: &Private) -> Private {
    let mut entries: serde_json::Map<_, _> =
        serde_json::from_slice(&private.encode()).unwrap_or_default();
    entries.remove(".tfwasm");
    Private::decode(Json::Object(entries).to_string().as_bytes()).unwrap()
}

/// Nothing in a fake guest waits.
pub fn now<T>(future: impl Future<Output = T>) -> T {
    future.now_or_never().unwrap()
}

impl Bench {
    /// For a definition whose guest must never be entered.
    pub fn new(definition: Json) -> Self {
        Self::with_guest(definition, |_, request| {
            panic!("the guest was called: {request:?}")
        })
    }

    pub fn with_guest(
        definition: Json,
        guest: impl Fn(&Call, Request) -> Result<Reply, Failure> + Send + Sync + 'static,
    ) -> Self {
        Self::of(serde_json::from_value(definition).unwrap(), guest)
    }

    pub fn of(
        definition: Definition,
        guest: impl Fn(&Call, Request) -> Result<Reply, Failure> + Send + Sync + 'static,
    ) -> Self {
        let kind = definition.kind;
        let name = definition.name.clone();
        let (provider, calls) = provider(definition, guest);
        assert_eq!(provider.check(), []);
        let connection = provider.connect();
        if kind != Kind::Provider {
            assert_eq!(
                now(connection.configure("1.15.5", Value::Null, Capabilities::default())),
                []
            );
        }
        Self {
            definition: provider.definition(kind, &name).unwrap(),
            connection,
            calls,
        }
    }

    pub fn value(&self, json: Json) -> Value {
        typed(&json, &self.definition.schema.ty())
    }

    /// The guest calls since this was last asked.
    pub fn calls(&self) -> Vec<String> {
        std::mem::take(&mut self.calls.lock().unwrap())
    }

    /// Each diagnostic's detail, in order.
    pub fn validate(&self, config: Json) -> Vec<String> {
        let capabilities = Capabilities {
            write_only: true,
            ..Capabilities::default()
        };
        let diagnostics =
            now(self
                .connection
                .validate(&self.definition, &self.value(config), capabilities));
        diagnostics
            .into_iter()
            .map(|diagnostic| diagnostic.detail)
            .collect()
    }

    pub fn stored(&self, state: Json) -> Stored {
        Stored {
            state: self.value(state),
            ..Stored::default()
        }
    }

    pub fn try_plan(&self, prior: &Stored, config: &Value, saved: &Private) -> Answer<Plan> {
        let request = PlanRequest {
            prior: prior.clone(),
            config: config.clone(),
            saved: saved.clone(),
            caller: Caller::default(),
        };
        now(self.connection.plan(&self.definition, request))
    }

    pub fn plan_from(&self, prior: &Stored, config: Json) -> Plan {
        succeeded(self.try_plan(prior, &self.value(config), &Private::default()))
    }

    /// Checks the planned state, and the paths that force replacement.
    #[track_caller]
    pub fn expect_plan(&self, prior: Json, config: Json, planned: Json, replace: &[&str]) -> Plan {
        let plan = self.plan_from(&self.stored(prior), config);
        assert_eq!(
            plan.planned.state.to_string(),
            self.value(planned).to_string()
        );
        assert_eq!(
            plan.replace
                .iter()
                .map(ToString::to_string)
                .collect::<Vec<_>>(),
            replace
        );
        plan
    }

    pub fn try_apply(&self, prior: &Value, plan: &Plan, config: &Value) -> Answer<Stored> {
        now(self.connection.apply(
            &self.definition,
            prior.clone(),
            plan.planned.clone(),
            config,
            &Caller::default(),
        ))
    }

    /// Plans and applies.
    pub fn change(&self, prior: &Stored, config: Json) -> Answer<Stored> {
        let plan = self.plan_from(prior, config.clone());
        let mut answer = self.try_apply(&prior.state, &plan, &self.value(config));
        answer.value.private = without_marks(&answer.value.private);
        answer
    }

    pub fn read(&self, current: &Stored) -> Stored {
        succeeded(now(self.connection.read(
            &self.definition,
            current.clone(),
            &Caller::default(),
        )))
    }
}

#[track_caller]
pub fn succeeded<T>(answer: Answer<T>) -> T {
    assert_eq!(answer.diagnostics, []);
    answer.value
}

/// The one error of an answer, as text.
#[track_caller]
pub fn error<T>(answer: &Answer<T>) -> String {
    let [only] = answer.diagnostics.as_slice() else {
        panic!("expected one error: {:#?}", answer.diagnostics)
    };
    assert!(only.is_error());
    only.to_string()
}
