//! What the log says of requests, and when.

use super::*;
use std::{
    sync::{Mutex, mpsc},
    thread,
    time::Duration,
};

const TOKEN: &str = r#"resource "web_token" "it" {}"#;

fn logging_at(level: &str) -> Test {
    let tf = web();
    let log = tf.path("provider.log");
    tf.env("TF_LOG_PROVIDER", level).env("TF_LOG_PATH", log)
}

fn log(tf: &Test) -> String {
    tf.read("provider.log").unwrap_or_default()
}

fn the_token() -> Response {
    let token = json!({ "value": "CANARY-value", "refreshToken": "CANARY-key", "owner": "ann" });
    Response::json(201, token).header("set-cookie", "id=CANARY-cookie")
}

#[test]
fn a_request_is_logged_while_it_hangs_and_shows_no_secret() {
    let (release, released) = mpsc::channel::<()>();
    let released = Mutex::new(released);
    let api = Mock::start(move |request| {
        if request.method == "GET" {
            _ = released.lock().unwrap().recv();
        }
        the_token()
    });
    let tf = logging_at("debug");
    let url = &api.url;
    let running = tf.config(provider(url, "") + TOKEN).spawn(&APPLY);
    api.wait_until(|requests| requests.len() == 2);
    let hanging = format!("GET {url}/tokens/(sensitive): sending");
    let is_logged = (0..600).any(|_| {
        thread::sleep(Duration::from_millis(50));
        log(&tf).contains(&hanging)
    });
    drop(release);
    running.wait().succeeds();

    let log = log(&tf);
    assert!(is_logged, "{log}");
    let answered = format!("POST {url}/tokens?scope=all&sig=(sensitive): 201 in ");
    assert!(log.contains(&answered), "{log}");
    assert!(!log.contains("CANARY") && !log.contains("owner"), "{log}");
}

#[test]
fn the_trace_has_masked_headers_and_bodies() {
    let api = Mock::start(|_| the_token());
    let tf = logging_at("trace");
    tf.config(provider(&api.url, "") + TOKEN)
        .run(&APPLY)
        .succeeds();
    let log = log(&tf).replace('\\', "");
    for text in [
        "x-auth: (sensitive)",
        "user=ann&password=(sensitive)",
        "set-cookie: (sensitive)",
        "content-type: application/json",
        r#""owner":"ann""#,
        r#""value":"(sensitive)""#,
    ] {
        assert!(log.contains(text), "{text} is not in {log}");
    }
    assert!(!log.contains("CANARY"), "{log}");
}
