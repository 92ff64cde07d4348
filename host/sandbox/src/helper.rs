//! Runs a credential helper: a program on the user's machine whose output is a secret.

use crate::grants::expand_home;
use anyhow::{Context, Result, ensure};
use std::{
    path::Path,
    process::{ExitStatus, Stdio},
};
use tfwasm_system::children::Background;
use tokio::{
    io::{AsyncRead, AsyncReadExt},
    process::Command,
};

/// How much a helper may write to stdout, and to stderr.
const OUTPUT_MIB: u64 = 1;

pub(crate) struct Finished {
    pub status: ExitStatus,
    pub stdout: String,
    pub stderr: String,
}

/// Runs a command that the caller has checked against the grants. Dropping the future ends it.
pub(crate) async fn run(command: &[String]) -> Result<Finished> {
    let mut helper = start(command)?;
    let stdout = helper.child.stdout.take().context("it has no stdout")?;
    let stderr = helper.child.stderr.take().context("it has no stderr")?;
    let (stdout, stderr) = tokio::try_join!(read(stdout), read(stderr))?;
    Ok(Finished {
        status: helper.child.wait().await?,
        stdout: String::from_utf8(stdout)
            .ok()
            .context("its output is not UTF-8")?,
        stderr: String::from_utf8_lossy(&stderr).into_owned(),
    })
}

/// Too much is an error and is not cut, since half a secret could not be masked.
async fn read(pipe: impl AsyncRead + Unpin) -> Result<Vec<u8>> {
    let limit = OUTPUT_MIB << 20;
    let mut bytes = Vec::new();
    pipe.take(limit + 1).read_to_end(&mut bytes).await?;
    ensure!(
        bytes.len() as u64 <= limit,
        "it wrote more than {OUTPUT_MIB} MiB"
    );
    Ok(bytes)
}

fn start(words: &[String]) -> Result<Background> {
    let (program, arguments) = words.split_first().context("the command is empty")?;
    let program = expand_home(Path::new(program)).context("the user has no home")?;
    let mut command = Command::new(program);
    command
        .args(arguments)
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    Background::start(&mut command).context("it could not be started")
}
