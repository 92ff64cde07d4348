//! A small model of the client, which drives the real provider process many times faster than a real one can.
//!
//! Unlike a real one, it goes on with the other resources after a failed refresh.

use std::collections::BTreeMap;

use hyper::body::Bytes;
use tfwasm_tests::grpc::{Plugin, Rpc, decode, encode, errors, plugin_command, wire};
use tfwasm_tests::{Value, guest, json};
use tokio::runtime::{Builder, Runtime};

use super::client::{Applier, Instance, State};
use super::config::{Config, KINDS};

pub struct GrpcClient {
    resources: BTreeMap<&'static str, Resource>,
    runtime: Runtime,
    _plugin: Plugin,
}

/// One address, with what the state has there.
struct Resource {
    rpc: Rpc,
    type_name: &'static str,
    state: Value,
    private: Bytes,
    identity: Option<wire::Identity>,
    is_tainted: bool,
}

impl GrpcClient {
    pub fn new(endpoint: &str) -> Self {
        let plugin = Plugin::start(&mut plugin_command(&guest("notes").package()), None);
        let runtime = Builder::new_current_thread().enable_all().build().unwrap();
        let mut rpc = runtime.block_on(plugin.connect()).rpc();
        let request = wire::ConfigureRequest {
            config: encode(json!({"endpoint": endpoint, "token": "letmein"})),
            ..Default::default()
        };
        let configured = runtime.block_on(rpc.configure_provider(request)).unwrap();
        assert_eq!(configured.get_ref().diagnostics, []);

        let resources = KINDS
            .iter()
            .map(|kind| (kind.type_name, Resource::absent(&rpc, kind.type_name)));
        Self {
            resources: resources.collect(),
            runtime,
            _plugin: plugin,
        }
    }
}

impl Applier for GrpcClient {
    fn apply(&mut self, config: &Config) -> Vec<String> {
        let mut errors = Vec::new();
        for (type_name, resource) in &mut self.resources {
            let wanted = config.0.get(type_name).unwrap_or(&Value::Null);
            if let Err(error) = self.runtime.block_on(resource.converge(wanted)) {
                errors.push(format!("{type_name}: {error}"));
            }
        }
        errors
    }

    fn plan_is_empty(&mut self, config: &Config) -> bool {
        self.resources.iter_mut().all(|(type_name, resource)| {
            let wanted = config.0.get(type_name).unwrap_or(&Value::Null);
            self.runtime.block_on(resource.is_as_configured(wanted)) == Ok(true)
        })
    }

    fn state(&self) -> State {
        let mut state = State::new();
        for (type_name, resource) in &self.resources {
            if !resource.state.is_null() {
                let instance = Instance {
                    attributes: resource.state.clone(),
                    is_tainted: resource.is_tainted,
                };
                state.insert(type_name.to_string(), instance);
            }
        }
        state
    }
}

impl Resource {
    fn absent(rpc: &Rpc, type_name: &'static str) -> Self {
        Self {
            rpc: rpc.clone(),
            type_name,
            state: Value::Null,
            private: Bytes::new(),
            identity: None,
            is_tainted: false,
        }
    }

    async fn converge(&mut self, config: &Value) -> Result<(), String> {
        self.refresh().await?;
        if !self.state.is_null() {
            let must_go = config.is_null()
                || self.is_tainted
                || !self.plan(config).await?.requires_replace.is_empty();
            if must_go {
                self.change(&Value::Null).await?;
            }
        }
        if config.is_null() {
            return Ok(());
        }
        self.change(config).await
    }

    async fn is_as_configured(&mut self, config: &Value) -> Result<bool, String> {
        self.refresh().await?;
        if config.is_null() {
            return Ok(self.state.is_null());
        }
        let plan = self.plan(config).await?;
        Ok(!self.is_tainted && decode(&plan.planned_state) == self.state)
    }

    async fn refresh(&mut self) -> Result<(), String> {
        if self.state.is_null() {
            return Ok(());
        }
        let request = wire::ReadRequest {
            type_name: self.type_name.into(),
            current_state: encode(self.state.clone()),
            private: self.private.clone(),
            current_identity: self.identity.clone(),
            ..Default::default()
        };
        let read = self.rpc.read_resource(request).await.unwrap().into_inner();
        check(&read.diagnostics)?;
        self.store(decode(&read.new_state), read.private, read.new_identity);
        Ok(())
    }

    async fn plan(&mut self, config: &Value) -> Result<wire::PlanResponse, String> {
        let request = wire::PlanRequest {
            type_name: self.type_name.into(),
            prior_state: encode(self.state.clone()),
            config: encode(config.clone()),
            prior_private: self.private.clone(),
            prior_identity: self.identity.clone(),
            ..Default::default()
        };
        let plan = self.rpc.plan_resource_change(request).await.unwrap();
        check(&plan.get_ref().diagnostics)?;
        Ok(plan.into_inner())
    }

    /// Plans and applies one create, update or delete.
    async fn change(&mut self, config: &Value) -> Result<(), String> {
        let plan = self.plan(config).await?;
        if decode(&plan.planned_state) == self.state {
            return Ok(());
        }
        let request = wire::ApplyRequest {
            type_name: self.type_name.into(),
            prior_state: encode(self.state.clone()),
            planned_state: plan.planned_state,
            config: encode(config.clone()),
            planned_private: plan.planned_private,
            planned_identity: plan.planned_identity,
            ..Default::default()
        };
        let applied = self.rpc.apply_resource_change(request).await.unwrap();
        let applied = applied.into_inner();
        let result = check(&applied.diagnostics);
        let new_state = decode(&applied.new_state);
        // The client takes an error with no state to mean that nothing has changed.
        if result.is_err() && new_state.is_null() {
            return result;
        }
        self.is_tainted |= result.is_err() && self.state.is_null();
        self.store(new_state, applied.private, applied.new_identity);
        result
    }

    fn store(&mut self, state: Value, private: Bytes, identity: Option<wire::Identity>) {
        if state.is_null() {
            *self = Self::absent(&self.rpc, self.type_name);
        } else {
            self.state = state;
            self.private = private;
            self.identity = identity;
        }
    }
}

fn check(diagnostics: &[wire::Diagnostic]) -> Result<(), String> {
    let errors = errors(diagnostics);
    if errors.is_empty() {
        Ok(())
    } else {
        Err(errors)
    }
}
