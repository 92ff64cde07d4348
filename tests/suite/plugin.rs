//! The provider process: how it starts, whom it admits, and how it ends.

use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

use rustix::process::{Signal, kill_process};
use tfwasm_protocol::plugin::COOKIE;
use tfwasm_tests::grpc::{
    Certificate, Channel, Plugin, decode, encode, errors, frame, plugin_command, wire,
};
use tfwasm_tests::mock::{Mock, Response};
use tfwasm_tests::{Client, example, json};

use crate::features;

const ONE: &str = r#"resource "load_set" "a" { name = "a" }"#;

fn load() -> Command {
    plugin_command(&example("load").package())
}

fn with_tls() -> Plugin {
    Plugin::start(&mut load(), Some(Certificate::generate()))
}

async fn is_served(channel: &Channel) -> bool {
    let schema = channel.rpc().get_provider_schema(wire::Empty {}).await;
    schema.is_ok_and(|schema| schema.get_ref().resources.contains_key("load_set"))
}

async fn ends_cleanly(mut plugin: Plugin) {
    assert!(plugin.exit().await.success());
    assert!(
        !Path::new(&plugin.socket).parent().unwrap().exists(),
        "{} was left behind",
        plugin.socket
    );
}

fn eventually(what: &str, holds: impl Fn() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !holds() {
        assert!(Instant::now() < deadline, "expected that {what}");
        thread::sleep(Duration::from_millis(20));
    }
}

/// An orphan stays in the process table until something reaps it.
fn has_ended(pid: &str) -> bool {
    fs::read_to_string(format!("/proc/{pid}/status"))
        .map_or(true, |status| status.contains("zombie"))
}

#[tokio::test]
async fn only_the_holder_of_the_announced_certificate_is_admitted() {
    let announced = Certificate::generate();
    let plugin = Plugin::start(&mut load(), Some(announced.clone()));
    for stranger in [
        Some(Certificate::generate()),
        Some(announced.with_another_key()),
        None,
    ] {
        if let Ok(channel) = plugin.connect_as(stranger.as_ref()).await {
            assert!(!is_served(&channel).await, "admitted {stranger:?}");
        }
    }
    assert!(
        !is_served(&Channel::open(&plugin.socket).await.unwrap()).await,
        "admitted plain text"
    );
    assert!(is_served(&plugin.connect().await).await);
}

#[test]
fn the_socket_is_in_a_directory_that_only_the_user_can_enter() {
    let plugin = with_tls();
    let directory = Path::new(&plugin.socket)
        .parent()
        .unwrap()
        .metadata()
        .unwrap();
    assert_eq!(directory.permissions().mode() & 0o777, 0o700);
}

#[test]
fn a_long_or_missing_tmpdir_and_an_unusable_home_do_not_stop_a_plan() {
    let folder = tempfile::tempdir().unwrap();
    let [long, piped, read_only] =
        ["x".repeat(150), "a|b".into(), "home".into()].map(|name| folder.path().join(name));
    [&long, &piped, &read_only]
        .into_iter()
        .for_each(|path| fs::create_dir(path).unwrap());
    fs::set_permissions(&read_only, fs::Permissions::from_mode(0o500)).unwrap();
    let missing = folder.path().join("missing");
    for client in Client::BOTH {
        let tf = client.test(example("load"));
        for (name, path) in [
            ("TMPDIR", &long),
            ("TMPDIR", &missing),
            ("TMPDIR", &piped),
            ("HOME", &missing),
            ("HOME", &read_only),
        ] {
            let output = tf
                .config(ONE)
                .command(&["plan", "-no-color"])
                .env(name, path)
                .output()
                .unwrap();
            assert!(
                String::from_utf8_lossy(&output.stdout).contains("1 to add"),
                "{name}={path:?}: {output:?}"
            );
        }
    }
    assert_eq!(long.read_dir().unwrap().count(), 0);
}

#[tokio::test]
async fn shutdown_is_answered_and_ends_the_process_though_the_connection_stays_open() {
    let plugin = with_tls();
    let channel = plugin.connect().await;
    assert_eq!(channel.shutdown().await.unwrap().len(), 1);
    ends_cleanly(plugin).await;
}

