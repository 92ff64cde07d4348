//! One request of a guest, from its arrival in the host to the reply that the guest gets.

use super::{
    connect::CONNECT_TIMEOUT,
    errors::{self, NoReply},
    headers, origin,
    outbox::Outbox,
    redirect::{self, Trail},
    reply::{self, Reply},
    request::{Outgoing, Timeouts},
    retry::Retries,
    verdict,
};
use http::Response;
use hyper_util::client::legacy::connect::{CaptureConnection, capture_connection};
use tokio::{
    sync::watch,
    time::{sleep, timeout},
};
use url::Url;
use wasmtime_wasi_http::{Error, RequestOptions, Result, WasiBody};

const MOST_REDIRECTS: usize = 10;
/// How much of a write's result must have come before the host stops answering for it.
const RESULT_BYTES: usize = 1 << 20;

pub async fn run(
    outbox: &Outbox,
    url: Url,
    request: http::Request<WasiBody>,
    options: RequestOptions,
) -> Result<Response<WasiBody>> {
    let mut request = Outgoing::receive(outbox, url, request, options).await?;
    let pending = outbox.scope.stop.begin_request();
    let pending = pending.ok_or(Error::HttpRequestDenied)?;

    let mut trail = Trail::new(&request);
    let outcome = follow_redirects(outbox, &mut request, &mut trail).await;
    let mut reply = verdict::judge(outbox, &trail, request.expectations, outcome).await?;
    if outbox.is_creating()
        && let Some(id) = &trail.created_id
        && !verdict::has_the_object(&mut reply).await?
        && let Ok(id) = id.parse()
    {
        reply.headers_mut().insert(headers::CREATED_ID, id);
    }
    if trail.redirects > 0 {
        let headers = reply.headers_mut();
        headers.insert(headers::REDIRECTED, trail.redirects.into());
        if let Ok(url) = trail.last_url.as_str().parse() {
            headers.insert(headers::URL, url);
        }
    }
    Ok(reply.map(|body| body.deliver(pending)))
}

async fn follow_redirects(
    outbox: &Outbox,
    request: &mut Outgoing,
    trail: &mut Trail,
) -> Result<Reply> {
    loop {
        let fetches_result = trail.result_url.is_some();
        let reply = match send_with_retries(outbox, request, fetches_result).await {
            Ok(reply) => reply,
            Err(error) if trail.redirects == 0 || fetches_result => return Err(error),
            Err(error) => {
                let place = origin(&request.url);
                let cause = errors::describe(&error);
                let reason = format!("after a redirect to {place}: {cause}");
                return Err(Error::InternalError(Some(reason)));
            }
        };
        if outbox.is_creating() {
            outbox.new_object_wait.note(request, reply.status());
        }
        let Some(next) = redirect::target(request, &reply) else {
            trail.end(request, &reply);
            return Ok(reply);
        };
        trail.extend(request, reply.status(), &next);
        if trail.redirects > MOST_REDIRECTS {
            return Err(Error::LoopDetected);
        }
        outbox.admit_redirect(&request.url, &next)?;
        redirect::adapt(request, reply.status(), next)?;
    }
}

async fn send_with_retries(
    outbox: &Outbox,
    request: &mut Outgoing,
    fetches_result: bool,
) -> Result<Reply> {
    let mut retries = Retries::new(&outbox.new_object_wait, fetches_result);
    loop {
        let mut outcome = send(outbox, request).await;
        if fetches_result
            && let Ok(reply) = &mut outcome
            && let Err(error) = reply.body_mut().read_ahead(RESULT_BYTES).await
        {
            outcome = Err(NoReply::Other(error));
        }
        let goes_again = match retries.pause(request, &outcome) {
            Some(pause) => outbox.scope.stop.interrupt(sleep(pause)).await.is_some(),
            None => false,
        };
        if !goes_again {
            return outcome.map_err(Error::from);
        }
    }
}

/// Sends the request once.
async fn send(outbox: &Outbox, request: &mut Outgoing) -> Result<Reply, NoReply> {
    let tenant = &outbox.scope.tenant;
    let socket = tenant.grants.socket_of_url(&request.url);
    let route = tenant
        .pool
        .route(&request.url, socket)
        .map_err(errors::not_sent)?;
    let (progress, upload) = watch::channel(());
    let mut sent = request.start(progress);
    route.address(&mut sent)?;
    let connection = capture_connection(&mut sent);

    let entry = outbox.log.sending(request);
    let answer = CONNECT_TIMEOUT.scope(request.timeouts.connect, route.client.request(sent));
    let outcome = tokio::select! {
        biased;
        response = answer => response.map_err(|error| errors::classify(&error)),
        error = expiry(request.timeouts, connection, upload) => Err(error.into()),
    };
    let response = outcome.inspect_err(|failure| entry.failed(failure))?;
    let response = reply::receive(response, request, tenant.limits.memory_mib.bytes());
    Ok(entry.answered(response).map(reply::Body::new))
}

/// Returns when connecting, or else the answer, has taken too long. An upload that moves is not too slow.
async fn expiry(
    timeouts: Timeouts,
    mut connection: CaptureConnection,
    mut upload: watch::Receiver<()>,
) -> Error {
    let connected = async { drop(connection.wait_for_connection_metadata().await) };
    if timeout(timeouts.connect, connected).await.is_err() {
        return Error::ConnectionTimeout;
    }
    loop {
        match timeout(timeouts.first_byte, upload.changed()).await {
            Ok(Ok(())) => continue,
            Ok(Err(_all_sent)) => break,
            Err(_) => return Error::ConnectionWriteTimeout,
        }
    }
    sleep(timeouts.first_byte).await;
    Error::HttpResponseTimeout
}
