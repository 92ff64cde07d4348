//! A provider that is not called for longer than the client's gRPC library keeps an idle connection.

use super::*;
use tfwasm_tests::{Client, Provider};

const RESOURCES: &str = r#"
resource "catalog_note" "first" { text = "first" }
resource "terraform_data" "slow" {
  input = catalog_note.first.id
  provisioner "local-exec" { command = "sleep 1860" }
}
resource "catalog_note" "last" {
  text       = "last"
  depends_on = [terraform_data.slow]
}"#;

const APPLY: &[&str] = &["apply", "-auto-approve", "-no-color"];

fn applies_both_notes(tf: &Test, apply: impl FnOnce() -> Command) {
    let api = serve::notes_api();
    tf.config(format!(
        "provider \"catalog\" {{ endpoint = {:?} }}{RESOURCES}",
        api.url
    ));
    apply().succeeds();
    let requests = api.requests();
    let creates = requests.iter().filter(|request| request.method == "POST");
    assert_eq!(creates.count(), 2);
}

#[test]
#[ignore = "takes 31 minutes; `tests/slow long_wait` runs it"]
fn a_provider_is_still_there_and_configured_after_31_minutes() {
    let folder = &Folder::of(CATALOG);
    std::thread::scope(|scope| {
        for client in Client::BOTH {
            scope.spawn(move || {
                let tf = client.test(Provider::install_with(tfwasm(), folder.root()));
                applies_both_notes(&tf, || tf.command(APPLY));
            });
            scope.spawn(move || {
                let tf = client.test_without_provider();
                require(&tf, &["catalog"]);
                let mut run = tfwasm_in(root(), &["run"]);
                run.arg(folder.root()).arg("--");
                applies_both_notes(&tf, || wrapping(run, &tf.command(APPLY)));
            });
        }
    });
}
