//! The real aws provider, against moto on loopback.

use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;
use tfwasm_testing::Test;

use crate::{Client, daemon::Daemon, programs::tool, published};

pub struct Moto {
    url: String,
    _server: Daemon,
    _folder: TempDir,
}

impl Moto {
    pub fn start() -> Self {
        let folder = TempDir::new().unwrap();
        let (server, address) = Daemon::start(folder.path(), "Running on", |address| {
            let mut command = Command::new(tool("moto-5.2.7/bin/moto_server"));
            command.args(["-H", "127.0.0.1", "-p", &address.port().to_string()]);
            command
        });
        Self {
            url: format!("http://{address}"),
            _server: server,
            _folder: folder,
        }
    }

    /// A test in which the provider has false keys, and can reach nothing but this server.
    pub fn test(&self, client: Client) -> Test {
        client
            .test(published("aws", "6.46.0"))
            .env("AWS_ACCESS_KEY_ID", "test")
            .env("AWS_SECRET_ACCESS_KEY", "test")
            .env("AWS_CONFIG_FILE", "/dev/null")
            .env("AWS_SHARED_CREDENTIALS_FILE", "/dev/null")
            .env("AWS_EC2_METADATA_DISABLED", "true")
            .env("AWS_ENDPOINT_URL", &self.url)
    }

    /// Calls an API that speaks JSON, such as `Logs_20140328.DescribeLogGroups` of the service `logs`.
    pub fn json(&self, region: &str, service: &str, target: &str, body: Value) -> Value {
        let headers = [
            &format!("X-Amz-Target: {target}"),
            "Content-Type: application/x-amz-json-1.1",
        ];
        serde_json::from_str(&self.post(region, service, &headers, &body.to_string()))
            .unwrap_or_default()
    }

    /// Calls EC2, which takes a query and answers in XML.
    pub fn ec2(&self, query: &str) -> String {
        self.post(REGION, "ec2", &[], &format!("Version=2016-11-15&{query}"))
    }

    fn post(&self, region: &str, service: &str, headers: &[&str], body: &str) -> String {
        // moto checks no signature, but learns the service from it.
        let signature = format!(
            "Authorization: AWS4-HMAC-SHA256 Credential=test/20270101/{region}/{service}/aws4_request, \
             SignedHeaders=host, Signature=0"
        );
        let mut curl = Command::new("curl");
        curl.args([
            "--silent",
            "--fail-with-body",
            "--retry-all-errors",
            "--retry",
            "2",
            "--noproxy",
            "*",
        ]);
        for header in headers.iter().chain([&signature.as_str()]) {
            curl.args(["--header", header]);
        }
        let output = curl.args(["--data-raw", body, &self.url]).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    }
}

pub const REGION: &str = "us-east-1";

/// A provider block, which may have further lines such as an alias.
pub fn provider(region: &str, lines: &str) -> String {
    format!(
        r#"
        provider "aws" {{
          region                      = "{region}"
          skip_metadata_api_check     = true
          skip_credentials_validation = true
          skip_requesting_account_id  = true
          {lines}
        }}
        "#
    )
}
