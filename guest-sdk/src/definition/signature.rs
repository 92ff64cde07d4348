use super::Definition;
use crate::{Model, Schema, schema::tree, shape::IsList};
use tfwasm_wit::schema::Signature;

impl Definition {
    /// A function with no parameters yet. The first paragraph of the description of `about`, an object, is its summary.
    pub fn function<R>(about: Schema, returns: Schema<R>) -> Self {
        let summary = about
            .node
            .description
            .split("\n\n")
            .next()
            .unwrap_or_default()
            .into();
        let returns = tree::without_rules(returns.plain().node);
        Self::new(about).edit(|declared| {
            declared.signature = Some(Signature {
                summary,
                returns,
                ..Default::default()
            })
        })
    }

    /// A function's next parameter.
    pub fn parameter<P>(self, name: &str, schema: Schema<P>) -> Self {
        self.with_parameter(name, schema.cast(), |signature| {
            signature.parameters.push(name.into())
        })
    }

    /// A function's last parameter, a list of all the remaining arguments.
    pub fn variadic<P: Model<Shape: IsList>>(self, name: &str, schema: Schema<P>) -> Self {
        self.with_parameter(name, schema.cast(), |signature| {
            signature.variadic = Some(name.into())
        })
    }

    fn with_parameter(self, name: &str, schema: Schema, list: impl FnOnce(&mut Signature)) -> Self {
        self.edit(|declared| {
            let signature = declared
                .signature
                .as_mut()
                .expect("only a function has parameters");
            if schema.allows_unknown {
                signature.allow_unknown.push(name.into());
            }
            list(signature);
            tree::attach(&mut declared.schema, name.into(), schema.plain().node);
        })
    }
}
