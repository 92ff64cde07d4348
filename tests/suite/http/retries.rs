//! What is sent again, and over which connection.

use super::*;
use std::{
    collections::BTreeSet,
    sync::Mutex,
    thread,
    time::{Duration, Instant},
};

#[test]
fn operations_share_connections_and_large_bodies_arrive_whole() {
    let api = Mock::start(|request| Response::new(200, request.body.len().to_string()));
    let probes = r#"data "web_probe" "it" {
        count = 5
        steps = ["GET /", "large /", "POST /"]
    }"#;
    web()
        .config(provider(&api.url, "") + probes)
        .run(&[&APPLY[..], &["-parallelism=1"]].concat())
        .has("data.web_probe.it[4].results", json!(["0", "3000000", "6"]));
    let peers: BTreeSet<_> = api.requests().iter().map(|request| request.peer).collect();
    assert_eq!(peers.len(), 1);
}

#[test]
fn only_a_request_that_is_safe_to_repeat_is_repeated() {
    let seen = Mutex::new(BTreeSet::new());
    let api = Mock::start(move |request| {
        let line = format!("{} {}", request.method, request.path);
        let is_first = seen.lock().unwrap().insert(line);
        match request.path.as_str() {
            "/dropped" if is_first => Response::hang_up(),
            "/broken" | "/crate" if is_first => Response::json(500, json!({ "error": "no \"a\"" })),
            "/slow" => {
                thread::sleep(Duration::from_secs(60));
                Response::hang_up()
            }
            _ => Response::new(200, request.header("x-from").unwrap_or("ok")),
        }
    });
    let puts = ["PUT /dropped", "PUT /broken", "crate /crate"];
    assert_eq!(
        probe(&web(), &api.url, "", puts),
        ["ok", "ok", "200 OK crate"]
    );
    assert_eq!(requests(&api).len(), 6);

    let posts = ["POST /dropped", "POST /broken", "impatient /slow"];
    let [dropped, broken, slow] = probe(&web(), &api.url, "", posts);
    assert_failed(&dropped, "may have arrived, so it was not sent again");
    assert_failed(&broken, "status 500");
    assert_failed(&broken, "no \"a\"");
    assert_failed(&slow, "did not come in time");
    assert_eq!(
        requests(&api),
        ["POST /dropped", "POST /broken", "POST /slow"]
    );
}

#[test]
fn a_retry_waits_as_long_as_the_server_asks() {
    let first = Mutex::new(None);
    let api = Mock::start(move |_| {
        let first = *first.lock().unwrap().get_or_insert_with(Instant::now);
        match first.elapsed().as_secs() {
            0 => Response::new(429, "").header("retry-after", "1"),
            _ => Response::new(200, "ok"),
        }
    });
    assert_eq!(probe(&web(), &api.url, "", ["POST /"]), ["ok"]);
    assert_eq!(api.requests().len(), 2);
}

#[test]
fn a_next_page_is_followed_however_its_origin_is_spelled() {
    let api = Mock::start(|request| {
        let host = request.header("host").unwrap().to_uppercase();
        let page = |item, next: &str| {
            Response::json(200, json!([item])).header("link", &format!("<{next}>; rel=\"next\""))
        };
        match request.path.as_str() {
            "/old" => Response::new(301, "").header("location", "/new/1"),
            "/new/1" => page("a", "2"),
            "/new/2" => page("b", &format!("HTTP://{host}/3")),
            "/3" => Response::json(200, json!(["c"])),
            _ => Response::new(404, ""),
        }
    });
    let endpoint = format!("http://localhost:{}", api.port);
    assert_eq!(probe(&web(), &endpoint, "", ["pages /old"]), ["a b c"]);
}
