//! Runs the modifier on the demo provider, under a real client.

use tfwasm_testing::Test;

fn cluster(size: u32) -> String {
    format!(r#"resource "demo_cluster" "test" {{ size = {size} }}"#)
}

#[test]
fn only_a_size_above_the_limit_is_denied() {
    let tf = Test::new(".");
    tf.apply(cluster(10)).creates("demo_cluster.test");
    tf.try_plan(cluster(11)).fails_with("above the limit of 10");
}
