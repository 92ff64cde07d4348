//! Several providers in one process.

use super::*;
use rustix::process::Signal;
use std::os::unix::fs::MetadataExt;
use tfwasm_tests::{
    Client, Value,
    mock::{Mock, Response},
};

pub const NOTE: &str = r#"resource "catalog_note" "a" { text = "a" }"#;

/// Keeps notes, each under its own text.
pub fn notes_api() -> Mock {
    let notes = Mutex::new(BTreeMap::<String, Value>::new());
    Mock::start(move |request| {
        let mut notes = notes.lock().unwrap();
        let id = request.path.trim_start_matches("/notes/");
        let text = request.json()["text"]
            .as_str()
            .unwrap_or_default()
            .to_owned();
        let note = match request.method.as_str() {
            "POST" => Some(
                notes
                    .entry(text.clone())
                    .or_insert(json!({ "id": text, "text": text }))
                    .clone(),
            ),
            "GET" => notes.get(id).cloned(),
            _ => notes.remove(id),
        };
        note.map_or(Response::new(404, ""), |note| Response::json(200, note))
    })
}

/// Two aliases, each with its own API and five notes.
struct Aliases([(&'static str, Mock); 2]);

impl Aliases {
    fn new() -> Self {
        Self(["east", "west"].map(|alias| (alias, notes_api())))
    }

    fn config(&self) -> String {
        let blocks = self.0.iter().map(|(alias, Mock { url, .. })| {
            format!(
                r#"
                provider "catalog" {{
                  alias    = "{alias}"
                  endpoint = "{url}"
                  token    = "token-of-{alias}"
                }}
                resource "catalog_note" "{alias}" {{
                  provider = catalog.{alias}
                  count    = 5
                  text     = "{alias}${{count.index}}"
                }}"#
            )
        });
        blocks.collect::<String>() + "\n"
    }

    fn stayed_apart(&self) {
        for (alias, api) in &self.0 {
            let requests = api.take_requests();
            assert_eq!(
                requests
                    .iter()
                    .filter(|request| request.method == "POST")
                    .count(),
                5
            );
            for request in requests {
                assert_eq!(
                    request.header("authorization").unwrap(),
                    format!("Bearer token-of-{alias}")
                );
                assert!(
                    request.path.contains(alias) || request.body.contains(alias),
                    "{alias} got {request:?}"
                );
            }
        }
    }
}

#[test]
fn one_process_applies_three_providers_and_two_aliases() {
    let folders = [CATALOG, LOAD, RANDOM].map(Folder::of);
    for client in Client::BOTH {
        let tf = client.test_without_provider();
        let aliases = Aliases::new();
        require(&tf, &["catalog", "load", "random"]);
        let others = r#"
            resource "random_pet" "a" {}
            resource "load_set" "a" { name = "${random_pet.a.id}-${catalog_note.west[4].id}" }"#;
        tf.config(aliases.config() + others);
        let mut run = tfwasm_in(root(), &["run"]);
        run.args(folders.iter().map(Folder::root)).arg("--");
        let said = wrapping(run, &tf.command(&["apply", "-auto-approve", "-no-color"])).succeeds();
        assert!(
            said.stdout.contains("12 added") && said.stdout.contains("-west4]"),
            "{}",
            said.stdout
        );
        aliases.stayed_apart();
    }
    let mut run = tfwasm_in(root(), &["run"]);
    run.args(folders.iter().map(Folder::root)).args([
        "--",
        "sh",
        "-c",
        "echo \"[$PPID, $TF_REATTACH_PROVIDERS]\"",
    ]);
    let (host, providers): (u32, BTreeMap<String, Value>) =
        serde_json::from_str(&run.succeeds().stdout).unwrap();
    assert_eq!(
        providers
            .values()
            .filter(|provider| provider["Pid"] == host)
            .count(),
        3,
        "{providers:?}"
    );
}

#[test]
fn aliases_stay_apart_while_one_host_serves_command_after_command() {
    let folder = Folder::of(CATALOG);
    let aliases = Aliases::new();
    let server = Server::start(&mut folder.tfwasm(&["serve"]));
    for client in Client::BOTH.into_iter().cycle().take(10) {
        let tf = server.test(client, &["catalog"]);
        tf.apply(aliases.config())
            .has("catalog_note.west[2].id", "west2");
        tf.destroy().deletes("catalog_note.east[4]");
        aliases.stayed_apart();
    }
}

#[test]
fn the_socket_is_private_and_goes_with_the_server() {
    let folder = Folder::of(LOAD);
    for signal in [Signal::INT, Signal::TERM] {
        let mut careless = Command::new("sh");
        careless.args(["-c", "umask 0; exec \"$@\"", "sh"]);
        let mut server = Server::start(&mut wrapping(careless, &folder.tfwasm(&["serve"])));
        let providers: Value = serde_json::from_str(&server.variable).unwrap();
        let socket = Path::new(
            providers["example.com/demo/load"]["Addr"]["String"]
                .as_str()
                .unwrap(),
        );
        let around = fs::metadata(socket.parent().unwrap()).unwrap();
        assert_eq!(
            (around.mode() & 0o777, around.uid()),
            (0o700, rustix::process::geteuid().as_raw())
        );

        server.process.signal(signal);
        assert!(server.process.0.wait().unwrap().success());
        assert!(!socket.parent().unwrap().exists());
    }
}

#[test]
fn two_providers_cannot_share_an_address() {
    Folder::of(LOAD)
        .tfwasm(&["run", ".", ".", "--", "true"])
        .fails_with("two providers have the address");
}

#[test]
fn watching_swaps_a_prebuilt_guest_and_keeps_the_last_good_one() {
    let folder = Folder::of(LOAD);
    let mut server = Server::start(&mut folder.tfwasm(&["serve", "--watch"]));
    let tf = server.test(Client::Terraform, &["load"]);
    let pet = "resource \"random_pet\" \"a\" { provider = load }";

    folder.write("load.wasm", "broken");
    assert!(
        server
            .wait_for("still serving the last good build")
            .contains("not a WebAssembly component")
    );
    tf.plan(r#"resource "load_set" "a" { name = "a" }"#)
        .creates("load_set.a");
    tf.try_plan(pet)
        .fails_with("does not support resource type");

    folder.write("load.wasm", component(RANDOM));
    server.wait_for("Swapped");
    tf.plan(pet).creates("random_pet.a");

    folder.manifest("renamed", "[[guest]]\nsource = \"load.wasm\"");
    server.wait_for("to serve another address, start again");
}
