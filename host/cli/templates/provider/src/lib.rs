//! A provider for Terraform and OpenTofu.

use tfwasm_sdk::prelude::*;

provider!(|provider| provider.resource::<Greeting>("__name___greeting"));

/// A greeting that lives only in the state.
#[derive(Model)]
struct Greeting {
    /// Who is greeted.
    #[tf(replace, validate(length = 1..=64))]
    name: String,
    /// The word to open with.
    #[tf(default = "Hello")]
    salutation: String,
    /// The whole greeting.
    message: Computed<String>,
}

#[define]
impl Resource for Greeting {
    fn create(self, _: &Context) -> Result<Self> {
        let message = format!("{}, {}!", self.salutation, self.name).into();
        Ok(Self { message, ..self })
    }

    fn update(self, _prior: Self, cx: &Context) -> Result<Self> {
        self.create(cx)
    }
}
