use crate::{api::api, import_id};
use tfwasm_sdk::prelude::*;

/// A group of an organization's members, and what they may do.
#[derive(Model)]
#[tf(json)]
pub struct Team {
    /// The number that Gitea gave it.
    #[tf(keep_state)]
    id: Computed<i64>,
    /// The name of its organization.
    // What replies call `organization` is a whole object.
    #[tf(replace, json(rename = "org"))]
    organization: String,
    /// Its name.
    #[tf(validate(length = 1..=255))]
    name: String,
    /// What it is for.
    // Gitea ignores a null here, so the way to clear it is to send an empty text.
    #[tf(default = "")]
    description: String,
    /// Its access to each unit of a repository, such as `repo.code`, `repo.issues` or `repo.pulls`.
    #[tf(json(rename = "units_map"), validate(size = 1..))]
    units: BTreeMap<String, Access>,
    /// Whether it has that access to every repository of the organization.
    #[tf(default = false)]
    includes_all_repositories: bool,
}

#[derive(Model)]
enum Access {
    None,
    Read,
    Write,
    #[tf(other)]
    Other(String),
}

#[define(import_form = "ORGANIZATION/ID")]
impl Resource for Team {
    fn create(self, cx: &Context) -> Result<Self> {
        let request = api(cx)?.post(["orgs", &self.organization, "teams"]);
        request.json(&self).call()
    }

    fn read(self, cx: &Context) -> Result<Option<Self>> {
        api(cx)?.get(self.path()).find()
    }

    fn update(self, _: Self, cx: &Context) -> Result<Self> {
        api(cx)?.patch(self.path()).json(&self).call()
    }

    fn delete(self, cx: &Context) -> Result<()> {
        api(cx)?.delete(self.path()).find::<http::Ignored>()?;
        Ok(())
    }

    fn import(id: &str, _: &Context) -> Result<Self> {
        let [organization, id] = import_id::split(id, "ORGANIZATION/ID")?;
        Ok(Self {
            organization: organization.into(),
            id: import_id::number(id)?,
            ..Self::blank()
        })
    }
}

impl Team {
    fn path(&self) -> String {
        format!("/teams/{}", self.id)
    }
}
