use tfwasm_sdk::{env, prelude::*};

#[function]
pub fn join(
    separator: String,
    #[tf(variadic, each(validate(length = 1..)))] parts: Vec<String>,
) -> String {
    parts.join(&separator)
}

#[function]
pub fn or_else(value: Option<String>, fallback: String) -> String {
    value.unwrap_or(fallback)
}

#[function]
pub fn wrap(value: Value) -> Value {
    Value::object([("inner", value)])
}

#[function]
pub fn is_known(value: Maybe<String>) -> Maybe<bool> {
    value.known().map_or(Maybe::Unknown, |_| Maybe::Known(true))
}

#[function]
pub fn divide(dividend: i64, divisor: i64) -> Result<i64> {
    dividend
        .checked_div(divisor)
        .context("Cannot divide by zero")
        .at("divisor")
}

#[function]
pub fn variable(name: String) -> Result<Option<String>> {
    env::var(&name)
}

#[function]
pub fn fetch(url: String) -> Result<String> {
    Ok(http::Client::new(&url)?.get("/").send()?.text())
}
