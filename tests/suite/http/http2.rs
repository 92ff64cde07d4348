//! HTTP/2, against servers made with the `h2` crate.

use super::{
    relay::{Authority, Relay},
    *,
};
use h2::{Reason, server};
use hyper::body::Bytes;
use std::{
    future::poll_fn,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::SeqCst},
    },
    time::Duration,
};
use tokio::{io::AsyncReadExt, net::TcpStream, time::sleep};
use tokio_rustls::server::TlsStream;

/// What a server does with the first request that it gets.
#[derive(Clone, Copy, PartialEq)]
enum First {
    Answers,
    RefusesTheStream,
    GoesAwayBeforeIt,
    GoesAwayAfterTakingIt,
}

#[derive(Default)]
struct Counts {
    connections: AtomicUsize,
    streams: AtomicUsize,
    processed: AtomicUsize,
}

async fn serve(
    mut stream: TlsStream<TcpStream>,
    first: First,
    counts: Arc<Counts>,
) -> Result<(), h2::Error> {
    let mut connection = server::handshake(&mut stream).await?;
    if counts.connections.fetch_add(1, SeqCst) == 0 && first == First::GoesAwayBeforeIt {
        // The request comes meanwhile, and lies unread past the GOAWAY's last stream.
        sleep(Duration::from_millis(300)).await;
        connection.abrupt_shutdown(Reason::NO_ERROR);
        poll_fn(|context| connection.poll_closed(context)).await?;
    } else {
        while let Some((request, mut respond)) = connection.accept().await.transpose()? {
            let is_first = counts.streams.fetch_add(1, SeqCst) == 0;
            if is_first && first == First::RefusesTheStream {
                respond.send_reset(Reason::REFUSED_STREAM);
                continue;
            }
            counts.processed.fetch_add(1, SeqCst);
            if is_first && first == First::GoesAwayAfterTakingIt {
                connection.abrupt_shutdown(Reason::INTERNAL_ERROR);
                continue;
            }
            let text = format!("{:?} {}", request.version(), request.uri());
            let mut body = respond.send_response(hyper::Response::new(()), false)?;
            body.send_data(Bytes::from(text), true)?;
            // A request that is dropped unread resets its stream.
            tokio::spawn(async move {
                let mut body = request.into_body();
                while let Some(Ok(_)) = body.data().await {}
            });
        }
    }
    // Closing with bytes unread would reset the connection, and the client might never see the GOAWAY.
    drop(connection);
    _ = stream.read_to_end(&mut Vec::new()).await;
    Ok(())
}

/// What the step gave, and how often the server acted on it.
fn against(first: First, step: &str) -> (String, usize) {
    let authority = Authority::named("ours");
    let counts = Arc::new(Counts::default());
    let shared = counts.clone();
    let server = Relay::http2(&authority, move |stream| {
        serve(stream, first, shared.clone())
    });
    let ca = setting("ca", authority.pem());
    let [result] = probe(&web(), &server.url("https"), &ca, [step]);
    (result, counts.processed.load(SeqCst))
}

#[test]
fn a_server_that_offers_http_2_gets_it_with_the_host_that_the_guest_set() {
    let (result, _) = against(First::Answers, "host /hello");
    assert_eq!(result, "HTTP/2.0 https://virtual.test/hello");
}

#[test]
fn a_post_that_the_server_did_not_process_is_sent_again() {
    for first in [First::RefusesTheStream, First::GoesAwayBeforeIt] {
        // This step has no retries of its own, so the host made it.
        let (result, processed) = against(first, "once /things");
        assert!(result.starts_with("HTTP/2.0"), "{result}");
        assert_eq!(processed, 1);
    }
}

#[test]
fn a_post_that_came_before_the_goaway_is_not() {
    let (result, processed) = against(First::GoesAwayAfterTakingIt, "POST /things");
    assert_failed(&result, "may have arrived");
    assert_eq!(processed, 1);
}
