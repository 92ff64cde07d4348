//! A real etcd on loopback, and `etcdctl` as the independent witness of what is in it.

use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command, Output, Stdio};
use std::time::Duration;
use std::{fs, thread};

use rcgen::{
    BasicConstraints, CertificateParams, CertifiedIssuer, DistinguishedName, DnType, IsCa, KeyPair,
};
use tempfile::TempDir;
use tfwasm_tests::{Client, Test, etcd, example};

pub const ROOT_PASSWORD: &str = "root-CANARY";

pub struct Server {
    pub url: String,
    process: Child,
    folder: TempDir,
    /// What `etcdctl` needs to get in.
    flags: Vec<String>,
}

impl Server {
    pub fn start() -> Self {
        Self::with(|_| "")
    }

    /// `flags` may name the files of [`certificates`], in the folder that it is given.
    pub fn with<'a>(flags: impl FnOnce(&TempDir) -> &'a str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let flags = flags(&folder);
        let tls = flags.contains("--cert-file");
        // Another test may take the port before etcd does.
        for _ in 0..5 {
            let address = TcpListener::bind("127.0.0.1:0")
                .unwrap()
                .local_addr()
                .unwrap();
            let url = format!("{}://{address}", if tls { "https" } else { "http" });
            let mut command = Command::new(etcd());
            command.args([
                "--listen-client-urls",
                &url,
                "--advertise-client-urls",
                &url,
            ]);
            command.args("--listen-peer-urls http://127.0.0.1:0 --bcrypt-cost 4".split(' '));
            command
                .args("--heartbeat-interval 20 --election-timeout 200".split(' '))
                .args(flags.split_whitespace());
            let log = fs::File::create(folder.path().join("log")).unwrap();
            let mut process = command
                .current_dir(&folder)
                .stdout(Stdio::null())
                .stderr(log)
                .spawn()
                .unwrap();
            let serving = || {
                fs::read_to_string(folder.path().join("log"))
                    .unwrap()
                    .contains("client requests on")
            };
            while process.try_wait().unwrap().is_none() {
                if serving() && TcpStream::connect(address).is_ok() {
                    let flags = if tls {
                        "--cacert=ca.pem --cert=client.pem --key=client.key"
                    } else {
                        ""
                    };
                    return Self {
                        url,
                        process,
                        folder,
                        flags: flags.split_whitespace().map(Into::into).collect(),
                    };
                }
                thread::sleep(Duration::from_millis(20));
            }
        }
        panic!(
            "etcd did not start: {}",
            fs::read_to_string(folder.path().join("log")).unwrap()
        );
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
        use std::io::Write;
        let mut stream = TcpStream::connect(self.url.trim_start_matches("http://")).unwrap();
        stream.write_all(b"GET /metrics HTTP/1.0\r\n\r\n").unwrap();
        let (metrics, name) = (
            std::io::read_to_string(stream).unwrap(),
            format!("started_total{{grpc_method={method:?}"),
        );
        metrics
            .lines()
            .find(|line| line.contains(&name))
            .unwrap()
            .rsplit(' ')
            .next()
            .unwrap()
            .parse()
            .unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

/// Writes `ca.pem`, and a `.pem` and `.key` for each of `server` and `client`. None has a common name.
pub fn certificates(folder: &TempDir) {
    let named = |name: &str| {
        let mut params = CertificateParams::new(["127.0.0.1".to_owned()]).unwrap();
        params.distinguished_name = DistinguishedName::new();
        params
            .distinguished_name
            .push(DnType::OrganizationName, name);
        params
    };
    let write = |file: &str, pem: String| fs::write(folder.path().join(file), pem).unwrap();
    let mut authority = named("authority");
    authority.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    let authority = CertifiedIssuer::self_signed(authority, KeyPair::generate().unwrap()).unwrap();
    write("ca.pem", authority.pem());
    for name in ["server", "client"] {
        let key = KeyPair::generate().unwrap();
        write(
            &format!("{name}.pem"),
            named(name).signed_by(&key, &authority).unwrap().pem(),
        );
        write(&format!("{name}.key"), key.serialize_pem());
    }
}
