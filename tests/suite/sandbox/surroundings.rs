//! Installing and applying where the machine is unkind.

use super::*;
use std::{
    fs::{self, File},
    os::unix::{fs::chown, process::CommandExt},
    path::{Path, PathBuf},
    process::{Command, Output},
    thread,
};
use tempfile::TempDir;

const INSTALL: &str = "./tfwasm install . --mirror mirror";
const USE: &str = "rm -f .terraform.lock.hcl *.tfstate; ./client init -plugin-dir=mirror && ./client apply -auto-approve";

/// A folder with the programs, a prebuilt guest and a configuration, used by someone who is not root.
struct Site(TempDir);

impl Site {
    fn new() -> Self {
        let site = Self(TempDir::with_prefix("tfwasm é ").unwrap());
        let component = only(&guest("acme").package().join("components")).join("component.wasm");
        // A file that this process has open for writing could not be run by another test's child.
        let programs = ["tfwasm", "tfwasm-host"]
            .map(|name| (tfwasm_tests::tfwasm().with_file_name(name), name));
        for (from, to) in programs.into_iter().chain([
            (Client::Terraform.path(), "client"),
            (component, "acme.wasm"),
        ]) {
            assert!(
                Command::new("cp")
                    .arg(from)
                    .arg(site.path(to))
                    .status()
                    .unwrap()
                    .success()
            );
        }
        let manifest = "provider = { address = \"example.com/demo/acme\", version = \"0.1.0\" }\n\
                        guest = [{ source = \"acme.wasm\", allow = { env = [\"ACME_REGION\"] } }]";
        let required = "terraform {\n required_providers {\n acme = { source = \"example.com/demo/acme\" }\n }\n}\n";
        fs::write(site.path("tfwasm.toml"), manifest).unwrap();
        fs::write(
            site.path("main.tf"),
            required.to_string() + &trial_with("a", &["sleep 200"], "count = 10"),
        )
        .unwrap();
        if is_root() {
            chown(site.path(""), Some(NOBODY), Some(NOBODY)).unwrap();
        }
        site
    }

    fn path(&self, file: &str) -> PathBuf {
        self.0.path().join(file)
    }

    /// Runs with no `HOME`, and with the site's own cache unless the script unsets that.
    fn shell(&self, script: &str) -> Output {
        let mut command = Command::new("sh");
        command
            .args(["-c", script])
            .current_dir(self.path(""))
            .env_clear();
        command.envs([
            ("PATH", "/usr/bin:/bin"),
            ("CHECKPOINT_DISABLE", "1"),
            ("TFWASM_CACHE_DIR", "cache"),
        ]);
        if is_root() {
            command.uid(NOBODY).gid(NOBODY);
        }
        command.output().unwrap()
    }

    /// Gives all that the script printed.
    #[track_caller]
    fn ends(&self, succeeds: bool, script: &str) -> String {
        let Output {
            status,
            stdout,
            stderr,
        } = self.shell(script);
        let printed = String::from_utf8_lossy(&[stdout, stderr].concat()).into_owned();
        assert!(
            status.code().is_some() && status.success() == succeeds,
            "`{script}` gave {status}:\n{printed}"
        );
        printed
    }

    #[track_caller]
    fn works(&self, preparation: &str) -> String {
        let printed = self.ends(true, &format!("{preparation} && {INSTALL} && {{ {USE}; }}"));
        assert!(printed.contains("10 added"), "{printed}");
        printed
    }
}

fn only(folder: &Path) -> PathBuf {
    let entries: Vec<_> = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    <[_; 1]>::try_from(entries).map(|[only]| only).unwrap()
}

fn damage(file: &Path) {
    let mut bytes = fs::read(file).unwrap();
    let middle = bytes.len() / 3;
    bytes[middle..][..4096].fill(0xcc);
    fs::write(file, bytes).unwrap();
}

#[test]
fn no_home_and_a_read_only_home_need_no_cache() {
    let site = Site::new();
    site.works("unset TFWASM_CACHE_DIR");
    let printed =
        site.works("unset TFWASM_CACHE_DIR && mkdir -m 555 home && export HOME=\"$PWD/home\"");
    assert!(
        printed.contains("without a cache")
            && fs::read_dir(site.path("home")).unwrap().count() == 0,
        "{printed}"
    );
}

