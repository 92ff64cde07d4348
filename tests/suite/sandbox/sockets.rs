//! Unix sockets.

use super::*;
use std::{
    io::{BufRead, BufReader, Read, Write},
    os::unix::net::UnixListener,
    thread,
};

#[test]
fn only_the_granted_socket_can_be_reached() {
    for client in Client::BOTH {
        let tf = client.test(guest("acme"));
        let granted = UnixListener::bind(tf.path("granted.sock")).unwrap();
        let other = UnixListener::bind(tf.path("other.sock")).unwrap();
        // It answers only once the guest has closed its half.
        thread::spawn(move || {
            let (mut stream, _) = granted.accept().unwrap();
            let mut question = String::new();
            stream.read_to_string(&mut question).unwrap();
            write!(stream, "{question} pong").unwrap();
        });
        let config = "provider \"acme\" { socket = \"unix://${path.cwd}/granted.sock\" }\n"
            .to_string()
            + &trial("good", &["socket granted.sock"])
            + &trial("other", &["socket other.sock"]);
        let outcome = apply(&tf, config);
        let line = r#"socket = ["${provider.socket}", "other.sock"]"#;
        failed(&outcome, "other", &["tried to connect to the socket", line]);
        assert_eq!(outcome.string("acme_trial.good.results[0]"), "ping pong");
        other.set_nonblocking(true).unwrap();
        assert!(other.accept().is_err());
    }
}

#[test]
fn a_missing_socket_is_named() {
    let config = "provider \"acme\" { socket = \"absent.sock\" }\n".to_string()
        + &trial("a", &["socket absent.sock"]);
    failed(
        &apply(&acme(), config),
        "a",
        &["\"absent.sock\" cannot be used", "No such file"],
    );
}

#[test]
fn http_goes_over_a_granted_socket() {
    let tf = acme();
    let listener = UnixListener::bind(tf.path("api.sock")).unwrap();
    // It answers with the request's first line.
    thread::spawn(move || {
        let (mut stream, _) = listener.accept().unwrap();
        let lines = BufReader::new(&stream).lines().map(Result::unwrap);
        let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
        let body = &head[0];
        write!(
            stream,
            "HTTP/1.1 200 OK\r\ncontent-length: {}\r\n\r\n{body}",
            body.len()
        )
        .unwrap();
    });
    let config = "provider \"acme\" { socket = \"api.sock\" }\n".to_string()
        + &trial("good", &["socket-http api.sock"])
        + &trial("other", &["socket-http other.sock"]);
    let outcome = apply(&tf, config);
    failed(&outcome, "other", &["tried to connect to the socket"]);
    assert_eq!(
        outcome.string("acme_trial.good.results[0]"),
        "GET /version HTTP/1.1"
    );
}
