//! Plan modifiers: rules that a manifest attaches to any provider's resources.
//!
//! ```
//! use tfwasm_sdk::{modifier::*, prelude::*};
//!
//! /// Denies a plan that gives a number above the limit.
//! #[derive(Model)]
//! struct Cap {
//!     /// The highest number allowed.
//!     limit: Number,
//! }
//!
//! impl Modifier for Cap {
//!     const RIGHTS: &[Right] = &[Right::Deny];
//!
//!     fn review(&self, target: &Target, _: PlanAction) -> Result<Vec<Finding>> {
//!         match target.planned.as_number() {
//!             Some(number) if *number > self.limit => {
//!                 Ok(vec![Finding::Deny(format!("{number} is above {}.", self.limit))])
//!             }
//!             _ => Ok(Vec::new()),
//!         }
//!     }
//! }
//!
//! modifier!(Cap);
//! ```

pub(crate) mod exports;

pub use exports::plan_rule::Action as PlanAction;
pub use tfwasm_wit::{ignored_keys, schema::Right};

use crate::{IntoPath, Model, Path, Result, Type, Value};

/// Exports a [`Modifier`](crate::modifier::Modifier).
#[macro_export]
macro_rules! modifier {
    ($modifier:ty) => {
        const _: () = {
            type Component = $crate::__private::PlanRule<$modifier>;
            #[cfg(target_family = "wasm")]
            $crate::__private::modifier_world::export_modifier!(Component);
            #[cfg(not(target_family = "wasm"))]
            let _ = $crate::__private::PlanRule::<$modifier>::description;
            let _ = ::core::marker::PhantomData::<Component>;
        };
    };
}

/// A plan rule. Its model holds its settings, which the manifest gives as `config`, and its doc comment describes it.
#[allow(unused_variables)]
pub trait Modifier: Model {
    /// The rights that it uses. Only the manifest's `may` gives them.
    const RIGHTS: &[Right];

    /// Says that there is no [`review`](Self::review), which spares an instance for each unchanged resource.
    const ADJUSTS_ONLY: bool = false;

    /// Supplies what the user has left out, with [`Right::SetDefault`]. Runs before [`adjust`](Self::adjust).
    fn defaults(&self, target: &Target) -> Result<Vec<DefaultValue>> {
        Ok(Vec::new())
    }

    /// Proposes changes while a create or an update is planned. Without [`Right::SetComputed`], it is asked only about
    /// a target that differs from its prior value.
    fn adjust(&self, target: &Target) -> Result<Vec<Edit>> {
        Ok(Vec::new())
    }

    /// Judges each final plan, and runs again before every delete.
    fn review(&self, target: &Target, action: PlanAction) -> Result<Vec<Finding>> {
        Ok(Vec::new())
    }
}

/// One attribute or whole resource that the modifier is attached to. A sensitive value reads as unknown unless granted.
#[derive(Clone, Debug)]
pub struct Target {
    pub resource_type: String,
    /// Dotted attribute names; empty for a whole resource.
    pub attribute: String,
    pub ty: Type,
    pub config: Value,
    /// Null on create.
    pub prior: Value,
    /// Null on delete.
    pub planned: Value,
}

impl Target {
    /// A target to test a modifier with, in which `planned` is also what was configured.
    pub fn between<T: Model>(prior: T, planned: T) -> Self {
        Self {
            resource_type: String::new(),
            attribute: String::new(),
            ty: T::ty(),
            config: planned.to_value(),
            prior: prior.to_value(),
            planned: planned.to_value(),
        }
    }
}

/// A change to the plan of the target, or of a part of it.
#[derive(Clone, Debug, PartialEq)]
pub struct Edit {
    path: Path,
    change: Change,
}

#[derive(Clone, Debug, PartialEq)]
enum Change {
    KeepPrior,
    SetComputed(Value),
    Replace,
}

impl Edit {
    /// Plans the prior value, where the client allows that.
    pub fn keep_prior() -> Self {
        Self {
            path: Path::default(),
            change: Change::KeepPrior,
        }
    }

    /// Plans a value for something computed that the user has not set.
    pub fn set_computed(value: impl Model) -> Self {
        Self {
            path: Path::default(),
            change: Change::SetComputed(value.to_value()),
        }
    }

    /// Replaces the resource if the value changes.
    pub fn replace() -> Self {
        Self {
            path: Path::default(),
            change: Change::Replace,
        }
    }

    /// The same change to a part of the target.
    pub fn at(self, path: impl IntoPath) -> Self {
        Self {
            path: path.into_path(),
            ..self
        }
    }
}

/// A value for an attribute or a map's key. It counts only if the user has left that out.
#[derive(Clone, Debug, PartialEq)]
pub struct DefaultValue {
    path: Path,
    value: Value,
}

impl DefaultValue {
    /// For the target itself.
    pub fn new(value: impl Model) -> Self {
        Self {
            path: Path::default(),
            value: value.to_value(),
        }
    }

    /// The same value for a part of the target.
    pub fn at(self, path: impl IntoPath) -> Self {
        Self {
            path: path.into_path(),
            ..self
        }
    }
}

/// What a review tells the user.
#[derive(Clone, Debug, PartialEq)]
pub enum Finding {
    Warn(String),
    Deny(String),
}
