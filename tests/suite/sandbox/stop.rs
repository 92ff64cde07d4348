//! Ctrl-C or a timeout ends waits, lets a request that was sent finish, and forgets nothing.

use super::{vms::Vms, *};
use std::{
    sync::{
        Arc, Condvar, Mutex,
        atomic::{AtomicBool, Ordering::SeqCst},
    },
    time::Duration,
};
use tfwasm_tests::{
    grpc::{Plugin, encode, errors, plugin_command, wire},
    manifest,
};

const VM: &str = "resource \"acme_vm\" \"a\" { name = \"web\" }\n";

fn interrupted(tf: &Test, api: &Mock, after_requests: usize, then: impl FnOnce()) -> Outcome {
    let running = tf.spawn(&APPLY);
    api.wait_until(|requests| requests.len() >= after_requests);
    running.interrupt();
    then();
    running.wait()
}

#[test]
fn an_object_that_is_still_pending_is_saved_as_tainted_and_replaced_later() {
    for client in Client::BOTH {
        let vms = Mutex::new(Vms::default());
        let pending = Arc::new(AtomicBool::new(true));
        let is_pending = pending.clone();
        let api = Mock::start(move |request| {
            let (status, mut vm) = vms.lock().unwrap().serve(request);
            vm["status"] = json!(if is_pending.load(SeqCst) {
                "pending"
            } else {
                "ready"
            });
            Response::json(status, vm)
        });
        let tf = client.test(guest("acme"));
        let config = provider(&api, "") + VM;
        let outcome = interrupted(tf.config(&config), &api, 3, || ());
        outcome
            .has("acme_vm.a.id", "vm-1")
            .has("acme_vm.a.address", json!(null));
        assert_eq!(
            tf.state()["resources"][0]["instances"][0]["status"],
            "tainted"
        );
        pending.store(false, SeqCst);
        tf.apply(&config)
            .replaces("acme_vm.a")
            .has("acme_vm.a.address", "vm-2.acme");
    }
}

/// An API that holds each request for `/held` or `/vms` until it is told to go on.
fn holding() -> (Mock, impl Fn()) {
    let gate = Arc::new((Mutex::new(false), Condvar::new()));
    let held = gate.clone();
    let api = Mock::start(move |request| {
        if matches!(request.path.as_str(), "/held" | "/vms") {
            drop(held.1.wait_timeout_while(
                held.0.lock().unwrap(),
                Duration::from_secs(120),
                |open| !*open,
            ));
        }
        Response::json(200, json!({ "id": "vm-1", "address": "here" }))
    });
    let release = move || {
        *gate.0.lock().unwrap() = true;
        gate.1.notify_all();
    };
    (api, release)
}

#[test]
fn a_request_that_was_sent_finishes_and_no_new_one_starts() {
    let (api, release) = holding();
    let tf = acme();
    // The witness marks a file once the stop has reached the guests, and only then are the answers sent.
    let witness = trial(
        "witness",
        &["GET /ready", "try sleep 3600000", "write desk/stopped"],
    );
    std::fs::create_dir(tf.path("desk")).unwrap();
    tf.config(
        provider(&api, "")
            + VM
            + &witness
            + &trial("a", &["POST /held", "checkpoint", "POST /next"]),
    );
    let outcome = interrupted(&tf, &api, 3, || {
        let mut patience = (0..1200).map(|_| std::thread::sleep(Duration::from_millis(50)));
        assert!(patience.any(|()| tf.path("desk/stopped").exists()));
        // Longer than a guest gets when no request is pending.
        std::thread::sleep(Duration::from_secs(4));
        release();
    });
    assert!(outcome.string("acme_trial.a.results[0]").contains("vm-1"));
    assert!(!paths(&api).contains(&"POST /next".into()));
    outcome.has("acme_vm.a.address", "here");
}

#[test]
fn every_kind_of_wait_ends() {
    let api = echo();
    let waits = [
        ("sleep", "sleep 3600000"),
        ("doze", "doze 3600000"),
        ("asleep", "fault sleep"),
        ("spin", "fault loop"),
    ];
    let trials = waits.map(|(name, wait)| trial(name, &["GET /id", "checkpoint", wait]));
    let queue = trial_with(
        "queue",
        &["GET /id", "checkpoint", "lock door", "fault sleep"],
        "count = 2",
    );
    let tf = acme();
    let outcome = interrupted(
        tf.config(provider(&api, "") + &trials.concat() + &queue),
        &api,
        6,
        || (),
    );
    assert!(
        outcome.errors.iter().all(|error| !error.says("timed out")),
        "{:#?}",
        outcome.errors
    );
    failed(
        &outcome,
        "spin",
        &["Operation stopped", "did not return in time"],
    );
    for name in ["sleep", "doze", "asleep", "spin", "queue[0]", "queue[1]"] {
        assert_eq!(
            outcome.string(&format!("acme_trial.{name}.results[0]")),
            "/id"
        );
    }
}

