//! A provider that makes the requests that a test asks for.

mod probe;
mod resources;

use tfwasm_sdk::prelude::*;

#[derive(Model)]
struct Config {
    endpoint: String,
    ca: Option<String>,
    certificate: Option<String>,
    #[tf(sensitive)]
    key: Option<String>,
    insecure: Option<bool>,
    server_name: Option<String>,
    /// Whether the API itself answers with web pages.
    html: Option<bool>,
}

fn api(cx: &Context) -> Result<http::Client> {
    let config: Config = cx.provider()?;
    let tls = http::Tls {
        ca: config.ca,
        identity: config.certificate.zip(config.key),
    };
    let client = http::Client::new(&config.endpoint)?
        .tls(tls)?
        .insecure(config.insecure == Some(true))?
        .server_name(config.server_name.as_deref())?;
    if config.html == Some(true) {
        return Ok(client.expect_html());
    }
    Ok(client)
}

provider!(|provider| provider
    .config::<Config>()
    .resource::<resources::Note>("web_note")
    .resource::<resources::Ticket>("web_ticket")
    .resource::<resources::Disk>("web_disk")
    .resource::<resources::Token>("web_token")
    .data_source::<probe::Probe>("web_probe"));
