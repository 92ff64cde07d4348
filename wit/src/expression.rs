use crate::{Path, Step, Type, Value, ValueError};
use serde::{Deserialize, Serialize};
use std::{fmt, str::FromStr};

/// A pattern of paths, such as `port`, `../region` or `/rules[*].tags["env"]`.
///
/// It starts at the object that holds the current attribute. Each `../` goes out by one object, and a leading `/`
/// starts at the root. `[*]` is every element of a list, set or map. An empty one is its starting object.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Expression {
    pub start: Start,
    pub selectors: Vec<Selector>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Start {
    Root,
    /// So many objects further out.
    Outwards(usize),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Selector {
    One(Step),
    Every,
}

impl Expression {
    /// The type of what this matches, given the type at its start.
    pub fn resolve<'a>(&self, start: &'a Type) -> Result<&'a Type, ValueError> {
        let selected = self
            .selectors
            .iter()
            .try_fold(start, |ty, selector| match (selector, ty) {
                (Selector::One(step), _) => ty.step(step).ok(),
                (
                    Selector::Every,
                    Type::List(element) | Type::Set(element) | Type::Map(element),
                ) => Some(&**element),
                (Selector::Every, _) => (*ty == Type::Dynamic).then_some(ty),
            });
        selected.ok_or_else(|| ValueError::new(format!("the schema has nothing at `{self}`")))
    }

    /// Every match, given the path and value at its start. Below an unknown, that unknown is the match.
    pub fn matches<'a>(&'a self, path: Path, start: &'a Value) -> Vec<(Path, &'a Value)> {
        let mut found = vec![(path, start)];
        for selector in &self.selectors {
            for (path, value) in std::mem::take(&mut found) {
                match selector {
                    _ if value.is_unknown() => found.push((path, value)),
                    Selector::One(step) => {
                        found.push((path.join([step.clone()]), value.step(step)))
                    }
                    Selector::Every => {
                        for (step, part) in value.entries() {
                            found.push((path.clone().join([step]), part));
                        }
                    }
                }
            }
        }
        found
    }

    /// Whether this matches the place that these steps lead to from its start.
    pub fn selects(&self, steps: &[Step]) -> bool {
        let mut pairs = self.selectors.iter().zip(steps);
        self.selectors.len() == steps.len()
            && pairs.all(|(selector, step)| match selector {
                Selector::One(wanted) => wanted == step,
                Selector::Every => true,
            })
    }

    /// The one path that this names, if it has no `[*]`.
    pub fn to_path(&self) -> Option<Path> {
        self.selectors
            .iter()
            .map(|s| {
                if let Selector::One(step) = s {
                    Some(step.clone())
                } else {
                    None
                }
            })
            .collect()
    }
}

impl FromStr for Expression {
    type Err = ValueError;

    fn from_str(text: &str) -> Result<Self, ValueError> {
        let relative = text.trim_start_matches("../");
        let (start, mut rest) = match text.strip_prefix('/') {
            Some(rest) => (Start::Root, rest),
            None => (
                Start::Outwards((text.len() - relative.len()) / "../".len()),
                relative,
            ),
        };
        let mut selectors = Vec::new();
        while !rest.is_empty() {
            let malformed = || {
                ValueError::new(format!(
                    "`{text}` is not a path expression, from `{rest}` on"
                ))
            };
            let (selector, after) =
                next_selector(rest, selectors.is_empty()).ok_or_else(malformed)?;
            selectors.push(selector);
            rest = after;
        }
        Ok(Self { start, selectors })
    }
}

fn next_selector(text: &str, first: bool) -> Option<(Selector, &str)> {
    if let Some(rest) = text.strip_prefix("[*]") {
        return Some((Selector::Every, rest));
    }
    let (step, rest) = if text.starts_with("[\"") {
        let mut strings = serde_json::Deserializer::from_str(&text[1..]).into_iter();
        (
            Step::Key(strings.next()?.ok()?),
            text[1 + strings.byte_offset()..].strip_prefix(']')?,
        )
    } else if let Some(bracketed) = text.strip_prefix('[') {
        let (index, rest) = bracketed.split_once(']')?;
        (Step::Index(index.parse().ok()?), rest)
    } else {
        let text = if first { text } else { text.strip_prefix('.')? };
        let end = text
            .find(|c: char| !c.is_ascii_alphanumeric() && c != '_')
            .unwrap_or(text.len());
        (end > 0).then(|| (Step::Attribute(text[..end].into()), &text[end..]))?
    };
    Some((Selector::One(step), rest))
}

impl fmt::Display for Expression {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let steps = self.selectors.iter().map(|selector| match selector {
            Selector::One(step) => step.clone(),
            Selector::Every => Step::Element(Value::Null),
        });
        match self.start {
            Start::Root => write!(f, "/{}", Path::from_iter(steps)),
            Start::Outwards(objects) => {
                write!(f, "{}{}", "../".repeat(objects), Path::from_iter(steps))
            }
        }
    }
}

impl TryFrom<String> for Expression {
    type Error = ValueError;

    fn try_from(text: String) -> Result<Self, ValueError> {
        text.parse()
    }
}

impl From<Expression> for String {
    fn from(expression: Expression) -> Self {
        expression.to_string()
    }
}
