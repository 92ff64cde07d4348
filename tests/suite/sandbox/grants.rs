//! References in grants, what the build says of them, and the user's own file of grants.

use super::*;
use std::{fs, process::Command};
use tfwasm_tests::{manifest, root, tfwasm};

fn acme_manifest(allow: &str) -> String {
    format!(
        "provider = {{ address = \"example.com/demo/acme\", version = \"0.1.0\" }}\n\
         [[guest]]\nsource = {:?}\nallow = {{ {allow} }}\n",
        root().join("tests/guests/acme")
    )
}

/// Whether a `tfwasm` command succeeds on a manifest, and all that it prints.
fn tfwasm_on(command: &str, allow: &str) -> (bool, String) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("tfwasm.toml"), acme_manifest(allow)).unwrap();
    let output = Command::new(tfwasm())
        .arg(command)
        .current_dir(&folder)
        .output()
        .unwrap();
    let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    (output.status.success(), printed)
}

#[test]
fn a_partial_reference_cannot_leave_its_domain_or_folder() {
    let api = echo();
    let allow = r#"http = ["http://${provider.user}.acme.test"], read = ["teams/${provider.folder}"], env = ["ACME_REGION"]"#;
    let tf = Client::Terraform.test(manifest(&acme_manifest(allow)));
    tf.write("teams/web/note", "ours")
        .write("private/key", "CANARY");

    let block = format!(
        "provider \"acme\" {{\n user = \"127.0.0.1:{}/\"\n folder = \"../private\"\n}}\n",
        api.port
    );
    let trials =
        trial("http", &[&format!("GET {}", api.url)]) + &trial("read", &["read private/key"]);
    let outcome = apply(&tf, block + &trials);
    failed(&outcome, "http", &["Access refused", "must be one label"]);
    failed(&outcome, "read", &["Access refused", "must be one segment"]);
    assert!(api.requests().is_empty());

    let config = "provider \"acme\" { folder = \"web\" }\n".to_string()
        + &trial("a", &["read teams/web/note"]);
    apply(&tf, config).has("acme_trial.a.results[0]", "ours");
}

#[test]
fn the_build_says_what_to_add_for_an_endpoint_from_the_environment() {
    let api = echo();
    let (_, printed) = tfwasm_on(
        "build",
        r#"http = ["${provider.fallback}"], env = ["ACME_REGION"]"#,
    );
    assert!(
        printed.contains(r#"add "${env.ACME_REGION}" to `allow.http`"#),
        "{printed}"
    );

    let mended = r#"http = ["${provider.fallback}", "${env.ACME_REGION}"], env = ["ACME_REGION"]"#;
    let (succeeded, printed) = tfwasm_on("build", mended);
    assert!(succeeded && !printed.contains("allow.http"), "{printed}");
    let tf = Client::Terraform
        .test(manifest(&acme_manifest(mended)))
        .env("ACME_REGION", &api.url);
    apply(&tf, trial("a", &[&format!("GET {}/in", api.url)])).has("acme_trial.a.results[0]", "/in");
}

#[test]
fn insecure_must_refer_to_a_bool_of_the_provider_block() {
    for (allow, message) in [
        ("insecure = true", "only the user can turn off"),
        (r#"insecure = "${provider.absent}""#, "has no `absent`"),
        (r#"insecure = "${provider.user}""#, "`user` is not one bool"),
    ] {
        let (succeeded, printed) = tfwasm_on("build", allow);
        assert!(!succeeded && printed.contains(message), "{printed}");
    }
}

#[test]
fn inspect_shows_helpers_sockets_and_insecure() {
    let allow = r#"socket = ["a.sock"], run = [["a", "b c"]], insecure = "${provider.insecure}""#;
    let (_, printed) = tfwasm_on("inspect", allow);
    let requested = r#"socket = ["/var/run/acme.sock"], run = [["acme", "token"]], insecure = "${provider.insecure}""#;
    for line in [
        format!("asks for  allow = {{ {requested} }}"),
        format!("granted   allow = {{ {allow} }}"),
    ] {
        assert!(printed.contains(&line), "{printed}");
    }
}

#[test]
fn a_variable_that_a_library_probes_matters_only_if_it_is_set() {
    let tf = acme().env("ACME_SET", "CANARY");
    let trials = trial("quiet", &["try getenv ACME_UNSET"])
        + &trial("unset", &["try getenv ACME_UNSET", "unheard-of"])
        + &trial("set", &["try getenv ACME_SET", "unheard-of"])
        + &trial("needed", &["variable ACME_UNSET"]);
    let outcome = apply(&tf, trials);
    assert!(outcome.warnings.is_empty(), "{:#?}", outcome.warnings);
    let error_of = |name: &str| {
        let address = format!("acme_trial.{name}");
        outcome
            .errors
            .iter()
            .find(|error| error.address == address)
            .unwrap()
    };
    for name in ["unset", "set"] {
        assert_eq!(error_of(name).summary, "There is no step \"unheard-of\"");
    }
    assert!(!error_of("unset").says("ACME_UNSET"));
    assert!(error_of("set").says(r#"env = ["ACME_REGION", "ACME_SET"]"#));
    assert!(error_of("needed").says(r#"env = ["ACME_REGION", "ACME_UNSET"]"#));
}

const USER_FILE: &str = "user é/tfwasm/grants.toml";

fn with_own_configuration_folder() -> Test {
    let tf = acme();
    let folder = tf.path("user é");
    tf.env("XDG_CONFIG_HOME", folder)
}

#[test]
fn a_user_widens_a_grant_by_doing_what_the_refusal_says() {
    let api = echo();
    let tf = with_own_configuration_folder();
    let config = trial("a", &[&format!("GET {}/in", api.url)]);
    let detail = apply(&tf, &config).errors.remove(0).detail;
    let instruction = format!("put this in {}:\n\n", tf.path(USER_FILE).display());
    let (_, rest) = detail.split_once(&instruction).expect(&detail);
    let (lines, _) = rest.split_once("\n\n").unwrap();

    // A checkout cannot bring its own grants, even if the variable points into it by a relative path.
    tf.write("grants.toml", lines)
        .write("tfwasm/grants.toml", lines);
    let tf = tf.env("XDG_CONFIG_HOME", ".");
    failed(&apply(&tf, &config), "a", &["Access refused"]);
    assert!(api.requests().is_empty());

    let folder = tf.path("user é");
    let tf = tf.env("XDG_CONFIG_HOME", folder);
    tf.write(USER_FILE, lines);
    apply(&tf, &config).has("acme_trial.a.results[0]", "/in");
}

#[test]
fn a_user_narrows_a_grant_and_a_mistake_never_widens_it_again() {
    let tf = with_own_configuration_folder();
    tf.write("shelf/a", "a").write("note.txt", "note");
    tf.write(
        USER_FILE,
        "[\"example.com/demo/acme\".acme]\nread = [\"shelf\"]\n",
    );
    let outcome = apply(
        &tf,
        trial("kept", &["read shelf/a"]) + &trial("note", &["read note.txt"]),
    );
    failed(
        &outcome,
        "note",
        &["Access refused", "read = [\"shelf\", \""],
    );
    assert_eq!(outcome.string("acme_trial.kept.results[0]"), "a");

    tf.write(
        USER_FILE,
        "[\"example.com/demo/acme\".acme]\nraed = [\"shelf\"]\n",
    );
    apply(&tf, trial("note", &["read note.txt"]))
        .fails_with("grants.toml cannot be used")
        .fails_with("`raed`");
}
