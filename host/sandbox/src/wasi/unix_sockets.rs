//! Unix sockets, and Windows's named pipes, which WASI lacks.
//!
//! A granted socket has a TCP address that stands for it. When a guest connects to that address, the host connects to
//! the socket instead, so any library that speaks TCP can use it unchanged.

use super::answer;
use crate::instance::InstanceData;
use async_trait::async_trait;
use bytes::Bytes;
use std::{collections::HashMap, io, net::SocketAddr, sync::Arc};
use tfwasm_system::sockets::{ServiceStream, connect_to_service};
use tokio::{
    io::{AsyncWriteExt, ReadHalf, WriteHalf},
    sync::Mutex,
};
use wasmtime::{
    Result,
    component::{Linker, Resource, ResourceType},
};
use wasmtime_wasi::{
    p2::{
        DynInputStream, DynOutputStream, Network, OutputStream, Pollable, SocketResult,
        StreamError, StreamResult, TcpSocket,
        bindings::sockets::{
            network::{ErrorCode, IpSocketAddress},
            tcp::{HostTcpSocket, ShutdownType},
        },
        pipe::AsyncReadStream,
    },
    sockets::WasiSocketsView,
};

/// How many bytes a guest may write ahead of the socket.
const WRITE_BUFFER: usize = 64 << 10;

type Handle = Resource<TcpSocket>;
type Streams = (Resource<DynInputStream>, Resource<DynOutputStream>);

/// The guest's TCP sockets that lead to a Unix socket, by their handles.
#[derive(Default)]
pub(crate) struct UnixSockets(HashMap<u32, OpenSocket>);

struct OpenSocket {
    address: SocketAddr,
    /// Until the guest is given its streams.
    reader: Option<ReadHalf<ServiceStream>>,
    writer: Writer,
}

impl InstanceData {
    async fn start_connect(
        &mut self,
        socket: Handle,
        network: Resource<Network>,
        address: IpSocketAddress,
    ) -> SocketResult<()> {
        let Some(path) = self.scope.tenant.grants.socket_at(address.into()) else {
            return self.sockets().start_connect(socket, network, address);
        };
        if self.unix_sockets.0.contains_key(&socket.rep()) {
            return Err(ErrorCode::InvalidState.into());
        }
        if !self.network.begin_connection() {
            return Err(ErrorCode::AccessDenied.into());
        }
        let (reader, writer) = tokio::io::split(connect_to_service(path).await?);
        let connection = OpenSocket {
            address: address.into(),
            reader: Some(reader),
            writer: Writer::new(writer),
        };
        self.unix_sockets.0.insert(socket.rep(), connection);
        Ok(())
    }

    fn finish_connect(&mut self, socket: Handle) -> SocketResult<Streams> {
        let Some(connection) = self.unix_sockets.0.get_mut(&socket.rep()) else {
            return self.sockets().finish_connect(socket);
        };
        let reader = connection.reader.take().ok_or(ErrorCode::NotInProgress)?;
        let input: DynInputStream = Box::new(AsyncReadStream::new(reader));
        let output: DynOutputStream = Box::new(connection.writer.clone());
        Ok((
            self.table.push_child(input, &socket)?,
            self.table.push_child(output, &socket)?,
        ))
    }

    fn remote_address(&mut self, socket: Handle) -> SocketResult<IpSocketAddress> {
        match self.unix_sockets.0.get(&socket.rep()) {
            Some(connection) => Ok(connection.address.into()),
            None => self.sockets().remote_address(socket),
        }
    }

    fn local_address(&mut self, socket: Handle) -> SocketResult<IpSocketAddress> {
        match self.unix_sockets.0.get(&socket.rep()) {
            Some(connection) => Ok(SocketAddr::new(connection.address.ip(), 0).into()),
            None => self.sockets().local_address(socket),
        }
    }

    fn shut_down(&mut self, socket: Handle, how: ShutdownType) -> SocketResult<()> {
        let Some(connection) = self.unix_sockets.0.get(&socket.rep()) else {
            return self.sockets().shutdown(socket, how);
        };
        // A guest that wants to receive no more just stops reading.
        if how != ShutdownType::Receive {
            connection.writer.shut_down();
        }
        Ok(())
    }

    fn drop_socket(&mut self, handle: u32) -> Result<()> {
        self.unix_sockets.0.remove(&handle);
        HostTcpSocket::drop(&mut self.sockets(), Resource::new_own(handle))
    }
}

/// Writes in the background, one piece at a time. wasmtime's own writer would lose the last piece to a shutdown or a
/// close that follows at once.
#[derive(Clone)]
struct Writer(Arc<Mutex<Outgoing>>);

/// Locked while a piece is being written.
struct Outgoing {
    socket: WriteHalf<ServiceStream>,
    error: Option<io::Error>,
}

impl Writer {
    fn new(socket: WriteHalf<ServiceStream>) -> Self {
        Self(Arc::new(Mutex::new(Outgoing {
            socket,
            error: None,
        })))
    }

    fn shut_down(&self) {
        let outgoing = self.0.clone();
        tokio::spawn(async move { outgoing.lock().await.socket.shutdown().await });
    }
}

impl OutputStream for Writer {
    fn check_write(&mut self) -> StreamResult<usize> {
        let Ok(mut outgoing) = self.0.try_lock() else {
            return Ok(0);
        };
        match outgoing.error.take() {
            Some(error) => Err(StreamError::LastOperationFailed(error.into())),
            None => Ok(WRITE_BUFFER),
        }
    }

    fn write(&mut self, bytes: Bytes) -> StreamResult<()> {
        if bytes.is_empty() {
            return Ok(());
        }
        match self.0.clone().try_lock_owned() {
            Ok(mut outgoing) if bytes.len() <= WRITE_BUFFER => {
                tokio::spawn(async move {
                    outgoing.error = outgoing.socket.write_all(&bytes).await.err()
                });
                Ok(())
            }
            _ => Err(StreamError::trap(
                "it wrote more to a socket than it was permitted",
            )),
        }
    }

    fn flush(&mut self) -> StreamResult<()> {
        Ok(())
    }
}

#[async_trait]
impl Pollable for Writer {
    async fn ready(&mut self) {
        drop(self.0.lock().await);
    }
}

/// Replaces the methods that need a connection. The others, such as options, act on a TCP socket that stays unused.
pub fn link(linker: &mut Linker<InstanceData>) -> Result<()> {
    let mut tcp = linker.instance("wasi:sockets/tcp@0.2.12")?;
    tcp.resource(
        "tcp-socket",
        ResourceType::host::<TcpSocket>(),
        |mut store, handle| store.data_mut().drop_socket(handle),
    )?;
    tcp.func_wrap_async(
        "[method]tcp-socket.start-connect",
        |mut store, (socket, network, address)| {
            Box::new(async move {
                answer(
                    store
                        .data_mut()
                        .start_connect(socket, network, address)
                        .await,
                )
            })
        },
    )?;
    tcp.func_wrap(
        "[method]tcp-socket.finish-connect",
        |mut store, (socket,)| answer(store.data_mut().finish_connect(socket)),
    )?;
    tcp.func_wrap(
        "[method]tcp-socket.remote-address",
        |mut store, (socket,)| answer(store.data_mut().remote_address(socket)),
    )?;
    tcp.func_wrap(
        "[method]tcp-socket.local-address",
        |mut store, (socket,)| answer(store.data_mut().local_address(socket)),
    )?;
    tcp.func_wrap("[method]tcp-socket.shutdown", |mut store, (socket, how)| {
        answer(store.data_mut().shut_down(socket, how))
    })
}
