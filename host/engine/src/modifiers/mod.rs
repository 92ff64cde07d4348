//! Third-party plan modifiers. This stage needs only a schema and values, and nothing of the provider's guests.

mod edits;
pub mod rule;
mod stage;

pub(crate) use stage::Stage;

use crate::{PlanRule, lifecycle::result::with_defaults_where, schema::Tree};
use std::{collections::BTreeSet, sync::Arc};
use tfwasm_wit::{
    Path, Value, ValueError,
    schema::{ModifierDescription, Right},
};
use wildmatch::WildMatch;

/// A modifier, with where the manifest attaches it and what it allows it.
pub struct Attachment {
    pub name: String,
    pub rule: Arc<dyn PlanRule>,
    pub description: ModifierDescription,
    /// Each is a resource type and then any attribute names, with dots between them. `*` and `?` are wildcards.
    pub attach: Vec<String>,
    pub may: BTreeSet<Right>,
    /// Whatever it would do becomes a warning.
    pub warn_only: bool,
    /// It sees sensitive values.
    pub sensitive: bool,
    /// The manifest's `config`, untyped. Null if there is none.
    pub settings: Value,
}

impl Attachment {
    /// The settings in the modifier's own type, with its defaults.
    pub(crate) fn typed_settings(&self) -> Result<Value, ValueError> {
        let tree = Tree::new(&self.description.settings);
        let settings = if self.settings.is_null() {
            tree.blank()
        } else {
            self.settings.convert(&tree.ty)?
        };
        Ok(with_defaults_where(&tree, &settings, |_| true))
    }
}

pub(crate) fn matches_type(pattern: &str, resource_type: &str) -> bool {
    WildMatch::new(pattern.split('.').next().unwrap_or(pattern)).matches(resource_type)
}

/// What a pattern's attribute names match, through single objects only: an element has no fixed prior value.
pub(crate) fn matching_places<'t>(pattern: &str, root: &'t Tree) -> Vec<(Path, &'t Tree)> {
    pattern.split('.').skip(1).map(WildMatch::new).fold(
        vec![(Path::default(), root)],
        |found, wanted| {
            let objects = found.iter().filter(|(_, tree)| tree.is_object());
            let attributes = objects.flat_map(|(path, tree)| {
                let named = tree
                    .attributes()
                    .zip(&tree.parts)
                    .filter(|((name, _), _)| wanted.matches(name));
                named.map(|((name, _), part)| (path.clone().attribute(name.clone()), part))
            });
            attributes.collect()
        },
    )
}
