//! The `quirks` example and its twins against an API with its habits.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use serde_json::Value;
use tfwasm_tests::mock::{Mock, Request, Response};
use tfwasm_tests::{Client, Language, Outcome, Test, json};

const THING: &str = "quirks_thing.it";
const COLORS: [(&str, [&str; 2]); 2] =
    [("red", ["crimson", "scarlet"]), ("blue", ["navy", "azure"])];

#[derive(Default)]
struct Things {
    all: BTreeMap<String, Value>,
    created: usize,
}

impl Things {
    fn answer(&mut self, request: &Request) -> Response {
        if request.header("authorization") != Some("Bearer open-sesame") {
            return Response::json(401, json!({"error": "who are you?"}));
        }
        if request.json()["name"] == "taken" {
            return Response::json(409, json!({"error": "that name is taken"}));
        }
        let id = request.path.trim_start_matches("/things/");
        match (request.method.as_str(), self.all.get_mut(id)) {
            ("POST", _) => Response::json(201, self.create(request.json())),
            (_, None) => Response::json(404, json!({"error": "no such thing"})),
            ("GET", Some(thing)) => Response::json(200, thing.clone()),
            ("PUT", Some(thing)) => {
                *thing = stored(id, request.json());
                Response::json(200, thing.clone())
            }
            _ => {
                self.all.remove(id);
                Response::new(204, "")
            }
        }
    }

    fn create(&mut self, mut sent: Value) -> Value {
        self.created += 1;
        let id = format!("t{}", self.created);
        let keys = sent["api_keys"].as_array_mut().unwrap();
        keys.push(key("system", "audit"));
        let mut thing = stored(&id, sent);
        self.all.insert(id, thing.clone());
        thing["status"] = json!("pending");
        thing
    }
}

fn stored(id: &str, sent: Value) -> Value {
    let mut thing = json!({"id": id, "status": "ready", "color_aliases": [], "description": "", "weight": 0, "labels": []});
    thing
        .as_object_mut()
        .unwrap()
        .extend(sent.as_object().unwrap().clone());
    thing["api_keys"].as_array_mut().unwrap().reverse();
    let is_named = |(name, aliases): &&(&str, [&str; 2])| {
        aliases.iter().chain([name]).any(|it| thing["color"] == *it)
    };
    if let Some((name, aliases)) = COLORS.iter().find(is_named) {
        thing["color"] = json!(name);
        thing["color_aliases"] = json!(aliases);
    }
    thing
}

fn key(id: &str, role: &str) -> Value {
    json!({"api_key_id": id, "role_names": [role]})
}

fn block(id: &str, role: &str) -> String {
    format!("api_keys {{\napi_key_id = {id:?}\nrole_names = [{role:?}]\n}}\n")
}

struct Quirks {
    tf: Test,
    api: Mock,
    things: Arc<Mutex<Things>>,
}

impl Quirks {
    fn new(language: Language, client: Client) -> Self {
        println!("{language:?} under {client:?}");
        let things = Arc::new(Mutex::new(Things::default()));
        let served = things.clone();
        let api = Mock::start(move |request| served.lock().unwrap().answer(request));
        let tf = client.test(language.example("quirks"));
        Self { tf, api, things }
    }

    /// In each language, under each client.
    fn everywhere() -> impl Iterator<Item = Self> {
        let under_both = |language| {
            Client::BOTH
                .into_iter()
                .map(move |client| Self::new(language, client))
        };
        Language::ALL.into_iter().flat_map(under_both)
    }

    fn named(&self, name: &str, body: &str) -> String {
        let provider = format!(
            "provider \"quirks\" {{\nendpoint = {:?}\ntoken = \"open-sesame\"\n}}\n",
            self.api.url
        );
        format!("{provider}resource \"quirks_thing\" \"it\" {{\nname = {name:?}\n{body}\n}}\n")
    }

    fn apply(&self, body: &str) -> Outcome {
        self.tf.apply(self.named("one", body))
    }

    fn plan(&self, body: &str) -> Outcome {
        self.tf.plan(self.named("one", body))
    }

    /// Changes the first thing behind the client's back.
    fn tamper(&self, changes: Value) {
        let mut things = self.things.lock().unwrap();
        things
            .all
            .get_mut("t1")
            .unwrap()
            .as_object_mut()
            .unwrap()
            .extend(changes.as_object().unwrap().clone());
    }

    fn writes(&self) -> Vec<Request> {
        self.api
            .take_requests()
            .into_iter()
            .filter(|request| request.method != "GET")
            .collect()
    }
}

#[test]
fn a_thing_is_created_imported_replaced_and_found_gone() {
    for q in Quirks::everywhere() {
        q.apply("").has("quirks_thing.it.id", "t1");
        let methods: Vec<_> = q
            .api
            .take_requests()
            .into_iter()
            .map(|request| request.method)
            .collect();
        assert_eq!(
            methods,
            ["POST", "GET", "GET"],
            "create waits until it is ready, and the second plan reads"
        );
        q.tf.import(THING, "t1").has("quirks_thing.it.name", "one");
        q.tf.replan().changes_nothing();
        q.tf.apply(q.named("two", ""))
            .replaces(THING)
            .has("quirks_thing.it.id", "t2");
        assert_eq!(
            q.things.lock().unwrap().all.remove("t2").unwrap()["name"],
            "two"
        );
        assert!(q.things.lock().unwrap().all.is_empty());
        q.tf.plan(q.named("two", "")).creates(THING);
        q.tf.try_apply(q.named("taken", ""))
            .fails_with("that name is taken");
    }
}

