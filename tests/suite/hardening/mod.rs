//! Requests that no client should send, the stated limits, a panic in the host, and long use.

mod calls;
mod limits;
mod long_plan;
mod panic;
mod requests;
mod soak;
