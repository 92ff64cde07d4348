//! A provider process that the client starts, talks to once, and ends.

mod tls;

use crate::{
    logging,
    rpc::Session,
    server::{self, End},
    socket::{Listener, Socket},
};
use anyhow::{Context, Result, ensure};
use base64::{Engine, engine::general_purpose::STANDARD_NO_PAD};
use rustix::process::getppid;
use std::{convert::Infallible, env, io::Write, time::Duration};
use tfwasm_engine::Provider;
use tokio::{
    net::UnixStream,
    signal::unix::{SignalKind, signal},
    task::JoinSet,
};
use tokio_rustls::TlsAcceptor;
use tokio_util::sync::CancellationToken;

/// The variable and value by which a client tells a plugin that no person started it. It is no secret.
pub const COOKIE: (&str, &str) = (
    "TF_PLUGIN_MAGIC_COOKIE",
    "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2",
);

/// How often to look whether the client is still there. One that is killed says nothing.
const WATCH: Duration = Duration::from_secs(1);

pub fn launched_by_client() -> bool {
    env::var_os(COOKIE.0).is_some_and(|cookie| cookie == COOKIE.1)
}

/// Serves the client that started this process, then exits.
///
/// `load` runs inside the runtime while the client connects. If it fails, every call is answered with its error.
pub fn serve(load: impl FnOnce() -> Result<Provider>) -> Result<Infallible> {
    logging::init();
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    if let Err(error) = runtime.block_on(listen(load)) {
        // The client shows what it reads in place of a handshake, and hides stderr.
        _ = writeln!(std::io::stdout(), "{error:#}");
        return Err(error);
    }
    // The client waits for the exit, so nothing is torn down first.
    std::process::exit(0)
}

async fn listen(load: impl FnOnce() -> Result<Provider>) -> Result<()> {
    let client = getppid();
    // Ctrl-C reaches the whole process group. The client answers it by calling StopProvider.
    let _ignored = signal(SignalKind::interrupt())?;
    let (mut terminate, mut hangup) = (
        signal(SignalKind::terminate())?,
        signal(SignalKind::hangup())?,
    );
    let (_socket, listener, tls) = handshake()?;
    let provider = load().map_err(|error| format!("{error:#}"));

    let stop = CancellationToken::new();
    let mut connections = JoinSet::new();
    let mut served = false;
    while !(stop.is_cancelled() && connections.is_empty()) {
        tokio::select! {
            stream = listener.accept() => {
                connections.spawn(admit(stream, tls.clone(), Session::new(provider.as_ref()), stop.clone()));
            }
            Some(end) = connections.join_next() => match end {
                Ok(Some(End::Shutdown)) => break,
                Ok(None) => {}
                _ => served = true,
            },
            _ = terminate.recv() => stop.cancel(),
            _ = hangup.recv() => stop.cancel(),
            () = tokio::time::sleep(WATCH) => if getppid() != client || (served && connections.is_empty()) {
                break;
            },
        }
    }
    connections.detach_all();
    Ok(())
}

/// Listens, and tells the client where.
fn handshake() -> Result<(Socket, Listener, Option<TlsAcceptor>)> {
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
    let (socket, listener) = Socket::bind()?;
    let line = format!(
        "1|6|unix|{}|grpc|{}\n",
        socket.path,
        STANDARD_NO_PAD.encode(certificate.as_deref().unwrap_or(&[]))
    );
    std::io::stdout()
        .write_all(line.as_bytes())
        .context("cannot write the handshake")?;
    Ok((socket, listener, tls))
}

/// None if the peer is not the client.
async fn admit(
    stream: UnixStream,
    tls: Option<TlsAcceptor>,
    session: Session,
    stop: CancellationToken,
) -> Option<End> {
    let Some(tls) = tls else {
        return Some(server::serve(stream, session, &stop).await);
    };
    let accepted = stop.run_until_cancelled(tls.accept(stream)).await?;
    let mut stream = accepted
        .inspect_err(|error| log::warn!("refused a connection: {error}"))
        .ok()?;
    // HTTP/2 already bounds what waits to be sent; a second, smaller bound would only split the writes.
    stream.get_mut().1.set_buffer_limit(Some(1 << 20));
    Some(server::serve(stream, session, &stop).await)
}
