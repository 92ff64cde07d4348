use crate::{Attachment, Connection, Entity, Guest};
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
pub struct Provider(pub(crate) Arc<Parts>);

/// One of a provider's guests.
pub struct Member {
    pub name: String,
    pub guest: Arc<dyn Guest>,
    pub entries: Vec<Entry>,
    /// The sensitive provider attributes that it may see, when it is one of several.
    pub secrets: Vec<Text>,
}

/// A definition that is read only when it is first used, so that a large provider starts as fast as a small one.
pub struct Entry {
    pub kind: Kind,
    pub name: Text,
    pub load: Box<dyn Fn() -> Result<Definition, String> + Send + Sync>,
}

type Loaded = OnceLock<Result<Arc<Entity>, Diagnostic>>;

pub(crate) struct Parts {
    pub members: Vec<Member>,
    pub modifiers: Vec<Attachment>,
    /// The member and entry behind each name. All members may have a provider block, and none another's type.
    pub index: BTreeMap<(Kind, Text), Vec<(usize, usize)>>,
    loaded: Vec<Vec<Loaded>>,
    /// The provider block and `provider_meta`, each the union of the members'.
    merged: [Loaded; 2],
}

impl Provider {
    /// This loads nothing and checks nothing. See [`Provider::check`].
    pub fn new(members: Vec<Member>, modifiers: Vec<Attachment>) -> Self {
        let mut index = BTreeMap::<_, Vec<_>>::new();
        for (position, member) in members.iter().enumerate() {
            for (number, entry) in member.entries.iter().enumerate() {
                index
                    .entry((entry.kind, entry.name.clone()))
                    .or_default()
                    .push((position, number));
            }
        }
        let loaded = members
            .iter()
            .map(|member| member.entries.iter().map(|_| Loaded::new()).collect())
            .collect();
        Self(Arc::new(Parts {
            members,
            modifiers,
            index,
            loaded,
            merged: Default::default(),
        }))
    }

    pub fn connect(&self) -> Connection {
        Connection::new(self.clone())
    }

    /// In order. A provider that has a `provider_meta` has one empty name of that kind.
    pub fn names(&self, kind: Kind) -> impl Iterator<Item = &Text> {
        let from_first = self.0.index.range((kind, Text::default())..);
        from_first.map_while(move |((found, name), _)| (*found == kind).then_some(name))
    }

    /// The provider block and `provider_meta` have an empty name, and always exist.
    pub fn entity(&self, kind: Kind, name: &str) -> Result<Arc<Entity>, Diagnostic> {
        if let Kind::Provider | Kind::ProviderMeta = kind {
            return self.0.merged[usize::from(kind == Kind::ProviderMeta)]
                .get_or_init(|| self.merge(kind))
                .clone();
        }
        let unknown = || {
            Diagnostic::error(
                format!("Unknown {kind}"),
                format!("This provider has no {kind} {name:?}."),
            )
        };
        self.declarations(kind, name).next().ok_or_else(unknown)?
    }

    /// What each member declares under this name.
    pub(crate) fn declarations(
        &self,
        kind: Kind,
        name: &str,
    ) -> impl Iterator<Item = Result<Arc<Entity>, Diagnostic>> {
        self.0
            .index
            .get(&(kind, name.into()))
            .into_iter()
            .flatten()
            .map(|&(member, entry)| self.load(member, entry))
    }

    /// One member's own provider block or `provider_meta`.
    pub(crate) fn block_of(
        &self,
        member: usize,
        kind: Kind,
    ) -> Result<Option<Arc<Entity>>, Diagnostic> {
        let mut places = self
            .0
            .index
            .get(&(kind, Text::default()))
            .into_iter()
            .flatten();
        places
            .find(|(owner, _)| *owner == member)
            .map(|&(member, entry)| self.load(member, entry))
            .transpose()
    }

    /// Whether the member that declares `block` must do without its sensitive attribute `name`.
    pub(crate) fn withholds(&self, block: &Entity, name: &Text) -> bool {
        self.0.members.len() > 1 && !self.0.members[block.member].secrets.contains(name)
    }

    pub(crate) fn load(&self, member: usize, entry: usize) -> Result<Arc<Entity>, Diagnostic> {
        let load = || match (self.0.members[member].entries[entry].load)() {
            Ok(definition) => Ok(Arc::new(Entity::new(definition, member))),
            Err(why) => Err(Diagnostic::error("Cannot read the provider's schema", why)),
        };
        self.0.loaded[member][entry].get_or_init(load).clone()
    }

    fn merge(&self, kind: Kind) -> Result<Arc<Entity>, Diagnostic> {
        let blocks: Vec<_> = self.declarations(kind, "").collect::<Result<_, _>>()?;
        let mut attributes = BTreeMap::<Text, Arc<Node>>::new();
        for (name, node) in blocks.iter().flat_map(|block| block.schema.attributes()) {
            attributes
                .entry(name.clone())
                .or_insert_with(|| node.clone().into());
        }
        let first = blocks
            .first()
            .map(|block| block.schema.clone())
            .unwrap_or_default();
        let schema = Node {
            shape: Shape::Object(attributes),
            ..first
        };
        Ok(Arc::new(Entity::new(
            Definition {
                kind,
                schema,
                ..Definition::default()
            },
            0,
        )))
    }
}
