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

type Subject = (Kind, String);

thread_local! {
    /// An instance serves one request, so this is built once however many hooks run.
    static LOADED: RefCell<(Option<Subject>, Vec<Placed>)> = const { RefCell::new((None, Vec::new())) };
}

impl<P: Register> Component<P> {
    fn hook<T>(hook: Hook, values: &[Vec<u8>], take: fn(Answer) -> Option<T>) -> Outcome<T> {
        let answer = Self::run(hook, values)?;
        Ok(take(answer)
            .ok_or_else(|| Error::new("The hook is of another kind than the host expects"))?)
    }

    fn run(Hook { subject, id }: Hook, values: &[Vec<u8>]) -> Result<Answer> {
        LOADED.with_borrow_mut(|(loaded, hooks)| {
            let subject = (subject.kind.into(), subject.name);
            if loaded.as_ref() != Some(&subject) {
                *hooks = Self::find(subject.0, &subject.1)?.definition().hooks;
                *loaded = Some(subject);
            }
            let Placed { code, ty, around } = hooks
                .get(id as usize)
                .context("The guest has no such hook")?;
            let values = values
                .iter()
                .map(|value| decode(value, ty))
                .collect::<Result<Vec<_>, _>>()?;
            code(&values, ty, &Context::new(around.clone()))
        })
    }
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
