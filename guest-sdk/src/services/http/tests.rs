use super::{
    failure::{Failure, FailureKind},
    *,
};
use crate::{Result, services::offline::NOW};
use std::{
    cell::{Cell, RefCell},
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
fn attempts(request: Request, outcome: Result<Response, FailureKind>) -> (u32, u64) {
    let count = Rc::new(Cell::new(0));
    let start = NOW.get();
    let counted = count.clone();
    offline::API.set(Some(Box::new(move |_| {
        counted.update(|count| count + 1);
        outcome.clone().map_err(|kind| Failure {
            kind,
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
        (Err(FailureKind::NotSent), 6, 6),
        (Err(FailureKind::MayHaveArrived), 6, 1),
        (Err(FailureKind::Permanent), 1, 1),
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

#[test]
fn urls_are_compared_as_origins() {
    for (endpoint, link, is_same) in [
        ("https://api.test", "HTTPS://API.test:443/next", true),
        ("http://LOCALHOST:80", "http://localhost/next", true),
        ("http://[0:0::1]:81", "http://[::1]:81/next", true),
        ("https://api.test", "https://api.test:444/next", false),
        ("https://api.test", "http://api.test:443/next", false),
        ("https://api.test", "https://api.test@b.test/next", false),
    ] {
        let request = Client::new(endpoint).unwrap().get(link);
        assert_eq!(request.path == "/next", is_same, "{link}");
        let (sent, _) = attempts(request, Ok(Response::new(200, "")));
        assert_eq!(sent == 1, is_same, "{link}");
    }
}

/// The items that come of these pages, each a `Link` header and a body, and the paths that were asked for.
fn paged(paging: Paging, pages: &'static [(&str, &str)]) -> (Result<Vec<u64>>, Vec<String>) {
    let paths = Rc::new(RefCell::new(Vec::new()));
    let asked = paths.clone();
    answer_with(move |request| {
        let (link, body) = pages[asked.borrow().len()];
        asked.borrow_mut().push(request.path.clone());
        Response {
            body: body.into(),
            ..reply(200, ("Link", link))
        }
    });
    let items = api().get("a").query("n", 2).items(paging).collect();
    (items, paths.take())
}

#[test]
fn each_style_of_paging_gives_all_items() {
    let check = |paging, pages, expected: [&str; 3]| {
        let (items, paths) = paged(paging, pages);
        assert_eq!(items.unwrap(), [1, 2, u64::MAX]);
        assert_eq!(paths, expected.map(|rest| format!("/v1/{rest}")));
    };
    let links = &[
        (
            r#"<x>; rel="last", <https://API.test:443/v1/b?c=1,2>; rel="next""#,
            "[1, 2]",
        ),
        ("<?c=3>;rel=next", "[]"),
        (r#"</v1/a>; rel="prev first""#, "[18446744073709551615]"),
    ];
    check(Paging::link_header(), links, ["a?n=2", "b?c=1,2", "b?c=3"]);
    let counted = &[("", "[1, 2]"), ("", "[18446744073709551615]"), ("", "null")];
    check(
        Paging::numbers("page", 1),
        counted,
        ["a?n=2&page=1", "a?n=2&page=2", "a?n=2&page=3"],
    );
    check(
        Paging::offsets("skip"),
        counted,
        ["a?n=2", "a?n=2&skip=2", "a?n=2&skip=3"],
    );
    let enveloped = &[
        ("", r#"{"data": [1, 2], "meta": {"next": "b"}}"#),
        ("", r#"{"meta": {"next": "c?d"}}"#),
        (
            "",
            r#"{"data": [18446744073709551615], "meta": {"next": ""}}"#,
        ),
    ];
    check(
        Paging::cursor("after", "/meta/next").items_at("/data"),
        enveloped,
        ["a?n=2", "a?n=2&after=b", "a?n=2&after=c%3Fd"],
    );
    check(
        Paging::link_at("/meta/next").items_at("/data"),
        enveloped,
        ["a?n=2", "b", "c?d"],
    );
}

#[test]
fn paging_fails_rather_than_end_early_or_never() {
    let fails = |paging, pages, message: &str| {
        let error = paged(paging, pages).0.unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    };
    fails(Paging::numbers("p", 0), &[("", "[1]"); 2], "came twice");
    fails(
        Paging::link_header(),
        &[("<?n=2>; rel=next", "[1]")],
        "came twice",
    );
    fails(
        Paging::link_header(),
        &[("<//other.test/a>; rel=next", "[1]")],
        "does not send its credentials to https://other.test",
    );
    fails(
        Paging::link_header().items_at("/data"),
        &[("", r#"{"error": "busy"}"#)],
        r#"nothing at "/data""#,
    );
    fails(Paging::link_header(), &[("", "")], "not JSON");
}

#[test]
fn a_name_stays_inside_its_header_of_a_multipart_body() -> Result<()> {
    answer_with(|request| Response::new(200, request.body.clone()));
    let form = Multipart::new().bytes("a\"\r\nb", "c\\", "text/plain", "d");
    let body = api().post("a").multipart(form).send()?.text();
    let lines: Vec<_> = body.lines().collect();
    assert_eq!(
        lines[1..],
        [
            r#"Content-Disposition: form-data; name="a\"%0D%0Ab"; filename="c\\""#,
            "Content-Type: text/plain",
            "",
            "d",
            &format!("{}--", lines[0]),
        ]
    );
    let form = Multipart::new().bytes("a", "b", "text/plain\r\nx: y", "");
    assert!(api().post("a").multipart(form).send().is_err());
    Ok(())
}

#[test]
fn a_reader_is_sent_once_and_must_be_as_long_as_it_says() {
    let upload = |length| api().put("a").stream("text/plain", length, &b"abc"[..]);
    assert_eq!(attempts(upload(None), Ok(Response::new(503, ""))).0, 1);
    let error = upload(Some(4)).send().unwrap_err().to_string();
    assert!(error.contains("ended after 3 of 4 bytes"), "{error}");
}

#[test]
fn a_request_of_the_http_crate_needs_no_client() -> Result<()> {
    answer_with(|request| Response {
        body: format!("{} {:?}", request.url(), request.headers()).into(),
        ..reply(201, ("etag", "7"))
    });
    let request = types::Request::post("https://api.test/a?b").header("user-agent", "mine");
    let response = send(request.body("c")?)?;
    assert_eq!(response.status(), 201);
    assert_eq!(response.headers()["etag"], "7");
    assert_eq!(
        str::from_utf8(response.body())?,
        r#"https://api.test/a?b [("user-agent", "mine")]"#
    );
    Ok(())
}