#[test]
fn all_works_in_four_gigabytes_of_address_space() {
    Site::new().works("ulimit -v 4000000");
}

#[test]
fn a_full_disk_is_a_clear_error_and_a_damaged_cache_is_repaired() {
    let site = Site::new();
    let printed = site.ends(false, "trap '' XFSZ; ulimit -f 100; ./tfwasm build .");
    assert!(
        printed.contains("cannot write") && printed.contains("/functions: File too large"),
        "{printed}"
    );
    site.ends(true, "./tfwasm build .");

    let cached = walkdir::WalkDir::new(site.path("cache"))
        .into_iter()
        .flatten();
    let mut files = cached.map(walkdir::DirEntry::into_path);
    let code = files
        .find(|file| file.ends_with("component.cwasm"))
        .unwrap();
    let whole = fs::read(&code).unwrap();
    damage(&code);
    site.works("true");
    assert!(fs::read(&code).unwrap() == whole);
}

#[test]
fn precompiled_code_that_does_not_match_is_never_run() {
    let site = Site::new();
    site.ends(true, INSTALL);
    let folder = only(&only(&site.path("mirror/example.com/demo/acme/0.1.0")).join("components"));
    let code = folder.join("component.cwasm");
    let of_another_guest =
        only(&tfwasm_tests::example("load").package().join("components")).join("component.cwasm");
    let spoilers: [&dyn Fn(); 2] = [&|| damage(&code), &|| {
        _ = fs::copy(&of_another_guest, &code).unwrap()
    }];
    for spoil in spoilers {
        spoil();
        let printed = site.ends(false, &format!("{USE} -json"));
        assert!(
            printed.contains("install the provider again") && printed.contains("it is damaged"),
            "{printed}"
        );
    }
    site.works("true");
}

#[test]
fn tfwasm_without_its_host_says_what_is_missing() {
    let printed = Site::new().ends(false, &format!("rm tfwasm-host && {INSTALL}"));
    assert!(printed.contains("needs tfwasm-host beside it"), "{printed}");
}

#[test]
fn twenty_hosts_start_at_once_on_an_empty_cache() {
    let site = Site::new();
    let host = |index| {
        let run = "../tfwasm run .. -- sh -c '../client init && ../client apply -auto-approve'";
        site.ends(
            true,
            &format!("mkdir {index} && cp main.tf {index} && cd {index} && TFWASM_CACHE_DIR=../cache {run}"),
        )
    };
    let printed = thread::scope(|scope| {
        let hosts = Vec::from_iter((0..20).map(|index| scope.spawn(move || host(index))));
        hosts
            .into_iter()
            .map(|host| host.join().unwrap())
            .collect::<String>()
    });
    assert_eq!(
        (
            printed.matches("10 added").count(),
            printed.matches("Precompiling").count()
        ),
        (20, 1),
        "{printed}"
    );
}

#[test]
fn an_oversized_component_is_refused_without_being_read() {
    let site = Site::new();
    File::options()
        .write(true)
        .open(site.path("acme.wasm"))
        .unwrap()
        .set_len(8 << 30)
        .unwrap();
    let printed = site.ends(false, "ulimit -v 1000000; ulimit -t 5; ./tfwasm build .");
    assert!(
        printed.contains("a component may be at most 128 MiB"),
        "{printed}"
    );
}

#[test]
fn a_component_for_another_interface_says_which_side_to_upgrade() {
    let site = Site::new();
    let wasm = fs::read(site.path("acme.wasm")).unwrap();
    let ours = format!("@{}", tfwasm_wit::INTERFACE_VERSION);
    for (theirs, remedy) in [
        ("@9.0.0", "upgrade tfwasm"),
        ("@0.0.1", "upgrade the component"),
    ] {
        let mut relabelled = wasm.clone();
        for (start, _) in wasm
            .windows(ours.len())
            .enumerate()
            .filter(|(_, text)| *text == ours.as_bytes())
        {
            relabelled[start..][..ours.len()].copy_from_slice(theirs.as_bytes());
        }
        fs::write(site.path("acme.wasm"), relabelled).unwrap();
        let printed = site.ends(false, "./tfwasm build .");
        assert!(
            printed.contains(remedy) && printed.contains(&theirs[1..]),
            "{printed}"
        );
    }
}
