//! The API behind `acme_vm`. A name can exist only once.

use serde_json::Value;
use std::collections::BTreeMap;
use tfwasm_tests::{json, mock::Request};

#[derive(Default)]
pub struct Vms {
    pub by_id: BTreeMap<String, Value>,
    made: usize,
}

impl Vms {
    /// Carries out a request, and gives the status and body of the reply.
    pub fn serve(&mut self, request: &Request) -> (u16, Value) {
        let body = request.json();
        let id = request.path.trim_start_matches("/vms/");
        match (request.method.as_str(), self.by_id.get(id).cloned()) {
            ("POST", _) if self.by_id.values().any(|vm| vm["name"] == body["name"]) => {
                (409, json!({ "error": "that name is taken" }))
            }
            ("POST", _) => {
                self.made += 1;
                let id = format!("vm-{}", self.made);
                let vm = json!({ "id": id, "name": body["name"], "size": body["size"], "address": format!("{id}.acme") });
                (201, self.by_id.entry(id).or_insert(vm).clone())
            }
            (_, None) => (404, json!({ "error": "there is no such machine" })),
            ("DELETE", Some(vm)) => (200, self.by_id.remove(id).unwrap_or(vm)),
            ("PUT", Some(mut vm)) => {
                vm["size"] = body["size"].clone();
                self.by_id.insert(id.into(), vm.clone());
                (200, vm)
            }
            (_, Some(vm)) => (200, vm),
        }
    }
}
