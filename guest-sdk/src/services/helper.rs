use super::{Stopped, host};
use crate::{Error, Result, bindings::services::HelperFailure};

/// Runs a credential helper, and gives its output without the white space around it. The output is masked from then on.
///
/// The manifest's `allow.run` must grant the command word for word. There is no shell and no input.
///
/// ```no_run
/// let token = tfwasm_sdk::run_helper(["gh", "auth", "token"])?;
/// # Ok::<(), tfwasm_sdk::Error>(())
/// ```
pub fn run_helper(command: impl IntoIterator<Item: AsRef<str>>) -> Result<String> {
    let words: Vec<String> = command
        .into_iter()
        .map(|word| word.as_ref().into())
        .collect();
    match host::run_helper(&words) {
        Ok(output) => Ok(output.trim().into()),
        Err(HelperFailure::Stopped) => Err(Stopped.into()),
        Err(HelperFailure::Failed(reason)) => {
            Err(Error::new("The helper program failed").detail(reason))
        }
    }
}
