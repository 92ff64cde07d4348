//! Types that behave as a real provider's would.

use crate::{client, faults};
use tfwasm_sdk::{
    prelude::*,
    serde_json::{Value as Json, json},
    wait_until,
};

/// Gets its ID at once, and its address when it is ready.
#[derive(Model)]
pub struct Vm {
    #[tf(replace)]
    name: String,
    size: Option<i64>,
    #[tf(keep_state)]
    id: Computed<String>,
    #[tf(keep_state)]
    address: Computed<String>,
}

impl Vm {
    fn at(&self, method: &str, cx: &Context) -> Result<http::Request> {
        Ok(client(None, cx)?.request(method, ["vms", &self.id]))
    }

    fn with(self, reply: &Json) -> Self {
        let text = |name: &str| reply[name].as_str().unwrap_or_default().to_string().into();
        Self {
            id: text("id"),
            address: text("address"),
            size: reply["size"].as_i64(),
            ..self
        }
    }
}

/// The API can order a fault, which is how a test injects one at a chosen point.
fn obey(reply: Json, cx: &Context) -> Result<Json> {
    reply["fault"]
        .as_str()
        .map(|fault| faults::commit(fault, cx))
        .transpose()?;
    Ok(reply)
}

#[define(timeouts(create = "2m", update = "2m", delete = "2m"))]
impl Resource for Vm {
    fn create(self, cx: &Context) -> Result<Self> {
        let reply: Json = client(None, cx)?
            .post("/vms")
            .json(&json!({ "name": self.name, "size": self.size }))
            .call()?;
        let made = Self {
            id: reply["id"]
                .as_str()
                .context("The API gave no ID")?
                .to_string()
                .into(),
            ..self
        };
        cx.checkpoint(&made)?;
        let mut reply = obey(reply, cx)?;
        if reply["status"] == "pending" {
            reply = wait_until(|| {
                Ok(Some(obey(made.at("GET", cx)?.call()?, cx)?)
                    .filter(|vm| vm["status"] != "pending"))
            })?;
        }
        Ok(made.with(&reply))
    }

    fn read(self, cx: &Context) -> Result<Option<Self>> {
        Ok(self.at("GET", cx)?.find()?.map(|reply| self.with(&reply)))
    }

    fn update(self, _: Self, cx: &Context) -> Result<Self> {
        let reply = obey(
            self.at("PUT", cx)?
                .json(&json!({ "size": self.size }))
                .call()?,
            cx,
        )?;
        Ok(self.with(&reply))
    }

    fn delete(self, cx: &Context) -> Result<()> {
        obey(self.at("DELETE", cx)?.find()?.unwrap_or_default(), cx).map(drop)
    }
}

/// Is careless with its secrets.
#[derive(Model)]
pub struct Login {
    #[tf(sensitive)]
    secret: String,
    #[tf(write_only)]
    secret_wo: Option<String>,
    #[tf(sensitive)]
    issued: Computed<String>,
}

impl Login {
    fn exchange(self, method: &str, cx: &Context) -> Result<Self> {
        let body = json!({ "secret": self.secret, "secret_wo": self.secret_wo });
        let request = client(None, cx)?
            .request(method, "/logins")
            .query("secret", &self.secret)
            .json(&body);
        log::debug!("sending {body} to {}", request.path);
        let reply: Json = request.call()?;
        log::debug!("received {reply}");
        println!("received {reply:#}");
        let text = |name: &str| reply[name].as_str().map(String::from);
        Ok(Self {
            secret_wo: text("secret_wo"),
            issued: text("issued").unwrap_or_default().into(),
            ..self
        })
    }
}

#[define]
impl Resource for Login {
    fn create(self, cx: &Context) -> Result<Self> {
        self.exchange("POST", cx)
    }

    fn read(self, cx: &Context) -> Result<Option<Self>> {
        self.exchange("PUT", cx).map(Some)
    }
}

/// Has a default from a granted variable, and one from another.
#[derive(Model)]
pub struct Regional {
    #[tf(env = "ACME_REGION")]
    region: Option<String>,
    #[tf(env = "ACME_PRIVATE")]
    zone: Option<String>,
}

#[define]
impl Resource for Regional {
    fn create(self, _: &Context) -> Result<Self> {
        Ok(self)
    }
}

/// Must be given back.
#[derive(Model)]
pub struct Lease {
    id: Computed<String>,
}

#[define]
impl Ephemeral for Lease {
    fn open(self, cx: &Context) -> Result<Self> {
        Ok(Self {
            id: client(None, cx)?.post("/lease").send()?.text().into(),
        })
    }

    fn close(cx: &Context) -> Result<()> {
        tfwasm_sdk::sleep(std::time::Duration::from_millis(1))?;
        client(None, cx)?.delete("/lease").send().map(drop)
    }
}

/// Keeps states at the API.
#[derive(Model)]
pub struct Shelf {
    name: Option<String>,
}

fn shelve(method: &str, path: [&str; 2], body: &[u8], cx: &Context) -> Result<http::Response> {
    client(None, cx)?
        .request(method, path)
        .bytes("text/plain", body)
        .send()?
        .ok()
}

impl StateStore for Shelf {
    fn states(&self, cx: &Context) -> Result<Vec<String>> {
        client(None, cx)?.get("/states").call()
    }

    fn read(&self, state: &str, cx: &Context) -> Result<Vec<u8>> {
        Ok(shelve("GET", ["states", state], &[], cx)?.body)
    }

    fn write(&self, state: &str, contents: &[u8], cx: &Context) -> Result<()> {
        shelve("PUT", ["states", state], contents, cx).map(drop)
    }

    fn delete(&self, state: &str, cx: &Context) -> Result<()> {
        shelve("DELETE", ["states", state], &[], cx).map(drop)
    }

    fn lock(&self, state: &str, operation: &str, cx: &Context) -> Result<String> {
        Ok(shelve("POST", ["locks", state], operation.as_bytes(), cx)?.text())
    }

    fn unlock(&self, state: &str, id: &str, cx: &Context) -> Result<()> {
        shelve("DELETE", ["locks", state], id.as_bytes(), cx).map(drop)
    }
}
