//! `tfwasm try`: a manifest's modifiers on the JSON of a saved plan, with no client, provider or credentials.

mod shown;

use super::summary::verb;
use crate::{
    build::Built,
    console::{self, one_line},
    files,
};
use anyhow::{Context, Result};
use async_trait::async_trait;
use shown::{Change, Plan};
use std::{convert::Infallible, io::Read, path::Path, process::ExitCode, sync::Arc};
use tfwasm_engine::{
    AttachedModifier, Deed, NativePlan, NativePlanner, NativeResource, Private, Proposal,
};
use tfwasm_wit::{Diagnostic, Value};

/// Fails if a modifier denies a change, or fails itself.
pub fn try_rules(built: &Built, file: &Path) -> Result<ExitCode> {
    let plan = read(file)?;
    let modifiers: Arc<[AttachedModifier]> = built.modifiers()?.into();
    let runtime = tfwasm_protocol::runtime()?;
    let mut report = String::new();
    let mut has_failed = false;
    for resource in plan
        .resource_changes
        .iter()
        .filter(|it| it.mode == "managed")
    {
        let address = one_line(&resource.address);
        let change = resource
            .change
            .typed()
            .with_context(|| format!("cannot read the change to {address}"))?;
        let ruled = NativeResource::new(
            &resource.type_name,
            change.schema.clone(),
            modifiers.clone(),
        );
        let diagnostics = runtime.block_on(judge(&ruled, &change));
        for modifier in &*modifiers {
            let entries = modifier.journal.take().into_iter();
            for entry in
                entries.filter(|it| matches!(it.deed, Deed::Kept | Deed::Set | Deed::Replaced))
            {
                report += &format!(
                    "{address}: {} {} {}\n",
                    modifier.name,
                    verb(entry.deed),
                    one_line(&entry.place)
                );
            }
        }
        for diagnostic in diagnostics {
            has_failed |= diagnostic.is_error();
            let severity = if diagnostic.is_error() {
                "error"
            } else {
                "warning"
            };
            report += &format!(
                "{address}: {severity}: {}\n",
                one_line(&diagnostic.to_string())
            );
        }
    }
    if report.is_empty() {
        console::note("no rule does anything to this plan");
    }
    console::output(&report)?;
    Ok(if has_failed {
        ExitCode::FAILURE
    } else {
        ExitCode::SUCCESS
    })
}

fn read(file: &Path) -> Result<Plan> {
    let mut text = String::new();
    if file == "-" {
        std::io::stdin().read_to_string(&mut text)?;
    } else {
        text = files::read_text(file)?;
    }
    serde_json::from_str(text.trim_start_matches('\u{feff}')).with_context(|| {
        format!(
            "{} is not what `terraform show -json` prints for a saved plan",
            file.display()
        )
    })
}

async fn judge(resource: &NativeResource, change: &Change) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    if !change.planned.is_null() {
        let proposal = Proposal {
            config: &change.planned,
            prior: &change.prior,
            proposed: &change.planned,
            saved: &Private::default(),
        };
        let Ok(ruled) = resource.plan(change, proposal).await;
        diagnostics = ruled.diagnostics;
    }
    // A replacement that has a cause in the plan has been reviewed with it.
    if change.deletes && change.replace.is_empty() {
        diagnostics.extend(resource.review_delete(&change.prior).await);
    }
    diagnostics
}

/// A provider that plans whatever is proposed.
#[async_trait]
impl NativePlanner for Change {
    type Response = ();
    type Error = Infallible;

    async fn plan(&self, _: &Value, proposed: &Value) -> Result<NativePlan<()>, Infallible> {
        Ok(NativePlan {
            response: (),
            planned: Some(proposed.clone()),
            replace: self.replace.clone(),
            is_legacy: true,
        })
    }

    async fn validate(&self, _: &Value) -> Result<Vec<Diagnostic>, Infallible> {
        Ok(Vec::new())
    }
}
