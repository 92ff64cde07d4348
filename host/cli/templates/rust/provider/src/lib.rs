//! A provider for Terraform and OpenTofu.

use tfwasm_sdk::prelude::*;

provider!(|provider| provider
    .resource::<Greeting>("__name___greeting")
    .resource::<Item>("__name___item"));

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

/// An object in a REST API.
#[derive(Model)]
#[tf(json)]
struct Item {
    /// The ID that the API gave it.
    #[tf(keep_state)]
    id: Computed<String>,
    /// Its name.
    name: String,
    /// What it is for.
    #[tf(empty_is_null)]
    description: Option<String>,
}

// Put your API's URL here, and allow it under `http` in tfwasm.toml.
fn api() -> Result<http::Client> {
    http::Client::new("https://api.example.com")
}

// The host reads each reply. One that is not the item is an error, and what one omits never erases the ID.
#[define(import = "id")]
impl Resource for Item {
    fn create(self, _: &Context) -> Result<Self> {
        api()?.post("/items").json(&self).call()
    }

    fn read(self, _: &Context) -> Result<Option<Self>> {
        api()?.get(["items", &self.id]).find()
    }

    // `call_over` also accepts an empty or partial reply. For a PATCH, send `merge_patch(&prior, &self)`.
    fn update(self, _prior: Self, _: &Context) -> Result<Self> {
        let request = api()?.put(["items", &self.id]);
        request.json(&self).call_over(&self)
    }

    fn delete(self, _: &Context) -> Result<()> {
        let request = api()?.delete(["items", &self.id]);
        request.find::<http::Ignored>()?;
        Ok(())
    }
}
