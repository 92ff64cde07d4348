//! Our `.proto`, judged by the descriptors in HashiCorp's terraform-plugin-go.
//!
//! The tests' gRPC client shares our `.proto`, so it could never notice a wrong number or type.

use std::io::{Seek, Write};
use std::process::Command;

use tfwasm_protocol::wire::DESCRIPTORS;
use tfwasm_tests::root;

/// Each difference that is meant, under a comment that says why.
const EXPECTED: &str = include_str!("proto-differences.txt");

#[test]
fn every_method_field_and_enum_agrees_with_terraform_plugin_go() {
    let mut descriptors = tempfile::tempfile().unwrap();
    descriptors.write_all(DESCRIPTORS).unwrap();
    descriptors.rewind().unwrap();
    let output = Command::new("go")
        .args(["run", "-buildvcs=false", "-trimpath", "./compare-proto"])
        .current_dir(root().join("tests/go-peer"))
        .stdin(descriptors)
        .output()
        .expect("go is missing: install Go 1.27 or later");
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );

    let found = String::from_utf8(output.stdout).unwrap();
    let mut expected: Vec<_> = EXPECTED
        .lines()
        .filter(|line| !line.is_empty() && !line.starts_with('#'))
        .collect();
    expected.sort_unstable();
    assert!(
        found.lines().eq(expected),
        "the differences are now:\n{found}"
    );
}
