//! What the integration tests and the benchmark share.

pub mod aws;
pub mod daemon;
pub mod gitea_server;
pub mod grpc;
pub mod mock;
mod natives;
mod programs;
mod providers;
mod rules;

pub use natives::adopt;
pub use programs::{Client, etcd, gitea, openssl, postgresql, root, tfwasm, tool};
pub use providers::{Language, example, go_provider, guest, manifest, published, real_random};
pub use rules::rule_names;
pub use tfwasm_testing::*;
