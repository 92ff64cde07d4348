//! Counts the fields that a request repeats, before it is decoded: two bytes on the wire can take a hundred in memory.

use crate::{framing::malformed, wire::Empty};
use prost::Message;
use tfwasm_wit::Diagnostic;

/// The limit on a function's arguments, and on the entries of a flatmap state.
pub const REPEATS: usize = 1_000_000;

/// A function's request or a raw state, both of which repeat their second field. Empty messages take no memory.
#[derive(Message)]
struct Repeating {
    #[prost(message, repeated, tag = 2)]
    repeats: Vec<Empty>,
}

#[derive(Message)]
struct Upgrade {
    #[prost(message, required, tag = 3)]
    state: Repeating,
}

#[derive(Message)]
struct Move {
    #[prost(message, required, tag = 4)]
    state: Repeating,
    #[prost(message, required, tag = 7)]
    identity: Repeating,
}

pub fn check(call: &str, request: &[u8]) -> Result<(), Diagnostic> {
    let count = match call {
        "CallFunction" => Repeating::decode(request).map(|it| it.repeats.len()),
        "UpgradeResourceState" | "UpgradeResourceIdentity" => {
            Upgrade::decode(request).map(|it| it.state.repeats.len())
        }
        "MoveResourceState" => {
            Move::decode(request).map(|it| it.state.repeats.len() + it.identity.repeats.len())
        }
        _ => Ok(0),
    };
    if count.map_err(malformed)? > REPEATS {
        let detail = format!(
            "A function may get {REPEATS} arguments, and a flatmap state may have as many entries."
        );
        return Err(Diagnostic::error("The request is too large", detail));
    }
    Ok(())
}
