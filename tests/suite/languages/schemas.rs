//! What the SDKs declare.

use std::collections::BTreeSet;
use std::fs;
use std::process::Command;

use tfwasm_tests::{Client, Language, Provider, Value, guest, root, tfwasm};

fn schema_without_descriptions(provider: Provider) -> Value {
    fn strip(json: &mut Value) {
        if let Value::Object(fields) = json {
            fields.retain(|key, value| !(key.starts_with("description") && value.is_string()));
            fields.values_mut().for_each(strip);
        }
    }
    let tf = Client::Terraform.test(provider);
    let mut schema = tf
        .config("")
        .run(&["providers", "schema", "-json"])
        .succeeds()
        .json();
    strip(&mut schema);
    schema
}

#[test]
fn the_twins_have_the_rust_schemas() {
    for name in ["quirks", "load"] {
        let [rust, python, typescript] =
            Language::ALL.map(|language| schema_without_descriptions(language.example(name)));
        assert!(rust.to_string().contains("\"nested_type\""));
        assert_eq!(python, rust);
        assert_eq!(typescript, rust);
    }
    let [python, typescript] =
        Language::SCRIPTS.map(|language| schema_without_descriptions(language.guest("tour")));
    assert_eq!(python, typescript);
}

#[test]
fn each_twin_of_load_reads_the_state_of_the_others_with_an_empty_plan() {
    let config = ["load_set", "load_list"].map(|kind| {
        format!(
            r#"resource "{kind}" "it" {{
                 name  = "a"
                 tags  = {{ unset = null }}
                 rules = [for port in [2, 1] : {{ key = "k${{port}}", port = port, protocol = "udp", cidrs = [null] }}]
               }}
            "#
        )
    });
    let tests = Language::ALL.map(|language| Client::OpenTofu.test(language.example("load")));
    let states = tests.each_ref().map(|tf| {
        tf.apply(config.concat());
        tf.state()
    });
    let attributes = |state: &Value| {
        [0, 1].map(|index| state["resources"][index]["instances"][0]["attributes"].clone())
    };
    for (index, tf) in tests.iter().enumerate() {
        assert_eq!(attributes(&states[index]), attributes(&states[0]));
        tf.edit_state(|state| *state = states[(index + 1) % 3].clone());
        tf.replan().changes_nothing();
    }
}

fn descriptions(provider: &Provider) -> Vec<String> {
    let files = walkdir::WalkDir::new(provider.package())
        .into_iter()
        .flatten();
    let descriptions = files.filter(|file| file.file_name() == tfwasm_host::DESCRIPTION);
    descriptions
        .map(|file| file.path().display().to_string())
        .collect()
}

#[test]
fn the_published_json_schema_is_current_and_fits_every_sdks_description() {
    let published = root().join("wit/describe.schema.json");
    let printed = Command::new(tfwasm())
        .arg("describe-schema")
        .output()
        .unwrap()
        .stdout;
    assert!(
        printed == fs::read(&published).unwrap(),
        "run `tfwasm describe-schema > wit/describe.schema.json`"
    );

    let providers = [
        guest("notes"),
        guest("features"),
        Language::Python.guest("tour"),
        Language::TypeScript.guest("tour"),
    ];
    let files: Vec<_> = providers.iter().flat_map(descriptions).collect();
    let check = "import json, jsonschema, sys
schema, *descriptions = (json.load(open(file)) for file in sys.argv[1:])
for description in descriptions:
    jsonschema.validate(description, schema)
assert not jsonschema.Draft7Validator(schema).is_valid({'definitions': [{'schema': {'type': 'text'}}]})";
    let mut python = Command::new(Language::Python.guests().join(".venv/bin/python"));
    let output = python
        .args(["-c", check])
        .arg(published)
        .args(&files)
        .output()
        .unwrap();
    assert!(
        files.len() > 4 && output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
}

#[test]
fn the_benchmark_has_a_case_for_every_rule() {
    let provider = guest("rules");
    let text = fs::read_to_string(&descriptions(&provider)[0]).unwrap();
    assert_eq!(rules_missing_from(&text), BTreeSet::new());
}

fn rules_missing_from(descriptions: &str) -> BTreeSet<String> {
    let mut rules = tfwasm_tests::rule_names();
    rules.retain(|rule| !descriptions.contains(&format!("{rule:?}")));
    rules
}

#[test]
fn every_rule_can_be_written_in_each_language() {
    for language in Language::SCRIPTS {
        let providers = [language.guest("tour"), language.example("quirks")];
        let files = providers.iter().flat_map(descriptions);
        let text: String = files
            .map(|file| fs::read_to_string(file).unwrap())
            .collect();
        assert_eq!(rules_missing_from(&text), BTreeSet::new(), "{language:?}");
    }
}
