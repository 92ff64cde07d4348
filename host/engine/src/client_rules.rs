//! What the client demands of a plan and of a result, checked here first so that the error can name the cause.

use crate::{
    compare::Mode,
    rules::describe::quote,
    run::Run,
    schema::{Tree, tree::WRITE_ONLY},
};
use async_recursion::async_recursion;
use tfwasm_wit::{Diagnostic, Path, Value, ValueError};

/// The first place where `planned` is not a plan that the client accepts for `config`.
pub(crate) fn check_plan(
    tree: &Tree,
    config: &Value,
    prior: &Value,
    planned: &Value,
) -> Result<(), ValueError> {
    let broken = |why: &str| Err(ValueError::new(why));
    let keeps_prior = || {
        tree.is_attribute
            && !tree.is_block()
            && !prior.is_null()
            && !config.is_null()
            && planned == prior
    };
    if tree.write_only {
        if planned.is_null() {
            Ok(())
        } else {
            broken("a write-only value must be planned as null")
        }
    } else if config.is_null() && tree.is_computed()
        || !tree.has_below(WRITE_ONLY) && planned == config
        || keeps_prior()
    {
        Ok(())
    } else if config.is_null() {
        if planned.is_null() {
            Ok(())
        } else {
            broken("it is not configured, so it must stay null unless it is computed")
        }
    } else if config.is_unknown() && planned.is_unknown() {
        Ok(())
    } else if !tree.is_nested || !config.is_present() || !planned.is_present() {
        broken("it is configured, so it must be planned as written or keep its prior value")
    } else if tree.is_set() {
        let merged = planned.size() < config.size()
            || planned.is_wholly_known() && planned.size() > config.size();
        let counted = !tree.is_block() && config.is_wholly_known();
        if counted && merged {
            broken("it must have as many distinct elements as are configured")
        } else {
            Ok(())
        }
    } else if !config
        .entries()
        .map(|(step, _)| step)
        .eq(planned.entries().map(|(step, _)| step))
    {
        broken("it must have exactly the elements that are configured")
    } else {
        let mut parts = tree.each_part().zip(config.entries()).zip(planned.parts());
        parts.try_for_each(|((tree, (step, config)), planned)| {
            check_plan(tree, config, prior.step(&step), planned).map_err(|error| error.under(step))
        })
    }
}

impl Run<'_> {
    /// `culprit` is what made the plan, and `error` starts where the walk stands.
    pub fn report_invalid_plan(&mut self, culprit: &str, error: ValueError) {
        let place = self.site.path().join(error.path.0.clone());
        let detail = format!(
            "{culprit} planned a value for {place} of {} that the client would refuse: {}. A plan may fill in computed \
             attributes that are not configured; to accept another spelling of a value, declare an equality rule.",
            self.entity.label(),
            error.message,
        );
        self.report_here(Diagnostic::error("Invalid plan", detail).at(error.path));
    }

    /// Reports each attribute of a result that departs from the plan.
    pub async fn check_result(&mut self, operation: &str, planned: &Value, result: &Value) {
        self.check_part(operation, self.tree(), Path::default(), planned, result)
            .await;
    }

    #[async_recursion]
    async fn check_part(
        &mut self,
        operation: &str,
        tree: &Tree,
        path: Path,
        planned: &Value,
        result: &Value,
    ) {
        if self
            .comparing(Mode::Exact)
            .matches(tree, planned, result)
            .await
        {
            return;
        }
        let same_keys = || {
            planned
                .entries()
                .map(|(step, _)| step)
                .eq(result.entries().map(|(step, _)| step))
        };
        if !tree.parts.is_empty()
            && !tree.is_set()
            && planned.is_present()
            && result.is_present()
            && same_keys()
        {
            for ((tree, (step, planned)), result) in
                tree.each_part().zip(planned.entries()).zip(result.parts())
            {
                self.check_part(operation, tree, path.clone().join([step]), planned, result)
                    .await;
            }
            return;
        }
        let remedy = if planned.is_unknown() {
            "The value breaks what the schema promises of it, such as not being null."
        } else if crate::compare::is_empty(planned) && crate::compare::is_empty(result) {
            "If the API treats null and empty alike, declare `empty_is_null` on the attribute."
        } else if tree.is_set() && result.size() > planned.size() {
            "If the API adds elements of its own, declare `extras` on the set."
        } else if planned.is_null() {
            "If the API fills this in, make the attribute computed, or give it a default."
        } else {
            "If both mean the same, declare an equality rule on the attribute. If the API may change a computed \
             value in an update, do not keep it from state."
        };
        let (label, returned, planned) = (
            self.entity.label(),
            quote(tree, result),
            quote(tree, planned),
        );
        let detail = format!(
            "{operation} of {label} returned {returned} for {path}, but the plan said {planned}. {remedy}"
        );
        self.report(Diagnostic::error("Result departs from the plan", detail).at(path));
    }
}
