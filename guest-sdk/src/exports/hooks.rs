use super::{Component, Outcome, Register, decode};
use crate::{
    Context, Error, Kind, OrError, Result,
    bindings::{
        path_out,
        provider::exports::tfwasm::plugin::hooks::{Guest, Hook, Modified},
    },
    schema::hooks::{Answer, Placed},
};
use std::cell::RefCell;
use tfwasm_wit::codec::msgpack::encode;

/// The hooks of one definition.
struct Loaded {
    kind: Kind,
    name: String,
    hooks: Vec<Placed>,
}

thread_local! {
    /// An instance serves one request, so this is built once however many hooks run.
    static LOADED: RefCell<Option<Loaded>> = const { RefCell::new(None) };
}

impl<P: Register> Component<P> {
    fn hook<T>(hook: Hook, values: &[Vec<u8>], take: fn(Answer) -> Option<T>) -> Outcome<T> {
        let answer = Self::run(hook, values)?;
        Ok(take(answer).context("The hook is of another kind than the host expects")?)
    }

    fn run(hook: Hook, values: &[Vec<u8>]) -> Result<Answer> {
        let kind = hook.subject.kind.into();
        let name = hook.subject.name;
        let loaded = match LOADED.take() {
            Some(loaded) if loaded.kind == kind && loaded.name == name => loaded,
            _ => {
                let hooks = Self::find(kind, &name)?.definition().hooks;
                Loaded { kind, name, hooks }
            }
        };
        let answer = match loaded.hooks.get(hook.id as usize) {
            Some(placed) => call(placed, values),
            None => Err(Error::new("The guest has no such hook")),
        };
        LOADED.set(Some(loaded));
        answer
    }
}

fn call(hook: &Placed, encoded: &[Vec<u8>]) -> Result<Answer> {
    let mut values = Vec::new();
    for bytes in encoded {
        values.push(decode(bytes, &hook.ty)?);
    }
    (hook.code)(&values, &hook.ty, &Context::new(hook.around.clone()))
}

fn value(answer: Answer) -> Option<Vec<u8>> {
    if let Answer::Value(value) = answer {
        Some(encode(&value))
    } else {
        None
    }
}

impl<P: Register> Guest for Component<P> {
    fn validate(hook: Hook, config: Vec<u8>) -> Outcome<()> {
        Self::hook(hook, &[config], |answer| {
            matches!(answer, Answer::Done).then_some(())
        })
    }

    fn default(hook: Hook) -> Outcome<Vec<u8>> {
        Self::hook(hook, &[], value)
    }

    fn modify(hook: Hook, config: Vec<u8>, prior: Vec<u8>, planned: Vec<u8>) -> Outcome<Modified> {
        Self::hook(hook, &[config, prior, planned], |answer| {
            let Answer::Modified { planned, replace } = answer else {
                return None;
            };
            Some(Modified {
                planned: planned.as_ref().map(encode),
                replace: replace.iter().map(path_out).collect(),
            })
        })
    }

    fn compare(hook: Hook, old: Vec<u8>, new: Vec<u8>) -> Outcome<bool> {
        Self::hook(hook, &[old, new], |answer| {
            if let Answer::Verdict(verdict) = answer {
                Some(verdict)
            } else {
                None
            }
        })
    }

    fn key(hook: Hook, subject: Vec<u8>) -> Outcome<Vec<u8>> {
        Self::hook(hook, &[subject], value)
    }
}
