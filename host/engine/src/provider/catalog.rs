//! A provider's guests and modifiers, and their definitions by name.

use crate::{
    check::{self, CheckedGuest, Problem},
    guest::Guest,
    modifiers::AttachedModifier,
    schema::LoadedDefinition,
};
use std::{
    collections::BTreeMap,
    sync::{Arc, OnceLock},
};
use tfwasm_wit::{
    Diagnostic, Text,
    schema::{Definition, Kind, Node, Shape},
};

/// Guests and modifiers that together make one provider. Clones share everything.
#[derive(Clone)]
pub struct Provider(Arc<Catalog>);

/// One of a provider's guests.
pub struct NamedGuest {
    pub name: String,
    pub guest: Arc<dyn Guest>,
    pub definitions: Vec<LazyDefinition>,
    /// The sensitive provider attributes that it may see, when it is one of several.
    pub secrets: Vec<Text>,
}

/// A definition that is read only when it is first used, so that a large provider starts as fast as a small one.
pub struct LazyDefinition {
    pub kind: Kind,
    pub name: Text,
    pub load: Box<dyn Fn() -> Result<Definition, String> + Send + Sync>,
}

type Loaded = Result<Arc<LoadedDefinition>, Diagnostic>;

struct Catalog {
    guests: Vec<NamedGuest>,
    modifiers: Vec<AttachedModifier>,
    /// Every guest may declare a provider block, but only one may declare any other name.
    by_name: BTreeMap<(Kind, Text), Vec<Declaration>>,
    /// The union of the guests' provider blocks.
    provider_block: OnceLock<Loaded>,
    provider_meta: OnceLock<Loaded>,
}

struct Declaration {
    guest: usize,
    /// Among that guest's definitions.
    position: usize,
    loaded: OnceLock<Loaded>,
}

impl Provider {
    /// This loads nothing and checks nothing. See [`Provider::check`].
    pub fn new(guests: Vec<NamedGuest>, modifiers: Vec<AttachedModifier>) -> Self {
        let mut by_name = BTreeMap::<_, Vec<_>>::new();
        for (guest, named) in guests.iter().enumerate() {
            for (position, lazy) in named.definitions.iter().enumerate() {
                let declaration = Declaration {
                    guest,
                    position,
                    loaded: OnceLock::new(),
                };
                by_name
                    .entry((lazy.kind, lazy.name.clone()))
                    .or_default()
                    .push(declaration);
            }
        }
        Self(Arc::new(Catalog {
            guests,
            modifiers,
            by_name,
            provider_block: OnceLock::new(),
            provider_meta: OnceLock::new(),
        }))
    }

    /// In order. A provider that has a `provider_meta` has one empty name of that kind.
    pub fn names(&self, kind: Kind) -> impl Iterator<Item = &Text> {
        let from_first = self.0.by_name.range((kind, Text::default())..);
        from_first.map_while(move |((found, name), _)| (*found == kind).then_some(name))
    }

    /// The provider block and `provider_meta` have an empty name, and always exist.
    pub fn definition(&self, kind: Kind, name: &str) -> Result<Arc<LoadedDefinition>, Diagnostic> {
        match kind {
            Kind::Provider => self
                .0
                .provider_block
                .get_or_init(|| self.merge(kind))
                .clone(),
            Kind::ProviderMeta => self
                .0
                .provider_meta
                .get_or_init(|| self.merge(kind))
                .clone(),
            _ => match self.declarations(kind, name).first() {
                Some(declaration) => self.load(declaration),
                None => Err(Diagnostic::error(
                    format!("Unknown {kind}"),
                    format!("This provider has no {kind} {name:?}."),
                )),
            },
        }
    }

    /// Every problem with the definitions, with how they fit together, and with the modifiers.
    pub fn check(&self) -> Vec<Problem> {
        let mut guests = Vec::new();
        for (index, named) in self.0.guests.iter().enumerate() {
            let mut declarations: Vec<_> = self
                .0
                .by_name
                .values()
                .flatten()
                .filter(|it| it.guest == index)
                .collect();
            declarations.sort_by_key(|declaration| declaration.position);
            let definitions = declarations
                .into_iter()
                .map(|declaration| self.load(declaration))
                .collect();
            guests.push(CheckedGuest {
                name: &named.name,
                secrets: &named.secrets,
                definitions,
            });
        }
        check::problems(&guests, &self.0.modifiers)
    }

    pub(super) fn guests(&self) -> &[NamedGuest] {
        &self.0.guests
    }

    pub fn modifiers(&self) -> &[AttachedModifier] {
        &self.0.modifiers
    }

    /// One guest's own provider block or `provider_meta`.
    pub(super) fn block_of(
        &self,
        guest: usize,
        kind: Kind,
    ) -> Result<Option<Arc<LoadedDefinition>>, Diagnostic> {
        let own = self
            .declarations(kind, "")
            .iter()
            .find(|declaration| declaration.guest == guest);
        own.map(|declaration| self.load(declaration)).transpose()
    }

    fn declarations(&self, kind: Kind, name: &str) -> &[Declaration] {
        self.0
            .by_name
            .get(&(kind, name.into()))
            .map_or(&[], Vec::as_slice)
    }

    fn load(&self, declaration: &Declaration) -> Loaded {
        let Declaration {
            guest,
            position,
            loaded,
        } = declaration;
        let load = || match (self.0.guests[*guest].definitions[*position].load)() {
            Ok(definition) => Ok(Arc::new(LoadedDefinition::new(definition, *guest))),
            Err(why) => Err(Diagnostic::error("Cannot read the provider's schema", why)),
        };
        loaded.get_or_init(load).clone()
    }

    fn merge(&self, kind: Kind) -> Loaded {
        let mut first = None;
        let mut attributes = BTreeMap::<Text, Arc<Node>>::new();
        for declaration in self.declarations(kind, "") {
            let block = self.load(declaration)?;
            for (name, node) in block.schema.attributes() {
                attributes
                    .entry(name.clone())
                    .or_insert_with(|| node.clone().into());
            }
            first.get_or_insert_with(|| Node::clone(&block.schema));
        }
        let schema = Node {
            shape: Shape::Object(attributes),
            ..first.unwrap_or_default()
        };
        Ok(Arc::new(LoadedDefinition::new(
            Definition {
                kind,
                schema,
                ..Definition::default()
            },
            0,
        )))
    }
}
