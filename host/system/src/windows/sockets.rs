//! TCP on loopback, as Go's plugins use here. Any local user can reach that, so each peer is looked up.

use super::{account::Account, private};
use crate::{Address, Connection};
use anyhow::Result;
use std::{
    env, io,
    net::{Ipv4Addr, SocketAddr},
    path::Path,
    slice,
};
use tempfile::TempDir;
use tokio::net::{
    TcpListener, TcpStream,
    windows::named_pipe::{ClientOptions, NamedPipeClient},
};
use windows_sys::Win32::{
    Foundation::{ERROR_INSUFFICIENT_BUFFER, NO_ERROR},
    NetworkManagement::IpHelper::{
        GetExtendedTcpTable, MIB_TCP_STATE_ESTAB, MIB_TCPROW_OWNER_PID,
        TCP_TABLE_OWNER_PID_CONNECTIONS,
    },
    Networking::WinSock::AF_INET,
};

pub type Stream = TcpStream;

/// A connection to a local service, such as Docker.
pub type ServiceStream = NamedPipeClient;

pub struct Listener {
    pub address: Address,
    socket: TcpListener,
}

impl Listener {
    pub fn bind() -> Result<Self> {
        let socket = std::net::TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        socket.set_nonblocking(true)?;
        Ok(Self {
            address: Address {
                network: "tcp".into(),
                place: socket.local_addr()?.to_string(),
            },
            socket: TcpListener::from_std(socket)?,
        })
    }

    pub(crate) async fn try_accept(&self) -> io::Result<Connection> {
        let (stream, peer) = self.socket.accept().await?;
        stream.set_nodelay(true)?;
        let process_id = process_between(peer, stream.local_addr()?)?;
        let account = process_id.and_then(|id| Account::of_process(id).ok());
        Ok(Connection {
            stream,
            process_id,
            is_from_this_user: account == Some(Account::current()?),
        })
    }
}

/// The process whose socket leads from one address to the other.
fn process_between(from: SocketAddr, to: SocketAddr) -> io::Result<Option<u32>> {
    // The table has both in network order.
    let address =
        |host: u32, port: u32| SocketAddr::from((host.to_ne_bytes(), u16::from_be(port as u16)));
    let found = connections()?.into_iter().find(|row| {
        row.dwState == MIB_TCP_STATE_ESTAB as u32
            && address(row.dwLocalAddr, row.dwLocalPort) == from
            && address(row.dwRemoteAddr, row.dwRemotePort) == to
    });
    Ok(found.map(|row| row.dwOwningPid))
}

fn connections() -> io::Result<Vec<MIB_TCPROW_OWNER_PID>> {
    // A count, and then that many rows of such words.
    let mut table = vec![0_u32; 1024];
    loop {
        let mut bytes = size_of_val(&table[..]) as u32;
        let outcome = unsafe {
            GetExtendedTcpTable(
                table.as_mut_ptr().cast(),
                &mut bytes,
                0,
                AF_INET.into(),
                TCP_TABLE_OWNER_PID_CONNECTIONS,
                0,
            )
        };
        match outcome {
            NO_ERROR => break,
            ERROR_INSUFFICIENT_BUFFER => table.resize(bytes as usize, 0),
            code => return Err(io::Error::from_raw_os_error(code.cast_signed())),
        }
    }
    let rows = table[1..].as_ptr().cast::<MIB_TCPROW_OWNER_PID>();
    Ok(unsafe { slice::from_raw_parts(rows, table[0] as usize) }.to_vec())
}

/// A private folder for a socket.
pub fn folder() -> Result<TempDir> {
    Ok(private::temporary_folder_in(&env::temp_dir())?)
}

pub async fn connect_to_plugin(address: &Address) -> io::Result<Stream> {
    let stream = TcpStream::connect(&address.place).await?;
    stream.set_nodelay(true)?;
    Ok(stream)
}

/// Services here listen on a named pipe, such as `//./pipe/docker_engine`.
pub async fn connect_to_service(pipe: &Path) -> io::Result<ServiceStream> {
    // Anything else would be opened as a file.
    if !super::paths::is_within(pipe, Path::new(r"\\.\pipe\")) {
        return Err(io::Error::new(
            io::ErrorKind::Unsupported,
            "a socket on Windows must be a named pipe",
        ));
    }
    ClientOptions::new().open(pipe)
}

/// Windows has only one way to look up names.
pub fn use_built_in_name_lookup() {}
