//! Import IDs of several parts.

use tfwasm_sdk::prelude::*;

/// Splits an ID of a form such as `ORGANIZATION/NAME`.
pub fn split<'a, const N: usize>(id: &'a str, form: &str) -> Result<[&'a str; N]> {
    let parts: Vec<&str> = id.split('/').collect();
    let Ok(parts) = parts.try_into() else {
        bail!("The import ID {id:?} does not have the form {form}");
    };
    Ok(parts)
}

pub fn number(part: &str) -> Result<Computed<i64>> {
    let number: i64 = part
        .parse()
        .context(format_args!("{part:?} in the import ID is not a number"))?;
    Ok(number.into())
}
