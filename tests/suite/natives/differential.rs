//! With no rule, the same steps give the same plans and states, directly and through tfwasm.

use super::*;
use tfwasm_tests::guest;

/// A configuration, and the command to run on it.
type Step<'a> = (&'a str, &'a [&'a str]);

const PLAN_AND_APPLY: &[&str] = &[];

/// All that a step shows, but for what differs between any two runs.
fn observe(tf: &Test, (config, command): Step) -> Vec<Value> {
    tf.config(config);
    let json_of = |arguments: &[&str]| {
        let mut shown = tf.run(arguments).succeeds().json();
        shown.as_object_mut().unwrap().remove("timestamp");
        shown
    };
    let mut seen = Vec::new();
    if command == PLAN_AND_APPLY {
        seen.push(json_of(&["validate", "-json"]));
        tf.run(&["plan", "-out=saved"]).succeeds();
        seen.push(json_of(&["show", "-json", "saved"]));
        tf.run(&["apply", "saved"]).succeeds();
    } else {
        let outcome = tf.run(command);
        seen.push(json!([outcome.status.code(), outcome.stdout]));
    }
    seen.push(json_of(&["show", "-json"]));
    seen.push(tf.state()["resources"].clone());
    seen
}

/// Gives all that was seen, as text.
#[track_caller]
pub fn compare(client: Client, new_test: impl Fn() -> Test, steps: &[Step]) -> String {
    let direct = new_test();
    let through = client.through_tfwasm(new_test());
    let mut all = String::new();
    for &step in steps {
        let expected = observe(&direct, step);
        assert_eq!(observe(&through, step), expected, "{client:?}: {step:?}");
        all += &json!(expected).to_string();
    }
    all
}

const SCHEMA: &[&str] = &["providers", "schema", "-json"];

#[test]
fn random_on_sdkv2_and_on_the_framework() {
    let integer = |name: &str, max: u32| {
        format!(
            "resource \"random_integer\" \"{name}\" {{\n min = 1\n max = {max}\n seed = \"s\"\n}}\n"
        )
    };
    let moved = integer("b", 99) + "moved {\n from = random_integer.a\n to = random_integer.b\n}\n";
    let imported = integer("b", 99) + &integer("c", 9);
    let import_block = integer("d", 9) + "import {\n to = random_integer.d\n id = \"4,1,9,s\"\n}\n";
    for client in Client::BOTH {
        for version in ["3.1.0", "3.9.0"] {
            let seen = compare(
                client,
                || client.test(published("random", version)),
                &[
                    (&integer("a", 9), PLAN_AND_APPLY),
                    (&integer("a", 99), PLAN_AND_APPLY),
                    (&moved, PLAN_AND_APPLY),
                    (
                        &imported,
                        &["import", "-no-color", "random_integer.c", "5,1,9,s"],
                    ),
                    (&import_block, PLAN_AND_APPLY),
                    (
                        "resource \"random_integer\" \"a\" { min = 1 }",
                        &["validate", "-json"],
                    ),
                    ("", SCHEMA),
                    ("", PLAN_AND_APPLY),
                ],
            );
            assert!(
                seen.contains("previous_address")
                    && seen.contains("Import successful")
                    && seen.contains("importing")
            );
        }
    }
}

