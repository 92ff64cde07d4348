//! Which proxy the user's variables choose for a URL. The rules are those of Go providers, plus `ALL_PROXY`.

use super::tls::Tls;
use anyhow::{Context, Result, bail};
use base64::prelude::{BASE64_STANDARD, Engine};
use http::{HeaderValue, Uri};
use ipnet::IpNet;
use percent_encoding::percent_decode_str;
use std::{env, net::IpAddr};
use url::{Host, Url};

const SOCKS_PORT: u16 = 1080;

#[derive(Clone)]
pub enum Proxy {
    Http {
        uri: Uri,
        /// For an `https://` proxy.
        tls: Option<Tls>,
        login: Option<HeaderValue>,
    },
    Socks5 {
        uri: Uri,
        login: Option<(String, String)>,
    },
}

pub fn from_environment(url: &Url) -> Result<Option<Proxy>> {
    choose(url, |name| env::var(name).ok())
}

fn choose(url: &Url, variable: impl Fn(&str) -> Option<String>) -> Result<Option<Proxy>> {
    let setting = |name: &str| {
        let spellings = [variable(name), variable(&name.to_lowercase())];
        let mut values = spellings.into_iter().flatten();
        values.find(|value| !value.trim().is_empty())
    };
    let (Some(host), Some(port)) = (url.host(), url.port_or_known_default()) else {
        return Ok(None);
    };
    let exemptions = setting("NO_PROXY").unwrap_or_default().to_lowercase();
    let mut exemptions = exemptions.split(',').map(str::trim);
    if is_this_machine(&host) || exemptions.any(|entry| exempts(entry, &host, port)) {
        return Ok(None);
    }
    let for_scheme = match url.scheme() {
        "https" => "HTTPS_PROXY",
        _ => "HTTP_PROXY",
    };
    for name in [for_scheme, "ALL_PROXY"] {
        if let Some(value) = setting(name) {
            // The value may hold a password, so no message has it.
            let proxy = parse(value.trim()).with_context(|| format!("{name} is unusable"))?;
            return Ok(Some(proxy));
        }
    }
    Ok(None)
}

fn parse(text: &str) -> Result<Proxy> {
    let url = if text.contains("://") {
        Url::parse(text)?
    } else {
        Url::parse(&format!("http://{text}"))?
    };
    let host = url.host_str().context("it names no host")?;
    let port = url.port_or_known_default().unwrap_or(SOCKS_PORT);
    let uri = format!("{}://{host}:{port}", url.scheme()).parse()?;
    let login = login(&url);
    match url.scheme() {
        // As in Go, the proxy looks up names under either scheme.
        "socks5" | "socks5h" => Ok(Proxy::Socks5 { uri, login }),
        "http" | "https" => Ok(Proxy::Http {
            uri,
            tls: Tls::for_proxy(&url)?,
            login: login.map(basic_authorization).transpose()?,
        }),
        _ => bail!("a proxy starts with http://, https:// or socks5://"),
    }
}

fn login(url: &Url) -> Option<(String, String)> {
    if url.username().is_empty() && url.password().is_none() {
        return None;
    }
    let decode = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
    Some((decode(url.username()), decode(url.password().unwrap_or(""))))
}

fn basic_authorization((user, password): (String, String)) -> Result<HeaderValue> {
    let encoded = BASE64_STANDARD.encode(format!("{user}:{password}"));
    Ok(format!("Basic {encoded}").parse()?)
}

fn address(host: &Host<&str>) -> Option<IpAddr> {
    match *host {
        Host::Domain(_) => None,
        Host::Ipv4(address) => Some(address.into()),
        Host::Ipv6(address) => Some(address.to_canonical()),
    }
}

fn is_this_machine(host: &Host<&str>) -> bool {
    matches!(host, Host::Domain("localhost")) || address(host).is_some_and(|ip| ip.is_loopback())
}

