//! An API on loopback whose answers a test can spoil.

use std::sync::{Arc, Mutex};

use tfwasm_tests::Value;
use tfwasm_tests::mock::{Mock, Request, Response};

use super::store::{Store, not_found, object_name};

pub struct Api {
    mock: Mock,
    server: Arc<Mutex<Server>>,
}

#[derive(Default)]
struct Server {
    store: Store,
    habits: Vec<Habit>,
}

/// Another answer to one method on the objects of one name. The request is carried out all the same.
struct Habit {
    method: &'static str,
    name: String,
    times_left: usize,
    answer: Box<dyn Fn(&Value) -> Response + Send>,
}

impl Server {
    fn answer(&mut self, request: &Request) -> Response {
        let Some(object) = self.store.serve(request) else {
            return not_found();
        };
        let name = object_name(request);
        for habit in &mut self.habits {
            if habit.method == request.method && habit.name == name && habit.times_left > 0 {
                habit.times_left -= 1;
                return (habit.answer)(&object);
            }
        }
        Response::json(200, object)
    }
}

impl Api {
    pub fn start() -> Self {
        let server = Arc::new(Mutex::new(Server::default()));
        let shared = server.clone();
        let mock = Mock::start(move |request| shared.lock().unwrap().answer(request));
        Self { mock, server }
    }

    pub fn url(&self) -> &str {
        &self.mock.url
    }

    /// From now on, answers with what the function makes of the proper reply.
    pub fn answer(
        &self,
        method: &'static str,
        name: &str,
        answer: impl Fn(&Value) -> Response + Send + 'static,
    ) {
        self.answer_times(usize::MAX, method, name, answer);
    }

    pub fn answer_times(
        &self,
        times: usize,
        method: &'static str,
        name: &str,
        answer: impl Fn(&Value) -> Response + Send + 'static,
    ) {
        self.server.lock().unwrap().habits.push(Habit {
            method,
            name: name.into(),
            times_left: times,
            answer: Box::new(answer),
        });
    }

    /// From now on, answers 200 with this version of the proper reply.
    pub fn alter(
        &self,
        method: &'static str,
        name: &str,
        alter: impl Fn(&Value) -> Value + Send + 'static,
    ) {
        self.answer(method, name, move |reply| Response::json(200, alter(reply)));
    }

    /// Drops every habit.
    pub fn behave(&self) {
        self.server.lock().unwrap().habits.clear();
    }

    pub fn ids(&self) -> Vec<String> {
        let server = self.server.lock().unwrap();
        server.store.objects.keys().cloned().collect()
    }

    pub fn object(&self, id: &str) -> Value {
        self.server.lock().unwrap().store.objects[id].clone()
    }

    /// Sets one field as someone else would, and makes the object if there is none.
    pub fn set(&self, id: &str, field: &str, value: impl Into<Value>) {
        let mut server = self.server.lock().unwrap();
        let object = server.store.objects.entry(id.into()).or_default();
        object["id"] = id.into();
        object[field] = value.into();
    }

    pub fn remove(&self, id: &str) {
        self.server.lock().unwrap().store.objects.remove(id);
    }

    /// The requests other than GET since this was last asked, sorted: `PUT /notes/a-1`.
    pub fn take_writes(&self) -> Vec<String> {
        let mut writes = Vec::new();
        for request in self.mock.take_requests() {
            if request.method != "GET" {
                writes.push(format!("{} {}", request.method, request.path));
            }
        }
        writes.sort();
        writes
    }
}
