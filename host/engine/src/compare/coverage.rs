//! Which parts of a value go into its fingerprint, given where a pattern has unknowns.

use crate::schema::Schema;
use tfwasm_wit::{Value, schema::Equality};

#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Coverage {
    All,
    /// Of an object or a tuple.
    Parts(Vec<Coverage>),
    /// Of a collection: what is known in every element.
    Elements(Box<Coverage>),
    Nothing,
}

impl Coverage {
    pub fn of(schema: &Schema, pattern: &Value) -> Self {
        if pattern.is_wholly_known() {
            return Self::All;
        }
        if pattern.is_unknown() || schema.parts.is_empty() {
            return Self::Nothing;
        }
        let parts = schema.each_part().zip(pattern.parts());
        let parts = parts.map(|(schema, part)| Self::of(schema, part));
        if !schema.is_collection() {
            return Self::Parts(parts.collect());
        }
        let mut shared = Self::All;
        for element in parts {
            shared = shared.shared_with(element, schema.element_schema());
        }
        Self::Elements(shared.into())
    }

    /// What both cover.
    fn shared_with(self, other: Self, schema: &Schema) -> Self {
        match (self, other) {
            (Self::All, Self::All) => Self::All,
            // A whole value may match another that differs in every part, by its own rule.
            (Self::All, _) | (_, Self::All)
                if matches!(schema.equality, Some(Equality::Hook { .. })) =>
            {
                Self::Nothing
            }
            (Self::All, partial) | (partial, Self::All) => partial.within_whole(schema),
            (Self::Parts(ours), Self::Parts(theirs)) => {
                let parts = ours.into_iter().zip(theirs).zip(&schema.parts);
                Self::Parts(
                    parts
                        .map(|((ours, theirs), schema)| ours.shared_with(theirs, schema))
                        .collect(),
                )
            }
            (Self::Elements(ours), Self::Elements(theirs)) => {
                Self::Elements(ours.shared_with(*theirs, schema.element_schema()).into())
            }
            _ => Self::Nothing,
        }
    }

    /// This coverage, as far as it also suits a value that has no unknown.
    fn within_whole(self, schema: &Schema) -> Self {
        match self {
            Self::Parts(parts) => {
                let parts = parts.into_iter().zip(&schema.parts);
                Self::Parts(
                    parts
                        .map(|(part, schema)| part.shared_with(Self::All, schema))
                        .collect(),
                )
            }
            Self::Elements(element) => Self::Elements(
                element
                    .shared_with(Self::All, schema.element_schema())
                    .into(),
            ),
            same => same,
        }
    }

    /// How much of `schema` this leaves out.
    pub fn gaps(&self, schema: &Schema) -> usize {
        match self {
            Self::All => 0,
            Self::Parts(parts) => parts
                .iter()
                .zip(&schema.parts)
                .map(|(coverage, schema)| coverage.gaps(schema))
                .sum(),
            Self::Elements(element) => element.gaps(schema.element_schema()),
            Self::Nothing => {
                1 + schema
                    .parts
                    .iter()
                    .map(|part| self.gaps(part))
                    .sum::<usize>()
            }
        }
    }

    /// For each whole value that this covers, the coverage of that value alone.
    pub fn pieces(&self) -> Vec<Self> {
        match self {
            Self::All => vec![Self::All],
            Self::Nothing => Vec::new(),
            Self::Elements(element) => element
                .pieces()
                .into_iter()
                .map(|piece| Self::Elements(piece.into()))
                .collect(),
            Self::Parts(parts) => {
                let mut pieces = Vec::new();
                for (index, part) in parts.iter().enumerate() {
                    for piece in part.pieces() {
                        let mut alone = vec![Self::Nothing; parts.len()];
                        alone[index] = piece;
                        pieces.push(Self::Parts(alone));
                    }
                }
                pieces
            }
        }
    }
}
