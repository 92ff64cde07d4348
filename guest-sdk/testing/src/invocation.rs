//! One client command, and the working directory as it was when the command started.

use crate::workdir::{CONFIG, Workdir};

#[derive(Clone)]
pub struct Invocation {
    pub workdir: Workdir,
    pub arguments: Vec<String>,
    pub config: String,
    pub prior_state: String,
}

impl Invocation {
    pub fn new(workdir: &Workdir, arguments: &[&str]) -> Self {
        let mut invocation = Self {
            workdir: workdir.clone(),
            arguments: arguments.iter().map(ToString::to_string).collect(),
            config: workdir.read(CONFIG).unwrap_or_default(),
            prior_state: String::new(),
        };
        if invocation.shows_values() {
            invocation.prior_state = workdir.state();
        }
        invocation
    }

    pub fn subcommand(&self) -> &str {
        self.arguments.first().map_or("", String::as_str)
    }

    /// Whether the command plans or stores values, which a user would then see.
    pub fn shows_values(&self) -> bool {
        ["plan", "apply", "destroy", "refresh", "import"].contains(&self.subcommand())
    }

    pub fn has_flag(&self, flag: &str) -> bool {
        self.arguments.iter().any(|argument| argument == flag)
    }

    /// The saved plan that the command wrote or applied, if there is one.
    pub fn plan_file(&self) -> Option<&str> {
        let mut arguments = self.arguments.iter().map(String::as_str);
        let file = match self.subcommand() {
            "plan" => match arguments.find(|argument| argument.starts_with("-out"))? {
                "-out" => arguments.next()?,
                joined => joined.strip_prefix("-out=")?,
            },
            "apply" => arguments.next_back()?,
            _ => return None,
        };
        self.workdir.path(file).is_file().then_some(file)
    }
}
