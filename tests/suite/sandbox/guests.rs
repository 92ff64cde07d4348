//! Two guests in one provider.

use super::*;
use std::fs;
use tfwasm_tests::{Provider, manifest};

const NEIGHBOUR: &str = "resource \"acme_neighbour\" \"a\" {}\n";

fn both(neighbour_settings: &str) -> Provider {
    manifest(&format!(
        r#"provider = {{ address = "example.com/demo/acme", version = "0.1.0" }}
           [[guest]]
           source = "$ROOT/tests/guests/acme"
           allow = {{ http = ["${{provider.endpoint}}"], read = ["shelf"], write = ["desk"], env = ["ACME_REGION"] }}
           secrets = ["token", "key"]
           [[guest]]
           source = "$ROOT/tests/guests/neighbour"
           {neighbour_settings}"#
    ))
}

#[test]
fn a_guest_has_none_of_anothers_files_cache_locks_grants_or_settings() {
    // The first guest holds its lock until the second has taken the one of the same name and finished.
    let api = Mock::start(|request| Response::new(200, format!("CANARY{}", request.path)));
    let config = provider(&api, "token = \"tk_CANARY\"\n database = \"CANARY\"")
        + &trial(
            "holder",
            &[
                "lock shared",
                "login 600000",
                "read shelf/a.txt",
                "write desk/held",
                "await shelf/go",
            ],
        )
        + &trial("held", &["await desk/held"])
        + r#"resource "acme_neighbour" "a" {
               depends_on = [acme_trial.held]
               provisioner "local-exec" { command = "touch shelf/go" }
             }"#
        + "\n"
        + &trial_with("after", &["cached"], "depends_on = [acme_neighbour.a]");
    let tf = Client::Terraform.test(both(""));
    tf.write("shelf/a.txt", "CANARY-file")
        .write("desk/empty", "");
    let outcome = apply(&tf, config)
        .succeeds()
        .warns("guest \"neighbour\" tried to read");
    let found = outcome.value("acme_neighbour.a");
    assert!(
        !found.to_string().contains("CANARY")
            && found["config"].as_str().unwrap().contains(&api.url),
        "{found}"
    );
    assert_eq!(
        [&found["cached"], &found["file"], &found["request"]],
        ["the neighbour's own", "unreadable", "unsent"]
    );
    outcome.has("acme_trial.after.results[0]", "CANARY/login");
}

#[test]
fn a_sensitive_setting_reaches_the_guests_that_the_manifest_names() {
    let config = provider(&echo(), r#"token = "tk_shared""#) + NEIGHBOUR;
    let outcome = apply(
        &Client::Terraform.test(both(r#"secrets = ["token"]"#)),
        config,
    );
    assert!(
        outcome
            .string("acme_neighbour.a.config")
            .contains("tk_shared")
    );
}

#[test]
fn a_trap_in_one_guest_leaves_the_others_apply_whole() {
    let api = echo();
    let provider_of_both = both("");
    let config = provider(&api, "")
        + "resource \"acme_neighbour\" \"a\" { panics = true }\n"
        + &trial_with("a", &["sleep 300", "GET /done"], "count = 9");
    for client in Client::BOTH {
        let outcome = apply(&client.test(provider_of_both.clone()), &config);
        assert_eq!(outcome.errors.len(), 1);
        let outcome = outcome
            .fails_with("guest \"neighbour\" panicked")
            .fails_with("the neighbour fell over");
        (0..9).fold(outcome, |outcome, index| {
            outcome.has(&format!("acme_trial.a[{index}].results[1]"), "/done")
        });
    }
}

#[test]
fn a_guest_is_not_even_read_until_one_of_its_types_is_used() {
    let provider_of_both = both("");
    for component in fs::read_dir(provider_of_both.package().join("components")).unwrap() {
        let folder = component.unwrap().path();
        if fs::read_to_string(folder.join("description.json"))
            .unwrap()
            .contains("acme_neighbour")
        {
            ["component.wasm", "component.cwasm"]
                .iter()
                .for_each(|file| fs::remove_file(folder.join(file)).unwrap());
        }
    }
    let tf = Client::Terraform.test(provider_of_both);
    let api = echo();
    tf.apply(provider(&api, "") + &trial("a", &["GET /"]));
    apply(&tf, provider(&api, "") + NEIGHBOUR).fails_with("cannot load \"neighbour\"");
}
