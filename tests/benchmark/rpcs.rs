//! Each RPC of a resource's life, sent to both providers. Their answers must be the same.

use std::time::Instant;

use tfwasm_tests::grpc::{decode, encode};
use tfwasm_tests::{UNKNOWN, Value, json};

use crate::Bench;
use crate::calls::{Call, EngineResponder, with};
use crate::report::{Table, seconds, versus};
use crate::workload::Workload;

pub fn run(bench: &Bench) {
    let mut sessions = bench.rivals().each_ref().map(EngineResponder::start);
    let mut shapes: Vec<_> = bench
        .workloads
        .iter()
        .map(|it| Workload {
            resources: 1,
            ..*it
        })
        .collect();
    shapes.dedup_by_key(|it| it.to_string());
    let columns: Vec<Vec<_>> = shapes
        .iter()
        .map(|shape| {
            calls(shape)
                .map(|(name, call)| (name, compare(&mut sessions, shape, name, &call)))
                .into()
        })
        .collect();

    let headings: Vec<_> = shapes.iter().map(ToString::to_string).collect();
    let mut table = Table::new(&format!("Call | {}", headings.join(" | ")));
    for (row, (name, _)) in columns[0].iter().enumerate() {
        table.row(
            [name.to_string()]
                .into_iter()
                .chain(columns.iter().map(|it| versus(it[row].1, seconds))),
        );
    }
    bench.publish("rpcs", table);
}

/// The mean CPU time of each provider, over as many calls as fit in a short while.
fn compare(
    sessions: &mut [EngineResponder; 2],
    shape: &Workload,
    name: &str,
    call: &Call,
) -> [f64; 2] {
    let [(ours, our_time), (theirs, their_time)] = sessions.each_mut().map(|session| {
        let start = Instant::now();
        let (answer, first) = session.call(shape.resource_type(), call);
        let more = (0..200).take_while(|_| start.elapsed().as_millis() < 300);
        let times: Vec<_> = more
            .map(|_| session.call(shape.resource_type(), call).1)
            .collect();
        // The clock of a running process lags, so one short call cannot be timed alone.
        let time = if times.is_empty() {
            first
        } else {
            times.iter().sum::<f64>() / times.len() as f64
        };
        let mut answer = decode(&answer);
        if shape.is_set
            && let Some(Value::Array(rules)) = answer.get_mut("rules")
        {
            rules.sort_by_key(|rule| rule["key"].to_string());
        }
        (answer, time)
    });
    assert_eq!(ours, theirs, "the providers disagree on {name} of {shape}");
    [our_time, their_time]
}

fn calls(shape: &Workload) -> [(&'static str, Call); 9] {
    let rules = |id: &dyn Fn(usize) -> Value| {
        let rule = |i| {
            json!({
                "key": format!("rule-{i}"), "port": 1 + i % 65535, "protocol": "tcp", "cidrs": ["10.0.0.0/16"],
                "description": format!("Rule number {i}"), "rule_id": id(i),
            })
        };
        (shape.rules > 0).then(|| (0..shape.rules).map(rule).collect::<Value>())
    };
    let config = json!({ "id": null, "name": "a", "priority": null, "tags": { "env": "test" }, "rules": rules(&|_| json!(null)) });
    let planned = with(
        &config,
        json!({ "id": UNKNOWN, "priority": 100, "rules": rules(&|_| json!(UNKNOWN)) }),
    );
    let state = with(
        &planned,
        json!({ "id": "fw-a", "rules": rules(&|i| json!(format!("r-rule-{i}"))) }),
    );
    let edited = encode(with(&config, json!({ "priority": 1 })));
    let update = encode(with(&planned, json!({ "id": "fw-a", "priority": 1 })));

    let json = state.to_string().into();
    let [config, planned, state, null] = [config, planned, state, Value::Null].map(encode);
    let plan = |prior: &_, proposed: &_| Call::Plan {
        prior: Option::clone(prior),
        proposed: Option::clone(proposed),
        config: config.clone(),
    };
    [
        ("Schema", Call::Schema),
        (
            "Validate",
            Call::Validate {
                config: config.clone(),
            },
        ),
        ("Upgrade", Call::Upgrade { json }),
        (
            "Read",
            Call::Read {
                state: state.clone(),
            },
        ),
        ("Plan, no change", plan(&state, &state)),
        ("Plan a create", plan(&null, &config)),
        (
            "Create",
            Call::Apply {
                prior: null.clone(),
                planned,
                config,
            },
        ),
        (
            "Update",
            Call::Apply {
                prior: state.clone(),
                planned: update,
                config: edited,
            },
        ),
        (
            "Delete",
            Call::Apply {
                prior: state,
                planned: null.clone(),
                config: null,
            },
        ),
    ]
}
