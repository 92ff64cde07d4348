//! An API that at random answers as real ones do on a bad day, and keeps a record of what it did.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, MutexGuard};

use fastrand::Rng;
use tfwasm_tests::mock::{Mock, Request, Response};
use tfwasm_tests::{Value, json};

use super::config::KINDS;
use crate::faults::store::{Store, Target, not_found, with};

pub struct UnrulyApi {
    mock: Mock,
    server: Arc<Mutex<Server>>,
}

pub struct Server {
    pub store: Store,
    /// The objects whose ID was in a reply, by that ID.
    pub told: BTreeMap<String, Told>,
    /// The IDs that were in the `Location` of a redirect.
    pub located: BTreeSet<String>,
    /// The objects that were deleted, each with its collection.
    pub deleted: Vec<(String, Value)>,
    /// A line for each request, to tell how a failure came about.
    pub history: Vec<String>,
    misbehaves: bool,
    /// One for each collection, as a real client works on them in no fixed order.
    dice: BTreeMap<&'static str, Rng>,
    /// How many more GETs miss an object that has just been made.
    lag: BTreeMap<String, u8>,
}

pub struct Told {
    pub collection: String,
    pub secret: Option<String>,
}

#[derive(Clone, Copy, Debug)]
enum Fault {
    Nothing,
    ErrorObject,
    Part,
    WrongType,
    NewEnumValue,
    RedirectToLogin,
    RedirectToObject,
    Late404,
    GatewayPage,
    /// The request is carried out, but a gateway gives up on the reply.
    GatewayTimeout,
}

const FAULTS: [Fault; 10] = [
    Fault::Nothing,
    Fault::ErrorObject,
    Fault::Part,
    Fault::WrongType,
    Fault::NewEnumValue,
    Fault::RedirectToLogin,
    Fault::RedirectToObject,
    Fault::Late404,
    Fault::GatewayPage,
    Fault::GatewayTimeout,
];

impl UnrulyApi {
    pub fn start(seed: u64) -> Self {
        let mut rng = Rng::with_seed(!seed);
        let server = Arc::new(Mutex::new(Server {
            store: Store::default(),
            told: BTreeMap::new(),
            located: BTreeSet::new(),
            deleted: Vec::new(),
            history: Vec::new(),
            misbehaves: false,
            dice: KINDS.iter().map(|it| (it.collection, rng.fork())).collect(),
            lag: BTreeMap::new(),
        }));
        let shared = server.clone();
        let mock = Mock::start(move |request| shared.lock().unwrap().answer(request));
        Self { mock, server }
    }

    pub fn url(&self) -> &str {
        &self.mock.url
    }

    pub fn server(&self) -> MutexGuard<'_, Server> {
        self.server.lock().unwrap()
    }

    pub fn misbehave(&self) {
        self.server().misbehaves = true;
    }

    pub fn behave(&self) {
        let mut server = self.server();
        server.misbehaves = false;
        server.lag.clear();
    }
}

impl Server {
    fn answer(&mut self, request: &Request) -> Response {
        let target = Target::of(request);
        let Some(dice) = self.dice.get_mut(target.collection) else {
            return page(200, "Please log in");
        };
        let mut rng = dice.fork();
        // One failed refresh ends a real client's whole run, so reads fail less often than writes.
        let rarity = if request.method == "GET" { 6 } else { 2 };
        let is_spoiled = self.misbehaves && rng.u8(..rarity) == 0;
        let fault = if is_spoiled { rng.choice(FAULTS) } else { None };
        self.history.push(format!(
            "{} {} {} {fault:?}",
            request.method, request.path, request.body
        ));

        if request.method == "GET"
            && let Some(misses @ 1..) = target.id.and_then(|id| self.lag.get_mut(id))
        {
            *misses -= 1;
            self.history.push("  404, for now".into());
            return not_found();
        }
        if let Some(refusal) = fault.and_then(|fault| refuse(&mut rng, fault, request)) {
            return refusal;
        }
        let Some(object) = self.store.serve(request) else {
            return not_found();
        };
        if request.method == "DELETE" {
            self.deleted
                .push((target.collection.into(), object.clone()));
        }
        self.reply(&mut rng, fault, request, object)
    }

    /// The reply to a request that was carried out.
    fn reply(
        &mut self,
        rng: &mut Rng,
        fault: Option<Fault>,
        request: &Request,
        object: Value,
    ) -> Response {
        let collection = Target::of(request).collection;
        let id = object["id"].as_str().unwrap().to_owned();
        let is_create = request.method == "POST";
        let body = match fault {
            Some(Fault::Nothing) => return nothing(rng),
            Some(Fault::GatewayTimeout) => return page(gateway_status(request), "Timed out"),
            Some(Fault::RedirectToObject) if is_create || request.method == "PUT" => {
                self.located.insert(id.clone());
                return redirect(303, &format!("/{collection}/{id}"));
            }
            Some(Fault::Late404) if is_create => {
                self.lag.insert(id.clone(), rng.u8(1..=2));
                object
            }
            Some(Fault::Part) => part_of(rng, &object),
            Some(Fault::WrongType) => {
                let field = rng.choice(object.as_object().unwrap().keys()).unwrap();
                with(&object, field, json!([{"unexpected": true}]))
            }
            Some(Fault::NewEnumValue) => with(&object, "role", json!("auditor")),
            _ => object,
        };
        self.history.push(format!("  {body}"));
        if body["id"] == id {
            self.told.entry(id).or_insert(Told {
                collection: collection.into(),
                secret: body["secret"].as_str().map(Into::into),
            });
        }
        Response::json(200, body)
    }
}

/// The answer of a fault that keeps the request from being carried out.
fn refuse(rng: &mut Rng, fault: Fault, request: &Request) -> Option<Response> {
    match fault {
        Fault::ErrorObject => {
            let status = rng.choice([200, 400, 409]).unwrap();
            Some(Response::json(status, json!({"error": "try later"})))
        }
        Fault::RedirectToLogin => Some(redirect(rng.choice([302, 303]).unwrap(), "/login")),
        Fault::GatewayPage => {
            let status = rng.choice([200, 403, 404, gateway_status(request)]);
            Some(page(status.unwrap(), "No route"))
        }
        _ => None,
    }
}

/// A note's client retries after a 502, with pauses, so it gets a status that is final.
fn gateway_status(request: &Request) -> u16 {
    if Target::of(request).collection == "notes" {
        520
    } else {
        502
    }
}

fn nothing(rng: &mut Rng) -> Response {
    let answers = [(204, ""), (200, ""), (200, "null"), (200, "{}")];
    let (status, body) = rng.choice(answers).unwrap();
    Response::new(status, body)
}

/// Leaves out some fields, at any depth.
fn part_of(rng: &mut Rng, value: &Value) -> Value {
    let Some(fields) = value.as_object() else {
        return value.clone();
    };
    let mut part = json!({});
    for (name, field) in fields {
        if rng.u8(..3) > 0 {
            part[name] = part_of(rng, field);
        }
    }
    part
}

fn page(status: u16, text: &str) -> Response {
    Response::new(status, format!("<html><body>{text}</body></html>"))
        .header("content-type", "text/html")
}

fn redirect(status: u16, location: &str) -> Response {
    Response::new(status, "").header("location", location)
}
