//! The hosts that `host/release` has built, each in a real package under the real client. `tests/slow` runs these,
//! with their folder in `TFWASM_HOSTS`.
//!
//! The client is always the one for this machine. It starts a script, which starts the host under its emulator.

mod windows;

use crate::{
    http::relay::{Authority, Relay},
    sandbox::{apply, echo, failed, trial, trial_with},
};
use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
    sync::LazyLock,
};
use tfwasm_tests::{Client, Provider, Test, json, root, tfwasm};

const ADDRESS: &str = "example.com/demo/acme";
const EXECUTABLE: &str = "terraform-provider-acme_v0.1.0";

fn hosts() -> PathBuf {
    env::var_os("TFWASM_HOSTS")
        .expect("TFWASM_HOSTS is not set: run `tests/slow platforms`")
        .into()
}

#[track_caller]
fn succeed(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let stdout = String::from_utf8_lossy(&output.stdout).into_owned();
    assert!(
        output.status.success(),
        "{command:?}: {stdout:.2000}{}",
        String::from_utf8_lossy(&output.stderr)
    );
    stdout
}

/// An empty folder that outlasts the test.
fn scratch(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR"))
        .join("platforms")
        .join(name);
    _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).unwrap();
    folder
}

fn unpack(platform: &str, folder: &Path) {
    static RELEASE: LazyLock<PathBuf> = LazyLock::new(|| {
        let out = scratch("release");
        let project = root().join("tests/guests/acme");
        succeed(
            Command::new(tfwasm())
                .arg("package")
                .arg(project)
                .arg("--hosts")
                .arg(hosts())
                .arg("--out")
                .arg(&out),
        );
        out
    });
    let zip = fs::File::open(RELEASE.join(format!("terraform-provider-acme_0.1.0_{platform}.zip")));
    zip::ZipArchive::new(zip.unwrap())
        .unwrap()
        .extract(folder)
        .unwrap();
}

/// A provider whose script runs `start`, with the platform's package in `$package`.
fn launched(name: &str, platform: &str, start: &str) -> Provider {
    let mirror = scratch(name);
    let package = mirror.join("package");
    unpack(platform, &package);
    let folder = mirror.join(ADDRESS).join("0.1.0/linux_amd64");
    fs::create_dir_all(&folder).unwrap();
    fs::write(
        mirror.join("script"),
        format!("#!/bin/sh\npackage='{}'\n{start}\n", package.display()),
    )
    .unwrap();
    // By another process, since one that this one forks could inherit the open file and keep it from running.
    succeed(
        Command::new("install")
            .arg(mirror.join("script"))
            .arg(folder.join(EXECUTABLE)),
    );
    Provider::from_mirror(mirror, ADDRESS, "0.1.0")
}

/// Applies, replans and destroys, with HTTPS, files, a trap and a timeout.
fn exercise(tf: &Test) {
    let api = echo();
    let authority = Authority::named("test");
    let server = Relay::tls(api.port, &authority, false);
    let provider = format!(
        "provider \"acme\" {{\n endpoint = \"{}\"\n ca = {}\n}}\n",
        server.url("https"),
        json!(authority.pem())
    );
    tf.write("shelf/a.txt", "a")
        .write("desk/old", "")
        .write("private/key", "CANARY");

    let good = provider
        + &trial(
            "good",
            &["GET /secure", "read shelf/a.txt", "write desk/new"],
        );
    tf.apply(&good)
        .has("acme_trial.good.results", json!(["/secure", "a", ""]));
    assert_eq!(tf.read("desk/new").unwrap(), "written");

    let bad = trial("trap", &["fault trap"])
        + &trial("deep", &["fault recursion"])
        + &trial("nosy", &["read shelf/../private/key"])
        + &trial_with(
            "slow",
            &["GET /id", "checkpoint", "fault loop"],
            r#"timeouts { create = "5s" }"#,
        );
    let outcome = apply(tf, good + &bad);
    failed(&outcome, "trap", &["Guest crashed"]);
    failed(&outcome, "deep", &["overflowed its stack"]);
    failed(&outcome, "nosy", &["tried to read"]);
    failed(&outcome, "slow", &["Guest timed out"]);
    outcome
        .never_prints("CANARY")
        .has("acme_trial.slow.results", json!(["/id"]));
    tf.destroy().deletes("acme_trial.good");
}

#[test]
#[ignore = "needs the hosts: tests/slow runs it"]
fn the_static_host_works() {
    let mirror = scratch("static");
    unpack(
        "linux_amd64",
        &mirror.join(ADDRESS).join("0.1.0/linux_amd64"),
    );
    for client in Client::BOTH {
        exercise(&client.test(Provider::from_mirror(&mirror, ADDRESS, "0.1.0")));
    }
}

#[test]
#[ignore = "needs the hosts: tests/slow runs it"]
fn the_static_host_starts_in_an_empty_root() {
    // The root has nothing but the package and a folder for the socket, which the client reaches through a link.
    let start = format!(
        r#"mkdir -p "$package$TMPDIR"; ln -sfn "$package$TMPDIR" "$TMPDIR"; exec unshare --map-root-user --root="$package" /{EXECUTABLE}"#
    );
    let start = format!("export TMPDIR=\"$PWD/sockets\"\n{start}");
    let tf = Client::Terraform.test(launched("empty-root", "linux_amd64", &start));
    tf.apply(trial("a", &["sleep 1"])).creates("acme_trial.a");
    tf.destroy().deletes("acme_trial.a");
}

#[test]
#[ignore = "needs the hosts: tests/slow runs it"]
fn the_arm64_host_works_under_qemu() {
    let start = format!(r#"exec qemu-aarch64-static "$package/{EXECUTABLE}""#);
    exercise(&Client::Terraform.test(launched("arm64", "linux_arm64", &start)));
    let version = succeed(
        Command::new("qemu-aarch64-static")
            .arg(hosts().join("linux_arm64/tfwasm"))
            .arg("--version"),
    );
    assert!(version.contains(env!("CARGO_PKG_VERSION")));
}
