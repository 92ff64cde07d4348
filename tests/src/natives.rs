//! Runs a test's client through `tfwasm run`, in front of its native providers.

use std::process::Command;

use tfwasm_testing::Test;

use crate::programs::{Client, root, tfwasm};

impl Client {
    /// Every command of the test then goes through `tfwasm run`, with a cache of the test's own.
    pub fn through_tfwasm(self, tf: Test) -> Test {
        let cache = tf.path(".cache");
        let tf = tf
            .client(root().join("tests/through-tfwasm"))
            .env("TFWASM", tfwasm())
            .env("TFWASM_CLIENT", self.path())
            .env("TFWASM_CACHE_DIR", cache);
        let initialised = self
            .command_of(&tf)
            .args(["init", "-no-color"])
            .output()
            .unwrap();
        assert!(initialised.status.success(), "{initialised:?}");
        adopt(&tf, "");
        tf
    }

    /// This client itself, with a test's folder and environment.
    pub fn command_of(self, tf: &Test) -> Command {
        let wrapped = tf.command(&["init"]);
        let mut command = Command::new(self.path());
        command.current_dir(tf.path(""));
        for (name, value) in wrapped.get_envs() {
            match value {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
        command
    }
}

/// Gives a test a manifest with its locked providers and these rules. `$ROOT` stands for the root of the repository.
pub fn adopt(tf: &Test, rules: &str) {
    _ = std::fs::remove_file(tf.path("tfwasm.toml"));
    let adopted = Command::new(tfwasm())
        .arg("adopt")
        .arg(tf.path(""))
        .output()
        .unwrap();
    assert!(adopted.status.success(), "{adopted:?}");
    let rules = rules.replace("$ROOT", &root().to_string_lossy());
    tf.write("tfwasm.toml", tf.read("tfwasm.toml").unwrap() + &rules);
}
