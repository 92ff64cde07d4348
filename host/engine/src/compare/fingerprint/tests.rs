//! Pairing compares only values with one fingerprint, so two that match but hash apart would never be paired.

use async_trait::async_trait;
use tfwasm_cases::{Rng, SampleHook, configure, edit, obscure, respond, seeds, with_hooks};
use tfwasm_wit::{Step, Value, schema::Hook};

use super::Coverage;
use crate::{
    compare::{Comparer, EqualityHooks, Mode, at_once},
    schema::{Cursor, Schema},
};

struct SampleHooks;

#[async_trait]
impl EqualityHooks for SampleHooks {
    async fn are_equivalent(&self, hook: &Hook, _: &Cursor<'_>, old: &Value, new: &Value) -> bool {
        SampleHook::with_id(hook.id).compare(old, new)
    }

    async fn equivalence_key(&self, hook: &Hook, _: &Cursor<'_>, value: &Value) -> Option<Vec<u8>> {
        Some(SampleHook::with_id(hook.id).key(value).into())
    }

    fn canonical_name(&self, _: &str, name: &str) -> String {
        name.into()
    }
}

#[test]
fn values_that_match_have_equal_fingerprints() {
    let mut unequal_matches = 0;
    for seed in seeds(200) {
        let rng = &mut Rng::with_seed(seed);
        let node = with_hooks(seed).schema;
        let schema = Schema::new(&node);
        let config = configure(rng, &node);
        let patterns = [config.clone(), obscure(rng, &node, &config)];
        let values = [respond(rng, &node, &config), edit(rng, &node, &config)];
        for wanted in &patterns {
            for have in &values {
                unequal_matches += check_every_place(seed, &schema, wanted, have);
            }
        }
    }
    assert!(unequal_matches > 0, "no case put the rule to the test");
}

/// Returns how often two values matched without being equal.
fn check_every_place(seed: u64, schema: &Schema, wanted: &Value, have: &Value) -> usize {
    let mut unequal_matches = 0;
    let at = Cursor::bare(schema);
    let coverage = Coverage::of(schema, wanted);
    for mode in [Mode::Plan, Mode::KeepPrior, Mode::Result, Mode::Exact] {
        let comparer = Comparer::new(&SampleHooks, &at, mode);
        if wanted == have || !at_once(comparer.matches(wanted, have)) {
            continue;
        }
        let [of_wanted, of_have] = [wanted, have].map(|value| {
            at_once(comparer.part_fingerprint(Step::Index(0), schema, value, &coverage))
        });
        assert_eq!(of_wanted, of_have, "seed {seed}: {wanted} and {have}");
        unequal_matches += 1;
    }

    for (part_schema, (step, wanted)) in schema.each_part().zip(wanted.entries()) {
        if schema.is_list_or_set() {
            for have in have.parts() {
                unequal_matches += check_every_place(seed, part_schema, wanted, have);
            }
        } else {
            unequal_matches += check_every_place(seed, part_schema, wanted, have.step(&step));
        }
    }
    unequal_matches
}
