//! Every resource through apply, drift, clearing, import, query and destroy. Each apply checks that the next plan is
//! empty.

use std::fs;

use tfwasm_tests::gitea_server::Server;
use tfwasm_tests::{Action, Client, Test, Value, json};

const PUBLIC_KEY: &str =
    "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEB ann@laptop";

const WEBHOOK_SECRET: &str = "hook&CANARY";

/// The lines that end in `# optional` are those that the test clears.
const EVERYTHING: &str = r#"
    resource "gitea_organization" "a" {
      name        = "acme"
      description = "Makers" # optional
      visibility  = "limited" # optional
    }
    resource "gitea_team" "a" {
      organization = gitea_organization.a.name
      name         = "developers"
      description  = "They write" # optional
      units = {
        "repo.code"   = "write"
        "repo.issues" = "read" # optional
      }
    }
    resource "gitea_repository" "a" {
      organization        = gitea_organization.a.name
      name                = "site"
      auto_init           = true
      license             = "MIT"
      description         = "Pages" # optional
      website             = "https://example.com" # optional
      default_merge_style = "squash" # optional
    }
    resource "gitea_webhook" "a" {
      organization  = gitea_repository.a.organization
      repository    = gitea_repository.a.name
      target        = { url = "http://127.0.0.1:9/hook", secret = "hook&CANARY" }
      active        = false
      branch_filter = "main" # optional
      events = [
        "push",
        "issues", # optional
      ]
    }
    resource "gitea_token" "a" {
      user   = "ann"
      name   = "ci"
      scopes = ["read:user", "read:repository", "write:repository"]
    }
    resource "gitea_ssh_key" "a" {
      title      = "laptop"
      public_key = file("key.pub")
    }
"#;

const REPOSITORY: &str = "/repos/acme/site";

#[test]
fn under_terraform_without_tls() {
    Scenario::start(Client::Terraform, "http").run();
}

#[test]
fn under_opentofu_with_tls() {
    Scenario::start(Client::OpenTofu, "https").run();
}

struct Scenario {
    client: Client,
    tf: Test,
    gitea: Server,
}

impl Scenario {
    fn start(client: Client, scheme: &str) -> Self {
        let gitea = Server::start(scheme);
        let tf = new_test(&gitea, client);
        Self { client, tf, gitea }
    }

    fn run(&self) {
        self.create();
        self.repair_drift();
        self.import_with_generated_config();
        self.clear_and_rename();
        self.read_pages();
        self.destroy();
    }

    fn create(&self) {
        let applied = self.tf.apply(EVERYTHING);
        let token = applied.string("gitea_token.a.value");
        applied
            .has("gitea_webhook.a.events", json!(["issues", "push"]))
            .has("gitea_webhook.a.target.secret", WEBHOOK_SECRET)
            .has("gitea_ssh_key.a.public_key", format!("{PUBLIC_KEY}\r\n"))
            .has_no_warnings()
            .never_prints(&token)
            .never_prints(WEBHOOK_SECRET);

        let gitea = &self.gitea;
        let user = gitea.send_with_token(&token, "GET", "/user", Value::Null);
        assert_eq!(user["login"], "ann");
        assert_eq!(gitea.get(REPOSITORY)["default_merge_style"], "squash");
        let license = gitea.get("/repos/acme/site/contents/LICENSE");
        assert_eq!(license["type"], "file");
        let events = &gitea.get("/repos/acme/site/hooks/1")["events"];
        assert!(events.as_array().unwrap().contains(&json!("issue_label")));
    }

    fn repair_drift(&self) {
        let patch = |path, body| self.gitea.send("PATCH", path, body);
        patch("/orgs/acme", json!({ "description": "Drifted" }));
        patch("/teams/2", json!({ "units_map": { "repo.wiki": "read" } }));
        let any_branch = json!({ "events": ["push", "issues"], "branch_filter": "*" });
        patch("/repos/acme/site/hooks/1", any_branch);
        let new_style = json!({ "has_pull_requests": true, "default_merge_style": "octopus" });
        patch(REPOSITORY, new_style);
        self.gitea.send("DELETE", "/user/keys/1", Value::Null);

        // Newer tokens push ours to the second page.
        for name in ["second", "third"] {
            let token = json!({ "name": name, "scopes": ["read:user"] });
            self.gitea.send("POST", "/users/ann/tokens", token);
        }

        self.tf.apply(EVERYTHING).changes([
            ("gitea_organization.a", Action::Update),
            ("gitea_team.a", Action::Update),
            ("gitea_repository.a", Action::Update),
            ("gitea_webhook.a", Action::Update),
            ("gitea_ssh_key.a", Action::Create),
        ]);
        assert_eq!(self.gitea.get("/orgs/acme")["description"], "Makers");
        assert_eq!(self.gitea.get(REPOSITORY)["default_merge_style"], "squash");
    }

