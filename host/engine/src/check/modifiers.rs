//! Whether a modifier's settings are valid, and it is attached to something that it can see.

use super::{Culprit, Problem, definition};
use crate::{
    compare::at_once,
    modifiers::AttachedModifier,
    report::Diagnostics,
    schema::LoadedDefinition,
    validate::{Surveys, Validation},
};
use std::sync::Arc;
use tfwasm_wit::{
    Diagnostic,
    schema::{Definition, Kind, Right},
};

pub(super) fn problems(
    index: usize,
    attached: &AttachedModifier,
    definitions: &[&LoadedDefinition],
) -> Vec<Problem> {
    let mut problems = Vec::new();
    let mut add = |culprit, message| problems.push(Problem { culprit, message });

    let schema = attached.description.settings.clone();
    let settings = Arc::new(LoadedDefinition::new(
        Definition {
            kind: Kind::Provider,
            schema,
            ..Definition::default()
        },
        0,
    ));
    for fault in definition::faults(&settings) {
        add(Culprit::Modifier(index), format!("its settings: {fault}"));
    }
    if attached.description.adjusts_only && attached.uses(Right::Deny) {
        add(
            Culprit::Modifier(index),
            "it says that it only adjusts, so it could never deny".into(),
        );
    }
    for fault in faults_in_settings(attached, &settings) {
        add(Culprit::Settings(index), fault);
    }
    for (position, pattern) in attached.attach.iter().enumerate() {
        if let Some(fault) = fault_in_pattern(attached, pattern, definitions) {
            add(Culprit::Pattern(index, position), fault);
        }
    }
    problems
}

fn faults_in_settings(
    attached: &AttachedModifier,
    settings: &Arc<LoadedDefinition>,
) -> Vec<String> {
    let value = match attached.typed_settings() {
        Ok(value) => value,
        Err(error) => return vec![error.to_string()],
    };
    let diagnostics = Diagnostics::new(settings, &Arc::default());
    let validation = Validation {
        kind: settings.kind,
        allows_write_only: false,
        diagnostics: &diagnostics,
        hooks: None,
        surveys: &Surveys::default(),
    };
    at_once(validation.config(&settings.schema, &value));
    diagnostics
        .finish()
        .into_iter()
        .filter(Diagnostic::is_error)
        .map(|error| error.detail)
        .collect()
}

fn fault_in_pattern(
    attached: &AttachedModifier,
    pattern: &str,
    definitions: &[&LoadedDefinition],
) -> Option<String> {
    let mut lacking = Some("resource type");
    let resources = definitions.iter().filter(|it| {
        it.kind == Kind::Resource && AttachedModifier::matches_type(pattern, &it.name)
    });
    for resource in resources {
        lacking = lacking.and(Some("attribute outside a collection"));
        for (path, schema) in attached.matching_places(pattern, &resource.schema) {
            lacking = None;
            if let Err(fault) = attached.check_sight(&resource.name, &path, schema) {
                return Some(fault);
            }
        }
    }
    lacking.map(|lacking| format!("the pattern {pattern:?} matches no {lacking} that it works on"))
}
