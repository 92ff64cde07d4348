use crate::support::*;
use serde_json::{Value as Json, json};
use tfwasm_engine::{AttachedModifier, Modifier, ModifierInstance, Provider};

fn problems(definition: Json) -> String {
    let (provider, _) = provider(
        serde_json::from_value(definition).unwrap(),
        |_, _| unreachable!(),
    );
    provider
        .check()
        .into_iter()
        .map(|problem| problem.message + "\n")
        .collect()
}

#[test]
fn a_faulty_attribute_is_reported_with_its_place() {
    let block = |nesting, attributes| with(nested(nesting, attributes), json!({"syntax": "block"}));
    let defaulting = |default: Json| json!({"type": "number", "presence": "optional_computed", "default": {"static": default}});
    for (node, expected) in [
        (
            nested("list", json!({"Port": {}})),
            "x[*].Port: a name must match",
        ),
        (
            json!({"syntax": "block"}),
            "x: only an object or a collection of objects",
        ),
        (
            json!({"type": {"object": {"a": {"presence": "computed"}}}}),
            "x.a: only an attribute outside a plain value",
        ),
        (
            nested("single", json!({"b": block("list", json!({}))})),
            "x.b: a block cannot lie in a nested attribute",
        ),
        (
            with(block("map", json!({})), json!({"max_items": 2})),
            "x: only a list or set block has item limits",
        ),
        (
            nested("set", json!({"d": {"type": "dynamic"}})),
            "x: a nested set cannot hold a dynamic value",
        ),
        (
            with(
                block("list", json!({"a": {}})),
                json!({"presence": "optional_computed"}),
            ),
            "x[*].a: everything in a computed block",
        ),
        (
            json!({"type": {"list": {"type": "dynamic"}}}),
            "x: an empty collection of dynamic values loses its type",
        ),
        (
            with(
                nested("set", json!({"id": {"key": true, "presence": "computed"}})),
                json!({"extras": ""}),
            ),
            "x: `extras` tells the user's elements by their keys",
        ),
        (
            nested("set", json!({"w": {"write_only": true}})),
            "x[*].w: a write-only attribute cannot be a set, nor lie in one",
        ),
        (
            json!({"write_only": true, "modifiers": ["replace"]}),
            "x: a write-only value is never stored",
        ),
        (
            json!({"modifiers": ["keep_state"]}),
            "x: only a computed attribute can keep its state",
        ),
        (
            json!({"presence": "computed", "modifiers": [{"keep_state_unless": ["y"]}]}),
            "x: it depends on y, but",
        ),
        (
            json!({"default": {"static": "d"}}),
            "x: an attribute with a default must be computed too",
        ),
        (
            defaulting(json!("ten")),
            "x: its default does not fit its type: expected a number",
        ),
        (
            with(
                defaulting(json!(0)),
                json!({"validators": [{"range": {"min": 1}}]}),
            ),
            "x: its default must be at least 1",
        ),
        (
            json!({"equality": "unordered"}),
            "x: its equality rule does not suit its type",
        ),
        (
            json!({"validators": [{"range": {"min": 1}}]}),
            "x: the rule that it must be at least 1 cannot apply to this string",
        ),
        (
            json!({"validators": [{"matches": {"pattern": "("}}]}),
            "x: its pattern is not valid",
        ),
        (
            json!({"validators": [{"conflicts_with": ["y"]}]}),
            "x: the schema has nothing at `y`",
        ),
        (
            json!({"validators": [{"conflicts_with": ["../x"]}]}),
            "x: `../x` goes out past the root",
        ),
        (
            with(nested("set", json!({"k": {}})), json!({"extras": ""})),
            "x: `extras` needs",
        ),
    ] {
        let found = problems(resource(json!({"x": node})));
        assert!(
            found.starts_with(&format!("resource thing: {expected}")),
            "{found}"
        );
    }
}

#[test]
fn a_faulty_definition_is_reported() {
    for (fault, expected) in [
        (json!({"name": "Thing"}), "its name must match"),
        (
            json!({"schema": {"type": {"object": {"count": {}}}}}),
            "count: Terraform reserves this name",
        ),
        (
            json!({"import": {"passthrough": "nope"}}),
            "its import ID must go to a string or number attribute",
        ),
        (
            json!({"history": {"version": 1, "older": {"1": {"type": {"object": {}}}}}}),
            "each older version must be below",
        ),
        (
            json!({"identity": {"schema": {"type": {"object": {"m": {"type": {"map": {}}}}}}}}),
            "identity attribute m must be",
        ),
        (
            json!({"timeouts": {"create": "soon"}}),
            "a default timeout is not a duration",
        ),
        (
            json!({"kind": "list"}),
            "its guest needs a resource of the same name",
        ),
        (
            json!({"kind": "function", "signature": {"parameters": ["id", "id"]}}),
            "must list each parameter",
        ),
    ] {
        let found = problems(with(resource(json!({"id": {}})), fault));
        assert!(found.contains(expected), "{found}");
    }
}

#[test]
fn a_modifier_that_denies_cannot_say_that_it_only_adjusts() {
    struct Unused;

    #[async_trait::async_trait]
    impl Modifier for Unused {
        async fn instantiate(&self) -> Result<Box<dyn ModifierInstance>, String> {
            unreachable!()
        }
    }

    let description =
        json!({"rights": ["deny"], "adjusts_only": true, "settings": {"type": {"object": {}}}});
    let attachment = AttachedModifier {
        name: "rule".into(),
        modifier: std::sync::Arc::new(Unused),
        description: serde_json::from_value(description).unwrap(),
        attach: Vec::new(),
        may: Default::default(),
        warn_only: false,
        sensitive: false,
        settings: Default::default(),
        when: None,
        journal: Default::default(),
    };
    let problems = Provider::new(Vec::new(), vec![attachment]).check();
    assert!(
        matches!(&problems[..], [only] if only.message.contains("could never deny")),
        "{problems:?}"
    );
}
