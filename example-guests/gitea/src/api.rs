//! The provider block, and the client that it sets up.

use std::time::Duration;
use tfwasm_sdk::{cache, prelude::*, run_helper};

/// How long a token from `token_command` is used before the command runs again.
const TOKEN_LIFETIME: Duration = Duration::from_secs(300);

/// Manages the organizations, repositories and credentials of a Gitea server.
#[derive(Model)]
pub struct Config {
    /// The server's URL, such as `https://gitea.example.com`.
    #[tf(env = "GITEA_ENDPOINT")]
    endpoint: String,
    /// An access token.
    #[tf(sensitive, env = "GITEA_TOKEN")]
    token: Option<String>,
    /// A program that prints an access token, and its arguments. It takes the place of `token`.
    #[tf(validate(size = 1.., conflicts_with = "token"))]
    token_command: Option<Vec<String>>,
    /// The authorities, or the server's own certificate, to trust instead of the system's, in PEM.
    ca: Option<String>,
    /// Whether to accept any certificate. Whoever is on the way to the server can then read the token.
    #[tf(default = false)]
    insecure: bool,
}

pub fn api(cx: &Context) -> Result<http::Client> {
    let config: Config = cx.provider()?;
    let token = token(&config)?;
    let endpoint = config.endpoint.trim_end_matches('/');
    let tls = http::Tls {
        ca: config.ca,
        ..Default::default()
    };
    // Gitea manages tokens only under basic authentication. It takes a token for the password, whatever the name.
    http::Client::new(&format!("{endpoint}/api/v1"))?
        .basic("terraform", &token)
        .tls(tls)?
        .insecure(config.insecure)
}

fn token(config: &Config) -> Result<String> {
    if let Some(command) = &config.token_command {
        return cache::get_or_insert("token", TOKEN_LIFETIME, || run_helper(command));
    }
    let token = config.token.clone();
    token.context("Set `token`, `token_command` or GITEA_TOKEN")
}

/// Only some of Gitea's collections have `Link` headers, but all have numbered pages.
pub fn pages() -> http::Paging {
    http::Paging::numbers("page", 1)
}
