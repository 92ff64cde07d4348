//! The integration tests. They are one executable, so each provider is installed once.

mod cli;
mod etcd;
mod faults;
mod features;
mod gitea;
mod hardening;
mod http;
mod languages;
mod modifiers;
mod natives;
mod plans;
mod platforms;
mod plugin;
mod proto;
mod random;
mod releases;
mod sandbox;
mod sdk;
mod test_library;
mod transport;
