use crate::{Map, Text, Value};
use std::{
    hash::{Hash, Hasher},
    sync::Arc,
};

/// Sorted attribute names, shared by a type and all its values.
pub type Names = Arc<Vec<Text>>;

#[derive(Clone, Debug, Eq, PartialOrd, Ord)]
pub struct Object {
    values: Arc<[Value]>,
    names: Names,
}

impl Object {
    /// `values` must follow the order of `names`.
    pub fn new(names: Names, values: impl IntoIterator<Item = Value>) -> Self {
        let values: Arc<[Value]> = values.into_iter().collect();
        assert_eq!(
            names.len(),
            values.len(),
            "an object needs one value for each name"
        );
        Self { values, names }
    }

    pub fn names(&self) -> &Names {
        &self.names
    }

    pub fn values(&self) -> &[Value] {
        &self.values
    }

    pub fn values_mut(&mut self) -> &mut [Value] {
        Arc::make_mut(&mut self.values)
    }

    pub fn get(&self, name: &str) -> Option<&Value> {
        self.position(name).map(|index| &self.values[index])
    }

    pub fn get_mut(&mut self, name: &str) -> Option<&mut Value> {
        self.position(name)
            .map(|index| &mut self.values_mut()[index])
    }

    fn position(&self, name: &str) -> Option<usize> {
        self.names
            .binary_search_by(|candidate| candidate.as_str().cmp(name))
            .ok()
    }
}

impl FromIterator<(Text, Value)> for Object {
    fn from_iter<I: IntoIterator<Item = (Text, Value)>>(attributes: I) -> Self {
        let (names, values): (Vec<_>, Vec<_>) = Map::from_iter(attributes).into_iter().unzip();
        Self::new(names.into(), values)
    }
}

/// Most comparisons are with a clone, and in a large set each look inside is a cache miss.
impl PartialEq for Object {
    fn eq(&self, other: &Self) -> bool {
        (Arc::ptr_eq(&self.values, &other.values) || self.values == other.values)
            && self.names == other.names
    }
}

impl Hash for Object {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.values.hash(state);
    }
}
