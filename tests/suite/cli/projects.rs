//! Projects that `tfwasm new` starts, built by cargo with nothing of this repository but the executable.

use super::*;
use std::{env, sync::MutexGuard};
use tfwasm_tests::Client;

/// A new project. It lies in the same place in every run, so that cargo compiles only what has changed.
struct Project {
    folder: PathBuf,
    _turn: MutexGuard<'static, ()>,
}

impl Project {
    fn new(arguments: &[&str], name: &str) -> Self {
        static TURN: Mutex<()> = Mutex::new(());
        let _turn = TURN.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        let fresh = Folder::empty();
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR"))
            .join("mes créations")
            .join(name);
        fresh.tfwasm(&["new", name]).args(arguments).succeeds();
        let mut wanted = files(&fresh.path(name));
        assert!(
            !wanted
                .values()
                .any(|text| String::from_utf8_lossy(text).contains(&*root().to_string_lossy()))
        );
        // The versions that we test with, instead of today's latest.
        wanted.insert(
            "Cargo.lock".into(),
            fs::read(root().join("Cargo.lock")).unwrap(),
        );

        fs::create_dir_all(&folder).unwrap();
        for (path, old) in files(&folder) {
            match wanted.get(&path) {
                Some(new) if *new == old => drop(wanted.remove(&path)),
                _ => fs::remove_file(folder.join(path)).unwrap(),
            }
        }
        let project = Self { folder, _turn };
        wanted
            .iter()
            .for_each(|(path, bytes)| project.write(path, bytes));
        project
    }

    fn write(&self, path: impl AsRef<Path>, contents: impl AsRef<[u8]>) {
        let path = self.folder.join(path);
        fs::create_dir_all(path.parent().unwrap())
            .and(fs::write(path, contents))
            .unwrap();
    }

    fn command(&self, program: impl AsRef<OsStr>, arguments: &[&str]) -> Command {
        let mut command = Command::new(program);
        command
            .args(arguments)
            .current_dir(&self.folder)
            .stdin(Stdio::null());
        command
            .env("CARGO_TARGET_DIR", self.folder.with_file_name("target"))
            .env("CARGO_PROFILE_DEV_DEBUG", "false");
        command
            .env("TFWASM", tfwasm())
            .env("TFWASM_CLIENT", Client::Terraform.path());
        command
            .env("CHECKPOINT_DISABLE", "1")
            .env("TF_CLI_CONFIG_FILE", "/dev/null");
        command
    }

    fn passes_its_test(&self) {
        let said = self.command("cargo", &["test"]).succeeds();
        assert!(
            said.stdout.contains("1 passed") && !said.stderr.contains("warning: `"),
            "{said:?}"
        );
    }

    fn apply(&self, client: Client) -> Command {
        let mut command = self.command(tfwasm(), &["run", "--"]);
        command
            .arg(client.path())
            .args(["-chdir=examples", "apply", "-auto-approve", "-no-color"]);
        command
    }
}

#[test]
fn a_new_provider_passes_its_test_and_applies_untouched() {
    let project = Project::new(&[], "my-notes");
    project.passes_its_test();
    assert!(
        project
            .apply(Client::OpenTofu)
            .succeeds()
            .stdout
            .contains("message = \"Hello, world!\"")
    );
    project.command(tfwasm(), &["docs"]).succeeds();
    let page = fs::read_to_string(project.folder.join("docs/resources/greeting.md")).unwrap();
    assert!(page.contains("## Example Usage"), "{page}");
}

#[test]
fn a_new_modifier_passes_its_test_and_applies_untouched() {
    let project = Project::new(&["--modifier"], "ceiling");
    project.passes_its_test();
    assert!(
        project
            .apply(Client::Terraform)
            .succeeds()
            .stdout
            .contains("1 added")
    );
}

/// The code of a page's blocks that name a file.
pub(super) fn files_of_page(name: &str) -> BTreeMap<String, String> {
    let page = fs::read_to_string(root().join("docs").join(name)).unwrap();
    let mut written = BTreeMap::<String, String>::new();
    for block in page.split("```").skip(1).step_by(2) {
        let (heading, code) = block.split_once('\n').unwrap();
        if let Some((_, file)) = heading.split_once(" file=") {
            written.entry(file.into()).or_default().push_str(code);
        }
    }
    written
}

/// Runs the tutorial's server on a free port, and gives its URL.
pub(super) fn start_notes_server(mut command: Command) -> (Guarded, String) {
    let mut server = Guarded(command.arg("0").stdout(Stdio::piped()).spawn().unwrap());
    let port = BufReader::new(server.0.stdout.take().unwrap())
        .lines()
        .next()
        .unwrap()
        .unwrap();
    (server, format!("http://127.0.0.1:{port}"))
}

