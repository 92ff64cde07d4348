//! The rules that run in the guest.
//!
//! A schema holds only a hook's number. While schemas are built, that is its place in this thread's table, which depends
//! on what was built before. [`collect`] then renumbers a definition's hooks, so that every instance agrees on them.

use super::tree;
use crate::{Context, Path, Result, Type, Value};
use std::{cell::RefCell, rc::Rc};
use tfwasm_wit::schema::{AttributeModifier, DefaultValue, Equality, Hook, Node, Validator};

/// Gets the values that the host sent, and the type that they have.
pub type Code = Rc<dyn Fn(&[Value], &Type, &Context) -> Result<Answer>>;

pub enum Answer {
    Done,
    Verdict(bool),
    Value(Value),
    Modified {
        planned: Option<Value>,
        replace: Vec<Path>,
    },
}

/// A hook at its place in a definition.
#[derive(Clone)]
pub struct Placed {
    pub code: Code,
    pub ty: Type,
    /// The objects around that place, from the root inwards.
    pub around: Vec<Type>,
}

thread_local!(static TABLE: RefCell<Vec<Code>> = const { RefCell::new(Vec::new()) });

pub fn new(
    description: &str,
    code: impl Fn(&[Value], &Type, &Context) -> Result<Answer> + 'static,
) -> Hook {
    TABLE.with_borrow_mut(|table| {
        table.push(Rc::new(code));
        Hook {
            id: table.len() as u32 - 1,
            description: description.into(),
        }
    })
}

/// The code of a hook that has not been renumbered yet.
pub fn code(hook: &Hook) -> Code {
    TABLE.with_borrow(|table| table[hook.id as usize].clone())
}

/// Renumbers a definition's hooks, and gives them in that order.
pub fn collect(root: &mut Node, satisfied: &mut Option<Hook>) -> Vec<Placed> {
    let ty = root.ty();
    let mut placed = Vec::new();
    if let Some(hook) = satisfied {
        place(hook, &ty, &[], &mut placed);
    }
    walk(root, &ty, &mut Vec::new(), &mut placed);
    placed
}

fn place(hook: &mut Hook, ty: &Type, around: &[Type], placed: &mut Vec<Placed>) {
    let around = if around.is_empty() {
        std::slice::from_ref(ty)
    } else {
        around
    };
    let code = code(hook);
    hook.id = placed.len() as u32;
    placed.push(Placed {
        code,
        ty: ty.clone(),
        around: around.into(),
    });
}

fn walk(node: &mut Node, ty: &Type, around: &mut Vec<Type>, placed: &mut Vec<Placed>) {
    let mut found = |hook: &mut Hook, ty: &Type| place(hook, ty, around, placed);
    in_validators(&mut node.validators, ty, &mut found);
    for modifier in &mut node.modifiers {
        if let AttributeModifier::Hook(hook) | AttributeModifier::ReplaceIf(hook) = modifier {
            found(hook, ty);
        }
    }
    if let Some(DefaultValue::Hook(hook)) = &mut node.default {
        found(hook, ty);
    }
    if let Some(Equality::Hook { compare, key }) = &mut node.equality {
        if let Some(key) = key {
            found(key, ty);
        }
        found(compare, ty);
    }
    let depth = around.len();
    let types = match ty {
        Type::List(element) | Type::Set(element) | Type::Map(element) => {
            std::slice::from_ref(&**element)
        }
        Type::Tuple(types) => types,
        Type::Object(object) => {
            around.push(ty.clone());
            &object.types
        }
        _ => &[],
    };
    for (child, ty) in tree::children(node).into_iter().zip(types) {
        walk(child, ty, around, placed);
    }
    around.truncate(depth);
}

fn in_validators(validators: &mut [Validator], ty: &Type, found: &mut dyn FnMut(&mut Hook, &Type)) {
    for validator in validators {
        match validator {
            Validator::Hook(hook) | Validator::ValueHook(hook) | Validator::PlanHook(hook) => {
                found(hook, ty)
            }
            Validator::Keys(inner) => in_validators(inner, &Type::String, found),
            Validator::All(inner)
            | Validator::Any(inner)
            | Validator::AnyWithAllWarnings(inner) => {
                in_validators(inner, ty, found);
            }
            _ => {}
        }
    }
}
