//! `tfwasm schema`.

use crate::{
    build::Built,
    console, files,
    schema::{self, breaking, json, tree},
};
use anyhow::{Context, Result, bail, ensure};
use std::path::Path;
use tfwasm_wit::schema::Definition;

/// Prints the whole schema, or that of the type or function called `only`.
pub fn show(built: &Built, as_json: bool, only: Option<&str>) -> Result<()> {
    let address = &built.manifest.release()?.address;
    let provider = built.package.provider()?;
    let mut definitions = schema::definitions(&provider)?;
    if let Some(name) = only {
        ensure_known(name, &definitions)?;
        definitions.retain(|definition| definition.name == name);
    }
    if !as_json {
        return console::output(&tree::show(address, &definitions, only.is_some()));
    }
    let mut schemas = json::ProviderSchemas::of(&provider)?;
    if let Some(name) = only {
        schemas = schemas.only(name);
    }
    console::output(&json::Document::new(address.to_string(), schemas).to_line()?)
}

fn ensure_known(name: &str, definitions: &[Definition]) -> Result<()> {
    let known: Vec<_> = definitions
        .iter()
        .map(|definition| definition.name.as_str())
        .collect();
    if known.contains(&name) {
        return Ok(());
    }
    let advice =
        console::did_you_mean(name, known).unwrap_or("`tfwasm schema` lists them all".into());
    bail!("there is no type or function `{name}`; {advice}")
}

/// Prints the breaking changes since the schema in the file `older`, and fails if there are any.
pub fn compare(built: &Built, older: &Path) -> Result<()> {
    let file = older.display();
    let document: json::Document = serde_json::from_str(&files::read_text(older)?)
        .with_context(|| format!("{file} is not the output of `tfwasm schema --json`"))?;
    let address = &built.package.address;
    let in_file = &document.provider_schemas;
    // The only provider in a file may have any address, as when a Go provider is being replaced.
    let old = if in_file.len() == 1 {
        in_file.values().next()
    } else {
        in_file.get(address)
    };
    let old = old.with_context(|| format!("{file} has no schema for {address}"))?;

    let provider = built.package.provider()?;
    let new = json::ProviderSchemas::of(&provider)?;
    let changes = breaking::changes(old, &new, &schema::definitions(&provider)?);
    for change in &changes {
        console::output(&format!("{}\n", console::one_line(change)))?;
    }
    ensure!(
        changes.is_empty(),
        "this would break users of the release in {file}"
    );
    console::status("Compatible", format_args!("with {file}"));
    Ok(())
}
