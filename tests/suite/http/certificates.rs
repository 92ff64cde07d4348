//! Which certificates are accepted. Those that people make with OpenSSL are made with it, and served by it.

use super::{
    relay::{Authority, Relay},
    *,
};
use std::{
    fs,
    io::{BufRead, BufReader},
    process::{Child, Command, Stdio},
};
use tempfile::TempDir;
use tfwasm_tests::openssl;

const P256: &str = "-newkey ec -pkeyopt ec_paramgen_curve:P-256";
const P521: &str = "-newkey ec -pkeyopt ec_paramgen_curve:P-521";
const LOOPBACK: &str = "-addext subjectAltName=IP:127.0.0.1";
const LEAF: &str = "-addext basicConstraints=CA:FALSE";

/// A folder of certificates `NAME.pem`, each with its key in `NAME.key`.
struct Certificates(TempDir);

impl Certificates {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn openssl(&self, arguments: &str) -> Command {
        let mut command = Command::new(openssl());
        command
            .args(arguments.split_whitespace())
            .current_dir(&self.0);
        command
    }

    fn make(&self, name: &str, options: &[&str]) {
        let options = options.join(" ");
        let arguments = format!(
            "req -x509 -nodes -subj /CN={name} -out {name}.pem -keyout {name}.key {options}"
        );
        let output = self.openssl(&arguments).output().unwrap();
        assert!(output.status.success(), "{output:?}");
    }

    fn read(&self, file: &str) -> String {
        fs::read_to_string(self.0.path().join(file)).unwrap()
    }

    fn describe(&self, name: &str) -> String {
        let output = self.openssl(&format!("x509 -text -in {name}.pem")).output();
        String::from_utf8(output.unwrap().stdout).unwrap()
    }

    fn ca(&self, name: &str) -> String {
        setting("ca", self.read(&format!("{name}.pem")))
    }

    fn serve(&self, name: &str, options: &str) -> Server {
        let arguments =
            format!("s_server -accept 127.0.0.1:0 -www -cert {name}.pem -key {name}.key {options}");
        let mut command = self.openssl(&arguments);
        let command = command.stdout(Stdio::piped()).stderr(Stdio::null());
        let mut server = Server {
            process: command.spawn().unwrap(),
            url: String::new(),
        };
        let mut lines = BufReader::new(server.process.stdout.as_mut().unwrap()).lines();
        let address = lines.find_map(|line| line.ok()?.strip_prefix("ACCEPT ").map(String::from));
        server.url = format!("https://{}", address.expect("openssl listens"));
        server
    }
}

struct Server {
    process: Child,
    url: String,
}

impl Server {
    #[track_caller]
    fn accepts(&self, tf: Test, settings: &str) {
        assert_eq!(probe(&tf, &self.url, settings, ["status /"]), ["200"]);
    }

