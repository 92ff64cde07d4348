//! Projects that `tfwasm new --lang` starts, outside this repository and with no cargo on PATH.

use super::{
    projects::{files_of_page, start_notes_server},
    *,
};
use std::env;
use tfwasm_tests::{Client, Language};

struct Project {
    language: Language,
    folder: PathBuf,
    _parent: Folder,
}

impl Project {
    fn new(language: Language, arguments: &[&str]) -> Self {
        let parent = Folder::empty();
        parent
            .tfwasm(&["new", "notes", "--lang", &language.name()])
            .args(arguments)
            .succeeds();
        Self {
            language,
            folder: parent.path("notes"),
            _parent: parent,
        }
    }

    fn command(&self, program: impl AsRef<OsStr>, arguments: &[&str]) -> Command {
        let path = env::var_os("PATH").unwrap();
        let without_cargo = env::split_paths(&path).filter(|folder| !folder.join("cargo").exists());
        let mut command = Command::new(program);
        command
            .args(arguments)
            .current_dir(&self.folder)
            .stdin(Stdio::null());
        command.env("PATH", env::join_paths(without_cargo).unwrap());
        command
            .env("CHECKPOINT_DISABLE", "1")
            .env("TF_CLI_CONFIG_FILE", "/dev/null");
        command
    }

    fn client(&self, client: Client, arguments: &[&str]) -> Command {
        let mut command = self.command(tfwasm(), &["run", "--"]);
        command.arg(client.path()).args(arguments).arg("-no-color");
        command
    }

    fn apply(&self) -> Command {
        self.client(
            Client::Terraform,
            &["-chdir=examples", "apply", "-auto-approve"],
        )
    }

    fn passes_its_test_and_its_type_checker(&self, client: Client) {
        let said = self.client(client, &["-chdir=tests", "test"]).succeeds();
        assert!(
            said.stdout.contains("passed, 0 failed") && !said.stdout.contains(" 0 passed"),
            "{said:?}"
        );
        self.checks_types();
    }

    fn checks_types(&self) {
        let checker = if self.language == Language::Python {
            ".venv/bin/mypy"
        } else {
            "node_modules/.bin/tsc"
        };
        self.command(self.folder.join(checker), &[]).succeeds();
    }

    fn source(&self) -> PathBuf {
        self.folder.join(if self.language == Language::Python {
            "provider.py"
        } else {
            "provider.ts"
        })
    }

    fn edit(&self, file: &Path, edit: impl Fn(String) -> String) {
        let file = self.folder.join(file);
        fs::write(&file, edit(fs::read_to_string(&file).unwrap())).unwrap();
    }

    fn works_untouched(&self) {
        self.passes_its_test_and_its_type_checker(Client::Terraform);
        let applied = self.apply().succeeds();
        assert!(applied.stdout.contains("message = \"Hello, world!\""));
        assert!(
            !applied.stderr.contains("Compiling"),
            "nothing has changed: {applied:?}"
        );

        self.command(tfwasm(), &["docs"]).succeeds();
        let page = fs::read_to_string(self.folder.join("docs/resources/greeting.md")).unwrap();
        assert!(
            page.contains("The word to open with.") && page.contains("## Example Usage"),
            "{page}"
        );
        self.command(tfwasm(), &["vendor"]).succeeds();
    }

    fn is_rebuilt_while_watched(&self) {
        let mut server = Server::start(&mut self.command(tfwasm(), &["serve", "--watch"]));
        let tf = server.test(Client::OpenTofu, &["notes"]);
        // As Windows saves it.
        let source = fs::read_to_string(self.source()).unwrap();
        let edited = format!(
            "\u{feff}{}",
            source
                .replace("\"Hello\"", "\"Ahoy\"")
                .replace('\n', "\r\n")
        );

        fs::write(self.source(), "not ( code").unwrap();
        server.wait_for("still serving the last good build");
        fs::write(self.source(), edited).unwrap();
        server.wait_for("Swapped");
        tf.plan(r#"resource "notes_greeting" "a" { name = "Ada" }"#)
            .has("notes_greeting.a.salutation", "Ahoy");
    }

    fn follows_its_tutorial(&self) {
        fs::remove_file(self.folder.join("examples/terraform.tfstate")).unwrap();
        fs::remove_dir_all(self.folder.join("examples/resources")).unwrap();
        let written = files_of_page(&format!("{}.md", self.language.name()));
        assert_eq!(written.len(), 4);
        for (file, code) in written {
            fs::write(self.folder.join(file), code).unwrap();
        }
        fs::write(
            self.folder.join("target/server.py"),
            &files_of_page("tutorial.md")["server.py"],
        )
        .unwrap();
        let (_server, endpoint) =
            start_notes_server(self.command("python3", &["target/server.py"]));
        let with_the_api = |mut command: Command| {
            command
                .env("NOTES_TOKEN", "letmein")
                .env("TF_VAR_endpoint", &endpoint)
                .succeeds()
                .stdout
        };
        assert!(with_the_api(self.apply()).contains("color = \"Green\""));
        assert!(with_the_api(self.apply()).contains("No changes."));
        assert!(
            with_the_api(self.client(Client::Terraform, &["-chdir=examples", "test"]))
                .contains("1 passed")
        );
        self.checks_types();
    }
}

fn a_new_provider_goes_all_the_way(language: Language) {
    let project = Project::new(language, &[]);
    project.works_untouched();
    project.is_rebuilt_while_watched();
    project.follows_its_tutorial();
    project
        .command(tfwasm(), &["package", "--host"])
        .arg(tfwasm().with_file_name("tfwasm-host"))
        .succeeds();
    assert!(
        files(&project.folder.join("dist"))
            .keys()
            .any(|file| file.extension() == Some("zip".as_ref()))
    );
}

#[test]
fn a_new_python_provider_goes_from_its_test_to_a_package() {
    a_new_provider_goes_all_the_way(Language::Python);
}

#[test]
fn a_new_typescript_provider_goes_from_its_test_to_a_package() {
    a_new_provider_goes_all_the_way(Language::TypeScript);
}

#[test]
fn a_new_modifier_passes_its_test_and_denies() {
    for language in Language::SCRIPTS {
        let project = Project::new(language, &["--modifier"]);
        project.passes_its_test_and_its_type_checker(Client::OpenTofu);
        project.edit("examples/main.tf".as_ref(), |text| {
            text.replace("size = 3", "size = 11")
        });
        project.apply().fails_with("11 is above the limit of 10.");
    }
}
