//! The WIT world `modifier`, served by a [`Modifier`].

use super::{Change, DefaultValue, Edit, Finding, Modifier, Target};
pub use crate::bindings::modifier::exports::tfwasm::plugin::{default_rule, plan_rule};
use crate::{
    Definition, Kind, Nulls, Path, Result, Type,
    bindings::{path_out, types},
    exports::decode,
};
use std::marker::PhantomData;
use tfwasm_wit::{codec::msgpack::encode, schema::ModifierDescription};

/// The exports of the modifier `M`.
pub struct PlanRule<M>(PhantomData<M>);

impl<M: Modifier> PlanRule<M> {
    pub fn description() -> ModifierDescription {
        let settings = Definition::new(M::schema())
            .erase()
            .finish(Kind::Provider, "")
            .declared
            .schema;
        ModifierDescription {
            description: settings.description.clone(),
            rights: M::RIGHTS.iter().copied().collect(),
            adjusts_only: M::ADJUSTS_ONLY,
            settings,
        }
    }

    fn serve<T>(
        target: plan_rule::Target,
        run: impl FnOnce(M, Target) -> Result<T>,
    ) -> Result<T, String> {
        Self::read(target)
            .and_then(|(settings, target)| run(settings, target))
            .map_err(|error| error.to_string())
    }

    fn read(target: plan_rule::Target) -> Result<(M, Target)> {
        let settings = M::from_value(&decode(&target.settings, &M::ty())?, Nulls::Refuse)?;
        let ty = Type::from_json(target.value_type.as_bytes())?;
        let target = Target {
            config: decode(&target.config, &ty)?,
            prior: decode(&target.prior, &ty)?,
            planned: decode(&target.planned, &ty)?,
            resource_type: target.resource_type,
            attribute: target.attribute,
            ty,
        };
        Ok((settings, target))
    }
}

impl<M: Modifier> plan_rule::Guest for PlanRule<M> {
    fn describe() -> String {
        serde_json::to_string(&Self::description()).expect("a schema holds no unknown value")
    }

    fn adjust(target: plan_rule::Target) -> Result<Vec<plan_rule::Edit>, String> {
        Self::serve(target, |modifier, target| {
            modifier
                .adjust(&target)?
                .into_iter()
                .map(|edit| edit_out(edit, &target.ty))
                .collect()
        })
    }

    fn review(
        target: plan_rule::Target,
        action: plan_rule::Action,
    ) -> Result<Vec<plan_rule::Finding>, String> {
        let finding_out = |finding| match finding {
            Finding::Warn(text) => plan_rule::Finding::Warn(text),
            Finding::Deny(text) => plan_rule::Finding::Deny(text),
        };
        Self::serve(target, |modifier, target| {
            Ok(modifier
                .review(&target, action)?
                .into_iter()
                .map(finding_out)
                .collect())
        })
    }
}

impl<M: Modifier> default_rule::Guest for PlanRule<M> {
    fn defaults(target: plan_rule::Target) -> Result<Vec<default_rule::Default>, String> {
        Self::serve(target, |modifier, target| {
            modifier
                .defaults(&target)?
                .into_iter()
                .map(|default| default_out(default, &target.ty))
                .collect()
        })
    }
}

fn default_out(
    DefaultValue { path, value }: DefaultValue,
    ty: &Type,
) -> Result<default_rule::Default> {
    Ok(default_rule::Default {
        value: encode(&value.convert(ty.at(&path)?)?),
        path: edited_path_out(&path)?,
    })
}

fn edited_path_out(path: &Path) -> Result<types::Path> {
    crate::ensure!(
        path.addressable().len() == path.len(),
        "An edit cannot point into a set"
    );
    Ok(path_out(path))
}

fn edit_out(Edit { path, change }: Edit, ty: &Type) -> Result<plan_rule::Edit> {
    let change = match change {
        Change::KeepPrior => plan_rule::Change::KeepPrior,
        Change::SetComputed(value) => {
            plan_rule::Change::SetComputed(encode(&value.convert(ty.at(&path)?)?))
        }
        Change::Replace => plan_rule::Change::Replace,
    };
    Ok(plan_rule::Edit {
        path: edited_path_out(&path)?,
        change,
    })
}
