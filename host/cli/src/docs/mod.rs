//! `tfwasm docs`: pages in the Registry's layout.

mod attributes;
mod markdown;
mod page;

use crate::{build::Built, console, files};
use anyhow::{Result, ensure};
use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};
use tfwasm_wit::schema::Kind;

/// The start of each page. Only a page that starts so is ever replaced or removed.
const MARK: &str = "---\n# Written by `tfwasm docs`, which undoes any edit.\n";

/// A kind's folder, under `docs` and under `examples`, and its title.
fn section(kind: Kind) -> Option<(&'static str, &'static str)> {
    Some(match kind {
        Kind::Provider => ("provider", "Provider"),
        Kind::ProviderMeta => return None,
        Kind::Resource => ("resources", "Resource"),
        Kind::DataSource => ("data-sources", "Data Source"),
        Kind::Ephemeral => ("ephemeral-resources", "Ephemeral Resource"),
        Kind::List => ("list-resources", "List Resource"),
        Kind::Action => ("actions", "Action"),
        Kind::StateStore => ("state-stores", "State Store"),
        Kind::Function => ("functions", "Function"),
    })
}

pub fn write(built: &Built, out: &Path, only_check: bool) -> Result<()> {
    let pages: BTreeMap<PathBuf, _> = page::all(built)?
        .into_iter()
        .map(|(at, page)| (out.join(at), page))
        .collect();
    let is_ours = |path: &Path| files::read_text(path).is_ok_and(|text| text.starts_with(MARK));
    let is_page = |path: &PathBuf| path.extension().is_some_and(|extension| extension == "md");
    let stale: Vec<_> = pages
        .iter()
        .filter(|(path, page)| !files::read_text(path).is_ok_and(|old| old == **page))
        .collect();
    // Folders further down may hold the pages of another provider.
    let is_in_layout = |path: &PathBuf| {
        let mut folders = crate::schema::KINDS.into_iter().filter_map(section);
        folders.any(|(folder, _)| path.parent() == Some(&out.join(folder)))
    };
    let orphans: Vec<_> = files::under(out)
        .filter(|path| {
            is_page(path) && is_in_layout(path) && !pages.contains_key(path) && is_ours(path)
        })
        .collect();

    let list = |paths: Vec<&PathBuf>| {
        paths
            .iter()
            .map(|path| format!("\n  {}", path.display()))
            .collect::<String>()
    };
    if only_check {
        let wrong = list(
            stale
                .iter()
                .map(|(path, _)| *path)
                .chain(&orphans)
                .collect(),
        );
        ensure!(
            wrong.is_empty(),
            "these pages are out of date; run `tfwasm docs`:{wrong}"
        );
        console::status(
            "Checked",
            format_args!("{} pages in {}", pages.len(), out.display()),
        );
        return Ok(());
    }
    let foreign = list(
        stale
            .iter()
            .map(|(path, _)| *path)
            .filter(|path| path.exists() && !is_ours(path))
            .collect(),
    );
    ensure!(
        foreign.is_empty(),
        "tfwasm did not write these pages; move them away, or give another --out:{foreign}"
    );
    for (path, page) in stale {
        files::write(path, page.as_bytes())?;
    }
    for path in orphans {
        fs::remove_file(&path)?;
        console::status("Removed", path.display());
    }
    console::status(
        "Documented",
        format_args!("{} pages in {}", pages.len(), out.display()),
    );
    Ok(())
}
