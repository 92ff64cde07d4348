//! Each rule on each element of a collection. It has no SDK and does next to nothing, so its time is the host's.
#![cfg(target_family = "wasm")]

mod schemas;

#[allow(unsafe_code, clippy::all)]
mod bindings {
    wit_bindgen::generate!({ path: "../../../wit/plugin", world: "script-provider-with-hooks" });
    use super::Rules;
    export!(Rules);
}

use bindings::exports::tfwasm::plugin::{
    hooks::{self, Hook, Modified},
    operations::{self, Diagnostic, ImportBy, Part, Path, Subject},
};
use serde_json::json;
use tfwasm_wit::codec::msgpack::encode;

type Outcome<T = Vec<u8>> = Result<T, Diagnostic>;

struct Rules;

/// MessagePack's plain unknown and the string `"id"` have the same length.
fn with_ids(mut planned: Vec<u8>) -> Vec<u8> {
    for start in 0..planned.len() {
        if planned[start..].starts_with(b"\xd4\0\0") {
            planned[start..start + 3].copy_from_slice(b"\xa2id");
        }
    }
    planned
}

/// The operations that no definition declares.
macro_rules! undeclared {
    ($($name:ident($($parameter:ty),*) -> $result:ty;)*) => {$(
        fn $name($(_: $parameter),*) -> $result {
            unreachable!()
        }
    )*};
}

impl operations::Guest for Rules {
    fn describe() -> Outcome<String> {
        Ok(json!({ "definitions": schemas::definitions() }).to_string())
    }

    fn create(_: String, planned: Vec<u8>) -> Outcome {
        Ok(with_ids(planned))
    }

    fn read(_: String, state: Vec<u8>) -> Outcome {
        Ok(state)
    }

    fn update(_: String, _: Vec<u8>, planned: Vec<u8>, _: Vec<Path>) -> Outcome {
        Ok(with_ids(planned))
    }

    undeclared! {
        configure(Vec<u8>) -> Outcome;
        delete(String, Vec<u8>) -> Outcome<()>;
        import(String, ImportBy) -> Outcome;
        upgrade(String, Part, u32, Vec<u8>) -> Outcome;
        move_state(String, u32, Vec<u8>) -> Outcome;
        evaluate(Subject, Vec<u8>) -> Outcome;
        renew(String) -> Outcome<()>;
        close(String) -> Outcome<()>;
        list(String, Vec<u8>, bool, u64) -> Outcome<()>;
    }
}

impl hooks::Guest for Rules {
    fn validate(_: Hook, _: Vec<u8>) -> Outcome<()> {
        Ok(())
    }

    fn default(_: Hook) -> Outcome {
        Ok(encode(&"a".into()))
    }

    fn modify(_: Hook, _: Vec<u8>, _: Vec<u8>, _: Vec<u8>) -> Outcome<Modified> {
        Ok(Modified {
            planned: None,
            replace: Vec::new(),
        })
    }

    fn compare(_: Hook, old: Vec<u8>, new: Vec<u8>) -> Outcome<bool> {
        Ok(old.eq_ignore_ascii_case(&new))
    }

    fn key(_: Hook, subject: Vec<u8>) -> Outcome {
        Ok(subject.to_ascii_lowercase())
    }
}
