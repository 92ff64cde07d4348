//! What a provider declares to the host.
#![allow(dead_code)]

use tfwasm_sdk::{
    Format,
    prelude::*,
    serde_json::{self, Value as Json, json},
    strings,
};

fn describe(register: fn(Provider) -> Provider) -> Json {
    serde_json::from_str(&Provider::describe(register).unwrap()).unwrap()
}

macro_rules! resources {
    ($($model:ident),*) => {$(
        #[define]
        impl Resource for $model {
            fn create(self, _: &Context) -> Result<Self> {
                Ok(self)
            }
        }
    )*};
}

/// Checks each row's option, on a field of its type, against the JSON that its node must hold.
macro_rules! declares {
    ($($ty:ty: [$($option:tt)*] => $pointer:literal = $expected:tt;)*) => {$({
        #[derive(Model)]
        struct One {
            #[tf($($option)*)]
            it: $ty,
        }
        resources!(One);
        let description = describe(|provider| provider.resource::<One>("one"));
        let node = &description["definitions"][0]["schema"]["type"]["object"]["it"];
        assert_eq!(node.pointer($pointer), Some(&json!($expected)), "{} gave {node}", stringify!($($option)*));
    })*};
}

#[derive(Model)]
struct Inner {
    a: Option<String>,
}

#[derive(Model)]
enum Closed {
    One,
}

#[derive(Model)]
enum Open {
    One,
    #[tf(other)]
    Other(String),
}

#[test]
fn each_rule_becomes_its_validator() {
    declares! {
        String: [validate(byte_length = 1..)] => "/validators/0/byte_length" = { "min": 1, "max": null };
        String: [validate(matches_or("^a", "start with a"))] => "/validators/0/matches/message" = "start with a";
        String: [validate(format = Format::Json)] => "/validators/0/format" = "json";
        String: [validate(none_of = ["a"])] => "/validators/0/none_of" = ["a"];
        String: [validate(one_of_ignoring_case = ["a"])] => "/validators/0/one_of_ignoring_case" = ["a"];
        String: [validate(none_of_ignoring_case = "a")] => "/validators/0/none_of_ignoring_case" = ["a"];
        f64: [validate(range = ..=0.5)] => "/validators/1/range/max" = 0.5;
        u32: [] => "/validators/0/integer" = { "signed": false, "bits": 32 };
        Number: [validate(at_most_sum_of = ["a", "../b"])] =>
            "/validators/0/compare" = { "relation": "at_most", "total": "sum", "of": ["a", "../b"] };
        Number: [validate(equal_to_product_of = ["a"])] =>
            "/validators/0/compare" = { "relation": "equal", "total": "product", "of": ["a"] };
        Vec<u8>: [validate(no_null_values, unique_values, not_null)] =>
            "/validators" = ["no_null_values", "unique_values", "not_null"];
        bool: [validate(also_requires = "a", conflicts_with = "b")] =>
            "/validators" = [{ "also_requires": ["a"] }, { "conflicts_with": ["b"] }];
        bool: [validate(all(at_least_one_of = "a", exactly_one_of = "b"))] =>
            "/validators/0/all" = [{ "at_least_one_of": ["a"] }, { "exactly_one_of": ["b"] }];
        bool: [validate(required_when("a", ["x"]))] => "/validators/0/required_when" = { "attribute": "a", "values": ["x"] };
        bool: [validate(forbidden_when("a", [1, 2]))] => "/validators/0/forbidden_when/values" = [1, 2];
        bool: [validate(any_with_all_warnings(prefer_write_only = "a"))] =>
            "/validators/0/any_with_all_warnings" = [{ "prefer_write_only": "a" }];
        Inner: [validate(all_or_none = ["a"])] => "/validators/0/group" = { "count": "all_or_none", "of": ["a"] };
    }
}

