//! Which characters a string or a password is made of.

use tfwasm_sdk::prelude::*;

use crate::dice::Dice;

#[derive(Model)]
pub struct Recipe {
    /// The number of characters.
    #[tf(validate(range = 1.., at_least_sum_of = ["min_upper", "min_lower", "min_numeric", "min_special"]))]
    pub length: u32,
    /// Whether to draw from `A` to `Z`.
    #[tf(default = true, guessed)]
    pub upper: bool,
    /// Whether to draw from `a` to `z`.
    #[tf(default = true, guessed)]
    pub lower: bool,
    /// Whether to draw from the special characters.
    #[tf(default = true, guessed)]
    pub special: bool,
    /// The fewest upper-case letters.
    #[tf(default = 0, guessed)]
    pub min_upper: u32,
    /// The fewest lower-case letters.
    #[tf(default = 0, guessed)]
    pub min_lower: u32,
    /// The fewest digits.
    #[tf(default = 0, guessed)]
    pub min_numeric: u32,
    /// The fewest special characters.
    #[tf(default = 0, guessed)]
    pub min_special: u32,
    /// The special characters, in place of `!@#$%&*()-_=+[]{}<>:?`.
    #[tf(empty_is_null, guessed)]
    pub override_special: Option<String>,
}

struct Class {
    characters: Vec<char>,
    enabled: bool,
    min: u32,
}

impl Recipe {
    /// Whether digits are drawn is a parameter, as the resources have two names for that setting.
    fn classes(&self, numeric: bool) -> [Class; 4] {
        let special = match self.override_special.as_deref() {
            None | Some("") => "!@#$%&*()-_=+[]{}<>:?",
            Some(own) => own,
        };
        [
            Class {
                characters: ('A'..='Z').collect(),
                enabled: self.upper,
                min: self.min_upper,
            },
            Class {
                characters: ('a'..='z').collect(),
                enabled: self.lower,
                min: self.min_lower,
            },
            Class {
                characters: ('0'..='9').collect(),
                enabled: numeric,
                min: self.min_numeric,
            },
            Class {
                characters: special.chars().collect(),
                enabled: self.special,
                min: self.min_special,
            },
        ]
    }

    pub fn check(&self, numeric: bool) -> Result<()> {
        ensure!(
            self.upper || self.lower || numeric || self.special,
            "There are no characters to draw from: enable `upper`, `lower`, `numeric` or `special`"
        );
        Ok(())
    }

    pub fn draw(&self, numeric: bool) -> String {
        let mut dice = Dice::new();
        let mut drawn = Vec::new();
        let mut enabled = Vec::new();
        for class in self.classes(numeric) {
            drawn.extend((0..class.min).map(|_| dice.pick(&class.characters)));
            if class.enabled {
                enabled.extend(class.characters);
            }
        }
        drawn.resize_with(self.length as usize, || dice.pick(&enabled));
        dice.shuffle(&mut drawn);
        drawn.into_iter().collect()
    }

    /// Whether this text could have been drawn.
    pub fn allows(&self, text: &str, numeric: bool) -> bool {
        let classes = self.classes(numeric);
        let count = |class: &Class| {
            text.chars()
                .filter(|it| class.characters.contains(it))
                .count()
        };
        let is_drawn = |it| {
            classes
                .iter()
                .any(|class| (class.enabled || class.min > 0) && class.characters.contains(&it))
        };
        text.chars().all(is_drawn)
            && classes
                .iter()
                .all(|class| count(class) >= class.min as usize)
    }
}
