use crate::Limits;
use std::time::Duration;

/// How long a call may take, and the setting that says so.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Deadline {
    pub after: Duration,
    pub setting: &'static str,
    /// Whether an answer on its way is still awaited, since it may name a new object.
    pub winds_down: bool,
}

impl Deadline {
    /// For a hook, a modifier, `describe` and start-up.
    pub fn of_hook(limits: &Limits) -> Self {
        Self {
            after: limits.hook_seconds.duration(),
            setting: "`limits.hook_seconds` in tfwasm.toml",
            winds_down: false,
        }
    }
}
