//! The host's sender and the SDK's client.

use super::{
    relay::{Authority, NOT_LOOPBACK, Relay},
    *,
};
use std::{
    collections::BTreeSet,
    sync::{Arc, Mutex},
    thread,
    time::{Duration, Instant},
};

/// `user:secret`.
const PROXY_LOGIN: &str = "Basic dXNlcjpzZWNyZXQ=";

fn reaching(endpoint: &str, settings: &str) -> String {
    format!("provider \"acme\" {{\n endpoint = \"{endpoint}\"\n {settings}\n}}\n")
        + &trial("a", &["GET /hello"])
}

#[test]
fn operations_share_connections_and_large_bodies_arrive_whole() {
    let api = Mock::start(|request| Response::new(200, request.body.len().to_string()));
    let tf = acme();
    tf.config(provider(&api, "") + &trial_with("a", &["GET /", "upload /", "POST /"], "count = 5"));
    tf.run(&[&APPLY[..], &["-parallelism=1"]].concat())
        .has("acme_trial.a[4].results", json!(["0", "3000000", "6"]));
    assert_eq!(
        api.requests()
            .iter()
            .map(|request| request.peer)
            .collect::<BTreeSet<_>>()
            .len(),
        1
    );
}

#[test]
fn a_server_is_trusted_through_the_system_or_a_private_ca_and_not_otherwise() {
    let (api, authority) = (echo(), Authority::named("ours"));
    let front = Relay::tls(api.port, &authority, false);
    let endpoint = format!("https://127.0.0.1:{}", front.port);
    let ca = |pem: String| reaching(&endpoint, &format!("ca = {}", json!(pem)));
    let with_roots = |roots: &Authority| {
        let tf = acme();
        let file = tf.write("roots.pem", roots.pem()).path("roots.pem");
        tf.env("SSL_CERT_FILE", file)
    };
    let stranger = Authority::named("theirs");
    failed(
        &apply(&with_roots(&stranger), reaching(&endpoint, "")),
        "a",
        &["TLS failed", "UnknownIssuer"],
    );
    failed(
        &apply(&with_roots(&authority), ca(stranger.pem())),
        "a",
        &["TLS failed", "UnknownIssuer"],
    );
    failed(
        &apply(&acme(), ca("nonsense".into())),
        "a",
        &["the CA is not a certificate in PEM"],
    );
    assert!(api.requests().is_empty());
    apply(&with_roots(&authority), reaching(&endpoint, ""))
        .has("acme_trial.a.results[0]", "/hello");
    apply(&acme(), ca(authority.pem().replace('\n', "\r\n")))
        .has("acme_trial.a.results[0]", "/hello");
}

#[test]
fn a_client_certificate_comes_from_the_provider_block() {
    let (api, authority) = (echo(), Authority::named("ours"));
    let front = Relay::tls(api.port, &authority, true);
    let (endpoint, ca) = (
        format!("https://127.0.0.1:{}", front.port),
        format!("ca = {}", json!(authority.pem())),
    );
    failed(
        &apply(&acme(), reaching(&endpoint, &ca)),
        "a",
        &["The request failed"],
    );
    assert!(api.requests().is_empty());
    let (certificate, key) = authority.issue();
    let identity = format!(
        "{ca}\n certificate = {}\n key = {}",
        json!(certificate.pem()),
        json!(key.serialize_pem())
    );
    apply(&acme(), reaching(&endpoint, &identity)).has("acme_trial.a.results[0]", "/hello");
}

#[test]
fn plain_requests_go_through_the_proxy_unless_exempt() {
    let (api, proxy) = (echo(), echo());
    let through = |exempt| {
        acme()
            .env("HTTP_PROXY", proxy.url.replace("//", "//user:secret@"))
            .env("NO_PROXY", exempt)
    };
    let endpoint = format!("http://{NOT_LOOPBACK}:{}", api.port);
    apply(&through(""), reaching(&endpoint, ""))
        .has("acme_trial.a.results[0]", format!("{endpoint}/hello"));
    assert_eq!(
        proxy.take_requests()[0].header("proxy-authorization"),
        Some(PROXY_LOGIN)
    );
    apply(&through(NOT_LOOPBACK), reaching(&endpoint, "")).has("acme_trial.a.results[0]", "/hello");
    apply(&through(""), reaching(&api.url, "")).has("acme_trial.a.results[0]", "/hello");
    assert!(proxy.requests().is_empty());
    assert!(
        api.requests()
            .iter()
            .all(|request| request.header("proxy-authorization").is_none())
    );
}

