use serde::{Deserialize, Serialize};
use std::{fmt, time::Duration};

/// A manifest's `limits`: what one instance of a component may use.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    pub memory_mib: Mebibytes<4096>,
    /// The native stack that compiled code runs on.
    pub stack_mib: Mebibytes<64>,
    /// One reply to the host, and the bodies of the requests being sent.
    pub output_mib: Mebibytes<1024>,
    /// The log lines that are kept of one request.
    pub log_mib: Mebibytes<1024>,
    /// One call of a hook or modifier.
    pub hook_seconds: Seconds,
    /// An operation that has no `timeouts` of its own.
    pub operation_seconds: Seconds,
    /// How long a request that was already sent may take after a stop or a timeout.
    pub grace_seconds: Seconds,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            memory_mib: Mebibytes(512),
            stack_mib: Mebibytes(1),
            output_mib: Mebibytes(256),
            log_mib: Mebibytes(8),
            hook_seconds: Seconds(10.0),
            operation_seconds: Seconds(1200.0),
            grace_seconds: Seconds(30.0),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "i64")]
pub struct Mebibytes<const MOST: u32>(u32);

impl<const MOST: u32> Mebibytes<MOST> {
    pub(crate) fn bytes(self) -> usize {
        (self.0 as usize) << 20
    }
}

impl<const MOST: u32> TryFrom<i64> for Mebibytes<MOST> {
    type Error = String;

    fn try_from(size: i64) -> Result<Self, String> {
        match u32::try_from(size) {
            Ok(size) if (1..=MOST).contains(&size) => Ok(Self(size)),
            _ => Err(format!("expected a size from 1 to {MOST} MiB")),
        }
    }
}

impl<const MOST: u32> fmt::Display for Mebibytes<MOST> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} MiB", self.0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "f64")]
pub struct Seconds(f64);

impl Seconds {
    const WEEK: f64 = 604_800.0;

    pub(crate) fn duration(self) -> Duration {
        Duration::from_secs_f64(self.0)
    }
}

impl TryFrom<f64> for Seconds {
    type Error = String;

    fn try_from(seconds: f64) -> Result<Self, String> {
        if seconds > 0.0 && seconds <= Self::WEEK {
            Ok(Self(seconds))
        } else {
            Err(format!(
                "expected more than 0 and at most {} seconds",
                Self::WEEK
            ))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_limit_out_of_range_is_an_error_that_gives_the_range() {
        for (json, message) in [
            (r#"{"memory_mib": 0}"#, "from 1 to 4096 MiB"),
            (r#"{"stack_mib": -1}"#, "from 1 to 64 MiB"),
            (r#"{"hook_seconds": 0}"#, "more than 0"),
            (r#"{"grace_seconds": 1e30}"#, "at most 604800 seconds"),
            (r#"{"memory": 1}"#, "unknown field `memory`"),
        ] {
            let error = serde_json::from_str::<Limits>(json)
                .unwrap_err()
                .to_string();
            assert!(error.contains(message), "{json}: {error}");
        }
    }

    #[test]
    fn limits_survive_being_stored() {
        let limits: Limits =
            serde_json::from_str(r#"{"memory_mib": 64, "hook_seconds": 0.5}"#).unwrap();
        assert_eq!(limits.hook_seconds.duration(), Duration::from_millis(500));
        assert_eq!(
            serde_json::from_value::<Limits>(serde_json::to_value(limits).unwrap()).unwrap(),
            limits
        );
    }
}
