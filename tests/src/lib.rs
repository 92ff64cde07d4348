//! What the integration tests and the benchmark share.

pub mod aws;
pub mod daemon;
pub mod grpc;
pub mod mock;
mod natives;
mod programs;
mod providers;

pub use natives::adopt;
pub use programs::{Client, etcd, gitea, openssl, postgresql, root, tfwasm, tool};
pub use providers::{example, go_provider, guest, manifest, published, real_random};
pub use tfwasm_testing::*;
