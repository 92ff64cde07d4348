//! Random lifecycles against an API that misbehaves at random. It is told of no fault, only of what must never happen.
//!
//! `TFWASM_SEEDS=5000` runs more seeds, and `TFWASM_SEEDS=17..18` only one. Real clients get one in fifty of them.

mod client;
mod config;
mod grpc_client;
mod invariants;
mod unruly_api;

use tfwasm_cases::{Rng, seeds};
use tfwasm_tests::Client;

use client::{Applier, RealClient};
use config::Config;
use grpc_client::GrpcClient;
use invariants::Step;
use unruly_api::UnrulyApi;

const DEFAULT_SEEDS: u64 = 60;
const STEPS: usize = 8;
/// A lifecycle mostly waits, for the provider's pauses before it believes a 404.
const THREADS: usize = 10;

#[test]
fn nothing_is_lost_under_real_clients() {
    for (seed, client) in seeds(DEFAULT_SEEDS)
        .step_by(50)
        .zip(Client::BOTH.into_iter().cycle())
    {
        let api = UnrulyApi::start(seed);
        live(seed, &api, &mut RealClient::new(client, api.url()));
    }
}

#[test]
fn nothing_is_lost_under_a_model_of_the_client() {
    std::thread::scope(|scope| {
        for first in 0..THREADS {
            scope.spawn(move || {
                for seed in seeds(DEFAULT_SEEDS).skip(first).step_by(THREADS) {
                    let api = UnrulyApi::start(seed);
                    live(seed, &api, &mut GrpcClient::new(api.url()));
                }
            });
        }
    });
}

/// Edits and applies a configuration again and again, and at last removes it all.
fn live(seed: u64, api: &UnrulyApi, client: &mut impl Applier) {
    let mut rng = Rng::with_seed(seed);
    let mut config = Config::default();
    for number in 1..=STEPS {
        if number == STEPS {
            config = Config::default();
        } else {
            config.edit(&mut rng);
        }
        api.misbehave();
        Step::run(seed, api, client, &config).assert_nothing_is_lost();

        // Most steps start from whatever the last one left.
        if number == STEPS || rng.u8(..3) == 0 {
            api.behave();
            let step = Step::run(seed, api, client, &config);
            step.assert_nothing_is_lost();
            step.assert_converged(client);
        }
    }
}
