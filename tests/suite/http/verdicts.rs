//! Replies that do not mean what their status says: from gateways, sign-in pages and slow replicas.

use super::*;
use std::sync::{
    Arc, Mutex,
    atomic::{AtomicUsize, Ordering::SeqCst},
};
use tfwasm_tests::{manifest, mock::Request};

const NOTE: &str = "web_note.it";
const PAGE: &str = "<html><head><title>Not Found</title></head><body>nginx</body></html>";
const DESTROY: [&str; 4] = ["destroy", "-auto-approve", "-json", "-refresh=false"];

fn note(api: &Mock, settings: &str, text: &str) -> String {
    provider(&api.url, settings) + &format!("resource \"web_note\" \"it\" {{ text = \"{text}\" }}")
}

fn the_note() -> Response {
    Response::json(200, json!({ "id": "19", "text": "a" }))
}

fn redirect(status: u16, location: &str) -> Response {
    Response::new(status, "").header("location", location)
}

type Handler = Box<dyn Fn(&Request) -> Response + Send>;

/// An API whose behaviour a test can change.
struct Moody {
    api: Mock,
    handler: Arc<Mutex<Handler>>,
}

impl Moody {
    fn start(first: impl Fn(&Request) -> Response + Send + 'static) -> Self {
        let handler: Arc<Mutex<Handler>> = Arc::new(Mutex::new(Box::new(first)));
        let current = handler.clone();
        let api = Mock::start(move |request| current.lock().unwrap()(request));
        Self { api, handler }
    }

    fn answers(&self, handler: impl Fn(&Request) -> Response + Send + 'static) {
        *self.handler.lock().unwrap() = Box::new(handler);
        self.api.take_requests();
    }
}

fn with_a_note(client: Client) -> (Test, Moody) {
    let tf = client.test(guest("web"));
    let moody = Moody::start(|_| the_note());
    tf.config(note(&moody.api, "", "a")).run(&APPLY).succeeds();
    (tf, moody)
}

#[test]
fn a_gateways_404_is_not_gone() {
    for client in Client::BOTH {
        let (tf, moody) = with_a_note(client);
        moody.answers(|_| Response::new(404, PAGE).header("content-type", "text/html"));
        for command in [&APPLY[..], &DESTROY] {
            tf.run(command)
                .fails_with("a web page with status 404")
                .has("web_note.it.id", "19");
        }
        moody.answers(|_| Response::new(410, format!("\r\n<!DOCTYPE html>{PAGE}")));
        tf.run(&DESTROY).fails_with("a web page with status 410");

        tf.config(note(&moody.api, "html = true", "a"));
        tf.run(&DESTROY).succeeds().lacks(NOTE);
    }
}

