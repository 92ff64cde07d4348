//! Models as the bodies of requests and replies, where no host reads them.
#![allow(dead_code)]

use tfwasm_sdk::{
    prelude::*,
    serde::{Deserialize, Serialize, de::DeserializeOwned},
    serde_json::{self, Value as Json, json},
    strings,
};

#[derive(Model, Clone, Debug, PartialEq)]
#[tf(json)]
struct Thing {
    id: Computed<String>,
    name: String,
    note: Option<String>,
    #[tf(optional)]
    port: Computed<u16>,
    tags: Option<BTreeMap<String, String>>,
    #[tf(state_only)]
    force: Option<bool>,
    #[tf(write_only)]
    pin: Option<String>,
    #[tf(sensitive, json(rename = "sc"))]
    shared_code: Option<u32>,
    #[tf(sensitive)]
    codes: Option<BTreeMap<String, u8>>,
    #[tf(replace, default = true)]
    seeded: bool,
    #[tf(block)]
    grants: Set<Grant>,
}

#[derive(Model, Clone, Debug, PartialEq)]
struct Grant {
    role: Role,
    serial: Computed<u8>,
}

#[derive(Model, Clone, Debug, PartialEq)]
enum Role {
    Admin,
    ReadOnly,
}

fn grant(role: Role, serial: Computed<u8>) -> Grant {
    Grant { role, serial }
}

fn api() -> http::Client {
    http::Client::new("https://api.test").unwrap()
}

fn answer(body: &str) {
    let body = body.to_owned();
    http::answer_with(move |_| http::Response::new(200, body.clone()));
}

fn reply<T: DeserializeOwned>(body: &str) -> Result<T> {
    answer(body);
    api().get("a").call()
}

fn refusal<T: DeserializeOwned>(body: &str) -> String {
    let error = reply::<T>(body).err().expect("the reply is refused");
    let detail = error.into_diagnostic().detail;
    let problem = detail.strip_prefix("GET https://api.test/a: ");
    problem.expect("the request is named").replace("\n\n", " ")
}

fn patch<T: Serialize>(prior: &T, planned: &T) -> Json {
    let request = api().patch("a").merge_patch(prior, planned);
    serde_json::from_slice(&request.body).unwrap()
}

#[test]
fn a_request_holds_what_the_user_configured() {
    let thing = Thing {
        id: "1".into(),
        force: Some(true),
        port: Computed::default(),
        grants: Set(vec![
            grant(Role::Admin, 1.into()),
            grant(Role::Admin, 2.into()),
        ]),
        ..Thing::blank()
    };
    assert_eq!(
        serde_json::to_value(&thing).unwrap(),
        json!({ "name": "", "seeded": true, "grants": [{ "role": "admin" }, { "role": "admin" }] })
    );
}

#[test]
fn a_reply_may_hold_more_or_less_than_the_model() {
    let expected = Thing {
        id: "7".into(),
        port: 80.into(),
        ..Thing::blank()
    };
    let body = "\u{feff}{\"id\": 7, \"port\": 80, \"status\": \"ready\"}\r\n";
    assert_eq!(reply::<Thing>(body).unwrap(), expected);
}

#[test]
fn what_is_not_the_object_is_refused_with_the_start_of_the_body() {
    assert_eq!(
        refusal::<Thing>(""),
        "expected an object. The body is empty."
    );
    assert_eq!(
        refusal::<Thing>("null"),
        "expected an object. The body starts: null"
    );
    for body in [r#"{"error":"busy"}"#, r#"{"data":{"id":"1"}}"#, "<html>"] {
        assert!(refusal::<Thing>(body).ends_with(body), "{body}");
    }
    answer("null");
    assert!(api().get("a").find::<Thing>().is_err());
}

