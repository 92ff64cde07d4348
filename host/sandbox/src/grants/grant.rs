//! One origin, address or path in a manifest's `allow`.

use super::reference::Template;
use serde::{Deserialize, Serialize};
use std::marker::PhantomData;
use tfwasm_wit::Value;

/// An origin, an address or a path.
pub trait Grantable: Sized {
    /// Reads a grant that has no reference. Wildcards count.
    fn parse(text: &str) -> Result<Self, String>;

    /// Reads a grant with the value of its reference. The value cannot undo the text around it, and is no wildcard.
    fn fill(template: &Template, value: &str) -> Result<Self, String>;
}

/// One well-formed grant, as it was written. It may hold one reference.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String", bound = "T: Grantable + Clone")]
pub struct Grant<T>(String, PhantomData<T>);

impl<T: Grantable> Grant<T> {
    /// What the grant comes to under a provider block, or why a value does not fit. A reference to a collection gives
    /// one result for each element, and one to a null or unknown value gives none.
    pub(super) fn resolve(&self, provider_block: &Value) -> Vec<Result<T, String>> {
        let Ok(Some(template)) = Template::parse(&self.0) else {
            return vec![T::parse(&self.0)];
        };
        let values = template.reference.look_up(provider_block).into_texts();
        values
            .iter()
            .map(|value| T::fill(&template, value))
            .collect()
    }

    fn check(text: &str) -> Result<(), String> {
        let Some(template) = Template::parse(text)? else {
            return T::parse(text).map(drop);
        };
        if text.contains('*') {
            return Err("a grant holds either one reference or wildcards".into());
        }
        // It is well formed if some value would fit: a URL, a scheme, an address, a number or a word.
        let samples = ["https://a", "https", "a:1", "1"];
        if samples.iter().any(|it| T::fill(&template, it).is_ok()) {
            return Ok(());
        }
        T::fill(&template, "a").map(drop)
    }
}

impl<T: Grantable> TryFrom<String> for Grant<T> {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        match Self::check(&text) {
            Ok(()) => Ok(Self(text, PhantomData)),
            Err(problem) => Err(format!("{text:?} cannot be granted: {problem}")),
        }
    }
}

impl<T> From<Grant<T>> for String {
    fn from(grant: Grant<T>) -> Self {
        grant.0
    }
}

impl<T> AsRef<str> for Grant<T> {
    fn as_ref(&self) -> &str {
        &self.0
    }
}
