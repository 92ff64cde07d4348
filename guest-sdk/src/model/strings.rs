//! Strings that the host checks and compares by meaning, so that another spelling is never a diff.

use crate::{Format, Model};
use serde::{Deserialize, Serialize};
use std::{fmt, ops::Deref};

macro_rules! strings {
    ($(#[$doc:meta] $name:ident,)*) => {$(
        #[$doc]
        #[derive(Model, Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
        #[tf(format = Format::$name)]
        pub struct $name(pub String);

        impl<T: Into<String>> From<T> for $name {
            fn from(text: T) -> Self {
                Self(text.into())
            }
        }

        impl Deref for $name {
            type Target = str;

            fn deref(&self) -> &str {
                &self.0
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                self.0.fmt(f)
            }
        }
    )*};
}

strings! {
    /// A JSON document.
    Json,
    /// Text whose case means nothing.
    CaseInsensitive,
    /// A time such as `2030-01-02T15:04:05Z`.
    Rfc3339,
    /// A duration such as `90s` or `2h45m`.
    Duration,
    /// An IPv4 or IPv6 address.
    IpAddress,
    /// An IPv4 address.
    Ipv4Address,
    /// An IPv6 address.
    Ipv6Address,
    /// An IPv4 or IPv6 network in CIDR notation.
    IpPrefix,
    /// An IPv4 network in CIDR notation.
    Ipv4Prefix,
    /// An IPv6 network in CIDR notation.
    Ipv6Prefix,
    /// A MAC address.
    MacAddress,
    /// A host name.
    HostName,
    /// Text in which white space at either end, and the kind of line end, mean nothing.
    Trimmed,
    /// A YAML document.
    Yaml,
    /// An amount such as `500M` or `1Gi`.
    Size,
    /// A time, for an API that drops fractions of a second.
    Rfc3339Seconds,
}
