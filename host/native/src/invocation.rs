//! What the connections of one client's command share: the checked package, its schema, and one spare child.

use crate::{
    NativeProvider,
    child::Child,
    client::{Client, configuration, configuration::SourceFile, constraints},
    failure::Failure,
    package::Package,
    proxy::Configured,
    rules::RuledTypes,
    schema::{self, Names, Schemas, environment_key, needed},
};
use bytes::Bytes;
use prost::Message;
use std::sync::{Arc, Mutex};
use tfwasm_engine::lock;
use tfwasm_protocol::wire;
use tokio::{sync::OnceCell, task::spawn_blocking};

pub struct Invocation {
    provider: Arc<NativeProvider>,
    process_id: Option<u32>,
    setting: OnceCell<Result<Arc<Setting>, Failure>>,
    served: OnceCell<Result<Served, Failure>>,
    /// Answers for every connection that is not configured, until one takes it.
    spare: tokio::sync::Mutex<Option<Arc<Child>>>,
    /// One for each open connection.
    connections: Mutex<Vec<Arc<Configured>>>,
}

/// All that is needed to start a child.
struct Setting {
    client: Client,
    package: Package,
    /// None if they cannot all be read.
    files: Option<Vec<SourceFile>>,
}

/// What the client is told of the provider.
pub struct Served {
    pub schemas: Arc<Schemas>,
    /// None for all.
    needed: Option<Names>,
    pub types: RuledTypes,
}

impl Invocation {
    pub fn new(provider: Arc<NativeProvider>, process_id: Option<u32>) -> Self {
        Self {
            provider,
            process_id,
            setting: OnceCell::new(),
            served: OnceCell::new(),
            spare: Default::default(),
            connections: Mutex::default(),
        }
    }

    pub fn is_open(&self) -> bool {
        !lock(&self.connections).is_empty()
    }

    pub fn join(&self) -> Arc<Configured> {
        let connection = Arc::new(Configured::default());
        lock(&self.connections).push(connection.clone());
        connection
    }

    pub fn connections(&self) -> Vec<Arc<Configured>> {
        lock(&self.connections).clone()
    }

    pub async fn leave(&self, connection: &Arc<Configured>) {
        lock(&self.connections).retain(|other| !Arc::ptr_eq(other, connection));
        if !self.is_open()
            && let Some(spare) = self.take_spare().await
        {
            spare.end().await;
        }
    }

    pub async fn schema_response(&self) -> Result<Bytes, Failure> {
        let Served {
            schemas,
            needed,
            types,
        } = self.served().await?;
        Ok(schemas.response(needed.as_ref(), types.may_deny()))
    }

    pub async fn identities_response(&self) -> Result<Bytes, Failure> {
        const CALL: &str = "GetResourceIdentitySchemas";
        let Served {
            schemas, needed, ..
        } = self.served().await?;
        let key = self.cache_key(CALL).await?;
        let response = match self.provider.cache.get(&key) {
            Some(cached) => cached,
            None => {
                let response = self.spare().await?.ask(CALL, Bytes::new()).await?;
                if schemas.is_large
                    && wire::IdentitySchemas::decode(response.clone())?
                        .diagnostics
                        .is_empty()
                {
                    self.provider.cache.put(&key, &response);
                }
                response
            }
        };
        match needed {
            Some(needed) => Ok(schema::trim_identities(response, needed)?),
            None => Ok(response),
        }
    }

    pub async fn served(&self) -> Result<&Served, Failure> {
        let served = self.served.get_or_init(|| self.prepare_to_serve()).await;
        served.as_ref().map_err(Failure::clone)
    }

    pub async fn spare(&self) -> Result<Arc<Child>, Failure> {
        let schemas = &self.served().await?.schemas;
        let mut spare = self.spare.lock().await;
        if let Some(child) = &*spare {
            return Ok(child.clone());
        }
        Ok(spare.insert(self.start_ready(schemas).await?).clone())
    }

