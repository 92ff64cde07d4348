//! [`Model::blank`](super::Model::blank), and how its placeholders are kept out of the state.
//!
//! `Self { id, ..Self::blank() }` must hold some `role`, say `Admin`, though nobody has said so. Rust cannot mark such a
//! value. So while an import or a list runs, we note whether `blank` was called and which placeholders the import ID or
//! a reply has spelled out. Those that nobody has spelled go to the host as null.

use super::nodes;
use crate::Value;
use std::{cell::RefCell, collections::BTreeSet};
use tfwasm_wit::api::excerpt::without_casing;
use tfwasm_wit::schema::{DefaultValue, Definition, Node, Operation, Shape};

struct Watch {
    resource: Node,
    has_update: bool,
    blank_was_called: bool,
    /// The spellings of the placeholders that nobody has said yet.
    unsaid: BTreeSet<String>,
}

thread_local!(static WATCH: RefCell<Option<Watch>> = const { RefCell::new(None) });

/// The static defaults, and null everywhere else.
pub fn blank_value(node: &Node) -> Value {
    WATCH.with_borrow_mut(|watch| {
        if let Some(watch) = watch {
            watch.blank_was_called = true;
        }
    });
    defaults(node)
}

fn defaults(node: &Node) -> Value {
    if let Some(default) = nodes::static_default(node) {
        return default;
    }
    let is_always_there =
        nodes::reads_null_as_blank(node) || node.default == Some(DefaultValue::Children);
    match &node.shape {
        Shape::Object(attributes) if is_always_there => Value::object(
            attributes
                .iter()
                .map(|(name, attribute)| (name.clone(), defaults(attribute))),
        ),
        _ => Value::Null,
    }
}

/// Starts to watch for placeholders in objects of this resource.
pub fn watch(resource: &Definition) {
    let mut unsaid = BTreeSet::new();
    collect_spellings(&resource.schema, &mut unsaid);
    WATCH.set(Some(Watch {
        resource: resource.schema.clone(),
        has_update: resource.operations.contains(&Operation::Update),
        blank_was_called: false,
        unsaid,
    }));
}

/// Whether the resource being imported or listed has only settings for create.
pub fn is_create_only() -> bool {
    WATCH.with_borrow(|watch| watch.as_ref().is_some_and(|watch| !watch.has_update))
}

fn collect_spellings(node: &Node, spellings: &mut BTreeSet<String>) {
    if let Some(placeholder) = placeholder(node) {
        spellings.insert(spelling(&placeholder));
    }
    if let Shape::Object(attributes) = &node.shape {
        for attribute in attributes.values() {
            collect_spellings(attribute, spellings);
        }
    }
}

/// Notes what an import ID or a reply says.
pub fn hear(text: &[u8]) {
    WATCH.with_borrow_mut(|watch| {
        if let Some(watch) = watch
            && !watch.unsaid.is_empty()
        {
            let text = without_casing(&String::from_utf8_lossy(text));
            watch.unsaid.retain(|spelling| !text.contains(spelling));
        }
    });
}

/// The object with null for each placeholder.
pub fn without_placeholders(object: Value) -> Value {
    WATCH.with_borrow(|watch| match watch {
        Some(watch) if watch.blank_was_called => clear(&object, &watch.resource, &watch.unsaid),
        _ => object,
    })
}

fn clear(value: &Value, node: &Node, unsaid: &BTreeSet<String>) -> Value {
    if let Shape::Object(_) = node.shape {
        return nodes::map_parts(value, node, &|part, node| clear(part, node, unsaid));
    }
    // An empty set or map would tell the host that none of what `read` finds there is the user's.
    let is_shared = node.extras.is_some() && matches!(node.shape, Shape::Set(_) | Shape::Map(_));
    if is_shared && value.size() == 0 {
        return Value::Null;
    }
    let is_placeholder = placeholder(node).as_ref() == Some(value);
    if is_placeholder && unsaid.contains(&spelling(value)) {
        Value::Null
    } else {
        value.clone()
    }
}

/// What `blank` makes up for this attribute. A zero counts only where no reply could mend it, as elsewhere it is also
/// what an API's silence means.
fn placeholder(node: &Node) -> Option<Value> {
    if !nodes::reads_null_as_blank(node) || nodes::static_default(node).is_some() {
        return None;
    }
    if let Some([first, ..]) = nodes::variants(node) {
        return Some(first.clone().into());
    }
    match node.shape {
        Shape::String => Some("".into()),
        Shape::Number if nodes::is_never_returned(node) => Some(0.into()),
        Shape::Bool if nodes::is_never_returned(node) => Some(false.into()),
        _ => None,
    }
}

fn spelling(placeholder: &Value) -> String {
    match placeholder.as_str() {
        Some(variant) if !variant.is_empty() => without_casing(variant),
        _ => placeholder.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Model;

    #[derive(Model)]
    struct Member {
        login: String,
        team: String,
        role: Role,
        rank: u8,
        #[tf(default = true)]
        invite: bool,
    }

    #[derive(Model)]
    enum Role {
        SiteAdmin,
        User,
    }

    fn import(id: &str, build: fn() -> Member) -> String {
        watch(&Definition {
            schema: Member::schema().node,
            ..Definition::default()
        });
        hear(id.as_bytes());
        without_placeholders(build().to_value()).to_string()
    }

    fn from_blank() -> Member {
        Member {
            login: "ada".into(),
            ..Member::blank()
        }
    }

    #[test]
    fn a_placeholder_goes_out_as_null_and_a_default_as_itself() {
        assert_eq!(
            import("ada", from_blank),
            r#"{invite = true, login = "ada", rank = 0, role = null, team = null}"#
        );
    }

    #[test]
    fn a_first_variant_stays_if_it_was_spelled_out_or_blank_was_not_used() {
        let by_hand = || Member {
            login: "ada".into(),
            team: "a".into(),
            role: Role::SiteAdmin,
            rank: 0,
            invite: false,
        };
        assert!(import("site-admin/ada", from_blank).contains(r#"role = "site_admin""#));
        assert!(import("ada", by_hand).contains(r#"role = "site_admin""#));
    }
}
