use super::*;
use tfwasm_engine::Action;
use tfwasm_wit::Value;

fn truth(condition: &str) -> Truth {
    let tags = Value::map([("env", "prod".into()), ("owner", Value::UNKNOWN)]);
    let planned = Value::object([
        ("id", Value::UNKNOWN),
        ("name", "prod-db".into()),
        ("size", 20.into()),
        ("tags", tags),
        ("labels", Value::Null),
        ("zones", Value::list(["a".into(), Value::UNKNOWN])),
        ("many", Value::list(0..1000)),
    ]);
    When::try_from(condition.to_owned())
        .unwrap()
        .holds(&Subject {
            resource_type: "acme_db",
            config: planned.clone(),
            prior: Value::Null,
            planned,
            action: Some(Action::Create),
        })
}

#[test]
fn what_is_known_decides_whatever_else_is_unknown() {
    for condition in [
        r#"prior == null && planned != null && action == "create" && resource_type == "acme_db""#,
        r#"planned.name.startsWith("prod-") && planned.name.matches("^p.*b$")"#,
        r#"planned.tags["env"] == "prod" && config.tags.env == "prod""#,
        r#""owner" in planned.tags && has(planned.tags.owner) && !has(planned.tags.team)"#,
        r#"size(planned.zones) == 2 && planned.zones[0] == "a""#,
        r#"planned.id == "x" || planned.size > 19.5"#,
        r#"!(prior != null && prior.name == "x")"#,
        r#"["env"].all(prior, prior in planned.tags)"#,
    ] {
        assert_eq!(truth(condition), Truth::Yes, "{condition}");
        assert_eq!(truth(&format!("!({condition})")), Truth::No, "{condition}");
    }
}

#[test]
fn an_unknown_is_never_taken_for_absent_or_unequal() {
    for condition in [
        r#"planned.id == "x""#,
        r#"planned.id != "x""#,
        "planned.id == null",
        "has(planned.id.part)",
        r#"planned.tags.owner == "x" && planned.size == 20"#,
        r#""b" in planned.zones"#,
        r#"planned.zones.exists(zone, zone == "b")"#,
        r#"planned.tags == {"env": "prod"}"#,
        r#"planned.tags["own" + "er"] == "x""#,
        "planned == config",
    ] {
        assert!(matches!(truth(condition), Truth::Unknown(_)), "{condition}");
    }
}

#[test]
fn a_failure_names_its_cause() {
    for (condition, cause) in [
        (r#"prior.name == "x""#, "prior is null"),
        (
            r#"planned.tags.team == "x""#,
            "there is no planned.tags.team",
        ),
        (r#"planned.labels["a"] == "x""#, "planned.labels is null"),
        ("planned.name", "neither true nor false"),
        (
            "planned.many.all(a, planned.many.all(b, a + b >= 0))",
            "iteration",
        ),
    ] {
        let truth = truth(condition);
        assert!(
            matches!(&truth, Truth::Failed(why) if why.to_lowercase().contains(cause)),
            "{truth:?}"
        );
    }
}

#[test]
fn a_mistake_is_found_before_any_plan() {
    for (condition, error) in [
        ("prior.name ==", "not CEL at column"),
        ("priour == null", "did you mean `prior`?"),
        ("prior.name.beginsWith('a')", "no function `beginsWith`"),
        ("prior.name.matches('(')", "unclosed group"),
        ("1 + 1", "true or false"),
        ("[1].map(a, a).map(a, a).map(a, a) == []", "at most 2 times"),
        (
            &format!("{}true{}", "(".repeat(400), ")".repeat(400)),
            "not CEL",
        ),
        (&"true || ".repeat(200), "at most 1000 characters"),
    ] {
        let found = When::try_from(condition.to_owned())
            .err()
            .unwrap_or_default();
        assert!(found.contains(error), "{condition}: {found}");
    }
}
