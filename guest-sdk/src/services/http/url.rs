use crate::{Result, bail, ensure};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use std::net::Ipv6Addr;

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'.')
    .remove(b'_')
    .remove(b'~');

/// Where a request goes, below the client's URL.
///
/// A string is used as written, and may also be a whole URL of the same origin. An array is a path's segments, each of
/// which is escaped: use it for IDs and names.
pub trait Location {
    fn to_path(&self) -> Result<String>;
}

impl Location for str {
    fn to_path(&self) -> Result<String> {
        Ok(self.into())
    }
}

impl Location for String {
    fn to_path(&self) -> Result<String> {
        Ok(self.clone())
    }
}

impl<T: Location + ?Sized> Location for &T {
    fn to_path(&self) -> Result<String> {
        T::to_path(self)
    }
}

impl<const N: usize> Location for [&str; N] {
    fn to_path(&self) -> Result<String> {
        let segment = |text: &&str| {
            // No escape stops a server from reading these as another path.
            ensure!(
                !matches!(*text, "" | "." | ".."),
                "{text:?} cannot be part of a URL's path"
            );
            Ok(format!("/{}", escape(text)))
        };
        self.iter().map(segment).collect()
    }
}

pub fn escape(text: &str) -> String {
    utf8_percent_encode(text, RESERVED).to_string()
}

/// The origin, in the one spelling that equal origins share, and all that follows it.
pub fn split(url: &str) -> Result<(String, &str)> {
    let (scheme, rest) = url.split_once("://").unwrap_or_default();
    let scheme = scheme.to_ascii_lowercase();
    let default_port = match scheme.as_str() {
        "https" => 443,
        "http" => 80,
        _ => bail!("An endpoint must start with https:// or http://"),
    };
    let (authority, rest) = rest.split_at(rest.find(['/', '?', '#']).unwrap_or(rest.len()));
    let (host, port) = match authority.rsplit_once(':') {
        Some(parts) if !authority.ends_with(']') => parts,
        _ => (authority, ""),
    };
    ensure!(
        !host.is_empty() && !authority.contains('@'),
        "An endpoint must name a host, and no user or password"
    );
    let host = match host.trim_matches(['[', ']']).parse::<Ipv6Addr>() {
        Ok(address) => format!("[{address}]"),
        Err(_) => host.to_ascii_lowercase(),
    };
    let origin = match port.parse::<u16>() {
        Ok(port) if port != default_port => format!("{scheme}://{host}:{port}"),
        Err(_) if !port.is_empty() => bail!("An endpoint's port must be a number up to 65535"),
        _ => format!("{scheme}://{host}"),
    };
    Ok((origin, rest))
}

fn is_absolute(url: &str) -> bool {
    let scheme = url.split_once("://").unwrap_or_default().0;
    scheme.eq_ignore_ascii_case("http") || scheme.eq_ignore_ascii_case("https")
}

/// The path of a location, which is below `base` unless it is a whole URL.
pub fn join(origin: &str, base: &str, location: &str) -> Result<String> {
    let path = if is_absolute(location) {
        let (other, path) = split(location)?;
        ensure!(
            other == origin,
            "The client for {origin} does not send its credentials to {other}"
        );
        path.into()
    } else if location.is_empty() || location.starts_with(['/', '?']) {
        format!("{base}{location}")
    } else {
        format!("{base}/{location}")
    };
    if path.starts_with('/') {
        Ok(path)
    } else {
        Ok(format!("/{path}"))
    }
}

/// The whole URL that a link in the page at `url` stands for.
pub fn resolve(url: &str, link: &str) -> Result<String> {
    let (origin, path) = split(without_query(url))?;
    let link = link.split('#').next().unwrap_or_default();
    Ok(if is_absolute(link) {
        link.into()
    } else if link.starts_with("//") {
        let scheme = origin.split(':').next().unwrap_or_default();
        format!("{scheme}:{link}")
    } else if link.starts_with('/') {
        format!("{origin}{link}")
    } else if link.starts_with('?') {
        format!("{origin}{path}{link}")
    } else {
        let folder = path.rsplit_once('/').unwrap_or_default().0;
        format!("{origin}{folder}/{link}")
    })
}

/// For messages, as a query may hold credentials.
pub fn without_query(url: &str) -> &str {
    url.split('?').next().unwrap_or_default()
}

pub fn with_parameter(path: &str, name: &str, value: &str) -> String {
    let separator = if path.contains('?') { '&' } else { '?' };
    format!("{path}{separator}{}={}", escape(name), escape(value))
}

/// [`with_parameter`], in place of any value that the parameter had.
pub fn with_parameter_replaced(path: &str, name: &str, value: &str) -> String {
    let (path, query) = path.split_once('?').unwrap_or((path, ""));
    let prefix = escape(name) + "=";
    let others = query
        .split_terminator('&')
        .filter(|pair| !pair.starts_with(&prefix));
    let others: String = others.flat_map(|pair| [pair, "&"]).collect();
    format!("{path}?{others}{prefix}{}", escape(value))
}
