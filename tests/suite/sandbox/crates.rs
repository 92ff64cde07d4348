//! What docs/crates.md says: other people's crates in a guest, against a real PostgreSQL.

use super::*;
use rustix::process::{Pid, Signal, kill_process};
use std::{
    fs,
    net::TcpListener,
    os::unix::{fs::chown, process::CommandExt},
    process::{Child, Command, Stdio},
};
use tempfile::TempDir;
use tfwasm_tests::{postgresql, tfwasm};

const PASSWORD: &str = "correct-horse";

/// A server on loopback and on a socket, with an empty table `notes`. It ends when dropped.
struct Postgres {
    server: Child,
    folder: TempDir,
    port: u16,
}

impl Postgres {
    fn start() -> Self {
        let folder = tempfile::tempdir().unwrap();
        if is_root() {
            chown(&folder, Some(NOBODY), Some(NOBODY)).unwrap();
        }
        fs::write(folder.path().join("password"), PASSWORD).unwrap();
        succeed(program(&folder, "initdb").args([
            "--username=postgres",
            "--pwfile=password",
            "--auth=scram-sha-256",
            "--encoding=UTF8",
            "--no-sync",
        ]));
        let port = TcpListener::bind("127.0.0.1:0")
            .unwrap()
            .local_addr()
            .unwrap()
            .port();
        let server = program(&folder, "postgres")
            .args(["-F", "-h", "127.0.0.1", "-p", &port.to_string(), "-k"])
            .arg(folder.path())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let postgres = Self {
            server,
            folder,
            port,
        };
        eventually("PostgreSQL answers", || {
            postgres.psql("SELECT 1").output().unwrap().status.success()
        });
        postgres.sql("CREATE TABLE notes (name text PRIMARY KEY, text text)");
        postgres
    }

    fn psql(&self, sql: &str) -> Command {
        let mut psql = program(&self.folder, "psql");
        psql.args([
            "-XAt",
            "-h",
            "127.0.0.1",
            "-p",
            &self.port.to_string(),
            "-U",
            "postgres",
            "-c",
            sql,
        ])
        .env("PGPASSWORD", PASSWORD);
        psql
    }

    fn sql(&self, sql: &str) -> String {
        succeed(&mut self.psql(sql))
    }

    fn socket(&self) -> String {
        format!("{}/.s.PGSQL.{}", self.folder.path().display(), self.port)
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        _ = kill_process(Pid::from_child(&self.server), Signal::INT);
        _ = self.server.wait();
    }
}

/// PostgreSQL will not run as root.
fn program(folder: &TempDir, name: &str) -> Command {
    let mut command = Command::new(postgresql(name));
    command
        .current_dir(folder)
        .env_clear()
        .envs([("PGDATA", "data"), ("TZ", "GMT")]);
    if is_root() {
        command.uid(NOBODY).gid(NOBODY);
    }
    command
}

#[track_caller]
fn succeed(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {output:?}");
    String::from_utf8(output.stdout).unwrap().trim().into()
}

fn crates_provider(settings: &str) -> String {
    format!("provider \"crates\" {{\n password = \"{PASSWORD}\"\n {settings}\n}}\n")
}

