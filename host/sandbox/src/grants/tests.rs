use super::*;
use std::{fs, path::PathBuf};
use tfwasm_wit::Value;
use url::{Host, Url};

fn grants(allow: serde_json::Value) -> Grants {
    serde_json::from_value(allow).unwrap()
}

fn reaches(grant: &str, block: &Value, url: &str) -> bool {
    let resolved = grants(json!({ "http": [grant] })).resolve(block);
    resolved.allows_request(&Url::parse(url).unwrap())
}

#[test]
fn an_origin_is_its_scheme_host_and_port() {
    for (grant, url, expected) in [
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
            reaches(grant, &Value::Null, url),
            expected,
            "{grant} and {url}"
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
    for (grant, url, expected) in [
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
        assert_eq!(reaches(grant, &block, url), expected, "{grant} and {url}");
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
fn a_malformed_grant_is_named_with_its_fault() {
    for (key, grant, message) in [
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
        ("http", "${provider.x}.acme.test", "starts with `https://`"),
        ("run", "gh auth token", "a list of strings"),
    ] {
        let error = serde_json::from_value::<Grants>(json!({ key: [grant] }))
            .unwrap_err()
            .to_string();
        assert!(
            error.contains(message) && error.contains(grant),
            "{grant}: {error}"
        );
    }
}

fn block_with(x: impl Into<Value>) -> Value {
    Value::object([("x", x.into())])
}

#[test]
fn a_partial_reference_fills_one_label_or_port_or_the_whole_host() {
    let label = "http://${provider.x}.acme.test";
    let last_label = "http://acme.${provider.x}";
    let port = "http://acme.test:${provider.x}";
    let host = "http://${provider.x}:81";
    for (grant, x, granted) in [
        (label, "eu-1", Some("http://eu-1.acme.test")),
        (label, "127.0.0.1:81/", None),
        (label, "other.test#", None),
        (label, "other.test?", None),
        (label, "other.test\\", None),
        (label, "a.b", None),
        (label, "a\u{3002}b", None),
        (label, "a%2eb", None),
        (label, "*", None),
        (last_label, "test", Some("http://acme.test")),
        (last_label, "test.other.test", None),
        (last_label, "test@other.test", None),
        (last_label, "test:81", None),
        (port, "81", Some("http://acme.test:81")),
        (port, "81@other.test", None),
        (port, "*", None),
        (host, "a.b.test", Some("http://a.b.test:81")),
        (host, "[::1]", Some("http://[::1]:81")),
        (host, "a.test:82/", None),
        (host, "a.test:82", None),
        (
            "http://${provider.x}",
            "a.test:82",
            Some("http://a.test:82"),
        ),
        (
            "${provider.x}:81",
            "http://a.test",
            Some("http://a.test:81"),
        ),
        ("${provider.x}:81", "http://a.test:82/", None),
        ("${provider.x}://a.test", "http", Some("http://a.test")),
        ("${provider.x}://a.test", "http://other.test/", None),
    ] {
        let resolved = grants(json!({ "http": [grant] })).resolve(&block_with(x));
        let expected = granted.map(|origin| grant::Grantable::parse(origin).unwrap());
        assert_eq!(resolved.http, Vec::from_iter(expected), "{grant} with {x}");
    }
    for (grant, x, granted) in [
        ("${provider.x}.db.test:5432", "eu", Some("eu.db.test:5432")),
        ("${provider.x}.db.test:5432", "pg://other.test:22/", None),
        ("${provider.x}:5432", "a.db.test", Some("a.db.test:5432")),
        ("${provider.x}:5432", "pg://other.test:22/", None),
    ] {
        let resolved = grants(json!({ "tcp": [grant] })).resolve(&block_with(x));
        let expected = granted.map(|address| grant::Grantable::parse(address).unwrap());
        assert_eq!(resolved.tcp, Vec::from_iter(expected), "{grant} with {x}");
    }
}

#[test]
fn a_partial_reference_fills_one_segment_or_the_start_of_a_path() {
    for (grant, x, granted) in [
        ("/data/${provider.x}", "café 1", Some("/data/café 1")),
        ("/data/${provider.x}", "../..", None),
        ("/data/${provider.x}", "..", None),
        ("/data/${provider.x}", ".", None),
        ("/data/${provider.x}", "a/b", None),
        ("/data/${provider.x}", "", None),
        ("/data/.${provider.x}", ".", None),
        ("/data/${provider.x}.pem", "../../key", None),
        ("${provider.x}.pem", "/etc/key", None),
        ("${provider.x}/.kube", "/home/a", Some("/home/a/.kube")),
    ] {
        let resolved = grants(json!({ "read": [grant] })).resolve(&block_with(x));
        let paths: Vec<_> = resolved.read.iter().flat_map(|it| it.absolute()).collect();
        let expected = Vec::from_iter(granted.map(PathBuf::from));
        assert_eq!(paths, expected, "{grant} with {x}");
    }
}

#[test]
fn a_command_is_granted_word_for_word() {
    let allows = |grant: &[&str], x: Value, command: &[&str]| {
        let resolved = grants(json!({ "run": [grant] })).resolve(&block_with(x));
        resolved.allows_command(
            &command
                .iter()
                .map(|word| word.to_string())
                .collect::<Vec<_>>(),
        )
    };
    let fixed = ["gh", "auth", "token"];
    assert!(allows(&fixed, Value::Null, &fixed));
    assert!(!allows(&fixed, Value::Null, &["gh", "auth"]));
    assert!(!allows(&fixed, Value::Null, &["gh", "auth token"]));

    let argument = ["get", "${provider.x}"];
    assert!(allows(&argument, "a b".into(), &["get", "a b"]));
    assert!(!allows(&argument, "a b".into(), &["get", "a", "b"]));
    assert!(!allows(&argument, "--all".into(), &["get", "--all"]));
    assert!(!allows(&argument, Value::Null, &["get"]));

    let users_own = ["${provider.x}"];
    assert!(allows(
        &users_own,
        Value::list(["get", "-v"]),
        &["get", "-v"]
    ));
    assert!(!allows(&users_own, Value::list(["get", "-v"]), &["get"]));

    let in_folder = ["/opt/${provider.x}"];
    assert!(allows(&in_folder, "get".into(), &["/opt/get"]));
    assert!(!allows(&in_folder, "../get".into(), &["/opt/../get"]));
}

#[test]
fn only_a_true_attribute_of_the_provider_block_allows_unchecked_tls() {
    let granted = grants(json!({ "insecure": "${provider.x}" }));
    assert!(granted.resolve(&block_with(true)).allows_unchecked_tls());
    for x in [false.into(), "true".into(), Value::Null, Value::UNKNOWN] {
        assert!(!granted.resolve(&block_with(x)).allows_unchecked_tls());
    }
    assert!(!granted.resolve(&Value::Null).allows_unchecked_tls());
    let ungranted = Grants::default().resolve(&block_with(true));
    assert!(!ungranted.allows_unchecked_tls());

    for written in [
        json!(true),
        json!("true"),
        json!("${env.X}"),
        json!("a${provider.x}"),
    ] {
        let error = serde_json::from_value::<Grants>(json!({ "insecure": written })).unwrap_err();
        assert!(error.to_string().contains("only the user"), "{error}");
    }
}

const ADDRESS: &str = "example.com/demo/acme";

/// The grants of the guest `g`, given what the user's file holds.
fn on_this_machine(allow: serde_json::Value, file_text: &str) -> GuestGrants {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, file_text).unwrap();
    UserGrants::load_from(Some(file.path().into()), ADDRESS, &["g"]).apply("g", &grants(allow))
}

fn explain(attempt: Attempt, grants: &GuestGrants, block: &Value) -> String {
    attempt.explain("guest \"g\"", Some(grants), &grants.in_force.resolve(block))
}

#[test]
fn a_refusal_gives_the_whole_line_with_the_guests_words_quoted() {
    let grants = on_this_machine(
        json!({ "http": ["${provider.endpoint}"], "env": ["A"] }),
        "",
    );
    let text = explain(Attempt::Variable("B\", \"C".into()), &grants, &Value::Null);
    assert!(
        text.ends_with(r#"allow = { http = ["${provider.endpoint}"], env = ["A", "B\", \"C"] }"#),
        "{text}"
    );
    let origin = "https://*".into();
    let text = explain(Attempt::Request { origin }, &grants, &Value::Null);
    assert!(text.ends_with("No grant allows that."), "{text}");
}

#[test]
fn a_refusal_of_unchecked_tls_says_who_can_allow_it() {
    let attempt = Attempt::UncheckedTls {
        origin: "https://a.test".into(),
    };
    let granted = on_this_machine(json!({ "insecure": "${provider.tls.skip}" }), "");
    let text = explain(attempt.clone(), &granted, &Value::Null);
    assert!(
        text.contains("write `tls.skip = true` in the provider block"),
        "{text}"
    );
    let text = explain(attempt, &on_this_machine(json!({}), ""), &Value::Null);
    assert!(
        text.ends_with(r#"allow = { insecure = "${provider.insecure}" }"#),
        "{text}"
    );
}

#[test]
fn the_users_file_replaces_only_the_keys_that_it_sets() {
    let allow = json!({ "http": ["https://a"], "env": ["A"], "insecure": "${provider.x}" });
    let file = "\u{feff}[\"Example.com/demo/acme\".g]\r\nhttp = ['https://b']\r\ninsecure = false\r\n\
                [\"example.com/demo/other\".g]\r\nenv = []\r\n";
    assert_eq!(
        on_this_machine(allow, file).in_force,
        grants(json!({ "http": ["https://b"], "env": ["A"] }))
    );
}

#[test]
fn a_mistake_in_the_users_file_withholds_every_grant_and_is_named() {
    for (file, message) in [
        ("[\"example.com/demo/acme\".g\n", "line 1"),
        ("[\"demo/acme\".g]\n", "not a provider's whole address"),
        ("[\"example.com/demo/acme\".h]\n", "has no guest \"h\""),
        (
            "[\"example.com/demo/acme\"]\nenv = []",
            "GUEST is one of [\"g\"]",
        ),
        ("[\"example.com/demo/acme\".g]\nenvs = []", "`envs`"),
        (
            "[\"example.com/demo/acme\".g]\ninsecure = true",
            "only the user",
        ),
    ] {
        let grants = on_this_machine(json!({ "env": ["A"] }), file);
        assert_eq!(grants.in_force, Grants::default());
        let text = explain(Attempt::Variable("A".into()), &grants, &Value::Null);
        assert!(text.contains(message), "{text}");
    }
}
