//! The page of one thing that a provider offers.

use super::{
    access, attributes,
    examples::Examples,
    function, import,
    layout::{SECTIONS, Section},
    markdown::{plain, yaml_string},
};
use crate::{build::Built, schema};
use anyhow::{Context, Result, ensure};
use std::path::{Path, PathBuf};
use tfwasm_host::Package;
use tfwasm_wit::schema::{Definition, Kind};

pub struct Page<'a> {
    /// Under `docs`.
    pub path: PathBuf,
    pub definition: &'a Definition,
    pub section: &'static Section,
    pub examples: Examples<'a>,
    provider: &'a str,
    package: &'a Package,
}

impl<'a> Page<'a> {
    pub fn new(built: &'a Built, definition: &'a Definition) -> Result<Self> {
        let provider = &built.manifest.release()?.address.name;
        let name = definition.name.as_str();
        let is_file_name = name
            .chars()
            .all(|c| c.is_alphanumeric() || "_-".contains(c));
        ensure!(is_file_name, "{name:?} cannot name a page");
        let section = SECTIONS
            .iter()
            .find(|section| section.kind == definition.kind)
            .with_context(|| format!("a {} has no page", definition.kind))?;
        let short_name = name.strip_prefix(&format!("{provider}_")).unwrap_or(name);
        let path = match definition.kind {
            Kind::Provider => "index.md".into(),
            Kind::Function => format!("{}/{name}.md", section.folder),
            _ => format!("{}/{short_name}.md", section.folder),
        };
        let examples = Examples {
            project: built.manifest.folder(),
            folder: Path::new("examples").join(section.folder).join(name),
        };
        Ok(Self {
            path: path.into(),
            definition,
            section,
            examples,
            provider,
            package: &built.package,
        })
    }

    /// The page for which there is no template.
    pub fn render(&self) -> Result<String> {
        let mut parts = vec![
            self.front_matter(),
            self.heading(),
            self.description(),
            self.usage()?,
        ];
        match self.definition.kind {
            Kind::Function => parts.extend([
                titled("Signature", function::signature(self.definition)),
                titled("Arguments", function::arguments(self.definition).join("\n")),
                titled("Result", function::result(self.definition)),
            ]),
            Kind::Provider => parts.extend([self.schema(), self.access()]),
            Kind::Resource => parts.extend([self.schema(), self.import()?]),
            _ => parts.push(self.schema()),
        }
        parts.retain(|part| !part.is_empty());
        Ok(parts.join("\n\n") + "\n")
    }

    fn front_matter(&self) -> String {
        let name = &self.definition.name;
        let title = self.section.title;
        let provider = self.provider;
        let page_title = match self.definition.kind {
            Kind::Provider => format!("{provider} Provider"),
            _ => format!("{name} {title} - {provider}"),
        };
        let mut lines = vec![format!("page_title: {}", yaml_string(&page_title))];
        // `tfplugindocs validate` refuses a subcategory in any file of this name.
        if !self.path.ends_with("index.md") {
            lines.push("subcategory: \"\"".into());
        }
        let paragraphs = &self.definition.schema.description;
        let first = paragraphs.split("\n\n").next().unwrap_or_default();
        lines.push(format!("description: {}", yaml_string(first)));
        format!("---\n{}\n---", lines.join("\n"))
    }

    fn heading(&self) -> String {
        match self.definition.kind {
            Kind::Provider => format!("# {} Provider", self.provider),
            _ => format!(
                "# {} ({})",
                plain(&self.definition.name),
                self.section.title
            ),
        }
    }

    pub fn description(&self) -> String {
        attributes::explanation(&self.definition.schema, false)
    }

    fn usage(&self) -> Result<String> {
        let mut blocks = Vec::new();
        for path in self.examples.usage() {
            blocks.push(self.examples.code_block("terraform", &path)?);
        }
        Ok(titled("Example Usage", blocks.join("\n\n")))
    }

    pub fn schema(&self) -> String {
        let lacks_update = schema::lacks_update(self.definition);
        titled(
            "Schema",
            attributes::schema(&self.definition.schema, lacks_update),
        )
    }

    pub fn access(&self) -> String {
        titled("Access", access::describe(self.package))
    }

    pub fn import(&self) -> Result<String> {
        Ok(titled(
            "Import",
            import::describe(self.definition, &self.examples)?,
        ))
    }
}

/// Nothing, if there is no body.
fn titled(title: &str, body: String) -> String {
    if body.is_empty() {
        return body;
    }
    format!("## {title}\n\n{body}")
}
