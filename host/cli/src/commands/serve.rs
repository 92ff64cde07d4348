//! `tfwasm run` and `tfwasm serve`: several providers in one process, which clients reattach to.

use super::{arguments::Served, natives, summary, supervise::supervise, watch::Watched};
use crate::{build::cache::Cache, console};
use anyhow::{Context, Result};
use serde_json::{Map, Value as Json};
use std::{ffi::OsString, process::ExitCode, time::Duration};
use tfwasm_protocol::{Reattach, logging};
use tfwasm_system::{Signal, signals::Signals};
use tokio::{process::Command, task::JoinHandle};

const BETWEEN_LOOKS: Duration = Duration::from_millis(200);

pub fn run(served: &Served, words: &[OsString], explain: bool, cache: &Cache) -> Result<ExitCode> {
    let manifests = build_all(served, cache)?;
    let status = tfwasm_protocol::runtime()?.block_on(async {
        let reattach = listen(&manifests, !natives::is_init(words), cache)?;
        let mut command = Command::new(&words[0]);
        command
            .args(&words[1..])
            .env(Reattach::VARIABLE, variable(&reattach)?);
        let status = supervise(command).await;
        reattach.finish().await;
        status
    });
    for manifest in &manifests {
        summary::print(&manifest.modifiers(), explain);
    }
    status
}

pub fn serve(served: &Served, watch: bool, cache: &Cache) -> Result<()> {
    let mut manifests = build_all(served, cache)?;
    let runtime = tfwasm_protocol::runtime()?;
    let serving =
        runtime.block_on(async { serve_until_signal(listen(&manifests, true, cache)?) })?;
    while watch && !serving.is_finished() {
        std::thread::sleep(BETWEEN_LOOKS);
        for manifest in &mut manifests {
            manifest.refresh(cache);
        }
    }
    Ok(runtime.block_on(serving)?)
}

fn build_all(served: &Served, cache: &Cache) -> Result<Vec<Watched>> {
    if served.debug {
        #[expect(unsafe_code, reason = "the process has no other thread yet")]
        unsafe {
            std::env::set_var("TFWASM_DEBUG", "1");
        }
        logging::init(logging::Reader::Developer);
    } else {
        logging::init(logging::Reader::Client);
        logging::use_clients_file();
    }
    served
        .dirs
        .iter()
        .map(|folder| Watched::build(folder, cache))
        .collect()
}

fn listen(manifests: &[Watched], with_natives: bool, cache: &Cache) -> Result<Reattach> {
    let mut reattach = Reattach::default();
    for watched in manifests {
        let manifest = &watched.built.manifest;
        if manifest.provider.is_some() {
            reattach.add(watched.address(), watched.responders())?;
        }
        if with_natives && !manifest.natives.is_empty() {
            natives::listen(manifest, watched.modifiers(), cache, &mut reattach)?;
        }
    }
    Ok(reattach)
}

fn serve_until_signal(reattach: Reattach) -> Result<JoinHandle<()>> {
    let mut signals = Signals::listen()?;
    // A quote in a path would end the shell's string, so it is written as JSON's escape.
    let value = reattach.variable().replace('\'', "\\u0027");
    console::output(&format!("{}='{value}'\n", Reattach::VARIABLE))?;
    console::status(
        "Serving",
        "until Ctrl-C; export that line where the client runs",
    );
    Ok(tokio::spawn(async move {
        signals.next().await;
        // Calls in flight get their time to record what they created, unless the user insists.
        let insists = async { while signals.next().await != Signal::Interrupt {} };
        tokio::select! {
            () = reattach.finish() => {}
            () = insists => {}
        }
    }))
}

/// Ours, and any that the caller had already set, such as a Go provider under a debugger.
fn variable(reattach: &Reattach) -> Result<String> {
    let outer = std::env::var(Reattach::VARIABLE).unwrap_or_default();
    if outer.is_empty() {
        return Ok(reattach.variable());
    }
    let mut all: Map<String, Json> = serde_json::from_str(&outer)
        .with_context(|| format!("{} is set, but not to a JSON object", Reattach::VARIABLE))?;
    all.append(&mut serde_json::from_str(&reattach.variable())?);
    Ok(Json::from(all).to_string())
}
