//! Whatever the rules, the API never receives a change that the plan did not show, and no apply fails.

use super::*;
use fastrand::Rng;
use tfwasm_cases::seeds;

const BARNS: usize = 8;
const ROUNDS: usize = 3;
const TEXTS: [&str; 3] = ["description", "pattern", "zone"];

fn pick<'a>(rng: &mut Rng, choices: &[&'a str]) -> &'a str {
    rng.choice(choices).unwrap()
}

fn sample_rules(rng: &mut Rng) -> String {
    let mut rules = String::new();
    for _ in 0..rng.usize(1..=4) {
        rules += &match rng.u8(..6) {
            0 | 1 => rule(
                "ignore",
                pick(rng, &["*.description", "*.pattern", "*.zone", "*.tags"]),
                "",
            ),
            2 => rule(
                "equal-as",
                pick(rng, &["*.description", "*.pattern"]),
                "config.format = 'json'\n",
            ),
            3 => rule("ignore", "farm_barn", "sensitive = true\n"),
            4 => default_owner("*.tags"),
            _ => ignore_scanner("*.tags"),
        };
        rules += pick(
            rng,
            &[
                "",
                "",
                "",
                "when = 'planned.description == \"1\"'",
                "when = 'config.tags.env == \"1\"'",
                "when = 'prior != null'",
            ],
        );
    }
    rules
}

/// Each is JSON, and some are not known until the apply.
fn sample_text(rng: &mut Rng) -> &'static str {
    pick(
        rng,
        &[
            "null",
            "\"1\"",
            "\"1\"",
            "\"2\"",
            "\"[1]\"",
            "\"[ 1 ]\"",
            "local.later.one",
            "local.later.nothing",
        ],
    )
}

fn sample_barn(rng: &mut Rng, name: &str) -> String {
    let tags = pick(
        rng,
        &[
            "null",
            "{}",
            "{ env = \"1\" }",
            "{ env = \"2\", owner = \"me\" }",
            "{ env = local.later.one }",
            "{ scanned = \"no\", empty = \"\" }",
            "local.later.tags",
        ],
    );
    format!(
        "resource \"farm_barn\" \"{name}\" {{\nname = \"{name}\"\ntags = {tags}\ndescription = {}\npattern = {}\nzone = {}\n}}\n",
        sample_text(rng),
        sample_text(rng),
        pick(rng, &["\"1\"", "\"1\"", "\"1\"", "\"2\""]),
    )
}

fn drift(rng: &mut Rng, tf: &Test, name: &str) {
    let mut barn = stored(tf, name);
    match rng.u8(..4) {
        _ if barn.is_null() => return,
        0 => barn["tags"]["scanned"] = json!("yes"),
        1 => barn[pick(rng, &TEXTS[..2])] = json!("3"),
        2 => barn["tags"]["env"] = json!("3"),
        _ => {}
    }
    tf.write(&format!("api/{name}.json"), barn.to_string());
}

/// The API has no null, and gives a pattern another spelling than the state's.
fn plain(text: &Value) -> String {
    text.as_str().unwrap_or_default().replace(' ', "")
}

fn check(change: &Value, before: &Value, after: &Value, context: &str) {
    if change["actions"] == json!(["no-op"]) {
        return assert_eq!(after, before, "{context}");
    }
    let is_unknown = |mask: &Value| *mask == true;
    let unknown = &change["after_unknown"];
    for name in TEXTS.into_iter().filter(|name| !is_unknown(&unknown[name])) {
        assert_eq!(
            plain(&after[name]),
            plain(&change["after"][name]),
            "{name} of {context}"
        );
    }
    if !is_unknown(&unknown["tags"]) {
        let planned = &change["after"]["tags"];
        let keys = [planned, &after["tags"]]
            .into_iter()
            .filter_map(Value::as_object)
            .flat_map(|tags| tags.keys());
        for key in keys.filter(|key| !is_unknown(&unknown["tags"][key])) {
            assert_eq!(
                plain(&after["tags"][key]),
                plain(&planned[key]),
                "tag {key} of {context}"
            );
        }
    }
}

fn run(seed: u64) {
    let rng = &mut Rng::with_seed(seed);
    let sdk = Sdk::BOTH[seed as usize % 2];
    let rules = sample_rules(rng);
    let tf = ruled_farm(Client::BOTH[seed as usize / 2 % 2], sdk, &rules);
    let names: Vec<_> = (0..BARNS).map(|index| format!("b{index}")).collect();
    for round in 0..ROUNDS {
        let mut config = later(&format!(
            r#"{{ round = {round}, one = "1", nothing = null, tags = {{ env = "1" }} }}"#
        ));
        for name in &names {
            config += &sample_barn(rng, name);
            drift(rng, &tf, name);
        }
        let before: Vec<_> = names.iter().map(|name| stored(&tf, name)).collect();
        let context = format!("seed {seed}, round {round}, {sdk:?}:\n{rules}\n{config}");
        tf.config(&config).run(&["plan", "-out=saved"]).succeeds();
        let plan = tf.run(&["show", "-json", "saved"]).json();
        let applied = tf.run(&["apply", "-no-color", "saved"]);
        assert!(applied.status.success(), "{context}\n{}", applied.stderr);

        let changes = plan["resource_changes"].as_array().unwrap();
        for (name, before) in names.iter().zip(&before) {
            let change = &changes.iter().find(|it| it["name"] == **name).unwrap()["change"];
            check(
                change,
                before,
                &stored(&tf, name),
                &format!("{name}, planned as {change}, in {context}"),
            );
        }
    }
}

#[test]
fn the_api_gets_only_what_the_plan_showed() {
    seeds(8).for_each(run);
}
