//! `tfwasm package`.

use super::*;
use std::sync::LazyLock;
use tfwasm_tests::{Client, Provider};

const STEM: &str = "terraform-provider-load_0.1.0";
const KEY: &str = "releases@example.com";

/// Zipping the host is slow, so the tests that only read a release share one.
static RELEASE: LazyLock<BTreeMap<PathBuf, Vec<u8>>> = LazyLock::new(|| {
    let folder = Folder::of(LOAD);
    folder.tfwasm(&["package"]).succeeds();
    files(&folder.path("dist"))
});

/// The header and the mark of a host for macOS on ARM, which is all that packaging reads of one.
fn mac_host(version: &str) -> Vec<u8> {
    [
        b"\xcf\xfa\xed\xfe\x0c\0\0\x01",
        format!("run by tfwasm-host {version}.").as_bytes(),
    ]
    .concat()
}

#[test]
fn the_zip_installs_from_a_packed_mirror() {
    let mirror = Folder::empty();
    RELEASE.iter().for_each(|(name, bytes)| {
        mirror.write(&format!("example.com/demo/load/{}", name.display()), bytes)
    });
    for client in Client::BOTH {
        let tf = client.test(Provider::from_mirror(
            mirror.root(),
            "example.com/demo/load",
            "0.1.0",
        ));
        tf.apply(r#"resource "load_set" "a" { name = "a" }"#)
            .has("load_set.a.id", "fw-a");
    }
}

#[test]
fn the_sums_cover_the_zip_and_the_registry_manifest() {
    let text = |suffix| {
        String::from_utf8_lossy(&RELEASE[Path::new(&format!("{STEM}_{suffix}"))]).into_owned()
    };
    let manifest: tfwasm_tests::Value = serde_json::from_str(&text("manifest.json")).unwrap();
    assert_eq!(
        manifest,
        json!({ "version": 1, "metadata": { "protocol_versions": ["6.0"] } })
    );
    let summed = RELEASE
        .iter()
        .filter(|(name, _)| !name.to_string_lossy().ends_with("SUMS"));
    let lines: Vec<_> = summed
        .map(|(name, bytes)| format!("{}  {}\n", sha256(bytes), name.display()))
        .collect();
    assert_eq!((lines.len(), lines.concat()), (2, text("SHA256SUMS")));
}

#[test]
fn a_signed_release_from_elsewhere_has_the_same_bytes_and_verifies() {
    let (folder, keys) = (Folder::of(LOAD), TempDir::new().unwrap());
    let gpg = |program, arguments: &[&str]| {
        Command::new(program)
            .env("GNUPGHOME", keys.path())
            .current_dir(folder.root())
            .args(arguments)
            .said()
    };
    let made = gpg(
        "gpg",
        &[
            "--batch",
            "--passphrase=",
            "--quick-generate-key",
            KEY,
            "rsa2048",
        ],
    );
    let mut package = folder.tfwasm(&["package", "--out", ".", "--sign", KEY]);
    package
        .env("GNUPGHOME", keys.path())
        .env("TFWASM_CACHE_DIR", folder.path("cache"))
        .env("TZ", "Asia/Tokyo");
    let packaged = package
        .arg("--host")
        .arg(tfwasm().with_file_name("tfwasm-host"))
        .said();
    let (sums, signature) = (
        format!("{STEM}_SHA256SUMS"),
        format!("{STEM}_SHA256SUMS.sig"),
    );
    let verified = gpg("gpg", &["--verify", &signature, &sums]);
    gpg("gpgconf", &["--kill", "gpg-agent"]);

    assert!(
        [&made, &packaged, &verified]
            .iter()
            .all(|said| said.code == Some(0)),
        "{made:?} {packaged:?} {verified:?}"
    );
    assert!(
        !fs::read(folder.path(&signature))
            .unwrap()
            .starts_with(b"-----"),
        "registries take a binary signature"
    );
    for (name, bytes) in RELEASE.iter() {
        assert!(
            fs::read(folder.root().join(name)).unwrap() == *bytes,
            "{} differs",
            name.display()
        );
    }
}

#[test]
fn another_platform_gets_its_own_host_and_code() {
    let folder = Folder::of(LOAD);
    folder
        .tfwasm(&["package", "--host", "load.wasm"])
        .fails_with("it is not an executable for any of");
    folder.write("old", mac_host("0.0.1"));
    for other in [folder.path("old"), tfwasm()] {
        folder
            .tfwasm(&["package", "--host"])
            .arg(other)
            .fails_with("it is not tfwasm-host of version");
    }
    let host = mac_host(env!("CARGO_PKG_VERSION"));
    folder.write("mac", &host);
    folder.write(&format!("dist/{STEM}_SHA256SUMS.sig"), "of an earlier run");
    folder.tfwasm(&["package", "--host", "mac"]).succeeds();
    assert!(
        folder
            .read(&format!("dist/{STEM}_SHA256SUMS"))
            .contains("darwin_arm64.zip")
    );
    assert!(!folder.path(&format!("dist/{STEM}_SHA256SUMS.sig")).exists());

    let zip = folder.path(&format!("dist/{STEM}_darwin_arm64.zip"));
    Command::new("python3")
        .args(["-m", "zipfile", "--extract"])
        .arg(zip)
        .arg(folder.path("unzipped"))
        .succeeds();
    let package = files(&folder.path("unzipped"));
    assert_eq!(package[Path::new("terraform-provider-load_v0.1.0")], host);
    let code = &package[Path::new(&format!(
        "components/{}/component.cwasm",
        sha256(&component(LOAD))
    ))];
    assert!(code.windows(20).any(|text| text == b"aarch64-apple-darwin"));
}
