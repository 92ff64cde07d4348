//! The provider of the tutorial of release 0.1.0, word for word but for `pub`.

use tfwasm_sdk::{Format, prelude::*};

/// Manages the notes on a server.
#[derive(Model)]
pub struct Config {
    /// The server's URL.
    endpoint: String,
    /// The API token.
    #[tf(sensitive, env = "NOTES_TOKEN")]
    token: String,
}

pub fn api(cx: &Context) -> Result<http::Client> {
    let Config { endpoint, token } = cx.provider()?;
    Ok(http::Client::new(&endpoint)?.bearer(token))
}

/// A note on the server.
#[derive(Model)]
#[tf(json)]
pub struct Note {
    /// The server's number for it.
    #[tf(keep_state)]
    id: Computed<String>,
    /// Its heading.
    #[tf(replace, validate(length = 1..=40))]
    title: String,
    /// What it says.
    #[tf(empty_is_null)]
    text: Option<String>,
    /// The color of its paper.
    #[tf(default = "yellow", format = Format::CaseInsensitive)]
    color: String,
}

#[define(import = "id")]
impl Resource for Note {
    fn create(self, cx: &Context) -> Result<Self> {
        api(cx)?.post("/notes").json(&self).call()
    }

    fn read(self, cx: &Context) -> Result<Option<Self>> {
        api(cx)?.get(["notes", &self.id]).find()
    }

    fn update(self, _prior: Self, cx: &Context) -> Result<Self> {
        api(cx)?.put(["notes", &self.id]).json(&self).call()
    }

    fn delete(self, cx: &Context) -> Result<()> {
        api(cx)?
            .delete(["notes", &self.id])
            .find::<http::Ignored>()?;
        Ok(())
    }
}
