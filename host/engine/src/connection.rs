//! One client's use of a provider. Configuration lives here, not in the process, so aliases stay apart.

use crate::{
    Access, Binding, Deferral, Entity, Private, Provider, Request,
    call::Secrets,
    lock,
    run::{Run, Standing},
    schema::tree::SECRET,
};
use async_recursion::async_recursion;
use std::{
    collections::HashMap,
    sync::{Arc, Mutex, OnceLock},
};
use tfwasm_wit::{
    Diagnostic, Text, Value,
    schema::{Kind, Operation},
};

pub struct Connection {
    pub(crate) provider: Provider,
    pub(crate) secrets: Arc<Secrets>,
    pub(crate) client: OnceLock<Client>,
    /// The configuration of each state store.
    pub(crate) stores: Mutex<HashMap<Text, Value>>,
    tenants: Vec<Tenant>,
    bindings: Mutex<Bindings>,
}

pub(crate) struct Client {
    pub version: Text,
    pub capabilities: Capabilities,
    config: Value,
}

/// What the connection keeps for one member.
#[derive(Default)]
struct Tenant {
    configured: futures_util::lock::Mutex<Option<Result<Tenancy, Diagnostic>>>,
    unconfigured: OnceLock<Result<Arc<dyn Binding>, Diagnostic>>,
    ungranted: OnceLock<Result<Arc<dyn Binding>, Diagnostic>>,
}

#[derive(Clone)]
pub(crate) struct Tenancy {
    pub binding: Arc<dyn Binding>,
    pub provider_data: Option<Arc<[u8]>>,
}

#[derive(Default)]
struct Bindings {
    all: Vec<Arc<dyn Binding>>,
    stopped: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Capabilities {
    pub deferral: bool,
    pub write_only: bool,
    pub computed_blocks: bool,
}

/// What a request says about who makes it.
#[derive(Clone, Debug, Default)]
pub struct Caller {
    pub capabilities: Capabilities,
    pub provider_meta: Value,
}

/// All that the client keeps of a resource. An absent state or identity is null.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Stored {
    pub state: Value,
    pub private: Private,
    pub identity: Value,
}

/// `value` is what to send even when there are errors.
#[derive(Clone, Debug, Default)]
pub struct Answer<T> {
    pub value: T,
    pub diagnostics: Vec<Diagnostic>,
    pub deferred: Option<Deferral>,
}

impl Connection {
    pub(crate) fn new(provider: Provider) -> Self {
        Self {
            tenants: provider
                .0
                .members
                .iter()
                .map(|_| Tenant::default())
                .collect(),
            provider,
            secrets: Arc::default(),
            client: OnceLock::new(),
            stores: Mutex::default(),
            bindings: Mutex::default(),
        }
    }

    pub fn provider(&self) -> &Provider {
        &self.provider
    }

    /// Masks the secrets seen so far in a diagnostic that the engine did not make.
    pub fn redact(&self, diagnostic: Diagnostic) -> Diagnostic {
        self.secrets.redact(diagnostic)
    }

    /// Validates the configuration of any kind of entity but a function.
    pub async fn validate(
        &self,
        entity: &Arc<Entity>,
        config: &Value,
        capabilities: Capabilities,
    ) -> Vec<Diagnostic> {
        self.secrets.learn(&entity.tree, config);
        let caller = Caller {
            capabilities,
            ..Caller::default()
        };
        if entity.kind != Kind::Provider {
            return self.validate_one(entity, config, &caller).await;
        }
        let mut diagnostics = Vec::new();
        for block in self.provider.declarations(Kind::Provider, "").flatten() {
            let found = self
                .validate_one(&block, &self.share_of(&block, config), &caller)
                .await;
            let known = diagnostics.len();
            for diagnostic in found {
                if !diagnostics[..known].contains(&diagnostic) {
                    diagnostics.push(diagnostic);
                }
            }
        }
        diagnostics
    }

    async fn validate_one(
        &self,
        entity: &Arc<Entity>,
        config: &Value,
        caller: &Caller,
    ) -> Vec<Diagnostic> {
        let mut run = Run::new(self, entity, Standing::Unconfigured, caller);
        run.validate(config).await;
        run.finish(()).diagnostics
    }

    /// A lone guest is configured now. One of several waits until one of its types needs it.
    pub async fn configure(
        &self,
        version: &str,
        config: Value,
        capabilities: Capabilities,
    ) -> Vec<Diagnostic> {
        match self.provider.entity(Kind::Provider, "") {
            Ok(block) => self.secrets.learn(&block.tree, &config),
            Err(unreadable) => return vec![unreadable],
        }
        if self
            .client
            .set(Client {
                version: version.into(),
                capabilities,
                config,
            })
            .is_err()
        {
            return vec![Diagnostic::error(
                "Provider already configured",
                "A connection is configured only once.",
            )];
        }
        let mut diagnostics = Vec::new();
        if self.tenants.len() == 1 && !self.awaits_config(0) {
            // Its diagnostics are all that matters here; later calls get the outcome again.
            let _ = self.configured(0, &mut diagnostics).await;
        }
        diagnostics
    }

