//! Requests through the user's proxy. Which proxy the variables choose has unit tests in the host.

use super::{
    relay::{Authority, NOT_LOOPBACK, Relay},
    *,
};
use std::sync::{Arc, Mutex};

/// `user:se@cret`.
const LOGIN: &str = "Basic dXNlcjpzZUBjcmV0";

fn through(variable: &str, proxy: String) -> Test {
    let mut tf = web();
    for name in ["HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY"] {
        tf = tf.env(name, "").env(&name.to_lowercase(), "");
    }
    tf.env(variable, proxy)
}

fn with_login(url: &str) -> String {
    url.replace("//", "//user:se@cret@")
}

#[test]
fn plain_requests_go_through_the_proxy_unless_exempt() {
    let api = echo();
    let proxy = echo();
    let tf = || through("http_proxy", with_login(&proxy.url));
    let address = format!("{NOT_LOOPBACK}:{}", api.port);
    let endpoint = format!("http://{address}");
    // `Host` does not change where the proxy is asked to go.
    let results = probe(&tf(), &endpoint, "", ["host /hello"]);
    assert_eq!(results, [format!("{endpoint}/hello")]);
    let seen = proxy.take_requests().remove(0);
    assert_eq!(seen.header("proxy-authorization"), Some(LOGIN));

    assert_eq!(
        hello(&tf().env("NO_PROXY", address), &endpoint, ""),
        "/hello"
    );
    assert_eq!(hello(&tf(), &api.url, ""), "/hello");
    assert!(proxy.requests().is_empty());
    for request in api.requests() {
        assert_eq!(request.header("proxy-authorization"), None);
    }
}

#[test]
fn tls_goes_through_a_tunnel_that_alone_sees_the_proxys_login() {
    let api = echo();
    let authority = Authority::named("ours");
    let heads = Arc::new(Mutex::default());
    let front = Relay::tls(api.port, &authority, false);
    let proxy = Relay::tunnel(front.port, heads.clone());
    let tf = through("HTTPS_PROXY", with_login(&proxy.url("http")));
    let address = format!("{NOT_LOOPBACK}:{}", front.port);
    let ca = setting("ca", authority.pem());
    assert_eq!(hello(&tf, &format!("https://{address}"), &ca), "/hello");
    let heads = heads.lock().unwrap();
    assert!(heads.starts_with(&format!("CONNECT {address} ")), "{heads}");
    assert!(heads.contains(LOGIN), "{heads}");
    assert_eq!(api.requests()[0].header("proxy-authorization"), None);
}

#[test]
fn a_proxy_behind_tls_carries_plain_requests_and_tunnels_if_the_system_trusts_it() {
    let api = echo();
    let authority = Authority::named("ours");
    let front = Relay::tls(api.port, &authority, false);
    let tunnel = Relay::tunnel(front.port, Arc::default());
    let plain = format!("http://{NOT_LOOPBACK}:{}", api.port);
    let secure = format!("https://{NOT_LOOPBACK}:{}", front.port);
    for (variable, behind, endpoint, seen) in [
        ("HTTP_PROXY", api.port, &plain, format!("{plain}/hello")),
        ("HTTPS_PROXY", tunnel.port, &secure, "/hello".into()),
    ] {
        let proxy = Relay::tls(behind, &authority, false);
        let trusting = |roots: &Authority, settings| {
            let tf = with_system_roots(through(variable, proxy.url("https")), &roots.pem());
            hello(&tf, endpoint, settings)
        };
        let stranger = Authority::named("theirs");
        assert_failed(&trusting(&stranger, "insecure = true"), "UnknownIssuer");
        assert_eq!(trusting(&authority, ""), seen);
    }
}

#[test]
fn a_socks5_proxy_gets_the_login_and_looks_the_name_up() {
    let api = echo();
    let authority = Authority::named("ours");
    let front = Relay::tls(api.port, &authority, false);
    let tls = setting("ca", authority.pem()) + &setting("server_name", "127.0.0.1");
    for (scheme, behind, settings) in [("http", api.port, ""), ("https", front.port, &tls)] {
        let seen = Arc::new(Mutex::default());
        let proxy = Relay::socks5(behind, seen.clone());
        let tf = through("ALL_PROXY", with_login(&proxy.url("socks5")));
        let endpoint = format!("{scheme}://api.localhost:{behind}");
        assert_eq!(hello(&tf, &endpoint, settings), "/hello");
        assert_eq!(*seen.lock().unwrap(), "user:se@cret@api.localhost");
    }
}
