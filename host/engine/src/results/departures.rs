//! Where a result departs from its plan. The client would refuse it, but could not say what to do about it.

use crate::{
    compare::{Comparer, Mode, at_once},
    report::{Diagnostics, Message},
    schema::{Cursor, LoadedDefinition, is_empty},
    values::{documents, formats, have_same_steps},
};
use tfwasm_wit::{
    Type, Value,
    schema::{Format, Syntax},
};

pub struct Departures<'a> {
    /// As messages name it: `Create`.
    pub operation: &'a str,
    pub definition: &'a LoadedDefinition,
    pub diagnostics: &'a Diagnostics,
}

impl Departures<'_> {
    /// Reports each attribute of `result` that is not as the cursor's plan says.
    pub fn report(&self, at: &Cursor, result: &Value) {
        let Cursor {
            schema,
            prior,
            planned,
            ..
        } = at;
        if at_once(Comparer::without_hooks(at, Mode::Exact).matches(planned, result)) {
            return;
        }
        let has_parts = !schema.parts.is_empty()
            && !schema.is_set()
            && planned.is_present()
            && result.is_present();
        if !has_parts || !have_same_steps(planned, result) {
            return self.diagnostics.report(self.explain(at, result));
        }
        for ((schema, (step, planned)), result) in schema
            .each_part()
            .zip(planned.entries())
            .zip(result.parts())
        {
            self.report(
                &at.enter(
                    step.clone(),
                    schema,
                    &Value::Null,
                    prior.step(&step),
                    planned,
                ),
                result,
            );
        }
    }

    fn explain(&self, at: &Cursor, result: &Value) -> Message {
        let mut returned = self.diagnostics.quote(at.schema, result);
        let mut planned = self.diagnostics.quote(at.schema, &at.planned);
        let is_only_the_type =
            at.schema.ty == Type::Dynamic && !at.schema.is_secret && returned == planned;
        if is_only_the_type {
            returned = format!("{returned} of type {}", result.inferred_type());
            planned = format!("{planned} of type {}", at.planned.inferred_type());
        }
        let path = at.path();
        let detail = format!(
            "{} of {} returned {returned} for {}, but the plan said {planned}. {}",
            self.operation,
            self.definition.label(),
            self.diagnostics.place(&path),
            remedy(at, result),
        );
        Message::error("Result departs from the plan", detail).at(path)
    }
}

/// Advice that would hide a real fault, such as to make a value computed that the API failed to clear, is no advice.
fn remedy(at: &Cursor, result: &Value) -> &'static str {
    let Cursor {
        schema,
        prior,
        planned,
        ..
    } = at;
    if planned.is_unknown() {
        return "The value breaks what the schema promises of it, such as not being null.";
    }
    if is_empty(planned) && is_empty(result) && planned.is_null() != result.is_null() {
        return "If the API treats null and empty alike, declare `empty_is_null` on the attribute.";
    }
    if keeps_what_was_removed(prior, planned, result) {
        return "The API kept what the user removed. If it merges an update into the object, the request must clear \
                the value: send it with `merge_patch`.";
    }
    if schema.is_set() && result.size() > planned.size() {
        return "If the API adds elements of its own, declare `extras` or `drop_extras` on the set.";
    }
    if only_adds_keys(planned, result) {
        return "If the API adds keys of its own, declare `drop_extras` on the attribute.";
    }
    if planned.is_null() && schema.syntax == Syntax::Block {
        return "The client refuses a block that the user did not write. If the API fills this one in, declare it a \
                `group`, with computed attributes.";
    }
    if planned.is_null() {
        return "If the API fills this in, make the attribute computed, or give it a default.";
    }
    if schema.is_secret || result.is_null() {
        return "If the API omits, masks or hashes this value, declare it `not_returned`.";
    }
    if are_alike(Format::Trimmed, planned, result) {
        return "If the API trims white space, make the attribute a `strings::Trimmed`.";
    }
    if result == prior && !schema.is_computed() {
        return "The API kept the old value. If the request holds the new one and the API cannot change it, declare \
                `replace` on the attribute.";
    }
    "If both mean the same, declare an equality rule on the attribute. If the API may change a computed value in an \
     update, do not keep it from state."
}

fn keeps_what_was_removed(prior: &Value, planned: &Value, result: &Value) -> bool {
    if planned.is_null() {
        return prior.is_present() && result == prior;
    }
    let (Some(prior), Some(planned), Some(result)) = (
        documents::fields(prior),
        documents::fields(planned),
        documents::fields(result),
    ) else {
        return false;
    };
    result
        .keys()
        .any(|key| prior.contains_key(key) && !planned.contains_key(key))
}

fn only_adds_keys(planned: &Value, result: &Value) -> bool {
    let as_document = |value: &Value| match value.as_str() {
        Some(json) => serde_json::from_str(json).unwrap_or_default(),
        None => value.concrete().clone(),
    };
    let planned = as_document(planned);
    let result = as_document(result);
    if planned.is_null() {
        return matches!(result, Value::Map(_)) && result.size() > 0;
    }
    let has_more = !documents::others_part(&result, &planned, &planned).is_null();
    has_more && documents::own_part(&result, &planned) == documents::own_part(&planned, &planned)
}

fn are_alike(format: Format, one: &Value, other: &Value) -> bool {
    let canonical = |value: &Value| formats::canonical(format, value.as_str()?);
    canonical(one).is_some() && canonical(one) == canonical(other)
}
