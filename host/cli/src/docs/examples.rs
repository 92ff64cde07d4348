//! The author's example files for one page.

use super::markdown::code_block;
use crate::files;
use anyhow::Result;
use std::path::{Path, PathBuf};

pub const IMPORT_COMMAND: &str = "import.sh";
pub const IMPORT_BY_ID: &str = "import-by-string-id.tf";
pub const IMPORT_BY_IDENTITY: &str = "import-by-identity.tf";

/// Paths here start from the project's folder, as those in a template do.
pub struct Examples<'a> {
    pub project: &'a Path,
    /// Such as `examples/resources/notes_note`.
    pub folder: PathBuf,
}

impl Examples<'_> {
    /// The configurations that show how to use it.
    pub fn usage(&self) -> Vec<PathBuf> {
        let mut paths = Vec::new();
        for file in files::directly_in(&self.project.join(&self.folder)) {
            let name = file.file_name().unwrap_or_default().to_string_lossy();
            let is_configuration = name.ends_with(".tf") || name.ends_with(".tfquery.hcl");
            if is_configuration && !name.starts_with("import") {
                paths.push(self.folder.join(&*name));
            }
        }
        // `resource.tf` comes before `resource-advanced.tf`.
        paths.sort_by_key(|path| path.with_extension(""));
        paths
    }

    pub fn find(&self, name: &str) -> Option<PathBuf> {
        let path = self.folder.join(name);
        self.project.join(&path).exists().then_some(path)
    }

    pub fn code_block(&self, language: &str, path: &Path) -> Result<String> {
        let text = files::read_text(&self.project.join(path))?;
        Ok(code_block(language, &text))
    }
}
