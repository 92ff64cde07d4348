//! Where a manifest attaches a modifier, and what it allows it.

use super::Modifier;
use crate::{schema::Schema, values::defaults};
use std::{collections::BTreeSet, sync::Arc};
use tfwasm_wit::{
    Path, Value, ValueError,
    schema::{ModifierDescription, Right},
};
use wildmatch::WildMatch;

pub struct AttachedModifier {
    pub name: String,
    pub modifier: Arc<dyn Modifier>,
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

impl AttachedModifier {
    /// The settings in the modifier's own type, with its defaults.
    pub(crate) fn typed_settings(&self) -> Result<Value, ValueError> {
        let schema = Schema::new(&self.description.settings);
        let settings = if self.settings.is_null() {
            schema.blank()
        } else {
            self.settings.convert(&schema.ty)?
        };
        Ok(defaults::with_fixed_defaults(&schema, &settings))
    }

    pub(crate) fn uses(&self, right: Right) -> bool {
        self.description.rights.contains(&right)
    }

    /// Fails with the reason why the modifier may not use `right`.
    pub(super) fn demand(&self, right: Right) -> Result<(), String> {
        if self.may.contains(&right) {
            return Ok(());
        }
        Err(format!(
            "it used the right \"{right}\", which its `may` in the manifest does not give"
        ))
    }

    /// Whether all of this value reads as unknown to the modifier.
    pub(crate) fn is_blind_to(&self, schema: &Schema) -> bool {
        schema.write_only || (schema.is_secret && !self.sensitive)
    }
}

pub(crate) fn matches_type(pattern: &str, resource_type: &str) -> bool {
    WildMatch::new(pattern.split('.').next().unwrap_or(pattern)).matches(resource_type)
}

/// What a pattern's attribute names match, through single objects only: an element has no fixed prior value.
pub(crate) fn matching_places<'s>(pattern: &str, root: &'s Schema) -> Vec<(Path, &'s Schema)> {
    let mut places = vec![(Path::default(), root)];
    for wanted in pattern.split('.').skip(1).map(WildMatch::new) {
        let mut inner = Vec::new();
        for (path, schema) in places {
            let attributes = schema
                .named_parts()
                .filter(|(name, _)| wanted.matches(name));
            inner.extend(
                attributes
                    .map(|(name, attribute)| (path.clone().attribute(name.clone()), attribute)),
            );
        }
        places = inner;
    }
    places
}
