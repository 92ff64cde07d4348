use serde::{Deserialize, Serialize};
use std::{fmt, path::PathBuf};

/// A provider's source address, `HOST/NAMESPACE/NAME`, in the lower case that clients compare it in.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Address {
    host: String,
    namespace: String,
    pub name: String,
}

impl Address {
    /// Where the provider's versions lie in a filesystem mirror.
    pub fn folder(&self) -> PathBuf {
        [&self.host, &self.namespace, &self.name].iter().collect()
    }

    /// This, and for a default registry the same provider in the other client's. One configuration means either.
    pub fn for_both_clients(&self) -> Vec<Self> {
        const REGISTRIES: [&str; 2] = ["registry.terraform.io", "registry.opentofu.org"];
        if !REGISTRIES.contains(&self.host.as_str()) {
            return vec![self.clone()];
        }
        let at = |host: &str| Self {
            host: host.into(),
            ..self.clone()
        };
        REGISTRIES.map(at).into()
    }

    /// The start of the name of each file that is published.
    pub fn file_stem(&self) -> String {
        format!("{}{}", crate::package::EXECUTABLE_PREFIX, self.name)
    }
}

impl TryFrom<String> for Address {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let text = text.to_ascii_lowercase();
        let [host, namespace, name] = text.split('/').collect::<Vec<_>>()[..] else {
            return Err(
                "an address has three parts, as in `registry.terraform.io/acme/notes`".into(),
            );
        };
        let (domain, port) = host.split_once(':').unwrap_or((host, "443"));
        if !domain.split('.').all(is_label) || port.parse::<u16>().is_err() {
            return Err(format!("`{host}` is not a host name"));
        }
        if let Some(part) = [namespace, name]
            .into_iter()
            .find(|part| !is_label(part) || part.contains("--"))
        {
            return Err(format!(
                "`{part}` may hold only ASCII letters, digits, and single dashes between them"
            ));
        }
        if name.starts_with("terraform-") {
            return Err("clients refuse a provider name that starts with `terraform-`".into());
        }
        Ok(Self {
            host: host.trim_end_matches(":443").into(),
            namespace: namespace.into(),
            name: name.into(),
        })
    }
}

fn is_label(text: &str) -> bool {
    let inside = text
        .bytes()
        .all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
    inside && !text.is_empty() && !text.starts_with('-') && !text.ends_with('-')
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}/{}/{}", self.host, self.namespace, self.name)
    }
}

impl From<Address> for String {
    fn from(address: Address) -> Self {
        address.to_string()
    }
}
