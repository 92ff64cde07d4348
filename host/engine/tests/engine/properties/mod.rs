//! Random schemas through a run of random edits, as a client would drive them.
//!
//! `TFWASM_SEEDS=5000` runs more schemas, and `TFWASM_SEEDS=17..18` only one.

mod client;
mod client_rules;
mod elements;
mod guest;
mod modifiers;

use client::Client;
use tfwasm_cases::{Rng, configure, edit, seeds, with_hooks};

const SCHEMAS: u64 = 400;
const EDITS: usize = 6;

#[test]
fn plans_and_results_obey_the_client_and_a_second_plan_is_empty() {
    for seed in seeds(SCHEMAS) {
        let rng = &mut Rng::with_seed(!seed);
        let definition = with_hooks(seed);
        let schema = definition.schema.clone();
        let mut client = Client::new(seed, definition, rng.fork());
        let mut config = configure(rng, &schema);
        for _ in 0..EDITS {
            client.apply(&config);
            client.assert_converged(&config);
            if rng.u8(..8) == 0 {
                client.import_again();
            }
            config = edit(rng, &schema, &config);
        }
    }
}
