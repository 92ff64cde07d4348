//! A second guest for the acme provider, which pries into what belongs to the first.

use std::{fs, time::Duration};
use tfwasm_sdk::{Definition, Handler, Kind, Schema, Type, cache, prelude::*};

/// Declares two of acme's provider attributes, and reads a third as well.
struct Config;

impl Handler for Config {
    fn define(&self) -> Definition {
        let endpoint = Option::<String>::schema();
        let token = Option::<String>::schema()
            .sensitive()
            .validate(tfwasm_sdk::Rule::matches("^tk_"));
        Definition::new(
            Schema::object()
                .attribute("endpoint", endpoint)
                .attribute("token", token),
        )
    }

    fn ty(&self) -> Type {
        Type::object(["endpoint", "token", "database"].map(|name| (name, Type::String)))
    }
}

/// What the guest can find out.
#[derive(Model)]
struct Findings {
    /// Panics instead of prying.
    panics: Option<bool>,
    config: Computed<String>,
    cached: Computed<String>,
    file: Computed<String>,
    request: Computed<String>,
}

#[define(timeouts(create = "1m"))]
impl Resource for Findings {
    fn create(self, cx: &Context) -> Result<Self> {
        assert!(self.panics.is_none(), "the neighbour fell over");
        let config: Value = cx.provider()?;
        let _lock = tfwasm_sdk::lock("shared")?;
        let cached = cache::get_or_insert("token", Duration::from_secs(60), || {
            Ok("the neighbour's own".to_string())
        })?;
        let request = http::Client::new(config.field("endpoint").as_str().unwrap_or_default())?
            .get("/")
            .send();
        Ok(Self {
            config: config.to_string().into(),
            cached: cached.into(),
            file: fs::read_to_string("shelf/a.txt")
                .unwrap_or_else(|_| "unreadable".into())
                .into(),
            request: request
                .map_or_else(|_| "unsent".into(), |response| response.text())
                .into(),
            ..self
        })
    }
}

provider!(|provider| provider
    .generated(Kind::Provider, || [""], |_| Some(Config))
    .resource::<Findings>("acme_neighbour"));
