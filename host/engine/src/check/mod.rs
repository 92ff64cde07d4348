//! Finds at build time what the client would refuse later, or what could never work.

mod attribute;
mod definition;
mod guests;
mod modifiers;
mod validators;

pub(crate) use guests::{CheckedGuest, is_withheld};

use crate::modifiers::AttachedModifier;

#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    pub culprit: Culprit,
    /// Names the definition and the attribute.
    pub message: String,
}

/// By position, as given to [`Provider::new`](crate::Provider::new).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Culprit {
    Guest(usize),
    /// The modifier itself.
    Modifier(usize),
    /// A modifier, and one of its `attach` patterns.
    Pattern(usize, usize),
    /// A modifier's `config`.
    Settings(usize),
}

pub(crate) fn problems(guests: &[CheckedGuest], modifiers: &[AttachedModifier]) -> Vec<Problem> {
    let mut problems = guests::problems(guests);
    let definitions: Vec<_> = guests.iter().flat_map(CheckedGuest::readable).collect();
    for (index, attached) in modifiers.iter().enumerate() {
        problems.extend(modifiers::problems(index, attached, &definitions));
    }
    problems
}

/// What is wrong with one thing, in words.
#[derive(Default)]
struct Faults(Vec<String>);

impl Faults {
    fn add_if(&mut self, is_faulty: bool, fault: &str) {
        if is_faulty {
            self.0.push(fault.into());
        }
    }
}

fn is_name(name: &str) -> bool {
    let is_allowed = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'_';
    !name.is_empty()
        && name.bytes().all(is_allowed)
        && !name.starts_with(|first: char| first.is_ascii_digit())
}
