//! Values and places as a message may show them: short, and never one that the schema marks secret.

use super::requirement;
use crate::{
    schema::{Flags, Schema},
    values::reply::Misfit,
};
use tfwasm_wit::{Path, Step, Value};

pub(crate) const MASK: &str = "(sensitive)";

/// A longer value is left out whole rather than cut, as the end of a cut secret is harder to mask.
const LONGEST: usize = 400;

pub(crate) fn quote(schema: &Schema, value: &Value) -> String {
    if value.is_present() && is_hidden(schema) {
        return MASK.into();
    }
    if let Some(text) = value.as_str()
        && text.len() > LONGEST
    {
        return format!("a string of {} characters", text.chars().count());
    }
    let text = value.to_string();
    if text.len() <= LONGEST {
        text
    } else {
        format!("a value of {} elements", value.size())
    }
}

pub(crate) fn place(root: &Schema, path: &[Step]) -> String {
    let shown = Path(root.showable(path).to_vec());
    if shown.len() < path.len() {
        format!("{shown}[{MASK}]")
    } else {
        shown.to_string()
    }
}

/// A sentence on a part of an API's reply for which the guest's model has no room.
pub(crate) fn misfit(root: &Schema, misfit: &Misfit) -> String {
    let value = if is_hidden(misfit.schema) {
        MASK.into()
    } else if misfit.json.len() > LONGEST {
        format!("{} bytes of JSON", misfit.json.len())
    } else {
        misfit.json.to_owned()
    };
    let rule = match misfit.broken_rule {
        Some(rule) => requirement(rule),
        None => format!("must be of type {}", misfit.schema.ty),
    };
    format!(
        "The reply has {value} for {}, which {rule}.",
        place(root, &misfit.path)
    )
}

fn is_hidden(schema: &Schema) -> bool {
    schema.is_secret || schema.has_below(Flags::SECRET)
}
