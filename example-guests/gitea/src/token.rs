use crate::api::{api, pages};
use tfwasm_sdk::prelude::*;

/// An access token. Gitea shows it only once, so it cannot be imported.
#[derive(Model)]
#[tf(json)]
pub struct Token {
    /// The number that Gitea gave it.
    #[tf(keep_state)]
    id: Computed<i64>,
    /// The name of the user that it acts as.
    user: String,
    /// Its name, which no other token of that user has.
    name: String,
    /// What it may do, such as `read:repository`.
    // Gitea answers with a shorter list that means the same, and they can never change.
    #[tf(not_returned, validate(size = 1..))]
    scopes: Set<String>,
    /// The token itself.
    #[tf(sensitive, not_returned, json(rename = "sha1"))]
    value: Computed<String>,
}

#[define]
impl Resource for Token {
    fn create(self, cx: &Context) -> Result<Self> {
        let path = ["users", &self.user, "tokens"];
        api(cx)?.post(path).json(&self).call()
    }

    /// No URL gives one token, so this looks among the user's.
    fn read(self, cx: &Context) -> Result<Option<Self>> {
        let request = api(cx)?.get(["users", &self.user, "tokens"]);
        for token in request.items(pages()) {
            let token: Self = token?;
            if token.id == self.id {
                return Ok(Some(token));
            }
        }
        Ok(None)
    }

    fn delete(self, cx: &Context) -> Result<()> {
        let path = ["users", &self.user, "tokens", &self.id.to_string()];
        api(cx)?.delete(path).find::<http::Ignored>()?;
        Ok(())
    }
}
