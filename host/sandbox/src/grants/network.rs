//! `allow.http` and `allow.tcp`.

use super::{grant::Grantable, reference::Template};
use std::net::IpAddr;
use url::{Host, Url};

/// `host:port`. The host may be `*` or start with `*.`, and the port may be `*`.
#[derive(Clone, Debug, PartialEq)]
pub struct AddressPattern {
    host: HostPattern,
    /// None for any port.
    port: Option<u16>,
}

#[derive(Clone, Debug, PartialEq)]
enum HostPattern {
    Any,
    /// The suffix starts with a dot.
    Under(String),
    One(Host),
}

/// `scheme://host[:port]`.
#[derive(Clone, Debug, PartialEq)]
pub struct OriginPattern {
    is_https: bool,
    address: AddressPattern,
}

impl HostPattern {
    fn parse(text: &str) -> Result<Self, String> {
        if text == "*" {
            return Ok(Self::Any);
        }
        let suffix = text.strip_prefix("*.");
        let name = suffix.unwrap_or(text);
        if name.contains('*') {
            return Err("a `*` stands for a whole host, or for all before a dot".into());
        }
        match Host::parse(name) {
            Ok(host) if suffix.is_none() => Ok(Self::One(host)),
            Ok(Host::Domain(domain)) => Ok(Self::Under(format!(".{domain}"))),
            _ => Err("this is not a host name or an IP address".into()),
        }
    }
}

impl AddressPattern {
    fn with_default_port(text: &str, default_port: Option<u16>) -> Result<Self, String> {
        // The colons of `[::1]` start no port.
        let (host, port) = match text.rsplit_once(':') {
            Some((host, port)) if !text.ends_with(']') => (host, Some(port)),
            _ => (text, None),
        };
        let port = match port {
            Some("*") => None,
            Some(port) => match port.parse() {
                Ok(port) => Some(port),
                Err(_) => return Err("a port is a number up to 65535, or `*`".into()),
            },
            None if default_port.is_some() => default_port,
            None => return Err("expected a host and a port, such as `db.example.com:5432`".into()),
        };
        Ok(Self {
            host: HostPattern::parse(host)?,
            port,
        })
    }

    fn of_url(url: &Url) -> Option<Self> {
        Some(Self {
            host: HostPattern::One(Host::parse(url.host_str()?).ok()?),
            port: Some(url.port_or_known_default()?),
        })
    }

    pub(crate) fn has_host(&self, host: &Host) -> bool {
        match (&self.host, host) {
            (HostPattern::Any, _) => true,
            (HostPattern::Under(suffix), Host::Domain(domain)) => domain.ends_with(suffix),
            (HostPattern::Under(_), _) => false,
            (HostPattern::One(one), _) => one == host,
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
}

impl Grantable for AddressPattern {
    fn parse(text: &str) -> Result<Self, String> {
        Self::with_default_port(text, None)
    }

    fn fill(template: &Template, value: &str) -> Result<Self, String> {
        if template.is_whole()
            && let Ok(url) = Url::parse(value)
            && let Some(address) = Self::of_url(&url)
        {
            return Ok(address);
        }
        Self::parse(&fill(template, value)?)
    }
}

impl OriginPattern {
    pub(crate) fn admits(&self, url: &Url) -> bool {
        let (Some(host), Some(port)) = (url.host(), url.port_or_known_default()) else {
            return false;
        };
        let scheme = if self.is_https { "https" } else { "http" };
        url.scheme() == scheme && self.address.admits(&host.to_owned(), port)
    }

    fn of_url(text: &str) -> Option<Self> {
        let url = Url::parse(text).ok()?;
        let is_https = match url.scheme() {
            "https" => true,
            "http" => false,
            _ => return None,
        };
        let address = AddressPattern::of_url(&url)?;
        Some(Self { is_https, address })
    }
}

impl Grantable for OriginPattern {
    fn parse(text: &str) -> Result<Self, String> {
        let (is_https, rest) = match text.split_once("://") {
            Some(("https", rest)) => (true, rest),
            Some(("http", rest)) => (false, rest),
            _ => return Err("an origin starts with `https://` or `http://`".into()),
        };
        let rest = rest.strip_suffix('/').unwrap_or(rest);
        if rest.contains(['/', '?', '#', '@']) {
            return Err("an origin is a scheme, a host and a port, with no path or user".into());
        }
        let default_port = if is_https { 443 } else { 80 };
        let address = AddressPattern::with_default_port(rest, Some(default_port))?;
        Ok(Self { is_https, address })
    }

    fn fill(template: &Template, value: &str) -> Result<Self, String> {
        if template.before.is_empty() && matches!(template.after, "" | "/") {
            let origin = Self::of_url(value);
            return origin.ok_or("the value must be an `https://` or `http://` URL".into());
        }
        Self::parse(&fill(template, value)?)
    }
}

/// A reference with no part of a name beside it, as in `https://${provider.host}:8443`, is the whole host. Any other
/// stays within one label or the port. The caller's parser then refuses a path, a user or a second port.
fn fill(template: &Template, value: &str) -> Result<String, String> {
    if value.contains('*') {
        return Err("the value of a reference cannot be a wildcard".into());
    }
    let starts_host = template.before.is_empty() || template.before.ends_with("://");
    let precedes_port = template.after.starts_with(':') && !template.after.starts_with("://");
    let ends_host = precedes_port || matches!(template.after, "" | "/");
    let is_one_label = value
        .chars()
        .all(|c| c.is_ascii_alphanumeric() || matches!(c, '-' | '_'));
    if (starts_host && ends_host) || is_one_label {
        Ok(template.fill(value))
    } else {
        Err("the value must be one label or a port: only letters, digits, `-` and `_`".into())
    }
}
