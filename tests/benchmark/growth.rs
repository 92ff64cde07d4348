//! How the provider's time and memory grow with a collection.

use std::time::Instant;

use tfwasm_tests::grpc::encode;
use tfwasm_tests::{Provider, Value, json};

use crate::Bench;
use crate::calls::{Call, Session};
use crate::measure::median;
use crate::report::{Table, megabytes, ratio, seconds};

const SIZES: [usize; 3] = [1_000, 10_000, 100_000];
const CALLS: [&str; 5] = ["validate", "upgrade", "read", "plan", "apply"];

struct Cost {
    calls: [f64; CALLS.len()],
    memory: f64,
}

pub fn run(bench: &Bench) {
    let provider = bench.install("tests/guests/bench");
    let mut table = Table::new(
        "Collection | CPU: 1,000 | 10,000 | 100,000 | Worst step | Of one call | Memory: 1,000 | 10,000 | 100,000",
    );
    for shape in ["set", "list", "map", "deep"] {
        // With hooks, every configured value is equivalent to the stored one without being equal.
        for (suffix, label, spelling) in [("", "", "Value"), ("_hooked", ", with hooks", "VALUE")] {
            let resource_type = format!("bench_{shape}{suffix}");
            let costs = SIZES.map(|size| Input::new(shape, size, spelling).cost(bench, &provider, &resource_type));
            let steps = costs.windows(2).flat_map(|pair| {
                CALLS.iter().enumerate().map(|(call, name)| (pair[1].calls[call] / pair[0].calls[call], name))
            });
            let (step, call) = steps.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
            let mut row = vec![shape.replace("deep", "sets three deep") + label];
            let totals = costs.each_ref().map(|cost| cost.calls.iter().sum::<f64>());
            row.extend(totals.map(seconds));
            row.push(ratio(totals.windows(2).map(|pair| pair[1] / pair[0]).fold(0.0, f64::max)));
            row.push(format!("{} ({call})", ratio(step)));
            row.extend(costs.iter().map(|cost| megabytes(cost.memory)));
            table.row(row);
        }
    }
    bench.publish("growth", table);
}

/// The calls that lead up to an update's apply. Its configuration has the elements in reverse, and another name.
struct Input([Call; 4]);

impl Input {
    fn new(shape: &str, size: usize, spelling: &str) -> Self {
        let element = |i: usize, value: &str, id: Value| json!({ "key": format!("k{i}"), "value": format!("{value}{i}"), "id": id });
        let stored =
            collection(shape, (0..size).map(|i| element(i, "Value", json!(format!("id-k{i}")))).collect(), false);
        let written = collection(shape, (0..size).map(|i| element(i, spelling, Value::Null)).collect(), true);
        let json = format!(r#"{{"title":"old","items":{stored}}}"#).into();
        let state = encode(json!({ "name": "old", "items": stored }));
        let config = encode(json!({ "name": "new", "items": written }));
        Self([
            Call::Validate { config: config.clone() },
            Call::Upgrade { json },
            Call::Read { state: state.clone() },
            Call::Plan { prior: state, proposed: config.clone(), config },
        ])
    }

    /// Each run has a new process, as each command has. Short runs are repeated more.
    fn cost(&self, bench: &Bench, provider: &Provider, resource_type: &str) -> Cost {
        let run = |_| {
            let mut session = Session::start(provider);
            let [validate, upgrade, read, plan] = self.0.each_ref().map(|call| session.call(resource_type, call));
            let Call::Plan { prior, config, .. } = self.0[3].clone() else { unreachable!() };
            let apply = session.call(resource_type, &Call::Apply { prior, planned: plan.0, config });
            Cost { calls: [validate.1, upgrade.1, read.1, plan.1, apply.1], memory: session.peak_memory() }
        };
        let start = Instant::now();
        let in_time = |done: &u16| *done < bench.runs || start.elapsed().as_secs_f64() < 0.6 * f64::from(bench.runs);
        let runs: Vec<_> = (0..3 * bench.runs).take_while(in_time).map(run).collect();
        Cost {
            calls: std::array::from_fn(|call| median(runs.iter().map(|run| run.calls[call]))),
            memory: median(runs.iter().map(|run| run.memory)),
        }
    }
}

fn collection(shape: &str, mut elements: Vec<Value>, reversed: bool) -> Value {
    let order = |elements: &mut Vec<Value>| {
        if reversed {
            elements.reverse();
        }
    };
    let in_tens = |elements: Vec<Value>| {
        let group = |(i, ten): (usize, &[Value])| {
            let mut ten = ten.to_vec();
            order(&mut ten);
            json!({ "key": format!("g{i}"), "items": ten })
        };
        elements.chunks(10).enumerate().map(group).collect()
    };
    match shape {
        "map" => return elements.into_iter().map(|it| (it["key"].as_str().unwrap().to_owned(), it)).collect(),
        "deep" => elements = in_tens(in_tens(elements)),
        _ => {}
    }
    order(&mut elements);
    elements.into()
}
