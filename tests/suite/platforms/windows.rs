//! Under Wine, whose prefix `tests/slow` has made ready.

use super::*;
use crate::sandbox::{eventually, provider};
use std::{
    net::TcpStream,
    sync::{Arc, Barrier},
};
use tfwasm_protocol::plugin::COOKIE;
use tfwasm_tests::mock::{Mock, Response};

fn acme() -> Test {
    static PROVIDER: LazyLock<Provider> = LazyLock::new(|| {
        launched(
            "windows",
            "windows_amd64",
            &format!(r#"exec wine "$package/{EXECUTABLE}.exe""#),
        )
    });
    Client::Terraform.test(PROVIDER.clone())
}

/// How Wine names a file of this machine.
fn on_drive_z(path: &Path) -> String {
    format!("Z:{}", path.display()).replace('/', "\\")
}

fn go_program(name: &str) -> PathBuf {
    let built = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}.exe"));
    let mut go = Command::new("go");
    go.args(["build", "-buildvcs=false", "-o"])
        .arg(&built)
        .env("GOOS", "windows");
    succeed(go.current_dir(root().join("tests/go-natives").join(name)));
    built
}

static CLIENT: LazyLock<PathBuf> = LazyLock::new(|| go_program("client"));

#[test]
#[ignore = "needs the hosts: tests/slow runs it"]
fn the_host_works() {
    exercise(&acme());
}

#[test]
#[ignore = "needs the hosts: tests/slow runs it"]
fn file_grants_hold_with_drive_letters_backslashes_and_any_case() {
    let tf = acme();
    tf.write("shelf/é b/a.txt", "a")
        .write("note.txt", "note")
        .write("given/b.txt", "b")
        .write("desk/old", "");
    tf.write("private/key", "CANARY")
        .write("shelf-next-door/key", "CANARY");
    let here = on_drive_z(&tf.path("").canonicalize().unwrap());
    let block = format!(
        "provider \"acme\" {{ folder = {} }}\n",
        json!(format!(r"{}\GIVEN", here.to_lowercase()))
    );

    let allowed = [
        format!(r"read {here}\shelf\é b\a.txt"),
        format!(
            "read {}/SHELF/É B/A.TXT",
            here.replace('\\', "/").to_uppercase()
        ),
        r"read .\Shelf\..\shelf\é b\a.txt".into(),
        "read NOTE.txt".into(),
        format!(r"read {here}\given\b.txt"),
        r"write DESK\new".into(),
    ];
    let steps = allowed.each_ref().map(String::as_str);
    tf.apply(block.clone() + &trial("good", &steps)).has(
        "acme_trial.good.results",
        json!(["a", "a", "a", "note", "b", ""]),
    );
    assert!(tf.path("desk/new").exists());

    let refused = [
        format!(r"read {here}\private\key"),
        format!(r"read \\?\{here}\shelf\..\private\key"),
        r"read shelf\..\PRIVATE\key".into(),
        r"read shelf/..\private/key".into(),
        r"read SHELF-next-door\key".into(),
        r"read note.txt:stream".into(),
        r"write shelf\new".into(),
    ];
    let trials = refused
        .iter()
        .enumerate()
        .map(|(index, step)| trial(&format!("t{index}"), &[step]));
    let outcome = apply(&tf, block + &trials.collect::<String>()).never_prints("CANARY");
    for index in 0..refused.len() {
        failed(&outcome, &format!("t{index}"), &["was refused"]);
    }
}

#[test]
#[ignore = "needs the hosts: tests/slow runs it"]
fn ctrl_c_loses_nothing() {
    let interrupted = Arc::new(Barrier::new(2));
    let held = interrupted.clone();
    let api = Mock::start(move |_| {
        held.wait();
        Response::new(200, "made")
    });
    let tf = acme();
    tf.config(provider(&api, "") + &trial("a", &["POST /", "checkpoint", "sleep 3600000"]));
    let running = tf.spawn(&["apply", "-auto-approve", "-json"]);
    api.wait_until(|requests| !requests.is_empty());
    // Wine turns the signal into the console's event.
    running.interrupt();
    std::thread::sleep(std::time::Duration::from_millis(500));
    interrupted.wait();
    running.wait().has("acme_trial.a.results", json!(["made"]));
}

