//! From a configuration and a prior state to a plan. Each step is a file here, in the order in which [`plan`] calls it.

mod build_from_config;
mod defaults;
mod keep_prior;
mod mark_computed_unknown;
mod pair_with_prior;
mod replacement;
mod run_modifiers;
mod slot;
mod waive_guesses;

use crate::{
    compare::Mode,
    guest::Session,
    modifiers::{ModifierStage, Planner, Values},
    report::Message,
    results::extras,
    schema::{Cursor, Flags},
    validate::{Surveys, Validation},
    values::client_rules::check_plan,
};
use build_from_config::build_from_config;
use mark_computed_unknown::mark_computed_unknown;
use std::collections::BTreeSet;
use tfwasm_wit::{Path, Value, ValueError, schema::Right};

pub(crate) use run_modifiers::run_destroy_hooks;

#[derive(Default)]
pub(crate) struct Planned {
    pub state: Value,
    pub replace: Vec<Path>,
    /// Applying it changes nothing at the API.
    pub is_state_only: bool,
    /// The places whose prior value the plan made during apply must not keep.
    pub partly_unknown: BTreeSet<String>,
}

/// Plans a create or an update. `were_partly_unknown` comes from the saved plan, if this one is made during apply.
pub(crate) async fn plan(
    session: &Session,
    request: &Cursor<'_>,
    were_partly_unknown: &BTreeSet<String>,
    modifiers: &mut ModifierStage<'_>,
) -> Planned {
    let Cursor {
        schema,
        config,
        prior,
        ..
    } = request;
    let diagnostics = session.diagnostics();
    if schema.contains(Flags::PLAN_HOOK) {
        Validation::of(session, &Surveys::default())
            .plan_hooks(request)
            .await;
    }

    let mut root = build_from_config(session, request).await;
    if diagnostics.has_failed() {
        return Planned {
            state: root.planned,
            ..Planned::default()
        };
    }

    let mut partly_unknown = BTreeSet::new();
    if prior.is_null() {
        root.is_reshaped = true;
    } else {
        root.prior =
            extras::with_adopted(session.comparer(request, Mode::Plan), prior, config).await;
        root.prior_at_same_path = prior.clone();
        root.prior_is_same_element = true;
        partly_unknown =
            pair_with_prior::pair_with_prior(session, &mut root, were_partly_unknown).await;
        waive_guesses::waive_guesses(session, &mut root).await;
    }

    mark_computed_unknown(&mut root);
    run_modifiers::run_modifiers(session, &mut root).await;
    if !diagnostics.has_failed() {
        let values = Values {
            config,
            prior,
            planned: &root.planned,
        };
        let adjusted = modifiers
            .adjust(Planner::Guest, values, were_partly_unknown)
            .await;
        adjusted.record();
        if adjusted.paths(&[Right::SetDefault]).next().is_some() {
            let completed = adjusted.configure(config, &[Right::SetDefault]);
            Validation::of(session, &Surveys::default())
                .config(schema, &completed)
                .await;
        }
        run_modifiers::overwrite(session, request, &mut root, adjusted.plan.planned.clone()).await;
        for path in adjusted.paths(&[Right::Replace]) {
            root.require_replace(path);
        }
        diagnostics.report_all(adjusted.messages);
        partly_unknown.extend(adjusted.partly_unknown);
    }

    // Again, since a modifier may have made a change or cancelled the only one.
    let has_changes = mark_computed_unknown(&mut root);
    session.learn_secrets(schema, &root.planned);
    if let Err(error) = check_plan(schema, config, prior, &root.planned) {
        diagnostics.report(invalid_plan(
            session,
            "The schema's defaults and modifiers",
            request,
            error,
        ));
    }

    Planned {
        replace: replacement::replacing_paths(session, &root).await,
        is_state_only: !has_changes && root.planned != *prior,
        state: root.planned,
        partly_unknown,
    }
}

/// A configuration that is not planned, with its defaults, and unknown where the guest is to fill it in.
pub(crate) async fn with_defaults(session: &Session, request: &Cursor<'_>) -> Value {
    let filled = build_from_config(session, request).await.planned;
    session.learn_secrets(request.schema, &filled);
    filled
}

/// `culprit` is what made the plan, and the error's path starts at the cursor.
fn invalid_plan(session: &Session, culprit: &str, at: &Cursor, error: ValueError) -> Message {
    let path = at.path().join(error.path.0);
    let detail = format!(
        "{culprit} planned a value for {} of {} that the client would refuse: {}. A plan may fill in computed \
         attributes that are not configured; to accept another spelling of a value, declare an equality rule.",
        session.diagnostics().place(&path),
        session.definition().label(),
        error.message,
    );
    Message::error("Invalid plan", detail).at(path)
}
