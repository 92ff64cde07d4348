//! `tfwasm adopt`, and what `tfwasm run` must leave to the client or do in its place.

use super::*;
use std::process::Command;
use tfwasm_tests::{root, tfwasm};

const LOCK: &str = ".terraform.lock.hcl";

#[test]
fn init_still_installs_and_locks() {
    for client in Client::BOTH {
        let tf = farm(client, Sdk::Legacy);
        let locked = tf.read(LOCK).unwrap();
        fs::remove_dir_all(tf.path(".terraform"))
            .and_then(|()| fs::remove_file(tf.path(LOCK)))
            .unwrap();
        tf.run(&["init"]).succeeds();
        assert_eq!(tf.read(LOCK).unwrap(), locked);
        tf.apply(barn("")).creates(BARN);
    }
}

#[test]
fn a_locked_version_that_no_longer_fits_is_refused_as_the_client_would() {
    for client in Client::BOTH {
        let tf = farm(client, Sdk::Legacy);
        let providers = tf.read("providers.tf.json").unwrap();
        tf.write("providers.tf.json", providers.replace("0.1.0", "~> 2.0"));
        tf.try_plan(barn(""))
            .fails_with("Inconsistent dependency lock file")
            .fails_with("~> 2.0");
        tf.write("providers_override.tf.json", providers);
        tf.plan(barn("")).creates(BARN);
    }
}

#[test]
fn adopting_keeps_what_the_manifest_has() {
    let tf = Client::Terraform.test_without_provider();
    let adopt = || {
        Command::new(tfwasm())
            .arg("adopt")
            .arg(tf.path(""))
            .output()
            .unwrap()
    };
    assert!(String::from_utf8_lossy(&adopt().stderr).contains("run `terraform init`"));

    let entry = |name| {
        format!(
            "provider \"registry.terraform.io/hashicorp/{name}\" {{\r\n version = \"1.0.0\"\r\n}}\r\n"
        )
    };
    tf.write(LOCK, format!("\u{feff}{}{}", entry("aws"), entry("tls")));
    let mine = "\u{feff}# Mine.\r\n[[native]]\r\naddress = \"registry.opentofu.org/hashicorp/aws\"";
    tf.write("tfwasm.toml", mine);
    for _ in 0..2 {
        assert!(adopt().status.success());
        let added = "\r\n\r\n[[native]]\r\naddress = \"registry.terraform.io/hashicorp/tls\"\r\n";
        assert_eq!(tf.read("tfwasm.toml").unwrap(), format!("{mine}{added}"));
    }
}

#[test]
fn guests_and_native_providers_share_a_process_and_their_rules() {
    let tf = farm(Client::Terraform, Sdk::Legacy);
    let guest = root().join("example-guests/load");
    adopt(
        &tf,
        &format!(
            r#"
            [provider]
            address = "example.com/demo/load"
            version = "0.1.0"

            [[guest]]
            source = {guest:?}

            [[modifier]]
            source = "stock:protect"
            attach = ["load_*", "farm_*"]
            may = ["deny"]
            when = 'prior.name == "a"'
            "#
        ),
    );
    let providers = tf.read("providers.tf.json").unwrap();
    tf.write(
        "providers.tf.json",
        providers.replace(
            r#""farm":"#,
            r#""load":{"source":"example.com/demo/load"},"farm":"#,
        ),
    );
    let sets = ["a", "b"]
        .map(|name| format!("resource \"load_set\" \"{name}\" {{ name = \"{name}\" }}\n"));
    tf.apply(barn("") + &sets.concat())
        .creates(BARN)
        .creates("load_set.a");
    tf.apply(barn("") + &sets[0]).deletes("load_set.b");
    tf.try_destroy()
        .fails_with("a protected load_set")
        .fails_with("a protected farm_barn");
}

#[test]
fn a_misspelled_address_does_not_pass_unnoticed() {
    let tf = farm(Client::Terraform, Sdk::Legacy);
    tf.write(
        "tfwasm.toml",
        "[[native]]\naddress = \"example.com/demo/fram\"",
    );
    tf.plan(barn(""))
        .prints("did you mean `example.com/demo/farm`?");
}
