//! What the integration tests and the benchmark share.

pub mod daemon;
pub mod grpc;
pub mod mock;
mod programs;
mod providers;

pub use programs::{Client, etcd, gitea, openssl, postgresql, root, tfwasm};
pub use providers::{example, go_provider, guest, manifest, real_random};
pub use tfwasm_testing::*;
