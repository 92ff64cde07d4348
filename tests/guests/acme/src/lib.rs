//! A provider that does what a test tells it to, however unwise.

mod faults;
mod resources;
mod steps;

use resources::*;
use tfwasm_sdk::prelude::*;

#[derive(Model)]
struct Config {
    endpoint: Option<String>,
    /// Its default must not be granted along with the attribute.
    #[tf(default = "private")]
    folder: String,
    /// Nor may this one's.
    #[tf(env = "ACME_REGION")]
    fallback: Option<String>,
    #[tf(sensitive, validate(matches = "^tk_"))]
    token: Option<String>,
    /// Only the manifest reads this and the next five.
    mirrors: Option<Vec<String>>,
    database: Option<String>,
    socket: Option<String>,
    user: Option<String>,
    command: Option<Vec<String>>,
    insecure: Option<bool>,
    ca: Option<String>,
    certificate: Option<String>,
    #[tf(sensitive)]
    key: Option<String>,
}

fn client(url: Option<&str>, cx: &Context) -> Result<http::Client> {
    let config: Config = cx.provider()?;
    let tls = http::Tls {
        ca: config.ca,
        identity: config.certificate.zip(config.key),
    };
    let client = http::Client::new(
        url.or(config.endpoint.as_deref())
            .context("There is no endpoint")?,
    )?
    .tls(tls)?;
    Ok(match config.token {
        Some(token) => client.bearer(&token).header("x-session", token),
        None => client,
    })
}

/// Takes steps when it is created.
#[derive(Model)]
struct Trial {
    steps: Vec<String>,
    /// One step to take in a hook.
    #[tf(validate(check(|step: String, cx| steps::take(&[step], cx).map(drop), "Takes the step.")))]
    hook: Option<String>,
    /// What each step gave.
    results: Computed<Vec<String>>,
}

#[define(timeouts(create = "2m"))]
impl Resource for Trial {
    fn create(self, cx: &Context) -> Result<Self> {
        Ok(Self {
            results: steps::take(&self.steps, cx)?.into(),
            ..self
        })
    }
}

/// Reads a variable, in a call that has no grants.
#[function]
fn variable(name: String) -> Result<String> {
    Ok(tfwasm_sdk::env::var(&name)?.unwrap_or_default())
}

provider!(|provider| provider
    .config::<Config>()
    .resource::<Trial>("acme_trial")
    .resource::<Vm>("acme_vm")
    .resource::<Login>("acme_login")
    .resource::<Regional>("acme_regional")
    .resource::<faults::Garbled>("acme_garbled")
    .ephemeral::<Lease>("acme_lease")
    .state_store::<Shelf>("acme_shelf")
    .function::<variable>("variable")
    .ask_socket("/var/run/acme.sock")
    .ask_run(&["acme", "token"])
    .ask_insecure("${provider.insecure}"));