/// grpc-go closes a connection that has had no open call for 30 minutes, and logs a stream's end.
#[test]
fn the_clients_stdio_stream_stays_open_while_the_provider_is_in_use() {
    for client in Client::BOTH {
        let tf = client.test(example("load")).env("TF_LOG", "trace");
        let log = tf.config(ONE).run(&["plan"]).succeeds().output();
        let mut endings = log
            .lines()
            .filter(|line| line.contains("stopping recv loop"));
        assert!(endings.clone().count() > 0, "{log}");
        assert_eq!(endings.find(|line| line.contains("Unimplemented")), None);
    }
}

#[tokio::test]
async fn an_unknown_method_is_declined() {
    let plugin = with_tls();
    let channel = plugin.connect().await;
    let declined = channel.raw("tfplugin6.Provider/Other", frame(&[])).await;
    assert_eq!(
        declined.unwrap_err().to_string(),
        r#"gRPC status Some("12")"#
    );
    assert!(is_served(&channel).await);
}

#[tokio::test]
async fn ctrl_c_is_left_to_the_client() {
    let plugin = with_tls();
    plugin.signal(Signal::INT);
    let channel = plugin.connect().await;
    plugin.signal(Signal::INT);
    assert!(is_served(&channel).await);
}

#[tokio::test]
async fn a_request_to_terminate_removes_the_socket() {
    for signal in [Signal::TERM, Signal::HUP] {
        let plugin = with_tls();
        let channel = plugin.connect().await;
        assert!(is_served(&channel).await);
        plugin.signal(signal);
        ends_cleanly(plugin).await;
    }
}

#[tokio::test]
async fn a_request_to_terminate_lets_a_create_in_flight_answer() {
    let plugin = features::start();
    let provider = plugin.pid();
    let api = Mock::start(move |_| {
        kill_process(provider, Signal::TERM).unwrap();
        thread::sleep(Duration::from_millis(200));
        Response::json(200, json!({}))
    });
    let mut rpc =
        features::configure(plugin.connect().await.rpc(), json!({"endpoint": api.url})).await;
    let type_name = "features_login".into();
    let prior_state = encode(json!(null));
    let config = encode(json!({}));
    let create = wire::ApplyRequest {
        type_name,
        prior_state,
        planned_state: config.clone(),
        config,
        ..Default::default()
    };
    let created = rpc
        .apply_resource_change(create)
        .await
        .unwrap()
        .into_inner();
    assert!(
        decode(&created.new_state).is_object() && api.requests().len() == 1,
        "{created:?}"
    );
    ends_cleanly(plugin).await;
}

#[tokio::test]
async fn a_provider_that_cannot_load_says_so_in_a_diagnostic() {
    let folder = tempfile::tempdir().unwrap();
    let executable = load().get_program().to_owned();
    let alone = folder.path().join("terraform-provider-load");
    // A copy made by this process could still be open in a child that another test is starting.
    assert!(
        Command::new("cp")
            .arg(executable)
            .arg(alone)
            .status()
            .unwrap()
            .success()
    );
    let plugin = Plugin::start(&mut plugin_command(folder.path()), None);
    let schema = plugin
        .connect()
        .await
        .rpc()
        .get_provider_schema(wire::Empty {})
        .await
        .unwrap();
    assert!(
        errors(&schema.get_ref().diagnostics).starts_with("Cannot start the provider"),
        "{schema:?}"
    );
}

#[tokio::test]
async fn the_process_ends_when_the_client_hangs_up() {
    let plugin = with_tls();
    assert!(is_served(&plugin.connect().await).await);
    ends_cleanly(plugin).await;
}

