//! Sets to which the API adds elements of its own.
//!
//! The guest sees one set. The state has two: the user's elements, and a computed sibling with all others.

use crate::{
    compare::{Mode, Pairs},
    run::Run,
    schema::Tree,
};
use tfwasm_wit::{Text, Value};

/// The name and schema of each such set, and its sibling's name.
pub(super) fn shared_sets(root: &Tree) -> impl Iterator<Item = (&Text, &Tree, &Text)> {
    root.attributes()
        .zip(&root.parts)
        .filter_map(|((name, _), tree)| Some((name, tree, tree.extras.as_ref()?)))
}

fn set(object: &mut Value, name: &str, value: Value) {
    if let Value::Object(object) = object
        && let Some(attribute) = object.get_mut(name)
    {
        *attribute = value;
    }
}

fn add(object: &mut Value, name: &str, others: &Value) {
    if others.size() > 0 {
        set(
            object,
            name,
            Value::set(object.field(name).parts().chain(others.parts()).cloned()),
        );
    }
}

/// `state` with each shared set whole again.
pub(super) fn merge(root: &Tree, mut state: Value) -> Value {
    for (name, _, sibling) in shared_sets(root) {
        let others = state.field(sibling).clone();
        add(&mut state, name, &others);
    }
    state
}

impl Run<'_> {
    /// Leaves in each shared set the elements whose keys `owned` has, and moves the others to its sibling.
    pub(super) async fn divide(&mut self, mut object: Value, owned: &Value) -> Value {
        for (name, tree, sibling) in shared_sets(self.tree()) {
            let own = owned.field(name);
            let (users, others) = self
                .split(
                    tree,
                    object.field(name),
                    if own.is_unknown() {
                        object.field(name)
                    } else {
                        own
                    },
                )
                .await;
            set(
                &mut object,
                name,
                if own.is_null() { tree.absent() } else { users },
            );
            set(&mut object, sibling, others);
        }
        object
    }

    /// `planned` with each element of `current` that is the user's neither in the plan nor in the prior state.
    pub(super) async fn with_others(
        &mut self,
        mut planned: Value,
        prior: &Value,
        current: &Value,
    ) -> Value {
        for (name, tree, _) in shared_sets(self.tree()) {
            let (_, not_before) = self
                .split(tree, current.field(name), prior.field(name))
                .await;
            let (_, others) = self.split(tree, &not_before, planned.field(name)).await;
            add(&mut planned, name, &others);
        }
        planned
    }

    /// The elements of `all` whose keys `own` has, and the others.
    async fn split(&mut self, tree: &Tree, all: &Value, own: &Value) -> (Value, Value) {
        let (all, own) = (all.sequence(), own.sequence());
        let mut pairs = Pairs::exact(own, all);
        self.comparing(Mode::Result)
            .pair_by_key(&tree.parts[0], &mut pairs, own)
            .await;
        let users = (0..own.len()).filter_map(|index| Some(all[pairs.partner(index)?].clone()));
        (Value::set(users), Value::set(pairs.left_over().cloned()))
    }
}
