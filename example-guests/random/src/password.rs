use tfwasm_sdk::prelude::*;

use crate::recipe::Recipe;
use crate::string::{Old, Settings};

/// A secret string of random characters. Plans hide it, but the state holds it in plain text.
#[derive(Model)]
pub struct Password {
    #[tf(flatten)]
    settings: Settings,
    #[tf(flatten)]
    secret: Secret,
    /// Always `none`.
    id: Computed<String>,
}

#[define(
    import_form = "PASSWORD",
    satisfied(|imported, planned, _| Ok(planned.settings.allow(&imported.secret.result)), "The password fits the settings."),
    upgrade(0, |old: Old, _| Ok(old)),
    upgrade(1, |old: Old, _| Ok(old)),
    upgrade(2, Self::upgrade)
)]
impl Resource for Password {
    fn create(self, _: &Context) -> Result<Self> {
        Ok(Self::new(Secret::new(self.settings.draw())?, self.settings))
    }

    fn import(password: &str, _: &Context) -> Result<Self> {
        Ok(Self::new(
            Secret::new(password.into())?,
            Settings::guess(password),
        ))
    }
}

impl Password {
    fn new(secret: Secret, settings: Settings) -> Self {
        Self {
            settings,
            secret,
            id: "none".into(),
        }
    }

    /// Version 0 had no hash, and some later releases stored that of another text.
    fn upgrade(mut old: Old, _: &Context) -> Result<Self> {
        let password = old.result.clone();
        let secret = match old.bcrypt_hash.take() {
            Some(hash) if bcrypt::verify(&password, &hash).unwrap_or(false) => Secret {
                result: password.into(),
                bcrypt_hash: hash.into(),
            },
            _ => Secret::new(password)?,
        };
        Ok(Self::new(secret, old.settings()))
    }
}

/// A secret string of random characters that is drawn anew in each run, and never stored.
#[derive(Model)]
#[tf(validate(check(|it: Self, _| it.recipe.check(it.numeric), "Some kind of character is enabled.")))]
pub struct EphemeralPassword {
    #[tf(flatten)]
    recipe: Recipe,
    /// Whether to draw from `0` to `9`.
    #[tf(default = true)]
    numeric: bool,
    #[tf(flatten)]
    secret: Secret,
}

#[define]
impl Ephemeral for EphemeralPassword {
    fn open(self, _: &Context) -> Result<Self> {
        Ok(Self {
            secret: Secret::new(self.recipe.draw(self.numeric))?,
            ..self
        })
    }
}

#[derive(Model)]
struct Secret {
    /// The password.
    #[tf(sensitive)]
    result: Computed<String>,
    /// A bcrypt hash of the password's first 72 bytes, with cost 10.
    #[tf(sensitive)]
    bcrypt_hash: Computed<String>,
}

impl Secret {
    fn new(password: String) -> Result<Self> {
        let hash =
            bcrypt::hash_with_result(&password, 10)?.format_for_version(bcrypt::Version::TwoA);
        Ok(Self {
            result: password.into(),
            bcrypt_hash: hash.into(),
        })
    }
}
