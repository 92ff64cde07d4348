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
    let mut header = b"\xcf\xfa\xed\xfe\x0c\0\0\x01".to_vec();
    header.resize(32, 0);
    [header, format!("run by tfwasm-host {version}.").into()].concat()
}

/// The same for this platform. It has no segments, and so needs no loader.
fn linux_host() -> Vec<u8> {
    let mut header = fs::read(tfwasm()).unwrap()[..24].to_vec();
    header.resize(64, 0);
    [
        header,
        concat!("run by tfwasm-host ", env!("CARGO_PKG_VERSION"), ".").into(),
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

/// A keyring with one key, for [`KEY`].
struct Keyring(TempDir);

impl Keyring {
    fn with(algorithm: &str) -> Self {
        let keyring = Self(TempDir::new().unwrap());
        let generate = [
            "--batch",
            "--passphrase=",
            "--quick-generate-key",
            KEY,
            algorithm,
        ];
        keyring.program("gpg").args(generate).succeeds();
        keyring
    }

    fn program(&self, name: &str) -> Command {
        let mut command = Command::new(name);
        command.env("GNUPGHOME", self.0.path());
        command
    }
}

impl Drop for Keyring {
    fn drop(&mut self) {
        _ = self
            .program("gpgconf")
            .args(["--kill", "gpg-agent"])
            .status();
    }
}

#[test]
fn an_ecc_key_is_refused_before_anything_is_written() {
    let folder = Folder::of(LOAD);
    // A small stand-in for this platform's host spares the time that zipping takes.
    folder.write("host", linux_host());
    for algorithm in ["ed25519", "nistp256"] {
        let keyring = Keyring::with(algorithm);
        folder
            .tfwasm(&["package", "--host", "host", "--sign", KEY])
            .env("GNUPGHOME", keyring.0.path())
            .fails_with("is an ECC key, and the Terraform Registry takes only RSA and DSA");
        assert!(!folder.path("dist").exists());
    }
}

#[test]
fn a_signed_release_from_elsewhere_has_the_same_bytes_and_verifies() {
    let folder = Folder::of(LOAD);
    let keyring = Keyring::with("rsa2048");
    folder
        .tfwasm(&["package", "--out", ".", "--sign", KEY, "--host"])
        .arg(tfwasm().with_file_name("tfwasm-host"))
        .env("GNUPGHOME", keyring.0.path())
        .env("TFWASM_CACHE_DIR", folder.path("cache"))
        .env("TZ", "Asia/Tokyo")
        .succeeds();
    let sums = format!("{STEM}_SHA256SUMS");
    let signature = format!("{sums}.sig");
    keyring
        .program("gpg")
        .args(["--verify", &signature, &sums])
        .current_dir(folder.root())
        .succeeds();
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

#[test]
fn a_folder_of_hosts_gives_a_zip_for_each_and_none_that_fails_on_alpine() {
    let folder = Folder::of(LOAD);
    let package = || folder.tfwasm(&["package", "--hosts", "hosts"]);
    package().fails_with("has no folder named for a platform");
    let mac = mac_host(env!("CARGO_PKG_VERSION"));
    folder.write("hosts/darwin_arm64/tfwasm-host", &mac);
    folder.write("hosts/linux_amd64/tfwasm-host", &mac);
    package().fails_with("is for darwin_arm64");
    let dynamic = tfwasm().with_file_name("tfwasm-host");
    fs::copy(dynamic, folder.path("hosts/linux_amd64/tfwasm-host")).unwrap();
    package().fails_with("would not start on Alpine");
    assert!(!folder.path("dist").exists());

    folder.write("hosts/linux_amd64/tfwasm-host", linux_host());
    package().succeeds();
    let sums = folder.read(&format!("dist/{STEM}_SHA256SUMS"));
    let zips: Vec<_> = sums
        .lines()
        .filter_map(|line| line.split_once(STEM)?.1.strip_suffix(".zip"))
        .collect();
    assert_eq!(zips, ["_darwin_arm64", "_linux_amd64"]);
}

#[test]
fn a_package_refuses_a_condition_that_its_host_could_not_judge() {
    let rule =
        "[[modifier]]\nsource = 'stock:protect'\nattach = ['*']\nmay = ['deny']\nwhen = 'true'";
    let folder = Folder::new(
        "load",
        &[LOAD],
        &format!("[[guest]]\nsource = 'load.wasm'\n{rule}"),
    );
    folder
        .tfwasm(&["install", "--mirror", "mirror"])
        .fails_with("a package cannot hold `when`");
}
