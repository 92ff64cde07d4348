//! A provider for etcd, through its v3 JSON gateway.

mod client;
mod compact;
mod key;
mod keys;
mod lease;
mod role;
mod store;
mod user;

use tfwasm_sdk::prelude::*;

provider!(|provider| provider
    .config::<Config>()
    .resource::<key::Key>("etcd_key")
    .resource::<role::Role>("etcd_role")
    .resource::<user::User>("etcd_user")
    .data_source_of::<key::Key>("etcd_key", &["key"])
    .data_source::<keys::Keys>("etcd_keys")
    .list::<keys::Search>("etcd_key")
    .ephemeral::<lease::Lease>("etcd_lease")
    .action::<compact::Compact>("etcd_compact")
    .function::<keys::prefix_range_end>("prefix_range_end")
    .state_store::<store::Store>("etcd_state")
    .ask_http("${provider.endpoint}")
    .ask_http("${env.ETCD_ENDPOINT}")
    .ask_env("ETCD_ENDPOINT")
    .ask_env("ETCD_USERNAME")
    .ask_env("ETCD_PASSWORD"));

/// Manages the keys, users and roles of an etcd cluster.
#[derive(Model)]
#[tf(validate(all_or_none = ["client_certificate", "client_key"]))]
struct Config {
    /// The client URL of a member or a load balancer, such as `https://etcd.example.com:2379`.
    #[tf(env = "ETCD_ENDPOINT")]
    endpoint: String,
    /// The user to log in as, if the cluster has authentication enabled.
    #[tf(env = "ETCD_USERNAME")]
    username: Option<String>,
    /// That user's password.
    #[tf(sensitive, env = "ETCD_PASSWORD")]
    password: Option<String>,
    /// The authorities to trust instead of the system's, in PEM.
    ca_certificate: Option<String>,
    /// A certificate to present, in PEM. Once authentication is enabled, etcd's gateway refuses one that has a common
    /// name.
    client_certificate: Option<String>,
    /// That certificate's private key, in PEM.
    #[tf(sensitive)]
    client_key: Option<String>,
}