    #[track_caller]
    fn is_refused(&self, settings: &str, reason: &str) {
        assert_failed(&hello(&web(), &self.url, settings), reason);
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

#[test]
fn a_server_is_trusted_through_the_system_or_a_private_ca_and_not_otherwise() {
    let api = echo();
    let authority = Authority::named("ours");
    let front = Relay::tls(api.port, &authority, false);
    let endpoint = front.url("https");
    let ours = authority.pem();
    let theirs = Authority::named("theirs").pem();
    let with =
        |roots: &str, settings: &str| hello(&with_system_roots(web(), roots), &endpoint, settings);

    assert_failed(&with(&theirs, ""), "UnknownIssuer");
    assert_failed(&with(&ours, &setting("ca", &theirs)), "UnknownIssuer");
    assert_failed(
        &with(&ours, &setting("ca", "nonsense")),
        "the CA is not a certificate in PEM",
    );
    assert!(api.requests().is_empty());
    assert_eq!(with(&ours, ""), "/hello");
    let as_windows_saves_it = format!("\u{feff}{}", ours.replace('\n', "\r\n"));
    assert_eq!(with(&theirs, &setting("ca", as_windows_saves_it)), "/hello");
}

#[test]
fn a_self_signed_certificate_is_trusted_as_itself_and_no_other_is() {
    let folder = Certificates::new();
    folder.make("server", &["-newkey rsa:2048", LOOPBACK]);
    let server = folder.serve("server", "");
    let pem = folder.read("server.pem");
    let ca = folder.ca("server");
    server.accepts(web(), &ca);
    server.accepts(with_system_roots(web(), &pem), "");

    // The same subject and name, with another key.
    folder.make("server", &["-newkey rsa:2048", LOOPBACK]);
    folder.serve("server", "").is_refused(&ca, "BadSignature");
}

#[test]
fn an_issued_certificate_may_call_itself_a_ca() {
    let folder = Certificates::new();
    folder.make("root", &[P256]);
    folder.make("stranger", &[P256]);
    folder.make("server", &[P256, LOOPBACK, "-CA root.pem -CAkey root.key"]);
    assert!(folder.describe("server").contains("CA:TRUE"));
    let server = folder.serve("server", "");
    server.accepts(web(), &folder.ca("root"));
    server.is_refused(&folder.ca("stranger"), "UnknownIssuer");
    folder.make("root", &[P256]);
    server.is_refused(&folder.ca("root"), "BadSignature");
}

#[test]
fn a_trusted_certificate_still_needs_its_name_and_dates() {
    let folder = Certificates::new();
    for (options, reason) in [
        (
            &["-addext subjectAltName=DNS:other.test"][..],
            "not valid for name",
        ),
        (
            &[
                LOOPBACK,
                "-not_before 20010101000000Z -not_after 20020101000000Z",
            ],
            "Expired",
        ),
        (
            &[
                LOOPBACK,
                "-not_before 20980101000000Z -not_after 20990101000000Z",
            ],
            "NotValidYet",
        ),
    ] {
        folder.make("server", &[&[P256], options].concat());
        folder
            .serve("server", "")
            .is_refused(&folder.ca("server"), reason);
    }
}

#[test]
fn a_servers_own_certificate_is_trusted_without_its_issuer_and_p521_works() {
    let folder = Certificates::new();
    folder.make("root", &[P521]);
    folder.make(
        "server",
        &[P521, LOOPBACK, LEAF, "-CA root.pem -CAkey root.key"],
    );
    folder
        .serve("server", "-tls1_3")
        .accepts(web(), &folder.ca("server"));
    for options in ["-tls1_3 -groups P-521", "-tls1_2"] {
        folder
            .serve("server", options)
            .accepts(web(), &folder.ca("root"));
    }
    folder.make("root", &[P521]);
    folder
        .serve("server", "")
        .is_refused(&folder.ca("root"), "BadSignature");
}

#[test]
fn a_client_certificate_may_be_x509_v1_or_p521_and_must_fit_its_key() {
    let folder = Certificates::new();
    folder.make("root", &[P256, LOOPBACK]);
    let issued = "-CA root.pem -CAkey root.key";
    folder.make("old", &[P256, issued, "-x509v1 -config /dev/null"]);
    folder.make("p521", &[P521, issued, LEAF]);
    assert!(folder.describe("old").contains("Version: 1 "));

    let server = folder.serve(
        "root",
        "-tls1_2 -Verify 1 -verify_return_error -CAfile root.pem",
    );
    let identity = |certificate: &str, key: &str| {
        let certificate = setting("certificate", folder.read(certificate));
        folder.ca("root") + &certificate + &setting("key", folder.read(key))
    };
    server.is_refused(&folder.ca("root"), "TLS failed");
    server.is_refused(
        &identity("old.pem", "p521.key"),
        "not the client certificate's",
    );
    server.accepts(web(), &identity("old.pem", "old.key"));
    server.accepts(web(), &identity("p521.pem", "p521.key"));
}

#[test]
fn a_server_name_is_asked_for_and_checked() {
    let folder = Certificates::new();
    folder.make("default", &[P256, LOOPBACK]);
    folder.make("named", &[P256, "-addext subjectAltName=DNS:api.test"]);
    let server = folder.serve(
        "default",
        "-servername api.test -cert2 named.pem -key2 named.key",
    );
    server.accepts(
        web(),
        &(folder.ca("named") + &setting("server_name", "api.test")),
    );
    let other = folder.ca("default") + &setting("server_name", "other.test");
    server.is_refused(&other, "not valid for name");
}

#[test]
fn checking_is_off_only_when_the_user_asks() {
    let folder = Certificates::new();
    folder.make("server", &[P256, "-x509v1 -config /dev/null"]);
    for version in ["-tls1_2", "-tls1_3"] {
        folder
            .serve("server", version)
            .accepts(web(), "insecure = true");
    }

    let api = echo();
    let front = Relay::tls(api.port, &Authority::named("theirs"), false);
    for settings in ["", "insecure = false"] {
        let outcome = run_probe(
            &web(),
            &front.url("https"),
            settings,
            &["unchecked /", "GET /"],
        );
        let outcome = outcome.warns("`insecure = true` in the provider block");
        assert_failed(
            &outcome.string("data.web_probe.it.results[0]"),
            "Unusable TLS settings",
        );
        assert_failed(
            &outcome.string("data.web_probe.it.results[1]"),
            "UnknownIssuer",
        );
    }
    assert!(api.requests().is_empty());
}
