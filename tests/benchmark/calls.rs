//! RPCs sent straight to a provider process, with no client around them.

use std::process::Stdio;

use tfwasm_tests::grpc::wire::{self, DynamicValue};
use tfwasm_tests::grpc::{Plugin, Rpc, encode, errors, plugin_command};
use tfwasm_tests::{Provider, Value, json};
use tokio::runtime::{Builder, Runtime};

use crate::measure;

pub type Packed = Option<DynamicValue>;

#[derive(Clone)]
pub enum Call {
    Schema,
    Validate {
        config: Packed,
    },
    Upgrade {
        json: Vec<u8>,
    },
    Read {
        state: Packed,
    },
    Plan {
        prior: Packed,
        proposed: Packed,
        config: Packed,
    },
    Apply {
        prior: Packed,
        planned: Packed,
        config: Packed,
    },
}

/// A configured provider.
pub struct EngineResponder {
    rpc: Rpc,
    plugin: Plugin,
    runtime: Runtime,
    cpu: f64,
}

impl EngineResponder {
    pub fn start(provider: &Provider) -> Self {
        let runtime = Builder::new_current_thread().enable_all().build().unwrap();
        let mut command = plugin_command(&provider.package());
        command
            .envs(crate::LOGS.map(|name| (name, "off")))
            .stderr(Stdio::null());
        let plugin = Plugin::start(&mut command, None);
        let mut rpc = runtime.block_on(plugin.connect()).rpc();
        let configure = wire::ConfigureRequest {
            config: encode(json!({})),
            ..Default::default()
        };
        runtime.block_on(rpc.configure_provider(configure)).unwrap();
        Self {
            cpu: measure::cpu(plugin.process.id()),
            rpc,
            plugin,
            runtime,
        }
    }

    /// The value in the answer, and the seconds of CPU that the provider has used since the last one.
    pub fn call(&mut self, resource_type: &str, call: &Call) -> (Packed, f64) {
        let (value, diagnostics) = self
            .runtime
            .block_on(send(&mut self.rpc, resource_type.into(), call.clone()))
            .unwrap();
        assert_eq!(errors(&diagnostics), "");
        let before = std::mem::replace(&mut self.cpu, measure::cpu(self.plugin.process.id()));
        (value, self.cpu - before)
    }

    pub fn peak_memory(&self) -> f64 {
        measure::peak_memory(self.plugin.process.id())
    }
}

async fn send(
    rpc: &mut Rpc,
    type_name: String,
    call: Call,
) -> tonic::Result<(Packed, Vec<wire::Diagnostic>)> {
    Ok(match call {
        Call::Schema => (
            None,
            rpc.get_provider_schema(wire::Empty {})
                .await?
                .into_inner()
                .diagnostics,
        ),
        Call::Validate { config } => {
            let request = wire::ConfigRequest {
                type_name,
                config,
                ..Default::default()
            };
            (
                None,
                rpc.validate_resource_config(request)
                    .await?
                    .into_inner()
                    .diagnostics,
            )
        }
        Call::Upgrade { json } => {
            let raw = Some(wire::RawState {
                json: json.into(),
                ..Default::default()
            });
            let answer = rpc
                .upgrade_resource_state(wire::UpgradeRequest {
                    type_name,
                    version: 0,
                    raw,
                })
                .await?
                .into_inner();
            (answer.value, answer.diagnostics)
        }
        Call::Read { state } => {
            let request = wire::ReadRequest {
                type_name,
                current_state: state,
                ..Default::default()
            };
            let answer = rpc.read_resource(request).await?.into_inner();
            (answer.new_state, answer.diagnostics)
        }
        Call::Plan {
            prior: prior_state,
            proposed: proposed_new_state,
            config,
        } => {
            let request = wire::PlanRequest {
                type_name,
                prior_state,
                proposed_new_state,
                config,
                ..Default::default()
            };
            let answer = rpc.plan_resource_change(request).await?.into_inner();
            (answer.planned_state, answer.diagnostics)
        }
        Call::Apply {
            prior: prior_state,
            planned: planned_state,
            config,
        } => {
            let request = wire::ApplyRequest {
                type_name,
                prior_state,
                planned_state,
                config,
                ..Default::default()
            };
            let answer = rpc.apply_resource_change(request).await?.into_inner();
            (answer.new_state, answer.diagnostics)
        }
    })
}

/// A copy with some attributes changed.
pub fn with(object: &Value, changes: Value) -> Value {
    let mut object = object.as_object().unwrap().clone();
    object.extend(changes.as_object().unwrap().clone());
    object.into()
}
