//! The provider plans, the modifiers edit, and the provider plans again as if the user had made those edits.

use super::{NativePlan, NativePlanner, Proposal, RuledPlan, changes_any};
use crate::{
    guest::Private,
    modifiers::{Adjusted, Effect, ModifierStage, Planner, Values},
    report::Message,
    schema::is_empty,
    values::client_rules::check_plan,
};
use std::collections::BTreeSet;
use tfwasm_wit::{Path, Value, schema::Right};

/// The rights whose edits go into the configuration.
const WRITING: &[Right] = &[Right::KeepPrior, Right::SetComputed, Right::SetDefault];
const SETTING: &[Right] = &[Right::SetComputed, Right::SetDefault];

pub(super) async fn plan<P: NativePlanner>(
    provider: &P,
    stage: &mut ModifierStage<'_>,
    proposal: &Proposal<'_>,
    messages: &mut Vec<Message>,
) -> Result<RuledPlan<P::Response>, P::Error> {
    if let Some(unchanged) = plan_no_change(provider, stage, proposal).await? {
        return Ok(unchanged);
    }

    let own = provider.plan(proposal.config, proposal.proposed).await?;
    let Some(planned) = &own.planned else {
        return Ok(unedited(own));
    };
    let planner = if own.is_legacy {
        Planner::LegacyNative
    } else {
        Planner::Native
    };
    let mut adjusted = adjust(stage, planner, proposal, planned).await;
    messages.append(&mut adjusted.messages);
    if messages.iter().any(Message::is_error) {
        return Ok(unedited(own));
    }

    let mut ruled = if adjusted.paths(WRITING).next().is_some() {
        plan_edits(provider, proposal, own, &mut adjusted, messages).await?
    } else {
        unedited(own)
    };
    adjusted.record();
    ruled.replace = adjusted.paths(&[Right::Replace]).cloned().collect();
    ruled.reminder.marks.partly_unknown = adjusted.partly_unknown;
    Ok(ruled)
}

/// Spares the first plan in the common case: the modifiers explain every difference, and nothing is to be done.
async fn plan_no_change<P: NativePlanner>(
    provider: &P,
    stage: &mut ModifierStage<'_>,
    proposal: &Proposal<'_>,
) -> Result<Option<RuledPlan<P::Response>>, P::Error> {
    let &Proposal {
        config,
        prior,
        proposed,
        ..
    } = proposal;
    if prior.is_null() || !stage.is_predictable() {
        return Ok(None);
    }
    let adjusted = adjust(stage, Planner::LegacyNative, proposal, proposed).await;
    // The provider may have a default for it, in which case there is nothing to keep.
    let is_in_doubt = |path: &Path| {
        let is_a_key_or_a_map = prior.at(path).size() > 0 || path.len() > 1;
        config.at(path).is_null() && !is_a_key_or_a_map
    };
    if adjusted.plan.effects.is_empty()
        || !adjusted.messages.is_empty()
        || adjusted.paths(&[Right::KeepPrior]).any(is_in_doubt)
    {
        return Ok(None);
    }

    let plan = plan_again(provider, proposal, &adjusted).await?;
    let is_accepted =
        plan.is_legacy || check_plan(&adjusted.resource.schema, config, prior, prior).is_ok();
    if plan.planned.as_ref() != Some(prior) || !is_accepted {
        return Ok(None);
    }
    adjusted.record();
    Ok(Some(unedited(plan)))
}

/// The provider's plan for the edited configuration, or else its `own`. The edits that do not stand leave `adjusted`.
async fn plan_edits<P: NativePlanner>(
    provider: &P,
    proposal: &Proposal<'_>,
    own: NativePlan<P::Response>,
    adjusted: &mut Adjusted<'_>,
    messages: &mut Vec<Message>,
) -> Result<RuledPlan<P::Response>, P::Error> {
    if adjusted.paths(SETTING).next().is_some() {
        let completed = adjusted.configure(proposal.config, SETTING);
        let errors = provider.validate(&completed).await?;
        if !errors.is_empty() {
            let names = names(adjusted, SETTING);
            for mut error in errors {
                error.detail +=
                    &format!("\n\nThe configuration was completed by modifier {names}.");
                messages.push(error.into());
            }
            adjusted.plan.effects.clear();
            return Ok(unedited(own));
        }
    }

    let again = plan_again(provider, proposal, adjusted).await?;
    let Some(planned) = &again.planned else {
        let detail = format!(
            "The provider planned for a configuration that modifier {} had edited.",
            names(adjusted, WRITING)
        );
        messages.push(Message::warning("Modifiers took part in this plan", detail));
        return Ok(unedited(again));
    };
    match judge(proposal, adjusted, &own, &again, planned) {
        Ok(no_change) => Ok(RuledPlan {
            no_change,
            settings: adjusted.as_settings(WRITING),
            ..unedited(again)
        }),
        Err(flaw) => {
            let resource = adjusted.resource;
            let is_written = |effect: &mut Effect| WRITING.contains(&effect.right);
            for effect in adjusted.plan.effects.extract_if(.., is_written) {
                messages.push(match &flaw {
                    Flaw::Replaces => effect.refuse_replacing(resource),
                    Flaw::Other(why) => effect.refuse(resource, why),
                });
            }
            Ok(unedited(own))
        }
    }
}

