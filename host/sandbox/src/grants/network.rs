use super::entry::Target;
use std::net::IpAddr;
use url::{Host, Url};

/// `host:port`. The host may be `*` or start with `*.`, and the port may be `*`.
#[derive(Clone, Debug, PartialEq)]
pub struct Address {
    host: Hosts,
    port: Option<u16>,
}

#[derive(Clone, Debug, PartialEq)]
enum Hosts {
    Any,
    /// The suffix starts with a dot.
    Under(String),
    One(Host),
}

impl Address {
    fn parse(text: &str, default_port: Option<u16>) -> Result<Self, String> {
        let (host, port) = match text.rsplit_once(':').filter(|_| !text.ends_with(']')) {
            Some((host, "*")) => (host, None),
            Some((host, port)) => (
                host,
                Some(
                    port.parse()
                        .map_err(|_| "a port is a number up to 65535, or `*`")?,
                ),
            ),
            None => (
                text,
                Some(
                    default_port
                        .ok_or("expected a host and a port, such as `db.example.com:5432`")?,
                ),
            ),
        };
        let name = host.strip_prefix("*.").unwrap_or(host);
        let host = match Host::parse(name) {
            _ if host == "*" => Hosts::Any,
            _ if name.contains('*') => {
                return Err("a `*` stands for a whole host, or for all before a dot".into());
            }
            Ok(one) if name == host => Hosts::One(one),
            Ok(Host::Domain(domain)) => Hosts::Under(format!(".{domain}")),
            _ => return Err(format!("{host:?} is not a host name or an IP address")),
        };
        Ok(Self { host, port })
    }

    pub(crate) fn has_host(&self, host: &Host) -> bool {
        match (&self.host, host) {
            (Hosts::Any, _) => true,
            (Hosts::Under(suffix), Host::Domain(domain)) => domain.ends_with(suffix),
            (Hosts::Under(_), _) => false,
            (Hosts::One(one), _) => one == host,
        }
    }

    pub(crate) fn admits(&self, host: &Host, port: u16) -> bool {
        self.has_host(host) && self.port.is_none_or(|granted| granted == port)
    }

    pub(crate) fn host_of(address: IpAddr) -> Host {
        match address.to_canonical() {
            IpAddr::V4(address) => Host::Ipv4(address),
            IpAddr::V6(address) => Host::Ipv6(address),
        }
    }

    fn of(url: &Url) -> Option<Self> {
        Some(Self {
            host: Hosts::One(Host::parse(url.host_str()?).ok()?),
            port: Some(url.port_or_known_default()?),
        })
    }
}

impl Target for Address {
    const SAMPLE: &str = "a:1";

    fn pattern(text: &str) -> Result<Self, String> {
        Self::parse(text, None)
    }

    fn exact(text: &str) -> Option<Self> {
        let from_url = Url::parse(text).ok().as_ref().and_then(Self::of);
        from_url.or_else(|| Self::pattern(text).ok().filter(|_| !text.contains('*')))
    }
}

/// `scheme://host[:port]`.
#[derive(Clone, Debug, PartialEq)]
pub struct Origin {
    secure: bool,
    address: Address,
}

impl Origin {
    pub(crate) fn admits(&self, url: &Url) -> bool {
        let (Some(host), Some(port)) = (url.host(), url.port_or_known_default()) else {
            return false;
        };
        url.scheme() == if self.secure { "https" } else { "http" }
            && self.address.admits(&host.to_owned(), port)
    }
}

impl Target for Origin {
    const SAMPLE: &str = "https://a";

    fn pattern(text: &str) -> Result<Self, String> {
        let (secure, rest) = match text.split_once("://") {
            Some(("https", rest)) => (true, rest),
            Some(("http", rest)) => (false, rest),
            _ => return Err("an origin starts with `https://` or `http://`".into()),
        };
        let rest = rest.strip_suffix('/').unwrap_or(rest);
        if rest.contains(['/', '?', '#', '@']) {
            return Err("an origin is a scheme, a host and a port, with no path or user".into());
        }
        Ok(Self {
            secure,
            address: Address::parse(rest, Some(if secure { 443 } else { 80 }))?,
        })
    }

    fn exact(text: &str) -> Option<Self> {
        let url = Url::parse(text)
            .ok()
            .filter(|url| matches!(url.scheme(), "http" | "https"))?;
        Some(Self {
            secure: url.scheme() == "https",
            address: Address::of(&url)?,
        })
    }
}
