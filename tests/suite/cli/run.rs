//! `tfwasm run` stands between a command and its caller without being noticed.

use super::*;
use rustix::process::{Pid, Signal, kill_process_group};
use std::sync::Barrier;
use tfwasm_tests::{
    Client,
    mock::{Mock, Response},
};

/// Leaves any terminal, as under CI, and leads a process group.
const DETACHED: &str = "import os, sys; os.setsid(); os.execv(sys.argv[1], sys.argv[1:])";

/// Types Ctrl-C into a terminal once the command is ready.
const TYPIST: &str = "
import os, pty, sys
pid, terminal = pty.fork()
if pid == 0:
    os.execv(sys.argv[1], sys.argv[1:])
printed = b''
while b'ready' not in printed:
    printed += os.read(terminal, 1024)
os.write(terminal, b'\\x03')
sys.exit(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
";

/// Exits with 40 and the number of signals that it got.
const COUNTER: &str = "
import signal, sys, time
heard = []
for number in (signal.SIGINT, signal.SIGTERM):
    signal.signal(number, lambda *_: heard.append(1))
print('ready', flush=True)
deadline = time.time() + 60
while not heard and time.time() < deadline:
    time.sleep(0.01)
time.sleep(0.5)
sys.exit(40 + len(heard))
";

#[test]
fn the_commands_status_and_output_are_passed_on() {
    let folder = Folder::of(LOAD);
    let run = |command: &[&str]| {
        folder
            .tfwasm(&["run", "--quiet", "--"])
            .args(command)
            .said()
    };
    let said = run(&["sh", "-c", "echo out; echo err >&2; exit 2"]);
    assert_eq!(
        (said.code, &*said.stdout, &*said.stderr),
        (Some(2), "out\n", "err\n")
    );
    assert_eq!(run(&["sh", "-c", "kill -KILL $$"]).code, Some(128 + 9));
    let said = run(&["./absent"]);
    assert!(
        said.code == Some(127) && said.stderr.contains("cannot run ./absent"),
        "{said:?}"
    );
}

#[test]
fn debug_mode_logs_as_text_without_being_asked_by_the_client() {
    let folder = Folder::of(CATALOG);
    let api = serve::notes_api();
    let run = |flags: &[&str], command: &[&str]| {
        let tf = Client::Terraform.test_without_provider();
        require(&tf, &["catalog"]);
        tf.config(format!(
            "provider \"catalog\" {{ endpoint = {:?} }}\n{}",
            api.url,
            serve::NOTE
        ));
        let mut run = tfwasm_in(root(), &["run"]);
        run.args(flags).arg(folder.root()).arg("--");
        let mut run = wrapping(run, &tf.command(command));
        run.env_remove("TF_LOG").env_remove("TF_LOG_PROVIDER");
        run.succeeds().stderr
    };
    let apply = ["apply", "-auto-approve"];
    let is_request = |line: &str| line.contains("[DEBUG]") && line.contains("POST");
    assert!(!run(&[], &apply).lines().any(is_request));
    let log = run(&["--debug"], &apply);
    let request = log.lines().find(|line| is_request(line)).expect(&log);
    assert!(request.contains("tf_rpc=ApplyResourceChange"), "{request}");

    let variable = folder
        .tfwasm(&["run", "--debug", "--", "printenv", "TFWASM_DEBUG"])
        .succeeds();
    assert_eq!(variable.stdout, "1\n");
}

#[test]
fn providers_that_the_caller_attached_stay_attached() {
    let outer = Folder::of(LOAD);
    let inner = Folder::of(CATALOG);
    let show = inner.tfwasm(&["run", "--", "sh", "-c", "echo \"$TF_REATTACH_PROVIDERS\""]);
    let mut run = tfwasm_in(root(), &["run"]);
    run.arg(outer.root()).arg("--");
    let variable = wrapping(run, &show).succeeds().stdout;
    assert!(
        variable.contains("demo/load") && variable.contains("demo/catalog"),
        "{variable}"
    );
}

#[test]
fn the_command_hears_each_interrupt_exactly_once() {
    let folder = Folder::of(LOAD);
    let run = folder.tfwasm(&["run", "--quiet", "--", "python3", "-c", COUNTER]);
    assert_eq!(
        wrapping(python(TYPIST), &run).said().code,
        Some(41),
        "Ctrl-C on a terminal"
    );

    for (signal, to_group) in [
        (Signal::INT, false),
        (Signal::INT, true),
        (Signal::TERM, false),
        (Signal::TERM, true),
    ] {
        let mut process = Guarded(
            wrapping(python(DETACHED), &run)
                .stdout(Stdio::piped())
                .spawn()
                .unwrap(),
        );
        BufReader::new(process.0.stdout.as_mut().unwrap())
            .lines()
            .next()
            .unwrap()
            .unwrap();
        if to_group {
            kill_process_group(Pid::from_child(&process.0), signal).unwrap();
        } else {
            process.signal(signal);
        }
        assert_eq!(
            process.0.wait().unwrap().code(),
            Some(41),
            "{signal:?}, to the group: {to_group}"
        );
    }
}

#[test]
fn an_interrupted_apply_still_records_what_it_created() {
    let interrupted = std::sync::Arc::new(Barrier::new(2));
    let wait = interrupted.clone();
    let api = Mock::start(move |_| {
        wait.wait();
        Response::json(200, json!({ "id": "kept", "text": "a" }))
    });
    let folder = Folder::of(CATALOG);
    let tf = Client::Terraform.test_without_provider();
    require(&tf, &["catalog"]);
    tf.config(format!(
        "provider \"catalog\" {{ endpoint = {:?} }}\n{}",
        api.url,
        serve::NOTE
    ));
    let mut run = tfwasm_in(root(), &["run"]);
    run.arg(folder.root()).arg("--");
    let mut run = wrapping(
        python(DETACHED),
        &wrapping(run, &tf.command(&["apply", "-auto-approve", "-no-color"])),
    );
    let mut process = Guarded(
        run.stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap(),
    );

    api.wait_until(|requests| !requests.is_empty());
    kill_process_group(Pid::from_child(&process.0), Signal::INT).unwrap();
    let mut lines = BufReader::new(process.0.stdout.take().unwrap())
        .lines()
        .map(Result::unwrap);
    assert!(lines.any(|line| line.contains("Stopping operation")));
    interrupted.wait();
    lines.for_each(drop);
    process.0.wait().unwrap();
    assert_eq!(
        tf.state()["resources"][0]["instances"][0]["attributes"]["id"],
        "kept"
    );
}
