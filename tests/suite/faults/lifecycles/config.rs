//! Random configurations of a few resources in the tutorial's style.

use std::collections::BTreeMap;

use fastrand::Rng;
use tfwasm_tests::{Value, json};

/// A resource type, of which a configuration has at most one resource, named `it`.
pub struct Kind {
    pub type_name: &'static str,
    pub collection: &'static str,
    /// Each attribute with the values that it may take.
    choices: fn() -> Value,
    /// The places, as JSON pointers, where a change replaces the object.
    fixed: &'static [&'static str],
}

pub const KINDS: [Kind; 4] = [
    Kind {
        type_name: "notes_note",
        collection: "notes",
        choices: || {
            json!({
                "title": ["plans", "ideas"],
                "text": ["milk", "tea", null],
                "color": ["red", "blue"],
            })
        },
        fixed: &["/title"],
    },
    Kind {
        type_name: "notes_account",
        collection: "accounts",
        choices: || {
            json!({
                "name": ["ann", "bob"],
                "region": ["eu", "us"],
                "role": ["editor", "viewer"],
                "quota": [0, 1, 200],
                "comment": ["new", "old", null],
                "storage": [
                    {"zone": "a", "gigabytes": 1},
                    {"zone": "a", "gigabytes": 2},
                    {"zone": "b", "gigabytes": 2},
                    null,
                ],
            })
        },
        fixed: &["/region", "/storage/zone"],
    },
    Kind {
        type_name: "notes_grant",
        collection: "grants",
        choices: || {
            json!({
                "name": ["audit"],
                "scope": ["read", "write"],
                "days": [0, 7],
                "renewable": [true],
                "hosts": [[], ["a", "b"]],
                "reason": ["asked", null],
            })
        },
        fixed: &["/scope", "/days", "/hosts", "/reason"],
    },
    Kind {
        type_name: "notes_disk",
        collection: "disks",
        choices: || json!({"bytes": [512, 1024]}),
        fixed: &["/bytes"],
    },
];

impl Kind {
    /// Whether an object of the API has to be replaced to become what is configured.
    pub fn needs_replacement(&self, object: &Value, configured: &Value) -> bool {
        self.fixed.iter().any(|place| {
            let [held, wanted] = [object, configured].map(|it| it.pointer(place));
            held.unwrap_or(&Value::Null) != wanted.unwrap_or(&Value::Null)
        })
    }

    /// Gives each attribute a new random value, one time in `rarity`.
    fn choose(&self, rng: &mut Rng, resource: &mut Value, rarity: u8) {
        for (attribute, values) in (self.choices)().as_object().unwrap() {
            if rng.u8(..rarity) == 0 {
                resource[attribute] = rng.choice(values.as_array().unwrap()).unwrap().clone();
            }
        }
    }
}

/// The attributes of each resource, by its type's name.
#[derive(Clone, Debug, Default)]
pub struct Config(pub BTreeMap<&'static str, Value>);

impl Config {
    /// Adds the resources that are missing, and edits or removes some of the others.
    pub fn edit(&mut self, rng: &mut Rng) {
        for kind in &KINDS {
            match self.0.get_mut(kind.type_name) {
                None => kind.choose(rng, self.0.entry(kind.type_name).or_default(), 1),
                Some(_) if rng.u8(..10) == 0 => drop(self.0.remove(kind.type_name)),
                Some(resource) => kind.choose(rng, resource, 3),
            }
        }
    }

    pub fn to_hcl(&self) -> String {
        let mut text = String::new();
        for (type_name, resource) in &self.0 {
            text += &format!("resource {type_name:?} \"it\" {{\n");
            for (attribute, value) in resource.as_object().unwrap() {
                text += &format!("{attribute} = {value}\n");
            }
            text += "}\n";
        }
        text
    }
}
