//! Between the protocol's small messages and the engine's types.

use crate::{
    framing::malformed,
    wire::{self, path_step::Selector},
};
use bytes::Bytes;
use tfwasm_engine::{Capabilities, Deferral, Lease, LoadedDefinition, Private, RawState, Stored};
use tfwasm_wit::{Diagnostic, Path, Severity, Step, Value, codec::msgpack};

/// Empty if the value is absent.
pub fn optional(value: &Option<wire::DynamicValue>) -> Result<&[u8], Diagnostic> {
    match value {
        Some(value) if value.msgpack.is_empty() && !value.json.is_empty() => Err(malformed(
            "Values must be sent as MessagePack, not as JSON.",
        )),
        Some(value) => Ok(&value.msgpack),
        None => Ok(&[]),
    }
}

/// Clients spell out a null. To take a missing value for one would turn a broken request into a delete.
pub fn required(value: &Option<wire::DynamicValue>) -> Result<&[u8], Diagnostic> {
    Some(optional(value)?)
        .filter(|bytes| !bytes.is_empty())
        .ok_or_else(|| malformed("A value is missing."))
}

pub fn packed(msgpack: Vec<u8>) -> Option<wire::DynamicValue> {
    Some(wire::DynamicValue {
        msgpack: msgpack.into(),
        json: Bytes::new(),
    })
}

/// A clone would keep the whole message in memory.
pub fn copied(value: &Option<wire::DynamicValue>) -> Option<wire::DynamicValue> {
    value.as_ref().map(|value| wire::DynamicValue {
        msgpack: Bytes::copy_from_slice(&value.msgpack),
        json: Bytes::copy_from_slice(&value.json),
    })
}

pub fn decode_identity(
    definition: &LoadedDefinition,
    identity: &Option<wire::Identity>,
) -> Result<Value, Diagnostic> {
    identity.as_ref().map_or(Ok(Value::Null), |identity| {
        definition.decode_identity(optional(&identity.data)?)
    })
}

pub fn encode_identity(identity: &Value) -> Option<wire::Identity> {
    (!identity.is_null()).then(|| wire::Identity {
        data: packed(msgpack::encode(identity)),
    })
}

/// State, private data and identity, as messages hold them.
type Triple = (Option<wire::DynamicValue>, Bytes, Option<wire::Identity>);

pub fn decode_stored(
    definition: &LoadedDefinition,
    (state, private, identity): &Triple,
) -> Result<Stored, Diagnostic> {
    Ok(Stored {
        state: definition.decode(required(state)?)?,
        private: Private::decode(private)?,
        identity: decode_identity(definition, identity)?,
    })
}

pub fn encode_stored(definition: &LoadedDefinition, stored: &Stored) -> Triple {
    (
        packed(definition.encode(&stored.state)),
        stored.private.encode().into(),
        encode_identity(&stored.identity),
    )
}

pub fn raw_state(raw: &Option<wire::RawState>) -> Result<RawState<'_>, Diagnostic> {
    match raw {
        Some(raw) if !raw.json.is_empty() => Ok(RawState::Json(&raw.json)),
        Some(raw) if !raw.flatmap.is_empty() => Ok(RawState::Flatmap(&raw.flatmap)),
        _ => Err(malformed("The stored state is missing.")),
    }
}

pub fn capabilities(announced: Option<wire::ClientCapabilities>) -> Capabilities {
    let announced = announced.unwrap_or_default();
    Capabilities {
        deferral: announced.deferral_allowed,
        write_only: announced.write_only_attributes_allowed,
        computed_blocks: announced.computed_blocks_allowed,
    }
}

pub fn deferred(deferral: Option<Deferral>) -> Option<wire::Deferred> {
    let reason = match deferral? {
        Deferral::ConfigUnknown => wire::Reason::ResourceConfigUnknown,
        Deferral::ProviderConfigUnknown => wire::Reason::ProviderConfigUnknown,
        Deferral::AbsentPrerequisite => wire::Reason::AbsentPrerequisite,
    };
    Some(wire::Deferred {
        reason: reason.into(),
    })
}

/// Its private data, and when to renew it.
pub fn lease(lease: &Lease) -> (Bytes, Option<wire::Timestamp>) {
    let time = lease
        .renew_after
        .and_then(|delay| jiff::Timestamp::now().checked_add(delay).ok());
    let time = time.map(|time| wire::Timestamp {
        seconds: time.as_second(),
        nanos: time.subsec_nanosecond(),
    });
    (lease.private.encode().into(), time)
}

pub fn path(path: &Path) -> wire::AttributePath {
    let selectors = path.iter().map_while(|step| match step {
        Step::Attribute(name) => Some(Selector::Attribute(name.to_string())),
        Step::Key(key) => Some(Selector::Key(key.to_string())),
        Step::Index(index) => Some(Selector::Index(*index as i64)),
        Step::Element(_) => None,
    });
    wire::AttributePath {
        steps: selectors
            .map(|selector| wire::PathStep {
                selector: Some(selector),
            })
            .collect(),
    }
}

pub fn path_from(path: &wire::AttributePath) -> Path {
    let steps = path.steps.iter().filter_map(|step| step.selector.as_ref());
    let step = |selector: &Selector| match selector {
        Selector::Attribute(name) => Step::Attribute(name.into()),
        Selector::Key(key) => Step::Key(key.into()),
        Selector::Index(index) => Step::Index(*index as usize),
    };
    steps.map(step).collect()
}

/// Leaves out the warnings.
pub fn errors_from(diagnostics: &[wire::Diagnostic]) -> Vec<Diagnostic> {
    let errors = diagnostics
        .iter()
        .filter(|it| it.severity() == wire::Severity::Error);
    let convert = |error: &wire::Diagnostic| {
        let path = error.attribute.as_ref().map(path_from).unwrap_or_default();
        Diagnostic::error(&error.summary, &error.detail).at(path)
    };
    errors.map(convert).collect()
}

pub fn diagnostics(diagnostics: Vec<Diagnostic>) -> Vec<wire::Diagnostic> {
    let convert = |diagnostic: Diagnostic| wire::Diagnostic {
        severity: match diagnostic.severity {
            Severity::Error => wire::Severity::Error.into(),
            Severity::Warning => wire::Severity::Warning.into(),
        },
        attribute: Some(path(&diagnostic.path)).filter(|path| !path.steps.is_empty()),
        summary: diagnostic.summary,
        detail: diagnostic.detail,
    };
    diagnostics.into_iter().map(convert).collect()
}
