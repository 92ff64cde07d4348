//! How a model's JSON differs from its Terraform value. `#[derive(Model)]` builds this from `#[tf(json(...))]`.

use crate::{Model, Names, Step, shape::IsString};
use std::{any::type_name, collections::BTreeMap};

#[derive(Default)]
pub enum JsonShape {
    #[default]
    Same,
    /// A string that holds JSON, which a body has in its place.
    Embedded,
    /// An enum, by Terraform's names of its variants.
    Variants(Members),
    /// A list, set or map.
    Elements(Box<JsonShape>),
    Tuple(Vec<JsonShape>),
    Struct(Struct),
}

#[derive(Default)]
pub struct Struct {
    /// The Rust type, and those that are flattened into it.
    pub models: Vec<&'static str>,
    pub attributes: Members,
    /// The keys of the objects around it, outermost first.
    pub request_envelope: Vec<String>,
    pub reply_envelope: Vec<String>,
}

type Members = BTreeMap<&'static str, Member>;

/// An attribute or a variant.
pub struct Member {
    /// None while it is Terraform's name.
    pub json_name: Option<String>,
    pub shape: JsonShape,
}

impl JsonShape {
    pub fn embedded<T: Model<Shape: IsString>>() -> Self {
        Self::Embedded
    }

    pub fn of_enum() -> Self {
        Self::Variants(Members::new())
    }

    pub fn of_struct<T>() -> Self {
        Self::Struct(Struct::default()).also_of::<T>()
    }

    /// The same shape, for a type that wraps it.
    pub fn also_of<T>(self) -> Self {
        self.edit_struct(|object| object.models.push(type_name::<T>()))
    }

    pub fn member(mut self, name: &'static str, json_name: Option<&str>, shape: Self) -> Self {
        if let Self::Variants(members)
        | Self::Struct(Struct {
            attributes: members,
            ..
        }) = &mut self
        {
            let json_name = json_name.map(String::from);
            members.insert(name, Member { json_name, shape });
        }
        self
    }

    pub fn flatten(self, inner: Self) -> Self {
        let Self::Struct(inner) = inner else {
            return self;
        };
        self.edit_struct(|object| {
            object.models.extend(inner.models);
            object.attributes.extend(inner.attributes);
            if object.request_envelope.is_empty() {
                object.request_envelope = inner.request_envelope;
            }
            if object.reply_envelope.is_empty() {
                object.reply_envelope = inner.reply_envelope;
            }
        })
    }

    pub fn request_envelope(self, keys: impl Names) -> Self {
        self.edit_struct(|object| object.request_envelope = keys.names())
    }

    pub fn reply_envelope(self, keys: impl Names) -> Self {
        self.edit_struct(|object| object.reply_envelope = keys.names())
    }

    fn edit_struct(mut self, edit: impl FnOnce(&mut Struct)) -> Self {
        if let Self::Struct(object) = &mut self {
            edit(object);
        }
        self
    }

    /// Names this enum's variants, or the attributes of this struct and those in it, unless they have names already.
    pub fn rename_all(mut self, case: Case) -> Self {
        if let Self::Variants(variants) = &mut self {
            for (name, variant) in variants {
                variant.json_name.get_or_insert_with(|| case.spell(name));
            }
        }
        self.rename_attributes(case);
        self
    }

    fn rename_attributes(&mut self, case: Case) {
        match self {
            Self::Struct(object) => {
                for (name, attribute) in &mut object.attributes {
                    attribute.json_name.get_or_insert_with(|| case.spell(name));
                    attribute.shape.rename_attributes(case);
                }
            }
            Self::Elements(element) => element.rename_attributes(case),
            Self::Tuple(elements) => {
                for element in elements {
                    element.rename_attributes(case);
                }
            }
            Self::Same | Self::Embedded | Self::Variants(_) => {}
        }
    }

    fn find_member(&self, name: &str) -> Option<&Member> {
        match self {
            Self::Variants(variants) => variants.get(name),
            Self::Struct(object) => object.attributes.get(name),
            _ => None,
        }
    }

    /// What the API calls this attribute or variant.
    pub(crate) fn json_name<'a>(&'a self, name: &'a str) -> &'a str {
        self.find_member(name)
            .and_then(|member| member.json_name.as_deref())
            .unwrap_or(name)
    }

    pub(super) fn part(&self, step: &Step) -> &Self {
        static SAME: JsonShape = JsonShape::Same;
        let found = match (self, step) {
            (Self::Elements(element), _) => Some(&**element),
            (Self::Tuple(elements), Step::Index(index)) => elements.get(*index),
            (_, Step::Attribute(name) | Step::Key(name)) => {
                self.find_member(name).map(|member| &member.shape)
            }
            _ => None,
        };
        found.unwrap_or(&SAME)
    }
}

/// The ways to spell a name of several words.
#[derive(Clone, Copy)]
pub enum Case {
    Lower,
    Upper,
    Camel,
    Pascal,
    Snake,
    ScreamingSnake,
    Kebab,
    ScreamingKebab,
}

impl Case {
    fn spell(self, snake_case: &str) -> String {
        match self {
            Self::Lower => snake_case.replace('_', "").to_lowercase(),
            Self::Upper => snake_case.replace('_', "").to_uppercase(),
            Self::Camel => match snake_case.split_once('_') {
                Some((first, rest)) => format!("{first}{}", Self::Pascal.spell(rest)),
                None => snake_case.into(),
            },
            Self::Pascal => snake_case.split('_').map(capitalise).collect(),
            Self::Snake => snake_case.into(),
            Self::ScreamingSnake => snake_case.to_uppercase(),
            Self::Kebab => snake_case.replace('_', "-"),
            Self::ScreamingKebab => snake_case.replace('_', "-").to_uppercase(),
        }
    }
}

fn capitalise(word: &str) -> String {
    let mut letters = word.chars();
    match letters.next() {
        Some(first) => first.to_uppercase().chain(letters).collect(),
        None => String::new(),
    }
}
