use crate::{api::api, import_id};
use tfwasm_sdk::prelude::*;

/// A Git repository of an organization.
#[derive(Model)]
#[tf(json)]
pub struct Repository {
    /// The number that Gitea gave it.
    #[tf(keep_state)]
    id: Computed<i64>,
    /// The name of its organization.
    #[tf(replace)]
    pub organization: String,
    /// Its name.
    #[tf(validate(length = 1..=100))]
    pub name: String,
    /// What it holds.
    // Gitea ignores a null here, so the way to clear it is to send an empty text.
    #[tf(default = "")]
    description: String,
    /// The URL of its home page.
    #[tf(default = "")]
    website: String,
    /// Whether only those who were given access can see it.
    #[tf(default = false)]
    private: bool,
    /// Whether it takes pull requests.
    #[tf(default = true)]
    has_pull_requests: bool,
    /// How a pull request is merged unless its merger chooses otherwise.
    #[tf(
        default = MergeStyle::Merge,
        validate(forbidden_when("has_pull_requests", [false]))
    )]
    default_merge_style: MergeStyle,
    /// Whether it starts with a first commit.
    #[tf(default = false, replace, not_returned, guessed)]
    auto_init: bool,
    /// The licence in that commit, such as `MIT`.
    #[tf(replace, not_returned, guessed)]
    license: Option<String>,
    /// The URL to clone it from.
    #[tf(keep_state_unless = ["name"])]
    clone_url: Computed<String>,
}

#[derive(Model)]
enum MergeStyle {
    Merge,
    Rebase,
    #[tf(rename = "rebase-merge")]
    RebaseMerge,
    Squash,
    #[tf(rename = "fast-forward-only")]
    FastForwardOnly,
    /// Gitea has added styles before, and someone may choose the next one in its web pages.
    #[tf(other)]
    Other(String),
}

#[define(
    import_form = "ORGANIZATION/NAME",
    identity = ["organization", "name"],
    mutable_identity,
    satisfied(|_, _, _| Ok(true), "An imported repository is never replaced for how it started.")
)]
impl Resource for Repository {
    /// The POST takes only some of the settings. Should the PATCH fail, the host has saved what the POST made.
    fn create(self, cx: &Context) -> Result<Self> {
        let api = api(cx)?;
        let request = api.post(["orgs", &self.organization, "repos"]);
        let created: Self = request.json(&self).call()?;
        api.patch(created.path()).json(&self).call()
    }

    fn read(self, cx: &Context) -> Result<Option<Self>> {
        api(cx)?.get(self.path()).find()
    }

    fn update(self, prior: Self, cx: &Context) -> Result<Self> {
        let request = api(cx)?.patch(prior.path());
        // Gitea ignores a merge style unless `has_pull_requests` comes with it.
        if cx.changed("default_merge_style") {
            return request.json(&self).call();
        }
        request.merge_patch(&prior, &self).call()
    }

    fn delete(self, cx: &Context) -> Result<()> {
        api(cx)?.delete(self.path()).find::<http::Ignored>()?;
        Ok(())
    }

    fn import(id: &str, _: &Context) -> Result<Self> {
        let [organization, name] = import_id::split(id, "ORGANIZATION/NAME")?;
        Ok(Self {
            organization: organization.into(),
            name: name.into(),
            ..Self::blank()
        })
    }
}

impl Repository {
    fn path(&self) -> [&str; 3] {
        ["repos", &self.organization, &self.name]
    }
}
