//! Certificates and tokens.

use tfwasm_tests::Client;
use tfwasm_tests::gitea_server::Server;

fn organization(settings: &str) -> String {
    format!(
        r#"provider "gitea" {{
             {settings}
           }}
           resource "gitea_organization" "a" {{ name = "acme" }}"#
    )
}

#[test]
fn a_private_certificate_needs_its_authority_or_insecure_and_a_program_can_give_the_token() {
    let gitea = Server::start("https");
    for client in Client::BOTH {
        let tf = gitea.test(client);
        tf.try_apply(organization(""))
            .fails_with("certificate")
            .lacks("gitea_organization.a");
        tf.apply(organization("insecure = true"))
            .creates("gitea_organization.a");

        let tf = tf.env("GITEA_TOKEN", "outdated").env("TF_LOG", "trace");
        tf.write("token", format!("{}\n", gitea.token));
        let settings = "ca = file(\"ca.pem\")\n token_command = [\"cat\", \"token\"]";
        tf.config(organization(settings))
            .destroy()
            .deletes("gitea_organization.a")
            .prints("/api/v1/orgs/acme")
            .never_prints(&gitea.token);
    }
}
