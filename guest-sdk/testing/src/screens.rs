//! What a user would see of a command.
//!
//! With `-json` a client prints no values at all, so its output cannot show that a secret lacks `sensitive`. The
//! client is asked again, to print the plan and the state as it does for people.

use std::fs;

use crate::workdir::{CONFIG, LOCK, STATE, Workdir, stdout_of};
use crate::{Action, Outcome};

const PRIOR_STATE: &str = "prior.tfstate";

impl Outcome {
    /// Each text that a user could see, with a name for it.
    #[track_caller]
    pub(crate) fn screens(&self) -> Vec<(&'static str, String)> {
        let invocation = &self.invocation;
        let mut screens = vec![("output", self.output())];
        if let Some(output) = &self.second_plan_output {
            screens.push(("plan after the apply", output.clone()));
        }
        let hides_values = invocation.has_flag("-json") || invocation.subcommand() == "import";
        if !invocation.shows_values() || !hides_values {
            return screens;
        }

        self.expect_state_file();
        if let Some(file) = invocation.plan_file() {
            screens.push(("plan", self.show_plan(file, "-no-color")));
        } else if self.left_values_unstored() {
            screens.push(("plan", self.plan_again()));
        }
        screens.push(("state", show_state(&invocation.workdir, &self.state)));
        let drops_values = self.actions.values().any(|it| *it != Action::Create);
        if drops_values && invocation.prior_state != self.state {
            let shown = show_state(&invocation.workdir, &invocation.prior_state);
            screens.push(("prior state", shown));
        }
        screens
    }

    #[track_caller]
    pub(crate) fn show_plan(&self, file: &str, format: &str) -> String {
        match stdout_of(self.invocation.workdir.command(&["show", format, file])) {
            Ok(plan) => plan,
            Err(problem) => panic!("cannot show the plan: {problem}\n{self}"),
        }
    }

    /// Whether values were planned that no state holds.
    fn left_values_unstored(&self) -> bool {
        match self.invocation.subcommand() {
            "plan" => self.events.has_plan(),
            "apply" => self.events.has_plan() && !self.status.success(),
            _ => false,
        }
    }

    /// Plans from the state that the command started with.
    #[track_caller]
    fn plan_again(&self) -> String {
        let invocation = &self.invocation;
        let workdir = &invocation.workdir;
        let config = workdir.read(CONFIG).unwrap_or_default();
        assert!(
            config == invocation.config,
            "this command saved no plan, so check what it prints before the configuration changes\n{self}"
        );

        workdir.write(PRIOR_STATE, invocation.prior_state.as_bytes());
        let mut arguments = vec!["plan", "-no-color", "-state", PRIOR_STATE];
        if invocation.subcommand() == "apply" && !invocation.has_flag("-refresh-only") {
            arguments.push("-refresh=false");
        }
        for argument in &invocation.arguments[1..] {
            if argument != "-json" && argument != "-auto-approve" {
                arguments.push(argument);
            }
        }
        // A plan that fails still prints as much as a user would see.
        let output = workdir.command(&arguments).output().expect("a plan");
        String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned()
    }
}

/// A state that the client cannot show, such as one with an older schema, counts as shown whole.
fn show_state(workdir: &Workdir, state: &str) -> String {
    if state.is_empty() {
        return String::new();
    }
    // In a folder of its own, it does not matter whether the configuration is valid.
    let folder = tempfile::tempdir().expect("a folder for the state");
    fs::write(folder.path().join(STATE), state).expect("copying the state");
    if let Some(lock) = workdir.read(LOCK) {
        fs::write(folder.path().join(LOCK), lock).expect("copying the lock file");
    }
    let mut show = workdir.command(&["show", "-no-color", STATE]);
    show.current_dir(folder.path())
        .env("TF_DATA_DIR", workdir.path(".terraform"));
    stdout_of(show).unwrap_or_else(|problem| format!("{problem}\n{state}"))
}