#[test]
fn a_delete_answered_200_with_an_error_or_a_page_counts_only_if_the_object_is_gone() {
    let (tf, moody) = with_a_note(Client::Terraform);
    for (body, told) in [(r#"{"error": "busy"}"#, "busy"), (PAGE, "a web page")] {
        moody.answers(move |request| match request.method.as_str() {
            "DELETE" => Response::new(200, body),
            _ => the_note(),
        });
        tf.run(&DESTROY)
            .fails_with("still exists")
            .fails_with(told)
            .has("web_note.it.id", "19");
    }
    moody.answers(|request| match request.method.as_str() {
        "DELETE" => Response::new(200, "<html>Deleted</html>"),
        _ => Response::new(404, ""),
    });
    tf.run(&DESTROY).succeeds().lacks(NOTE);
}

#[test]
fn an_apis_own_404_is_gone_however_it_is_labelled() {
    let (tf, moody) = with_a_note(Client::Terraform);
    for body in ["", r#"{"error": "no such note"}"#] {
        moody.answers(move |_| {
            let response = Response::new(404, body).header("content-type", "text/html");
            response.header("tfwasm-verdict", "from a server")
        });
        tf.replan().creates(NOTE);
    }
}

#[test]
fn a_data_source_sees_a_pages_status_but_does_not_take_it_for_absence() {
    let api = Mock::start(|request| match request.path.as_str() {
        "/moved" => redirect(302, "/page"),
        "/page" => Response::new(200, PAGE),
        _ => Response::new(404, PAGE),
    });
    let [status, found, moved] = probe(&web(), &api.url, "", ["status /", "find /", "GET /moved"]);
    assert_eq!([status, moved], ["404", PAGE]);
    assert_failed(&found, "does not seem to come from the API");
}

#[test]
fn a_sign_in_page_is_no_success() {
    let (tf, moody) = with_a_note(Client::Terraform);
    let behind = |status: u16, place: &'static str, body: &'static str| {
        moody.answers(move |request| match request.path.as_str() {
            "/notes/19" => redirect(status, place),
            _ => Response::new(200, body),
        });
    };
    let fails = |command: &[&str]| {
        tf.run(command)
            .fails_with("sign-in page")
            .has("web_note.it.id", "19")
            .has("web_note.it.text", "a");
    };
    for (status, place, body) in [
        (303, "/portal?next=19", PAGE),
        (303, "/portal", "Please log in"),
        (303, "/users/sign_in", "{}"),
        (307, "/portal", PAGE),
    ] {
        behind(status, place, body);
        fails(&DESTROY);
    }
    behind(302, "/portal", PAGE);
    fails(&APPLY);
    behind(303, "/portal", PAGE);
    tf.config(note(&moody.api, "", "b"));
    fails(&[&APPLY[..], &["-refresh=false"]].concat());

    behind(303, "/notes", "[]");
    tf.run(&DESTROY).succeeds().lacks(NOTE);
}

#[test]
fn a_301_or_302_repeats_no_write() {
    let (tf, moody) = with_a_note(Client::Terraform);
    for status in [301, 302] {
        moody.answers(move |_| redirect(status, "/notes"));
        tf.run(&DESTROY)
            .fails_with("redirected to /notes")
            .has("web_note.it.id", "19");
        assert_eq!(requests(&moody.api), ["DELETE /notes/19"]);
    }
}

#[test]
fn a_component_that_is_already_built_is_guarded_too() {
    let thing = json!({ "id": "t1", "name": "one", "color": "red", "status": "ready" });
    let moody = Moody::start(move |_| Response::json(200, thing.clone()));
    let tf = Client::Terraform.test(manifest(
        r#"provider = { address = "example.com/demo/quirks", version = "0.1.0" }
           [[guest]]
           source = "$ROOT/tests/fixtures/0.1.0/quirks.wasm"
           allow.http = ["${provider.endpoint}"]"#,
    ));
    tf.write(
        "terraform.tfstate",
        include_str!("../../fixtures/0.1.0/state.json"),
    );
    tf.config(format!(
        "provider \"quirks\" {{ endpoint = \"{}\" }}",
        moody.api.url
    ));

    moody.answers(|_| Response::new(404, PAGE));
    tf.run(&DESTROY).fails_with("a web page with status 404");
    moody.answers(|request| match request.method.as_str() {
        "DELETE" => redirect(303, "/login"),
        _ => Response::new(200, ""),
    });
    tf.run(&DESTROY)
        .fails_with("sign-in page")
        .has("quirks_thing.it.id", "t1");
}

#[test]
fn the_get_after_a_303_is_retried_and_the_post_is_not() {
    let gets = AtomicUsize::new(0);
    let api = Mock::start(move |request| {
        if request.method == "POST" {
            return redirect(303, "/notes/19");
        }
        match gets.fetch_add(1, SeqCst) {
            0 => Response::new(503, "busy"),
            1 => Response::new(404, ""),
            2 => Response::hang_up(),
            _ => the_note(),
        }
    });
    let outcome = web().config(note(&api, "", "a")).run(&APPLY);
    outcome.succeeds().has("web_note.it.id", "19");
    let get = "GET /notes/19";
    assert_eq!(requests(&api), ["POST /notes", get, get, get, get]);
}

#[test]
fn an_object_that_cannot_be_fetched_is_named_and_kept() {
    let moody = Moody::start(|request| match request.method.as_str() {
        "POST" => redirect(303, "/notes/19"),
        _ => Response::new(503, "busy"),
    });
    let tf = web();
    let url = &moody.api.url;
    tf.config(note(&moody.api, "", "a"))
        .run(&APPLY)
        .fails_with(&format!("What it made is at {url}/notes/19"))
        .fails_with("status 503")
        .has("web_note.it.id", "19");
    moody.answers(|_| the_note());
    tf.run(&DESTROY).succeeds();
    assert_eq!(requests(&moody.api), ["DELETE /notes/19"]);

    moody.answers(|_| redirect(201, "/notes/19"));
    let outcome = tf.run(&APPLY);
    assert!(!outcome.status.success());
    outcome.has("web_note.it.id", "19");
    tf.run(&DESTROY).succeeds();

    // A job's number is not the note's.
    moody.answers(|request| match request.method.as_str() {
        "POST" => redirect(303, "/jobs/7"),
        _ => Response::new(403, "no"),
    });
    tf.run(&APPLY)
        .fails_with(&format!("{url}/jobs/7"))
        .lacks(NOTE);
}

#[test]
fn the_id_in_a_location_is_kept_whatever_the_api_calls_it() {
    let api = Mock::start(|_| redirect(201, "/tickets/19"));
    let config = provider(&api.url, "") + r#"resource "web_ticket" "it" {}"#;
    let tf = web();
    let outcome = tf.config(config).run(&APPLY);
    assert!(!outcome.status.success());
    outcome.has("web_ticket.it.id", "19");
}

const DISK: &str = r#"resource "web_disk" "it" { bytes = 1 }"#;

fn disks_that_appear_after(misses: usize) -> Mock {
    let gets = AtomicUsize::new(0);
    Mock::start(move |request| {
        let disk = |status| json!({ "id": "d1", "bytes": 1, "status": status });
        if request.method == "POST" {
            Response::json(201, disk("pending"))
        } else if gets.fetch_add(1, SeqCst) < misses {
            Response::json(404, json!({ "error": "no such disk" }))
        } else {
            Response::json(200, disk("ready"))
        }
    })
}

#[test]
fn a_404_just_after_a_create_is_asked_again() {
    for client in Client::BOTH {
        let api = disks_that_appear_after(2);
        let tf = client.test(guest("web"));
        tf.apply(provider(&api.url, "") + DISK)
            .has("web_disk.it.status", "ready");
        let posts = requests(&api)
            .into_iter()
            .filter(|line| line == "POST /disks");
        assert_eq!(posts.count(), 1);
    }
}

#[test]
fn the_wait_for_a_new_object_ends_by_itself_or_on_a_stop() {
    let api = disks_that_appear_after(usize::MAX);
    let tf = web();
    tf.config(provider(&api.url, "") + DISK)
        .run(&APPLY)
        .fails_with("no such disk")
        .has("web_disk.it.id", "d1");
    let patient = api.take_requests().len();

    let tf = web();
    let running = tf.config(provider(&api.url, "") + DISK).spawn(&APPLY);
    api.wait_until(|requests| requests.len() >= 2);
    running.interrupt();
    running.wait().has("web_disk.it.id", "d1");
    assert!(api.requests().len() < patient);
}
