//! The etcd provider, against a real etcd.

mod access;
mod keys;
mod runs;
mod server;
mod store;
mod unicode;
