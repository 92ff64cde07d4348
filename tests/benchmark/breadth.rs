//! A provider of 1,000 resource types with 50 attributes each, beside `load`.

use std::time::Instant;

use tfwasm_tests::grpc::encode;
use tfwasm_tests::{Provider, Value, json};

use crate::calls::{Call, EngineResponder};
use crate::measure::{empty_plan, median};
use crate::report::{Table, ratio, seconds};
use crate::{Bench, terraform};

pub fn run(bench: &Bench) {
    let rivals = [
        (bench.install("tests/guests/wide"), "wide_500"),
        (bench.install("example-guests/load"), "load_set"),
    ];
    let rounds: Vec<_> = (0..bench.runs * 10)
        .map(|_| rivals.each_ref().map(|(it, name)| start_and_plan(it, name)))
        .collect();
    let direct =
        |figure: usize| [0, 1].map(|rival| median(rounds.iter().map(|round| round[rival][figure])));

    let tests = rivals.map(|(provider, name)| {
        terraform(
            provider,
            &format!(r#"resource "{name}" "a" {{ name = "a" }}"#),
        )
    });
    for tf in &tests {
        tf.run(&["apply", "-auto-approve"]).succeeds();
    }
    let plans = bench.race(&tests, empty_plan);

    let mut table = Table::new("Wall time | 1,000 types | `load` | Ratio");
    for (name, [wide, load]) in [
        (
            "Start, configure, validate and plan one resource",
            direct(0),
        ),
        ("Send the schema (provider CPU)", direct(1)),
        ("A whole `terraform plan`", plans.map(|it| it.wall)),
        (
            "The client's own CPU in that plan",
            plans.map(|it| it.client_cpu),
        ),
    ] {
        table.row([
            name.into(),
            seconds(wide),
            seconds(load),
            ratio(wide / load),
        ]);
    }
    bench.publish("breadth", table);
}

/// The seconds from the start to a plan, and those of CPU that the schema then takes.
fn start_and_plan(provider: &Provider, resource_type: &str) -> [f64; 2] {
    let config = encode(json!({ "name": "a" }));
    let start = Instant::now();
    let mut session = EngineResponder::start(provider);
    session.call(
        resource_type,
        &Call::Validate {
            config: config.clone(),
        },
    );
    session.call(
        resource_type,
        &Call::Plan {
            prior: encode(Value::Null),
            proposed: config.clone(),
            config,
        },
    );
    [
        start.elapsed().as_secs_f64(),
        session.call(resource_type, &Call::Schema).1,
    ]
}
