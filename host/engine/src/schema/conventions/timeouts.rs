//! The standard `timeouts` block.

use tfwasm_wit::schema::{Definition, Format, Node, Operation, Shape, Syntax, Validator};

pub(super) fn add(definition: &mut Definition) {
    if definition.timeouts.is_empty() {
        return;
    }
    let settings = definition
        .timeouts
        .iter()
        .map(|(operation, default)| (operation.to_string(), setting(*operation, default)));
    let syntax = if definition.timeouts_attribute {
        Syntax::Nested
    } else {
        Syntax::Block
    };
    let timeouts = Node {
        syntax,
        state_only: true,
        ..Node::object(settings)
    };
    if let Shape::Object(attributes) = &mut definition.schema.shape {
        attributes
            .entry("timeouts".into())
            .or_insert(timeouts.into());
    }
}

fn setting(operation: Operation, default: &str) -> Node {
    let above_zero = Validator::Matches {
        pattern: "^[^-]*[1-9]".into(),
        message: Some("must be above zero".into()),
    };
    Node {
        description: format!(
            "How long {operation} may take, such as `90s` or `2h45m`. Defaults to `{default}`."
        ),
        markdown: true,
        validators: vec![Validator::Format(Format::Duration), above_zero],
        ..Node::default()
    }
}
