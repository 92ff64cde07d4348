use tfwasm_sdk::prelude::*;

#[derive(Model)]
struct Server {
    #[tf(required, default = 1)]
    count: Option<i64>,
    #[tf(write_only, default = "")]
    password: String,
    #[tf(replace, replace)]
    zone: String,
    #[tf(rename = "Name")]
    name: String,
    #[tf(skip, sensitive)]
    cache: String,
    port: u16,
    #[tf(rename = "port")]
    other: u16,
}

#[derive(Model)]
enum Size {
    Small,
    Custom(u32),
}

#[derive(Model)]
enum Mode {
    Strict,
    #[tf(other)]
    Other,
}

#[derive(Model)]
#[tf(json(rename_all = "camel"))]
struct Cased {
    name: String,
}

#[derive(Model)]
struct Webhook {
    #[tf(write_only, not_returned)]
    secret: String,
    #[tf(json(envelope = "data"))]
    url: String,
}

#[define]
impl Resource for Server {
    fn create(self, _: &Context) -> Result<Self> {
        Ok(self)
    }

    fn import(_: &str, _: &Context) -> Result<Self> {
        Ok(Self::blank())
    }
}

#[function]
fn join(#[tf(variadic)] parts: Vec<String>, separator: String) -> String {
    parts.join(&separator)
}

fn main() {}
