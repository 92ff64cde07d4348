//! State and identities that an older release, or another resource type, wrote.

use super::{Definition, Parts};
use crate::{
    Context, Model, Nulls, Result, Schema, Type, Value, ensure, exports::decode, model::fit,
    schema::tree,
};
use std::{collections::BTreeMap, ops::Bound};
use tfwasm_wit::schema::{History, MoveSource, Node};

type Code = Box<dyn Fn(&Value, &Context) -> Result<Value>>;

/// A function from one model to another.
pub(crate) struct Conversion {
    from: Type,
    to: Type,
    code: Code,
}

impl Conversion {
    pub fn new<Old: Model, New: Model>(
        from: Type,
        convert: impl Fn(Old, &Context) -> Result<New> + 'static,
    ) -> Self {
        let code = move |old: &Value, cx: &Context| {
            Ok(convert(Old::from_value(old, Nulls::Blank)?, cx)?.to_value())
        };
        Self {
            from,
            to: New::ty(),
            code: Box::new(code),
        }
    }

    pub fn run(&self, old: &[u8], to: &Type, cx: &Context) -> Result<Value> {
        Ok(fit(&(self.code)(&decode(old, &self.from)?, cx)?, to)?)
    }

    /// The type of what the step from `version` leads to.
    pub fn after<'a>(steps: &'a BTreeMap<u32, Self>, version: u32, current: &'a Type) -> &'a Type {
        steps
            .range((Bound::Excluded(version), Bound::Unbounded))
            .next()
            .map_or(current, |(_, next)| &next.from)
    }
}

impl<T: Model> Definition<T> {
    /// The schema's version, if it is not the one after the last [`upgrade`](Self::upgrade).
    pub fn version(self, version: u32) -> Self {
        self.edit(|declared| declared.history.version = version)
    }

    /// One step of the chain, from the model of `version` to that of the next step, or to the current one.
    pub fn upgrade<Old: Model, New: Model>(
        self,
        version: u32,
        step: impl Fn(Old, &Context) -> Result<New> + 'static,
    ) -> Self {
        self.upgrade_from(version, Old::schema(), step)
    }

    /// As [`upgrade`](Self::upgrade), for an old schema made at run time.
    pub fn upgrade_from<Old: Model, New: Model>(
        mut self,
        version: u32,
        old: Schema<Old>,
        step: impl Fn(Old, &Context) -> Result<New> + 'static,
    ) -> Self {
        self.parts
            .upgrades
            .insert(version, Conversion::new(old.ty(), step));
        self.edit(|declared| remember(&mut declared.history, version, old.node))
    }

    /// As [`upgrade`](Self::upgrade), for the identity.
    pub fn upgrade_identity<Old: Model, New: Model>(
        mut self,
        version: u32,
        step: impl Fn(Old, &Context) -> Result<New> + 'static,
    ) -> Self {
        self.parts
            .identity_upgrades
            .insert(version, Conversion::new(Old::ty(), step));
        self.edit(|declared| {
            remember(
                &mut declared.identity.get_or_insert_default().history,
                version,
                Old::schema().node,
            )
        })
    }

    /// Lets a `moved` block bring state here from `source`, a resource type at that schema version. It is
    /// `"hashicorp/random/random_id"` for one provider's, or `"random_id"` for any's.
    pub fn moved_from<Old: Model>(
        self,
        source: &str,
        version: u32,
        convert: impl Fn(Old, &Context) -> Result<T> + 'static,
    ) -> Self {
        self.moved_from_schema(source, version, Old::schema(), convert)
    }

    /// As [`moved_from`](Self::moved_from), for a schema made at run time.
    pub fn moved_from_schema<Old: Model>(
        mut self,
        source: &str,
        version: u32,
        old: Schema<Old>,
        convert: impl Fn(Old, &Context) -> Result<T> + 'static,
    ) -> Self {
        let (provider, name) = match source.rsplit_once('/') {
            Some((provider, name)) => (Some(provider.into()), name),
            None => (None, source),
        };
        self.parts.moves.push(Conversion::new(old.ty(), convert));
        let schema = tree::without_rules(old.node);
        self.edit(|declared| {
            declared.moves.push(MoveSource {
                provider,
                name: name.into(),
                version,
                schema,
            })
        })
    }
}

fn remember(history: &mut History, version: u32, old: Node) {
    history.older.insert(version, tree::without_rules(old));
    history.version = history.version.max(version + 1);
}

impl Parts {
    /// Refuses a chain in which one step gives an attribute that the next would drop.
    pub fn check_upgrades(&self) -> Result<()> {
        self.check_chain(&self.upgrades, &self.declared.schema.ty())?;
        if let Some(identity) = &self.declared.identity {
            self.check_chain(&self.identity_upgrades, &identity.schema.ty())?;
        }
        Ok(())
    }

    fn check_chain(&self, steps: &BTreeMap<u32, Conversion>, current: &Type) -> Result<()> {
        let resource = &self.declared.name;
        for (version, step) in steps {
            let next = Conversion::after(steps, *version, current);
            let (Type::Object(given), Type::Object(taken)) = (&step.to, next) else {
                continue;
            };
            for (name, ty) in given.iter() {
                let taken_as = taken.position(name).map(|index| &taken.types[index]);
                ensure!(
                    taken_as == Some(ty),
                    "The upgrade of `{resource}` from version {version} gives `{name}` as {ty}, which the next version lacks"
                );
            }
        }
        Ok(())
    }
}
