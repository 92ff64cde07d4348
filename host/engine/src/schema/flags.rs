//! The kinds of rule that a schema node has. Each node also knows those below it, so a walk skips what has none.

use tfwasm_wit::schema::{AttributeModifier, Equality, Node, Shape, Validator};

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default)]
    pub(crate) struct Flags: u32 {
        const COMPUTED = 1;
        const DEFAULT = 1 << 1;
        /// Sensitive or write-only.
        const SECRET = 1 << 2;
        /// A secret that no configuration could bring back.
        const COMPUTED_SECRET = 1 << 3;
        const WRITE_ONLY = 1 << 4;
        const NOT_RETURNED = 1 << 5;
        const STATE_ONLY = 1 << 6;
        const BLOCK = 1 << 7;
        const COMPUTED_BLOCK = 1 << 8;
        /// A rule compares it with other values, so it must see their defaults and their meaning.
        const RELATES_VALUES = 1 << 9;
        const EXTRAS = 1 << 10;
        /// Values that differ may still mean the same. So may a dynamic value under another type.
        const HAS_EQUALITY = 1 << 11;
        /// A plan may keep the prior spelling. The configured digits of a float, and order of a list, are always planned.
        const MAY_KEEP_PRIOR = 1 << 12;
        const EMPTY_IS_NULL = 1 << 13;
        const HAS_MODIFIER = 1 << 14;
        /// A change replaces the resource, always or on a condition.
        const REPLACE = 1 << 15;
        const KEEP_STATE_UNLESS = 1 << 16;
        /// Computed, and unknown again in any update.
        const UNKNOWN_ON_UPDATE = 1 << 17;
        const PLAN_HOOK = 1 << 18;
        const GUESSED = 1 << 19;
        const EQUALITY_HOOK = 1 << 20;
        const UNORDERED_LIST = 1 << 21;

        /// What the user need not have written, or the API does not see.
        const NOT_CONFIGURED = Self::COMPUTED.bits() | Self::STATE_ONLY.bits();
    }
}

impl Flags {
    /// `is_secret` also holds for what lies inside a secret.
    pub(super) fn of(node: &Node, is_secret: bool) -> Self {
        let mut flags = Self::empty();
        flags.set(Self::COMPUTED, node.is_computed());
        flags.set(Self::DEFAULT, node.default.is_some());
        flags.set(Self::SECRET, node.sensitive || node.write_only);
        flags.set(Self::WRITE_ONLY, node.write_only);
        flags.set(Self::NOT_RETURNED, node.not_returned);
        flags.set(Self::STATE_ONLY, node.state_only);
        flags.set(Self::BLOCK, node.is_block());
        flags.set(Self::COMPUTED_BLOCK, node.is_block() && node.is_computed());
        flags.set(Self::EXTRAS, node.extras.is_some());
        flags.set(Self::EMPTY_IS_NULL, node.empty_is_null);
        flags.set(Self::HAS_MODIFIER, !node.modifiers.is_empty());
        flags.set(Self::GUESSED, node.guessed);

        let is_dynamic = node.shape == Shape::Dynamic;
        flags.set(
            Self::HAS_EQUALITY,
            node.equality.is_some() || node.empty_is_null || is_dynamic,
        );
        match node.equality {
            Some(Equality::Format(_)) => flags |= Self::MAY_KEEP_PRIOR,
            Some(Equality::Hook { .. } | Equality::Aliases(_)) => {
                flags |= Self::MAY_KEEP_PRIOR | Self::EQUALITY_HOOK
            }
            Some(Equality::Unordered) => flags |= Self::UNORDERED_LIST,
            Some(Equality::Float32 | Equality::Float64) | None => {}
        }

        let is_left_to_the_guest = node.is_computed() && node.default.is_none();
        let keeps_state = node.modifiers.contains(&AttributeModifier::KeepState);
        flags.set(
            Self::UNKNOWN_ON_UPDATE,
            is_left_to_the_guest && !keeps_state,
        );
        flags.set(Self::COMPUTED_SECRET, is_left_to_the_guest && is_secret);

        for modifier in &node.modifiers {
            match modifier {
                AttributeModifier::Replace
                | AttributeModifier::ReplaceIfConfigured
                | AttributeModifier::ReplaceIf(_) => flags |= Self::REPLACE,
                AttributeModifier::KeepStateUnless(_) => flags |= Self::KEEP_STATE_UNLESS,
                _ => {}
            }
        }
        let is_plan_hook = |validator: &Validator| matches!(validator, Validator::PlanHook(_));
        flags.set(Self::PLAN_HOOK, node.validators.iter().any(is_plan_hook));
        flags.set(
            Self::RELATES_VALUES,
            node.key || node.validators.iter().any(relates_values),
        );
        flags
    }
}

fn relates_values(validator: &Validator) -> bool {
    match validator {
        Validator::Compare { .. }
        | Validator::RequiredWhen { .. }
        | Validator::ForbiddenWhen { .. }
        | Validator::UniqueValues => true,
        Validator::All(inner) | Validator::Any(inner) | Validator::AnyWithAllWarnings(inner) => {
            inner.iter().any(relates_values)
        }
        _ => false,
    }
}
