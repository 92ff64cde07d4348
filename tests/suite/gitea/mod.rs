//! The `gitea` example, against a real Gitea.

mod connection;
mod lifecycle;
