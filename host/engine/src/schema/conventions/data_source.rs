//! The data source that finds a resource by some of its attributes, and computes all else that the API knows.

use super::{make_computed, turn_block_into_attribute, visit};
use std::{collections::BTreeMap, sync::Arc};
use tfwasm_wit::{
    Refinements, Text,
    schema::{Kind, Node, Operation, Presence, Shape},
};

/// Turns the resource's schema into the data source's.
pub(super) fn derive(schema: &mut Node, arguments: &[Text]) {
    schema.validators.clear();
    schema.equality = None;
    visit(schema, &mut keep_what_is_read);
    let Shape::Object(attributes) = &mut schema.shape else {
        return;
    };
    for (name, attribute) in attributes {
        let attribute = Arc::make_mut(attribute);
        if arguments.contains(name) {
            attribute.presence = Presence::Required;
        } else {
            make_computed(attribute, Kind::DataSource);
            visit(attribute, &mut |node| node.validators.clear());
        }
    }
}

pub(super) fn keep_read_timeout(timeouts: &mut BTreeMap<Operation, String>) {
    timeouts.retain(|operation, _| *operation == Operation::Read);
}

fn keep_what_is_read(node: &mut Node) {
    if let Shape::Object(attributes) = &mut node.shape {
        let siblings: Vec<_> = attributes
            .values()
            .filter_map(|attribute| attribute.extras.clone())
            .collect();
        attributes.retain(|name, attribute| {
            let is_never_read =
                attribute.write_only || attribute.not_returned || attribute.state_only;
            !is_never_read && !siblings.contains(name)
        });
    }
    turn_block_into_attribute(node);
    node.modifiers.clear();
    node.default = None;
    node.extras = None;
    // A lookup promises nothing, but an element that cannot be null still cannot.
    let is_element = node.presence == Presence::Optional && !node.empty_is_null;
    if !is_element {
        node.refinements = Refinements::default();
    }
}
