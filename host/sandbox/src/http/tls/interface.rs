//! The WIT interface `tls`.

use crate::{bindings::tfwasm::plugin::tls::Host, grants::Attempt, instance::InstanceData};
use url::Url;
use wasmtime::Result;

impl Host for InstanceData {
    fn skip_verification(&mut self, url: String) -> Result<Result<(), String>> {
        let tenant = &self.scope.tenant;
        if !tenant.grants.allows_unchecked_tls() {
            let origin = Url::parse(&url).map_or(url, |url| crate::http::origin(&url));
            self.scope.refuse(Attempt::UncheckedTls { origin });
            return Ok(Err("the user has not allowed unchecked certificates".into()));
        }
        Ok(tenant.pool.edit_tls(&url, |tls| tls.insecure = true))
    }

    fn set_server_name(&mut self, url: String, name: String) -> Result<Result<(), String>> {
        let pool = &self.scope.tenant.pool;
        Ok(pool.edit_tls(&url, |tls| tls.server_name = Some(name)))
    }
}
