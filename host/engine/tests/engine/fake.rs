//! A guest that is one closure, which gets each call as data.

use async_trait::async_trait;
use std::sync::{Arc, Mutex};
use tfwasm_engine::{Access, Call, Guest, ImportBy, Instance, Modified, Part, Returned, Tenant};
use tfwasm_wit::{Diagnostic, Path, Value};

#[derive(Clone, Copy, Debug)]
pub enum Request<'a> {
    Create(&'a Value),
    Read(&'a Value),
    Update {
        prior: &'a Value,
        planned: &'a Value,
        changed: &'a [Path],
    },
    Delete,
    Import,
    Evaluate(&'a Value),
    Upgrade {
        version: u32,
        old: &'a Value,
    },
    Hook {
        id: u32,
        request: HookRequest<'a>,
    },
}

#[derive(Clone, Copy, Debug)]
pub enum HookRequest<'a> {
    Validate,
    Default,
    Modify { planned: &'a Value },
    Compare { old: &'a Value, new: &'a Value },
    Key(&'a Value),
}

#[derive(Clone, Debug)]
pub enum Reply {
    Done,
    Bytes(Vec<u8>),
    Flag(bool),
    Modified {
        planned: Option<Vec<u8>>,
        replace: Vec<Path>,
    },
}

type Behaviour = dyn Fn(&Call, Request) -> Returned<Reply> + Send + Sync;

#[derive(Clone)]
pub struct Fake {
    pub behaviour: Arc<Behaviour>,
    /// The name of each request so far.
    pub calls: Arc<Mutex<Vec<String>>>,
}

impl Guest for Fake {
    fn tenant(&self, _: &Value, _: Access) -> Result<Arc<dyn Tenant>, Diagnostic> {
        Ok(Arc::new(self.clone()))
    }

    fn variable(&self, name: &str) -> Result<Option<String>, Diagnostic> {
        Ok(name.strip_prefix("SET_TO_").map(Into::into))
    }
}

#[async_trait]
impl Tenant for Fake {
    async fn instantiate(
        self: Arc<Self>,
        call: Arc<Call>,
    ) -> Result<Box<dyn Instance>, Diagnostic> {
        Ok(Box::new(Running { fake: self, call }))
    }

    fn stop(&self) {}
}

struct Running {
    fake: Arc<Fake>,
    call: Arc<Call>,
}

impl Running {
    fn answer(&self, request: Request) -> Returned<Reply> {
        let name = format!("{request:?}")
            .chars()
            .take_while(char::is_ascii_alphabetic)
            .collect();
        self.fake.calls.lock().unwrap().push(name);
        (self.fake.behaviour)(&self.call, request)
    }

    fn bytes(&self, request: Request) -> Returned<Vec<u8>> {
        let Reply::Bytes(bytes) = self.answer(request)? else {
            panic!("{request:?} needs bytes")
        };
        Ok(bytes)
    }
}

#[async_trait]
impl Instance for Running {
    async fn create(&mut self, planned: &Value) -> Returned<Vec<u8>> {
        self.bytes(Request::Create(planned))
    }

    async fn read(&mut self, state: &Value) -> Returned<Vec<u8>> {
        self.bytes(Request::Read(state))
    }

    async fn update(
        &mut self,
        prior: &Value,
        planned: &Value,
        changed: &[Path],
    ) -> Returned<Vec<u8>> {
        self.bytes(Request::Update {
            prior,
            planned,
            changed,
        })
    }

    async fn delete(&mut self, _: &Value) -> Returned<()> {
        self.answer(Request::Delete).map(drop)
    }

    async fn import(&mut self, _: ImportBy<'_>) -> Returned<Vec<u8>> {
        self.bytes(Request::Import)
    }

    async fn evaluate(&mut self, config: &Value) -> Returned<Vec<u8>> {
        self.bytes(Request::Evaluate(config))
    }

    async fn upgrade(&mut self, _: Part, version: u32, old: &Value) -> Returned<Vec<u8>> {
        self.bytes(Request::Upgrade { version, old })
    }

    async fn validate(&mut self, id: u32, _: &Value) -> Returned<()> {
        self.answer(Request::Hook {
            id,
            request: HookRequest::Validate,
        })
        .map(drop)
    }

    async fn default(&mut self, id: u32) -> Returned<Vec<u8>> {
        self.bytes(Request::Hook {
            id,
            request: HookRequest::Default,
        })
    }

    async fn modify(
        &mut self,
        id: u32,
        _: &Value,
        _: &Value,
        planned: &Value,
    ) -> Returned<Modified> {
        let reply = self.answer(Request::Hook {
            id,
            request: HookRequest::Modify { planned },
        })?;
        let Reply::Modified { planned, replace } = reply else {
            panic!("`modify` needs a plan")
        };
        Ok(Modified { planned, replace })
    }

    async fn compare(&mut self, id: u32, old: &Value, new: &Value) -> Returned<bool> {
        let reply = self.answer(Request::Hook {
            id,
            request: HookRequest::Compare { old, new },
        })?;
        let Reply::Flag(verdict) = reply else {
            panic!("`compare` needs a verdict")
        };
        Ok(verdict)
    }

    async fn key(&mut self, id: u32, value: &Value) -> Returned<Vec<u8>> {
        self.bytes(Request::Hook {
            id,
            request: HookRequest::Key(value),
        })
    }
}
