//! `tfwasm serve` in long use. Run it with `--nocapture` for the figures.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};
use tfwasm_tests::grpc::Channel;
use tfwasm_tests::{Value, root, tfwasm};
use tokio::task::JoinSet;

use super::calls;
use crate::features::memory;

const CONNECTIONS: usize = 1_000;
const CALLS_EACH: usize = 100;
const AT_ONCE: usize = 10;

struct Serve(Child);

impl Drop for Serve {
    fn drop(&mut self) {
        _ = kill_process(Pid::from_child(&self.0), Signal::TERM);
        _ = self.0.wait();
    }
}

/// Every call once, guests and streams included, and then those that clients make most.
async fn connect_and_call(socket: String) {
    // A client first tries the socket, and says nothing.
    drop(tokio::net::UnixStream::connect(&socket).await.unwrap());
    let channel = Channel::open(&socket).await.unwrap();
    let all = calls::all();
    let common = ["ValidateResourceConfig", "PlanResourceChange"].map(calls::named);
    for call in all.iter().chain(common.iter().cycle()).take(CALLS_EACH) {
        assert_eq!(call.make(&channel).await, "", "{}", call.name);
    }
}

#[tokio::test]
async fn memory_stays_flat_and_no_descriptor_leaks() {
    let mut command = Command::new(tfwasm());
    command
        .args(["serve", "--quiet"])
        .arg(root().join("tests/guests/features"))
        .env_remove("TF_LOG");
    let mut serve = Serve(command.stdout(Stdio::piped()).spawn().unwrap());
    let line = BufReader::new(serve.0.stdout.as_mut().unwrap())
        .lines()
        .next()
        .unwrap()
        .unwrap();
    let variable: Value = serde_json::from_str(line.split('\'').nth(1).unwrap()).unwrap();
    let socket = variable["example.com/test/features"]["Addr"]["String"]
        .as_str()
        .unwrap();
    let pid = serve.0.id();
    let descriptors = || {
        std::fs::read_dir(format!("/proc/{pid}/fd"))
            .unwrap()
            .count()
    };
    let sockets = || {
        let links = std::fs::read_dir(format!("/proc/{pid}/fd"))
            .unwrap()
            .flat_map(|entry| entry?.path().read_link());
        links
            .filter(|target| target.to_string_lossy().starts_with("socket:"))
            .count()
    };

    let idle = sockets();
    let mut samples = Vec::new();
    for _ in 0..5 {
        for _ in 0..CONNECTIONS / 5 / AT_ONCE {
            JoinSet::from_iter((0..AT_ONCE).map(|_| connect_and_call(socket.into())))
                .join_all()
                .await;
        }
        let deadline = Instant::now() + Duration::from_secs(30);
        while sockets() > idle {
            assert!(Instant::now() < deadline, "connections are still open");
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
        samples.push((memory(pid, "VmRSS"), descriptors()));
    }
    println!("resident KiB and descriptors after each fifth: {samples:?}");
    let first = samples[0];
    let last = samples[4];
    assert!(last.0 < first.0 + 2048 && last.1 == first.1, "{samples:?}");
}
