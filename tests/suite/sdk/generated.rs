use super::{resource, test};
use tfwasm_tests::json;

#[test]
fn a_schema_made_at_run_time_has_defaults_and_closures_and_takes_an_apis_json() {
    let tf = test();
    tf.apply(resource("table_2", "column_1 = 2"))
        .has("sdk_table_2.a.column_2", 0)
        .has("sdk_table_2.a.owner.id", "7")
        .has("sdk_table_2.a.owner.extra.value", json!([1, "a"]));
    tf.apply(resource("table_2", "column_1 = 3"))
        .updates("sdk_table_2.a");
    tf.try_validate(resource("table_2", "column_2 = 2"))
        .fails_at("column_2", "Column 2 cannot hold its own number");
    tf.try_validate(resource("table_1", "column_2 = 0"))
        .fails_with("Unsupported argument");
}

#[test]
fn a_function_made_at_run_time_returns_its_declared_type() {
    test()
        .apply(r#"output "o" { value = provider::sdk::twice(4) }"#)
        .has("output.o", json!(["4", "4"]));
}