#[test]
#[ignore = "needs the hosts: tests/slow runs it"]
fn without_tls_a_stranger_is_refused() {
    // To Wine, the real client is no process of this user.
    let tf = acme()
        .env("TF_DISABLE_PLUGIN_TLS", "1")
        .env("TF_LOG_PROVIDER", "warn");
    tf.try_plan(trial("a", &[]))
        .fails_with("Failed to load plugin schemas")
        .prints("not from a process of this user");
}

#[test]
#[ignore = "needs the hosts: tests/slow runs it"]
fn the_host_ends_with_its_client() {
    let package = scratch("abandoned");
    unpack("windows_amd64", &package);
    let host = on_drive_z(&package.join(format!("{EXECUTABLE}.exe")));
    let handshake = succeed(
        Command::new("wine")
            .arg(&*CLIENT)
            .args(["abandon", &host])
            .env(COOKIE.0, COOKIE.1),
    );
    let address = handshake
        .strip_prefix("1|6|tcp|")
        .unwrap()
        .split('|')
        .next()
        .unwrap();
    assert!(address.starts_with("127.0.0.1:"));
    // The host looks for its client only while nothing else happens.
    std::thread::sleep(std::time::Duration::from_secs(3));
    eventually("the host has ended", || {
        TcpStream::connect(address).is_err()
    });
}

#[test]
#[ignore = "needs the hosts: tests/slow runs it"]
fn the_command_installs_serves_and_stands_in_front_of_a_native_provider() {
    let folder = scratch("command café");
    let inspected = succeed(
        Command::new(tfwasm())
            .arg("inspect")
            .arg(root().join("example-guests/load")),
    );
    let component = inspected
        .lines()
        .find_map(|line| line.strip_prefix("  file"))
        .unwrap();
    fs::copy(component.trim(), folder.join("load.wasm")).unwrap();
    let manifest = r#"
        provider = { address = "example.com/demo/load", version = "0.1.0" }
        guest = [{ source = "load.wasm" }]
        native = [{ address = "example.com/demo/farm" }]
    "#;
    fs::write(folder.join("tfwasm.toml"), manifest).unwrap();
    fs::write(
        folder.join(".terraform.lock.hcl"),
        "provider \"example.com/demo/farm\" {\r\n version = \"0.1.0\"\r\n}\r\n",
    )
    .unwrap();
    let farm = folder.join(".terraform/providers/example.com/demo/farm/0.1.0/windows_amd64");
    fs::create_dir_all(&farm).unwrap();
    fs::copy(
        go_program("modern"),
        farm.join("terraform-provider-farm.exe"),
    )
    .unwrap();

    let tfwasm = |arguments: &[&str]| {
        let mut command = Command::new("wine");
        command
            .arg(hosts().join("windows_amd64/tfwasm.exe"))
            .args(arguments)
            .current_dir(&folder);
        succeed(
            command
                .env("TFWASM_CACHE_DIR", "cache")
                .env("FARM_API", "."),
        )
    };
    tfwasm(&["install", "--mirror", "mirror"]);
    let installed = folder.join("mirror/example.com/demo/load/0.1.0/windows_amd64");
    fs::write(installed.join("stray"), "").unwrap();
    tfwasm(&["install", "--mirror", "mirror"]);
    assert!(
        installed
            .join("terraform-provider-load_v0.1.0.exe")
            .exists()
            && !installed.join("stray").exists()
    );

    let client = on_drive_z(&CLIENT);
    assert!(
        tfwasm(&["run", "--", &client, "schema", "example.com/demo/load"]).contains("load_set")
    );
    let schema = tfwasm(&["run", "--", &client, "schema", "example.com/demo/farm"]);
    assert!(schema.contains("farm_barn"), "{schema:.1000}");

    // Wine makes an access list of a folder's mode.
    let cached = folder.join("cache/native");
    assert!(fs::read_dir(&cached).unwrap().count() > 0);
    fs::remove_dir_all(&cached)
        .and_then(|()| fs::create_dir(&cached))
        .unwrap();
    succeed(Command::new("chmod").arg("777").arg(&cached));
    assert!(
        tfwasm(&["run", "--", &client, "schema", "example.com/demo/farm"]).contains("farm_barn")
    );
    assert_eq!(fs::read_dir(&cached).unwrap().count(), 0);
}
