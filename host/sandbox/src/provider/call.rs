//! The WIT interface `call`, forwarded to the engine.

use crate::{
    bindings::{
        path_out,
        tfwasm::plugin::{
            call::{Deferral, Found, Host, Level, Request, Source},
            types::{self, Diagnostic, Path},
        },
    },
    instance::InstanceData,
};
use std::time::Duration;
use tfwasm_engine::{self as engine, Call};
use tfwasm_wit::{
    Value,
    api::aliases,
    codec::{marked, msgpack},
};
use wasmtime::{Result, format_err};

/// Later than any run ends, and early enough to add to the time of day.
const LATEST_RENEWAL: Duration = Duration::from_secs(365 * 86_400);

const LEVELS: [(Level, log::Level); 5] = [
    (Level::Error, log::Level::Error),
    (Level::Warn, log::Level::Warn),
    (Level::Info, log::Level::Info),
    (Level::Debug, log::Level::Debug),
    (Level::Trace, log::Level::Trace),
];

impl InstanceData {
    pub(crate) fn call(&self) -> Result<&Call> {
        self.scope
            .call
            .as_deref()
            .ok_or_else(|| format_err!("it used an import that needs a provider's request"))
    }
}

impl From<Source> for engine::Source {
    fn from(source: Source) -> Self {
        match source {
            Source::Config => Self::Config,
            Source::Prior => Self::Prior,
            Source::Plan => Self::Plan,
        }
    }
}

impl types::Host for InstanceData {}

impl Host for InstanceData {
    fn provider_data(&mut self) -> Result<Option<Vec<u8>>> {
        Ok(self.call()?.provider_data())
    }

    fn provider_meta(&mut self) -> Result<Vec<u8>> {
        Ok(self.call()?.provider_meta())
    }

    fn client_version(&mut self) -> Result<String> {
        Ok(self.call()?.client_version())
    }

    fn lookup(&mut self, source: Source, expression: String) -> Result<Result<Vec<Found>, String>> {
        let found = self.call()?.lookup(source.into(), &expression);
        Ok(found.map(|found| {
            found
                .into_iter()
                .map(|(path, value)| Found {
                    path: path_out(&path),
                    value: msgpack::encode(&value),
                })
                .collect()
        }))
    }

    fn lookup_json(
        &mut self,
        source: Source,
        expression: String,
    ) -> Result<Result<String, String>> {
        let found = self.call()?.lookup(source.into(), &expression);
        Ok(found.and_then(|found| {
            marked::encode(&Value::list(found.into_iter().map(|(_, value)| value)))
        }))
    }

    fn site(&mut self) -> Result<Path> {
        Ok(path_out(&self.call()?.site()))
    }

    fn get_private(&mut self, key: String) -> Result<Option<String>> {
        Ok(self.call()?.get_private(&key))
    }

    fn set_private(&mut self, key: String, json: Option<String>) -> Result<Result<(), String>> {
        Ok(self.call()?.set_private(key, json))
    }

    fn record_aliases(
        &mut self,
        vocabulary: String,
        canonical: String,
        names: Vec<String>,
    ) -> Result<Result<(), String>> {
        Ok(aliases::record(
            self.call()?,
            &vocabulary,
            &canonical,
            &names,
        ))
    }

    fn identity(&mut self) -> Result<Vec<u8>> {
        Ok(self.call()?.identity())
    }

    fn set_identity(&mut self, identity: Vec<u8>) -> Result<Result<(), String>> {
        Ok(self.call()?.set_identity(&identity))
    }

    fn imported(&mut self) -> Result<bool> {
        Ok(self.call()?.imported())
    }

    fn report(&mut self, diagnostic: Diagnostic) -> Result<()> {
        let diagnostic = tfwasm_wit::Diagnostic::from(diagnostic);
        self.scope
            .output
            .admit_report(&self.scope, diagnostic.to_string().len())?;
        self.call().map(|call| call.report(diagnostic))
    }

    fn checkpoint(&mut self, state: Vec<u8>) -> Result<Result<(), String>> {
        Ok(self.call()?.checkpoint(&state))
    }

    fn read_reply(&mut self, json: String, to: Request) -> Result<Result<Vec<u8>, String>> {
        let to = match to {
            Request::Read => engine::ReplyTo::Read,
            Request::Write => engine::ReplyTo::Write,
        };
        Ok(self.call()?.read_reply(&json, to))
    }

    fn defer(&mut self, reason: Deferral) -> Result<bool> {
        Ok(self.call()?.defer(match reason {
            Deferral::ConfigUnknown => engine::Deferral::ConfigUnknown,
            Deferral::ProviderConfigUnknown => engine::Deferral::ProviderConfigUnknown,
            Deferral::AbsentPrerequisite => engine::Deferral::AbsentPrerequisite,
        }))
    }

    fn renew_after(&mut self, milliseconds: u64) -> Result<()> {
        self.call()
            .map(|call| call.renew_after(Duration::from_millis(milliseconds).min(LATEST_RENEWAL)))
    }

    async fn progress(&mut self, message: String) -> Result<()> {
        let scope = self.scope.clone();
        if let (Some(call), true) = (&scope.call, scope.output.admit_log(&scope, message.len())?) {
            call.progress(&message).await;
        }
        Ok(())
    }

    async fn emit(
        &mut self,
        name: String,
        state: Vec<u8>,
        identity: Option<Vec<u8>>,
    ) -> Result<Result<bool, String>> {
        let call = self.call()?;
        Ok(call.emit(&name, &state, identity.as_deref()).await)
    }

    fn log_level(&mut self) -> Result<Option<Level>> {
        let wanted = self.scope.call.as_deref().and_then(Call::log_level);
        Ok(LEVELS
            .into_iter()
            .find(|pair| Some(pair.1) == wanted)
            .map(|pair| pair.0))
    }

    fn log(&mut self, level: Level, message: String) -> Result<()> {
        if let (Some(call), true) = (
            &self.scope.call,
            self.scope.output.admit_log(&self.scope, message.len())?,
        ) {
            call.log(LEVELS[level as usize].1, message);
        }
        Ok(())
    }

    fn add_secret(&mut self, secret: String) -> Result<()> {
        self.scope.add_secret(secret)
    }
}
