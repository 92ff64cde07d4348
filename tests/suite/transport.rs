//! The transport alone, serving a responder that is not the engine.

use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, RwLock};
use std::time::Duration;

use async_trait::async_trait;
use tfwasm_protocol::{Inbox, LARGE_REQUEST_BYTES, Outbox, Reattach, Responder};
use tfwasm_tests::grpc::{Channel, frame};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tonic::Status;

/// Reports what happens to it.
struct StandIn {
    connection: usize,
    events: UnboundedSender<String>,
    gate: Arc<RwLock<()>>,
}

impl StandIn {
    fn report(&self, event: &str) {
        _ = self.events.send(format!("{event} {}", self.connection));
    }
}

struct ReportsDrop<'a>(&'a StandIn);

impl Drop for ReportsDrop<'_> {
    fn drop(&mut self) {
        self.0.report("dropped");
    }
}

#[async_trait]
impl Responder for StandIn {
    async fn call(&self, method: &str, mut inbox: Inbox, outbox: Outbox) -> Result<(), Status> {
        match method {
            "/Echo" => {
                while let Some(message) = inbox.next_bytes().await? {
                    outbox.send_bytes(message).await;
                }
            }
            // Keeps its thread, as the host's own work does, until the test opens the gate.
            "/Compute" => {
                self.report("computing");
                drop(self.gate.read());
            }
            "/Hang" => {
                let _reports = ReportsDrop(self);
                self.report("hanging");
                std::future::pending().await
            }
            _ => return Err(Status::not_found(method)),
        }
        Ok(())
    }

    fn stop(&self) {
        self.report("stop");
    }

    async fn shutdown(&self) {
        self.report("shutdown");
    }
}

struct Served {
    reattach: Reattach,
    socket: String,
    events: Events,
    gate: Arc<RwLock<()>>,
}

struct Events(UnboundedReceiver<String>);

impl Events {
    async fn next(&mut self) -> String {
        unless_stuck(self.0.recv()).await.unwrap()
    }
}

/// Turns a hang into a failure.
async fn unless_stuck<T>(work: impl Future<Output = T>) -> T {
    let outcome = tokio::time::timeout(Duration::from_secs(60), work).await;
    outcome.expect("stuck")
}

fn serve() -> Served {
    let (sender, events) = unbounded_channel();
    let gate = Arc::new(RwLock::new(()));
    let connections = AtomicUsize::new(0);
    let responders_gate = gate.clone();
    let new_responder = move || StandIn {
        connection: connections.fetch_add(1, SeqCst),
        events: sender.clone(),
        gate: responders_gate.clone(),
    };
    let mut reattach = Reattach::default();
    reattach.add("stand-in", move |_| new_responder()).unwrap();
    let variable: serde_json::Value = serde_json::from_str(&reattach.variable()).unwrap();
    let socket = variable["stand-in"]["Addr"]["String"].as_str().unwrap();
    Served {
        reattach,
        socket: socket.into(),
        events: Events(events),
        gate,
    }
}

async fn echoes(channel: &Channel) {
    let request = [frame(b"\xff not protobuf"), frame(b""), frame(b"3")].concat();
    let response = unless_stuck(channel.raw("Echo", request)).await.unwrap();
    assert_eq!(response, [&b"\xff not protobuf"[..], b"", b"3"]);
}

#[tokio::test]
async fn messages_and_statuses_pass_as_they_are() {
    let served = serve();
    let channel = Channel::open(&served.socket).await.unwrap();
    echoes(&channel).await;
    let refused = channel.raw("Other", frame(b"")).await.unwrap_err();
    assert_eq!(refused.to_string(), r#"gRPC status Some("5")"#);
}

#[tokio::test]
async fn each_connection_has_a_responder_that_hears_of_its_end() {
    let mut served = serve();
    let mut channels = Vec::new();
    for _ in 0..3 {
        let channel = Channel::open(&served.socket).await.unwrap();
        echoes(&channel).await;
        channels.push(channel);
    }
    drop(channels.pop());
    assert_eq!(served.events.next().await, "shutdown 2");
    channels[1].shutdown().await.unwrap();
    assert_eq!(served.events.next().await, "shutdown 1");
    unless_stuck(served.reattach.finish()).await;
    assert_eq!(served.events.next().await, "stop 0");
    assert_eq!(served.events.next().await, "shutdown 0");
}

/// With no call open, the client's gRPC library would close the connection after 30 minutes.
#[tokio::test]
async fn the_broker_and_stdio_streams_stay_open_until_the_server_finishes() {
    let served = serve();
    let channel = Channel::open(&served.socket).await.unwrap();
    let streams = [
        "plugin.GRPCBroker/StartStream",
        "plugin.GRPCStdio/StreamStdio",
    ]
    .map(|method| {
        let channel = channel.clone();
        tokio::spawn(async move { channel.raw(method, frame(b"")).await })
    });
    // Everything runs on this thread, so a refusal would have overtaken the later of these.
    echoes(&channel).await;
    echoes(&channel).await;
    assert!(streams.iter().all(|stream| !stream.is_finished()));

    unless_stuck(served.reattach.finish()).await;
    for stream in streams {
        assert!(stream.await.unwrap().unwrap().is_empty());
    }
}

#[test]
fn large_calls_that_keep_their_threads_hold_up_no_other() {
    const MORE_THAN_THE_WORKERS: usize = 12;
    let server = tfwasm_protocol::runtime().unwrap();
    let mut served = server.block_on(async { serve() });
    let client = tokio::runtime::Runtime::new().unwrap();
    let closed_gate = served.gate.write().unwrap();

    let calls = client.block_on(async {
        let channel = Channel::open(&served.socket).await.unwrap();
        let mut calls = Vec::new();
        for _ in 0..MORE_THAN_THE_WORKERS {
            let channel = channel.clone();
            let request = frame(&[0; LARGE_REQUEST_BYTES]);
            calls.push(tokio::spawn(async move {
                channel.raw("Compute", request).await
            }));
            assert_eq!(served.events.next().await, "computing 0");
        }
        echoes(&channel).await;
        calls
    });
    assert!(calls.iter().all(|call| !call.is_finished()));

    drop(closed_gate);
    for call in calls {
        client.block_on(call).unwrap().unwrap();
    }
}

#[tokio::test]
async fn a_call_that_the_client_abandons_is_dropped() {
    let mut served = serve();
    let channel = Channel::open(&served.socket).await.unwrap();
    for size in [0, LARGE_REQUEST_BYTES] {
        tokio::select! {
            outcome = channel.raw("Hang", frame(&vec![0; size])) => panic!("{outcome:?}"),
            event = served.events.next() => assert_eq!(event, "hanging 0"),
        }
        assert_eq!(served.events.next().await, "dropped 0");
    }
}
