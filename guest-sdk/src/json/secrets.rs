//! Which parts of a reply no error may show.

use super::JsonShape;
use crate::{Model, Step};
use tfwasm_wit::{api::excerpt::without_casing, schema::Node};

/// The JSON keys of a model's sensitive and write-only attributes.
pub fn secret_keys<T: Model>() -> Vec<String> {
    let mut keys = Vec::new();
    collect_keys(&T::schema().node, &T::json_shape(), &mut keys);
    keys
}

fn collect_keys(node: &Node, shape: &JsonShape, keys: &mut Vec<String>) {
    if let Some(element) = node.element() {
        return collect_keys(element, shape.part(&Step::Index(0)), keys);
    }
    for (name, attribute) in node.attributes() {
        if node.sensitive || attribute.sensitive || attribute.write_only {
            keys.push(without_casing(name));
            keys.push(without_casing(shape.json_name(name)));
        }
        collect_keys(attribute, shape.part(&Step::Attribute(name.clone())), keys);
    }
}
