//! A provider process that the client starts, talks to once, and ends.

use crate::{
    Responder, logging,
    server::{self, Disconnect},
    tls,
};
use anyhow::{Context, Result, ensure};
use base64::{Engine, engine::general_purpose::STANDARD_NO_PAD};
use std::{convert::Infallible, env, io::Write, time::Duration};
use tfwasm_system::{Connection, Signal, parent::Parent, signals::Signals, sockets::Listener};
use tokio::task::JoinSet;
use tokio_rustls::TlsAcceptor;
use tokio_util::sync::CancellationToken;

/// The variable and value by which a client tells a plugin that no person started it. It is no secret.
pub const COOKIE: (&str, &str) = (
    "TF_PLUGIN_MAGIC_COOKIE",
    "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2",
);

/// How often to look whether the client is still there. One that is killed says nothing.
const BETWEEN_CHECKS: Duration = Duration::from_secs(1);

pub fn launched_by_client() -> bool {
    env::var_os(COOKIE.0).is_some_and(|cookie| cookie == COOKIE.1)
}

/// Serves the client that started this process, then exits.
///
/// `load` runs after the handshake, while the client connects. It gives the function that makes a
/// responder for each connection.
pub fn serve<R: Responder, NewResponder: Fn() -> R>(
    load: impl FnOnce() -> NewResponder,
) -> Result<Infallible> {
    logging::init(logging::Reader::Client);
    let runtime = crate::threads::plugin_runtime()?;
    if let Err(error) = runtime.block_on(listen(load)) {
        // The client shows what it reads in place of a handshake, and hides stderr.
        _ = writeln!(std::io::stdout(), "{error:#}");
        return Err(error);
    }
    // The client waits for the exit, so nothing is torn down first.
    std::process::exit(0)
}

async fn listen<R: Responder, NewResponder: Fn() -> R>(
    load: impl FnOnce() -> NewResponder,
) -> Result<()> {
    let client = Parent::find();
    let mut signals = Signals::listen()?;
    let (listener, tls) = handshake()?;
    let new_responder = load();

    let stop = CancellationToken::new();
    let mut connections = JoinSet::new();
    let mut has_served_client = false;
    while !(stop.is_cancelled() && connections.is_empty()) {
        tokio::select! {
            connection = listener.accept() => {
                connections.spawn(admit(connection, tls.clone(), new_responder(), stop.clone()));
            }
            Some(ending) = connections.join_next() => match ending {
                Ok(Some(Disconnect::Shutdown)) => break,
                Ok(Some(Disconnect::Closed)) | Err(_) => has_served_client = true,
                Ok(None) => {}
            },
            signal = signals.next() => match signal {
                // Ctrl-C reaches the client too, which answers it by calling StopProvider.
                Signal::Interrupt => {}
                Signal::Terminate | Signal::HangUp => stop.cancel(),
            },
            () = tokio::time::sleep(BETWEEN_CHECKS) => {
                let client_hung_up = has_served_client && connections.is_empty();
                if client.is_gone() || client_hung_up {
                    break;
                }
            }
        }
    }
    connections.detach_all();
    Ok(())
}

/// Listens, and tells the client where.
fn handshake() -> Result<(Listener, Option<TlsAcceptor>)> {
    let versions = env::var("PLUGIN_PROTOCOL_VERSIONS").unwrap_or("6".into());
    ensure!(
        versions.split(',').any(|version| version.trim() == "6"),
        "this provider speaks plugin protocol 6, which needs Terraform 1.0 or later, or OpenTofu"
    );
    let client = env::var_os("PLUGIN_CLIENT_CERT").filter(|pem| !pem.is_empty());
    let (tls, certificate) = client
        .map(|pem| tls::acceptor(pem.as_encoded_bytes()))
        .transpose()?
        .unzip();
    let listener = Listener::bind()?;
    let line = format!(
        "1|6|{}|{}|grpc|{}\n",
        listener.address.network,
        listener.address.place,
        STANDARD_NO_PAD.encode(certificate.as_deref().unwrap_or(&[]))
    );
    std::io::stdout()
        .write_all(line.as_bytes())
        .context("cannot write the handshake")?;
    Ok((listener, tls))
}

/// None if the peer is not the client.
async fn admit(
    connection: Connection,
    tls: Option<TlsAcceptor>,
    responder: impl Responder,
    stop: CancellationToken,
) -> Option<Disconnect> {
    let Some(tls) = tls else {
        let stream = server::only_from_this_user(connection)?.stream;
        return Some(server::serve(stream, responder, &stop).await);
    };
    let accepted = stop
        .run_until_cancelled(tls.accept(connection.stream))
        .await?;
    let mut stream = accepted
        .inspect_err(|error| log::warn!("refused a connection: {error}"))
        .ok()?;
    // HTTP/2 already bounds what waits to be sent; a second, smaller bound would only split the writes.
    stream.get_mut().1.set_buffer_limit(Some(1 << 20));
    Some(server::serve(stream, responder, &stop).await)
}
