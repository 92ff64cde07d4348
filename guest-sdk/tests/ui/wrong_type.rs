use tfwasm_sdk::prelude::*;

#[derive(Model)]
struct Server {
    #[tf(required)]
    id: Computed<String>,
    #[tf(keep_state)]
    name: String,
    #[tf(computed)]
    address: String,
    #[tf(validate(length = 1..=8))]
    port: u16,
    #[tf(validate(range = 1..8))]
    weight: u16,
    #[tf(default = "many")]
    replicas: u16,
    #[tf(block)]
    tags: Vec<String>,
    #[tf(drop_extras)]
    names: Vec<String>,
    #[tf(json(embedded))]
    size: u16,
}

fn main() {}
