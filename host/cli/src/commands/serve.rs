//! `tfwasm run` and `tfwasm serve`: several providers in one process, which clients reattach to.

use super::{run::supervise, watch::Watched};
use crate::{build::cache::Cache, console};
use anyhow::{Context, Result};
use serde_json::{Map, Value as Json};
use std::{ffi::OsString, path::PathBuf, process::ExitCode, time::Duration};
use tfwasm_protocol::Reattach;
use tokio::{
    runtime::Runtime,
    signal::unix::{SignalKind, signal},
};

const BETWEEN_LOOKS: Duration = Duration::from_millis(200);

pub fn run(folders: &[PathBuf], command: &[OsString], cache: &Cache) -> Result<ExitCode> {
    let (runtime, reattach, _) = start(folders, cache)?;
    runtime.block_on(async {
        let status = supervise(&command[0], &command[1..], variable(&reattach)?).await;
        reattach.finish().await;
        status
    })
}

pub fn serve(folders: &[PathBuf], watch: bool, cache: &Cache) -> Result<()> {
    let (runtime, reattach, mut providers) = start(folders, cache)?;
    let (mut interrupts, mut terminations, mut hangups) = {
        let _inside = runtime.enter();
        (
            signal(SignalKind::interrupt())?,
            signal(SignalKind::terminate())?,
            signal(SignalKind::hangup())?,
        )
    };
    console::output(&format!(
        "{}='{}'\n",
        Reattach::VARIABLE,
        reattach.variable().replace('\'', "\\u0027")
    ))?;
    console::status(
        "Serving",
        "until Ctrl-C; export that line where the client runs",
    );
    let serving = runtime.spawn(async move {
        tokio::select! { _ = interrupts.recv() => {}, _ = terminations.recv() => {}, _ = hangups.recv() => {} }
        // Calls in flight get their time to record what they created, unless the user insists.
        tokio::select! { () = reattach.finish() => {}, _ = interrupts.recv() => {} }
    });
    while watch && !serving.is_finished() {
        std::thread::sleep(BETWEEN_LOOKS);
        providers
            .iter_mut()
            .for_each(|provider| provider.refresh(cache));
    }
    Ok(runtime.block_on(serving)?)
}

fn start(folders: &[PathBuf], cache: &Cache) -> Result<(Runtime, Reattach, Vec<Watched>)> {
    let providers = folders
        .iter()
        .map(|folder| Watched::build(folder, cache))
        .collect::<Result<Vec<_>>>()?;
    tfwasm_protocol::logging::init();
    let runtime = tfwasm_protocol::runtime()?;
    let _inside = runtime.enter();
    let mut reattach = Reattach::default();
    for provider in &providers {
        reattach.add(&provider.address().to_string(), provider.sessions())?;
    }
    Ok((runtime, reattach, providers))
}

/// Ours, and any that the caller had already set, such as a Go provider under a debugger.
fn variable(reattach: &Reattach) -> Result<String> {
    let Some(outer) = std::env::var(Reattach::VARIABLE)
        .ok()
        .filter(|outer| !outer.is_empty())
    else {
        return Ok(reattach.variable());
    };
    let mut all: Map<String, Json> = serde_json::from_str(&outer)
        .with_context(|| format!("{} is set, but not to a JSON object", Reattach::VARIABLE))?;
    all.append(&mut serde_json::from_str(&reattach.variable())?);
    Ok(Json::from(all).to_string())
}
