use super::{MOST_NAMES, check_room};
use std::{
    collections::HashMap,
    sync::Mutex,
    time::{Duration, Instant},
};

const LONGEST_INTERVAL: Duration = Duration::from_secs(86_400);

/// For each name, when the calls so far would all have had their turn without any burst.
#[derive(Default)]
pub(crate) struct Throttle(Mutex<HashMap<String, Instant>>);

impl Throttle {
    /// Takes the next turn, and says how long to wait for it.
    pub fn turn(
        &self,
        name: String,
        interval: Duration,
        burst: u32,
        now: Instant,
    ) -> wasmtime::Result<Duration> {
        let mut limits = crate::lock(&self.0);
        if !limits.contains_key(&name) {
            if limits.len() >= MOST_NAMES {
                limits.retain(|_, due| *due > now);
            }
            check_room(&name, limits.len())?;
        }
        let interval = interval.min(LONGEST_INTERVAL);
        let due = limits.entry(name).or_insert(now);
        *due = now.max(*due) + interval;
        Ok((*due - now).saturating_sub(interval * burst.max(1)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_burst_goes_at_once_and_the_rest_are_spaced() {
        let throttle = Throttle::default();
        let start = Instant::now();
        let wait = |name: &str, at| {
            let now = start + Duration::from_secs(at);
            throttle
                .turn(name.into(), Duration::from_secs(1), 2, now)
                .unwrap()
                .as_secs()
        };
        assert_eq!([0; 4].map(|at| wait("a", at)), [0, 0, 1, 2]);
        assert_eq!(wait("b", 0), 0);
        assert_eq!(
            [60; 3].map(|at| wait("a", at)),
            [0, 0, 1],
            "a long pause earns only one burst"
        );
    }
}
