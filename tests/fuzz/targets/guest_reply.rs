//! A guest that checkpoints, reports and returns arbitrary bytes. What the host saves must always be storable.

#![no_main]

use async_trait::async_trait;
use futures_util::FutureExt;
use std::sync::Arc;
use tfwasm_cases::{Rng, configure, resource, respond};
use tfwasm_engine::*;
use tfwasm_wit::{Diagnostic, Value, codec::msgpack, schema::Kind};

/// Each pair of bytes damages one byte of an honest reply, so that most replies get past the decoder.
#[derive(Clone)]
struct Liar {
    seed: u64,
    damage: Arc<[u8]>,
    call: Option<Arc<Call>>,
}

impl Guest for Liar {
    fn tenant(&self, _: &Value, _: Access) -> Result<Arc<dyn Tenant>, Diagnostic> {
        Ok(Arc::new(self.clone()))
    }

    fn variable(&self, _: &str) -> Result<Option<String>, Diagnostic> {
        Ok(None)
    }
}

#[async_trait]
impl Tenant for Liar {
    async fn instantiate(
        self: Arc<Self>,
        call: Arc<Call>,
    ) -> Result<Box<dyn Instance>, Diagnostic> {
        Ok(Box::new(Self {
            call: Some(call),
            ..Self::clone(&self)
        }))
    }

    fn stop(&self) {}
}

#[async_trait]
impl Instance for Liar {
    async fn create(&mut self, planned: &Value) -> Returned<Vec<u8>> {
        Ok(self.lie(planned))
    }

    async fn read(&mut self, state: &Value) -> Returned<Vec<u8>> {
        Ok(self.lie(state))
    }
}

impl Liar {
    fn lie(&self, sent: &Value) -> Vec<u8> {
        let call = self.call.as_ref().unwrap();
        let mut reply = msgpack::encode(&respond(
            &mut Rng::with_seed(0),
            &resource(self.seed).schema,
            sent,
        ));
        let mut position = 0;
        for pair in self.damage.as_chunks::<2>().0 {
            position = (position + usize::from(pair[0])) % reply.len();
            reply[position] = pair[1];
            call.checkpoint(&reply).ok();
        }
        let text = String::from_utf8_lossy(&self.damage);
        call.read_reply(&text, ReplyTo::Write).ok();
        text.split(' ')
            .skip(1)
            .for_each(|word| call.add_secret(word));
        call.report(Diagnostic::warning(text, ""));
        reply
    }
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((&seed, damage)) = data[..data.len().min(65)].split_first() else {
        return;
    };
    let seed = u64::from(seed);
    let caller = Caller::default();
    let name = resource(seed).name;
    let definitions = vec![LazyDefinition {
        kind: Kind::Resource,
        name: name.clone(),
        load: Box::new(move || Ok(resource(seed))),
    }];
    let guest = Arc::new(Liar {
        seed,
        damage: damage.into(),
        call: None,
    });
    let provider = Provider::new(
        vec![NamedGuest {
            name: "liar".into(),
            guest,
            definitions,
            secrets: vec![],
        }],
        vec![],
    );
    let connection = provider.connect();
    let definition = provider.definition(Kind::Resource, &name).unwrap();
    let config = configure(&mut Rng::with_seed(seed), &definition.schema);
    let lifecycle = async {
        connection
            .configure("", Value::Null, Capabilities::default())
            .await;
        let plan = connection
            .plan(
                &definition,
                PlanRequest {
                    config: config.clone(),
                    ..Default::default()
                },
            )
            .await;
        let created = connection
            .apply(
                &definition,
                Value::Null,
                plan.value.planned,
                &config,
                &caller,
            )
            .await
            .value;
        let read = connection
            .read(&definition, created.clone(), &caller)
            .await
            .value;
        for state in [&created.state, &read.state] {
            assert!(state.is_wholly_known());
            assert_eq!(
                definition.decode(&definition.encode(state)).as_ref(),
                Ok(state)
            );
        }
        let replan = connection
            .plan(
                &definition,
                PlanRequest {
                    prior: read,
                    config,
                    ..Default::default()
                },
            )
            .await;
        assert_eq!(replan.diagnostics, []);
    };
    lifecycle.now_or_never().unwrap();
});
