//! A sample of the engine's property tests, with a real client as the judge.

use tfwasm_cases::{Definition, Rng, SAMPLED, configure, edit, hcl, resource};
use tfwasm_tests::{Client, guest};

/// One resource of each definition, edited at random from one step to the next.
pub struct Edits {
    rng: Rng,
    resources: Vec<(Definition, tfwasm_wit::Value)>,
    step: usize,
}

impl Edits {
    pub fn new(seed: u64, definitions: impl Iterator<Item = Definition>) -> Self {
        let mut rng = Rng::with_seed(seed);
        let mut resources = Vec::new();
        for definition in definitions {
            let config = configure(&mut rng, &definition.schema);
            resources.push((definition, config));
        }
        Self {
            rng,
            resources,
            step: 0,
        }
    }

    /// The next configuration. On every other step, some of its values are unknown until apply.
    pub fn next(&mut self) -> String {
        self.step += 1;
        let has_unknowns = self.step.is_multiple_of(2);
        let mut text = format!(
            "resource \"terraform_data\" \"later\" {{ input = {} }}\n",
            self.step
        );
        for (definition, config) in &mut self.resources {
            *config = edit(&mut self.rng, &definition.schema, config);
            let mut hide = |value: String| {
                if has_unknowns && self.rng.u8(..8) == 0 {
                    unknown_until_apply(&value)
                } else {
                    value
                }
            };
            let body = hcl(&definition.schema, config, &mut hide);
            text += &format!("resource {:?} \"it\" {{\n{body}}}\n", definition.name);
        }
        text
    }
}

fn unknown_until_apply(value: &str) -> String {
    format!("jsondecode(terraform_data.later.output > 0 ? jsonencode({value}) : \"\")")
}

#[test]
fn real_clients_accept_the_plans_and_results_of_random_schemas() {
    for (seed, client) in (0..).zip(Client::BOTH) {
        let tf = client.test(guest("sampled"));
        let mut edits = Edits::new(seed, (0..SAMPLED).map(resource));
        for _ in 0..6 {
            tf.apply(edits.next()).has_no_warnings();
        }
    }
}
