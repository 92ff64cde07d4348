//! Holds a modifier's edits to its rights and to the client's rules.

use super::{Attachment, stage::lacks};
use crate::{
    Change, Edit, Entity,
    client_rules::check_plan,
    schema::{Tree, tree::SECRET},
};
use tfwasm_wit::{Path, Step, Value, schema::Right};

/// Each edit is checked against the whole attribute that holds it.
const MOST_EDITS: usize = 1_000;

#[derive(Clone)]
pub(crate) struct Adjustment {
    pub planned: Value,
    pub replace: Vec<Path>,
}

pub(super) struct Editor<'a> {
    pub attachment: &'a Attachment,
    pub root: &'a Tree,
    pub config: &'a Value,
    pub prior: &'a Value,
}

/// What an edit did, in words, and where.
type Deed = (Path, String);

impl Editor<'_> {
    pub fn apply(
        &self,
        target: &Path,
        edits: Vec<Edit>,
        before: &Adjustment,
    ) -> Result<(Adjustment, Vec<Deed>), String> {
        if edits.len() > MOST_EDITS {
            return Err(format!("it made more than {MOST_EDITS} edits"));
        }
        let (mut after, mut deeds) = (before.clone(), Vec::new());
        for Edit { path, change } in edits {
            let path = target.clone().join(path.0);
            let place = if path.is_empty() {
                "the resource".into()
            } else {
                path.to_string()
            };
            let tree = self.permitted(&path, &place, &change)?;
            let was = after.planned.at(&path).clone();
            let deed = match change {
                Change::Replace if self.prior.is_null() || was == *self.prior.at(&path) => continue,
                Change::Replace => {
                    after.replace.push(path.clone());
                    deeds.push((
                        path,
                        format!("replace the resource for the change to {place}"),
                    ));
                    continue;
                }
                Change::KeepPrior => {
                    self.keep_prior(&path, &mut after.planned);
                    format!("keep the prior value of {place}")
                }
                Change::SetComputed(bytes) => {
                    let value = Entity::from_guest(tree, &bytes);
                    let written =
                        value.and_then(|value| self.write(&path, value, &mut after.planned));
                    written
                        .map_err(|error| format!("its value for {place} is not valid: {error}"))?;
                    format!("set {place}")
                }
            };
            if *after.planned.at(&path) != was {
                deeds.push((path, deed));
            }
        }
        Ok((after, deeds))
    }

    fn permitted(&self, path: &Path, place: &str, change: &Change) -> Result<&Tree, String> {
        let right = match change {
            Change::KeepPrior => Right::KeepPrior,
            Change::SetComputed(_) => Right::SetComputed,
            Change::Replace => Right::Replace,
        };
        let is_open = |length| {
            let path = &path[..length];
            self.root.at(path).is_some_and(|tree| tree.is_computed())
                && self.config.at(path).is_null()
        };
        match self.root.at(path) {
            _ if !self.attachment.may.contains(&right) => Err(lacks(right)),
            None => Err(format!(
                "it tried to change {place}, which the schema does not have"
            )),
            Some(tree)
                if right != Right::Replace
                    && (tree.is_secret || tree.has_below(SECRET))
                    && !self.attachment.sensitive =>
            {
                Err(format!(
                    "it tried to change {place}, which holds sensitive values that it is not granted"
                ))
            }
            Some(_) if right == Right::SetComputed && !(1..=path.len()).any(is_open) => Err(
                format!("it tried to set {place}, which is configured or not computed"),
            ),
            Some(tree) => Ok(tree),
        }
    }

    /// Where the client would not allow the prior value, the plan stays as it is.
    fn keep_prior(&self, path: &[Step], planned: &mut Value) {
        if path.is_empty() {
            self.prior
                .entries()
                .for_each(|(step, _)| self.keep_prior(&[step], planned));
        } else if !self.prior.is_null() {
            self.write(path, self.prior.at(path).clone(), planned).ok();
        }
    }

    /// Changes nothing if the client would refuse the outcome.
    fn write(
        &self,
        path: &[Step],
        value: Value,
        planned: &mut Value,
    ) -> Result<(), tfwasm_wit::ValueError> {
        let mut edited = planned.clone();
        edited.put(&self.root.ty, path, value)?;
        let attribute = &path[..1];
        if let Some(tree) = self.root.at(attribute) {
            check_plan(
                tree,
                self.config.at(attribute),
                self.prior.at(attribute),
                edited.at(attribute),
            )?;
        }
        *planned = edited;
        Ok(())
    }
}