    pub async fn take_spare(&self) -> Option<Arc<Child>> {
        self.spare.lock().await.take()
    }

    /// One that has never been configured, for the caller alone to configure.
    pub async fn take_child(&self) -> Result<Arc<Child>, Failure> {
        let schemas = &self.served().await?.schemas;
        match self.take_spare().await {
            Some(spare) => Ok(spare),
            None => self.start_ready(schemas).await,
        }
    }

    async fn start_ready(&self, schemas: &Schemas) -> Result<Arc<Child>, Failure> {
        let child = self.start().await?;
        // An older provider prepares itself when it is asked for its schema.
        if !schemas.capabilities.get_provider_schema_optional {
            child.ask("GetProviderSchema", Bytes::new()).await?;
        }
        Ok(child)
    }

    async fn start(&self) -> Result<Arc<Child>, Failure> {
        let Setting {
            package, client, ..
        } = &**self.setting().await?;
        let address = &self.provider.address;
        let child = Child::start(address, package, client).await;
        child
            .map(Arc::new)
            .map_err(|error| Failure::cannot_use(address, &error))
    }

    async fn prepare_to_serve(&self) -> Result<Served, Failure> {
        let setting = self.setting().await?.clone();
        let schemas = Arc::new(self.schemas().await?);
        let types = RuledTypes::new(
            &self.provider,
            schemas.clone(),
            setting.client.data_folder(),
        )?;
        let searched = schemas.clone();
        let needed = spawn_blocking(move || {
            let files = setting.files.as_ref().filter(|_| searched.is_large)?;
            needed::types(&setting.client, files, &searched)
        });
        let needed = needed.await.unwrap_or_default();
        let count = needed
            .as_ref()
            .map_or("all".into(), |needed| needed.len().to_string());
        log::debug!("serving {count} of the types of {}", self.provider.address);
        Ok(Served {
            schemas,
            needed,
            types,
        })
    }

    async fn schemas(&self) -> Result<Schemas, Failure> {
        const CALL: &str = "GetProviderSchema";
        let key = self.cache_key(CALL).await?;
        if let Some(cached) = self.provider.cache.get(&key) {
            return Ok(Schemas::read(cached)?);
        }
        let child = self.start().await?;
        let mut response = child.ask(CALL, Bytes::new()).await?;
        if child.speaks_protocol_5() {
            response = schema::translate(response)?;
        }
        *self.spare.lock().await = Some(child);
        let schemas = Schemas::read(response.clone())?;
        if schemas.is_large && !schemas.has_errors {
            self.provider.cache.put(&key, &response);
        }
        Ok(schemas)
    }

    async fn cache_key(&self, call: &str) -> Result<String, Failure> {
        let Setting {
            package, client, ..
        } = &**self.setting().await?;
        Ok(format!(
            "{call} of {} in {}",
            package.hash,
            environment_key(client)
        ))
    }

    async fn setting(&self) -> Result<&Arc<Setting>, Failure> {
        let find = || async {
            let (provider, process_id) = (self.provider.clone(), self.process_id);
            let found = spawn_blocking(move || Setting::find(&provider, process_id)).await;
            let found = found.unwrap_or_else(|panic| Err(panic.into()));
            found
                .map(Arc::new)
                .map_err(|error| Failure::cannot_use(&self.provider.address, &error))
        };
        self.setting
            .get_or_init(find)
            .await
            .as_ref()
            .map_err(Failure::clone)
    }
}

impl Setting {
    fn find(provider: &NativeProvider, process_id: Option<u32>) -> anyhow::Result<Self> {
        let client = Client::of_process(process_id)?;
        let package = Package::find(&provider.address, &client, &provider.cache)?;
        let files = configuration::read(&client).ok();
        if let Some(files) = &files {
            constraints::check(&client, files, &provider.address, &package.version)?;
        }
        Ok(Self {
            client,
            package,
            files,
        })
    }
}