#[test]
fn the_process_ends_when_its_parent_dies_before_connecting() {
    let mut parent = Command::new("sh");
    parent
        .args(["-c", r#""$0" & wait"#])
        .arg(load().get_program())
        .env(COOKIE.0, COOKIE.1);
    let mut plugin = Plugin::start(&mut parent, None);
    let provider =
        fs::read_to_string(format!("/proc/{0}/task/{0}/children", plugin.process.id())).unwrap();
    plugin.process.kill().unwrap();
    plugin.process.wait().unwrap();
    eventually("the provider ends", || has_ended(provider.trim()));
    assert!(!Path::new(&plugin.socket).exists());
}

#[test]
fn a_killed_client_leaves_no_process_or_socket() {
    for client in Client::BOTH {
        let sockets = tempfile::tempdir().unwrap();
        let tf = client.test(example("load")).env("TMPDIR", sockets.path());
        tf.config(
            r#"resource "load_set" "a" {
                 name = "a"
                 provisioner "local-exec" {
                   command = "cat /proc/$PPID/task/*/children > children; ls $TMPDIR/*/ > sockets; kill -9 $PPID"
                 }
               }"#,
        );
        tf.run(&["apply", "-auto-approve"]);
        assert_eq!(tf.read("sockets").unwrap(), "plugin\n");
        let children = tf.read("children").unwrap();
        assert_eq!(
            children.split_whitespace().count(),
            2,
            "the provider and the provisioner"
        );
        eventually("the provider ends", || {
            children.split_whitespace().all(has_ended)
        });
        let ours = |entry: &fs::DirEntry| entry.file_name().to_string_lossy().starts_with("tfwasm");
        assert_eq!(
            sockets
                .path()
                .read_dir()
                .unwrap()
                .flatten()
                .filter(ours)
                .count(),
            0
        );
    }
}

#[tokio::test]
async fn logs_are_json_lines_at_the_level_that_the_client_shows() {
    for (variables, shown) in [
        (&[][..], false),
        (&[("TF_LOG", "TRACE")], true),
        (&[("TF_LOG", "json")], true),
        (&[("TF_LOG", "info")], false),
        (&[("TF_LOG", "trace"), ("TF_LOG_PROVIDER", "off")], false),
        (&[("TF_LOG", "error"), ("TF_LOG_PROVIDER", "trace")], true),
        (&[("TF_LOG", "trace"), ("TF_LOG_PROVIDER", "")], true),
        (&[("TF_LOG_CORE", "trace")], false),
    ] {
        let mut plugin = Plugin::start(
            load()
                .envs(variables.iter().copied())
                .stderr(Stdio::piped()),
            None,
        );
        plugin.connect().await.shutdown().await.unwrap();
        let log = std::io::read_to_string(plugin.process.stderr.take().unwrap()).unwrap();
        assert_eq!(!log.is_empty(), shown, "{variables:?}: {log}");
        for line in log
            .lines()
            .map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap())
        {
            assert_eq!(line["@level"], "trace");
            assert!(line["@message"].as_str().unwrap().contains("Shutdown"));
            let shape = line["@timestamp"]
                .as_str()
                .unwrap()
                .replace(|c: char| c.is_ascii_digit(), "0");
            assert_eq!(shape, "0000-00-00T00:00:00.000000Z");
        }
    }
}

#[test]
fn the_client_reads_our_log_lines_as_structured() {
    for client in Client::BOTH {
        let tf = client.test(example("load")).env("TF_LOG_PROVIDER", "trace");
        let log = tf
            .config(ONE)
            .run(&["plan"])
            .succeeds()
            .never_prints("@message")
            .output();
        let line = log
            .lines()
            .find(|line| line.contains("/tfplugin6.Provider/PlanResourceChange"))
            .unwrap();
        assert!(
            line.contains("[TRACE] provider.terraform-provider-load"),
            "{line}"
        );
    }
}

#[test]
fn clients_can_turn_tls_off() {
    let tf = Client::Terraform
        .test(example("load"))
        .env("TF_DISABLE_PLUGIN_TLS", "1");
    tf.plan(ONE).creates("load_set.a");
}

#[test]
fn a_handshake_that_cannot_work_says_why_where_the_client_will_show_it() {
    for (name, value, cause) in [
        ("PLUGIN_PROTOCOL_VERSIONS", "4,5", "Terraform 1.0 or later"),
        ("PLUGIN_CLIENT_CERT", "?", "not a certificate"),
    ] {
        let output = load().env(name, value).output().unwrap();
        assert!(
            !output.status.success() && String::from_utf8_lossy(&output.stdout).contains(cause),
            "{output:?}"
        );
    }
}
