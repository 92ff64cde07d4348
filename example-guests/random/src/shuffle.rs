use tfwasm_sdk::prelude::*;

use crate::{Keepers, dice::Dice};

/// A list in a random order.
#[derive(Model)]
pub struct Shuffle {
    /// The strings to shuffle.
    input: Vec<Option<String>>,
    /// How many to return, if not all. None comes again until every one has had its turn.
    result_count: Option<u32>,
    /// The same seed always gives the same order, though not the one that HashiCorp's provider gives.
    #[tf(empty_is_null)]
    seed: Option<String>,
    keepers: Keepers,
    /// The strings, shuffled.
    result: Computed<Vec<Option<String>>>,
    /// Always `-`.
    id: Computed<String>,
}

#[define]
impl Resource for Shuffle {
    fn create(self, _: &Context) -> Result<Self> {
        let count = self
            .result_count
            .map_or(self.input.len(), |count| count as usize);
        let mut dice = Dice::seeded(self.seed.as_deref());
        let mut result = Vec::new();
        while result.len() < count && !self.input.is_empty() {
            let mut round = self.input.clone();
            dice.shuffle(&mut round);
            result.extend(round);
        }
        result.truncate(count);
        Ok(Self {
            result: result.into(),
            id: "-".into(),
            ..self
        })
    }
}