#[test]
fn tls_goes_through_a_tunnel_that_alone_sees_the_proxys_login() {
    let (api, authority, heads) = (echo(), Authority::named("ours"), Arc::new(Mutex::default()));
    let front = Relay::tls(api.port, &authority, false);
    let proxy = Relay::tunnel(front.port, heads.clone());
    let tf = acme()
        .env(
            "HTTPS_PROXY",
            format!("http://user:secret@127.0.0.1:{}", proxy.port),
        )
        .env("NO_PROXY", "");
    let address = format!("{NOT_LOOPBACK}:{}", front.port);
    apply(
        &tf,
        reaching(
            &format!("https://{address}"),
            &format!("ca = {}", json!(authority.pem())),
        ),
    )
    .succeeds();
    let heads = heads.lock().unwrap();
    assert!(
        heads.starts_with(&format!("CONNECT {address} ")) && heads.contains(PROXY_LOGIN),
        "{heads}"
    );
    assert_eq!(api.requests()[0].header("proxy-authorization"), None);
}

#[test]
fn a_proxy_behind_tls_carries_plain_requests_and_tunnels_if_the_system_trusts_it() {
    let (api, authority) = (echo(), Authority::named("ours"));
    let front = Relay::tls(api.port, &authority, false);
    let tunnel = Relay::tunnel(front.port, Arc::default());
    let (plain, secure) = (
        format!("http://{NOT_LOOPBACK}:{}", api.port),
        format!("https://{NOT_LOOPBACK}:{}", front.port),
    );
    for (variable, behind, endpoint, seen) in [
        ("HTTP_PROXY", api.port, &plain, format!("{plain}/hello")),
        ("HTTPS_PROXY", tunnel.port, &secure, "/hello".into()),
    ] {
        let proxy = Relay::tls(behind, &authority, false);
        let through = |roots: &Authority| {
            let tf = acme()
                .env(variable, format!("https://127.0.0.1:{}", proxy.port))
                .env("NO_PROXY", "");
            let file = tf.write("roots.pem", roots.pem()).path("roots.pem");
            apply(&tf.env("SSL_CERT_FILE", file), reaching(endpoint, ""))
        };
        failed(
            &through(&Authority::named("theirs")),
            "a",
            &["UnknownIssuer"],
        );
        through(&authority).has("acme_trial.a.results[0]", seen);
    }
}

#[test]
fn a_server_that_offers_http_2_gets_it() {
    let authority = Authority::named("ours");
    let server = Relay::http2(&authority);
    let config = reaching(
        &format!("https://127.0.0.1:{}", server.port),
        &format!("ca = {}", json!(authority.pem())),
    );
    apply(&acme(), config).has("acme_trial.a.results[0]", "HTTP/2.0 /hello");
}

#[test]
fn only_a_request_that_is_safe_to_repeat_is_repeated() {
    let seen = Mutex::new(BTreeSet::new());
    let api = Mock::start(move |request| {
        let is_first = seen
            .lock()
            .unwrap()
            .insert((request.method.clone(), request.path.clone()));
        match request.path.as_str() {
            "/dropped" if is_first => Response::hang_up(),
            "/broken" if is_first => Response::json(500, json!({ "error": "out of \"cheese\"" })),
            "/slow" => {
                thread::sleep(Duration::from_secs(60));
                Response::hang_up()
            }
            _ => Response::new(200, "ok"),
        }
    });
    let trials = trial("put", &["PUT /dropped", "PUT /broken"])
        + &trial("dropped", &["POST /dropped"])
        + &trial("broken", &["POST /broken"])
        + &trial("slow", &["impatient /slow"]);
    let outcome = apply(&acme(), provider(&api, "") + &trials);
    failed(
        &outcome,
        "dropped",
        &["may have arrived, so it was not sent again"],
    );
    failed(&outcome, "broken", &["status 500", "out of \"cheese\""]);
    failed(&outcome, "slow", &["did not come in time"]);
    outcome.has("acme_trial.put.results", json!(["ok", "ok"]));
    let count = |method| {
        api.requests()
            .iter()
            .filter(|request| request.method == method)
            .count()
    };
    assert_eq!((count("PUT"), count("POST")), (4, 3));
}

#[test]
fn a_retry_waits_as_long_as_the_server_asks() {
    let first = Mutex::new(None);
    let api = Mock::start(move |_| {
        match first
            .lock()
            .unwrap()
            .get_or_insert_with(Instant::now)
            .elapsed()
            .as_secs()
        {
            0 => Response::new(429, "").header("retry-after", "1"),
            _ => Response::new(200, "ok"),
        }
    });
    apply(&acme(), provider(&api, "") + &trial("a", &["POST /"])).succeeds();
    assert_eq!(api.requests().len(), 2);
}
