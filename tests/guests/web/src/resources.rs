//! Resources written as the manual teaches, with no code for an API's bad days.

use crate::api;
use tfwasm_sdk::{prelude::*, wait_until};

#[derive(Model)]
#[tf(json)]
pub struct Note {
    #[tf(keep_state)]
    id: Computed<String>,
    text: String,
}

#[define]
impl Resource for Note {
    fn create(self, cx: &Context) -> Result<Self> {
        api(cx)?.post("/notes").json(&self).call()
    }

    fn read(self, cx: &Context) -> Result<Option<Self>> {
        api(cx)?.get(["notes", &self.id]).find()
    }

    fn update(self, _: Self, cx: &Context) -> Result<Self> {
        api(cx)?.put(["notes", &self.id]).json(&self).call()
    }

    fn delete(self, cx: &Context) -> Result<()> {
        let request = api(cx)?.delete(["notes", &self.id]);
        request.find::<http::Ignored>().map(drop)
    }
}

#[derive(Model)]
#[tf(json)]
pub struct Ticket {
    #[tf(keep_state, json(rename = "uid"))]
    id: Computed<String>,
}

#[define]
impl Resource for Ticket {
    fn create(self, cx: &Context) -> Result<Self> {
        api(cx)?.post("/tickets").json(&self).call()
    }
}

#[derive(Model)]
#[tf(json)]
pub struct Disk {
    #[tf(keep_state)]
    id: Computed<String>,
    bytes: u64,
    status: Computed<String>,
}

#[define]
impl Resource for Disk {
    fn create(self, cx: &Context) -> Result<Self> {
        let disk: Self = api(cx)?.post("/disks").json(&self).call()?;
        cx.checkpoint(&disk)?;
        wait_until(|| {
            let now: Self = api(cx)?.get(["disks", &disk.id]).call()?;
            Ok((*now.status == "ready").then_some(now))
        })
    }

    fn read(self, cx: &Context) -> Result<Option<Self>> {
        api(cx)?.get(["disks", &self.id]).find()
    }
}

/// Puts its secret in a URL before the host can know that it is one.
#[derive(Model)]
#[tf(json)]
pub struct Token {
    #[tf(sensitive)]
    value: Computed<String>,
}

#[define]
impl Resource for Token {
    fn create(self, cx: &Context) -> Result<Self> {
        let api = api(cx)?.header("x-auth", "CANARY-header");
        let token: Self = api
            .post("/tokens")
            .query("scope", "all")
            .query("sig", "CANARY-query")
            .form([("user", "ann"), ("password", "CANARY-form")])
            .call()?;
        api.get(["tokens", &token.value]).send()?.ok()?;
        Ok(token)
    }
}
