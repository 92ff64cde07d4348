//! `tfwasm docs`: pages in the Registry's layout.

mod access;
mod attributes;
mod examples;
mod function;
mod import;
mod layout;
mod markdown;
mod page;
mod template;

use crate::{build::Built, console, files, schema};
use anyhow::{Result, bail, ensure};
use layout::{GUIDES, SECTIONS};
use page::Page;
use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};
use template::Templates;

/// The start of each page. Only a page that starts so is ever replaced or removed.
const MARK: &str = "---\n# Written by `tfwasm docs`, which undoes any edit.\n";

/// The Registry cuts off a page of this size.
const PAGE_BYTES: usize = 500_000;

/// The text of each page, by its path.
type Pages = BTreeMap<PathBuf, String>;

pub fn write(built: &Built, out: &Path, only_check: bool) -> Result<()> {
    let pages = render(built, out)?;
    let summary = format!("{} pages in {}", pages.len(), out.display());
    let stale = stale_pages(&pages);
    let leftovers = leftover_pages(&pages, out);
    if only_check {
        let problem = "these pages are out of date; run `tfwasm docs`";
        refuse_any(stale.iter().chain(&leftovers), problem)?;
        console::status("Checked", summary);
        return Ok(());
    }

    let foreign = stale.iter().filter(|path| path.exists() && !is_ours(path));
    let problem = "tfwasm did not write these pages; move them away, or give another --out";
    refuse_any(foreign, problem)?;
    for path in stale {
        files::write(&path, pages[&path].as_bytes())?;
    }
    for path in leftovers {
        fs::remove_file(&path)?;
        console::status("Removed", path.display());
    }
    console::status("Documented", summary);
    Ok(())
}

fn render(built: &Built, out: &Path) -> Result<Pages> {
    let templates = Templates::of(built)?;
    let mut pages = Pages::new();
    let mut add = |path: &Path, text: String| {
        let path = out.join(path);
        let shown = path.display();
        ensure!(
            !pages.contains_key(&path),
            "two types would both have the page {shown}"
        );
        if text.len() >= PAGE_BYTES {
            console::warning(format_args!("{shown} is larger than the Registry's 500 kB"));
        }
        pages.insert(path, marked(&text));
        Ok(())
    };
    for definition in schema::definitions(&built.package.provider()?)? {
        let page = Page::new(built, &definition)?;
        let text = match templates.render_page(&page)? {
            Some(templated) => templated,
            None => page.render()?,
        };
        add(&page.path, text)?;
    }
    for (path, text) in templates.render_guides()? {
        add(&path, text)?;
    }
    Ok(pages)
}

/// Puts the mark into a page's front matter, or gives it one.
fn marked(page: &str) -> String {
    match page.trim_start().strip_prefix("---\n") {
        Some(rest) => format!("{MARK}{rest}"),
        None => format!("{MARK}---\n\n{page}"),
    }
}

fn is_ours(path: &Path) -> bool {
    files::read_text(path).is_ok_and(|text| text.starts_with(MARK))
}

/// The pages that are missing, or have another text.
fn stale_pages(pages: &Pages) -> Vec<PathBuf> {
    pages
        .iter()
        .filter(|(path, page)| !files::read_text(path).is_ok_and(|old| old == **page))
        .map(|(path, _)| path.clone())
        .collect()
}

/// The pages that an earlier run wrote for something that is gone.
fn leftover_pages(pages: &Pages, out: &Path) -> Vec<PathBuf> {
    let folders = SECTIONS
        .iter()
        .map(|section| section.folder)
        .chain([GUIDES]);
    // Folders further down may hold the pages of another provider.
    folders
        .flat_map(|folder| files::directly_in(&out.join(folder)))
        .filter(|path| path.extension().is_some_and(|extension| extension == "md"))
        .filter(|path| !pages.contains_key(path) && is_ours(path))
        .collect()
}

fn refuse_any<'a>(paths: impl Iterator<Item = &'a PathBuf>, problem: &str) -> Result<()> {
    let list: String = paths
        .map(|path| format!("\n  {}", path.display()))
        .collect();
    if !list.is_empty() {
        bail!("{problem}:{list}");
    }
    Ok(())
}
