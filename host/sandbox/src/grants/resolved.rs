//! Grants under one provider block.

use super::{
    AddressPattern, Grant, GrantedPath, Grants, OriginPattern, VariableGrant, as_toml,
    grant::Grantable, path, quote,
};
use serde_json::json;
use std::{
    net::{Ipv4Addr, SocketAddr},
    path::{Path, PathBuf},
};
use tfwasm_wit::Value;
use url::{Host, Url};

/// WASI has no Unix sockets, so a guest reaches the first granted one as port 1 of this address, and so on. Nothing
/// is sent to the address itself.
const SOCKET_HOST: Ipv4Addr = Ipv4Addr::new(127, 255, 255, 254);

/// [`Grants`] with their references filled in.
#[derive(Default)]
pub(crate) struct ResolvedGrants {
    pub http: Vec<OriginPattern>,
    pub tcp: Vec<AddressPattern>,
    pub read: Vec<GrantedPath>,
    pub write: Vec<GrantedPath>,
    pub env: Vec<VariableGrant>,
    sockets: Vec<PathBuf>,
    commands: Vec<Vec<String>>,
    insecure: bool,
    pub(super) bad_references: Vec<BadReference>,
}

/// A grant that gives nothing, because the value of its reference does not fit in its place.
pub(super) struct BadReference {
    pub key: &'static str,
    /// As it is written in TOML.
    pub grant: String,
    pub problem: String,
}

impl ResolvedGrants {
    pub fn allows_request(&self, url: &Url) -> bool {
        self.http.iter().any(|origin| origin.admits(url)) || self.socket_of_url(url).is_some()
    }

    pub fn allows_connection(&self, host: &Host, port: u16) -> bool {
        self.tcp.iter().any(|address| address.admits(host, port))
    }

    pub fn allows_lookup(&self, host: &Host) -> bool {
        self.tcp.iter().any(|address| address.has_host(host))
    }

    /// Whether the user's provider block has turned off the check of certificates, through `allow.insecure`.
    pub fn allows_unchecked_tls(&self) -> bool {
        self.insecure
    }

    pub fn allows_variable(&self, name: &str) -> bool {
        self.env.iter().any(|granted| granted.as_ref() == name)
    }

    pub fn allows_command(&self, command: &[String]) -> bool {
        self.commands.iter().any(|granted| granted == command)
    }

    /// The TCP address that stands for a Unix socket, if that is granted.
    pub fn address_of_socket(&self, socket: &str) -> Option<SocketAddr> {
        let socket = path::absolute(Path::new(path::without_scheme(socket)))?;
        let index = self.sockets.iter().position(|granted| *granted == socket)?;
        Some((SOCKET_HOST, u16::try_from(index + 1).ok()?).into())
    }

    /// The granted Unix socket that the origin of an `http://` URL stands for.
    pub fn socket_of_url(&self, url: &Url) -> Option<&Path> {
        match (url.scheme(), url.host()?) {
            ("http", Host::Ipv4(host)) => {
                self.socket_at((host, url.port_or_known_default()?).into())
            }
            _ => None,
        }
    }

    /// The granted Unix socket that a TCP address stands for.
    pub fn socket_at(&self, address: SocketAddr) -> Option<&Path> {
        if address.ip() != SOCKET_HOST {
            return None;
        }
        let index = usize::from(address.port()).checked_sub(1)?;
        Some(self.sockets.get(index)?)
    }
}

impl Grants {
    pub(crate) fn resolve(&self, provider_block: &Value) -> ResolvedGrants {
        let mut resolver = Resolver {
            provider_block,
            bad_references: Vec::new(),
        };
        let sockets = resolver.list("socket", &self.socket);
        let insecure = self.insecure.as_ref();
        ResolvedGrants {
            http: resolver.list("http", &self.http),
            tcp: resolver.list("tcp", &self.tcp),
            read: resolver.list("read", &self.read),
            write: resolver.list("write", &self.write),
            env: self.env.clone(),
            sockets: sockets.iter().filter_map(GrantedPath::absolute).collect(),
            commands: resolver.commands(self),
            insecure: insecure.is_some_and(|grant| grant.is_set_in(provider_block)),
            bad_references: resolver.bad_references,
        }
    }

    /// The origin of a URL, if it is not granted while the provider block is empty.
    pub fn ungranted_origin(&self, url: &str) -> Option<String> {
        let url = Url::parse(url).ok()?;
        if self.resolve(&Value::Null).allows_request(&url) {
            return None;
        }
        Some(url.origin().ascii_serialization())
    }
}

struct Resolver<'a> {
    provider_block: &'a Value,
    bad_references: Vec<BadReference>,
}

impl Resolver<'_> {
    fn list<T: Grantable>(&mut self, key: &'static str, grants: &[Grant<T>]) -> Vec<T> {
        let mut resolved = Vec::new();
        for grant in grants {
            for outcome in grant.resolve(self.provider_block) {
                match outcome {
                    Ok(granted) => resolved.push(granted),
                    Err(problem) => self.note_misfit(key, quote(grant.as_ref()), problem),
                }
            }
        }
        resolved
    }

    fn commands(&mut self, grants: &Grants) -> Vec<Vec<String>> {
        let mut commands = Vec::new();
        for grant in &grants.run {
            match grant.resolve(self.provider_block) {
                Some(Ok(command)) => commands.push(command),
                Some(Err(problem)) => {
                    self.note_misfit("run", as_toml(&json!(grant.words())), problem);
                }
                None => {}
            }
        }
        commands
    }

    /// Once for each grant, however many elements of a collection do not fit.
    fn note_misfit(&mut self, key: &'static str, grant: String, problem: String) {
        let last = self.bad_references.last();
        if last.is_none_or(|last| last.key != key || last.grant != grant) {
            self.bad_references.push(BadReference {
                key,
                grant,
                problem,
            });
        }
    }
}
