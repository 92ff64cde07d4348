//! Runs the provider under a real client. Each apply also checks that a second plan is empty.

use tfwasm_testing::Test;

const GREETING: &str = "__name___greeting.test";

fn config(body: &str) -> String {
    format!("resource \"__name___greeting\" \"test\" {{\n{body}\n}}")
}

#[test]
fn a_greeting_is_created_updated_and_replaced() {
    let tf = Test::new(".");
    let message = format!("{GREETING}.message");

    let created = tf.apply(config("name = \"Ada\""));
    created.creates(GREETING).has(&message, "Hello, Ada!");

    let updated = tf.apply(config("name = \"Ada\"\nsalutation = \"Hi\""));
    updated.updates(GREETING).has(&message, "Hi, Ada!");

    tf.apply(config("name = \"Grace\"")).replaces(GREETING);
    tf.destroy().deletes(GREETING);
}
