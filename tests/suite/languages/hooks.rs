//! The author's own rules, and a modifier in the same language.

use tfwasm_tests::json;

use super::{resource, tours};

const HOOKED: &str = "tour_hooked.it";

fn hooked(more: &str) -> String {
    resource("hooked", &format!("name = \"ada\"; {more}"))
}

#[test]
fn a_validator_sees_its_neighbours_and_tells_null_from_unknown() {
    for tf in tours() {
        tf.try_validate(hooked("even = 3"))
            .fails_at("even = 3", "3 is odd beside ada.");
        for (written, state) in [("null", "null"), ("uuid()", "unknown"), ("\"\"", "known")] {
            tf.validate(hooked(&format!("watched = {written}")))
                .warns(&format!("It is {state}"));
        }
    }
}

#[test]
fn hooks_give_a_default_edit_a_plan_compare_and_replace() {
    for tf in tours() {
        let planned = tf.plan(hooked(""));
        planned
            .has("tour_hooked.it.days", 30)
            .has("tour_hooked.it.shout", "ADA");
        tf.apply(hooked(r#"folders = ["/a", "/b/"]"#));
        tf.plan(hooked(r#"folders = ["/b", "/a//"]"#))
            .changes_nothing();
        tf.plan(hooked("days = 31")).updates(HOOKED);
        tf.plan(hooked("days = 29")).replaces(HOOKED);
    }
}

#[test]
fn a_modifier_sets_a_default_keeps_a_prior_value_warns_and_denies() {
    let tagged = |tags: &str| resource("tagged", &format!("tags = {{ {tags} }}"));
    for tf in tours() {
        tf.try_plan(tagged("crash = 1")).fails_with("tidy.");
        tf.plan(tagged("draft = 1")).warns("tags has a draft.");
        tf.apply(resource("tagged", ""))
            .has("tour_tagged.it.tags", json!({ "owner": "ops" }));
        tf.apply(tagged(r#"keep = "yes", owner = "ada""#));
        tf.plan(tagged(r#"keep = "YES", owner = "Ada""#))
            .changes_nothing();
        tf.try_destroy().fails_with("This tour_tagged is kept.");
    }
}
