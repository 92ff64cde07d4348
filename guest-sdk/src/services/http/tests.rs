use super::{
    retry::{Fault, Stage},
    *,
};
use crate::services::offline::NOW;
use std::{
    cell::Cell,
    rc::Rc,
    time::{Duration, SystemTime},
};

fn api() -> Client {
    Client::new("https://api.test/v1/").unwrap()
}

fn reply(status: u16, header: (&str, &str)) -> Response {
    Response {
        headers: vec![(header.0.into(), header.1.into())],
        ..Response::new(status, "")
    }
}

/// How often the request is sent when it always ends in this way, and the milliseconds spent waiting.
fn attempts(request: Request, outcome: Result<Response, Stage>) -> (u32, u64) {
    let (count, start) = (Rc::new(Cell::new(0)), NOW.get());
    let counted = count.clone();
    offline::API.set(Some(Box::new(move |_| {
        counted.update(|count| count + 1);
        outcome.clone().map_err(|stage| Fault {
            stage,
            reason: String::new(),
        })
    })));
    drop(request.send());
    (count.get(), NOW.get() - start)
}

#[test]
fn a_request_is_repeated_only_where_that_is_safe() {
    let status = |status| Ok(Response::new(status, ""));
    for (row, (outcome, put, post)) in [
        (status(200), 1, 1),
        (status(400), 1, 1),
        (status(429), 6, 6),
        (Ok(reply(429, ("tfwasm-redirected", "1"))), 6, 1),
        (status(500), 6, 1),
        (Ok(reply(503, ("retry-after", "1"))), 6, 1),
        (Err(Stage::NotConnected), 6, 6),
        (Err(Stage::MayHaveArrived), 6, 1),
        (Err(Stage::Hopeless), 1, 1),
    ]
    .into_iter()
    .enumerate()
    {
        let requests = [
            api().put("a"),
            api().post("a").idempotent(),
            api().post("a"),
            api().patch("a"),
        ];
        assert_eq!(
            requests.map(|request| attempts(request, outcome.clone()).0),
            [put, put, post, post],
            "row {row}"
        );
    }
}

#[test]
fn pauses_double_and_honour_retry_after() {
    let once = |asked: &str| {
        attempts(
            api().retries(1).get("a"),
            Ok(reply(429, ("Retry-After", asked))),
        )
    };
    assert!((3_000..6_200).contains(&attempts(api().get("a"), Ok(Response::new(500, ""))).1));
    assert_eq!(once("7"), (2, 7_000));
    assert!(
        (60_000..=300_000).contains(
            &once(&httpdate::fmt_http_date(
                SystemTime::now() + Duration::from_secs(300)
            ))
            .1
        )
    );
    assert!((100..200).contains(&once("soon").1));
    assert_eq!(once("86400"), (1, 0));
}

#[test]
fn a_users_text_stays_inside_its_part_of_the_url() {
    assert_eq!(
        api().get(["things", "a/../é ?"]).query("q", "a&b=c").path,
        "/v1/things/a%2F..%2F%C3%A9%20%3F?q=a%26b%3Dc"
    );
    assert_eq!(
        api().get("things?a=1").query("b", 2).path,
        "/v1/things?a=1&b=2"
    );
    assert_eq!(api().get("https://api.test/v2/next").path, "/v2/next");
    assert_eq!(api().post("/").form([("a b", "c&d")]).body, b"a%20b=c%26d");
    for request in [
        api().delete(["things", ""]),
        api().delete(["things", ".."]),
        api().get("https://other.test/"),
    ] {
        assert_eq!(attempts(request, Ok(Response::new(200, ""))).0, 0);
    }
    for endpoint in [
        "api.test",
        "ftp://api.test",
        "https://",
        "https://user:pw@api.test",
        "https://api.test?a",
    ] {
        assert!(Client::new(endpoint).is_err(), "{endpoint}");
    }
}

#[test]
fn an_error_has_the_apis_own_words_and_its_status() {
    for (body, shown) in [
        (r#"{"error": "no \"a\""}"#, r#"no "a""#),
        (r#"{"a":1,"b":2}"#, r#"{"a":1,"b":2}"#),
        ("", "(0 bytes)"),
    ] {
        answer_with(move |_| Response::new(400, body));
        let error = api()
            .get("things")
            .query("key", "hidden")
            .call::<Ignored>()
            .unwrap_err();
        assert_eq!(error.downcast_ref(), Some(&Status(400)));
        assert_eq!(
            error.into_diagnostic().detail,
            format!("GET https://api.test/v1/things: {shown}")
        );
    }
}

#[test]
fn a_missing_object_and_an_empty_body_are_no_errors() {
    answer_with(|request| Response::new(if request.method == "GET" { 404 } else { 204 }, ""));
    assert_eq!(api().get("a").find::<String>().unwrap(), None);
    assert_eq!(api().delete("a").find::<()>().unwrap(), Some(()));
}