#[test]
fn the_tutorial_does_what_it_says() {
    let project = Project::new(&[], "notes");
    let written = files_of_page("tutorial.md");
    assert_eq!(written.len(), 5);
    written
        .iter()
        .for_each(|(file, code)| project.write(file, code));
    project.passes_its_test();

    let (_server, endpoint) = start_notes_server(project.command("python3", &["server.py"]));
    let mut apply = project.apply(Client::Terraform);
    apply
        .env("NOTES_TOKEN", "letmein")
        .env("TF_VAR_endpoint", endpoint);
    assert!(apply.succeeds().stdout.contains("stored_color = \"green\""));
    assert!(apply.succeeds().stdout.contains("No changes."));
}

#[test]
fn watching_rebuilds_an_edited_crate_and_keeps_the_last_good_build() {
    let project = Project::new(&[], "my-notes");
    let source = fs::read_to_string(project.folder.join("src/lib.rs")).unwrap();
    let mut server = Server::start(&mut project.command(tfwasm(), &["serve", "--watch"]));
    let tf = server.test(Client::Terraform, &["my-notes"]);
    let greets_with = |word: &str| {
        tf.plan(r#"resource "my-notes_greeting" "a" { name = "Ada" }"#)
            .has("my-notes_greeting.a.salutation", word);
    };
    greets_with("Hello");

    project.write("src/extra.rs", "not Rust");
    project.write(
        "src/lib.rs",
        source.replace("\"Hello\"", "\"Ahoy\"") + "mod extra;\n",
    );
    assert!(
        server
            .wait_for("still serving the last good build")
            .contains("src/extra.rs")
    );
    greets_with("Hello");

    project.write("src/extra.rs", "");
    server.wait_for("Swapped");
    greets_with("Ahoy");
}

#[test]
fn a_mistake_in_a_schema_names_its_guest_type_and_attribute() {
    let project = Project::new(&[], "my-notes");
    let source = fs::read_to_string(project.folder.join("src/lib.rs")).unwrap();
    project.write(
        "src/lib.rs",
        source.replace("length = 1..=64", "conflicts_with = \"nmae\""),
    );
    let error = project
        .command(tfwasm(), &["build"])
        .fails_with("in guest my-notes, ")
        .stderr;
    assert!(
        ["my-notes_greeting", "name", "nmae", "source = \".\""]
            .iter()
            .all(|text| error.contains(text)),
        "{error}"
    );
}

#[test]
fn nothing_is_started_over_other_files_or_under_a_name_that_clients_refuse() {
    let folder = Folder::empty();
    folder.write("taken/notes.txt", "Mine.");
    for (name, error) in [
        ("taken", "already exists"),
        ("a_b", "only ASCII"),
        ("9lives", "a letter"),
        ("..", "name"),
    ] {
        folder.tfwasm(&["new", name]).fails_with(error);
    }
    assert_eq!(files(folder.root()).len(), 1);
}

#[test]
fn vendoring_restores_the_sdk_and_touches_nothing_else() {
    let folder = Folder::empty();
    folder.tfwasm(&["new", "notes"]).succeeds();
    folder.write("notes/src/lib.rs", "// Mine.");
    let before = files(folder.root());
    folder.write("notes/vendor/tfwasm/wit/src/of_another_release.rs", "");
    folder.write("notes/vendor/tfwasm/wit/src/lib.rs", "");
    folder.tfwasm(&["vendor", "notes"]).succeeds();
    assert!(files(folder.root()) == before);
}

#[test]
fn the_vendored_crates_name_nothing_but_what_they_build_with() {
    let folder = Folder::empty();
    folder.tfwasm(&["new", "notes"]).succeeds();
    let vendored = files(&folder.path("notes/vendor"));
    assert!(!vendored.keys().any(|path| path.ends_with("tests.rs")));
    let manifests: Vec<_> = vendored
        .iter()
        .filter(|(path, _)| path.ends_with("Cargo.toml"))
        .collect();
    assert_eq!(manifests.len(), 5);
    for (path, text) in manifests {
        let text = String::from_utf8_lossy(text);
        for stranger in ["host/", "tokio", "dev-dependencies", "profile"] {
            assert!(
                !text.contains(stranger),
                "{} has {stranger}",
                path.display()
            );
        }
    }
    let workflow = folder.read("notes/.github/workflows/release.yml");
    assert!(workflow.contains(concat!("TFWASM_VERSION: ", env!("CARGO_PKG_VERSION"))));
}

#[test]
fn the_checkout_has_no_links_that_windows_could_not_make() {
    let listed = Command::new("git")
        .args(["ls-files", "--stage"])
        .current_dir(root())
        .succeeds()
        .stdout;
    let links: Vec<_> = listed
        .lines()
        .filter(|line| line.starts_with("120000"))
        .collect();
    assert!(
        listed.contains("Cargo.toml") && links.is_empty(),
        "{links:?}"
    );
}
