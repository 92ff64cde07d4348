//! The host's side of a request, in memory, so that a provider's logic can be tested without WebAssembly.

use super::{Context, Deferral, Source, provider_data as encode_provider_data, read};
use crate::{
    Diagnostic, Model, Path, Value,
    bindings::{
        call::{self, Found},
        path_in, path_out, types,
    },
};
use std::{cell::RefCell, collections::BTreeMap, time::Duration};
use tfwasm_wit::{Expression, Severity, codec::msgpack::encode};

#[derive(Default)]
struct Request {
    provider: Option<Vec<u8>>,
    sources: [Value; 3],
    private: BTreeMap<String, String>,
    identity: Vec<u8>,
    checkpoint: Vec<u8>,
    diagnostics: Vec<Diagnostic>,
    progress: Vec<String>,
    emitted: Vec<(String, Vec<u8>)>,
    renewal: Option<Duration>,
}

thread_local!(static REQUEST: RefCell<Request> = RefCell::default());

/// For unit tests.
impl Context {
    /// A fresh request, which replaces any earlier one of this thread.
    pub fn offline() -> Self {
        REQUEST.take();
        Self::new(Vec::new())
    }

    /// Sets what [`provider`](Self::provider) gives.
    pub fn with_provider(self, data: &impl Model) -> Self {
        REQUEST.with_borrow_mut(|request| {
            request.provider = Some(encode_provider_data(&data.to_value()))
        });
        self
    }

    /// Sets the object that [`lookup`](Self::lookup) searches.
    pub fn with_source<T: Model>(self, source: Source, object: &T) -> Self {
        REQUEST.with_borrow_mut(|request| request.sources[source as usize] = object.to_value());
        Self {
            objects: vec![T::ty()],
            ..self
        }
    }

    /// The warnings and errors reported so far.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        REQUEST.with_borrow(|request| request.diagnostics.clone())
    }

    pub fn last_checkpoint<T: Model>(&self) -> Option<T> {
        REQUEST
            .with_borrow(|request| read(&request.checkpoint, &T::ty()))
            .expect("the checkpoint is of this model")
    }

    pub fn progress_messages(&self) -> Vec<String> {
        REQUEST.with_borrow(|request| request.progress.clone())
    }

    /// A list's results, with their display names.
    pub fn emitted<T: Model>(&self) -> Vec<(String, T)> {
        let emitted = REQUEST
            .with_borrow(|request| request.emitted.clone())
            .into_iter();
        emitted
            .map(|(name, state)| {
                (
                    name,
                    read(&state, &T::ty()).expect("the results are of this model"),
                )
            })
            .collect()
    }

    pub fn renewal(&self) -> Option<Duration> {
        REQUEST.with_borrow(|request| request.renewal)
    }
}

pub fn provider_data() -> Option<Vec<u8>> {
    REQUEST.with_borrow(|request| request.provider.clone())
}

pub fn provider_meta() -> Vec<u8> {
    encode(&Value::Null)
}

pub fn client_version() -> String {
    String::new()
}

pub fn lookup(source: Source, expression: &str) -> Result<Vec<Found>, String> {
    let expression = expression
        .parse::<Expression>()
        .map_err(|error| error.to_string())?;
    let object = REQUEST.with_borrow(|request| request.sources[source as usize].clone());
    let found = expression.matches(Path::default(), &object).into_iter();
    Ok(found
        .map(|(path, value)| Found {
            path: path_out(&path),
            value: encode(value),
        })
        .collect())
}

pub fn site() -> types::Path {
    Vec::new()
}

pub fn get_private(key: &str) -> Option<String> {
    REQUEST.with_borrow(|request| request.private.get(key).cloned())
}

pub fn set_private(key: &str, json: Option<&str>) -> Result<(), String> {
    if key.starts_with('.') {
        return Err("private keys that start with a dot are the host's".into());
    }
    REQUEST.with_borrow_mut(|request| match json {
        Some(json) => request.private.insert(key.into(), json.into()),
        None => request.private.remove(key),
    });
    Ok(())
}

pub fn identity() -> Vec<u8> {
    REQUEST.with_borrow(|request| request.identity.clone())
}

pub fn set_identity(identity: &[u8]) -> Result<(), String> {
    REQUEST.with_borrow_mut(|request| request.identity = identity.into());
    Ok(())
}

pub fn imported() -> bool {
    false
}

pub fn report(diagnostic: &types::Diagnostic) {
    let types::Diagnostic {
        severity,
        summary,
        detail,
        path,
    } = diagnostic.clone();
    let severity = if severity == types::Severity::Error {
        Severity::Error
    } else {
        Severity::Warning
    };
    REQUEST.with_borrow_mut(|request| {
        request.diagnostics.push(Diagnostic {
            severity,
            summary,
            detail,
            path: path_in(path),
        })
    });
}

pub fn checkpoint(state: &[u8]) -> Result<(), String> {
    REQUEST.with_borrow_mut(|request| request.checkpoint = state.into());
    Ok(())
}

/// No model is served offline, so replies are read as those of any other model.
pub fn read_reply(_: &str, _: call::Request) -> Result<Vec<u8>, String> {
    Err("only the host reads replies".into())
}

pub fn defer(_: Deferral) -> bool {
    false
}

pub fn renew_after(milliseconds: u64) {
    REQUEST.with_borrow_mut(|request| request.renewal = Some(Duration::from_millis(milliseconds)));
}

pub fn progress(message: &str) {
    REQUEST.with_borrow_mut(|request| request.progress.push(message.into()));
}

pub fn emit(display_name: &str, state: &[u8], _identity: Option<&[u8]>) -> Result<bool, String> {
    REQUEST.with_borrow_mut(|request| request.emitted.push((display_name.into(), state.into())));
    Ok(true)
}

pub fn add_secret(_: &str) {}
