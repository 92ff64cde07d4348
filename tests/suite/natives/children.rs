//! How providers are started and ended, and what reaches the user from them.

use super::*;
use crate::sandbox::eventually;
use rustix::process::{Pid, Signal, kill_process};

fn aliases(regions: &[&str]) -> String {
    let mut config = String::new();
    for (index, region) in regions.iter().enumerate() {
        config += &format!(
            "provider \"farm\" {{\n alias = \"p{index}\"\n region = \"{region}\"\n}}\n\
             resource \"farm_barn\" \"b{index}\" {{\n provider = farm.p{index}\n name = \"b{index}\"\n}}\n"
        );
    }
    config
}

#[test]
fn three_aliases_stay_apart_with_one_child_each() {
    for client in Client::BOTH {
        let tf = farm(client, Sdk::Modern);
        let regions = ["east", "west", "north"];
        tf.apply(aliases(&regions));
        for (index, region) in regions.iter().enumerate() {
            assert_eq!(stored(&tf, &format!("b{index}"))["region"], *region);
        }

        clear_events(&tf);
        let plan = tf.replan().changes_nothing();
        assert!(plan.drifted.is_empty());
        let mut configured = processes(&tf, "configure");
        let mut started = processes(&tf, "start");
        configured.sort_unstable();
        started.sort_unstable();
        // An alias that comes late may find the spare taken, but it takes the next one itself.
        assert_eq!((started.len(), &configured), (3, &started));
        assert!(!started.into_iter().any(is_running));
    }
}

#[test]
fn a_twin_alias_that_is_configured_late_does_not_break_the_first() {
    let tf = farm(Client::Terraform, Sdk::Modern);
    tf.apply(
        r#"
        provider "farm" { region = "east" }
        provider "farm" {
          alias  = "late"
          region = farm_barn.first.region
        }
        resource "farm_barn" "first" { name = "first" }
        resource "farm_barn" "second" {
          provider = farm.late
          name     = "second"
        }
        resource "farm_barn" "third" { name = "after-${farm_barn.second.region}" }
        "#,
    );
    assert_eq!(stored(&tf, "after-east")["region"], "east");
    let mut configured = processes(&tf, "configure");
    configured.sort_unstable();
    assert!(configured.windows(2).all(|pair| pair[0] != pair[1]));
}

#[test]
fn a_child_has_the_clients_folder_and_environment() {
    let tf = farm(Client::OpenTofu, Sdk::Modern).env("FARM_KEY", " a key\n");
    let folder = "mes données/infra";
    tf.write(
        &format!("{folder}/main.tf"),
        barn(r#"description = "look around""#),
    )
    .write(
        &format!("{folder}/providers.tf.json"),
        tf.read("providers.tf.json").unwrap(),
    );
    let chdir = format!("-chdir={folder}");
    tf.run(&[&chdir, "init"]).succeeds();
    tf.run(&[&chdir, "apply", "-auto-approve"]).succeeds();
    let seen = stored(&tf, "surroundings");
    assert_eq!(seen["zone"], json!(tf.path(folder).canonicalize().unwrap()));
    assert_eq!(seen["secret"], " a key\n");
}

#[test]
fn a_crash_is_a_diagnostic_with_its_report_and_loses_no_state() {
    for client in Client::BOTH {
        let tf = farm(client, Sdk::Modern);
        tf.apply(barn(""));
        tf.try_apply(barn(r#"description = "crash""#))
            .fails_with("The provider has crashed")
            .fails_with("panic: the roof fell in")
            .fails_with("barn.go");
        tf.plan(barn("")).changes_nothing();
    }
}

#[test]
fn what_a_child_logs_and_prints_reaches_the_log_and_never_blocks_it() {
    let chatty = barn(r#"description = "chatter""#);
    farm(Client::Terraform, Sdk::Modern)
        .apply(&chatty)
        .never_prints("raising the barn");

    let tf = farm(Client::Terraform, Sdk::Modern);
    let log = tf.path("log.txt");
    let tf = tf.env("TF_LOG_PROVIDER", "info").env("TF_LOG_PATH", log);
    tf.apply(&chatty);
    let log = tf.read("log.txt").unwrap();
    assert!(
        log.contains("raising the barn")
            && log.contains(r#""beams":"12""#)
            && log.contains("hay hay")
    );
    assert!(!log.contains(r#""@level":"trace""#));
}

#[test]
fn ctrl_c_stops_a_child_and_what_it_made_is_saved() {
    for client in Client::BOTH {
        let tf = farm(client, Sdk::Modern);
        let running = tf.config(barn(r#"description = "wait""#)).spawn(APPLY);
        eventually("the create waits", || !processes(&tf, "waiting").is_empty());
        // The plan's child is not kept through the apply.
        assert_eq!(
            processes(&tf, "start")
                .into_iter()
                .filter(|&it| is_running(it))
                .count(),
            1
        );
        running.interrupt();
        running.wait();
        assert_eq!(stored(&tf, "a")["description"], "wait");
        assert_eq!(
            tf.state()["resources"][0]["instances"][0]["attributes"]["name"],
            "a"
        );
        assert!(!processes(&tf, "start").into_iter().any(is_running));
    }
}

#[test]
fn no_child_outlives_a_killed_tfwasm() {
    let tf = farm(Client::Terraform, Sdk::Modern);
    let running = tf.config(barn(r#"description = "wait""#)).spawn(APPLY);
    eventually("the create waits", || !processes(&tf, "waiting").is_empty());
    let child = processes(&tf, "waiting")[0];
    let environment = fs::read_to_string(format!("/proc/{child}/environ")).unwrap();
    let mut variables = environment.split('\0');
    let sockets = variables
        .find_map(|it| it.strip_prefix("PLUGIN_UNIX_SOCKET_DIR="))
        .unwrap();
    let mode = std::os::unix::fs::MetadataExt::mode(&fs::metadata(sockets).unwrap());
    assert_eq!(
        (mode & 0o777, fs::read_dir(sockets).unwrap().count()),
        (0o700, 1)
    );

    kill_process(Pid::from_raw(running.id() as i32).unwrap(), Signal::KILL).unwrap();
    eventually("the child and its socket are gone", || {
        !is_running(child) && !fs::exists(sockets).unwrap()
    });
}
