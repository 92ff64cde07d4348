//! What is known of an object while its guest works on it, from the guest's checkpoints and the API's replies.

use super::{
    envelope,
    silence::{Provenance, restore},
};
use crate::{
    compare::{Comparer, Mode, at_once},
    report::{Message, Secrets},
    schema::{Cursor, LoadedDefinition, Schema},
    values::{
        identity,
        reply::{Misfit, Reply},
        set_attribute, storage,
    },
    wording,
};
use std::{sync::Arc, time::Duration};
use tfwasm_wit::{
    Diagnostic, Path, Step, Value, duration,
    schema::{Kind, Operation, Validator},
};

/// What the request that an API answered was meant to do to the object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReplyTo {
    Read,
    Write,
}

pub(crate) const MAY_EXIST: &str = "An object may have been created all the same, but without its ID it cannot be put in the \
                         state. Look for it, and import or delete it.";

pub(crate) struct Progress {
    definition: Arc<LoadedDefinition>,
    operation: Operation,
    /// The plan, state or configuration that the guest was given. Replies to writes fill in its unknowns.
    given: Value,
    /// What to store if the operation fails. It starts as the prior state.
    checkpoint: Value,
    has_checkpoint: bool,
    /// The API has answered a write with success.
    has_written: bool,
    /// An answer to a DELETE whose status was a success, and whose body was not.
    pub doubtful_answer: Option<String>,
}

/// An object from a reply, with what the user should know about it.
pub(crate) struct Understood {
    pub object: Value,
    pub warnings: Vec<Message>,
}

impl Progress {
    pub fn new(
        definition: &Arc<LoadedDefinition>,
        operation: Operation,
        given: &Value,
        prior: &Value,
    ) -> Self {
        Self {
            definition: definition.clone(),
            operation,
            given: given.clone(),
            checkpoint: prior.clone(),
            has_checkpoint: false,
            has_written: false,
            doubtful_answer: None,
        }
    }

    pub fn operation(&self) -> Operation {
        self.operation
    }

    /// The time limit that the user's `timeouts`, or else the definition, gives the operation.
    pub fn timeout(&self) -> Option<Duration> {
        let default = self.definition.timeouts.get(&self.operation)?;
        let configured = self
            .given
            .field("timeouts")
            .field(&self.operation.to_string())
            .as_str();
        configured
            .and_then(duration::parse)
            .or_else(|| duration::parse(default))
    }

    pub fn last_checkpoint(&self) -> Option<&Value> {
        self.has_checkpoint.then_some(&self.checkpoint)
    }

    /// The guest has returned the object, which is the last word on it.
    pub fn finish(&mut self, object: &Value) {
        self.set_checkpoint(object.clone());
    }

    fn set_checkpoint(&mut self, state: Value) {
        self.checkpoint = state;
        self.has_checkpoint = true;
    }

    /// What the object should be by now: as it was given, with each unknown as it was last known.
    pub fn expected(&self) -> Value {
        self.restore(Provenance::Plan, &self.given, &self.checkpoint)
    }

    pub fn checkpoint(&mut self, state: &Value) -> Result<(), String> {
        if !matches!(
            self.operation,
            Operation::Create | Operation::Update | Operation::Delete
        ) {
            return Err("Only create, update and delete can checkpoint.".into());
        }
        let state = self.restore(Provenance::Checkpoint, state, &self.checkpoint);
        if self.operation == Operation::Create && identity::has_blank_id(&self.definition, &state) {
            return Err(format!("The object to checkpoint has no ID. {MAY_EXIST}"));
        }
        self.set_checkpoint(state);
        Ok(())
    }

    /// The object in an API's reply, with what is known in place of what the reply omits.
    pub fn read_reply(
        &mut self,
        json: &str,
        to: ReplyTo,
        secrets: &Secrets,
    ) -> Result<Understood, String> {
        let understood = self.understand(json, to, secrets);
        self.has_written |= to == ReplyTo::Write;
        match understood {
            Err(why) if self.may_have_unrecorded_object() => Err(format!("{why} {MAY_EXIST}")),
            other => other,
        }
    }

    /// Whether the API has taken a write of this create, though no reply has named the object.
    pub fn may_have_unrecorded_object(&self) -> bool {
        self.operation == Operation::Create && self.has_written && !self.has_checkpoint
    }

