use tfwasm_sdk::prelude::*;

use crate::{Keepers, dice::Dice};

/// A name that people can remember, such as `sleepy-otter`.
#[derive(Model)]
pub struct Pet {
    /// The number of words: an animal, an adjective before it, and adverbs before that.
    #[tf(default = 2)]
    length: u32,
    /// A word of your own to put first.
    #[tf(empty_is_null)]
    prefix: Option<String>,
    /// What goes between the words.
    #[tf(default = "-")]
    separator: String,
    keepers: Keepers,
    /// The name.
    id: Computed<String>,
}

#[define]
impl Resource for Pet {
    fn create(self, _: &Context) -> Result<Self> {
        let lists = [
            include_str!("words/animals.txt"),
            include_str!("words/adjectives.txt"),
            include_str!("words/adverbs.txt"),
        ];
        let lists = lists.map(|list| list.split_whitespace().collect::<Vec<_>>());
        let mut dice = Dice::new();
        let mut words = Vec::new();
        if let Some(prefix) = &self.prefix
            && !prefix.is_empty()
        {
            words.push(prefix.as_str());
        }
        for from_end in (0..self.length as usize).rev() {
            words.push(dice.pick(&lists[from_end.min(2)]));
        }
        let name = words.join(&self.separator);
        Ok(Self {
            id: name.into(),
            ..self
        })
    }
}
