use crate::{Rng, config::literal};
use tfwasm_wit::schema::*;

/// The resource `sampled_<seed>`. Nothing here draws a `usize`, which would differ in a 32-bit guest.
pub fn resource(seed: u64) -> Definition {
    let rng = &mut Rng::with_seed(seed);
    let schema = object(
        rng,
        Place {
            depth: 0,
            blocks: true,
            dynamic: true,
        },
        false,
    );
    let update = (rng.u8(..8) > 0).then_some(Operation::Update);
    let operations = [Operation::Read, Operation::Delete]
        .into_iter()
        .chain(update)
        .collect();
    Definition {
        name: format!("sampled_{seed}").into(),
        schema,
        operations,
        ..Definition::default()
    }
}

/// What the client allows here.
#[derive(Clone, Copy)]
struct Place {
    depth: u8,
    blocks: bool,
    dynamic: bool,
}

/// Every object has a `name`, by which the elements of a set stay distinct.
fn object(rng: &mut Rng, place: Place, may_have_key: bool) -> Node {
    let equality = (rng.u8(..4) == 0).then_some(Equality::Format(Format::CaseInsensitive));
    let name = Node {
        presence: Presence::Required,
        key: may_have_key && rng.bool(),
        equality,
        ..Node::default()
    };
    let others = (0..rng.u8(2..6)).map(|index| {
        let node = if place.depth < 3 && rng.u8(..3 + place.depth) == 0 {
            nested(rng, place)
        } else {
            plain(rng, place)
        };
        (format!("a{index}"), node)
    });
    Node::object(others.chain([("name".into(), name)]))
}

fn nested(rng: &mut Rng, place: Place) -> Node {
    let (kind, block) = (rng.u8(..6), place.blocks && rng.bool());
    let is_set = kind >= 4;
    let inner = Place {
        depth: place.depth + 1,
        blocks: block,
        dynamic: place.dynamic && !is_set && (block || kind == 0),
    };
    let element = object(rng, inner, kind >= 2);
    let shape = match kind {
        0 => element.shape,
        1 => Shape::Map(element.into()),
        2 | 3 => Shape::List(element.into()),
        _ => Shape::Set(element.into()),
    };
    let mut node = Node {
        syntax: if block { Syntax::Block } else { Syntax::Nested },
        ..Node::new(shape)
    };
    node.equality = (kind == 3 && rng.bool()).then_some(Equality::Unordered);
    node.empty_is_null = !block && kind > 0 && rng.u8(..4) == 0;
    node.modifiers
        .extend((rng.u8(..12) == 0).then_some(AttributeModifier::Replace));
    node
}

fn plain(rng: &mut Rng, place: Place) -> Node {
    let loose = |equality, shape| Node {
        equality: Some(equality),
        ..Node::new(shape)
    };
    let any_case = || loose(Equality::Format(Format::CaseInsensitive), Shape::String);
    let mut node = match rng.u8(..12) {
        0 => Node::new(Shape::Bool),
        1 => Node::new(Shape::Number),
        2 => loose(Equality::Float64, Shape::Number),
        3 => any_case(),
        4 => loose(Equality::Format(Format::Json), Shape::String),
        5 => Node::new(Shape::List(any_case().into())),
        6 => loose(Equality::Unordered, Shape::List(Node::default().into())),
        7 => Node::new(Shape::Set(any_case().into())),
        8 => Node::new(Shape::Map(Node::default().into())),
        9 if place.dynamic => return Node::new(Shape::Dynamic),
        _ => Node::default(),
    };
    let presences = [
        Presence::Required,
        Presence::Optional,
        Presence::Optional,
        Presence::Computed,
    ];
    node.presence = presences
        .get(usize::from(rng.u8(..6)))
        .copied()
        .unwrap_or(Presence::OptionalComputed);
    match (node.presence, rng.u8(..4)) {
        (Presence::OptionalComputed, 0 | 1) => {
            node.default = Some(DefaultValue::Static(literal(rng, &node)))
        }
        (Presence::OptionalComputed | Presence::Computed, 2) => {
            node.modifiers.push(AttributeModifier::KeepState)
        }
        (Presence::Computed, 1) => node
            .modifiers
            .push(AttributeModifier::KeepStateUnless(vec!["name".into()])),
        (Presence::Optional, 0 | 1) => {
            node.empty_is_null = node.equality != Some(Equality::Format(Format::Json))
        }
        _ => {}
    }
    node.modifiers
        .extend((rng.u8(..16) == 0).then_some(AttributeModifier::Replace));
    node.sensitive = rng.u8(..20) == 0;
    node
}