#[test]
fn each_option_becomes_its_setting() {
    declares! {
        String: [description = "Plain."] => "" = { "type": "string", "presence": "required", "description": "Plain.", "refinements": { "not_null": true } };
        String: [deprecated = "Use b."] => "/deprecated" = "Use b.";
        String: [default = "x", env = ["A", "B"]] => "/default/environment" = { "variables": ["A", "B"], "fallback": "x" };
        Option<String>: [required, write_only] => "/presence" = "required";
        Computed<Inner>: [] => "/presence" = "computed";
        String: [not_returned] => "/not_returned" = true;
        BTreeMap<String, u8>: [extras = "more"] => "/extras" = "more";
        BTreeSet<String>: [drop_extras] => "/extras" = "";
        strings::Json: [drop_extras] => "/extras" = "";
        Option<Value>: [drop_extras] => "/extras" = "";
        strings::Trimmed: [] => "/equality/format" = "trimmed";
        strings::Yaml: [] => "/equality/format" = "yaml";
        strings::Size: [] => "/equality/format" = "size";
        strings::Rfc3339Seconds: [] => "/equality/format" = "rfc3339_seconds";
        Closed: [] => "/validators" = [{ "variants": ["one"] }];
        Open: [] => "/validators" = [{ "one_of": ["one"] }];
        u64: [default = u64::MAX] => "/default/static" = 18446744073709551615u64;
        f64: [default = 100.0 / 27.0] => "/default/static" = 3.7037037037037037;
        Computed<u8>: [optional, replace_if_configured, keep_non_null_state] =>
            "/modifiers" = ["replace_if_configured", "keep_non_null_state"];
        Computed<u8>: [keep_state_unless = ["a"]] => "/modifiers/0/keep_state_unless" = ["a"];
        Computed<String>: [will_start_with = "id-"] => "/refinements" = { "not_null": true, "prefix": "id-" };
        Computed<Option<u8>>: [will_be_within = 1..] => "/refinements" = { "not_null": false, "lower": { "limit": 1, "inclusive": true } };
        Computed<Vec<u8>>: [will_have_size = ..=2] => "/refinements/max_size" = 2;
        Vec<u8>: [unordered] => "/equality" = "unordered";
        f32: [] => "/equality" = "float32";
        Set<Inner>: [block, drop_extras] => "/extras" = "";
        BTreeMap<String, u8>: [default = [("a", 1)]] => "/default/static" = { "a": 1 };
    }
}

/// The schema of a resource that has `own`, and takes in a struct with these options.
macro_rules! flattening {
    ($($option:tt)*) => {{
        #[derive(Model)]
        #[tf($($option)*)]
        struct Part {
            taken: Option<String>,
            #[tf(block)]
            blocks: Vec<Inner>,
        }
        #[derive(Model)]
        struct Whole {
            own: String,
            #[tf(flatten)]
            part: Part,
        }
        resources!(Whole);
        describe(|provider| provider.resource::<Whole>("whole"))["definitions"][0]["schema"].take()
    }};
}

#[test]
fn a_flattened_struct_gives_its_options_to_its_own_attributes_alone() {
    for (schema, option, expected) in [
        (flattening!(sensitive), "sensitive", json!(true)),
        (flattening!(write_only), "write_only", json!(true)),
        (flattening!(state_only), "state_only", json!(true)),
        (flattening!(not_returned), "not_returned", json!(true)),
        (flattening!(guessed), "guessed", json!(true)),
        (flattening!(deprecated = "No."), "deprecated", json!("No.")),
        (flattening!(replace), "modifiers", json!(["replace"])),
    ] {
        let attributes = &schema["type"]["object"];
        assert_eq!(attributes["taken"][option], expected, "{option}");
        assert_eq!(attributes["own"][option], Json::Null, "{option}");
        assert_eq!(schema[option], Json::Null, "{option}");
    }
    let blocks = &flattening!(sensitive)["type"]["object"]["blocks"];
    assert_eq!(blocks["sensitive"], Json::Null);
    assert_eq!(
        blocks["type"]["list"]["type"]["object"]["a"]["sensitive"],
        true
    );
}

#[test]
fn a_secret_stays_marked_in_an_identity() {
    #[derive(Model)]
    struct Token {
        #[tf(sensitive)]
        value: String,
    }

    #[define(identity = "value")]
    impl Resource for Token {
        fn create(self, _: &Context) -> Result<Self> {
            Ok(self)
        }
    }

    let description = describe(|provider| provider.resource::<Token>("token"));
    let identity = &description["definitions"][0]["identity"]["schema"];
    assert_eq!(identity["type"]["object"]["value"]["sensitive"], true);
}

#[derive(Model)]
struct Hooked {
    #[tf(validate(check(|_, _| Ok(()), "Anything.")))]
    a: String,
}

resources!(Hooked);

#[test]
fn a_hooks_number_does_not_depend_on_what_was_built_before() {
    let description = describe(|provider| {
        provider
            .resource::<Hooked>("a")
            .resource::<Hooked>("b")
            .ask_env("TOKEN")
    });
    let hook = &description["definitions"][1]["schema"]["type"]["object"]["a"]["validators"][0]["value_hook"];
    assert_eq!(*hook, json!({ "id": 0, "description": "Anything." }));
    assert_eq!(description["asks"]["env"], json!(["TOKEN"]));
}

#[test]
fn a_broken_chain_of_upgrades_is_refused() {
    #[derive(Model)]
    struct Current {
        b: String,
    }

    #[define(upgrade(0, |old: Inner, _| Ok(old)))]
    impl Resource for Current {
        fn create(self, _: &Context) -> Result<Self> {
            Ok(self)
        }
    }

    let error = Provider::describe(|provider| provider.resource::<Current>("x")).unwrap_err();
    assert_eq!(
        error.to_string(),
        "The upgrade of `x` from version 0 gives `a` as string, which the next version lacks"
    );
}