#[test]
fn a_provider_of_protocol_6() {
    for client in Client::BOTH {
        let seen = compare(
            client,
            || direct_farm(client, Sdk::Modern),
            &[
                (&barn(r#"tags = { é = "ü" }"#), PLAN_AND_APPLY),
                (
                    &barn(r#"description = "red"; secret = "s""#),
                    PLAN_AND_APPLY,
                ),
                (&barn(r#"zone = "north""#), PLAN_AND_APPLY),
                (&barn(r#"roof = "glass""#), &["validate", "-json"]),
                ("", SCHEMA),
                ("", PLAN_AND_APPLY),
            ],
        );
        assert!(seen.contains("replace_paths") && seen.contains("value must be one of"));
    }
}

#[test]
fn functions_ephemeral_resources_and_tests() {
    const CONFIG: &str = r#"
        ephemeral "tls_private_key" "a" { algorithm = "ED25519" }
        check "opened" {
          assert {
            condition     = ephemeral.tls_private_key.a.algorithm == "ED25519"
            error_message = "It was not opened."
          }
        }
        resource "time_static" "a" { rfc3339 = "2020-02-03T04:05:06Z" }
        output "day" { value = provider::time::rfc3339_parse(time_static.a.rfc3339).weekday_name }
    "#;
    const TEST: &str = r#"run "a" {
      assert {
        condition     = output.day == "Monday"
        error_message = "It is another day."
      }
    }"#;
    for client in Client::BOTH {
        let new_test = || {
            let tf = client
                .test(published("tls", "4.3.0"))
                .provider(published("time", "0.14.0"));
            tf.write("a.tftest.hcl", TEST);
            tf
        };
        let seen = compare(
            client,
            new_test,
            &[
                (CONFIG, PLAN_AND_APPLY),
                (CONFIG, SCHEMA),
                (CONFIG, &["test", "-no-color"]),
            ],
        );
        assert!(
            seen.contains("Monday") && seen.contains("1 passed"),
            "{seen:.3000}"
        );
    }
}

#[test]
fn a_provider_from_before_sdkv2_and_one_that_needs_its_schema_read_first() {
    const CONFIG: &str = r#"
        data "template_file" "a" {
          template = "Hello, $${who}"
          vars     = { who = "you" }
        }
        resource "local_file" "a" {
          filename = "a.txt"
          content  = data.template_file.a.rendered
        }
    "#;
    for client in Client::BOTH {
        let new_test = || {
            client
                .test(published("template", "2.2.0"))
                .provider(published("local", "2.2.3"))
        };
        assert!(
            compare(
                client,
                new_test,
                &[(CONFIG, PLAN_AND_APPLY), ("", PLAN_AND_APPLY)]
            )
            .contains("Hello, you")
        );
    }
}

#[test]
fn queries_and_actions_stream_through() {
    let client = Client::Terraform;
    let new_test = || {
        let tf = client.test(guest("features"));
        tf.write("a.tfquery.hcl", "list \"features_item\" \"a\" {\n provider = features\n limit = 3\n config { name = \"x\" }\n}");
        tf
    };
    assert!(
        compare(
            client,
            new_test,
            &[("provider \"features\" {}", &["query", "-no-color"])]
        )
        .contains("name=x2")
    );

    let action = "action \"local_command\" \"a\" {\n config {\n command = \"echo\"\n arguments = [\"lift-off\"]\n}\n}";
    let invoke = [
        "apply",
        "-auto-approve",
        "-no-color",
        "-invoke=action.local_command.a",
    ];
    assert!(
        compare(
            client,
            || client.test(published("local", "2.9.0")),
            &[(action, &invoke)]
        )
        .contains("lift-off")
    );
}

#[test]
#[ignore = "needs 2 GB of providers: tests/slow runs it"]
fn the_large_schemas_come_through_unchanged() {
    for (name, version) in [
        ("aws", "6.46.0"),
        ("azurerm", "4.74.0"),
        ("google", "7.33.0"),
        ("kubernetes", "3.1.0"),
    ] {
        for client in Client::BOTH {
            let direct = client
                .test(published(name, version))
                .run(SCHEMA)
                .succeeds()
                .stdout;
            assert!(direct.len() > 1 << 20);
            // The one flag that protocol 5 numbers otherwise.
            assert!(name != "aws" || direct.contains(r#""write_only":true"#));
            let through = client.through_tfwasm(client.test(published(name, version)));
            for cache in ["cold", "warm"] {
                assert!(
                    through.run(SCHEMA).succeeds().stdout == direct,
                    "{name} differs under {client:?}, {cache}"
                );
            }
        }
    }
}