    /// Ends the waits of running operations, and of any that follow.
    pub fn stop(&self) {
        let mut bindings = lock(&self.bindings);
        bindings.stopped = true;
        bindings.all.iter().for_each(|binding| binding.stop());
    }

    /// Whether the provider block holds an unknown that `member` would see.
    pub(crate) fn awaits_config(&self, member: usize) -> bool {
        self.client
            .get()
            .filter(|client| !client.config.is_wholly_known())
            .is_some_and(|client| {
                let block = self
                    .provider
                    .block_of(member, Kind::Provider)
                    .ok()
                    .flatten();
                block.is_some_and(|block| !self.share_of(&block, &client.config).is_wholly_known())
            })
    }

    /// The attributes of a merged block that one member declares and may see.
    pub(crate) fn share_of(&self, block: &Entity, merged: &Value) -> Value {
        let blank = block.tree.blank();
        blank.with_parts(
            blank
                .entries()
                .zip(&block.tree.parts)
                .map(|((step, absent), tree)| {
                    let withheld = tree.holds(SECRET)
                        && step
                            .name()
                            .is_some_and(|name| self.provider.withholds(block, name));
                    if withheld || merged.is_null() {
                        absent
                    } else {
                        merged.step(&step)
                    }
                    .clone()
                }),
        )
    }

    /// What `member` runs with. Diagnostics of configuring it go to the first caller; later ones get one error.
    pub(crate) async fn tenancy(
        &self,
        member: usize,
        standing: Standing,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Result<Tenancy, Diagnostic> {
        let tenant = &self.tenants[member];
        let ready = self.client.get().is_some() && !self.awaits_config(member);
        let (binding, access) = match standing {
            Standing::Configured | Standing::ConfiguredIfPossible if ready => {
                return self.configured(member, diagnostics).await;
            }
            Standing::Configured if self.client.get().is_some() => return Err(unknown_config()),
            Standing::Configured => {
                return Err(Diagnostic::error(
                    "Provider not configured",
                    "This call must follow ConfigureProvider.",
                ));
            }
            Standing::Unconfigured | Standing::ConfiguredIfPossible => {
                (&tenant.unconfigured, Access::Granted)
            }
            Standing::Ungranted => (&tenant.ungranted, Access::None),
        };
        let binding = binding
            .get_or_init(|| self.bind(member, &Value::Null, access))
            .clone()?;
        Ok(Tenancy {
            binding,
            provider_data: None,
        })
    }

    async fn configured(
        &self,
        member: usize,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Result<Tenancy, Diagnostic> {
        let mut outcome = self.tenants[member].configured.lock().await;
        if let Some(outcome) = &*outcome {
            return outcome.clone();
        }
        let answer = self
            .run_configure(member)
            .await
            .unwrap_or_else(|error| Answer {
                diagnostics: vec![error],
                ..Answer::default()
            });
        let failure = answer
            .diagnostics
            .iter()
            .find(|diagnostic| diagnostic.is_error())
            .cloned();
        diagnostics.extend(answer.diagnostics);
        let tenancy = answer.value.filter(|_| failure.is_none());
        outcome
            .insert(tenancy.ok_or_else(|| failure.expect("configuring fails only with an error")))
            .clone()
    }

    #[async_recursion]
    async fn run_configure(&self, member: usize) -> Result<Answer<Option<Tenancy>>, Diagnostic> {
        let client = self
            .client
            .get()
            .expect("only a configured connection configures its guests");
        let mut tenancy = Tenancy {
            binding: self.bind(member, &client.config, Access::Granted)?,
            provider_data: None,
        };
        let Some(block) = self.provider.block_of(member, Kind::Provider)? else {
            return Ok(Answer {
                value: Some(tenancy),
                ..Answer::default()
            });
        };
        let mut run =
            Run::new(self, &block, Standing::Configured, &Caller::default()).with(tenancy.clone());
        let config = run
            .with_defaults(&self.share_of(&block, &client.config))
            .await;
        if block.can(Operation::Configure) && !run.has_failed() {
            let reply = run
                .operate(Operation::Configure, &config, Request::Configure(&config))
                .await;
            tenancy.provider_data = reply.map(|reply| reply.into_bytes().into());
        }
        Ok(run.finish(Some(tenancy)))
    }

    fn bind(
        &self,
        member: usize,
        block: &Value,
        access: Access,
    ) -> Result<Arc<dyn Binding>, Diagnostic> {
        let binding = self.provider.0.members[member]
            .guest
            .bind(block, access)
            .map_err(|d| self.secrets.redact(d))?;
        let mut bindings = lock(&self.bindings);
        if bindings.stopped {
            binding.stop();
        }
        bindings.all.push(binding.clone());
        Ok(binding)
    }
}

pub(crate) fn unknown_config() -> Diagnostic {
    Diagnostic::error(
        "Provider configuration not known yet",
        "The provider block depends on values that only apply will tell, so the provider cannot call its API. \
         Apply what the block depends on first, with -target, or give the block known values.",
    )
}
