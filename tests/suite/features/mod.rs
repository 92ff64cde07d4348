//! The newer parts of the protocol, where the example providers do not reach.

mod functions;
mod identity;
mod streams;
mod unreleased;
mod values;
mod write_only;

use tfwasm_tests::grpc::{Plugin, Rpc, encode, plugin_command, wire};
use tfwasm_tests::{Value, guest};

pub const ITEM: &str = "features_item";

pub fn start() -> Plugin {
    Plugin::start(&mut plugin_command(&guest("features").package()), None)
}

pub async fn configure(mut rpc: Rpc, config: Value) -> Rpc {
    let request = wire::ConfigureRequest {
        config: encode(config),
        ..Default::default()
    };
    assert_eq!(
        rpc.configure_provider(request)
            .await
            .unwrap()
            .get_ref()
            .diagnostics,
        []
    );
    rpc
}

/// A field of `/proc/PID/status`, such as `VmRSS`, in KiB.
pub fn memory(pid: u32, field: &str) -> u64 {
    let status = std::fs::read_to_string(format!("/proc/{pid}/status")).unwrap();
    status
        .lines()
        .find_map(|line| {
            line.strip_prefix(field)?
                .split_whitespace()
                .nth(1)?
                .parse()
                .ok()
        })
        .unwrap()
}
