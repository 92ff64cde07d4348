//! State stores. A state travels in chunks, and a guest sees it whole.

use super::{EngineResponder, Handled, report::Report};
use crate::{
    MESSAGE_BYTES,
    framing::{Inbox, Outbox, malformed, too_large},
    wire::{
        self, ConfigureStoreRequest, ConfigureStoreResponse, Outcome, ReadChunk, StateRequest,
        WriteChunk,
    },
};
use bytes::Bytes;
use tfwasm_engine::StateStore;
use tfwasm_wit::{Diagnostic, schema::Kind};

const DEFAULT_CHUNK: usize = 8 << 20;
const LARGEST_CHUNK: usize = MESSAGE_BYTES / 2;

pub async fn configure(
    engine: &EngineResponder,
    request: ConfigureStoreRequest,
    response: &mut ConfigureStoreResponse,
) -> Handled {
    let (store, config) = engine.decode(Kind::StateStore, &request.type_name, &request.config)?;
    let offered = request
        .capabilities
        .and_then(|offer| usize::try_from(offer.chunk_size).ok());
    let chunk_size = offered
        .filter(|size| (1..=LARGEST_CHUNK).contains(size))
        .unwrap_or(DEFAULT_CHUNK);
    engine
        .chunk_sizes
        .lock()
        .await
        .insert(request.type_name, chunk_size);
    response.capabilities = Some(wire::StoreCapabilities {
        chunk_size: chunk_size as i64,
    });
    Ok(engine.configure_store(&store, &config).await)
}

pub async fn states(
    engine: &EngineResponder,
    request: StateRequest,
    response: &mut wire::States,
) -> Handled {
    let answer = store(engine, "GetStates", &request.type_name)?
        .states()
        .await;
    response.state_ids = answer.value;
    Ok(answer.diagnostics)
}

pub async fn read(engine: &EngineResponder, request: StateRequest, outbox: Outbox) -> Handled {
    let store = store(engine, "ReadStateBytes", &request.type_name)?;
    let mut answer = store.read(named(&request.state_id)?).await;
    if answer.diagnostics.iter().any(Diagnostic::is_error) {
        return Ok(answer.diagnostics);
    }
    let chunk_size = engine
        .chunk_sizes
        .lock()
        .await
        .get(&request.type_name)
        .copied()
        .unwrap_or(DEFAULT_CHUNK);
    let state = Bytes::from(answer.value);
    // An absent state is one empty chunk, which can still carry warnings.
    for start in (0..state.len().max(1)).step_by(chunk_size) {
        let end = state.len().min(start + chunk_size);
        let range = Some(wire::ByteRange {
            start: start as i64,
            end: end.saturating_sub(1) as i64,
        });
        let mut chunk = ReadChunk {
            bytes: state.slice(start..end),
            total_length: state.len() as i64,
            range,
            ..Default::default()
        };
        chunk.report(std::mem::take(&mut answer.diagnostics));
        outbox.send(chunk).await;
    }
    Ok(Vec::new())
}

/// Nothing is written unless every byte has arrived, in order: a stream that was cut off also just ends.
pub async fn write(engine: &EngineResponder, mut inbox: Inbox, _: &mut Outcome) -> Handled {
    let mut first: WriteChunk = inbox
        .next()
        .await?
        .ok_or_else(|| malformed("No state was sent."))?;
    let target = first
        .meta
        .take()
        .ok_or_else(|| malformed("The first chunk does not say which state it is of."))?;
    let total = usize::try_from(first.total_length)
        .ok()
        .filter(|total| *total > 0);
    let total = total.ok_or_else(|| malformed("A state cannot be empty."))?;
    if total > MESSAGE_BYTES {
        return Err(too_large("state"));
    }
    let mut contents = Vec::with_capacity(total);
    let mut next = Some(first);
    while let Some(chunk) = next {
        let in_place = chunk
            .range
            .is_none_or(|range| range.start == contents.len() as i64);
        if !in_place
            || chunk.total_length != total as i64
            || chunk.bytes.len() > total - contents.len()
        {
            return Err(malformed(format!(
                "The chunk after byte {} of {total} does not fit there.",
                contents.len()
            )));
        }
        contents.extend_from_slice(&chunk.bytes);
        next = inbox.next().await?;
    }
    if contents.len() < total {
        return Err(malformed(format!(
            "Only {} of the state's {total} bytes arrived.",
            contents.len()
        )));
    }
    let store = store(engine, "WriteStateBytes", &target.type_name)?;
    Ok(store
        .write(named(&target.state_id)?, &contents)
        .await
        .diagnostics)
}

pub async fn delete(engine: &EngineResponder, request: StateRequest, _: &mut Outcome) -> Handled {
    let store = store(engine, "DeleteState", &request.type_name)?;
    Ok(store.delete(named(&request.state_id)?).await.diagnostics)
}

pub async fn lock(
    engine: &EngineResponder,
    request: wire::LockRequest,
    response: &mut wire::LockResponse,
) -> Handled {
    let store = store(engine, "LockState", &request.type_name)?;
    let answer = store
        .lock(named(&request.state_id)?, &request.operation)
        .await;
    response.lock_id = answer.value;
    Ok(answer.diagnostics)
}

pub async fn unlock(
    engine: &EngineResponder,
    request: wire::UnlockRequest,
    _: &mut Outcome,
) -> Handled {
    let store = store(engine, "UnlockState", &request.type_name)?;
    Ok(store
        .unlock(named(&request.state_id)?, &request.lock_id)
        .await
        .diagnostics)
}

fn store(
    engine: &EngineResponder,
    rpc: &'static str,
    name: &str,
) -> Result<StateStore, Diagnostic> {
    engine.store(rpc, &engine.provider().definition(Kind::StateStore, name)?)
}

fn named(state: &str) -> Result<&str, Diagnostic> {
    if state.is_empty() {
        Err(malformed("The state has no name."))
    } else {
        Ok(state)
    }
}