#[test]
fn an_answer_that_never_comes_is_given_up_after_the_grace_period() {
    let (api, _) = holding();
    let impatient = manifest(
        r#"provider = { address = "example.com/demo/acme", version = "0.1.0" }
           [[guest]]
           source = "$ROOT/tests/guests/acme"
           allow = { http = ["${provider.endpoint}"], env = ["ACME_REGION"] }
           limits = { grace_seconds = 0.5, operation_seconds = 100, stack_mib = 2 }"#,
    );
    let tf = Client::Terraform.test(impatient);
    tf.config(provider(&api, "") + &trial("a", &["GET /id", "checkpoint", "POST /held"]));
    let outcome = interrupted(&tf, &api, 2, || ());
    failed(
        &outcome,
        "a",
        &["Operation stopped", "the object may exist"],
    );
    assert_eq!(
        outcome
            .value("acme_trial.a.results")
            .as_array()
            .unwrap()
            .len(),
        1
    );
}

#[test]
fn an_answer_that_comes_after_the_timeout_is_still_saved() {
    let api = Mock::start(|_| {
        std::thread::sleep(Duration::from_secs(6));
        Response::json(200, json!({ "id": "vm-1", "address": "here" }))
    });
    let short = r#"timeouts { create = "5s" }"#;
    let config = provider(&api, "")
        + &trial_with("returns", &["POST /slow"], short)
        + &trial_with(
            "checkpoints",
            &["POST /slow", "checkpoint", "POST /next"],
            short,
        )
        + &trial_with(
            "waits",
            &["POST /slow", "checkpoint", "sleep 3600000"],
            short,
        );
    let tf = acme();
    let outcome = apply(&tf, config);
    for name in ["returns", "checkpoints", "waits"] {
        failed(&outcome, name, &["Guest timed out", "5s"]);
        assert!(
            outcome
                .string(&format!("acme_trial.{name}.results[0]"))
                .contains("vm-1")
        );
    }
    assert_eq!(paths(&api), ["POST /slow"; 3]);
}

#[test]
fn a_timeout_gives_up_on_an_answer_that_never_comes_and_stops_no_other_operation() {
    let (api, _) = holding();
    let config = provider(&api, "")
        + &trial_with("late", &["POST /held"], r#"timeouts { create = "1s" }"#)
        + &trial("other", &["sleep 3000", "GET /id"]);
    let outcome = apply(&acme(), config);
    failed(&outcome, "late", &["Guest timed out", "1s"]);
    assert_eq!(outcome.errors.len(), 1, "{:#?}", outcome.errors);
    assert!(
        outcome
            .lacks("acme_trial.late")
            .string("acme_trial.other.results[1]")
            .contains("vm-1")
    );
}

/// No released client has state stores, and none can be made to close a lease at a chosen moment.
#[tokio::test]
async fn leases_are_closed_and_state_is_written_and_unlocked_after_a_stop()
-> Result<(), tonic::Status> {
    let api = echo();
    let plugin = Plugin::start(&mut plugin_command(&guest("acme").package()), None);
    let mut rpc = plugin.connect().await.rpc();
    let lease = || "acme_lease".to_string();
    let shelf = || "acme_shelf".to_string();
    let state_id = || "default".to_string();
    let config = encode(json!({ "endpoint": api.url }));
    rpc.configure_provider(wire::ConfigureRequest {
        config,
        ..Default::default()
    })
    .await?;
    let capabilities = Some(wire::StoreCapabilities {
        chunk_size: 1 << 20,
    });
    rpc.configure_state_store(wire::ConfigureStoreRequest {
        type_name: shelf(),
        config: encode(json!({})),
        capabilities,
    })
    .await?;
    let open = || wire::ConfigRequest {
        type_name: lease(),
        config: encode(json!({})),
        ..Default::default()
    };
    let private = rpc
        .open_ephemeral_resource(open())
        .await?
        .into_inner()
        .private;

    rpc.stop_provider(wire::Empty {}).await?;

    assert!(
        errors(
            &rpc.open_ephemeral_resource(open())
                .await?
                .get_ref()
                .diagnostics
        )
        .contains("Operation stopped")
    );
    let chunk = wire::WriteChunk {
        meta: Some(wire::StateRequest {
            type_name: shelf(),
            state_id: state_id(),
        }),
        bytes: "{}".into(),
        total_length: 2,
        range: Some(wire::ByteRange { start: 0, end: 1 }),
    };
    let outcomes = [
        rpc.close_ephemeral_resource(wire::LeaseRequest {
            type_name: lease(),
            private,
        })
        .await?,
        rpc.write_state_bytes(tonic::codegen::tokio_stream::once(chunk))
            .await?,
        rpc.unlock_state(wire::UnlockRequest {
            type_name: shelf(),
            state_id: state_id(),
            lock_id: "1".into(),
        })
        .await?,
    ];
    assert_eq!(
        outcomes.map(|outcome| errors(&outcome.get_ref().diagnostics)),
        ["", "", ""]
    );
    assert_eq!(
        paths(&api),
        [
            "POST /lease",
            "DELETE /lease",
            "PUT /states/default",
            "DELETE /locks/default"
        ]
    );
    Ok(())
}
