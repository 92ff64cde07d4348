//! The Unix sockets that the manifest's `allow.socket` grants.
//!
//! WASI has only TCP, so the host gives each socket an address that stands for it. Any library that can connect to a
//! TCP address can use it, and so can [`http::Client`](super::http::Client).

use super::host;
use crate::{Error, Result};
use std::net::{SocketAddr, TcpStream};

/// The address that stands for a socket, given as a path or as `unix://PATH`. It means nothing outside this guest.
pub fn address(path: &str) -> Result<SocketAddr> {
    Ok(host::socket_address(path).map_err(Error::new)?.parse()?)
}

/// Connects to a socket.
pub fn connect(path: &str) -> Result<TcpStream> {
    Ok(TcpStream::connect(address(path)?)?)
}

/// The base URL of an HTTP API that listens on a socket, as Docker's does.
pub fn url(path: &str) -> Result<String> {
    Ok(format!("http://{}", address(path)?))
}
