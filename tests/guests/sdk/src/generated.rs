//! Types whose schemas are made at run time.

use tfwasm_sdk::{Definition, Handler, Operation, Rule, Schema, prelude::*, serde_json::json};

/// `sdk_table_N` has N columns.
pub struct Table(i64);

impl Table {
    pub fn named(name: &str) -> Option<Self> {
        name.strip_prefix("sdk_table_")?.parse().ok().map(Self)
    }
}

impl Handler for Table {
    fn define(&self) -> Definition {
        let columns = (1..=self.0).fold(Schema::object(), |table, column| {
            let check = move |cell: Value, _: &Context| {
                ensure!(
                    cell != column.into(),
                    "Column {column} cannot hold its own number"
                );
                Ok(())
            };
            let cell = Schema::number()
                .default(0)
                .validate(Rule::check(check, "Must not be the column's number."));
            table.attribute(&format!("column_{column}"), cell)
        });
        let owner = Schema::object()
            .attribute("id", Schema::string())
            .attribute("extra", Schema::dynamic());
        Definition::new(columns.attribute("owner", owner.computed()))
            .operations([Operation::Update])
    }

    fn create(&self, planned: Value, _: &Context) -> Result<Value> {
        let mut reply = tfwasm_sdk::serde_json::to_value(Value::map(
            (1..=self.0)
                .map(|column| format!("column_{column}"))
                .map(|name| (name.clone(), planned.field(&name).clone())),
        ))?;
        reply["owner"] = json!({ "id": 7, "extra": [1, "a"], "not_in_the_schema": true });
        Ok(Value::from(&reply))
    }

    fn update(&self, planned: Value, _: Value, cx: &Context) -> Result<Value> {
        self.create(planned, cx)
    }
}

pub struct Twice;

impl Handler for Twice {
    fn define(&self) -> Definition {
        Definition::function(
            Schema::object().description("Repeats."),
            Schema::list(Schema::string()),
        )
        .parameter("item", Schema::number())
    }

    fn evaluate(&self, arguments: Value, _: &Context) -> Result<Value> {
        Ok(Value::list([
            arguments.field("item").clone(),
            arguments.field("item").clone(),
        ]))
    }
}
