use crate::{
    NativeProvider,
    failure::Failure,
    schema::{Schemas, node},
};
use std::{
    collections::HashMap,
    path::PathBuf,
    sync::{Arc, Mutex},
};
use tfwasm_engine::{AttachedModifier, NativeResource, lock};
use tfwasm_wit::schema::Right;

/// A provider's resource types that have modifiers.
pub struct RuledTypes {
    pub(super) schemas: Arc<Schemas>,
    pub(super) data_folder: PathBuf,
    modifiers: Arc<[AttachedModifier]>,
    /// The types that have been asked for so far.
    decoded: Mutex<HashMap<String, Option<Arc<NativeResource>>>>,
}

impl RuledTypes {
    /// Fails for a pattern that matches nothing, since a misspelled guard would guard nothing.
    pub fn new(
        provider: &NativeProvider,
        schemas: Arc<Schemas>,
        data_folder: PathBuf,
    ) -> Result<Self, Failure> {
        let types = Self {
            schemas,
            data_folder,
            modifiers: provider.modifiers.clone(),
            decoded: Mutex::default(),
        };
        for modifier in &*provider.modifiers {
            for pattern in modifier
                .attach
                .iter()
                .filter(|it| provider.own_patterns.contains(it))
            {
                if !types.schemas.has_errors && !types.has_place_for(modifier, pattern)? {
                    let summary = format!("Modifier {} is attached to nothing", modifier.name);
                    let detail = format!(
                        "Its pattern {pattern:?} matches nothing that it works on in {}. A pattern names a resource \
                         type and then any attributes, and enters only objects and lists of at most one.",
                        provider.address
                    );
                    return Err(Failure::new(summary, detail));
                }
            }
        }
        Ok(types)
    }

    pub fn may_deny(&self) -> bool {
        self.modifiers
            .iter()
            .any(|modifier| modifier.may.contains(&Right::Deny))
    }

    pub fn find(&self, name: &str) -> Result<Option<Arc<NativeResource>>, Failure> {
        let mut decoded = lock(&self.decoded);
        if let Some(known) = decoded.get(name) {
            return Ok(known.clone());
        }
        let is_matched = self
            .modifiers
            .iter()
            .any(|it| it.patterns_for(name).next().is_some());
        let resource = if is_matched { self.decode(name)? } else { None };
        let resource = resource.filter(NativeResource::has_modifiers).map(Arc::new);
        decoded.insert(name.into(), resource.clone());
        Ok(resource)
    }

    fn has_place_for(&self, modifier: &AttachedModifier, pattern: &str) -> Result<bool, Failure> {
        for name in self.schemas.resource_names() {
            if AttachedModifier::matches_type(pattern, name)
                && self
                    .decode(name)?
                    .is_some_and(|it| it.has_place_for(modifier, pattern))
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn decode(&self, name: &str) -> Result<Option<NativeResource>, Failure> {
        let Some(schema) = self.schemas.resource(name)? else {
            return Ok(None);
        };
        let node = node::of_block(&schema.block).map_err(|error| {
            Failure::new(
                format!("Cannot read the schema of {name}"),
                error.to_string(),
            )
        })?;
        Ok(Some(NativeResource::new(
            name,
            node,
            self.modifiers.clone(),
        )))
    }
}
