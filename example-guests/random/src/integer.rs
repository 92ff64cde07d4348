use tfwasm_sdk::prelude::*;

use crate::{Keepers, dice::Dice};

/// A whole number drawn once from a range.
#[derive(Model)]
pub struct Integer {
    /// The lowest possible result.
    min: i64,
    /// The highest possible result.
    #[tf(validate(at_least_attribute = "min"))]
    max: i64,
    /// The same seed always gives the same result, though not the one that HashiCorp's provider gives.
    #[tf(empty_is_null)]
    seed: Option<String>,
    keepers: Keepers,
    /// The number drawn.
    result: Computed<i64>,
    /// The number drawn, as a string.
    id: Computed<String>,
}

#[define(import_form = "RESULT,MIN,MAX[,SEED]")]
impl Resource for Integer {
    fn create(self, _: &Context) -> Result<Self> {
        let offset = Dice::seeded(self.seed.as_deref()).up_to(self.max.abs_diff(self.min));
        let result = self.min.wrapping_add_unsigned(offset);
        Ok(Self {
            result: result.into(),
            id: result.to_string().into(),
            ..self
        })
    }

    fn import(id: &str, _: &Context) -> Result<Self> {
        let mut parts = id.splitn(4, ',');
        let mut number = || {
            parts
                .next()
                .and_then(|part| part.parse().ok())
                .context("Expected RESULT,MIN,MAX[,SEED]")
        };
        let [result, min, max]: [i64; 3] = [number()?, number()?, number()?];
        ensure!(
            (min..=max).contains(&result),
            "{result} is not between {min} and {max}"
        );
        let seed = parts.next().map(String::from);
        Ok(Self {
            min,
            max,
            seed,
            result: result.into(),
            id: result.to_string().into(),
            ..Self::blank()
        })
    }
}
