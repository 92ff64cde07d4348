use serde::{Deserialize, Serialize};
use std::{env, marker::PhantomData};
use tfwasm_wit::Value;

/// Something that can be granted.
pub trait Target: Sized {
    /// Stands for a whole entry, when one is checked before its reference has a value.
    const SAMPLE: &str;

    /// Reads what the manifest spells out, where wildcards count.
    fn pattern(text: &str) -> Result<Self, String>;

    /// Reads an entry whose reference was filled in, where they do not.
    fn exact(text: &str) -> Option<Self>;
}

/// One well-formed entry of a grant, as it was written. It may hold one `${provider.NAME}` or `${env.NAME}`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String", bound = "T: Target + Clone")]
pub struct Entry<T>(String, PhantomData<T>);

impl<T: Target> TryFrom<String> for Entry<T> {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let checked = if text.contains("${") {
            check_template::<T>(&text)
        } else {
            T::pattern(&text).map(drop)
        };
        checked.map_err(|problem| format!("{text:?} cannot be granted: {problem}"))?;
        Ok(Self(text, PhantomData))
    }
}

fn check_template<T: Target>(text: &str) -> Result<(), String> {
    let (before, reference, after) = split(text).ok_or("`${` has no closing `}`")?;
    let name = reference
        .strip_prefix("provider.")
        .or(reference.strip_prefix("env."));
    if name.is_none_or(str::is_empty) {
        return Err("a reference is `${provider.ATTRIBUTE}` or `${env.NAME}`".into());
    }
    if after.contains("${") || text.contains('*') {
        return Err("an entry holds either one reference or wildcards".into());
    }
    let fill = |sample| T::pattern(&format!("{before}{sample}{after}")).map(drop);
    fill(T::SAMPLE)
        .or_else(|_| fill("a:1"))
        .or_else(|_| fill("a"))
        .or_else(|_| fill("1"))
}

/// The text before a reference, inside its braces, and after it.
pub fn split(text: &str) -> Option<(&str, &str, &str)> {
    let (before, rest) = text.split_once("${")?;
    let (reference, after) = rest.split_once('}')?;
    Some((before, reference, after))
}

/// A reference to a collection grants each element, and one to a null, unknown or unusable value grants nothing.
pub fn resolve<T: Target>(entries: &[Entry<T>], provider_block: &Value) -> Vec<T> {
    let mut targets = Vec::new();
    for Entry(text, _) in entries {
        let Some((before, reference, after)) = split(text) else {
            targets.extend(T::pattern(text));
            continue;
        };
        let values = match reference.split_once('.') {
            Some(("env", name)) => Vec::from_iter(env::var(name)),
            _ => texts(
                provider_block,
                &reference.split('.').skip(1).collect::<Vec<_>>(),
            ),
        };
        let filled = values
            .iter()
            .filter(|value| !value.is_empty())
            .map(|value| format!("{before}{value}{after}"));
        targets.extend(filled.filter_map(|text| T::exact(&text)));
    }
    targets
}

fn texts(value: &Value, names: &[&str]) -> Vec<String> {
    match (value.concrete(), names) {
        (Value::String(text), []) => vec![text.to_string()],
        (Value::Number(number), []) => vec![number.to_string()],
        (Value::Object(_), [name, rest @ ..]) => texts(value.field(name), rest),
        (Value::List(_) | Value::Set(_) | Value::Map(_), _) => {
            value.parts().flat_map(|part| texts(part, names)).collect()
        }
        _ => Vec::new(),
    }
}

impl<T> From<Entry<T>> for String {
    fn from(entry: Entry<T>) -> Self {
        entry.0
    }
}

impl<T> AsRef<str> for Entry<T> {
    fn as_ref(&self) -> &str {
        &self.0
    }
}

/// The name of an environment variable.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Variable(String);

impl TryFrom<String> for Variable {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        if name.is_empty() || name.contains(['=', '*', '$', '\0', ' ']) {
            return Err(format!(
                "{name:?} cannot be granted: expected the whole name of one variable"
            ));
        }
        Ok(Self(name))
    }
}

impl AsRef<str> for Variable {
    fn as_ref(&self) -> &str {
        &self.0
    }
}
