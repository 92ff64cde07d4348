//! `build` and `install`, and the package that they make.

use super::*;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use tfwasm_tests::{Client, Provider};

const FIREWALL: &str = r#"resource "load_set" "a" { name = "a" }"#;

fn install(folder: &Folder, name: &str) -> Provider {
    folder.tfwasm(&["install", "--mirror", "mirror"]).succeeds();
    Provider::from_mirror(
        folder.path("mirror"),
        &format!("example.com/demo/{name}"),
        "0.1.0",
    )
}

fn set_writable(folder: &Path, mode: &str) {
    Command::new("chmod")
        .args(["-R", mode])
        .arg(folder)
        .succeeds();
}

#[test]
fn a_read_only_package_passes_the_lock_file_and_needs_no_source_or_cache() {
    let folder = Folder::of(LOAD);
    folder
        .tfwasm(&["install", "--mirror", "mirror"])
        .env("TFWASM_CACHE_DIR", folder.path("cache"))
        .succeeds();
    fs::remove_dir_all(folder.path("cache"))
        .and(fs::remove_file(folder.path("load.wasm")))
        .unwrap();
    let provider = Provider::from_mirror(folder.path("mirror"), "example.com/demo/load", "0.1.0");
    let before = files(&provider.package());
    set_writable(&folder.path("mirror"), "a-w");
    for client in Client::BOTH {
        let tf = client.test(provider.clone()).env("TF_LOG_PROVIDER", "warn");
        tf.apply(FIREWALL)
            .has("load_set.a.id", "fw-a")
            .never_prints("compiling");
        assert!(tf.read(".terraform.lock.hcl").unwrap().contains("h1:"));
        tf.run(&["init", "-lockfile=readonly"]).succeeds();
        tf.destroy().deletes("load_set.a");
    }
    set_writable(&folder.path("mirror"), "u+w");
    assert!(
        files(&provider.package()) == before,
        "the package was written to"
    );
}

#[test]
fn both_clients_find_the_default_mirror() {
    let folder = Folder::of(LOAD);
    folder
        .tfwasm(&["install"])
        .env("HOME", folder.root())
        .env_remove("XDG_CONFIG_HOME")
        .env_remove("XDG_DATA_HOME")
        .succeeds();
    assert!(folder.path(".terraform.d/plugins").exists());
    for client in Client::BOTH {
        let tf = client.test_without_provider().env("HOME", folder.root());
        require(&tf, &["load"]);
        tf.write("client.tfrc", "")
            .config(FIREWALL)
            .run(&["init"])
            .succeeds();
        tf.apply(FIREWALL).creates("load_set.a");
    }
}

#[test]
fn installing_does_not_move_opentofus_xdg_folder() {
    for variable in ["XDG_CONFIG_HOME", "XDG_DATA_HOME"] {
        let folder = Folder::of(LOAD);
        let mut environment = BTreeMap::from([
            ("HOME", folder.root().to_owned()),
            ("XDG_CONFIG_HOME", PathBuf::new()),
            ("XDG_DATA_HOME", PathBuf::new()),
        ]);
        environment.insert(variable, folder.path("xdg"));
        folder.tfwasm(&["install"]).envs(&environment).succeeds();
        assert!(!folder.path(".terraform.d").exists());

        for client in Client::BOTH {
            let mut tf = client.test_without_provider();
            for (name, value) in &environment {
                tf = tf.env(name, value);
            }
            require(&tf, &["load"]);
            tf.write("client.tfrc", "").config(FIREWALL);
            tf.run(&["init"]).succeeds();
            tf.plan(FIREWALL).creates("load_set.a");
        }
    }
}

#[test]
fn run_by_hand_the_provider_says_what_it_is() {
    let folder = Folder::of(LOAD);
    let executable = install(&folder, "load")
        .package()
        .join("terraform-provider-load_v0.1.0");
    let said = Command::new(executable)
        .arg("--help")
        .fails_with("This is the provider example.com/demo/load v0.1.0");
    assert_eq!(said.stdout, "");
    Command::new(tfwasm().with_file_name("tfwasm-host"))
        .fails_with("Each provider that `tfwasm install`");
}