/// Whether an entry of `NO_PROXY` covers the host and port.
fn exempts(entry: &str, host: &Host<&str>, port: u16) -> bool {
    if entry == "*" {
        return true;
    }
    if let Ok(network) = entry.parse::<IpNet>() {
        return address(host).is_some_and(|address| network.contains(&address));
    }
    let (name, only_port) = split_port(entry);
    if only_port.is_some_and(|only| only != port.to_string()) {
        return false;
    }
    if let Ok(exempt) = name.trim_matches(['[', ']']).parse::<IpAddr>() {
        return address(host) == Some(exempt.to_canonical());
    }
    // `corp.example` covers itself and what is below it, `.corp.example` and `*.corp.example` only what is below.
    let below_only = name.strip_prefix("*.").or_else(|| name.strip_prefix('.'));
    let (Host::Domain(domain), Ok(Host::Domain(exempt))) =
        (host, Host::parse(below_only.unwrap_or(name)))
    else {
        return false;
    };
    let is_itself = *domain == exempt;
    domain.ends_with(&format!(".{exempt}")) || (is_itself && below_only.is_none())
}

fn split_port(entry: &str) -> (&str, Option<&str>) {
    match entry.rsplit_once(':') {
        // The other colons are those of an IPv6 address.
        Some((name, port)) if !name.contains(':') || name.ends_with(']') => (name, Some(port)),
        _ => (entry, None),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chosen(url: &str, variables: &[(&str, &str)]) -> String {
        let variable = |name: &str| {
            let found = variables.iter().find(|variable| variable.0 == name);
            found.map(|variable| variable.1.to_string())
        };
        match choose(&url.parse().unwrap(), variable) {
            Ok(None) => "direct".into(),
            Ok(Some(Proxy::Http { uri, login, .. })) => format!("{uri} {login:?}"),
            Ok(Some(Proxy::Socks5 { uri, login })) => format!("{uri} {login:?}"),
            Err(error) => format!("{error:#}"),
        }
    }

    #[test]
    fn exemptions_are_read_as_go_reads_them() {
        for (entry, url, is_exempt) in [
            ("*.corp", "http://a.corp", true),
            ("*.corp", "http://corp", false),
            (".corp", "http://a.b.corp", true),
            (".corp", "http://corp", false),
            ("corp", "http://corp", true),
            ("other, CORP ,", "http://a.corp", true),
            ("corp", "http://acorp", false),
            ("a.corp:8080", "http://a.corp:8080", true),
            ("a.corp:8080", "http://a.corp", false),
            ("a.corp:443", "https://a.corp", true),
            ("bücher.corp", "http://bücher.corp", true),
            ("10.0.0.0/8", "http://10.1.2.3", true),
            ("10.0.0.0/8", "http://11.1.2.3", false),
            ("10.1.2.3:81", "http://10.1.2.3:81", true),
            ("10.1.2.3:81", "http://10.1.2.3", false),
            ("fd00::1", "http://[fd00::1]", true),
            ("[fd00::1]:81", "http://[fd00::1]:81", true),
            ("[fd00::1]:81", "http://[fd00::1]", false),
            ("a,*", "http://10.1.2.3", true),
            ("", "http://a.corp", false),
            ("", "http://LOCALHOST:1", true),
            ("", "http://[::1]", true),
        ] {
            let way = chosen(url, &[("ALL_PROXY", "proxy:3128"), ("no_proxy", entry)]);
            assert_eq!(way == "direct", is_exempt, "{entry} and {url}: {way}");
        }
    }

    #[test]
    fn the_first_variable_with_a_value_names_the_proxy() {
        for (variables, expected) in [
            (&[("HTTPS_PROXY", "p:1")][..], "direct"),
            (
                &[("HTTP_PROXY", ""), ("http_proxy", "p:1")],
                "http://p:1/ None",
            ),
            (
                &[("HTTP_PROXY", "p"), ("ALL_PROXY", "q")],
                "http://p:80/ None",
            ),
            (
                &[("HTTP_PROXY", "http://me:a@b@p:1")],
                r#"http://p:1/ Some("Basic bWU6YUBi")"#,
            ),
            (
                &[("all_proxy", "socks5://me:a%2Fb@p")],
                r#"socks5://p:1080/ Some(("me", "a/b"))"#,
            ),
            (
                &[("HTTP_PROXY", "ftp://me:secret@p")],
                "HTTP_PROXY is unusable: a proxy starts with http://, https:// or socks5://",
            ),
        ] {
            assert_eq!(chosen("http://a.test", variables), expected);
        }
    }
}