enum Flaw {
    Replaces,
    Other(String),
}

/// Whether the second plan can go to the client. The answer is the prior state if that is to go in its place.
fn judge<R>(
    proposal: &Proposal,
    adjusted: &Adjusted,
    own: &NativePlan<R>,
    again: &NativePlan<R>,
    planned: &Value,
) -> Result<Option<Value>, Flaw> {
    let &Proposal { config, prior, .. } = proposal;
    let schema = &adjusted.resource.schema;

    // A provider that stores a hash of what it is given would hash the kept hash, and send that to its API. Only if
    // nothing else changes is nothing sent.
    let is_not_kept = |path: &&Path| {
        let (planned, prior) = (planned.at(path), prior.at(path));
        planned != prior && !(is_empty(planned) && is_empty(prior))
    };
    let not_kept: Vec<_> = adjusted
        .paths(&[Right::KeepPrior])
        .filter(is_not_kept)
        .map(|path| (path.clone(), prior.at(path).clone()))
        .collect();
    let is_overridden = |(path, kept): &(Path, Value)| adjusted.plan.planned.at(path) != kept;
    if !not_kept.iter().all(is_overridden) {
        if again.is_legacy && schema.with_values(planned, &not_kept) == *prior {
            return Ok(Some(prior.clone()));
        }
        return Err(Flaw::Other(
            "the provider, given the prior value, plans another one".into(),
        ));
    }

    if !again.is_legacy
        && let Err(error) = check_plan(schema, config, prior, planned)
    {
        let place = crate::wording::place(schema, &error.path);
        return Err(Flaw::Other(format!(
            "the client would refuse the plan for {place}, as {}",
            error.message
        )));
    }

    let replaces = |plan: &NativePlan<R>| {
        let planned = plan.planned.as_ref();
        planned.is_some_and(|planned| changes_any(prior, planned, &plan.replace))
    };
    let may_replace = |effect: &Effect| effect.by.may.contains(&Right::Replace);
    if replaces(again) && !replaces(own) && !adjusted.plan.effects.iter().all(may_replace) {
        return Err(Flaw::Replaces);
    }
    Ok(None)
}

async fn adjust<'a>(
    stage: &mut ModifierStage<'a>,
    planner: Planner,
    proposal: &Proposal<'_>,
    planned: &Value,
) -> Adjusted<'a> {
    let &Proposal {
        config,
        prior,
        saved,
        ..
    } = proposal;
    let values = Values {
        config,
        prior,
        planned,
    };
    stage
        .adjust(planner, values, &saved.marks.partly_unknown)
        .await
}

async fn plan_again<P: NativePlanner>(
    provider: &P,
    proposal: &Proposal<'_>,
    adjusted: &Adjusted<'_>,
) -> Result<NativePlan<P::Response>, P::Error> {
    let config = adjusted.configure(proposal.config, WRITING);
    // Unlike the configuration, the proposal has the prior values of what is read-only.
    let mut proposed = adjusted.configure(proposal.proposed, WRITING);
    let kept = adjusted.paths(&[Right::KeepPrior]).filter(|path| {
        let prior = proposal.prior.at(path);
        prior.size() > 0 && adjusted.plan.planned.at(path) == prior
    });
    let kept: Vec<_> = kept
        .map(|path| (path.clone(), proposal.prior.at(path).clone()))
        .collect();
    proposed = adjusted.resource.schema.with_values(&proposed, &kept);
    provider.plan(&config, &proposed).await
}

fn unedited<Response>(plan: NativePlan<Response>) -> RuledPlan<Response> {
    RuledPlan {
        plan,
        no_change: None,
        replace: Vec::new(),
        settings: Vec::new(),
        reminder: Private::default(),
        diagnostics: Vec::new(),
    }
}

/// Of the modifiers that have used these rights.
fn names(adjusted: &Adjusted, rights: &[Right]) -> String {
    let effects = adjusted
        .plan
        .effects
        .iter()
        .filter(|effect| rights.contains(&effect.right));
    let names: BTreeSet<_> = effects.map(|effect| effect.by.name.as_str()).collect();
    Vec::from_iter(names).join(" and ")
}
