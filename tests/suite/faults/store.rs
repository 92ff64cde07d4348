//! The objects of a REST API, and what it does with a request when all goes well.

use std::collections::BTreeMap;

use tfwasm_tests::mock::{Request, Response};
use tfwasm_tests::{Value, json};

/// Fields that only the reply to a POST holds.
const SHOWN_ONCE: [&str; 2] = ["secret", "recovery_code"];

/// An object's ID is its name and a count, so the first one named `ann` is `ann-1`.
#[derive(Default)]
pub struct Store {
    pub objects: BTreeMap<String, Value>,
    counts: BTreeMap<String, u32>,
}

/// What a request is about: `/accounts/ann-1`.
pub struct Target<'a> {
    pub collection: &'a str,
    pub id: Option<&'a str>,
}

impl<'a> Target<'a> {
    pub fn of(request: &'a Request) -> Self {
        let mut segments = request.path.split('/').skip(1);
        Self {
            collection: segments.next().unwrap_or_default(),
            id: segments.next(),
        }
    }
}

/// The name of the object that a request is about. One that has none goes by its collection's.
pub fn object_name(request: &Request) -> String {
    let target = Target::of(request);
    if let Some((name, _count)) = target.id.and_then(|id| id.rsplit_once('-')) {
        return name.into();
    }
    let body = request.json();
    let name = body["name"].as_str().or(body["title"].as_str());
    name.unwrap_or(target.collection).into()
}

pub fn not_found() -> Response {
    Response::json(404, json!({"error": "no such object"}))
}

pub fn without(object: &Value, fields: &[&str]) -> Value {
    let mut rest = object.as_object().unwrap().clone();
    rest.retain(|field, _| !fields.contains(&field.as_str()));
    rest.into()
}

pub fn with(object: &Value, field: &str, value: Value) -> Value {
    let mut changed = object.clone();
    changed[field] = value;
    changed
}

impl Store {
    /// Carries out a request, and gives the body of its reply. None is a 404.
    pub fn serve(&mut self, request: &Request) -> Option<Value> {
        let Target { collection, id } = Target::of(request);
        let Some(id) = id else {
            return match request.method.as_str() {
                "POST" => Some(self.create(collection, request)),
                _ => Some(self.objects.values().cloned().collect()),
            };
        };
        match request.method.as_str() {
            "PUT" => self.update(collection, id, request.json()),
            "DELETE" => self.objects.remove(id),
            _ => self.objects.get(id).cloned(),
        }
    }

    fn create(&mut self, collection: &str, request: &Request) -> Value {
        let name = object_name(request);
        let count = self.counts.entry(name.clone()).or_default();
        *count += 1;
        let id = format!("{name}-{count}");
        let mut object = complete(collection, &id, 1, request.json());
        self.objects.insert(id.clone(), object.clone());
        for field in SHOWN_ONCE {
            object[field] = format!("{field} of {id}").into();
        }
        object
    }

    fn update(&mut self, collection: &str, id: &str, sent: Value) -> Option<Value> {
        let object = self.objects.get_mut(id)?;
        let serial = object["serial"].as_u64().unwrap_or(1) + 1;
        *object = complete(collection, id, serial, sent);
        Some(object.clone())
    }
}

/// Adds what the API itself puts in an object, and removes what it never tells.
fn complete(collection: &str, id: &str, serial: u64, sent: Value) -> Value {
    let mut object = without(&sent, &["encrypted", "secret"]);
    object["id"] = id.into();
    object["serial"] = serial.into();
    match collection {
        "notes" => {
            object["color"] = sent["color"].as_str().unwrap().to_lowercase().into();
            object["text"] = sent["text"].as_str().unwrap_or_default().into();
        }
        "disks" => object["status"] = "ready".into(),
        "boards" => {
            object["cover"]["serial"] = serial.into();
            for item in object["items"].as_array_mut().unwrap() {
                item["serial"] = serial.into();
            }
        }
        "clusters" => {
            object["leader"]["address"] = "10.0.0.1".into();
            object["workers"][0]["address"] = "10.0.0.2".into();
            object["spares"]["cold"]["address"] = "10.0.0.3".into();
        }
        "rosters" => {
            object["users"] = json!([{"name": "ann", "password": "CANARY-of-ann"}]);
            object["owner"] = json!({"name": "bob", "password": "CANARY-of-bob"});
        }
        _ => {}
    }
    object
}
