//! Where a walk over a schema and its values stands.

use super::Schema;
use std::iter::successors;
use tfwasm_wit::{Expression, Path, Start, Step, Type, Value, ValueError};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Config,
    Prior,
    Plan,
}

/// One place, with the places around it. A walk makes a new cursor for each step inwards.
pub(crate) struct Cursor<'a> {
    /// None at the root.
    outer: Option<(&'a Cursor<'a>, Step)>,
    pub schema: &'a Schema,
    pub config: Value,
    pub prior: Value,
    pub planned: Value,
}

impl<'a> Cursor<'a> {
    pub fn root(schema: &'a Schema, config: &Value, prior: &Value, planned: &Value) -> Self {
        Self {
            outer: None,
            schema,
            config: config.clone(),
            prior: prior.clone(),
            planned: planned.clone(),
        }
    }

    /// The root, for work that has no values to look up.
    pub fn bare(schema: &'a Schema) -> Self {
        Self::root(schema, &Value::Null, &Value::Null, &Value::Null)
    }

    pub fn enter(
        &'a self,
        step: Step,
        schema: &'a Schema,
        config: &Value,
        prior: &Value,
        planned: &Value,
    ) -> Self {
        Self {
            outer: Some((self, step)),
            ..Self::root(schema, config, prior, planned)
        }
    }

    /// The same place, as if the user had written `config`.
    pub fn with_config(&self, config: &Value) -> Self {
        Self {
            outer: self.outer.clone(),
            ..Self::root(self.schema, config, &self.prior, config)
        }
    }

    pub fn with_planned(&self, planned: &Value) -> Self {
        Self {
            outer: self.outer.clone(),
            ..Self::root(self.schema, &self.config, &self.prior, planned)
        }
    }

    /// This place, and then each one around it.
    fn outwards(&self) -> impl Iterator<Item = &Self> {
        successors(Some(self), |cursor| {
            cursor.outer.as_ref().map(|(outer, _)| *outer)
        })
    }

    fn step(&self) -> Option<Step> {
        self.outer.as_ref().map(|(_, step)| step.clone())
    }

    pub fn root_schema(&self) -> &'a Schema {
        self.outwards().last().unwrap_or(self).schema
    }

    pub fn path(&self) -> Path {
        let mut path: Path = self.outwards().filter_map(Self::step).collect();
        path.0.reverse();
        path
    }

    pub fn site(&self) -> Site {
        let frame = |cursor: &Self| Frame {
            ty: cursor.schema.ty.clone(),
            config: cursor.config.clone(),
            prior: cursor.prior.clone(),
            planned: cursor.planned.clone(),
        };
        let mut frames: Vec<_> = self.outwards().map(frame).collect();
        frames.reverse();
        Site {
            path: self.path(),
            frames,
        }
    }
}

/// A copy of a cursor, from which path expressions are looked up. A relative one resolves in constant time, and
/// stays within the right element of a set.
#[derive(Debug, Default)]
pub(crate) struct Site {
    pub path: Path,
    /// From the root inwards.
    frames: Vec<Frame>,
}

#[derive(Debug)]
struct Frame {
    ty: Type,
    config: Value,
    prior: Value,
    planned: Value,
}

/// The object at which an expression starts.
pub(crate) struct Origin<'a> {
    pub path: &'a [Step],
    pub object: &'a Value,
}

impl<'a> Origin<'a> {
    pub fn matches(&self, expression: &'a Expression) -> Vec<(Path, &'a Value)> {
        expression.matches(Path(self.path.to_vec()), self.object)
    }
}

impl Site {
    /// Counts from the object around this place, or from the root itself.
    pub fn origin_beside(
        &self,
        source: Source,
        wanted: &Expression,
    ) -> Result<Origin<'_>, ValueError> {
        match self.frames.split_last() {
            Some((_, around)) if !around.is_empty() => self.origin(source, wanted, around),
            _ => self.origin_inside(source, wanted),
        }
    }

    /// Counts from this place, which is an object.
    pub fn origin_inside(
        &self,
        source: Source,
        wanted: &Expression,
    ) -> Result<Origin<'_>, ValueError> {
        self.origin(source, wanted, &self.frames)
    }

    fn origin<'a>(
        &'a self,
        source: Source,
        wanted: &Expression,
        frames: &'a [Frame],
    ) -> Result<Origin<'a>, ValueError> {
        let mut objects = frames
            .iter()
            .enumerate()
            .filter(|(_, frame)| matches!(frame.ty, Type::Object(_)));
        let start = match wanted.start {
            Start::Root => objects.next(),
            Start::Outwards(levels) => objects.nth_back(levels),
        };
        let Some((depth, frame)) = start else {
            return Err(ValueError::new(format!(
                "`{wanted}` goes out past the root"
            )));
        };
        wanted.resolve(&frame.ty)?;
        let object = match source {
            Source::Config => &frame.config,
            Source::Prior => &frame.prior,
            Source::Plan => &frame.planned,
        };
        Ok(Origin {
            path: &self.path[..depth],
            object,
        })
    }
}
