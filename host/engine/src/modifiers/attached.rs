//! Where a manifest attaches a modifier, and what it allows it.

use super::{Condition, Deed, Entry, Journal, Modifier};
use crate::{
    report::Message,
    schema::{Flags, LoadedDefinition, Schema},
    values::defaults,
    wording,
};
use std::{collections::BTreeSet, sync::Arc};
use tfwasm_wit::{
    Diagnostic, Path, Type, Value, ValueError,
    schema::{ModifierDescription, Right},
};
use wildmatch::WildMatch;

#[derive(Clone)]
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
    /// It applies only to the resources for which this holds.
    pub when: Option<Arc<dyn Condition>>,
    pub journal: Journal,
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

    /// Sets are put in order again, so not even that tells anything of a hidden value.
    pub(super) fn visible(&self, schema: &Schema, value: &Value) -> Value {
        if self.is_blind_to(schema) {
            Value::UNKNOWN
        } else if schema.has_below(Flags::SECRET) {
            schema.map_parts(value, |schema, part| self.visible(schema, part))
        } else {
            value.clone()
        }
    }

    /// To let through whatever it cannot see would be a guard that fails open.
    pub(crate) fn check_sight(
        &self,
        resource_type: &str,
        path: &Path,
        schema: &Schema,
    ) -> Result<(), String> {
        if !self.uses(Right::Deny) || !self.is_blind_to(schema) {
            return Ok(());
        }
        let why = if schema.write_only {
            "write-only"
        } else {
            "sensitive; give it `sensitive = true`"
        };
        Err(format!(
            "it could never deny {resource_type}.{path}, which is hidden from it as {why}"
        ))
    }

    /// The patterns whose first part matches this type.
    pub fn patterns_for<'a>(&'a self, resource_type: &'a str) -> impl Iterator<Item = &'a str> {
        let patterns = self.attach.iter().map(String::as_str);
        patterns.filter(|pattern| Self::matches_type(pattern, resource_type))
    }

    pub fn matches_type(pattern: &str, resource_type: &str) -> bool {
        WildMatch::new(pattern.split('.').next().unwrap_or(pattern)).matches(resource_type)
    }

    /// What a pattern's attribute names match, through single objects and lists of at most one. Any other element has
    /// no fixed prior value.
    pub(crate) fn matching_places<'s>(
        &self,
        pattern: &str,
        root: &'s Schema,
    ) -> Vec<(Path, &'s Schema)> {
        let mut places = vec![(Path::default(), root)];
        for wanted in pattern.split('.').skip(1).map(WildMatch::new) {
            let mut inner = Vec::new();
            for (mut path, mut schema) in places {
                if matches!(schema.ty, Type::List(_)) && schema.max_items == 1 {
                    path = path.index(0);
                    schema = schema.element_schema();
                }
                for (name, attribute) in schema.named_parts() {
                    if wanted.matches(name) {
                        inner.push((path.clone().attribute(name.clone()), attribute));
                    }
                }
            }
            places = inner;
        }
        places.retain(|(_, schema)| self.modifier.suits(&schema.ty));
        places
    }

    pub(crate) fn record(&self, deed: Deed, resource: &LoadedDefinition, path: &Path) {
        let place = if path.is_empty() {
            String::new()
        } else {
            wording::place(&resource.schema, path)
        };
        self.journal.add(Entry {
            deed,
            resource_type: resource.name.clone(),
            place,
        });
    }

    /// `does` follows its name.
    pub(crate) fn warning(&self, does: &str, detail: &str, path: Path) -> Message {
        let summary = format!("Modifier {} {does}", self.name);
        Message::with_foreign_detail(Diagnostic::warning(summary, detail).at(path))
    }
}
