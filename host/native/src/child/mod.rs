//! A native provider's process.

mod output;

use crate::{client::Client, failure::Failure, package::Package};
use anyhow::{Context, Result, anyhow};
use bytes::Bytes;
use std::{process::Stdio, time::Duration};
use tempfile::TempDir;
use tfwasm_protocol::{Channel, Invitation, Reattach};
use tfwasm_system::{children::Tether, sockets};
use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, BufReader},
    process::{self, ChildStdout, Command},
    sync::watch,
    time::timeout,
};
use tokio_util::sync::{CancellationToken, DropGuard};
use tonic::{Code, Status, Streaming};

// As long as a client waits.
const TO_START: Duration = Duration::from_secs(60);
const TO_END: Duration = Duration::from_secs(2);

/// What it has started may keep its stderr open after it has ended.
const FOR_LAST_WORDS: Duration = Duration::from_millis(200);

/// Dropping it kills the process.
pub struct Child {
    channel: Channel,
    life: Life,
}

struct Life {
    name: String,
    /// How it has ended, and its last words.
    ending: watch::Receiver<Option<String>>,
    kill: DropGuard,
}

impl Child {
    pub async fn start(address: &str, package: &Package, client: &Client) -> Result<Self> {
        let invitation = Invitation::new()?;
        let socket_folder = sockets::folder()?;
        let executable = package.executable()?;
        let inherited = client.environment.iter().filter(|(name, _)| {
            *name != Reattach::VARIABLE && !name.to_string_lossy().starts_with("PLUGIN_")
        });
        let mut process = Command::new(&executable)
            .current_dir(&client.folder)
            .env_clear()
            .envs(inherited)
            .envs(invitation.environment())
            .env("PLUGIN_UNIX_SOCKET_DIR", socket_folder.path())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .kill_on_drop(true)
            .spawn()
            .with_context(|| format!("Cannot run {}", executable.display()))?;
        let stdout = process.stdout.take().context("It has no stdout")?;
        let life = Life::watch(address, process, socket_folder)?;

        let connected = timeout(TO_START, connect(invitation, stdout)).await;
        match connected.unwrap_or_else(|_| Err(anyhow!("it gave no handshake in time"))) {
            Ok(channel) => {
                tokio::spawn(output::log_printing(address.to_owned(), channel.clone()));
                Ok(Self { channel, life })
            }
            Err(error) => match life.ending().await {
                Some(ending) => Err(anyhow!("It did not start: {error:#}. It {ending}")),
                None => Err(error.context("It did not start")),
            },
        }
    }

    pub fn speaks_protocol_5(&self) -> bool {
        self.channel.speaks_protocol_5
    }

    /// `call` is a name in protocol 6, such as `ReadResource`.
    pub async fn call(&self, call: &str, requests: Vec<Bytes>) -> Result<Responses<'_>, Failure> {
        let method = if self.speaks_protocol_5() {
            format!("/tfplugin5.Provider/{}", name_in_protocol_5(call))
        } else {
            format!("/tfplugin6.Provider/{call}")
        };
        match self.channel.call(&method, requests).await {
            Ok(messages) => Ok(Responses {
                child: self,
                messages,
            }),
            Err(status) => Err(self.explain(status).await),
        }
    }

    /// For a call with one request and one response.
    pub async fn ask(&self, call: &str, request: Bytes) -> Result<Bytes, Failure> {
        let mut responses = self.call(call, vec![request]).await?;
        let response = responses.next().await?;
        // Reading to the end shows a failure there, and spares the provider a cancellation.
        match (response, responses.next().await?) {
            (Some(response), None) => Ok(response),
            _ => Err(Failure::Status(Status::internal(
                "the provider did not give one answer",
            ))),
        }
    }

    /// Waits until it is gone.
    pub async fn end(&self) {
        let mut ending = self.life.ending.clone();
        let politely = async {
            self.channel.ask_to_end().await;
            _ = ending.wait_for(Option::is_some).await;
        };
        _ = timeout(TO_END, politely).await;
        self.life.kill.token().cancel();
        self.life.ending().await;
    }

    async fn explain(&self, status: Status) -> Failure {
        let is_its_own =
            status.code() != Code::Unavailable && std::error::Error::source(&status).is_none();
        if is_its_own && status.code() != Code::Internal {
            return Failure::Status(status);
        }
        match self.life.ending().await {
            Some(ending) => Failure::new(
                "The provider has crashed",
                format!("{} {ending}", self.life.name),
            ),
            None => Failure::Status(status),
        }
    }
}

pub struct Responses<'a> {
    child: &'a Child,
    messages: Streaming<Bytes>,
}

impl Responses<'_> {
    pub async fn next(&mut self) -> Result<Option<Bytes>, Failure> {
        match self.messages.message().await {
            Ok(message) => Ok(message),
            Err(status) => Err(self.child.explain(status).await),
        }
    }
}

impl Life {
    fn watch(address: &str, mut process: process::Child, socket_folder: TempDir) -> Result<Self> {
        let tether =
            Tether::new(&process, socket_folder.path()).context("Cannot tie it to this process")?;
        let stderr = process.stderr.take().context("It has no stderr")?;
        let (last_words, read_last_words) = watch::channel(String::new());
        let logging = tokio::spawn(output::log_stderr(address.to_owned(), stderr, last_words));
        let (ended, ending) = watch::channel(None);
        let kill = CancellationToken::new();
        let killed = kill.clone();
        tokio::spawn(async move {
            if killed.run_until_cancelled(process.wait()).await.is_none() {
                _ = process.start_kill();
            }
            let status = process.wait().await;
            drop((tether, socket_folder));
            _ = timeout(FOR_LAST_WORDS, logging).await;
            let status = status.map_or_else(|error| error.to_string(), |status| status.to_string());
            let report = format!("has ended with {status}.\n\n{}", *read_last_words.borrow());
            ended.send_replace(Some(report.trim_end().to_owned()));
        });
        Ok(Self {
            name: address.into(),
            ending,
            kill: kill.drop_guard(),
        })
    }

    /// None if it goes on running.
    async fn ending(&self) -> Option<String> {
        let mut ending = self.ending.clone();
        let ended = timeout(TO_END, ending.wait_for(Option::is_some)).await;
        ended.ok()?.ok()?.clone()
    }
}

async fn connect(invitation: Invitation, stdout: ChildStdout) -> Result<Channel> {
    let mut stdout = BufReader::new(stdout);
    let mut handshake = String::new();
    (&mut stdout)
        .take(1 << 16)
        .read_line(&mut handshake)
        .await?;
    tokio::spawn(async move { tokio::io::copy_buf(&mut stdout, &mut tokio::io::sink()).await });
    invitation.connect(&handshake).await
}

/// The messages of these calls are the same in both protocols, but for the schema.
fn name_in_protocol_5(call: &str) -> &str {
    match call {
        "GetProviderSchema" => "GetSchema",
        "ValidateProviderConfig" => "PrepareProviderConfig",
        "ValidateResourceConfig" => "ValidateResourceTypeConfig",
        "ValidateDataResourceConfig" => "ValidateDataSourceConfig",
        "ConfigureProvider" => "Configure",
        "StopProvider" => "Stop",
        same => same,
    }
}