#[test]
fn an_unchanged_component_is_not_compiled_or_installed_again() {
    let folder = Folder::of(LOAD);
    let install = || {
        folder
            .tfwasm(&["install", "--mirror", "m"])
            .env("TFWASM_CACHE_DIR", folder.path("cache"))
            .succeeds()
            .stderr
    };
    let first = install();
    let second = install();
    assert!(
        first.contains("Precompiling load") && first.contains("Installed"),
        "{first}"
    );
    assert!(
        !second.contains("Precompiling") && second.contains("Fresh"),
        "{second}"
    );
    assert_eq!(folder.tfwasm(&["build", "--quiet"]).succeeds().stderr, "");
}

#[test]
fn a_cache_that_others_can_write_is_not_used() {
    let folder = Folder::of(LOAD);
    fs::create_dir(folder.path("cache")).unwrap();
    fs::set_permissions(folder.path("cache"), fs::Permissions::from_mode(0o777)).unwrap();
    let said = folder
        .tfwasm(&["build"])
        .env("TFWASM_CACHE_DIR", folder.path("cache"))
        .succeeds();
    assert!(
        said.stderr.contains("is open to other users"),
        "{}",
        said.stderr
    );
    assert!(files(&folder.path("cache")).is_empty());
}

#[test]
fn a_package_is_replaced_in_one_step_and_whole() {
    let folder = Folder::of(LOAD);
    let package = install(&folder, "load").package();
    let inode = fs::metadata(&package).unwrap().ino();
    folder.write("load.wasm", component(CATALOG));
    std::thread::scope(|scope| {
        let installing = [(); 3].map(|()| scope.spawn(|| install(&folder, "load")));
        while !installing.iter().all(|thread| thread.is_finished()) {
            assert!(package.exists(), "for a moment there was no package");
            std::thread::sleep(std::time::Duration::from_micros(200));
        }
    });
    assert_ne!(
        fs::metadata(&package).unwrap().ino(),
        inode,
        "the package was edited in place"
    );

    folder.tfwasm(&["install", "--mirror", "fresh"]).succeeds();
    assert!(
        files(&folder.path("mirror")) == files(&folder.path("fresh")),
        "something was left behind"
    );
}

#[test]
fn a_damaged_package_is_refused_clearly_and_repaired_by_installing() {
    let folder = Folder::of(LOAD);
    let provider = install(&folder, "load");
    fs::write(provider.package().join("index.json"), "[").unwrap();
    Client::Terraform
        .test(provider)
        .try_plan(FIREWALL)
        .fails_with("is damaged; install it again");
    Client::Terraform
        .test(install(&folder, "load"))
        .plan(FIREWALL)
        .creates("load_set.a");
}

#[test]
fn a_prebuilt_component_brings_no_grants_and_no_native_code() {
    let folder = Folder::new(
        "catalog",
        &[CATALOG],
        "[[guest]]\nsource = \"catalog.wasm\"",
    );
    folder.write("catalog.cwasm", "planted");
    let provider = install(&folder, "catalog");
    assert!(
        files(&provider.package())
            .values()
            .all(|bytes| bytes != b"planted")
    );

    let api = serve::notes_api();
    let config = format!(
        "provider \"catalog\" {{ endpoint = {:?} }}\n{}",
        api.url,
        serve::NOTE
    );
    Client::Terraform
        .test(provider)
        .try_apply(config)
        .fails_with("allow = { http = [");
    assert!(api.requests().is_empty());
}

/// `tests/slow` builds it and looks at the executable. This asks only what cargo would build.
#[test]
fn the_host_alone_depends_on_no_compiler() {
    let dependencies = |package| {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["tree", "--locked", "--edges=normal", "--package", package]);
        cargo.current_dir(root()).succeeds().stdout
    };
    assert!(dependencies("tfwasm").contains("cranelift-codegen"));
    assert!(!dependencies("tfwasm-host").contains("cranelift-codegen"));
}
