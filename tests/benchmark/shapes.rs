//! How the cost grows with each rule, and with one large string.

use std::fs;

use serde_json::Map;
use tfwasm_tests::grpc::encode;
use tfwasm_tests::{Provider, Value, json, root};

use crate::Bench;
use crate::calls::{Call, EngineResponder};
use crate::growth::Input;
use crate::measure::median;
use crate::report::{Table, megabytes, ratio, seconds};

const SIZES: [usize; 2] = [1_000, 10_000];
const ROWS: usize = 5;

struct Growth {
    label: String,
    times: [f64; 2],
    memory: f64,
}

impl Growth {
    fn step(&self) -> f64 {
        self.times[1] / self.times[0]
    }
}

pub fn run(bench: &Bench) {
    let provider = bench.install("tests/guests/rules");
    let cases = fs::read(root().join("tests/guests/rules/cases.json")).unwrap();
    let cases: Map<String, Value> = serde_json::from_slice(&cases).unwrap();
    let mut all = Vec::new();
    for (number, (name, case)) in cases.iter().enumerate() {
        let inputs = SIZES.map(|size| input(case, size));
        for collection in ["list", "set"] {
            if case["only"].as_str().is_none_or(|only| only == collection) {
                let label = format!("{name}, in a {collection}");
                all.push(measure(
                    bench,
                    &provider,
                    &format!("rules_{collection}_{number}"),
                    &inputs,
                    label,
                ));
            }
        }
    }
    all.sort_by(|a, b| b.step().total_cmp(&a.step()));

    let mut table = Table::new("Rule | CPU: 1,000 | 10,000 | Growth");
    for growth in &all[..ROWS] {
        table.row([
            growth.label.clone(),
            seconds(growth.times[0]),
            seconds(growth.times[1]),
            ratio(growth.step()),
        ]);
    }
    let summary = format!(
        "The median of all {} is {}, and memory grows by at most {}.",
        all.len(),
        ratio(median(all.iter().map(Growth::step))),
        ratio(all.iter().map(|growth| growth.memory).fold(0.0, f64::max))
    );
    bench.publish("shapes", format!("{table}\n{summary}\n"));
}

fn measure(
    bench: &Bench,
    provider: &Provider,
    resource_type: &str,
    inputs: &[Input; 2],
    label: String,
) -> Growth {
    eprint!("{label}: ");
    let round = |_| {
        inputs
            .each_ref()
            .map(|input| input.cost(provider, resource_type))
    };
    let rounds: Vec<_> = (0..bench.runs).map(round).collect();
    let growth = Growth {
        label,
        times: [0, 1].map(|size| median(rounds.iter().map(|round| round[size].total()))),
        memory: rounds[0][1].memory / rounds[0][0].memory,
    };
    eprintln!("{}", ratio(growth.step()));
    growth
}

/// The configuration has the stored elements in reverse.
fn input(case: &Value, size: usize) -> Input {
    let stored = (0..size).map(|index| element(case, index, true));
    let written = (0..size).rev().map(|index| element(case, index, false));
    Input::of(stored.collect(), written.collect(), "name")
}

fn element(case: &Value, index: usize, is_stored: bool) -> Value {
    let id = is_stored.then(|| format!("id-{index}"));
    match case["sample"].as_str() {
        Some("nested_default") => json!({ "inner": [{ "size": format!("s{index}"), "id": id }] }),
        Some("subsets") => {
            let subset = index % 1023 + 1;
            let set = (0..10).filter(|bit| is_stored || subset & (1 << bit) != 0);
            set.map(|bit| (format!("a{bit}"), format!("v{index}")))
                .collect()
        }
        _ => {
            let word = if case["respelled"] == true && !is_stored {
                "VALUE"
            } else {
                "Value"
            };
            let text = format!("{word}{index}");
            json!({ "key": format!("k{index}"), "text": text, "constant": "a", "number": index % 100, "map": { "a": "b" }, "id": id })
        }
    }
}

pub fn large_string(bench: &Bench) {
    let provider = bench.install("tests/guests/bench");
    let mut table = Table::new("String | CPU | Memory added | Over its size");
    for mebibytes in [4, 40] {
        let size = mebibytes << 20;
        let mut session = EngineResponder::start(&provider);
        // Loading the guest is no cost of the string's.
        session.call("bench_secret", &create_secret(8));
        let before = session.peak_memory();
        let (_, cpu) = session.call("bench_secret", &create_secret(size));
        let added = session.peak_memory() - before;
        table.row([
            format!("{mebibytes} MiB"),
            seconds(cpu),
            megabytes(added),
            ratio(added / size as f64),
        ]);
    }
    bench.publish("string", table);
}

fn create_secret(size: usize) -> Call {
    let config = encode(json!({ "text": "secret! ".repeat(size / 8) }));
    Call::Apply {
        prior: encode(Value::Null),
        planned: config.clone(),
        config,
    }
}
