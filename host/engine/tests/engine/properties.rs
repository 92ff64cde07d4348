//! Random schemas through a run of random edits, as a client would drive them.

use crate::{client::*, support::*};
use std::sync::Mutex;
use tfwasm_cases::{Rng, configure, edit, obscure, respond};
use tfwasm_engine::{Plan, Private, Stored};
use tfwasm_wit::{Value, codec::msgpack};

const SCHEMAS: u64 = 400;
const EDITS: usize = 6;

#[test]
fn plans_and_results_obey_the_client_and_a_second_plan_is_empty() {
    for seed in 0..SCHEMAS {
        let mut case = Case::new(seed);
        let mut config = configure(&mut case.rng, &case.bench.definition.schema);
        let mut stored = Stored::default();
        for _ in 0..EDITS {
            stored = case.apply(&stored, &config);
            assert_eq!(
                case.bench.read(&stored),
                stored,
                "schema {seed}: a refresh shows drift"
            );
            let again = case.plan(&stored, &config, &Private::default());
            assert_eq!(
                again.planned.state, stored.state,
                "schema {seed}: the second plan is not empty"
            );
            config = edit(&mut case.rng, &case.bench.definition.schema, &config);
        }
    }
}

struct Case {
    seed: u64,
    rng: Rng,
    bench: Bench,
}

impl Case {
    fn new(seed: u64) -> Self {
        let (definition, api) = (
            tfwasm_cases::resource(seed),
            Mutex::new(Rng::with_seed(seed)),
        );
        let schema = definition.schema.clone();
        let bench = Bench::of(definition, move |_, request| match request {
            Request::Create(sent) | Request::Read(sent) | Request::Update { planned: sent, .. } => {
                reply(&respond(&mut api.lock().unwrap(), &schema, sent))
            }
            _ => Ok(Reply::Done),
        });
        Self {
            seed,
            rng: Rng::with_seed(!seed),
            bench,
        }
    }

    /// Plans with some values unknown, plans again with all known, and applies.
    fn apply(&mut self, prior: &Stored, config: &Value) -> Stored {
        let (seed, schema) = (self.seed, self.bench.definition.schema.clone());
        let early = if self.rng.bool() {
            obscure(&mut self.rng, &schema, config, true)
        } else {
            config.clone()
        };
        let mut saved = self.plan(prior, &early, &Private::default());
        let mut prior = prior.clone();
        if saved.planned.state == prior.state {
            return prior;
        } else if !saved.replace.is_empty() {
            prior = Stored::default();
            saved = self.plan(&prior, &early, &Private::default());
        }
        let plan = self.plan(&prior, config, &saved.planned.private);
        let (first, second) = (&saved.planned.state, &plan.planned.state);
        let story = format!(
            "schema {seed}\nprior  {}\nearly  {early}\nconfig {config}\nfirst  {first}\nsecond {second}",
            prior.state
        );
        assert!(
            is_compatible(&schema, first, second),
            "the plans disagree: {story}"
        );
        assert!(
            plan.replace.is_empty(),
            "{:?} replaces only during apply: {story}",
            plan.replace
        );
        let result = self.bench.try_apply(&prior.state, &plan, config);
        assert_eq!(result.diagnostics, [], "{story}");
        assert!(
            result.value.state.is_wholly_known()
                && is_compatible(&schema, second, &result.value.state),
            "{story}"
        );
        result.value
    }

    /// Plans twice, with the elements of sets arriving in different orders.
    fn plan(&mut self, prior: &Stored, config: &Value, saved: &Private) -> Plan {
        let answer = self.bench.try_plan(prior, config, saved);
        let (plan, planned) = (&answer.value, &answer.value.planned.state);
        let story = || {
            format!(
                "schema {}\nprior  {}\nconfig {config}\nplan   {planned}",
                self.seed, prior.state
            )
        };
        assert_eq!(answer.diagnostics, [], "{}", story());
        assert!(
            plan_is_valid(&self.bench.definition.schema, config, &prior.state, planned),
            "invalid: {}",
            story()
        );
        assert!(
            plan.replace
                .iter()
                .all(|path| prior.state.at(path) != planned.at(path)),
            "{}",
            story()
        );

        let ty = self.bench.definition.schema.ty();
        let mut resend = |value| {
            msgpack::decode(&msgpack::encode(&shuffled(&mut self.rng, value)), &ty).unwrap()
        };
        let (state, config) = (resend(&prior.state), resend(config));
        let other = self
            .bench
            .try_plan(
                &Stored {
                    state,
                    ..prior.clone()
                },
                &config,
                saved,
            )
            .value;
        assert_eq!(
            (&other.planned, &other.replace),
            (&plan.planned, &plan.replace),
            "schema {}",
            self.seed
        );
        answer.value
    }
}

/// On the wire a set is a list.
fn shuffled(rng: &mut Rng, value: &Value) -> Value {
    let mut parts: Vec<_> = value.parts().map(|part| shuffled(rng, part)).collect();
    if let Value::Set(_) = value {
        rng.shuffle(&mut parts);
        return Value::list(parts);
    }
    value.with_parts(parts)
}
