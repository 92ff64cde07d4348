use crate::{Result, bail, ensure};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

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

/// The origin, and all that follows it.
pub fn split(url: &str) -> Result<(&str, &str)> {
    let Some((scheme @ ("http" | "https"), rest)) = url.split_once("://") else {
        bail!("An endpoint must start with https:// or http://");
    };
    let authority = rest.split(['/', '?', '#']).next().unwrap_or(rest);
    ensure!(
        !authority.is_empty() && !authority.contains('@'),
        "An endpoint must name a host, and no user or password"
    );
    Ok(url.split_at(scheme.len() + "://".len() + authority.len()))
}

pub fn join(origin: &str, base: &str, path: &str) -> Result<String> {
    if let Ok((other, rest)) = split(path) {
        ensure!(
            other == origin,
            "The client for {origin} does not send its credentials to {other}"
        );
        return Ok(rest.into());
    }
    let slash = if path.is_empty() || path.starts_with(['/', '?']) {
        ""
    } else {
        "/"
    };
    Ok(format!("{base}{slash}{path}"))
}