#[test]
fn a_color_keeps_the_users_spelling_and_real_drift_shows() {
    for q in Quirks::everywhere() {
        q.apply(r#"color = "crimson""#)
            .has("quirks_thing.it.color", "crimson");
        assert!(
            !q.tf.state()["resources"][0]["instances"][0]["attributes"]
                .to_string()
                .contains("scarlet")
        );
        q.plan(r#"color = "scarlet""#).changes_nothing();
        q.plan(r#"color = "red""#).changes_nothing();
        q.apply(r#"color = "navy""#)
            .updates(THING)
            .has("quirks_thing.it.color", "navy");
        q.tamper(json!({"color": "red", "color_aliases": ["crimson"]}));
        let drifted = q.tf.replan().sees_drift(THING).updates(THING);
        assert_eq!(
            drifted.document()["resource_changes"][0]["change"]["before"]["color"],
            "red"
        );
    }
}

#[test]
fn null_and_empty_are_kept_as_written_and_an_edit_between_them_writes_nothing() {
    let empty = "description = \"\"\nweight = 0\nlabels = []";
    let forms = |outcome: Outcome| {
        json!(
            ["description", "weight", "labels"]
                .map(|name| outcome.value(&format!("{THING}.{name}")))
        )
    };
    for q in Quirks::everywhere() {
        assert_eq!(forms(q.apply("")), json!([null, null, null]));
        q.writes();
        assert_eq!(forms(q.apply(empty).updates(THING)), json!(["", 0, []]));
        assert_eq!(forms(q.apply("").updates(THING)), json!([null, null, null]));
        assert_eq!(q.writes().len(), 0);
        q.tamper(json!({"weight": 3, "labels": ["stray"]}));
        assert_eq!(forms(q.apply(empty).sees_drift(THING)), json!(["", 0, []]));
        assert_eq!(q.writes().len(), 1);
    }
}

#[test]
fn the_user_sees_only_their_own_keys_and_a_put_deletes_nobody_elses() {
    for q in Quirks::everywhere() {
        let both = block("a", "read") + &block("b", "read");
        q.apply(&both)
            .has(
                "quirks_thing.it.api_keys",
                json!([key("a", "read"), key("b", "read")]),
            )
            .has(
                "quirks_thing.it.server_api_keys",
                json!([key("system", "audit")]),
            );
        for drifted in [
            json!([key("a", "admin"), key("b", "read")]),
            json!([key("b", "read")]),
        ] {
            q.tamper(json!({"api_keys": drifted}));
            q.tf.replan().sees_drift(THING).updates(THING);
        }

        // Someone adds a key between the plan and its apply.
        q.tamper(json!({"api_keys": [key("a", "read"), key("b", "read"), key("system", "audit")]}));
        q.tf.config(q.named("one", &block("a", "write")))
            .run(&["plan", "-out=saved"])
            .succeeds();
        q.tamper(
            json!({"api_keys": [key("a", "read"), key("b", "read"), key("system", "audit"), key("late", "read")]}),
        );
        q.tf.run(&["apply", "saved"])
            .succeeds()
            .has("quirks_thing.it.api_keys", json!([key("a", "write")]))
            .has(
                "quirks_thing.it.server_api_keys",
                json!([key("late", "read"), key("system", "audit")]),
            );
        q.tf.replan().changes_nothing();

        let imported =
            q.tf.import(THING, "t1")
                .has("quirks_thing.it.api_keys", json!([]));
        assert_eq!(
            imported
                .value("quirks_thing.it.server_api_keys")
                .as_array()
                .unwrap()
                .len(),
            3
        );
        q.apply(&block("a", "write")).has(
            "quirks_thing.it.server_api_keys",
            json!([key("late", "read"), key("system", "audit")]),
        );
    }
}

#[test]
fn the_data_source_gives_all_keys_and_null_for_the_empty_forms() {
    for q in Quirks::everywhere() {
        let thing = q.named(
            "one",
            &format!("color = \"crimson\"\nweight = 0\n{}", block("a", "read")),
        );
        let expected = json!({
            "id": "t1", "name": "one", "color": "red", "description": null, "weight": null, "labels": null,
            "api_keys": [key("a", "read"), key("system", "audit")],
        });
        q.tf.apply(thing + r#"data "quirks_thing" "it" { id = quirks_thing.it.id }"#)
            .has("data.quirks_thing.it", expected);
    }
}

#[test]
fn each_language_reads_the_state_of_the_others_with_an_empty_plan() {
    let body = format!(
        "color = \"crimson\"\nweight = 9007199254740993\nlabels = []\n{}",
        block("a", "read")
    );
    for (writer, client) in Language::ALL
        .into_iter()
        .zip(Client::BOTH.into_iter().cycle())
    {
        let q = Quirks::new(writer, client);
        q.apply(&body);
        for reader in Language::ALL.into_iter().filter(|reader| *reader != writer) {
            let tf = client.test(reader.example("quirks"));
            tf.write("terraform.tfstate", q.tf.state().to_string());
            // The other alias is known only from the writer's private data.
            let config = q.named("one", &body.replace("crimson", "scarlet"));
            tf.config(&config)
                .run(&["plan", "-refresh=false", "-detailed-exitcode"])
                .succeeds();
            tf.plan(&config)
                .changes_nothing()
                .has("quirks_thing.it.weight", 9007199254740993u64);
        }
    }
}
