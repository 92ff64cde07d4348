//! A real Gitea on loopback, and `curl` as the independent witness of what is in it.

use std::fs;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

use crate::daemon::{Daemon, write_certificates};
use crate::{Client, Test, Value, example, gitea};

/// Nothing here reaches beyond this machine or its own folder. Pages are short, so that three items need two.
const SETTINGS: &str = "
I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
[api]
DEFAULT_PAGING_NUM = 2
MAX_RESPONSE_ITEMS = 2
[actions]
ENABLED = false
[cron]
ENABLED = false
[cron.update_checker]
ENABLED = false
[database]
DB_TYPE = sqlite3
SQLITE_TIMEOUT = 20000
[indexer]
ISSUE_INDEXER_TYPE = db
[mirror]
ENABLED = false
[picture]
DISABLE_GRAVATAR = true
ENABLE_FEDERATED_AVATAR = false
[security]
INSTALL_LOCK = true
[webhook]
ALLOWED_HOST_LIST = loopback
[server]
HTTP_ADDR = 127.0.0.1
OFFLINE_MODE = true
START_SSH_SERVER = false
SSH_CREATE_AUTHORIZED_KEYS_FILE = false
CERT_FILE = ../server.pem
KEY_FILE = ../server.key
";

pub struct Server {
    pub url: String,
    /// A token of the administrator `ann`.
    pub token: String,
    _process: Daemon,
    folder: TempDir,
}

impl Server {
    /// `scheme` is `http` or `https`.
    pub fn start(scheme: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        write_certificates(folder.path());
        let settings = format!("{SETTINGS}PROTOCOL = {scheme}\n");
        fs::write(folder.path().join("app.ini"), settings).unwrap();

        stdout_of(&mut command(folder.path(), "migrate"));
        let created = stdout_of(&mut command(
            folder.path(),
            "admin user create --admin --username ann --email ann@example.com --random-password \
             --must-change-password=false --access-token",
        ));
        let token = created.split_whitespace().last().unwrap().to_owned();

        let (process, address) =
            Daemon::start(folder.path(), "Starting new Web server", |address| {
                command(folder.path(), &format!("web --port {}", address.port()))
            });
        Self {
            url: format!("{scheme}://{address}"),
            token,
            _process: process,
            folder,
        }
    }

    /// A test whose provider finds this server and the token in the environment. `ca.pem` is in its folder.
    pub fn test(&self, client: Client) -> Test {
        self.connect(client.test(example("gitea")))
    }

    pub fn connect(&self, tf: Test) -> Test {
        tf.write(
            "ca.pem",
            fs::read(self.folder.path().join("ca.pem")).unwrap(),
        );
        tf.env("GITEA_ENDPOINT", &self.url)
            .env("GITEA_TOKEN", &self.token)
    }

    #[track_caller]
    pub fn get(&self, path: &str) -> Value {
        self.send("GET", path, Value::Null)
    }

    /// Makes a request that must succeed.
    #[track_caller]
    pub fn send(&self, method: &str, path: &str, body: Value) -> Value {
        self.send_with_token(&self.token, method, path, body)
    }

    #[track_caller]
    pub fn send_with_token(&self, token: &str, method: &str, path: &str, body: Value) -> Value {
        let mut curl = Command::new("curl");
        curl.current_dir(&self.folder)
            .args("--disable --silent --show-error --fail --noproxy * --cacert ca.pem".split(' '))
            .args(["--user", &format!("ann:{token}"), "--request", method])
            .arg(format!("{}/api/v1{path}", self.url));
        if !body.is_null() {
            curl.args(["--header", "content-type: application/json"]);
            curl.args(["--data", &body.to_string()]);
        }
        serde_json::from_str(&stdout_of(&mut curl)).unwrap_or_default()
    }
}

/// Gitea needs `git`, which conda-forge installs beside it.
fn command(folder: &Path, arguments: &str) -> Command {
    let mut path = gitea().parent().unwrap().as_os_str().to_owned();
    path.push(":");
    path.push(std::env::var_os("PATH").unwrap_or_default());
    let mut command = Command::new(gitea());
    command
        .env("PATH", path)
        .env("HOME", folder)
        .arg("--work-path")
        .arg(folder)
        .arg("--config")
        .arg(folder.join("app.ini"))
        .args(arguments.split_whitespace());
    command
}

#[track_caller]
fn stdout_of(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {output:?}");
    String::from_utf8(output.stdout).unwrap()
}
