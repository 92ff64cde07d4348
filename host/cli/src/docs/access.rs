//! What the sandbox lets each guest do, and which modifiers shape the plans.

use super::markdown::code;
use tfwasm_host::{Package, PackagedGuest, PackagedModifier};
use tfwasm_sandbox::Grants;

pub fn describe(package: &Package) -> String {
    let mut items: Vec<_> = package.guests.iter().map(guest).collect();
    items.extend(package.modifiers.iter().map(modifier));
    format!(
        "The provider's code runs in a sandbox, with only this access:\n\n{}",
        items.join("\n")
    )
}

fn guest(guest: &PackagedGuest) -> String {
    let grants = if guest.allow == Grants::default() {
        "no network, files or environment".into()
    } else {
        code(&guest.allow.to_string())
    };
    format!("- Guest {}: {grants}", code(&guest.code.name))
}

fn modifier(modifier: &PackagedModifier) -> String {
    let patterns: Vec<_> = modifier
        .attach
        .iter()
        .map(|pattern| code(pattern))
        .collect();
    let mut rights = vec!["warn".to_owned()];
    if !modifier.warn_only {
        rights.extend(modifier.may.iter().map(ToString::to_string));
    }
    format!(
        "- Modifier {}, on {}: may {}",
        code(&modifier.name),
        patterns.join(", "),
        rights.join(", ")
    )
}