    fn import_with_generated_config(&self) {
        let objects = [
            ("gitea_organization.a", "acme"),
            ("gitea_team.a", "acme/2"),
            ("gitea_repository.a", "acme/site"),
            ("gitea_webhook.a", "acme/site/1"),
            ("gitea_ssh_key.a", "2"),
        ];
        let imports = objects
            .map(|(to, id)| format!("import {{\n to = {to}\n id = \"{id}\"\n}}\n"))
            .concat();
        let tf = new_test(&self.gitea, self.client);
        tf.config(&imports)
            .run(&["plan", "-generate-config-out=generated.tf"])
            .succeeds();
        tf.apply(&imports)
            .changes(objects.map(|(address, _)| (address, Action::Import)))
            .has("gitea_team.a.units[\"repo.issues\"]", "read")
            .has("gitea_repository.a.default_merge_style", "squash")
            .has("gitea_webhook.a.branch_filter", "main");

        // Gitea cannot say how the repository started, which must not cost it its history. A secret must be sent.
        fs::remove_file(tf.path("generated.tf")).unwrap();
        tf.plan(EVERYTHING)
            .updates("gitea_repository.a")
            .replaces("gitea_webhook.a");
        tf.try_import("gitea_team.a", "2")
            .fails_with("does not have the form ORGANIZATION/ID");
    }

    fn clear_and_rename(&self) {
        let lines = EVERYTHING.lines();
        let required: Vec<_> = lines.filter(|line| !line.ends_with("# optional")).collect();
        let cleared = required.join("\n");
        self.tf.apply(&cleared).changes([
            ("gitea_organization.a", Action::Update),
            ("gitea_team.a", Action::Update),
            ("gitea_repository.a", Action::Update),
            ("gitea_webhook.a", Action::Replace),
        ]);
        for (path, field, value) in [
            ("/orgs/acme", "description", json!("")),
            ("/orgs/acme", "visibility", json!("public")),
            ("/teams/2", "description", json!("")),
            ("/teams/2", "units_map", json!({ "repo.code": "write" })),
            (REPOSITORY, "description", json!("")),
            (REPOSITORY, "website", json!("")),
            (REPOSITORY, "default_merge_style", json!("merge")),
            ("/repos/acme/site/hooks/2", "branch_filter", json!("")),
            ("/repos/acme/site/hooks/2", "events", json!(["push"])),
        ] {
            assert_eq!(self.gitea.get(path)[field], value, "{field} of {path}");
        }

        self.tf
            .apply(cleared.replace("\"site\"", "\"pages\""))
            .updates("gitea_repository.a")
            .replaces("gitea_webhook.a");
        assert_eq!(self.gitea.get("/repos/acme/pages")["id"], 1);
    }

    fn read_pages(&self) {
        let gitea = &self.gitea;
        gitea.send("POST", "/orgs", json!({ "username": "other" }));
        for name in ["one", "two", "three"] {
            let repository = json!({ "name": name, "description": format!("Number {name}") });
            gitea.send("POST", "/orgs/other/repos", repository);
        }

        let tf = new_test(gitea, self.client);
        tf.plan(
            r#"data "gitea_repositories" "all" { organization = "other" }
               data "gitea_repository" "a" {
                 organization = "other"
                 name         = "two"
               }
               output "names" { value = sort(data.gitea_repositories.all.repositories[*].name) }"#,
        )
        .has("output.names", json!(["one", "three", "two"]))
        .has("data.gitea_repository.a.description", "Number two")
        .lacks("data.gitea_repository.a.license");

        // OpenTofu has no `query`.
        if self.client == Client::Terraform {
            let list = r#"list "gitea_repository" "a" {
                            provider = gitea
                            config { organization = "other" }
                          }"#;
            tf.config("").write("all.tfquery.hcl", list);
            tf.run(&["query", "-generate-config-out=found.tf"])
                .succeeds();
            tf.apply("").changes([
                ("gitea_repository.a_0", Action::Import),
                ("gitea_repository.a_1", Action::Import),
                ("gitea_repository.a_2", Action::Import),
            ]);
        }
    }

    fn destroy(&self) {
        let gitea = &self.gitea;
        let new_style = json!({ "has_pull_requests": true, "default_merge_style": "octopus" });
        gitea.send("PATCH", "/repos/acme/pages", new_style);
        self.tf.destroy().deletes("gitea_repository.a");
        self.tf
            .run(&["plan", "-destroy", "-json"])
            .changes_nothing();

        assert_eq!(names(&gitea.get("/orgs")), ["other"]);
        assert_eq!(gitea.get("/user/keys"), json!([]));
        let oldest_tokens = gitea.get("/users/ann/tokens?page=2");
        assert_eq!(names(&oldest_tokens), ["gitea-admin"]);
    }
}

fn new_test(gitea: &Server, client: Client) -> Test {
    let tf = gitea.test(client);
    if gitea.url.starts_with("https:") {
        tf.write("provider.tf", r#"provider "gitea" { ca = file("ca.pem") }"#);
    } else {
        tf.write("provider.tf", r#"provider "gitea" {}"#);
    }
    tf.write("key.pub", format!("{PUBLIC_KEY}\r\n"));
    tf
}

fn names(objects: &Value) -> Vec<&str> {
    let objects = objects.as_array().unwrap().iter();
    objects
        .map(|object| object["name"].as_str().unwrap())
        .collect()
}
