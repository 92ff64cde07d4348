//! A plan modifier, which a manifest can attach to any tfwasm provider.

use tfwasm_sdk::{modifier::*, prelude::*};

modifier!(Ceiling);

/// Denies a plan that raises a number above a limit.
#[derive(Model)]
struct Ceiling {
    /// The highest number allowed.
    limit: Number,
}

impl Modifier for Ceiling {
    const RIGHTS: &[Right] = &[Right::Deny];

    fn review(&self, target: &Target, _: PlanAction) -> Result<Vec<Finding>> {
        let mut findings = Vec::new();
        if let Some(planned) = target.planned.as_number()
            && *planned > self.limit
            && target.planned != target.prior
        {
            let message = format!("{planned} is above the limit of {}.", self.limit);
            findings.push(Finding::Deny(message));
        }
        Ok(findings)
    }
}
