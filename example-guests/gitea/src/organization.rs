use crate::api::api;
use tfwasm_sdk::prelude::*;

/// An organization, which owns repositories and teams.
#[derive(Model)]
#[tf(json)]
pub struct Organization {
    /// The number that Gitea gave it.
    #[tf(keep_state)]
    id: Computed<i64>,
    /// The name in its URLs.
    #[tf(replace, json(rename = "username"), validate(length = 1..=40))]
    name: String,
    /// The name on its page.
    #[tf(empty_is_null)]
    full_name: Option<String>,
    /// What it is for.
    #[tf(empty_is_null)]
    description: Option<String>,
    /// The URL of its home page.
    #[tf(empty_is_null)]
    website: Option<String>,
    /// Who can see it: anyone, any user who is signed in, or only its members.
    #[tf(default = Visibility::Public)]
    visibility: Visibility,
}

#[derive(Model)]
enum Visibility {
    Public,
    Limited,
    Private,
}

#[define(import = "name", identity = "name")]
impl Resource for Organization {
    fn create(self, cx: &Context) -> Result<Self> {
        api(cx)?.post("/orgs").json(&self).call()
    }

    fn read(self, cx: &Context) -> Result<Option<Self>> {
        api(cx)?.get(["orgs", &self.name]).find()
    }

    /// This PATCH clears whatever it is not given, so it gets the whole object.
    fn update(self, _: Self, cx: &Context) -> Result<Self> {
        api(cx)?.patch(["orgs", &self.name]).json(&self).call()
    }

    fn delete(self, cx: &Context) -> Result<()> {
        let request = api(cx)?.delete(["orgs", &self.name]);
        request.find::<http::Ignored>()?;
        Ok(())
    }
}
