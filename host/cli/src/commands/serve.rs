//! `tfwasm run` and `tfwasm serve`: several providers in one process, which clients reattach to.

use super::{arguments::Served, supervise::supervise, watch::Watched};
use crate::{build::cache::Cache, console};
use anyhow::{Context, Result};
use serde_json::{Map, Value as Json};
use std::{ffi::OsString, process::ExitCode, time::Duration};
use tfwasm_protocol::{Reattach, logging};
use tokio::{
    signal::unix::{SignalKind, signal},
    task::JoinHandle,
};

const BETWEEN_LOOKS: Duration = Duration::from_millis(200);

pub fn run(served: &Served, command: &[OsString], cache: &Cache) -> Result<ExitCode> {
    let providers = build_all(served, cache)?;
    tfwasm_protocol::runtime()?.block_on(async {
        let reattach = listen(&providers)?;
        let status = supervise(&command[0], &command[1..], variable(&reattach)?).await;
        reattach.finish().await;
        status
    })
}

pub fn serve(served: &Served, watch: bool, cache: &Cache) -> Result<()> {
    let mut providers = build_all(served, cache)?;
    let runtime = tfwasm_protocol::runtime()?;
    let serving = runtime.block_on(async { serve_until_signal(listen(&providers)?) })?;
    while watch && !serving.is_finished() {
        std::thread::sleep(BETWEEN_LOOKS);
        for provider in &mut providers {
            provider.refresh(cache);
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
    }
    served
        .dirs
        .iter()
        .map(|folder| Watched::build(folder, cache))
        .collect()
}

fn listen(providers: &[Watched]) -> Result<Reattach> {
    let mut reattach = Reattach::default();
    for provider in providers {
        reattach.add(provider.address(), provider.responders())?;
    }
    Ok(reattach)
}

fn serve_until_signal(reattach: Reattach) -> Result<JoinHandle<()>> {
    let mut interrupts = signal(SignalKind::interrupt())?;
    let mut terminations = signal(SignalKind::terminate())?;
    let mut hangups = signal(SignalKind::hangup())?;
    // A quote in a path would end the shell's string, so it is written as JSON's escape.
    let value = reattach.variable().replace('\'', "\\u0027");
    console::output(&format!("{}='{value}'\n", Reattach::VARIABLE))?;
    console::status(
        "Serving",
        "until Ctrl-C; export that line where the client runs",
    );
    Ok(tokio::spawn(async move {
        tokio::select! {
            _ = interrupts.recv() => {}
            _ = terminations.recv() => {}
            _ = hangups.recv() => {}
        }
        // Calls in flight get their time to record what they created, unless the user insists.
        tokio::select! {
            () = reattach.finish() => {}
            _ = interrupts.recv() => {}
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
