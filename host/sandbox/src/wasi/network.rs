//! Outgoing TCP. A granted name can be looked up, and stands for the addresses that the lookup gave.

use crate::{
    grants::{AddressPattern, Attempt},
    instance::{InstanceData, Pending, Scope},
};
use std::{
    collections::HashMap,
    future,
    net::{IpAddr, Ipv6Addr, SocketAddr},
    sync::{Arc, Mutex},
};
use url::Host;
use wasmtime::{
    Result,
    component::{HasData, Linker, Resource},
};
use wasmtime_wasi::{
    WasiCtxBuilder,
    p2::{
        DynPollable, SocketError, SocketResult,
        bindings::sockets::{
            ip_name_lookup::{self, HostResolveAddressStream, ResolveAddressStream},
            network::{self, ErrorCode, IpAddress},
        },
    },
    sockets::{SocketAddrUse, WasiSocketsView},
};

#[derive(Clone)]
pub(crate) struct Network {
    scope: Arc<Scope>,
    known: Arc<Mutex<Known>>,
}

#[derive(Default)]
struct Known {
    /// The name behind each stream of addresses.
    lookups: HashMap<u32, Host>,
    names: HashMap<IpAddr, Vec<Host>>,
    /// The host cannot tell what a connection is waiting for, so after a stop it counts as a pending request.
    connected: Option<Pending>,
}

impl Network {
    pub fn new(scope: Arc<Scope>) -> Self {
        Self {
            scope,
            known: Arc::default(),
        }
    }

    /// Sockets can be made, so that the refusal comes when the address is known.
    pub fn configure(&self, builder: &mut WasiCtxBuilder) {
        let network = self.clone();
        builder
            .allow_tcp(true)
            .allow_udp(true)
            .allow_ip_name_lookup(true);
        builder.socket_addr_check(move |address, purpose| {
            Box::pin(future::ready(network.admit(address, purpose)))
        });
    }

    fn admit(&self, address: SocketAddr, purpose: SocketAddrUse) -> bool {
        let attempt = match purpose {
            SocketAddrUse::TcpConnect => return self.admit_connection(address),
            // Connecting binds in this way.
            SocketAddrUse::TcpBind if address.ip().is_unspecified() && address.port() == 0 => {
                return true;
            }
            SocketAddrUse::TcpBind | SocketAddrUse::TcpListen | SocketAddrUse::TcpAccept => {
                "listen on"
            }
            _ => "use UDP on",
        };
        self.scope
            .refuse(Attempt::Ungrantable(format!("{attempt} {address}")));
        false
    }

    fn admit_connection(&self, address: SocketAddr) -> bool {
        let mut hosts = self.names_of(address.ip());
        hosts.push(AddressPattern::host_of(address.ip()));
        let grants = &self.scope.tenant.grants;
        if !hosts
            .iter()
            .any(|host| grants.allows_connection(host, address.port()))
        {
            self.scope.refuse(Attempt::Connect {
                address: format!("{}:{}", hosts[0], address.port()),
            });
            return false;
        }
        self.begin_connection()
    }

    /// The names that the guest has looked up and that gave this address.
    fn names_of(&self, address: IpAddr) -> Vec<Host> {
        let known = crate::lock(&self.known);
        let names = known.names.get(&address.to_canonical());
        names.cloned().unwrap_or_default()
    }

    /// False after a stop.
    pub(super) fn begin_connection(&self) -> bool {
        let Some(pending) = self.scope.stop.begin_request() else {
            return false;
        };
        crate::lock(&self.known).connected = Some(pending);
        true
    }
}

pub fn link(linker: &mut Linker<InstanceData>) -> Result<()> {
    ip_name_lookup::add_to_linker::<_, Lookup<'static>>(linker, |state| Lookup(state))
}

struct Lookup<'a>(&'a mut InstanceData);

impl HasData for Lookup<'static> {
    type Data<'a> = Lookup<'a>;
}

impl ip_name_lookup::Host for Lookup<'_> {
    /// A lookup sends the name to a server, so it needs a grant too.
    fn resolve_addresses(
        &mut self,
        network: Resource<network::Network>,
        name: String,
    ) -> SocketResult<Resource<ResolveAddressStream>> {
        let host = name
            .parse()
            .map(AddressPattern::host_of)
            .or_else(|_| Host::parse(&name));
        let host = host.map_err(|_| ErrorCode::InvalidArgument)?;
        let scope = &self.0.scope;
        if matches!(host, Host::Domain(_)) && !scope.tenant.grants.allows_lookup(&host) {
            scope.refuse(Attempt::LookUp {
                host: host.to_string(),
            });
            return Err(ErrorCode::AccessDenied.into());
        }
        let stream = self.0.sockets().resolve_addresses(network, name)?;
        crate::lock(&self.0.network.known)
            .lookups
            .insert(stream.rep(), host);
        Ok(stream)
    }
}

impl HostResolveAddressStream for Lookup<'_> {
    fn resolve_next_address(
        &mut self,
        stream: Resource<ResolveAddressStream>,
    ) -> SocketResult<Option<IpAddress>> {
        let lookup = stream.rep();
        let found = self.0.sockets().resolve_next_address(stream)?;
        let Known { lookups, names, .. } = &mut *crate::lock(&self.0.network.known);
        if let (Some(found), Some(host @ Host::Domain(_))) = (found, lookups.get(&lookup)) {
            let address = match found {
                IpAddress::Ipv4(octets) => IpAddr::from(<[u8; 4]>::from(octets)),
                IpAddress::Ipv6(segments) => {
                    Ipv6Addr::from(<[u16; 8]>::from(segments)).to_canonical()
                }
            };
            let hosts = names.entry(address).or_default();
            if !hosts.contains(host) {
                hosts.push(host.clone());
            }
        }
        Ok(found)
    }

    fn subscribe(
        &mut self,
        stream: Resource<ResolveAddressStream>,
    ) -> Result<Resource<DynPollable>> {
        self.0.sockets().subscribe(stream)
    }

    async fn drop(&mut self, stream: Resource<ResolveAddressStream>) -> Result<()> {
        HostResolveAddressStream::drop(&mut self.0.sockets(), stream).await
    }
}

// The generated linker asks for these, though only the first is called from this interface.
impl network::Host for Lookup<'_> {
    fn convert_error_code(&mut self, error: SocketError) -> Result<ErrorCode> {
        error.downcast()
    }

    fn network_error_code(
        &mut self,
        error: Resource<wasmtime::Error>,
    ) -> Result<Option<ErrorCode>> {
        self.0.sockets().network_error_code(error)
    }
}

impl network::HostNetwork for Lookup<'_> {
    fn drop(&mut self, network: Resource<network::Network>) -> Result<()> {
        network::HostNetwork::drop(&mut self.0.sockets(), network)
    }
}
