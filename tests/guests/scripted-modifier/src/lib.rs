//! Attached to a whole resource, this does what the resource's `script` says: a verb and its argument.

use std::{
    sync::atomic::{AtomicU32, Ordering::Relaxed},
    time::SystemTime,
};
use tfwasm_sdk::{modifier::*, prelude::*};

modifier!(Scripted);

static CALLS: AtomicU32 = AtomicU32::new(0);

#[derive(Model)]
struct Scripted {
    #[tf(default = "eu", validate(length = 2..=2))]
    region: String,
}

fn script(target: &Target) -> (&str, &str) {
    let script = target.planned.field("script").as_str().unwrap_or_default();
    script.split_once(' ').unwrap_or((script, ""))
}

impl Modifier for Scripted {
    const RIGHTS: &[Right] = &[
        Right::KeepPrior,
        Right::SetComputed,
        Right::Replace,
        Right::Deny,
    ];

    fn adjust(&self, target: &Target) -> Result<Vec<Edit>> {
        Ok(match script(target) {
            ("keep", path) => vec![Edit::keep_prior().at(path)],
            ("set", path) => vec![Edit::set_computed(self.region.clone()).at(path)],
            ("replace", path) => vec![Edit::replace().at(path)],
            ("fail", why) => bail!("{why}"),
            ("panic", why) => panic!("{why}"),
            ("spin", _) => loop {
                std::hint::black_box(());
            },
            _ => vec![],
        })
    }

    fn review(&self, target: &Target, action: PlanAction) -> Result<Vec<Finding>> {
        let seen = match script(target) {
            ("deny", why) => return Ok(vec![Finding::Deny(why.into())]),
            // In capitals, so that it is not the host's masking of messages that hides a secret.
            ("show", _) => format!(
                "{action:?} {} {} {}",
                target.config, target.prior, target.planned
            )
            .to_uppercase(),
            ("clock", _) => format!(
                "{:?}",
                SystemTime::UNIX_EPOCH
                    .elapsed()
                    .map(|since| since.as_secs() / 86_400)
            ),
            ("random", _) => {
                std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), 0).to_string()
            }
            ("calls", _) => format!("call {}", CALLS.fetch_add(1, Relaxed) + 1),
            ("fill", mib) => {
                format!(
                    "{} MiB",
                    std::hint::black_box(vec![1u8; mib.parse::<usize>()? << 20]).len() >> 20
                )
            }
            ("env", _) => format!("{} variables", std::env::vars().count()),
            ("file", path) => std::fs::read_to_string(path).unwrap_or_else(|_| "no file".into()),
            ("connect", address) => std::net::TcpStream::connect(address)
                .map_or("no connection", |_| "connected")
                .into(),
            _ => return Ok(vec![]),
        };
        Ok(vec![Finding::Warn(seen)])
    }
}
