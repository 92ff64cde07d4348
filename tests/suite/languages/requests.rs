//! HTTP through the SDK's own client, and through requests, httpx and ky.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use tfwasm_tests::mock::{Mock, Request, Response};
use tfwasm_tests::{Language, Test, json};

use super::{block, resource, tour};

/// A test in each language, each with an API of its own that answers as `handler` makes it.
fn against<H>(handler: impl Fn() -> H) -> impl Iterator<Item = (Mock, Test)>
where
    H: Fn(&Request) -> Response + Send + Sync + 'static,
{
    Language::SCRIPTS.into_iter().map(move |language| {
        let api = Mock::start(handler());
        let tf = tour(language);
        tf.write(
            "provider.tf",
            block("provider \"tour\"", &format!("endpoint = {:?}", api.url)),
        );
        (api, tf)
    })
}

fn request(method: &str, path: &str, more: &str) -> String {
    block(
        "data \"tour_request\" \"it\"",
        &format!("method = {method:?}; path = {path:?}; {more}"),
    )
}

/// Fails every other request in the way that its path names.
fn flaky() -> impl Fn(&Request) -> Response + Send + Sync {
    let count = AtomicUsize::new(0);
    move |request| {
        if count.fetch_add(1, SeqCst) % 2 == 1 {
            return Response::new(200, r#"{"large": 12345678901234567890123}"#);
        }
        match request.path.trim_start_matches("/at/").split('?').next() {
            Some("hang-up") => Response::hang_up(),
            status => Response::new(status.unwrap().parse().unwrap(), "Try later"),
        }
    }
}

#[test]
fn a_request_is_sent_again_only_when_that_is_safe() {
    for (api, tf) in against(flaky) {
        for (method, path, more) in [
            ("GET", "503", ""),
            ("PUT", "hang-up", ""),
            ("POST", "429", ""),
            ("POST", "503", "idempotent = true"),
        ] {
            tf.config(request(method, path, more))
                .run(&["apply", "-auto-approve"])
                .succeeds();
            assert_eq!(api.take_requests().len(), 2, "{method} {path}");
        }
        assert!(
            tf.read("terraform.tfstate")
                .unwrap()
                .contains("12345678901234567890123")
        );

        tf.try_plan(request("POST", "hang-up", ""))
            .fails_with("It may have arrived, so it was not sent again.");
        let [sent] = &api.take_requests()[..] else {
            panic!("a POST was sent twice")
        };
        assert_eq!(sent.path, "/at/hang-up?q=a%20b");
        assert_eq!(
            sent.header("authorization"),
            Some("Bearer the-bearer-token")
        );
        assert_eq!(sent.header("tfwasm-retries"), None);
    }
}

#[test]
fn an_error_has_the_apis_words_and_no_credential() {
    let echo = || {
        |request: &Request| match request.path.as_str() {
            "/at/a%2Fb?q=a%20b" => Response::json(
                403,
                json!({ "error": format!("bad {}", request.header("authorization").unwrap()) }),
            ),
            _ => Response::new(200, r#"{"access_token": "CANARY-token", oops"#),
        }
    };
    for (_api, tf) in against(echo) {
        let tf = tf.env("TF_LOG_PROVIDER", "trace");
        tf.try_plan(request("GET", "a/b", ""))
            .fails_with("bad Bearer (sensitive")
            .prints("asking for a/b")
            .never_prints("the-bearer-token");
        let garbled = tf
            .try_plan(request("GET", "garbled", ""))
            .fails_with("is not JSON");
        assert!(!garbled.errors[0].says("CANARY"), "{garbled}");
        tf.try_plan(request("GET", "..", ""))
            .fails_with("cannot be part of a URL's path");
    }
}

#[test]
fn a_request_that_is_not_granted_names_the_missing_grant() {
    let elsewhere = Mock::start(|_| Response::new(200, "{}"));
    let target = elsewhere.url.clone();
    let redirect = move || {
        let target = target.clone();
        move |_: &Request| Response::new(302, "").header("location", &target)
    };
    for (_api, tf) in against(redirect) {
        tf.try_plan(request("GET", "a", ""))
            .fails_with("Access refused");
    }
    assert_eq!(elsewhere.requests().len(), 0);
}

#[test]
fn ordinary_api_clients_work_with_the_hosts_care_for_replies() {
    let profiles = || {
        let stored = Mutex::new(json!({}));
        let reads = AtomicUsize::new(0);
        move |request: &Request| {
            let mut stored = stored.lock().unwrap();
            match request.method.as_str() {
                "GET" if reads.fetch_add(1, SeqCst) == 0 => return Response::new(503, "Starting"),
                "GET" => {}
                "POST" => {
                    *stored = json!({ "uid": "7", "displayName": request.json()["displayName"], "motto": "carpe diem" })
                }
                _ => {
                    *stored = json!({ "uid": "7", "displayName": request.json()["displayName"] });
                    return Response::new(204, "");
                }
            }
            Response::json(200, json!({ "data": *stored }))
        }
    };
    for (api, tf) in against(profiles) {
        tf.apply(resource(
            "profile",
            r#"display_name = "Zoë"; motto = "carpe diem""#,
        ))
        .has("tour_profile.it.id", "7");
        tf.apply(resource("profile", r#"display_name = "Ada""#))
            .has("tour_profile.it.id", "7");
        let writes = api
            .requests()
            .into_iter()
            .filter(|request| request.method != "GET");
        assert_eq!(
            Vec::from_iter(writes.map(|request| request.json())),
            [
                json!({ "displayName": "Zoë", "motto": "carpe diem" }),
                json!({ "displayName": "Ada", "motto": null })
            ]
        );
    }
}

#[test]
fn operations_share_a_login_but_not_their_random_numbers_and_a_lease_is_closed() {
    let server = || |_: &Request| Response::json(200, json!({ "token": "t", "id": "lease 1" }));
    for (api, tf) in against(server) {
        let config = block("data \"tour_login\" \"it\"", "count = 3")
            + &block("ephemeral \"tour_lease\" \"it\"", "");
        let planned = tf.config(config).run(&["plan", "-out=saved"]).succeeds();
        let sent: Vec<_> = api
            .take_requests()
            .iter()
            .map(|it| format!("{} {}", it.method, it.path))
            .collect();
        let count = |line: &str| sent.iter().filter(|it| *it == line).count();
        assert_eq!(
            ["POST /login", "POST /leases", "DELETE /leases/lease%201"].map(count),
            [1, 1, 1],
            "{planned}"
        );

        let applied = tf.run(&["apply", "saved"]).succeeds();
        let [first, second] =
            [0, 1].map(|index| applied.value(&format!("data.tour_login.it[{index}].dice")));
        assert_ne!(first, second);
    }
}
