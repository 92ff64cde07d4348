//! The WIT interface `services`.

use crate::{
    bindings::tfwasm::plugin::services::{HelperFailure, Host, Interruption, Tls},
    grants::Attempt,
    helper,
    instance::InstanceData,
    tenant::Tenant,
};
use std::{
    fs,
    time::{Duration, Instant},
};
use wasmtime::{Result, ensure};

type Waited = Result<Result<(), Interruption>>;

impl InstanceData {
    /// A modifier could import this interface too, and must not find a clock or a memory in it.
    fn tenant(&self) -> Result<&Tenant> {
        self.call().map(|_| &*self.scope.tenant)
    }

    async fn pause(&mut self, duration: Duration) -> Waited {
        self.tenant()?;
        let pause = async {
            if !duration.is_zero() {
                tokio::time::sleep(duration).await;
            }
        };
        Ok(self
            .scope
            .stop
            .interrupt(pause)
            .await
            .ok_or(Interruption::Stopped))
    }
}

impl Host for InstanceData {
    fn stopping(&mut self) -> Result<bool> {
        Ok(self.scope.stop.is_requested())
    }

    async fn sleep(&mut self, milliseconds: u64) -> Waited {
        self.pause(Duration::from_millis(milliseconds)).await
    }

    async fn lock(&mut self, name: String) -> Waited {
        ensure!(
            !self.locks.contains_key(&name),
            "it asked for the lock {name:?}, which it already holds"
        );
        let lock = self.tenant()?.locks.named(&name)?;
        let held = self.scope.stop.interrupt(lock.lock_owned()).await;
        let Some(held) = held else {
            return Ok(Err(Interruption::Stopped));
        };
        self.locks.insert(name, held);
        Ok(Ok(()))
    }

    fn unlock(&mut self, name: String) -> Result<()> {
        self.locks.remove(&name);
        Ok(())
    }

    fn cached(&mut self, key: String) -> Result<Option<Vec<u8>>> {
        Ok(self.tenant()?.cache.get(&key, Instant::now()))
    }

    fn cache(&mut self, key: String, contents: Vec<u8>, milliseconds: u64) -> Result<()> {
        self.tenant()?.cache.set(
            &key,
            contents,
            Duration::from_millis(milliseconds),
            Instant::now(),
        );
        Ok(())
    }

    async fn throttle(&mut self, name: String, microseconds: u64, burst: u32) -> Waited {
        let wait = self.tenant()?.throttle.turn(
            name,
            Duration::from_micros(microseconds),
            burst,
            Instant::now(),
        )?;
        self.pause(wait).await
    }

    fn variable(&mut self, name: String) -> Result<Result<Option<String>, String>> {
        Ok(self.scope.tenant.variable(&name).map_err(|attempt| {
            self.scope.refuse(attempt);
            format!("the environment variable {name:?} is not granted")
        }))
    }

    async fn run_helper(&mut self, command: Vec<String>) -> Result<Result<String, HelperFailure>> {
        let failed = |reason: String| {
            let program = command.first().map_or("", String::as_str);
            Ok(Err(HelperFailure::Failed(format!("{program}: {reason}"))))
        };
        if !self.scope.tenant.grants.allows_command(&command) {
            self.scope.refuse(Attempt::Run(command.clone()));
            return failed("this command is not granted".into());
        }
        let finished = match self.scope.stop.interrupt(helper::run(&command)).await {
            Some(Ok(finished)) => finished,
            Some(Err(error)) => return failed(format!("{error:#}")),
            None => return Ok(Err(HelperFailure::Stopped)),
        };
        // Even after a failure, as stderr may repeat it.
        self.scope.add_secret(finished.stdout.clone())?;
        if !finished.status.success() {
            let report = format!("it ended with {}\n{}", finished.status, finished.stderr);
            return failed(report.trim_end().into());
        }
        Ok(Ok(finished.stdout))
    }

    fn socket_address(&mut self, path: String) -> Result<Result<String, String>> {
        let grants = &self.scope.tenant.grants;
        let Some(address) = grants.address_of_socket(&path) else {
            let error = format!("the socket {path:?} is not granted");
            self.scope.refuse(Attempt::Socket(path));
            return Ok(Err(error));
        };
        // A library that fails to connect would name only the address.
        if let Some(Err(error)) = grants.socket_at(address).map(fs::metadata) {
            return Ok(Err(format!("the socket {path:?} cannot be used: {error}")));
        }
        Ok(Ok(address.to_string()))
    }

    fn set_tls(&mut self, url: String, Tls { ca, identity }: Tls) -> Result<Result<(), String>> {
        identity
            .iter()
            .try_for_each(|(_, key)| self.scope.add_secret(key.clone()))?;
        Ok(self.tenant()?.pool.edit_tls(&url, |tls| {
            tls.ca = ca;
            tls.identity = identity;
        }))
    }
}
