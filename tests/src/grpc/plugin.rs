//! A provider process, started as a client starts it.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use base64::{Engine, engine::general_purpose::STANDARD_NO_PAD};
use rustix::process::{Pid, Signal, kill_process};
use rustls::{ClientConfig, RootCertStore, sign::SingleCertAndKey};
use tfwasm_protocol::plugin::COOKIE;
use tokio::net::UnixStream;
use tokio_rustls::TlsConnector;

use super::{Certificate, Channel};

/// The command that runs the executable in a provider's package, as a client would but without TLS.
pub fn plugin_command(package: &Path) -> Command {
    let files = package
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let executable = files.filter(|path| {
        path.file_name()
            .unwrap()
            .to_string_lossy()
            .starts_with("terraform-provider-")
    });
    let mut command = Command::new(executable.min().expect("the package has no executable"));
    command
        .env(COOKIE.0, COOKIE.1)
        .env("PLUGIN_PROTOCOL_VERSIONS", "5,6")
        .env_remove("TF_LOG");
    command
}

/// Dropping it ends the process.
pub struct Plugin {
    pub process: Child,
    pub socket: String,
    client: Option<Certificate>,
    server: Vec<u8>,
}

impl Plugin {
    /// Starts the process and reads its handshake. TLS works with our host alone, as ring cannot verify a Go server.
    pub fn start(command: &mut Command, client: Option<Certificate>) -> Self {
        command.envs(
            client
                .iter()
                .map(|certificate| ("PLUGIN_CLIENT_CERT", certificate.pem())),
        );
        let mut process = command
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut line = String::new();
        BufReader::new(process.stdout.as_mut().unwrap())
            .read_line(&mut line)
            .unwrap();
        match line.trim_end().split('|').collect::<Vec<_>>()[..] {
            ["1", "6", "unix", socket, "grpc", server] => Self {
                process,
                socket: socket.into(),
                client,
                server: STANDARD_NO_PAD.decode(server).unwrap(),
            },
            _ => panic!(
                "not a handshake: {line:?}; the process ended with {:?}",
                process.wait()
            ),
        }
    }

    /// Connects as the client that was announced.
    pub async fn connect(&self) -> Channel {
        let channel = match &self.client {
            Some(client) => self.connect_as(Some(client)).await,
            None => Channel::open(&self.socket).await,
        };
        channel.unwrap()
    }

    /// Connects with TLS. A refusal may show only at the first call.
    pub async fn connect_as(&self, client: Option<&Certificate>) -> Result<Channel> {
        let mut roots = RootCertStore::empty();
        roots.add(self.server.clone().into())?;
        #[expect(deprecated, reason = "ring is what the host uses")]
        let builder =
            ClientConfig::builder_with_provider(rustls::crypto::ring::default_provider().into());
        let builder = builder
            .with_safe_default_protocol_versions()?
            .with_root_certificates(roots);
        let mut config = match client {
            Some(client) => builder
                .with_client_cert_resolver(Arc::new(SingleCertAndKey::from(client.certified()))),
            None => builder.with_no_client_auth(),
        };
        config.alpn_protocols = vec![b"h2".into()];
        let stream = UnixStream::connect(&self.socket).await?;
        Channel::over(
            TlsConnector::from(Arc::new(config))
                .connect("localhost".try_into()?, stream)
                .await?,
        )
        .await
    }

    pub fn pid(&self) -> Pid {
        Pid::from_child(&self.process)
    }

    pub fn signal(&self, signal: Signal) {
        kill_process(self.pid(), signal).unwrap();
    }

    /// Waits for the process to end by itself.
    pub async fn exit(&mut self) -> ExitStatus {
        let deadline = Instant::now() + Duration::from_secs(60);
        loop {
            if let Some(status) = self.process.try_wait().unwrap() {
                return status;
            }
            assert!(Instant::now() < deadline, "the provider is still running");
            tokio::time::sleep(Duration::from_millis(5)).await;
        }
    }
}

impl Drop for Plugin {
    fn drop(&mut self) {
        if matches!(self.process.try_wait(), Ok(None)) {
            _ = self.process.kill();
            _ = self.process.wait();
            _ = std::fs::remove_file(&self.socket);
            // Our host keeps its socket in a directory of its own.
            if let Some(directory) = self.socket.strip_suffix("/plugin") {
                _ = std::fs::remove_dir(directory);
            }
        }
    }
}
