//! `tfwasm inspect`: what a component offers and asks for. It runs with no access while it answers.

use crate::{
    build::{
        self,
        cache::{Cache, Prepared},
    },
    console::one_line,
    manifest, schema,
};
use anyhow::{Context, Result, ensure};
use serde_json::json;
use std::{collections::BTreeSet, path::Path};
use tfwasm_engine::StockRule;
use tfwasm_host::{ModifierCode, PackagedGuest, PackagedModifier};
use tfwasm_sandbox::{Grants, Limits};
use tfwasm_wit::schema::{GuestDescription, Kind, ModifierDescription, Right};

const MALFORMED: &str = "the component's description is malformed";

/// A label, and the lines beside it.
type Row = (&'static str, Vec<String>);

pub fn inspect(path: &Path, cache: &Cache) -> Result<String> {
    let is_named = |rule: &StockRule| path.as_os_str() == format!("stock:{rule}").as_str();
    if let Some(rule) = StockRule::ALL.into_iter().find(is_named) {
        Ok(table(
            "stock rule",
            &rule.to_string(),
            modifier_rows(&rule.description()),
        ))
    } else if path.join(manifest::FILE).exists() {
        inspect_provider(path, cache)
    } else {
        inspect_component(path, cache)
    }
}

fn inspect_component(path: &Path, cache: &Cache) -> Result<String> {
    let is_source = !path.is_dir() || path.join("Cargo.toml").exists();
    ensure!(
        is_source,
        "there is neither a {} nor a Cargo.toml in {}",
        manifest::FILE,
        path.display()
    );
    let code = build::Source::at(path).build()?;
    let file = code.file.clone();
    let name = file.file_stem().unwrap_or_default().to_string_lossy();
    let prepared = cache.prepare(&name, &code, Limits::default())?;
    report(
        &name,
        &file,
        &prepared,
        "nothing: only your manifest can grant it".into(),
    )
}

fn inspect_provider(folder: &Path, cache: &Cache) -> Result<String> {
    let built = build::build(folder, cache)?;
    let mut components = built.components.iter();
    let mut reports = Vec::new();
    for (guest, built) in built.package.guests.iter().zip(&mut components) {
        reports.push(report(
            &guest.code.name,
            &built.file,
            &built.prepared,
            granted_to_guest(guest),
        )?);
    }
    for modifier in &built.package.modifiers {
        let granted = granted_to_modifier(modifier);
        if let ModifierCode::Stock(rule) = modifier.code {
            let mut rows = modifier_rows(&rule.description());
            rows.push(("granted", vec![granted]));
            reports.push(table("stock rule", &modifier.name, rows));
        } else if let Some(built) = components.next() {
            reports.push(report(
                &modifier.name,
                &built.file,
                &built.prepared,
                granted,
            )?);
        }
    }
    Ok(reports.join("\n"))
}

fn granted_to_guest(guest: &PackagedGuest) -> String {
    let mut granted = grants(&guest.allow);
    if !guest.secrets.is_empty() {
        granted += &format!(", secrets = {}", json!(guest.secrets));
    }
    granted
}

fn granted_to_modifier(modifier: &PackagedModifier) -> String {
    let mut granted = format!(
        "{}, attach = {}",
        rights(&modifier.may),
        json!(modifier.attach)
    );
    if modifier.sensitive {
        granted += ", sensitive = true";
    }
    if modifier.warn_only {
        granted += ", warn_only = true";
    }
    granted
}

fn report(name: &str, file: &Path, prepared: &Prepared, granted: String) -> Result<String> {
    let (role, described) = if prepared.receipt.is_modifier {
        let description = serde_json::from_str(&prepared.description).context(MALFORMED)?;
        ("modifier", modifier_rows(&description))
    } else {
        ("guest", guest_rows(&prepared.description)?)
    };
    let mut rows = vec![
        ("file", vec![file.display().to_string()]),
        ("sha256", vec![prepared.sha256.clone()]),
    ];
    rows.extend(described);
    rows.push(("granted", vec![granted]));
    rows.push(("imports", vec![wit_packages(&prepared.receipt.imports)]));
    Ok(table(role, name, rows))
}

fn table(role: &str, name: &str, rows: Vec<Row>) -> String {
    let mut report = format!("{role} {}\n", one_line(name));
    for (mut label, lines) in rows {
        for line in lines.iter().filter(|line| !line.is_empty()) {
            report += &format!("  {label:<10}{}\n", one_line(line));
            label = "";
        }
    }
    report
}

fn modifier_rows(modifier: &ModifierDescription) -> Vec<Row> {
    let settings = modifier
        .settings
        .attributes()
        .map(|(name, node)| schema::tree::summary(name, node));
    vec![
        ("does", vec![modifier.description.clone()]),
        ("settings", settings.collect()),
        ("asks for", vec![rights(&modifier.rights)]),
    ]
}

fn guest_rows(description: &str) -> Result<Vec<Row>> {
    let guest: GuestDescription = serde_json::from_str(description).context(MALFORMED)?;
    let mut offers = Vec::new();
    for definition in &guest.definitions {
        let kind = definition.kind;
        if matches!(kind, Kind::Provider | Kind::ProviderMeta) {
            for (name, node) in definition.schema.attributes() {
                offers.push(format!(
                    "{kind} setting {}",
                    schema::tree::summary(name, node)
                ));
            }
        } else {
            offers.push(format!("{kind} {}", definition.name));
        }
    }
    let asks = match Grants::try_from(&guest.asks) {
        Ok(asked) => grants(&asked),
        Err(error) => format!("access that no manifest can give: {error}"),
    };
    Ok(vec![("offers", offers), ("asks for", vec![asks])])
}

fn grants(grants: &Grants) -> String {
    if *grants == Grants::default() {
        "no access".into()
    } else {
        grants.to_string()
    }
}

fn rights(rights: &BTreeSet<Right>) -> String {
    format!("may = {}", json!(rights))
}

/// `wasi:io/poll@0.2.6` and its siblings, as one `wasi:io`.
fn wit_packages(imports: &[String]) -> String {
    let packages: BTreeSet<_> = imports
        .iter()
        .filter_map(|import| import.split('/').next())
        .collect();
    Vec::from_iter(packages).join(", ")
}
