//! What a build says of a file that cannot be a component, and what a component exports.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;
use std::process::Command;

use flate2::read::GzDecoder;
use tfwasm_tests::{Language, tfwasm};
use wasmtime_environ::wasmparser;

/// Builds one file among the test guests of its language, and gives what went wrong.
fn complaint(language: Language, file: &str, source: &str) -> String {
    let project = language.guests();
    let folder = project.join("target/faulty");
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join(file), source).unwrap();
    let output = Command::new(tfwasm())
        .arg("inspect")
        .arg(folder.join(file))
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(1));
    String::from_utf8(output.stderr).unwrap()
}

#[track_caller]
fn assert_says(complaint: &str, words: &[&str]) {
    assert!(
        words.iter().all(|word| complaint.contains(word)),
        "{complaint}"
    );
}

#[test]
fn a_dependency_with_native_code_is_named() {
    let source = "import rpds\nfrom tfwasm import Provider\nprovider = Provider()";
    assert_says(
        &complaint(Language::Python, "native.py", source),
        &["rpds-py has native code"],
    );
    let source = r#"import "../../node_modules/esbuild/lib/main.js";"#;
    assert_says(
        &complaint(Language::TypeScript, "native.ts", source),
        &["esbuild needs Node.js's own native \"child_process\""],
    );
}

#[test]
fn a_mistake_in_a_file_is_shown_at_its_place() {
    let source = "from tfwasm import Model, Provider\nprovider = Provider()\nclass Odd(Model):\n    when: bytes";
    assert_says(
        &complaint(Language::Python, "odd_type.py", source),
        &["Odd.when", "no type for <class 'bytes'>"],
    );
    assert_says(
        &complaint(Language::Python, "raises.py", "\n1 / 0"),
        &["raises.py\", line 2", "ZeroDivisionError"],
    );
    assert_says(
        &complaint(Language::Python, "empty.py", ""),
        &["must hold one `Provider`"],
    );
    assert_says(
        &complaint(
            Language::TypeScript,
            "throws.ts",
            "export default 1;\nthrow Error('no');",
        ),
        &["throws.ts:2"],
    );
    assert_says(
        &complaint(Language::TypeScript, "empty.ts", "export default 1;"),
        &["must come from `provider`"],
    );
}

fn unzipped(path: &Path) -> Vec<u8> {
    let mut wasm = Vec::new();
    let mut decoder = GzDecoder::new(File::open(path).unwrap());
    decoder.read_to_end(&mut wasm).unwrap();
    wasm
}

#[test]
fn a_guest_exports_only_the_interfaces_that_it_has() {
    for language in Language::SCRIPTS {
        let without_hooks = language.example("quirks");
        for (provider, has_hooks) in [(without_hooks, false), (language.guest("tour"), true)] {
            let files = walkdir::WalkDir::new(provider.package())
                .into_iter()
                .flatten();
            let components = files.filter(|file| file.file_name() == "component.wasm.gz");
            let exports: Vec<_> = components
                .flat_map(|file| exports_of(&unzipped(file.path())))
                .collect();
            let has = |interface: &str| {
                exports
                    .iter()
                    .any(|name| name.starts_with(&format!("tfwasm:plugin/{interface}@")))
            };
            assert_eq!(
                ["operations", "hooks", "state-stores"].map(has),
                [true, has_hooks, false],
                "{exports:?}"
            );
        }
    }
}

fn exports_of(component: &[u8]) -> Vec<String> {
    let mut names = Vec::new();
    for payload in wasmparser::Parser::new(0).parse_all(component) {
        if let wasmparser::Payload::ComponentExportSection(exports) = payload.unwrap() {
            names.extend(
                exports
                    .into_iter()
                    .map(|export| export.unwrap().name.name.to_owned()),
            );
        }
    }
    names
}
