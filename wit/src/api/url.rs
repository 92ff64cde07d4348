//! URLs, with their paths left as they are written.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use std::net::Ipv6Addr;

type Result<T> = std::result::Result<T, String>;

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'.')
    .remove(b'_')
    .remove(b'~');

pub fn escape(text: &str) -> String {
    utf8_percent_encode(text, RESERVED).to_string()
}

/// The path of these segments, each escaped.
pub fn from_segments<'a>(segments: impl IntoIterator<Item = &'a str>) -> Result<String> {
    let mut path = String::new();
    for segment in segments {
        // No escape stops a server from reading these as another path.
        if matches!(segment, "" | "." | "..") {
            return Err(format!("{segment:?} cannot be part of a URL's path"));
        }
        path.push('/');
        path += &escape(segment);
    }
    Ok(path)
}

/// An API's origin, and the path that its requests start below.
pub fn split_endpoint(url: &str) -> Result<(String, &str)> {
    let (origin, base) = split(url)?;
    if base.contains(['?', '#']) {
        return Err("An endpoint cannot have a query or a fragment".into());
    }
    Ok((origin, base.trim_end_matches('/')))
}

/// The origin, in the one spelling that equal origins share, and all that follows it.
pub fn split(url: &str) -> Result<(String, &str)> {
    let (scheme, rest) = url.split_once("://").unwrap_or_default();
    let scheme = scheme.to_ascii_lowercase();
    let default_port = match scheme.as_str() {
        "https" => 443,
        "http" => 80,
        _ => return Err("An endpoint must start with https:// or http://".into()),
    };
    let (authority, rest) = rest.split_at(rest.find(['/', '?', '#']).unwrap_or(rest.len()));
    let (host, port) = match authority.rsplit_once(':') {
        Some(parts) if !authority.ends_with(']') => parts,
        _ => (authority, ""),
    };
    if host.is_empty() || authority.contains('@') {
        return Err("An endpoint must name a host, and no user or password".into());
    }
    let host = match host.trim_matches(['[', ']']).parse::<Ipv6Addr>() {
        Ok(address) => format!("[{address}]"),
        Err(_) => host.to_ascii_lowercase(),
    };
    let origin = match port.parse::<u16>() {
        Ok(port) if port != default_port => format!("{scheme}://{host}:{port}"),
        Err(_) if !port.is_empty() => {
            return Err("An endpoint's port must be a number up to 65535".into());
        }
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
        if other != origin {
            return Err(format!(
                "The client for {origin} does not send its credentials to {other}"
            ));
        }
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
