//! The one source of randomness.

use rand_chacha::ChaCha20Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use sha2::{Digest, Sha256};

/// A seed must give the same result in every release. ChaCha20's output is fixed, but `rand` may change how it
/// draws from a range or shuffles, so those two are written here.
pub struct Dice(ChaCha20Rng);

impl Dice {
    /// Unpredictable, and fit for secrets.
    pub fn new() -> Self {
        let mut key = [0; 32];
        getrandom::fill(&mut key).expect("the host gives every provider randomness");
        Self(ChaCha20Rng::from_seed(key))
    }

    /// An empty seed is no seed.
    pub fn seeded(seed: Option<&str>) -> Self {
        match seed {
            None | Some("") => Self::new(),
            Some(seed) => Self(ChaCha20Rng::from_seed(Sha256::digest(seed).into())),
        }
    }

    pub fn bytes(&mut self, count: u32) -> Vec<u8> {
        let mut bytes = vec![0; count as usize];
        self.0.fill_bytes(&mut bytes);
        bytes
    }

    /// From zero to `max`, each equally likely.
    pub fn up_to(&mut self, max: u64) -> u64 {
        let mask = u64::MAX.unbounded_shr(max.leading_zeros());
        loop {
            let drawn = self.0.next_u64() & mask;
            if drawn <= max {
                return drawn;
            }
        }
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.up_to(choices.len() as u64 - 1) as usize]
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.up_to(last as u64) as usize);
        }
    }
}
