use crate::{api::api, import_id};
use tfwasm_sdk::prelude::*;

/// A URL that Gitea calls when something happens in a repository.
#[derive(Model)]
#[tf(json)]
pub struct Webhook {
    /// The number that Gitea gave it.
    #[tf(keep_state)]
    id: Computed<i64>,
    /// The name of the repository's organization.
    #[tf(replace)]
    organization: String,
    /// The repository's name.
    #[tf(replace)]
    repository: String,
    /// Whose format the calls have.
    #[tf(default = Format::Gitea, replace, json(rename = "type"))]
    format: Format,
    /// Where the calls go.
    #[tf(json(rename = "config"))]
    target: Target,
    /// What causes a call, such as `push`. Gitea expands `issues` and `pull_request` into all their kinds.
    // An update sends back what the server added, so the kinds of a removed event would stay.
    #[tf(drop_extras, replace, validate(size = 1..))]
    events: Set<String>,
    /// A glob of the branches whose events count.
    #[tf(empty_is_null)]
    branch_filter: Option<String>,
    /// Whether calls are made.
    #[tf(default = true)]
    active: bool,
}

#[derive(Model)]
struct Target {
    /// The URL to call.
    url: String,
    /// How the body is encoded.
    #[tf(default = ContentType::Json)]
    content_type: ContentType,
    /// The key that signs each call. Gitea can neither show it nor change it.
    #[tf(sensitive, not_returned, replace)]
    secret: Option<String>,
}

#[derive(Model)]
enum Format {
    Gitea,
    Gogs,
    Discord,
    Msteams,
    #[tf(other)]
    Other(String),
}

#[derive(Model)]
enum ContentType {
    Json,
    Form,
}

#[define(import_form = "ORGANIZATION/REPOSITORY/ID")]
impl Resource for Webhook {
    fn create(self, cx: &Context) -> Result<Self> {
        let path = ["repos", &self.organization, &self.repository, "hooks"];
        api(cx)?.post(path).json(&self).call()
    }

    fn read(self, cx: &Context) -> Result<Option<Self>> {
        self.request("GET", cx)?.find()
    }

    /// This PATCH resets whatever it is not given, so it gets the whole object.
    fn update(self, _: Self, cx: &Context) -> Result<Self> {
        self.request("PATCH", cx)?.json(&self).call()
    }

    fn delete(self, cx: &Context) -> Result<()> {
        self.request("DELETE", cx)?.find::<http::Ignored>()?;
        Ok(())
    }

    fn import(id: &str, _: &Context) -> Result<Self> {
        let [organization, repository, id] = import_id::split(id, "ORGANIZATION/REPOSITORY/ID")?;
        Ok(Self {
            organization: organization.into(),
            repository: repository.into(),
            id: import_id::number(id)?,
            ..Self::blank()
        })
    }
}

impl Webhook {
    fn request(&self, method: &str, cx: &Context) -> Result<http::Request> {
        let id = self.id.to_string();
        let path = ["repos", &self.organization, &self.repository, "hooks", &id];
        Ok(api(cx)?.request(method, path))
    }
}
