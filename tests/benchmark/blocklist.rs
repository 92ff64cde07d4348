//! A plan that edits one member of a large set, whose API answers in another order.

use tfwasm_tests::json;

use crate::measure::time;
use crate::report::{Table, ratio, seconds};
use crate::{Bench, terraform};

pub fn run(bench: &Bench) {
    // The client's own matching is quadratic, so the state is written here and each plan runs once.
    let times = [1000, 3000].map(|size| {
        let entry = |i: u32| json!({ "cidr": format!("10.{}.{}.0/24", i / 256, i % 256), "note": format!("note {i}") });
        let mut entries: Vec<_> = (0..size).map(entry).collect();
        let tf = terraform(bench.install("tests/guests/bench"), "");
        let resource = json!({
            "mode": "managed", "type": "bench_blocklist", "name": "it", "provider": r#"provider["example.com/demo/bench"]"#,
            "instances": [{ "schema_version": 0, "attributes": { "entry": entries } }],
        });
        tf.edit_state(|state| *state = json!({ "version": 4, "serial": 1, "lineage": "a", "resources": [resource] }));
        entries[7]["note"] = json!("edited");
        tf.config(format!(r#"resource "bench_blocklist" "it" {{ entry = {} }}"#, json!(entries)));
        time(tf.command(&["plan"]))
    });
    let mut table = Table::new("Members | 1,000 | 3,000 | Growth");
    for (name, [small, large]) in [
        ("Provider CPU", times.map(|it| it.provider_cpu)),
        ("Client's own CPU", times.map(|it| it.client_cpu)),
    ] {
        table.row([
            name.into(),
            seconds(small),
            seconds(large),
            ratio(large / small),
        ]);
    }
    bench.publish("blocklist", table);
}
