//! `${provider.NAME}` and `${env.NAME}` in a grant.

use std::env;
use tfwasm_wit::Value;

/// A text with one reference: `https://api.${provider.region}.test` is `https://api.`, the reference, and `.test`.
pub struct Template<'a> {
    pub before: &'a str,
    pub reference: Reference<'a>,
    pub after: &'a str,
}

#[derive(Clone, Copy)]
pub enum Reference<'a> {
    /// The dotted name of an attribute of the provider block.
    Provider(&'a str),
    Environment(&'a str),
}

/// What a reference stands for.
pub enum Referent {
    /// A null, unknown or empty value, or one that is no text.
    Nothing,
    One(String),
    /// The elements of a collection.
    Several(Vec<String>),
}

impl<'a> Template<'a> {
    /// None if the text holds no reference.
    pub fn parse(text: &'a str) -> Result<Option<Self>, String> {
        let Some((before, rest)) = text.split_once("${") else {
            return Ok(None);
        };
        let (inside, after) = rest.split_once('}').ok_or("`${` has no closing `}`")?;
        let reference = match inside.split_once('.') {
            Some(("provider", name)) if !name.is_empty() => Reference::Provider(name),
            Some(("env", name)) if !name.is_empty() => Reference::Environment(name),
            _ => return Err("a reference is `${provider.ATTRIBUTE}` or `${env.NAME}`".into()),
        };
        if after.contains("${") {
            return Err("it may hold only one reference".into());
        }
        Ok(Some(Self {
            before,
            reference,
            after,
        }))
    }

    /// Whether the reference is all of the text.
    pub fn is_whole(&self) -> bool {
        self.before.is_empty() && self.after.is_empty()
    }

    pub fn fill(&self, value: &str) -> String {
        format!("{}{value}{}", self.before, self.after)
    }
}

/// The attribute of the provider block that a text refers to.
pub fn provider_attribute(text: &str) -> Option<&str> {
    match Template::parse(text).ok()??.reference {
        Reference::Provider(attribute) => Some(attribute),
        Reference::Environment(_) => None,
    }
}

impl Reference<'_> {
    pub fn look_up(self, provider_block: &Value) -> Referent {
        match self {
            Self::Environment(name) => env::var(name).map_or(Referent::Nothing, Referent::of_text),
            Self::Provider(attribute) => {
                let names: Vec<_> = attribute.split('.').collect();
                Referent::at(provider_block, &names)
            }
        }
    }
}

impl Referent {
    fn of_text(text: String) -> Self {
        if text.is_empty() {
            Self::Nothing
        } else {
            Self::One(text)
        }
    }

    fn at(value: &Value, names: &[&str]) -> Self {
        match (value.concrete(), names) {
            (Value::String(text), []) => Self::of_text(text.to_string()),
            (Value::Number(number), []) => Self::One(number.to_string()),
            (Value::Object(_), [name, rest @ ..]) => Self::at(value.field(name), rest),
            (Value::List(_) | Value::Set(_) | Value::Map(_), _) => {
                let parts = value.parts().map(|part| Self::at(part, names));
                Self::Several(parts.flat_map(Self::into_texts).collect())
            }
            _ => Self::Nothing,
        }
    }

    pub fn into_texts(self) -> Vec<String> {
        match self {
            Self::Nothing => Vec::new(),
            Self::One(text) => vec![text],
            Self::Several(texts) => texts,
        }
    }
}
