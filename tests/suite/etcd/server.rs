//! A real etcd on loopback, and `etcdctl` as the independent witness of what is in it.

use std::fs;
use std::io::{self, Write};
use std::net::TcpStream;
use std::process::{Command, Output};

use tempfile::TempDir;
use tfwasm_tests::daemon::Daemon;
use tfwasm_tests::{Client, Test, etcd, example};

pub const ROOT_PASSWORD: &str = "root-CANARY";

pub struct Server {
    pub url: String,
    _process: Daemon,
    folder: TempDir,
    /// What `etcdctl` needs to get in.
    flags: Vec<String>,
}

impl Server {
    pub fn start() -> Self {
        Self::with(|_| "")
    }

    /// `flags` may name the files of `write_certificates`, in the folder that it is given.
    pub fn with<'a>(flags: impl FnOnce(&TempDir) -> &'a str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let flags = flags(&folder);
        let uses_tls = flags.contains("--cert-file");
        let (scheme, ctl_flags) = if uses_tls {
            (
                "https",
                "--cacert=ca.pem --cert=client.pem --key=client.key",
            )
        } else {
            ("http", "")
        };
        let (process, address) =
            Daemon::start(folder.path(), "serving client traffic", |address| {
                let url = format!("{scheme}://{address}");
                let mut command = Command::new(etcd());
                command
                    .args(["--listen-client-urls", &url])
                    .args(["--advertise-client-urls", &url])
                    .args(["--listen-peer-urls", "http://127.0.0.1:0"])
                    .args(
                        "--bcrypt-cost 4 --heartbeat-interval 20 --election-timeout 200".split(' '),
                    )
                    .args(flags.split_whitespace());
                command
            });
        Self {
            url: format!("{scheme}://{address}"),
            _process: process,
            folder,
            flags: ctl_flags.split_whitespace().map(Into::into).collect(),
        }
    }

    pub fn with_authentication(mut self) -> Self {
        self.ctl(&format!("user add root:{ROOT_PASSWORD}"));
        self.ctl("user grant-role root root");
        self.ctl("auth enable");
        self.flags.push(format!("--user=root:{ROOT_PASSWORD}"));
        self
    }

    /// A test whose provider finds this server, and root's login, in the environment.
    pub fn test(&self, client: Client) -> Test {
        let test = client.test(example("etcd")).env("ETCD_ENDPOINT", &self.url);
        test.env("ETCD_USERNAME", "root")
            .env("ETCD_PASSWORD", ROOT_PASSWORD)
    }

    /// The same, for use in a shell.
    pub fn ctl_command(&self) -> String {
        format!(
            "{} --endpoints {} {}",
            etcd().with_file_name("etcdctl").display(),
            self.url,
            self.flags.join(" ")
        )
    }

    pub fn try_ctl(&self, arguments: &str) -> Output {
        let command = format!("{} {arguments}", self.ctl_command());
        Command::new("sh")
            .args(["-c", &command])
            .current_dir(&self.folder)
            .output()
            .unwrap()
    }

    #[track_caller]
    pub fn ctl(&self, arguments: &str) -> String {
        let output = self.try_ctl(arguments);
        assert!(output.status.success(), "etcdctl {arguments}: {output:?}");
        String::from_utf8_lossy(&output.stdout).trim().into()
    }

    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.folder.path().join(file)).unwrap()
    }

    /// How many calls of a gRPC method the server has begun.
    pub fn calls(&self, method: &str) -> usize {
        let mut stream = TcpStream::connect(self.url.trim_start_matches("http://")).unwrap();
        stream.write_all(b"GET /metrics HTTP/1.0\r\n\r\n").unwrap();
        let metrics = io::read_to_string(stream).unwrap();
        let name = format!("grpc_server_started_total{{grpc_method={method:?}");
        let line = metrics.lines().find(|line| line.starts_with(&name));
        let (_, count) = line.unwrap().rsplit_once(' ').unwrap();
        count.parse().unwrap()
    }
}
