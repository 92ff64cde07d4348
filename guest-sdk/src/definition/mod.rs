//! What a resource or another kind declares beyond its schema. `#[define(name = value)]` is `.name(value)`.

mod history;
mod signature;

pub(crate) use history::Conversion;

use crate::{
    Context, Kind, Model, Names, Nulls, Operation, Result, Schema, Type, Value,
    model::stored,
    schema::{
        hooks::{self, Placed},
        tree,
    },
};
use std::{collections::BTreeMap, marker::PhantomData};
use tfwasm_wit::schema::{self as wit, Import};

/// One resource, data source or other thing that a provider offers. `T` is its model.
#[must_use]
pub struct Definition<T = Value> {
    pub(crate) parts: Parts,
    model: PhantomData<*const T>,
}

/// What the host is told, and the code behind it.
#[derive(Default)]
pub(crate) struct Parts {
    pub declared: wit::Definition,
    pub hooks: Vec<Placed>,
    pub import_id: Option<Conversion>,
    pub import_identity: Option<Conversion>,
    pub upgrades: BTreeMap<u32, Conversion>,
    pub identity_upgrades: BTreeMap<u32, Conversion>,
    pub moves: Vec<Conversion>,
}

impl<T: Model> Definition<T> {
    pub fn new(schema: Schema<T>) -> Self {
        let declared = wit::Definition {
            schema: schema.node,
            ..Default::default()
        };
        Self {
            parts: Parts {
                declared,
                ..Parts::default()
            },
            model: PhantomData,
        }
    }

    fn edit(mut self, edit: impl FnOnce(&mut wit::Definition)) -> Self {
        edit(&mut self.parts.declared);
        self
    }

    pub(crate) fn erase(self) -> Definition {
        Definition {
            parts: self.parts,
            model: PhantomData,
        }
    }

    /// The type of the whole object.
    pub fn ty(&self) -> Type {
        self.parts.declared.schema.ty()
    }

    /// The optional operations that exist. `#[define]` reads them off the `impl` block.
    pub fn operations(self, operations: impl IntoIterator<Item = Operation>) -> Self {
        self.edit(|declared| declared.operations.extend(operations))
    }

    /// The standard `timeouts` block, which the host enforces: `timeouts(create = "20m", delete = "5m")`.
    pub fn timeouts<'a>(self, defaults: impl IntoIterator<Item = (Operation, &'a str)>) -> Self {
        let defaults = defaults
            .into_iter()
            .map(|(operation, default)| (operation, default.into()));
        self.edit(|declared| declared.timeouts = defaults.collect())
    }

    /// As [`timeouts`](Self::timeouts), but a nested attribute.
    pub fn timeouts_attribute<'a>(
        self,
        defaults: impl IntoIterator<Item = (Operation, &'a str)>,
    ) -> Self {
        self.timeouts(defaults)
            .edit(|declared| declared.timeouts_attribute = true)
    }

    /// Import puts the ID in this attribute, and `read` does the rest.
    pub fn import(self, attribute: &str) -> Self {
        self.edit(|declared| declared.import = Some(Import::Passthrough(attribute.into())))
    }

    /// Import parses the ID, which the docs show as `form`. `#[define(import_form = ...)]` passes the `import` method.
    pub fn import_with(
        mut self,
        parse: impl Fn(&str, &Context) -> Result<T> + 'static,
        form: &str,
    ) -> Self {
        self.parts.import_id = Some(Conversion::new(Type::String, move |id: String, cx| {
            parse(&id, cx)
        }));
        self.edit(|declared| declared.import = Some(Import::Custom { form: form.into() }))
    }

    /// Whether an imported object already satisfies the planned [`guessed`](Schema::guessed) settings, so that only
    /// its state needs to change.
    pub fn satisfied(
        self,
        ask: impl Fn(T, T, &Context) -> Result<bool> + 'static,
        description: &str,
    ) -> Self {
        let hook = hooks::new(description, move |values, _, cx| {
            let verdict = match T::from_value(&values[1], Nulls::Blank) {
                Err(_) if !values[1].is_wholly_known() => false,
                planned => ask(stored(&values[0])?, planned?, cx)?,
            };
            Ok(hooks::Answer::Verdict(verdict))
        });
        self.edit(|declared| declared.satisfied = Some(hook))
    }

    /// The identity is these attributes of the state.
    #[track_caller]
    pub fn identity(self, attributes: impl Names) -> Self {
        let mut identity = Schema::object();
        for name in attributes.names() {
            let found = self
                .parts
                .declared
                .schema
                .attributes()
                .find(|(known, _)| **known == name);
            let Some((_, node)) = found else {
                panic!("the identity names `{name}`, which is not an attribute")
            };
            let shape = tree::without_rules(node.clone()).shape;
            let mut attribute = Schema::<Value>::new(shape).description(&node.description);
            // Clients print an identity, so the build refuses a secret in one.
            attribute.node.sensitive = node.sensitive || node.write_only;
            identity = identity.attribute(&name, attribute);
        }
        self.identity_schema(identity)
    }

    /// The identity has a model of its own. What the state does not hold goes to [`Context::set_identity`].
    pub fn identity_schema<I>(self, schema: Schema<I>) -> Self {
        self.edit(|declared| {
            declared.identity.get_or_insert_default().schema = tree::without_rules(schema.node)
        })
    }

    /// The identity may change in the object's lifetime.
    pub fn mutable_identity(self) -> Self {
        self.edit(|declared| declared.identity.get_or_insert_default().mutable = true)
    }

    /// Imports by an identity that holds more than the state does.
    #[track_caller]
    pub fn import_identity<I: Model>(
        mut self,
        find: impl Fn(I, &Context) -> Result<T> + 'static,
    ) -> Self {
        let identity = self
            .parts
            .declared
            .identity
            .as_ref()
            .expect("`import_identity` must follow the identity");
        self.parts.import_identity = Some(Conversion::new(identity.schema.ty(), find));
        self
    }
}

impl Definition {
    /// The data source that finds this resource by `arguments`. The host derives its schema.
    pub(crate) fn found_by(self, arguments: &[&str]) -> Self {
        let resource = self.parts.declared;
        for argument in arguments {
            assert!(
                resource
                    .schema
                    .attributes()
                    .any(|(name, _)| name == argument),
                "a data source is found by `{argument}`, which is not an attribute"
            );
        }
        Self::new(resource.schema.into()).edit(|declared| {
            declared.timeouts = resource.timeouts;
            declared.found_by = Some(arguments.iter().map(|&name| name.into()).collect());
        })
    }

    /// Names the definition, and numbers its hooks.
    pub(crate) fn finish(self, kind: Kind, name: &str) -> Parts {
        let mut parts = self.parts;
        let declared = &mut parts.declared;
        declared.kind = kind;
        declared.name = name.into();
        parts.hooks = hooks::collect(&mut declared.schema, &mut declared.satisfied);
        parts
    }
}
