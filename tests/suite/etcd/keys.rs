use std::sync::atomic::{AtomicU32, Ordering};

use tfwasm_tests::mock::{Mock, Response};
use tfwasm_tests::{Client, example, json};

use super::server::Server;

fn key(name: &str, value: &str) -> String {
    format!("resource \"etcd_key\" \"a\" {{\n key = \"{name}\"\n {value}\n}}\n")
}

#[test]
fn a_key_is_created_updated_repaired_imported_replaced_and_destroyed() {
    for client in Client::BOTH.into_iter().chain(Client::OLD) {
        let etcd = Server::start();
        let tf = etcd.test(client);
        tf.apply(key("/café", r#"value = "one""#))
            .has("etcd_key.a.revision", 2);
        assert_eq!(etcd.ctl("get /café --print-value-only"), "one");
        tf.apply(key("/café", r#"value = """#))
            .updates("etcd_key.a")
            .has("etcd_key.a.value", "");

        etcd.ctl("put /café drifted");
        tf.replan().updates("etcd_key.a");
        tf.import("etcd_key.a", "/café")
            .has("etcd_key.a.value", "drifted");
        etcd.ctl("del /café");
        tf.apply(key("/café", r#"value = "two""#))
            .creates("etcd_key.a");

        tf.apply(key("/moved", r#"value = "two""#))
            .replaces("etcd_key.a");
        assert_eq!(etcd.ctl("get / --prefix"), "/moved\ntwo");
        tf.destroy();
        assert_eq!(etcd.ctl("get / --prefix"), "");
    }
}

#[test]
fn a_key_that_is_someone_elses_is_not_overwritten() {
    let etcd = Server::start();
    etcd.ctl("put /a theirs");
    let tf = etcd.test(Client::Terraform);
    tf.try_apply(key("/a", r#"value = "ours""#))
        .fails_at("key = ", "already exists")
        .lacks("etcd_key.a");
    assert_eq!(etcd.ctl("get /a --print-value-only"), "theirs");
    tf.try_import("etcd_key.a", "/missing")
        .fails_with("non-existent");
}

#[test]
fn bytes_that_are_not_text_are_kept_exactly() {
    let etcd = Server::start();
    let tf = etcd.test(Client::Terraform);
    tf.try_validate(key("/a", r#"value_base64 = "?""#))
        .fails_at("value_base64", "not base64");
    tf.try_validate(key("/a", "")).fails_with("value_base64");
    tf.apply(key("/a", r#"value_base64 = "dGV4dA==""#))
        .has("etcd_key.a.value", json!(null));
    tf.apply(key("/a", r#"value_base64 = "/wA=""#));
    assert_eq!(
        etcd.try_ctl("get /a --print-value-only").stdout,
        b"\xff\0\n"
    );
    tf.import("etcd_key.a", "/a")
        .has("etcd_key.a.value_base64", "/wA=")
        .has("etcd_key.a.value", json!(null));
}

#[test]
fn etcds_own_words_explain_a_refusal() {
    let etcd = Server::with(|_| "--max-request-bytes 1000");
    let tf = etcd.test(Client::Terraform);
    tf.try_apply(key("/a", r#"value = format("%2000s", "")"#))
        .fails_with("etcdserver: request is too large");
}

#[test]
fn data_sources_read_one_key_or_a_prefix_in_pages() {
    let etcd = Server::start();
    for name in ["/app", "/app/1", "/app/1/a", "/app/2", "/app/3", "/app0"] {
        etcd.ctl(&format!("put {name} of{name}"));
    }
    etcd.ctl(r#"put /app/4 "$(printf '\377')""#);
    etcd.ctl(r#"put "/app/$(printf '\377')" unnameable"#);
    for client in Client::BOTH {
        let tf = etcd.test(client);
        let ranges = etcd.calls("Range");
        let paged = "data \"etcd_keys\" \"a\" {\n prefix = \"/app/\"\n page_size = 2\n}";
        let values = json!({"/app/1": "of/app/1", "/app/1/a": "of/app/1/a", "/app/2": "of/app/2", "/app/3": "of/app/3"});
        let read = tf
            .config(paged)
            .run(&["apply", "-auto-approve", "-json"])
            .warns(r#""/app/\xff" is not text"#);
        read.has("data.etcd_keys.a.values", values)
            .has("data.etcd_keys.a.values_base64", json!({"/app/4": "/w=="}));
        assert_eq!(etcd.calls("Range") - ranges, 3);

        let read = tf.apply(
            r#"data "etcd_key" "one" { key = "/app0" }
               data "etcd_keys" "all" { prefix = "" }
               data "etcd_keys" "none" { prefix = "/none" }"#,
        );
        assert_eq!(
            read.value("data.etcd_keys.all.values")
                .as_object()
                .unwrap()
                .len(),
            6
        );
        read.has("data.etcd_key.one.value", "of/app0")
            .has("data.etcd_keys.none.values", json!({}));
        tf.try_plan(r#"data "etcd_key" "a" { key = "/none" }"#)
            .fails_with("Nothing was found");
    }
}

#[test]
fn later_pages_are_read_at_the_revision_of_the_first() {
    let next = AtomicU32::new(7);
    let keys = ["YQ==", "Yg==", "Yw=="];
    let busy = Mock::start(move |_| {
        let revision = next.fetch_add(1, Ordering::Relaxed);
        let header = json!({"revision": revision.to_string()});
        let key = keys[revision as usize - 7];
        Response::json(
            200,
            json!({"header": header, "kvs": [{"key": key}], "more": revision < 9}),
        )
    });
    let tf = Client::Terraform
        .test(example("etcd"))
        .env("ETCD_ENDPOINT", &busy.url);
    tf.config(r#"data "etcd_keys" "a" { prefix = "" }"#)
        .run(&["apply", "-auto-approve"])
        .has("data.etcd_keys.a.revision", 7);
    let asked = busy
        .requests()
        .iter()
        .map(|request| request.json()["revision"].take())
        .collect::<Vec<_>>();
    assert_eq!(asked, [json!(null), json!("7"), json!("7")]);
}

#[test]
fn a_page_that_is_too_large_for_an_older_gateway_is_split() {
    let gateway = Mock::start(|request| {
        if request.json()["limit"].as_u64() > Some(2) {
            let message = "grpc: received message larger than max (5000185 vs. 4194304)";
            return Response::json(429, json!({ "error": message, "message": message }));
        }
        let page = json!({ "header": { "revision": "2" }, "kvs": [{ "key": "YQ==" }] });
        Response::json(200, page)
    });
    Client::Terraform
        .test(example("etcd"))
        .env("ETCD_ENDPOINT", &gateway.url)
        .plan(r#"data "etcd_keys" "a" { prefix = "" }"#)
        .has("data.etcd_keys.a.values", json!({ "a": "" }));
}

#[test]
fn a_query_lists_keys_and_writes_configuration_that_imports_them_by_identity() {
    let etcd = Server::start();
    for name in ["/app/1", "/app/2", "/app/3", "/other"] {
        etcd.ctl(&format!("put {name} of{name}"));
    }
    let tf = etcd.test(Client::Terraform);
    let query = |more: &str| {
        let list = format!(
            "list \"etcd_key\" \"a\" {{\n provider = etcd\n {more}\n config {{ prefix = \"/app/\" }}\n}}"
        );
        tf.config("provider \"etcd\" {}")
            .write("keys.tfquery.hcl", list)
    };
    query("limit = 2")
        .run(&["query", "-no-color"])
        .succeeds()
        .prints("key=/app/2")
        .never_prints("/app/3");
    query("")
        .run(&["query", "-generate-config-out=found.tf"])
        .succeeds();
    let found = tf.read("found.tf").unwrap();
    assert!(
        found.contains("identity = {") && found.contains("of/app/3") && !found.contains("revision"),
        "{found}"
    );
    tf.apply("")
        .has("etcd_key.a_2.value", "of/app/3")
        .lacks("etcd_key.a_3");
    assert_eq!(
        tf.state()["resources"][0]["instances"][0]["identity"],
        json!({"key": "/app/1"})
    );
}