    fn understand(
        &mut self,
        json: &str,
        to: ReplyTo,
        secrets: &Secrets,
    ) -> Result<Understood, String> {
        let definition = self.definition.clone();
        let not_the_object =
            |why| format!("The reply does not describe {}: {why}.", definition.label());
        let mut reply = match Reply::parse(&definition.schema, json) {
            Some(reply) => reply,
            None if matches!(json.trim(), "" | "null") => {
                return Err(not_the_object("it is empty"));
            }
            None => return Err(not_the_object("it is no JSON object")),
        };
        secrets.learn(&definition.schema, &reply.value);

        let mut expected = self.expected();
        let is_another = self.is_another_object(&reply.value, &expected);
        let has_id = definition
            .identifying
            .iter()
            .any(|name| reply.value.field(name).is_present());
        if let Some(why) = envelope::objection(&definition, &reply, has_id && !is_another) {
            return Err(not_the_object(why));
        }
        if is_another {
            expected = Value::Null;
        }

        let mut warnings = Vec::new();
        if self.tolerates_new_variants() && !is_another {
            warnings = keep_stored_variants(&definition.schema, &mut reply, &expected);
        }
        let provenance = match to {
            ReplyTo::Read => Provenance::ReplyToRead,
            ReplyTo::Write => Provenance::ReplyToWrite,
        };
        let object = self.restore(provenance, &reply.value, &expected);
        if to == ReplyTo::Write && !is_another {
            self.record_write(&reply.value, &object);
        }
        if let Some(misfit) = reply.misfits.first() {
            return Err(wording::misfit(&definition.schema, misfit));
        }
        let object = storage::without_unstorable(&object);
        Ok(Understood { object, warnings })
    }

    /// `said` is the reply alone, and `object` has the plan's values where it is silent.
    fn record_write(&mut self, said: &Value, object: &Value) {
        match self.operation {
            Operation::Create if identity::can_be_found(&self.definition, object) => {
                self.set_checkpoint(self.restore(Provenance::Checkpoint, object, &self.checkpoint));
            }
            // This write may be the first of several, so only what the API confirms counts as done.
            Operation::Update => {
                self.set_checkpoint(self.restore(Provenance::Checkpoint, said, &self.checkpoint));
            }
            _ => return,
        }
        self.given = self.restore(Provenance::Checkpoint, &self.given, object);
    }

    /// A search may bring other objects, which must not be mixed with ours.
    fn is_another_object(&self, said: &Value, expected: &Value) -> bool {
        let root = Cursor::bare(&self.definition.schema);
        let comparer = Comparer::without_hooks(&root, Mode::Result);
        root.schema.named_parts().any(|(name, schema)| {
            let said = said.field(name);
            let expected = expected.field(name);
            let both_name_it =
                said.is_present() && said.as_str() != Some("") && expected.is_present();
            let is_id = self.definition.identifying.contains(name);
            is_id
                && both_name_it
                && !at_once(comparer.part_matches(
                    Step::Attribute(name.clone()),
                    schema,
                    expected,
                    said,
                ))
        })
    }

    /// The client refreshes before it destroys, so a refresh that failed would leave no way to get rid of the object.
    fn tolerates_new_variants(&self) -> bool {
        let is_stored = matches!(self.operation, Operation::Read | Operation::Delete);
        self.definition.kind == Kind::Resource && is_stored
    }

    /// The guest is in the middle of a call, so its hooks cannot help to pair elements.
    fn restore(&self, provenance: Provenance, reported: &Value, known: &Value) -> Value {
        let root = Cursor::bare(&self.definition.schema);
        at_once(restore(
            Comparer::without_hooks(&root, Mode::Result),
            &self.definition,
            provenance,
            reported,
            known,
        ))
    }
}

/// Leaves each attribute that holds a value which the guest's enum lacks as it is stored, and says so.
fn keep_stored_variants(root: &Schema, reply: &mut Reply, stored: &Value) -> Vec<Message> {
    let mut warnings = Vec::new();
    let mut others = Vec::new();
    for misfit in std::mem::take(&mut reply.misfits) {
        let attribute = Path(misfit.path[..1].to_vec());
        let stored_value = stored.at(&attribute);
        // After an import nothing is stored that could stay.
        let can_stay =
            stored_value.is_present() || (misfit.path.len() == 1 && misfit.schema.allows_null());
        if is_new_variant(&misfit) && can_stay {
            let detail = format!(
                "{} The state keeps the last known value of {attribute}, so this plan may miss a change. A newer \
                 release of the provider may know the value.",
                wording::misfit(root, &misfit)
            );
            set_attribute(
                &mut reply.value,
                &attribute.to_string(),
                stored_value.clone(),
            );
            let warning =
                Diagnostic::warning("The API has a value that this provider lacks", detail);
            warnings.push(Message::with_foreign_detail(warning.at(attribute)));
        } else {
            others.push(misfit);
        }
    }
    reply.misfits = others;
    warnings
}

fn is_new_variant(misfit: &Misfit) -> bool {
    matches!(misfit.broken_rule, Some(Validator::Variants(_)))
}
