//! The three example modifiers, attached to native providers.

use super::*;
use crate::modifiers::examples::prebuilt;

#[test]
fn the_examples_work_as_on_a_guest() {
    let rules = format!(
        r#"
        [[modifier]]
        source = "$ROOT/example-guests/modifiers/ignore-keys"
        attach = ["farm_*.tags"]
        may = ["keep-prior"]
        config = {{ keys = ["scan*"] }}

        [[modifier]]
        {}
        attach = ["farm_*.tags"]
        may = ["deny"]
        config = {{ keys = ["env"] }}

        [[modifier]]
        {}
        attach = ["farm_barn"]
        may = ["deny"]
        "#,
        prebuilt("require-tags"),
        prebuilt("protect"),
    );
    for (client, sdk) in Client::BOTH.into_iter().zip(Sdk::BOTH) {
        // An empty setting means the user's own cache, which spares compiling the components again.
        let tf = ruled_farm(client, sdk, &rules).env("TFWASM_CACHE_DIR", "");
        tf.try_plan(barn("")).fails_with("tags lacks env");
        tf.apply(barn(r#"tags = { env = "a" }"#));
        scan(&tf);
        tf.apply(barn(r#"tags = { env = "a" }; description = "red""#))
            .updates(BARN);
        assert_eq!(
            stored(&tf, "a")["tags"],
            json!({ "env": "a", "scanned": "yes" })
        );
        tf.try_destroy().fails_with("a protected farm_barn");
    }
}

#[test]
fn a_sensitive_value_is_changed_only_with_the_grant() {
    let tf = ruled_farm(
        Client::Terraform,
        Sdk::Modern,
        &rule("ignore", "*.secret", "sensitive = true"),
    );
    tf.apply(barn(r#"secret = "CANARY-old""#));
    tf.plan(barn(r#"secret = "CANARY-new""#)).changes_nothing();
    adopt(&tf, &rule("ignore", "*.secret", ""));
    tf.try_plan(barn(r#"secret = "CANARY-new""#))
        .fails_with("it is not granted");
}
