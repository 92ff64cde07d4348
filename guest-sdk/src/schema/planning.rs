//! The options that shape a plan: defaults, replacement, kept values and equality.

use super::{
    Plan, Schema,
    hooks::{self, Answer},
};
use crate::{
    Context, Equality, Format, Literal, Model, Nulls, Result,
    model::{fit_model, stored},
    shape::*,
};
use std::{rc::Rc, string::String};
use tfwasm_wit::schema::{AttributeModifier, DefaultValue, Presence, Validator};

impl<T: Model> Schema<T> {
    fn defaulting(self, default: DefaultValue) -> Self {
        self.presence(Presence::OptionalComputed)
            .edit(|node| node.default = Some(default))
    }

    /// The value when the user gives none. With [`env`](Self::env), when the environment has none either.
    pub fn default(mut self, value: impl Literal<T::Plain>) -> Self
    where
        T::Presence: IsConfigured,
    {
        let value = value.into_value();
        let default = match self.node.default.take() {
            Some(DefaultValue::Environment { variables, .. }) => DefaultValue::Environment {
                variables,
                fallback: Some(value),
            },
            _ => DefaultValue::Static(value),
        };
        self.defaulting(default)
    }

    /// Defaults to the first of these variables that is set. The manifest must grant them.
    pub fn env(mut self, variables: impl Names) -> Self
    where
        T::Presence: IsConfigured,
    {
        let fallback = if let Some(DefaultValue::Static(value)) = self.node.default.take() {
            Some(value)
        } else {
            None
        };
        self.defaulting(DefaultValue::Environment {
            variables: variables.names(),
            fallback,
        })
    }

    /// Defaults to what the function returns.
    pub fn default_with(
        self,
        make: impl Fn(&Context) -> Result<T> + 'static,
        description: &str,
    ) -> Self
    where
        T::Presence: IsConfigured,
    {
        let hook = hooks::new(description, move |_, ty, cx| {
            Ok(Answer::Value(fit_model(&make(cx)?, ty)?))
        });
        self.defaulting(DefaultValue::Hook(hook))
    }

    /// Defaults to an object of its attributes' defaults.
    pub fn default_from_children(self) -> Self
    where
        T::Presence: IsConfigured,
        T::Shape: IsObject,
    {
        self.defaulting(DefaultValue::Children)
    }

    fn modifier(self, modifier: AttributeModifier) -> Self {
        self.edit(|node| node.modifiers.push(modifier))
    }

    /// A change replaces the resource.
    pub fn replace(self) -> Self {
        self.modifier(AttributeModifier::Replace)
    }

    /// A change replaces the resource, unless the user has left this out.
    pub fn replace_if_configured(self) -> Self {
        self.modifier(AttributeModifier::ReplaceIfConfigured)
    }

    /// A change replaces the resource if the function says so of the prior and the planned value, or the latter is
    /// still unknown.
    pub fn replace_if(
        self,
        ask: impl Fn(T, T, &Context) -> Result<bool> + 'static,
        description: &str,
    ) -> Self {
        let hook = hooks::new(description, move |values, _, cx| {
            let planned = match T::from_value(&values[1], Nulls::Blank) {
                Err(_) if !values[1].is_wholly_known() => return Ok(Answer::Verdict(true)),
                planned => planned?,
            };
            ask(stored(&values[0])?, planned, cx).map(Answer::Verdict)
        });
        self.modifier(AttributeModifier::ReplaceIf(hook))
    }

    /// Stays as it is through an update, instead of becoming unknown.
    pub fn keep_state(self) -> Self
    where
        T::Presence: IsComputed,
    {
        self.modifier(AttributeModifier::KeepState)
    }

    /// As [`keep_state`](Self::keep_state), but a null becomes unknown.
    pub fn keep_non_null_state(self) -> Self
    where
        T::Presence: IsComputed,
    {
        self.modifier(AttributeModifier::KeepNonNullState)
    }