#[test]
fn the_postgres_crates_work_over_tcp_and_a_socket() {
    let postgres = Postgres::start();
    let over_tcp = crates_provider(&format!("addresses = [\"127.0.0.1:{}\"]", postgres.port));
    let over_socket = crates_provider(&format!("socket = {:?}", postgres.socket()));
    let note = |text: &str| {
        format!("resource \"crates_note\" \"a\" {{\n name = \"a\"\n text = {text}\n}}\n")
    };
    // Larger than any buffer on the way.
    let long = r#"format("%1000000s", "é")"#;

    for (client, provider) in Client::BOTH.into_iter().zip([&over_tcp, &over_socket]) {
        let tf = client.test(guest("crates"));
        tf.apply(provider.clone() + &note("\"one\""))
            .has_no_warnings();
        assert_eq!(postgres.sql("SELECT name, text FROM notes"), "a|one");
        postgres.sql("UPDATE notes SET text = 'drifted'");
        tf.replan().updates("crates_note.a");
        tf.apply(provider.clone() + &note(long));
        assert_eq!(postgres.sql("SELECT length(text) FROM notes"), "1000000");
        tf.destroy();
        assert_eq!(postgres.sql("SELECT count(*) FROM notes"), "0");
    }

    let query = format!(
        "data \"crates_query\" \"a\" {{\n sql = \"SELECT upper('async')\"\n \
         database = \"hostaddr=127.0.0.1 port={} user=postgres password={PASSWORD}\"\n}}\n",
        postgres.port
    );
    let tf = Client::Terraform.test(guest("crates"));
    tf.apply(over_tcp + &query)
        .has("data.crates_query.a.answer", "ASYNC");
    tf.try_plan(over_socket + &query)
        .fails_with("tried to connect to 127.0.0.1");
}

#[test]
fn ureq_works_over_a_tcp_grant() {
    let api = echo();
    let config = crates_provider(&format!("addresses = [\"127.0.0.1:{}\"]", api.port))
        + &format!(
            "data \"crates_page\" \"a\" {{ url = \"{}/page\" }}\n",
            api.url
        );
    let tf = Client::Terraform.test(guest("crates"));
    tf.apply(config).has("data.crates_page.a.body", "/page");
}

/// A crate with no dependency to download, and what `tfwasm inspect` prints of building it.
fn build(files: &[(&str, &str)], dependencies: &str, variables: &[(&str, &str)]) -> String {
    let tf = Client::Terraform.test_without_provider();
    let package = "[package]\nname = \"a\"\nedition = \"2024\"\n[lib]\ncrate-type = [\"cdylib\"]\n[workspace]\n";
    tf.write(
        "Cargo.toml",
        format!("{package}[dependencies]\n{dependencies}"),
    );
    for (file, contents) in files {
        tf.write(file, contents);
    }
    let mut command = Command::new(tfwasm());
    command.arg("inspect").arg(tf.path(""));
    command
        .env_remove("RUSTFLAGS")
        .env_remove("CARGO_ENCODED_RUSTFLAGS");
    let output = command.envs(variables.iter().copied()).output().unwrap();
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn the_build_adds_tokios_flag_to_the_authors_own() {
    let source = (
        "src/lib.rs",
        "#[cfg(all(tokio_unstable, mine))] compile_error!(concat!(\"both\", \" flags\"));",
    );
    for (config, variables) in [
        ("", &[("RUSTFLAGS", "--cfg mine")][..]),
        ("build.rustflags = \"--cfg mine\"", &[]),
        (
            "target.wasm32-wasip2.rustflags = [\"--cfg\", \"mine\"]",
            &[],
        ),
        (
            "target.'cfg(target_os = \"wasi\")'.rustflags = [\"--cfg\", \"mine\"]",
            &[],
        ),
    ] {
        let printed = build(&[source, (".cargo/config.toml", config)], "", variables);
        assert!(printed.contains("both flags"), "{config}: {printed}");
    }
}

#[test]
fn the_build_explains_a_crate_that_is_known_to_fail() {
    let files = [
        ("src/lib.rs", ""),
        (
            "stand-in/Cargo.toml",
            "package = { name = \"reqwest\", edition = \"2024\" }",
        ),
        ("stand-in/src/lib.rs", "compile_error!(\"unsupported\");"),
    ];
    let printed = build(&files, "reqwest = { path = \"stand-in\" }", &[]);
    assert!(
        printed.contains("reqwest does not build for WASI"),
        "{printed}"
    );
    let printed = build(&[("src/lib.rs", "oops")], "", &[]);
    assert!(
        printed.contains("could not build") && !printed.contains("reqwest"),
        "{printed}"
    );
}
