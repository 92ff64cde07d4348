//! What the modifiers did, told after a command.

use crate::console;
use std::collections::{BTreeMap, BTreeSet};
use tfwasm_engine::{AttachedModifier, Deed, Entry};

/// One line for each modifier that did anything. `explain` gives one for each type and attribute.
pub fn print(modifiers: &[AttachedModifier], explain: bool) {
    for modifier in modifiers {
        let entries = modifier.journal.take();
        let name = &modifier.name;
        if !explain {
            if !entries.is_empty() {
                console::status("Rule", format_args!("{name} {}", totals(&entries)));
            }
            continue;
        }
        if entries.is_empty() {
            console::report("Rule", format_args!("{name} did nothing"));
        }
        for Entry {
            deed,
            resource_type,
            place,
        } in entries
        {
            let dot = if place.is_empty() { "" } else { "." };
            console::report(
                "Rule",
                format_args!("{name} {} {resource_type}{dot}{place}", verb(deed)),
            );
        }
    }
}

fn totals(entries: &BTreeSet<Entry>) -> String {
    let mut types = BTreeMap::<_, BTreeSet<_>>::new();
    for entry in entries {
        types
            .entry(entry.deed)
            .or_default()
            .insert(&entry.resource_type);
    }
    let clause = |(deed, types): (Deed, BTreeSet<_>)| {
        let did = match deed {
            Deed::Kept => "kept prior values in",
            Deed::Set => "set values in",
            Deed::Replaced => "forced replacement in",
            Deed::Denied => "denied changes to",
            Deed::Warned => "warned of",
            Deed::WasRefused => "could not edit",
        };
        match Vec::from_iter(types)[..] {
            [only] => format!("{did} {only}"),
            ref several => format!("{did} {} resource types", several.len()),
        }
    };
    Vec::from_iter(types.into_iter().map(clause)).join(", and ")
}

/// To be followed by a place.
pub fn verb(deed: Deed) -> &'static str {
    match deed {
        Deed::Kept => "kept",
        Deed::Set => "set",
        Deed::Replaced => "replaced for",
        Deed::Denied => "denied",
        Deed::Warned => "warned of",
        Deed::WasRefused => "could not edit",
    }
}
