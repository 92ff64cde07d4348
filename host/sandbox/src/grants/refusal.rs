//! What a user is told when a guest tries something that is not granted.

use super::{GuestGrants, ResolvedGrants, allow_line, as_toml, path, quote, strings_in};
use serde_json::{Value as Json, json};
use std::path::{Path, PathBuf};

/// Something that a guest tried without the grant for it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Attempt {
    Request {
        origin: String,
    },
    Redirect {
        from: String,
        to: String,
    },
    /// To leave the certificate of this origin unchecked.
    UncheckedTls {
        origin: String,
    },
    Connect {
        address: String,
    },
    LookUp {
        host: String,
    },
    Socket(String),
    Read(PathBuf),
    Write(PathBuf),
    Link {
        link: PathBuf,
        target: PathBuf,
        writing: bool,
    },
    Variable(String),
    Run(Vec<String>),
    /// What no manifest can allow, as words that follow "tried to".
    Ungrantable(String),
}

impl Attempt {
    /// What happened and what to do about it. Without `grants`, the call is one that never gets any.
    pub fn explain(
        &self,
        who: &str,
        grants: Option<&GuestGrants>,
        resolved: &ResolvedGrants,
    ) -> String {
        let remedy = match grants {
            Some(grants) => self.remedy(grants, resolved),
            None => "Modifiers, functions and schema descriptions run with no access.".into(),
        };
        format!(
            "The {who} tried to {}, and was refused. {remedy}",
            self.action()
        )
    }

    /// The words that follow "tried to".
    fn action(&self) -> String {
        let quoted = |path: &Path| quote(&path.to_string_lossy());
        match self {
            Self::Request { origin } => format!("send a request to {origin}"),
            Self::Redirect { from, to } => format!("follow a redirect from {from} to {to}"),
            Self::UncheckedTls { origin } => {
                format!("connect to {origin} without checking its certificate")
            }
            Self::Connect { address } => format!("connect to {address}"),
            Self::LookUp { host } => format!("look up {host}"),
            Self::Socket(path) => format!("connect to the socket {}", quote(path)),
            Self::Read(path) => format!("read {}", quoted(path)),
            Self::Write(path) => format!("write to {}", quoted(path)),
            Self::Link { link, target, .. } => format!(
                "follow the link {} out of its granted directory, instead of naming {}",
                quoted(link),
                quoted(target)
            ),
            Self::Variable(name) => format!("read the environment variable {}", quote(name)),
            Self::Run(command) => format!("run {}", as_toml(&json!(command))),
            Self::Ungrantable(action) => action.clone(),
        }
    }

    /// The key of `allow`, and the grant under it that would allow this.
    fn missing_grant(&self) -> Option<(&'static str, Json)> {
        let text = |path: &Path| json!(path.to_string_lossy());
        let (key, grant) = match self {
            Self::UncheckedTls { .. } => return Some(("insecure", json!("${provider.insecure}"))),
            Self::Ungrantable(_) => return None,
            Self::Request { origin } | Self::Redirect { to: origin, .. } => ("http", json!(origin)),
            Self::Connect { address } => ("tcp", json!(address)),
            Self::LookUp { host } => ("tcp", json!(format!("{host}:*"))),
            Self::Socket(socket) => ("socket", json!(path::without_scheme(socket))),
            Self::Read(path) => ("read", text(path)),
            Self::Write(path) => ("write", text(path.parent().unwrap_or(path))),
            Self::Link {
                target, writing, ..
            } => (if *writing { "write" } else { "read" }, text(target)),
            Self::Variable(name) => ("env", json!(name)),
            Self::Run(command) => ("run", json!(command)),
        };
        // The guest chose these words, so a grant that would mean more than they say is not offered.
        let means_more =
            |text: &str| text.contains("${") || text.trim_end_matches(":*").contains('*');
        if strings_in(&grant).into_iter().any(means_more) {
            return None;
        }
        Some((key, grant))
    }

    fn remedy(&self, grants: &GuestGrants, resolved: &ResolvedGrants) -> String {
        if let Some(problem) = &grants.user_file_problem {
            return format!("It has no grants, because {}", problem.trim_end());
        }
        if let (Self::UncheckedTls { .. }, Some(insecure)) = (self, &grants.in_force.insecure) {
            return format!(
                "To allow it, write `{} = true` in the provider block. A default or an environment variable does not count.",
                insecure.attribute()
            );
        }
        let Some((key, grant)) = self.missing_grant() else {
            return "No grant allows that.".into();
        };

        let mut paragraphs = Vec::new();
        for bad_reference in resolved
            .bad_references
            .iter()
            .filter(|bad_reference| bad_reference.key == key)
        {
            paragraphs.push(format!(
                "Its grant {} does not take the value that it refers to: {}.",
                bad_reference.grant, bad_reference.problem
            ));
        }
        if let Some(file) = &grants.user_file {
            paragraphs.push(format!(
                "To allow it on this machine, put this in {}:\n\n  {}\n  {key} = {}",
                file.display(),
                grants.user_table,
                as_toml(&grants.in_force.setting_with(key, &grant))
            ));
        }
        // The manifest has no say in a key that the user has set.
        if !grants.user_keys.iter().any(|set| set == key) {
            let line = allow_line(|listed| {
                if listed == key {
                    grants.in_manifest.setting_with(key, &grant)
                } else {
                    grants.in_manifest.setting(listed)
                }
            });
            paragraphs.push(format!(
                "To allow it for every user, give that [[guest]] this line in tfwasm.toml:\n\n  {line}"
            ));
        }
        paragraphs.join("\n\n")
    }
}
