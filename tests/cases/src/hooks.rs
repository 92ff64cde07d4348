//! Adds rules that run in the guest to a random schema, and says what each answers.

use tfwasm_wit::Value;
use tfwasm_wit::schema::*;

use crate::schema::is_exact_string;
use crate::walk::{Surroundings, visit_attributes};
use crate::{Rng, one_in, resource};

/// A hook's ID is its place in `ALL`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SampleHook {
    /// Equality, and its key.
    IgnoreCase,
    DefaultWord,
    /// Replaces when the new string sorts before the old one.
    ReplaceIfEarlier,
    /// Plans a fixed value for a computed string.
    PlanConstant,
    /// As `keep_non_null_state`, but by hand.
    PlanPrior,
    /// A validator or modifier that does nothing.
    Pass,
    /// An import already satisfies its guessed settings, or never does.
    Satisfied,
    Unsatisfied,
}

impl SampleHook {
    const ALL: [Self; 8] = [
        Self::IgnoreCase,
        Self::DefaultWord,
        Self::ReplaceIfEarlier,
        Self::PlanConstant,
        Self::PlanPrior,
        Self::Pass,
        Self::Satisfied,
        Self::Unsatisfied,
    ];

    pub fn with_id(id: u32) -> Self {
        Self::ALL[id as usize]
    }

    fn hook(self) -> Hook {
        Hook {
            id: self as u32,
            description: format!("{self:?}"),
        }
    }

    pub fn default_value(self) -> Value {
        "elm".into()
    }

    pub fn key(self, value: &Value) -> String {
        value.as_str().unwrap_or_default().to_lowercase()
    }

    /// The answer of an equality, a `replace_if` or `satisfied`.
    pub fn compare(self, old: &Value, new: &Value) -> bool {
        match self {
            Self::IgnoreCase => self.key(old) == self.key(new),
            Self::ReplaceIfEarlier => self.key(new) < self.key(old),
            Self::Satisfied => true,
            _ => false,
        }
    }

    /// The value that a modifier plans, if any.
    pub fn modify(self, prior: &Value, planned: &Value) -> Option<Value> {
        match self {
            Self::PlanConstant => Some("id-planned".into()),
            Self::PlanPrior if planned.is_unknown() && prior.is_present() => Some(prior.clone()),
            _ => None,
        }
    }
}

/// The resource `sampled_<seed>`, with hooks in place of some of its rules, and an import that guesses.
pub fn with_hooks(seed: u64) -> Definition {
    let rng = &mut Rng::with_seed(seed.rotate_left(32) ^ 1);
    let mut definition = resource(seed);
    visit_attributes(
        &mut definition.schema,
        Surroundings::default(),
        &mut |name, node, around| {
            if node.syntax != Syntax::Value || node.write_only || node.state_only {
                return;
            }
            let is_setting = !node.is_computed() && name != "name";
            node.guessed = is_setting && around.depth == 0 && one_in(rng, 4);
            if node.shape == Shape::String && rng.bool() {
                add_hook(rng, node, around);
            }
        },
    );
    if one_in(rng, 4) {
        let pass = AttributeModifier::Hook(SampleHook::Pass.hook());
        definition.schema.modifiers.push(pass);
    }
    let satisfied = if rng.bool() {
        SampleHook::Satisfied
    } else {
        SampleHook::Unsatisfied
    };
    if definition.schema.attributes().any(|(_, node)| node.guessed) {
        definition.satisfied = Some(satisfied.hook());
    }
    definition.import = Some(Import::Custom {
        form: "NAME".into(),
    });
    definition
}

fn add_hook(rng: &mut Rng, node: &mut Node, around: Surroundings) {
    if node.equality == Some(Equality::Format(Format::CaseInsensitive)) {
        node.equality = Some(Equality::Hook {
            compare: SampleHook::IgnoreCase.hook(),
            key: rng.bool().then(|| SampleHook::IgnoreCase.hook()),
        });
    }
    if !is_exact_string(node) {
        return;
    }
    if node.default.is_some() {
        node.default = Some(DefaultValue::Hook(SampleHook::DefaultWord.hook()));
    } else if node.presence == Presence::Computed {
        // Inside a collection, which element is the prior one may be known only during apply.
        let modifier = if around.in_collection {
            SampleHook::Pass
        } else if rng.bool() {
            SampleHook::PlanConstant
        } else {
            SampleHook::PlanPrior
        };
        node.modifiers = vec![AttributeModifier::Hook(modifier.hook())];
    } else if one_in(rng, 3) {
        let replace_if = AttributeModifier::ReplaceIf(SampleHook::ReplaceIfEarlier.hook());
        node.modifiers.push(replace_if);
    } else {
        let pass = Validator::PlanHook(SampleHook::Pass.hook());
        node.validators.push(pass);
    }
}
