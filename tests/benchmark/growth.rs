//! How the provider's time and memory grow with a collection.

use tfwasm_tests::grpc::encode;
use tfwasm_tests::{Provider, Value, json};

use crate::Bench;
use crate::calls::{Call, EngineResponder};
use crate::measure::median;
use crate::report::{Table, megabytes, ratio, seconds};

pub const SHAPES: [&str; 4] = ["set", "list", "map", "deep"];
const SIZES: [usize; 3] = [1_000, 10_000, 100_000];
const CALLS: [&str; 5] = ["validate", "upgrade", "read", "plan", "apply"];

pub struct Cost {
    calls: [f64; CALLS.len()],
    pub memory: f64,
}

impl Cost {
    pub fn total(&self) -> f64 {
        self.calls.iter().sum()
    }
}

pub fn run(bench: &Bench) {
    let provider = bench.install("tests/guests/bench");
    let mut table = Table::new(
        "Collection | CPU: 1,000 | 10,000 | 100,000 | Worst step | Of one call | Memory: 1,000 | 10,000 | 100,000",
    );
    for shape in &bench.shapes {
        // With hooks, every configured value is equivalent to the stored one without being equal.
        for (suffix, label, spelling) in [("", "", "Value"), ("_hooked", ", with hooks", "VALUE")] {
            let resource_type = format!("bench_{shape}{suffix}");
            let inputs = SIZES.map(|size| Input::new(shape, size, spelling));
            let rounds: Vec<_> = (0..bench.runs)
                .map(|_| round(&inputs, &provider, &resource_type))
                .collect();
            let at = |size: usize, figure: fn(&Cost) -> f64| {
                median(rounds.iter().map(|round| figure(&round[size])))
            };
            let worst_step = |figure: &dyn Fn(&Cost) -> f64| {
                let step = |to: usize| {
                    median(
                        rounds
                            .iter()
                            .map(|round| figure(&round[to]) / figure(&round[to - 1])),
                    )
                };
                step(1).max(step(2))
            };
            let by_call = CALLS
                .iter()
                .enumerate()
                .map(|(call, name)| (worst_step(&|cost| cost.calls[call]), name));
            let (step, call) = by_call.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
            let mut row = vec![shape.replace("deep", "sets three deep") + label];
            row.extend([0, 1, 2].map(|size| seconds(at(size, Cost::total))));
            row.extend([
                ratio(worst_step(&Cost::total)),
                format!("{} ({call})", ratio(step)),
            ]);
            row.extend([0, 1, 2].map(|size| megabytes(at(size, |cost| cost.memory))));
            table.row(row);
        }
    }
    bench.publish("growth", table);
}

/// The mean cost of each size. The smaller ones run before and after the largest, so that a slow spell hits all alike.
fn round(inputs: &[Input; 3], provider: &Provider, resource_type: &str) -> [Cost; 3] {
    let mut costs = [(); 3].map(|()| Vec::new());
    for size in [0, 0, 1, 0, 1, 2, 1, 0, 1, 0, 0] {
        costs[size].push(inputs[size].cost(provider, resource_type));
    }
    costs.map(|costs| {
        let mean = |figure: &dyn Fn(&Cost) -> f64| {
            costs.iter().map(figure).sum::<f64>() / costs.len() as f64
        };
        Cost {
            calls: std::array::from_fn(|call| mean(&|cost| cost.calls[call])),
            memory: mean(&|cost| cost.memory),
        }
    })
}

/// The calls that lead up to an update's apply. Its configuration has the elements in reverse, and another name.
pub struct Input([Call; 4]);

impl Input {
    fn new(shape: &str, size: usize, spelling: &str) -> Self {
        let element = |i: usize, value: &str, id: Value| json!({ "key": format!("k{i}"), "value": format!("{value}{i}"), "id": id });
        let stored = collection(
            shape,
            (0..size)
                .map(|i| element(i, "Value", json!(format!("id-k{i}"))))
                .collect(),
            false,
        );
        let written = collection(
            shape,
            (0..size)
                .map(|i| element(i, spelling, Value::Null))
                .collect(),
            true,
        );
        Self::of(stored, written, "title")
    }

    /// `old_name` is what the stored JSON calls the attribute `name`.
    pub fn of(stored: Value, written: Value, old_name: &str) -> Self {
        let json = format!(r#"{{"{old_name}":"old","items":{stored}}}"#).into();
        let state = encode(json!({ "name": "old", "items": stored }));
        let config = encode(json!({ "name": "new", "items": written }));
        Self([
            Call::Validate {
                config: config.clone(),
            },
            Call::Upgrade { json },
            Call::Read {
                state: state.clone(),
            },
            Call::Plan {
                prior: state,
                proposed: config.clone(),
                config,
            },
        ])
    }

    /// In a new process, as each command has.
    pub fn cost(&self, provider: &Provider, resource_type: &str) -> Cost {
        let mut session = EngineResponder::start(provider);
        let [validate, upgrade, read, plan] = self
            .0
            .each_ref()
            .map(|call| session.call(resource_type, call));
        let Call::Plan { prior, config, .. } = self.0[3].clone() else {
            unreachable!()
        };
        let apply = session.call(
            resource_type,
            &Call::Apply {
                prior,
                planned: plan.0,
                config,
            },
        );
        Cost {
            calls: [validate.1, upgrade.1, read.1, plan.1, apply.1],
            memory: session.peak_memory(),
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
        "map" => {
            return elements
                .into_iter()
                .map(|it| (it["key"].as_str().unwrap().to_owned(), it))
                .collect();
        }
        "deep" => elements = in_tens(in_tens(elements)),
        _ => {}
    }
    order(&mut elements);
    elements.into()
}
