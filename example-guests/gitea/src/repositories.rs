//! All the repositories of an organization, which Gitea gives a page at a time.

use crate::{
    api::{api, pages},
    repository::Repository,
};
use tfwasm_sdk::prelude::*;

/// The repositories of an organization.
#[derive(Model)]
pub struct Repositories {
    /// The organization's name.
    organization: String,
    /// All that the token may see.
    repositories: Computed<Vec<Summary>>,
}

#[derive(Model)]
#[tf(json)]
struct Summary {
    /// The repository's name.
    name: String,
    /// What it holds.
    description: String,
    /// Whether only those who were given access can see it.
    private: bool,
    /// The URL to clone it from.
    clone_url: String,
}

impl DataSource for Repositories {
    fn read(mut self, cx: &Context) -> Result<Self> {
        let request = api(cx)?.get(["orgs", &self.organization, "repos"]);
        let repositories: Result<Vec<Summary>> = request.items(pages()).collect();
        self.repositories = repositories?.into();
        Ok(self)
    }
}

/// Finds repositories to import.
#[derive(Model)]
pub struct Search {
    /// The name of their organization.
    organization: String,
}

impl List for Search {
    type Resource = Repository;

    fn list(self, results: &mut Results<Repository>, cx: &Context) -> Result<()> {
        let request = api(cx)?.get(["orgs", &self.organization, "repos"]);
        for repository in request.items(pages()) {
            let mut repository: Repository = repository?;
            repository.organization = self.organization.clone();
            let wants_more = results.emit(&repository.name, &repository)?;
            if !wants_more {
                break;
            }
        }
        Ok(())
    }
}