    /// As [`keep_state`](Self::keep_state), unless one of these attributes changes.
    pub fn keep_state_unless(self, attributes: impl Names) -> Self
    where
        T::Presence: IsComputed,
    {
        self.modifier(AttributeModifier::KeepStateUnless(
            attributes.names().into_iter().map(Into::into).collect(),
        ))
    }

    /// A custom plan modifier. On a resource's own struct it runs last, and on destroy too.
    pub fn modify(
        self,
        modify: impl Fn(&mut Plan<T::Plain>, &Context) -> Result<()> + 'static,
        description: &str,
    ) -> Self {
        self.modifier(AttributeModifier::Hook(hooks::new(
            description,
            move |values, ty, cx| {
                let mut plan = Plan::new(values, ty);
                modify(&mut plan, cx)?;
                Ok(plan.into_answer())
            },
        )))
    }

    /// Null means the same as `""`, `0`, `false`, `[]` or `{}`.
    pub fn empty_is_null(self) -> Self {
        self.edit(|node| node.empty_is_null = true)
    }

    /// One of the host's own notions of equality, with no validation.
    pub fn equality(self, equality: Equality) -> Self {
        self.edit(|node| node.equality = Some(equality))
    }

    /// Checked and compared as this kind of string. The types in [`strings`](crate::strings) say so.
    pub fn format(self, format: Format) -> Self
    where
        T::Shape: IsString,
    {
        self.validator(Validator::Format(format))
            .equality(Equality::Format(format))
    }

    /// The order of this list means nothing.
    pub fn unordered(self) -> Self
    where
        T::Shape: IsList,
    {
        self.equality(Equality::Unordered)
    }

    /// Whether an old and a new value mean the same. Inside a set, add an [`equivalence_key`](Self::equivalence_key).
    pub fn equivalent(
        self,
        ask: impl Fn(T::Plain, T::Plain, &Context) -> Result<bool> + 'static,
        description: &str,
    ) -> Self {
        let compare = hooks::new(description, move |values, _, cx| {
            let read = |value| T::Plain::from_value(value, Nulls::Blank);
            match (read(&values[0]), read(&values[1])) {
                (Ok(old), Ok(new)) => ask(old, new, cx).map(Answer::Verdict),
                // Stored state may hold a value that an enum lacks.
                _ => Ok(Answer::Verdict(false)),
            }
        });
        self.equality(Equality::Hook { compare, key: None })
    }

    /// Something that [`equivalent`](Self::equivalent) values share, so that a set need not compare every pair.
    #[track_caller]
    pub fn equivalence_key<K: Model>(
        mut self,
        key: impl Fn(T::Plain, &Context) -> Result<K> + 'static,
    ) -> Self {
        let Some(Equality::Hook { key: slot, .. }) = &mut self.node.equality else {
            panic!("`equivalence_key` must follow `equivalent`");
        };
        *slot = Some(hooks::new("", move |values, _, cx| {
            Ok(Answer::Value(key(stored(&values[0])?, cx)?.to_value()))
        }));
        self
    }

    /// Two values mean the same when the function gives the same canonical form for both.
    pub fn equivalent_by<K: Model>(
        self,
        form: impl Fn(T::Plain, &Context) -> Result<K> + 'static,
        description: &str,
    ) -> Self {
        let form = Rc::new(form);
        let key = form.clone();
        self.equivalent(
            move |old, new, cx| Ok(form(old, cx)?.to_value() == form(new, cx)?.to_value()),
            description,
        )
        .equivalence_key(move |value, cx| key(value, cx))
    }

    /// Two names mean the same once [`Context::record_aliases`] has said so under this `vocabulary`.
    pub fn aliases(self, vocabulary: &str) -> Self
    where
        T::Shape: IsString,
    {
        self.equality(Equality::Aliases(vocabulary.into()))
    }
}

/// One name, or an array of them.
pub trait Names {
    fn names(self) -> Vec<String>;
}

impl Names for &str {
    fn names(self) -> Vec<String> {
        vec![self.into()]
    }
}

impl<const N: usize> Names for [&str; N] {
    fn names(self) -> Vec<String> {
        self.map(String::from).into()
    }
}

impl Names for Vec<String> {
    fn names(self) -> Vec<String> {
        self
    }
}
