//! A provider for Gitea, and a model for any REST API.
//!
//! Gitea hides secrets, expands lists, trims text and grows enums. Each model declares those habits, and its operations
//! only send requests. The host compares the values, and fills in what a reply leaves out.

mod api;
mod import_id;
mod organization;
mod repositories;
mod repository;
mod ssh_key;
mod team;
mod token;
mod webhook;

use tfwasm_sdk::prelude::*;

provider!(|provider| provider
    .config::<api::Config>()
    .resource::<organization::Organization>("gitea_organization")
    .resource::<team::Team>("gitea_team")
    .resource::<repository::Repository>("gitea_repository")
    .resource::<webhook::Webhook>("gitea_webhook")
    .resource::<token::Token>("gitea_token")
    .resource::<ssh_key::SshKey>("gitea_ssh_key")
    .data_source_of::<repository::Repository>("gitea_repository", &["organization", "name"])
    .data_source::<repositories::Repositories>("gitea_repositories")
    .list::<repositories::Search>("gitea_repository")
    .ask_http("${provider.endpoint}")
    .ask_http("${env.GITEA_ENDPOINT}")
    .ask_env("GITEA_ENDPOINT")
    .ask_env("GITEA_TOKEN")
    .ask_run(&["${provider.token_command}"])
    .ask_insecure("${provider.insecure}"));
