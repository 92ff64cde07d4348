//! Brings stored state to the current schema, from an older version or from another type.

use super::result;
use crate::{
    Answer, Caller, Connection, Entity, Part, Private, RawState, Request, Stored,
    run::{Run, Standing},
    schema::Tree,
};
use std::sync::Arc;
use tfwasm_wit::{Diagnostic, Value, schema::MoveSource};

#[derive(Clone, Copy, Debug)]
pub struct MovedFrom<'a> {
    pub provider: &'a str,
    pub name: &'a str,
    pub version: i64,
    pub state: RawState<'a>,
    pub private: &'a [u8],
}

impl Connection {
    /// The client calls this for every stored object, so at the current version it only decodes.
    pub async fn upgrade(
        &self,
        resource: &Arc<Entity>,
        part: Part,
        version: i64,
        raw: RawState<'_>,
    ) -> Answer<Value> {
        let mut run = Run::new(
            self,
            resource,
            Standing::ConfiguredIfPossible,
            &Caller::default(),
        );
        let upgraded = run.upgrade(part, version, raw).await;
        run.finish(upgraded.unwrap_or_default())
    }

    /// The source's private data comes along, if it has our shape.
    pub async fn move_state(&self, resource: &Arc<Entity>, from: MovedFrom<'_>) -> Answer<Stored> {
        let mut run = Run::new(self, resource, Standing::Unconfigured, &Caller::default());
        run.resume(&Stored {
            private: Private::decode(from.private).unwrap_or_default(),
            ..Stored::default()
        });
        let moved = run.move_state(from).await;
        let stored = run.stored(moved.unwrap_or_default());
        run.finish(stored)
    }
}

impl Run<'_> {
    async fn upgrade(&mut self, part: Part, version: i64, raw: RawState<'_>) -> Option<Value> {
        let entity = self.entity;
        let identity = entity.identity.as_ref().filter(|_| part == Part::Identity);
        let identity_tree = identity.map(|identity| Tree::new(&identity.schema));
        let current = identity_tree.as_ref().unwrap_or(&entity.tree);
        let history = identity.map_or(&entity.history, |identity| &identity.history);
        let known = u32::try_from(version)
            .ok()
            .filter(|v| *v == history.version || history.older.contains_key(v));
        let Some(version) = known.filter(|_| part == Part::State || identity.is_some()) else {
            let (what, now) = (
                if part == Part::State {
                    "state"
                } else {
                    "identity"
                },
                history.version,
            );
            let remedy = if version > now.into() {
                "a newer"
            } else {
                "an older"
            };
            let detail = format!(
                "The stored {what} of {} has version {version}, and this release cannot bring it to version {now}. \
                 It needs {remedy} release of the provider.",
                entity.label()
            );
            self.report(Diagnostic::error("Cannot upgrade", detail));
            return None;
        };
        let older: Vec<_> = history
            .older
            .range(version..history.version)
            .map(|(v, node)| (*v, Tree::new(node)))
            .collect();
        let mut trees = older.iter().map(|(_, tree)| tree).chain([current]);
        let mut value = self.read_stored(raw, trees.next()?)?;
        for ((version, _), next) in older.iter().zip(trees) {
            let reply = self
                .invoke(Request::Upgrade {
                    part,
                    version: *version,
                    old: &value,
                })
                .await?;
            let upgraded = self.decode(next, &reply.into_bytes())?;
            value = self.present(
                "The upgrade",
                Some(carry_over(next, &value, &result::storable(&upgraded))),
            )?;
        }
        Some(result::tidy(current, &value))
    }

    async fn move_state(&mut self, from: MovedFrom<'_>) -> Option<Value> {
        let accepts = |source: &MoveSource| {
            // Terraform gives the provider's whole address, and OpenTofu only its last part.
            let provider = source.provider.as_ref();
            source.name == from.name
                && i64::from(source.version) == from.version
                && provider.is_none_or(|end| {
                    end.rsplit('/')
                        .zip(from.provider.rsplit('/'))
                        .all(|(ours, given)| ours == given)
                })
        };
        let Some((index, source)) = (0..)
            .zip(&self.entity.moves)
            .find(|(_, source)| accepts(source))
        else {
            let MovedFrom {
                provider,
                name,
                version,
                ..
            } = from;
            let detail = format!(
                "{name} of {provider}, at version {version}, cannot become {}.",
                self.entity.label()
            );
            self.report(Diagnostic::error("Move is not supported", detail));
            return None;
        };
        let old = self.read_stored(from.state, &Tree::new(&source.schema))?;
        let reply = self
            .invoke(Request::Move {
                source: index,
                old: &old,
            })
            .await?;
        let moved = self.decode(self.tree(), &reply.into_bytes())?;
        self.present(
            "The move",
            Some(result::tidy(self.tree(), &result::storable(&moved))),
        )
    }

    fn read_stored(&mut self, raw: RawState<'_>, tree: &Tree) -> Option<Value> {
        let why = match raw.decode(tree) {
            Ok(value) if value.is_present() => {
                self.learn(tree, &value);
                return Some(value);
            }
            Ok(_) => "it is null".into(),
            Err(error) => error.to_string(),
        };
        let detail = format!(
            "What is stored for {} does not fit its schema: {why}.",
            self.entity.label()
        );
        self.report(Diagnostic::error("Cannot read the stored state", detail));
        None
    }
}

/// A guest need not return its state-only settings, so those that the old state had stay.
fn carry_over(tree: &Tree, old: &Value, new: &Value) -> Value {
    new.with_parts(
        tree.parts
            .iter()
            .zip(new.entries())
            .map(
                |(tree, (step, part))| match tree.state_only && part.is_null() {
                    true => old.step(&step).convert(&tree.ty).unwrap_or_default(),
                    false => part.clone(),
                },
            ),
    )
}
