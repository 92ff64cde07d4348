//! Linux and macOS.

pub mod children;
pub mod files;
pub mod parent;
pub mod paths;
pub mod private;
pub mod signals;
pub mod sockets;
