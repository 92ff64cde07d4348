//! A modifier's `when`, in the Common Expression Language.

mod references;
#[cfg(test)]
mod tests;

use cel::{Context, Deadline, Env, ExecutionError, IdedExpr, RuntimeOptions, extractors::This};
use references::{Reference, Root, extract};
use serde::Deserialize;
use std::{
    sync::{Arc, LazyLock},
    time::Duration,
};
use tfwasm_engine::{Condition, Subject, Truth};

const MOST_CHARACTERS: usize = 1_000;
const MOST_ITERATIONS: u64 = 100_000;
const MOST_TIME: Duration = Duration::from_secs(1);
const PATTERN_BYTES: usize = 1 << 20;

static ENVIRONMENT: LazyLock<Arc<Env>> = LazyLock::new(|| {
    let mut environment = Env::stdlib();
    environment.set_options(RuntimeOptions::default().with_max_iterations(MOST_ITERATIONS));
    environment.into()
});

#[derive(Clone, Deserialize)]
#[serde(try_from = "String")]
pub struct When {
    /// With a variable in the place of each reference.
    expression: IdedExpr,
    references: Vec<Reference>,
}

impl TryFrom<String> for When {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        if text.chars().count() > MOST_CHARACTERS {
            return Err(format!(
                "a condition may have at most {MOST_CHARACTERS} characters"
            ));
        }
        let parser = ENVIRONMENT.parser().max_recursion_depth(32);
        let mut expression = parser.parse(&text).map_err(|errors| {
            let first = errors.errors.first();
            let why = first.map(|error| format!(" at column {}: {}", error.pos.1, error.msg));
            format!("this is not CEL{}", why.unwrap_or_default())
        })?;
        let references = extract(&mut expression, &ENVIRONMENT)?;
        if context()
            .resolve(&expression)
            .is_ok_and(|constant| !matches!(constant, cel::Value::Bool(_)))
        {
            return Err("a condition must be true or false".into());
        }
        Ok(Self {
            expression,
            references,
        })
    }
}

impl When {
    pub fn reads_action(&self) -> bool {
        self.references.iter().any(|it| it.root == Root::Action)
    }
}

impl Condition for When {
    /// A reference that has no value is left undeclared. That is an error in CEL, which `||` and `&&` pass over if
    /// their other side decides.
    fn holds(&self, subject: &Subject) -> Truth {
        let deadline = Deadline::after(MOST_TIME);
        let mut context = context();
        context.set_interrupt(&deadline);
        let mut doubts = Vec::new();
        for reference in &self.references {
            match reference.look_up(subject) {
                Ok(value) => context.add_variable_from_value(&reference.variable, value),
                Err(doubt) => doubts.push((&reference.variable, doubt)),
            }
        }
        let error = match context.resolve(&self.expression) {
            Ok(cel::Value::Bool(true)) => return Truth::Yes,
            Ok(cel::Value::Bool(false)) => return Truth::No,
            Ok(_) => return Truth::Failed("it is neither true nor false".into()),
            Err(error) => error,
        };
        // An unknown may yet decide it, whatever else has failed.
        let is_unknown = |(_, doubt): &&(&String, Truth)| matches!(doubt, Truth::Unknown(_));
        let is_the_cause = |(variable, _): &&(&String, Truth)| matches!(&error, ExecutionError::UndeclaredReference(name) if **name == **variable);
        match doubts
            .iter()
            .find(is_unknown)
            .or(doubts.iter().find(is_the_cause))
        {
            Some((_, doubt)) => doubt.clone(),
            None => Truth::Failed(error.to_string()),
        }
    }

    fn reads_planned(&self) -> bool {
        self.references.iter().any(|it| it.root == Root::Planned)
    }
}

fn context<'a>() -> Context<'a, 'a> {
    let mut context = Context::with_env(ENVIRONMENT.clone());
    let matches = |This(text): This<Arc<String>>, pattern: Arc<String>| {
        let pattern =
            regex(&pattern).map_err(|error| ExecutionError::function_error("matches", error))?;
        Ok::<_, ExecutionError>(pattern.is_match(&text))
    };
    context
        .add_function("matches", matches)
        .expect("cel is built without a `matches` of its own");
    context
}

fn regex(pattern: &str) -> Result<regex::Regex, regex::Error> {
    regex::RegexBuilder::new(pattern)
        .size_limit(PATTERN_BYTES)
        .build()
}
