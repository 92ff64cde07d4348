//! Real servers that a test runs on loopback.

use std::fs::{self, File};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::path::Path;
use std::process::{Child, Command};
use std::thread;
use std::time::Duration;

use rcgen::{
    BasicConstraints, CertificateParams, CertifiedIssuer, DistinguishedName, DnType, IsCa, KeyPair,
};

/// A server's process. It is killed if dropped.
pub struct Daemon(Child);

impl Daemon {
    /// Runs a server in `folder` on a free address, and waits until it has logged `ready` and takes connections.
    pub fn start(
        folder: &Path,
        ready: &str,
        command: impl Fn(SocketAddr) -> Command,
    ) -> (Self, SocketAddr) {
        let log_path = folder.join("log.txt");
        let read_log = || fs::read_to_string(&log_path).unwrap();
        // Another test may take the port before the server does.
        for _ in 0..5 {
            let address = free_address();
            let log = File::create(&log_path).unwrap();
            let mut command = command(address);
            command.current_dir(folder);
            command.stdout(log.try_clone().unwrap()).stderr(log);
            let mut daemon = Self(command.spawn().unwrap());
            while daemon.0.try_wait().unwrap().is_none() {
                if read_log().contains(ready) && TcpStream::connect(address).is_ok() {
                    return (daemon, address);
                }
                thread::sleep(Duration::from_millis(20));
            }
        }
        panic!("the server did not start: {}", read_log());
    }
}

impl Drop for Daemon {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

fn free_address() -> SocketAddr {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.local_addr().unwrap()
}

/// Writes `ca.pem`, and a `.pem` and `.key` for each of `server` and `client`. None has a common name.
pub fn write_certificates(folder: &Path) {
    let named = |name: &str| {
        let mut params = CertificateParams::new(["127.0.0.1".to_owned()]).unwrap();
        params.distinguished_name = DistinguishedName::new();
        params
            .distinguished_name
            .push(DnType::OrganizationName, name);
        params
    };
    let write = |file: &str, pem: String| fs::write(folder.join(file), pem).unwrap();
    let mut authority = named("authority");
    authority.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    let authority = CertifiedIssuer::self_signed(authority, KeyPair::generate().unwrap()).unwrap();
    write("ca.pem", authority.pem());
    for name in ["server", "client"] {
        let key = KeyPair::generate().unwrap();
        let certificate = named(name).signed_by(&key, &authority).unwrap();
        write(&format!("{name}.pem"), certificate.pem());
        write(&format!("{name}.key"), key.serialize_pem());
    }
}
