//! The parts of a function's page.

use super::{
    attributes::{explanation, list_item},
    markdown::{code, code_block},
};
use crate::schema;
use tfwasm_wit::schema::Definition;

pub fn signature(function: &Definition) -> String {
    code_block("text", &schema::signature(function))
}

/// A list item for each parameter. A variadic one is the last.
pub fn arguments(function: &Definition) -> Vec<String> {
    let mut items = Vec::new();
    for parameter in schema::parameters(function) {
        let mut facts = vec![code(&parameter.ty.to_string())];
        if parameter.variadic {
            facts.push("any number of them".into());
        }
        if parameter.nullable {
            facts.push("may be null".into());
        }
        let number = format!("{}.", items.len() + 1);
        let text = explanation(parameter.node, false);
        items.push(list_item(&number, parameter.name, &facts, &text));
    }
    items
}

pub fn result(function: &Definition) -> String {
    let Some(signature) = &function.signature else {
        return String::new();
    };
    let ty = signature.returns.ty().to_string();
    format!("A value of type {}.", code(&ty))
}
