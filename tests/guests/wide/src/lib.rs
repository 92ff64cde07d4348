//! 1,000 resource types of 50 attributes each, made at run time as a provider generated from an API description would.

use tfwasm_sdk::{Definition, Handler, Kind, Rule, Schema, prelude::*};

provider!(|provider| {
    let names = || (0..1000).map(|number| format!("wide_{number}"));
    provider.generated(Kind::Resource, names, |name| Some(Generated(name.into())))
});

struct Generated(String);

impl Handler for Generated {
    fn define(&self) -> Definition {
        let attribute = |number: usize| match number % 5 {
            0 => Schema::string().validate(Rule::length(1..=64)),
            1 => Schema::number().validate(Rule::range(0..=1000)),
            2 => Schema::bool().default(false),
            3 => Schema::list(Schema::string()),
            _ => Schema::map(Schema::string()),
        };
        let schema = (1..50).fold(
            Schema::object().attribute("name", Schema::string()),
            |schema, number| {
                let description =
                    format!("Setting {number} of {}, as its API describes it.", self.0);
                schema.attribute(
                    &format!("setting_{number}"),
                    attribute(number).optional().description(&description),
                )
            },
        );
        Definition::new(schema)
    }

    fn create(&self, planned: Value, _: &Context) -> Result<Value> {
        Ok(planned)
    }
}
