//! A provider's logic, tested without WebAssembly.

use std::time::Duration;
use tfwasm_sdk::{Nulls, Source, prelude::*};

#[derive(Model)]
struct Config {
    region: String,
}

#[derive(Model, Clone, Debug, PartialEq)]
#[tf(json)]
struct Thing {
    id: Computed<String>,
    name: String,
    note: Option<String>,
    #[tf(optional)]
    port: Computed<u16>,
    #[tf(state_only)]
    force: Option<bool>,
    #[tf(block)]
    keys: Set<Key>,
}

#[derive(Model, Clone, Debug, PartialEq)]
struct Key {
    role: String,
    serial: Computed<u8>,
}

#[define]
impl Resource for Thing {
    fn create(self, cx: &Context) -> Result<Self> {
        let thing = Self {
            id: format!("{}/1", cx.provider::<Config>()?.region).into(),
            ..self
        };
        cx.checkpoint(&thing)?;
        cx.warn("Slow today");
        Err(std::io::Error::other("no quota"))
            .context("Cannot start it")
            .at("keys")
    }
}

#[test]
fn an_operation_runs_against_an_offline_context() {
    let cx = Context::offline().with_provider(&Config {
        region: "eu".into(),
    });
    let error = Thing::blank().create(&cx).unwrap_err();
    assert_eq!(error.to_string(), "keys: Cannot start it: no quota");
    assert!(error.downcast_ref::<std::io::Error>().is_some());
    assert_eq!(*cx.last_checkpoint::<Thing>().unwrap().id, "eu/1");
    assert_eq!(cx.diagnostics()[0].summary, "Slow today");

    let unconfigured = Thing::blank().create(&Context::offline()).unwrap_err();
    assert_eq!(
        unconfigured.to_string(),
        "The provider is not configured yet"
    );
}

#[test]
fn an_offline_context_holds_what_the_other_kinds_give_and_ask() {
    let thing = Thing {
        name: "n".into(),
        ..Thing::blank()
    };
    let cx = Context::offline()
        .with_source(Source::Config, &thing)
        .with_changes(["keys"]);
    assert_eq!(cx.get::<String>(Source::Config, "name").unwrap(), "n");
    assert!(cx.changed("keys") && !cx.changed("name"));
    cx.progress("half");
    cx.renew_after(Duration::from_secs(1));
    assert!(Results::offline().emit("first", &thing).unwrap());
    assert_eq!(
        (cx.progress_messages(), cx.renewal()),
        (vec!["half".into()], Some(Duration::from_secs(1)))
    );
    assert_eq!(cx.emitted::<Thing>(), [("first".into(), thing)]);
}

#[test]
fn a_blank_model_has_its_defaults() {
    #[derive(Model)]
    struct Repository {
        name: String,
        #[tf(default = true)]
        auto_init: bool,
        #[tf(default = "main")]
        branch: Option<String>,
        retry: Retry,
        fallback: Option<Retry>,
    }

    #[derive(Model)]
    struct Retry {
        #[tf(default = 3)]
        attempts: u8,
    }

    let blank = Repository::blank();
    assert_eq!(blank.name, "");
    assert!(blank.auto_init);
    assert_eq!(blank.branch.as_deref(), Some("main"));
    assert_eq!(blank.retry.attempts, 3);
    assert!(blank.fallback.is_none());
}

#[derive(Model)]
struct Tagged {
    name: String,
    tags: BTreeMap<String, String>,
}

fn changing_a_tag() -> Context {
    Context::offline()
        .with_source(Source::Plan, &Tagged::blank())
        .with_changes([r#"tags["env"]"#])
}

#[test]
fn a_maps_key_changes_by_either_spelling() {
    let cx = changing_a_tag();
    assert!(cx.changed("tags") && cx.changed("tags.env") && cx.changed(r#"tags["env"]"#));
    assert!(!cx.changed("tags.team") && !cx.changed("name"));
}

#[test]
#[should_panic(expected = "`nmae`, which the model does not have")]
fn asking_about_a_mistyped_path_fails() {
    changing_a_tag().changed("nmae");
}

#[test]
fn a_boxed_error_converts_and_keeps_its_type() {
    fn library() -> Result<(), Box<dyn std::error::Error + Send + Sync>> {
        Err(Box::new(std::io::Error::other("no route")))
    }
    fn operation() -> Result<()> {
        library()?;
        Ok(())
    }
    let error = operation().unwrap_err();
    assert_eq!(error.to_string(), "no route");
    assert!(error.downcast_ref::<std::io::Error>().is_some());
}

#[test]
fn null_and_unknown_never_collapse() {
    fn round_trip<T: Model>(value: &Value) -> Option<Value> {
        T::from_value(value, Nulls::Refuse)
            .ok()
            .map(|model| model.to_value())
    }
    for value in [Value::Null, Value::UNKNOWN, "".into()] {
        let same = Some(value.clone());
        assert_eq!(round_trip::<Maybe<String>>(&value), same);
        assert_eq!(round_trip::<Computed<String>>(&value), same);
        assert_eq!(round_trip::<Computed<Option<String>>>(&value), same);
        assert_eq!(
            round_trip::<Option<String>>(&value),
            same.clone().filter(|value| !value.is_unknown())
        );
        assert_eq!(round_trip::<String>(&value), same.filter(Value::is_present));
    }
    assert!(String::from_value(&Value::UNKNOWN, Nulls::Blank).is_err());
}

#[test]
fn aliases_are_those_that_the_api_gave_last() {
    let cx = Context::offline();
    let canonical = |vocabulary, name: &str| cx.canonical_name(vocabulary, name.into()).unwrap();
    cx.record_aliases("color", "red", ["crimson", "rose", "coral"])
        .unwrap();
    cx.record_aliases("color", "pink", ["rose"]).unwrap();
    cx.record_aliases("color", "red", ["crimson"]).unwrap();
    assert_eq!(
        ["crimson", "rose", "coral", "red"].map(|name| canonical("color", name)),
        ["red", "pink", "coral", "red"]
    );
    assert_eq!(canonical("flower", "rose"), "rose");
}

#[test]
fn a_plan_is_read_and_written_by_path() {
    let mut plan = Plan::between(None, Maybe::Known(Thing::blank()));
    plan.set_at("port", Value::UNKNOWN).unwrap();
    plan.set_at("note", 5).unwrap();
    assert_eq!(plan.planned_at::<u16>("port").unwrap(), Maybe::Unknown);
    assert_eq!(plan.planned().unwrap().known().unwrap().note.unwrap(), "5");
    assert_eq!(plan.prior_at::<String>("name").unwrap(), None);
    assert!(plan.set_at("missing", 1).is_err() && plan.config_at::<u8>("missing").is_err());
}