#[test]
fn a_field_that_does_not_fit_is_named_with_its_value() {
    #[derive(Deserialize)]
    #[serde(crate = "tfwasm_sdk::serde")]
    struct Page {
        items: Vec<Thing>,
        total: u8,
    }

    let too_large = refusal::<Page>(r#"{"items":[{"port":70000}]}"#);
    assert!(
        too_large.starts_with("items[0]: port: expected a value that fits u16, but got 70000."),
        "{too_large}"
    );
    let wrong_type = refusal::<Page>(r#"{"items":[],"total":"many"}"#);
    assert!(
        wrong_type.starts_with(r#"total: invalid type: string "many""#),
        "{wrong_type}"
    );
}

#[test]
fn no_variant_is_invented() {
    for (role, shown) in [("null", "null"), (r#""owner""#, r#""owner""#)] {
        let problem = refusal::<Thing>(&format!(r#"{{"grants":[{{"role":{role}}}]}}"#));
        let expected =
            format!(r#"grants[*].role: expected one of ["admin", "read_only"], but got {shown}."#);
        assert!(problem.starts_with(&expected), "{problem}");
    }
}

#[test]
fn an_error_shows_no_secret_and_no_half_of_a_string() {
    let long = "x".repeat(1000);
    for body in [
        r#"{"sc":"hidden","name":"shown"}"#.into(),
        r#"{"name":"shown","codes":{"hidden":"a"}}"#.into(),
        r#"{"name":"shown","port":"a","pin":{"a":"hidden"}}"#.into(),
        r#"{"name":"shown","port":"a","access_token":"hidden"}"#.into(),
        r#"{"name":"shown","sc":"hidden"#.into(),
        r#"{"name":"shown","note":"hidden"#.into(),
        "state=shown&password=hidden words".into(),
        format!(r#"{{"note":"hidden{long}","name":"shown","port":"a"}}"#),
    ] {
        let problem = refusal::<Thing>(&body);
        assert!(
            problem.contains("shown") && !problem.contains("hidden"),
            "{problem}"
        );
    }
    assert!(refusal::<Thing>(&"word ".repeat(1000)).len() < 600);
}

#[test]
fn an_unwanted_body_may_be_anything() {
    for body in ["", "OK", "<html>", r#"{"a":1}"#] {
        reply::<http::Ignored>(body).unwrap();
        reply::<()>(body).unwrap();
    }
}

#[test]
fn numbers_keep_every_digit() {
    #[derive(Model)]
    #[tf(json)]
    struct Numbers {
        any: Value,
        exact: Number,
        float: f64,
        large: u64,
    }

    let body = concat!(
        r#"{"any":[0.1234567890123456789012345],"exact":123456789012345678901234567890,"#,
        r#""float":3.7037037037037037,"large":18446744073709551615}"#
    );
    let numbers: Numbers = reply(body).unwrap();
    assert_eq!(numbers.float, 100.0 / 27.0);
    assert_eq!(numbers.large, u64::MAX);
    assert_eq!(serde_json::to_string(&numbers).unwrap(), body);
}

#[test]
fn a_model_works_inside_serdes_flatten_and_untagged() {
    #[derive(Deserialize)]
    #[serde(crate = "tfwasm_sdk::serde", untagged)]
    enum Answer {
        Failed {
            error: String,
        },
        Found {
            version: f64,
            #[serde(flatten)]
            thing: Box<Thing>,
        },
    }

    let Answer::Found { version, thing } = reply(r#"{"version":1.5,"port":80}"#).unwrap() else {
        panic!("the reply is no error");
    };
    assert_eq!((version, *thing.port), (1.5, 80));
}

#[derive(Model, Clone, Debug, PartialEq)]
#[tf(json(rename_all = "camelCase", envelope = ["data", "attributes"]))]
struct Shaped {
    #[tf(json(rename = "uuid"))]
    id: Computed<String>,
    display_name: String,
    #[tf(json(embedded))]
    policy: Option<strings::Json>,
    rate_limits: BTreeMap<String, Limit>,
}

#[derive(Model, Clone, Debug, PartialEq)]
struct Limit {
    on_excess: Vec<Reaction>,
}

#[derive(Model, Clone, Debug, PartialEq)]
#[tf(json(rename_all = "SCREAMING_SNAKE_CASE"))]
enum Reaction {
    SlowDown,
    #[tf(json(rename = "429"))]
    Refuse,
    #[tf(other)]
    Other(String),
}

fn shaped() -> Shaped {
    let on_excess = vec![
        Reaction::SlowDown,
        Reaction::Refuse,
        Reaction::Other("BAN".into()),
    ];
    Shaped {
        id: "u-1".into(),
        display_name: "n".into(),
        policy: Some(r#"{"a_b":[1]}"#.into()),
        rate_limits: [("per_user".into(), Limit { on_excess })].into(),
    }
}

#[test]
fn a_declared_shape_holds_both_ways() {
    let mut attributes = json!({
        "displayName": "n",
        "policy": { "a_b": [1] },
        "rateLimits": { "per_user": { "onExcess": ["SLOW_DOWN", "429", "BAN"] } },
    });
    let wrap = |attributes: &Json| json!({ "data": { "attributes": attributes } });
    assert_eq!(serde_json::to_value(shaped()).unwrap(), wrap(&attributes));

    attributes["uuid"] = json!("u-1");
    attributes["id"] = json!(7);
    let wrapped = wrap(&attributes).to_string();
    assert_eq!(reply::<Shaped>(&wrapped).unwrap(), shaped());
    let listed = json!([attributes]).to_string();
    assert_eq!(reply::<Vec<Shaped>>(&listed).unwrap(), [shaped()]);
}

#[test]
fn a_partial_reply_is_laid_over_the_model() {
    let read = |body| {
        answer(body);
        api().get("a").find_over(&shaped())
    };
    let expected = Shaped {
        display_name: "m".into(),
        policy: None,
        ..shaped()
    };
    let partial = r#"{"displayName":"m","policy":null}"#;
    assert_eq!(read(partial).unwrap(), Some(expected));
    assert!(read("").is_err() && read(r#"{"ok":true}"#).is_err());
}

#[test]
fn a_write_may_be_answered_with_nothing_but_not_with_an_error() {
    let write = |body| {
        answer(body);
        api().put("a").call_over(&shaped())
    };
    for body in ["", r#"{"ok":true}"#, r#"{"errors":[]}"#] {
        assert_eq!(write(body).unwrap(), shaped(), "{body}");
    }
    for body in [r#"{"error":"busy"}"#, r#"{"ok":false}"#, "<html>", "[]"] {
        assert!(write(body).is_err(), "{body}");
    }
}

#[test]
fn a_merge_patch_holds_only_what_changed() {
    let tags = |keys: &[&str]| Some(keys.iter().map(|&key| (key.into(), "v".into())).collect());
    let grants = |serial| {
        Set(vec![
            grant(Role::Admin, serial),
            grant(Role::ReadOnly, serial),
        ])
    };
    let prior = Thing {
        id: "1".into(),
        note: Some("n".into()),
        port: 80.into(),
        tags: tags(&["kept", "removed"]),
        pin: Some("0000".into()),
        grants: grants(1.into()),
        ..Thing::blank()
    };
    let planned = Thing {
        note: None,
        port: Computed::default(),
        tags: tags(&["kept", "added"]),
        force: Some(true),
        shared_code: Some(5),
        grants: grants(Computed::default()),
        ..prior.clone()
    };
    assert_eq!(
        patch(&prior, &planned),
        json!({ "note": null, "tags": { "added": "v", "removed": null }, "pin": "0000", "sc": 5 })
    );
}

#[test]
fn a_merge_patch_has_the_declared_shape() {
    let planned = Shaped {
        policy: Some(r#"{"c": 2}"#.into()),
        ..shaped()
    };
    assert_eq!(
        patch(&shaped(), &planned),
        json!({ "data": { "attributes": { "policy": { "a_b": null, "c": 2 } } } })
    );
    assert_eq!(patch(&planned, &planned), json!({}));
}

#[test]
fn a_merge_patch_follows_serdes_own_derive() {
    #[derive(Serialize)]
    #[serde(crate = "tfwasm_sdk::serde", rename_all = "camelCase")]
    struct Own {
        display_name: Option<String>,
        updated_at: Computed<String>,
    }

    let prior = Own {
        display_name: Some("n".into()),
        updated_at: "today".into(),
    };
    let planned = Own {
        display_name: None,
        updated_at: Computed::default(),
    };
    assert_eq!(patch(&prior, &planned), json!({ "displayName": null }));
}
