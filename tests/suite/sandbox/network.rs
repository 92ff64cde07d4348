//! Which origins and addresses a guest reaches.

use super::*;
use std::{
    io::{Read, Write},
    net::TcpListener,
    thread,
};

const TOKEN: &str = r#"token = "tk_CANARY""#;

fn redirecting(elsewhere: &Mock) -> Mock {
    let elsewhere = format!("{}/landed", elsewhere.url);
    Mock::start(move |request| match request.path.as_str() {
        "/away" => Response::new(307, "").header("location", &elsewhere),
        "/nearby" => Response::new(308, "").header("location", "landed"),
        "/made" => Response::new(303, "").header("location", "/landed"),
        "/unclear" => Response::new(302, "").header("location", "/landed"),
        "/circle" => Response::new(302, "").header("location", "/circle"),
        _ => Response::new(200, format!("{} {}", request.method, request.body)),
    })
}

#[test]
fn another_host_port_or_scheme_is_refused_and_so_is_a_redirect_there() {
    let other = echo();
    let api = redirecting(&other);
    let origins = [
        ("host", format!("http://localhost:{}", api.port)),
        ("port", other.url.clone()),
        ("scheme", format!("https://127.0.0.1:{}", api.port)),
    ];
    let trials = origins
        .iter()
        .map(|(name, origin)| trial(name, &[&format!("GET {origin}/secret-path")]));
    let config =
        provider(&api, "") + &trials.collect::<String>() + &trial("redirect", &["GET /away"]);
    for client in Client::BOTH {
        let outcome = apply(&client.test(guest("acme")), &config);
        for (name, origin) in &origins {
            let attempt = format!("send a request to {origin},");
            let line = format!("\"${{provider.fallback}}\", \"{origin}\"]");
            failed(
                &outcome,
                name,
                &["guest \"acme\"", &attempt, "allow = { http = [", &line],
            );
        }
        failed(
            &outcome,
            "redirect",
            &[&format!(
                "follow a redirect from {} to {}",
                api.url, other.url
            )],
        );
    }
    assert_eq!(
        (paths(&api), paths(&other)),
        (vec!["GET /away".to_string(); 2], vec![])
    );
}

#[test]
fn an_endpoint_that_the_guest_defaults_is_not_granted() {
    let api = echo();
    let outcome = apply(
        &acme().env("ACME_REGION", &api.url),
        trial("a", &[&format!("GET {}", api.url)]),
    );
    failed(&outcome, "a", &["Access refused"]);
    assert!(api.requests().is_empty());
}

#[test]
fn credentials_follow_a_redirect_only_within_their_origin() {
    let other = echo();
    let api = redirecting(&other);
    let config = provider(&api, &format!("{TOKEN}\n mirrors = [\"{}\"]", other.url));
    apply(
        &acme(),
        config + &trial("a", &["POST /away", "POST /nearby"]),
    )
    .succeeds();
    let away = other.requests().remove(0);
    let nearby = api.requests().remove(2);
    assert_eq!(
        (away.method.as_str(), away.body.as_str()),
        ("POST", "\"body\"")
    );
    assert_eq!(away.header("host"), other.url.strip_prefix("http://"));
    assert!(
        !format!("{:?}", away.headers).contains("CANARY"),
        "{away:?}"
    );
    assert_eq!(
        [nearby.header("authorization"), nearby.header("x-session")],
        [Some("Bearer tk_CANARY"), Some("tk_CANARY")]
    );
}

#[test]
fn a_redirect_never_passes_a_read_off_as_a_write() {
    let api = redirecting(&echo());
    let trials = trial("a", &["POST /made"]) + &trial("post", &["POST /unclear"]);
    let outcome = apply(
        &acme(),
        provider(&api, "") + &trials + &trial("circle", &["GET /circle"]),
    );
    failed(&outcome, "post", &["status 302"]);
    failed(&outcome, "circle", &["redirected too often"]);
    outcome.has("acme_trial.a.results", json!(["GET "]));
}

#[test]
fn tcp_reaches_only_the_granted_address_and_nothing_can_listen() {
    let database = TcpListener::bind("127.0.0.1:0").unwrap();
    let other = TcpListener::bind("127.0.0.1:0").unwrap();
    let [port, other_port] =
        [&database, &other].map(|listener| listener.local_addr().unwrap().port());
    let server = thread::spawn(move || {
        for mut stream in database.incoming().take(2).map(Result::unwrap) {
            stream
                .read_exact(&mut [0; 4])
                .and_then(|()| stream.write_all(b"pong"))
                .unwrap();
        }
    });
    let connect = |name, host, port| trial(name, &[&format!("connect {host}:{port}")]);
    let granting = |host| {
        format!("provider \"acme\" {{ database = \"{host}:{port}\" }}\n")
            + &connect("good", host, port)
    };

    let others = connect("port", "127.0.0.1", other_port) + &connect("name", "localhost", port);
    let servers = trial("listen", &["listen 127.0.0.1:0"]) + &trial("udp", &["fault udp"]);
    let outcome = apply(&acme(), granting("127.0.0.1") + &others + &servers);
    failed(
        &outcome,
        "port",
        &[
            "tried to connect to",
            &format!("\"127.0.0.1:{other_port}\"]"),
        ],
    );
    failed(
        &outcome,
        "name",
        &["tried to look up localhost", "\"localhost:*\"]"],
    );
    failed(
        &outcome,
        "listen",
        &["tried to listen on", "No grant allows that"],
    );
    failed(
        &outcome,
        "udp",
        &["tried to use UDP", "No grant allows that"],
    );
    outcome.has("acme_trial.good.results[0]", "pong");

    let outcome = apply(
        &acme(),
        granting("localhost") + &connect("port", "localhost", other_port),
    );
    failed(
        &outcome,
        "port",
        &[&format!("tried to connect to localhost:{other_port}")],
    );
    outcome.has("acme_trial.good.results[0]", "pong");

    server.join().unwrap();
    other.set_nonblocking(true).unwrap();
    assert!(other.accept().is_err());
}
