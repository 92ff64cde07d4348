use super::{Grants, quote};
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
    Connect {
        address: String,
    },
    LookUp {
        host: String,
    },
    Read(PathBuf),
    Write(PathBuf),
    Link {
        link: PathBuf,
        target: PathBuf,
        writing: bool,
    },
    Variable(String),
    /// What no manifest can allow, as words that follow "tried to".
    Ungrantable(String),
}

impl Attempt {
    /// What happened and what to do about it. Without `grants`, the call is one that never gets any.
    pub fn explain(&self, who: &str, grants: Option<&Grants>) -> String {
        let text = |path: &Path| path.to_string_lossy().into_owned();
        let (deed, grant) = match self {
            Self::Request { origin } => (
                format!("send a request to {origin}"),
                Some(("http", origin.clone())),
            ),
            Self::Redirect { from, to } => (
                format!("follow a redirect from {from} to {to}"),
                Some(("http", to.clone())),
            ),
            Self::Connect { address } => (
                format!("connect to {address}"),
                Some(("tcp", address.clone())),
            ),
            Self::LookUp { host } => (
                format!("look up {host}"),
                Some(("tcp", format!("{host}:*"))),
            ),
            Self::Read(path) => (
                format!("read {}", quote(&text(path))),
                Some(("read", text(path))),
            ),
            Self::Write(path) => (
                format!("write to {}", quote(&text(path))),
                Some(("write", text(path.parent().unwrap_or(path)))),
            ),
            Self::Link {
                link,
                target,
                writing,
            } => {
                let (link, target) = (quote(&text(link)), text(target));
                let deed = format!(
                    "follow the link {link} out of its granted directory, instead of naming {}",
                    quote(&target)
                );
                (
                    deed,
                    Some((if *writing { "write" } else { "read" }, target)),
                )
            }
            Self::Variable(name) => (
                format!("read the environment variable {}", quote(name)),
                Some(("env", name.clone())),
            ),
            Self::Ungrantable(deed) => (deed.clone(), None),
        };
        // The guest chose these words, so a line that means more than they say is not offered.
        let plain =
            |entry: &str| !entry.contains("${") && !entry.trim_end_matches(":*").contains('*');
        let remedy = match (grants, grant.filter(|(_, entry)| plain(entry))) {
            (None, _) => "Modifiers, functions and schema descriptions run with no access.".into(),
            (_, None) => "No grant allows that.".into(),
            (Some(grants), Some((key, entry))) => format!(
                "To allow it, give that [[guest]] this line in tfwasm.toml:\n\n  {}",
                grants.line(Some((key, &entry)))
            ),
        };
        format!("The {who} tried to {deed}, and was refused. {remedy}")
    }
}
