use tfwasm_sdk::prelude::*;

#[derive(Model)]
struct Server {
    #[tf(sensitiv)]
    password: String,
    #[tf(validate(check(positive, "Must be positive.")))]
    name: String,
}

fn positive(_: i64, _: &Context) -> Result<()> {
    Ok(())
}

impl Resource for Server {
    fn create(self, _: &Context) -> Result<Self> {
        Ok(self)
    }
}

fn main() {}
