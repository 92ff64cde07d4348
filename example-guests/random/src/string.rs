use tfwasm_sdk::{Source, prelude::*};

use crate::{Keepers, recipe::Recipe};

/// A string of random characters. It shows in plans; for a secret, use `random_password`.
#[derive(Model)]
pub struct Text {
    #[tf(flatten)]
    settings: Settings,
    /// The string.
    result: Computed<String>,
    /// The same as `result`.
    id: Computed<String>,
}

#[define(
    import_form = "STRING",
    satisfied(|imported, planned, _| Ok(planned.settings.allow(&imported.result)), "The string fits the settings."),
    upgrade(1, |old: Old, _| Ok(Self::new(old.result.clone(), old.settings())))
)]
impl Resource for Text {
    fn create(self, _: &Context) -> Result<Self> {
        Ok(Self::new(self.settings.draw(), self.settings))
    }

    fn import(text: &str, _: &Context) -> Result<Self> {
        Ok(Self::new(text.into(), Settings::guess(text)))
    }
}

impl Text {
    fn new(text: String, settings: Settings) -> Self {
        Self {
            settings,
            id: text.clone().into(),
            result: text.into(),
        }
    }
}

/// What a string and a password share.
#[derive(Model)]
#[tf(validate(check(
    Self::check,
    "Some kind of character is enabled, and `number` does not contradict `numeric`."
)))]
pub struct Settings {
    #[tf(flatten)]
    recipe: Recipe,
    /// Whether to draw from `0` to `9`.
    #[tf(
        default = true,
        guessed,
        modify(follow("number"), "Follows `number` when unset.")
    )]
    numeric: bool,
    /// The former name of `numeric`.
    #[tf(
        default = true,
        guessed,
        modify(follow("numeric"), "Follows `numeric` when unset.")
    )]
    #[tf(deprecated = "Use `numeric` instead.")]
    number: bool,
    keepers: Keepers,
}

impl Settings {
    pub fn draw(&self) -> String {
        self.recipe.draw(self.numeric)
    }

    pub fn allow(&self, text: &str) -> bool {
        self.recipe.allows(text, self.numeric)
    }

    /// The defaults, with the length of an imported text.
    pub fn guess(text: &str) -> Self {
        Old {
            result: text.into(),
            ..Old::blank()
        }
        .settings()
    }

    fn check(self, cx: &Context) -> Result<()> {
        let written = |name| cx.get::<Option<bool>>(Source::Config, name);
        match (written("number")?, written("numeric")?) {
            (Some(number), Some(numeric)) if number != numeric => {
                Err(Error::new("`number` contradicts `numeric`")
                    .detail("Set only `numeric`.")
                    .at("number"))
            }
            (number, numeric) => self.recipe.check(numeric.or(number).unwrap_or(true)),
        }
    }
}

fn follow(other: &'static str) -> impl Fn(&mut Plan<bool>, &Context) -> Result<()> {
    move |plan, cx| {
        match (plan.config()?, cx.get(Source::Config, other)?) {
            (Maybe::Null, Maybe::Known(value)) => plan.set(value)?,
            (Maybe::Null, Maybe::Unknown) => plan.set_unknown(),
            _ => {}
        }
        Ok(())
    }
}

/// A string or a password of any older version. An import then left every setting null.
#[derive(Model)]
pub struct Old {
    length: Option<u32>,
    upper: Option<bool>,
    lower: Option<bool>,
    special: Option<bool>,
    number: Option<bool>,
    min_upper: u32,
    min_lower: u32,
    min_numeric: u32,
    min_special: u32,
    override_special: Option<String>,
    keepers: Keepers,
    pub result: String,
    pub bcrypt_hash: Option<String>,
}

impl Old {
    pub fn settings(self) -> Settings {
        let numeric = self.number.unwrap_or(true);
        let recipe = Recipe {
            length: self.length.unwrap_or(self.result.chars().count() as u32),
            upper: self.upper.unwrap_or(true),
            lower: self.lower.unwrap_or(true),
            special: self.special.unwrap_or(true),
            min_upper: self.min_upper,
            min_lower: self.min_lower,
            min_numeric: self.min_numeric,
            min_special: self.min_special,
            override_special: self.override_special,
        };
        Settings {
            recipe,
            numeric,
            number: numeric,
            keepers: self.keepers,
        }
    }
}
