use super::*;
use serde_json::json;
use url::{Host, Url};

fn grants(allow: serde_json::Value) -> Grants {
    serde_json::from_value(allow).unwrap()
}

fn reaches(entry: &str, block: &Value, url: &str) -> bool {
    let origins = grants(json!({ "http": [entry] })).resolve(block).http;
    origins
        .iter()
        .any(|origin| origin.admits(&Url::parse(url).unwrap()))
}

#[test]
fn an_origin_is_its_scheme_host_and_port() {
    for (entry, url, expected) in [
        ("https://api.test", "https://API.test:443/any?thing", true),
        ("https://api.test/", "https://api.test", true),
        ("https://api.test", "http://api.test", false),
        ("https://api.test", "http://api.test:443", false),
        ("https://api.test", "https://api.test:8443", false),
        ("https://api.test", "https://api.test.other.test", false),
        ("https://api.test", "https://api.test@other.test", false),
        ("https://*.api.test", "https://a.b.api.test", true),
        ("https://*.api.test", "https://api.test", false),
        ("https://*.api.test", "https://notapi.test", false),
        ("https://*", "https://any.test", true),
        ("https://*", "https://any.test:1", false),
        ("http://127.0.0.1:*", "http://127.0.0.1:9", true),
        ("http://127.0.0.1:*", "http://localhost:9", false),
        ("http://[::1]", "http://[0::1]:80", true),
        ("http://[::1]:81", "http://[::1]", false),
        ("https://bücher.test", "https://xn--bcher-kva.test", true),
    ] {
        assert_eq!(
            reaches(entry, &Value::Null, url),
            expected,
            "{entry} and {url}"
        );
    }
}

#[test]
fn a_reference_grants_exactly_what_the_provider_block_names() {
    let block = Value::object([
        ("endpoint", Value::from("https://user@a.test:8443/v1")),
        ("endpoints", Value::list(["http://b.test", "http://c.test"])),
        (
            "cluster",
            Value::list([Value::object([("url", "http://d.test")])]),
        ),
        ("region", Value::from("east")),
        ("port", Value::from(81)),
        ("wild", Value::from("https://*.test")),
        ("pending", Value::UNKNOWN),
    ]);
    for (entry, url, expected) in [
        ("${provider.endpoint}", "https://a.test:8443/v2", true),
        ("${provider.endpoint}", "https://a.test", false),
        ("${provider.endpoints}", "http://c.test", true),
        ("${provider.cluster.url}", "http://d.test", true),
        (
            "https://api.${provider.region}.test",
            "https://api.east.test",
            true,
        ),
        (
            "https://api.${provider.region}.test",
            "https://api.west.test",
            false,
        ),
        ("http://a.test:${provider.port}", "http://a.test:81", true),
        ("${provider.wild}", "https://a.test", false),
        ("${provider.pending}", "https://a.test", false),
        ("${provider.unset}", "https://a.test", false),
    ] {
        assert_eq!(reaches(entry, &block, url), expected, "{entry} and {url}");
    }
}

#[test]
fn an_address_comes_from_a_pair_or_a_url() {
    let block = Value::object([(
        "servers",
        Value::list(["a.test:1", "postgres://u@127.0.0.1:2/db", "*:*"]),
    )]);
    let addresses = grants(json!({ "tcp": ["${provider.servers}"] }))
        .resolve(&block)
        .tcp;
    let admits = |host, port| {
        addresses
            .iter()
            .any(|address| address.admits(&Host::parse(host).unwrap(), port))
    };
    assert_eq!(
        [
            admits("a.test", 1),
            admits("127.0.0.1", 2),
            admits("a.test", 2)
        ],
        [true, true, false]
    );
}

#[test]
fn a_malformed_entry_is_named_with_its_fault() {
    for (key, entry, message) in [
        ("http", "api.test", "starts with `https://`"),
        ("http", "https://api.test/v1", "no path"),
        ("http", "https://api*.test", "a `*` stands for"),
        ("http", "https://api.test:70000", "a port is"),
        ("http", "https://", "not a host name"),
        ("http", "${provider.endpoint", "no closing"),
        ("http", "${var.endpoint}", "a reference is"),
        (
            "http",
            "https://*.${provider.zone}",
            "either one reference or wildcards",
        ),
        ("tcp", "db.test", "a host and a port"),
        ("read", "/data/*", "no wildcard"),
        ("env", "AWS_*", "the whole name"),
    ] {
        let error = serde_json::from_value::<Grants>(json!({ key: [entry] }))
            .unwrap_err()
            .to_string();
        assert!(
            error.contains(message) && error.contains(entry),
            "{entry}: {error}"
        );
    }
}

#[test]
fn a_refusal_gives_the_whole_line_with_the_guests_words_quoted() {
    let grants = grants(json!({ "http": ["${provider.endpoint}"], "env": ["A"] }));
    assert_eq!(
        grants.provider_attributes().collect::<Vec<_>>(),
        ["endpoint"]
    );
    let explain = |attempt: Attempt| attempt.explain("guest \"g\"", Some(&grants));
    let text = explain(Attempt::Variable("B\", \"C".into()));
    assert!(
        text.ends_with(r#"allow = { http = ["${provider.endpoint}"], env = ["A", "B\", \"C"] }"#),
        "{text}"
    );
    assert!(
        explain(Attempt::Request {
            origin: "https://*".into()
        })
        .ends_with("No grant allows that.")
    );
}
