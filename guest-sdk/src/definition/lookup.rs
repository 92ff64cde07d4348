use super::Definition;
use crate::{Operation, schema::tree};
use std::sync::Arc;
use tfwasm_wit::schema::{Node, Presence, Shape, Syntax};

impl Definition {
    /// The data source that finds this resource by `arguments`, and computes everything else that the API knows.
    pub(crate) fn into_lookup(self, arguments: &[&str]) -> Self {
        let resource = self.parts.declared;
        let Node {
            shape,
            description,
            markdown,
            deprecated,
            ..
        } = resource.schema;
        let mut schema = Node {
            description,
            markdown,
            deprecated,
            ..Node::new(shape)
        };
        tree::visit(&mut schema, &mut keep_what_is_read);
        let Shape::Object(attributes) = &mut schema.shape else {
            panic!("a resource is an object")
        };
        for argument in arguments {
            assert!(
                attributes.contains_key(*argument),
                "a data source is looked up by `{argument}`, which is not an attribute"
            );
        }
        for (name, attribute) in attributes {
            let attribute = Arc::make_mut(attribute);
            if arguments.contains(&name.as_str()) {
                attribute.presence = Presence::Required;
            } else {
                tree::make_computed(attribute);
                tree::visit(attribute, &mut |node| node.validators.clear());
            }
        }
        let definition = Self::new(crate::Schema::from_node(schema));
        match resource.timeouts.get(&Operation::Read) {
            Some(default) => definition.timeouts([(Operation::Read, default.as_str())]),
            None => definition,
        }
    }
}

fn keep_what_is_read(node: &mut Node) {
    if let Shape::Object(attributes) = &mut node.shape {
        let siblings: Vec<_> = attributes
            .values()
            .filter_map(|set| set.extras.clone())
            .collect();
        attributes.retain(|name, attribute| {
            !attribute.write_only && !attribute.state_only && !siblings.contains(name)
        });
    }
    if node.is_block() {
        (node.syntax, node.min_items, node.max_items) = (Syntax::Nested, 0, 0);
    }
    (node.modifiers, node.default, node.extras, node.guessed) = Default::default();
    if node.presence != Presence::Optional || node.empty_is_null {
        node.refinements = Default::default();
    }
}
