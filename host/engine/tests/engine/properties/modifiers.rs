//! Third-party modifiers, each attached to one attribute of a random schema.

use std::sync::Arc;

use async_trait::async_trait;
use tfwasm_cases::Rng;
use tfwasm_engine::{
    Action, AttachedModifier, Change, Edit, Finding, Modifier, ModifierInstance, Target,
};
use tfwasm_wit::codec::msgpack::encode;
use tfwasm_wit::schema::{Definition, ModifierDescription, Node, Presence, Right, Shape};
use tfwasm_wit::{Path, Text, Value};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Behaviour {
    KeepPrior,
    Replace,
    /// Plans this string for a new object, unless an earlier modifier has planned one.
    SetOnCreate(&'static str),
}

#[derive(Clone, Debug)]
pub struct SampleModifier {
    pub attribute: Text,
    pub behaviour: Behaviour,
}

/// None for half of the schemas, and otherwise several, some of which share an attribute.
pub fn sample_modifiers(rng: &mut Rng, schema: &Node) -> Vec<SampleModifier> {
    let mut modifiers = Vec::new();
    if rng.bool() {
        return modifiers;
    }
    for (name, node) in schema.attributes() {
        let behaviours = if is_open_string(node) {
            vec![
                Behaviour::SetOnCreate("id-one"),
                Behaviour::SetOnCreate("id-two"),
            ]
        } else if node.is_computed() || node.write_only || node.state_only {
            continue;
        } else {
            match rng.u8(..8) {
                0 | 1 => vec![Behaviour::KeepPrior],
                2 => vec![Behaviour::Replace],
                3 => vec![Behaviour::KeepPrior, Behaviour::Replace],
                _ => continue,
            }
        };
        for behaviour in behaviours {
            let attribute = name.clone();
            modifiers.push(SampleModifier {
                attribute,
                behaviour,
            });
        }
    }
    rng.shuffle(&mut modifiers);
    modifiers
}

fn is_open_string(node: &Node) -> bool {
    let has_no_rules = node.equality.is_none() && node.modifiers.is_empty();
    node.presence == Presence::Computed && node.shape == Shape::String && has_no_rules
}

impl SampleModifier {
    pub fn attach_to(&self, resource: &Definition) -> AttachedModifier {
        let right = match self.behaviour {
            Behaviour::KeepPrior => Right::KeepPrior,
            Behaviour::Replace => Right::Replace,
            Behaviour::SetOnCreate(_) => Right::SetComputed,
        };
        AttachedModifier {
            name: format!("{self:?}"),
            modifier: Arc::new(self.behaviour),
            description: ModifierDescription {
                description: String::new(),
                rights: [right].into(),
                adjusts_only: true,
                settings: Node::new(Shape::Object(Default::default())),
            },
            attach: vec![format!("{}.{}", resource.name, self.attribute)],
            may: [right].into(),
            warn_only: false,
            sensitive: true,
            settings: Value::Null,
            when: None,
            journal: Default::default(),
        }
    }
}

#[async_trait]
impl Modifier for Behaviour {
    async fn instantiate(&self) -> Result<Box<dyn ModifierInstance>, String> {
        Ok(Box::new(*self))
    }
}

#[async_trait]
impl ModifierInstance for Behaviour {
    async fn adjust(&mut self, target: &Target<'_>) -> Result<Vec<Edit>, String> {
        let change = match *self {
            Self::KeepPrior => Change::KeepPrior,
            Self::Replace => Change::Replace,
            Self::SetOnCreate(text) if target.prior.is_null() && target.planned.is_unknown() => {
                Change::SetComputed(encode(&text.into()))
            }
            Self::SetOnCreate(_) => return Ok(Vec::new()),
        };
        let path = Path::default();
        Ok(vec![Edit { path, change }])
    }

    async fn review(&mut self, _: &Target<'_>, _: Action) -> Result<Vec<Finding>, String> {
        Ok(Vec::new())
    }
}
