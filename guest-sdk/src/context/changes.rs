//! What an update changes.

use crate::{Context, IntoPath, Path, Step, Type};

impl Context {
    /// The same context, for an update that changes these paths.
    pub fn with_changes(self, changes: impl IntoIterator<Item: IntoPath>) -> Self {
        Self {
            changes: changes.into_iter().map(IntoPath::into_path).collect(),
            ..self
        }
    }

    /// In `update`: whether anything at or below this path changes. A map's key is `tags.env` or `tags["env"]`.
    ///
    /// # Panics
    /// If the model has no such path, as a mistyped one would otherwise never change.
    #[track_caller]
    pub fn changed(&self, path: impl IntoPath) -> bool {
        let path = path.into_path();
        if let Some(model) = self.objects.first() {
            assert!(
                has_path(model, &path),
                "`cx.changed` was asked about `{path}`, which the model does not have"
            );
        }
        // One is a part of the other if they agree as far as both go.
        let overlaps = |change: &Path| change.iter().zip(path.iter()).all(is_same_step);
        self.changes.iter().any(overlaps)
    }

    /// In `update`: every path that changes.
    pub fn changes(&self) -> &[Path] {
        &self.changes
    }
}

fn has_path(ty: &Type, path: &[Step]) -> bool {
    let Some((step, rest)) = path.split_first() else {
        return true;
    };
    let step = match (ty, step.name()) {
        (Type::Map(_), Some(key)) => Step::Key(key.clone()),
        (Type::Object(_), Some(name)) => Step::Attribute(name.clone()),
        _ => step.clone(),
    };
    ty.step(&step).is_ok_and(|inner| has_path(inner, rest))
}

fn is_same_step((one, other): (&Step, &Step)) -> bool {
    one == other || (one.name().is_some() && one.name() == other.name())
}
