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
use std::{collections::BTreeSet, path::Path};
use tfwasm_sandbox::{Grants, Limits};
use tfwasm_wit::schema::{GuestDescription, Kind, ModifierDescription, Right};

const MALFORMED: &str = "the component's description is malformed";

pub fn inspect(path: &Path, cache: &Cache) -> Result<String> {
    if !path.join(manifest::FILE).exists() {
        let is_source = !path.is_dir() || path.join("Cargo.toml").exists();
        ensure!(
            is_source,
            "there is neither a {} nor a Cargo.toml in {}",
            manifest::FILE,
            path.display()
        );
        let (file, wasm) = build::read(path)?;
        let name = file.file_stem().unwrap_or_default().to_string_lossy();
        let prepared = cache.prepare(&name, &wasm, Limits::default())?;
        return report(
            &name,
            &file,
            &prepared,
            "nothing: only your manifest can grant it".into(),
        );
    }
    let built = build::build(path, cache)?;
    let guests = built.package.guests.iter().map(|guest| {
        let secrets = Some(&guest.secrets).filter(|secrets| !secrets.is_empty());
        let secrets = secrets.map(|secrets| format!(", secrets = {}", serde_json::json!(secrets)));
        (
            &guest.code.name,
            grants(&guest.allow) + &secrets.unwrap_or_default(),
        )
    });
    let modifiers = built.package.modifiers.iter().map(|modifier| {
        let flags = [
            (modifier.sensitive, ", sensitive = true"),
            (modifier.warn_only, ", warn_only = true"),
        ];
        let flags: String = flags
            .into_iter()
            .filter_map(|(is_set, flag)| is_set.then_some(flag))
            .collect();
        (
            &modifier.code.name,
            format!(
                "{}, attach = {}{flags}",
                rights(&modifier.may),
                serde_json::json!(modifier.attach)
            ),
        )
    });
    let reports = guests.chain(modifiers).zip(&built.components);
    let reports = reports.map(|((name, granted), component)| {
        report(name, &component.file, &component.prepared, granted)
    });
    Ok(reports.collect::<Result<Vec<_>>>()?.join("\n"))
}

fn report(name: &str, file: &Path, prepared: &Prepared, granted: String) -> Result<String> {
    let mut rows = vec![
        ("file", vec![file.display().to_string()]),
        ("sha256", vec![prepared.sha256.clone()]),
    ];
    if prepared.receipt.is_modifier {
        let modifier: ModifierDescription =
            serde_json::from_str(&prepared.description).context(MALFORMED)?;
        let settings = modifier
            .settings
            .attributes()
            .map(|(name, node)| schema::tree::summary(name, node));
        rows.extend([
            ("does", vec![modifier.description.clone()]),
            ("settings", settings.collect()),
        ]);
        rows.push(("asks for", vec![rights(&modifier.rights)]));
    } else {
        let guest: GuestDescription =
            serde_json::from_str(&prepared.description).context(MALFORMED)?;
        let offers = guest
            .definitions
            .iter()
            .flat_map(|definition| match definition.kind {
                Kind::Provider | Kind::ProviderMeta => (definition.schema.attributes())
                    .map(|(name, node)| {
                        format!(
                            "{} setting {}",
                            definition.kind,
                            schema::tree::summary(name, node)
                        )
                    })
                    .collect(),
                kind => vec![format!("{kind} {}", definition.name)],
            });
        rows.push(("offers", offers.collect()));
        let asks = Grants::try_from(&guest.asks).map(|asks| grants(&asks));
        rows.push((
            "asks for",
            vec![asks.unwrap_or_else(|error| format!("access that no manifest can give: {error}"))],
        ));
    }
    rows.extend([
        ("granted", vec![granted]),
        ("imports", interfaces(&prepared.receipt.imports)),
    ]);

    let mut report = format!(
        "{} {}\n",
        if prepared.receipt.is_modifier {
            "modifier"
        } else {
            "guest"
        },
        one_line(name)
    );
    for (label, lines) in rows {
        for (index, line) in lines.iter().filter(|line| !line.is_empty()).enumerate() {
            report += &format!(
                "  {:<10}{}\n",
                if index == 0 { label } else { "" },
                one_line(line)
            );
        }
    }
    Ok(report)
}

fn grants(grants: &Grants) -> String {
    if *grants == Grants::default() {
        "no access".into()
    } else {
        grants.to_string()
    }
}

fn rights(rights: &BTreeSet<Right>) -> String {
    format!("may = {}", serde_json::json!(rights))
}

/// `wasi:io/poll@0.2.6` and its siblings, as one `wasi:io`.
fn interfaces(imports: &[String]) -> Vec<String> {
    let packages: BTreeSet<_> = imports
        .iter()
        .filter_map(|import| import.split('/').next())
        .collect();
    vec![Vec::from_iter(packages).join(", ")]
}
