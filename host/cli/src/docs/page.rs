//! One page for each thing that a provider offers.

use super::{
    MARK,
    attributes::{self, explanation, item},
    markdown::{code, code_block, plain, quoted},
    section,
};
use crate::{build::Built, files, schema};
use anyhow::{Result, ensure};
use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};
use tfwasm_host::Package;
use tfwasm_sandbox::Grants;
use tfwasm_wit::{
    Type,
    schema::{Definition, Identity, Import, Kind, Presence},
};

/// The pages, by their paths under `docs`.
pub fn all(built: &Built) -> Result<BTreeMap<PathBuf, String>> {
    let (provider, mut pages) = (&built.manifest.provider.address.name, BTreeMap::new());
    for definition in schema::definitions(&built.package.provider()?)? {
        let Some((folder, title)) = section(definition.kind) else {
            continue;
        };
        let name = definition.name.as_str();
        ensure!(
            name.chars()
                .all(|c| c.is_alphanumeric() || "_-".contains(c)),
            "{name:?} cannot name a page"
        );
        let path = match definition.kind {
            Kind::Provider => "index.md".into(),
            Kind::Function => format!("{folder}/{name}.md"),
            _ => format!(
                "{folder}/{}.md",
                name.strip_prefix(&format!("{provider}_")).unwrap_or(name)
            ),
        };
        let examples = built
            .manifest
            .folder()
            .join("examples")
            .join(folder)
            .join(name);
        let page = Page {
            provider,
            package: &built.package,
            definition: &definition,
            title,
            examples,
        }
        .render()?;
        ensure!(
            pages.insert(PathBuf::from(&path), page).is_none(),
            "two types would both have the page {path}"
        );
    }
    Ok(pages)
}

struct Page<'a> {
    provider: &'a str,
    package: &'a Package,
    definition: &'a Definition,
    title: &'static str,
    examples: PathBuf,
}

impl Page<'_> {
    fn render(&self) -> Result<String> {
        let (
            Definition {
                kind, name, schema, ..
            },
            title,
        ) = (self.definition, self.title);
        let provider = self.provider;
        let (page_title, heading) = match kind {
            Kind::Provider => (
                format!("{provider} Provider"),
                format!("{provider} Provider"),
            ),
            _ => (
                format!("{name} {title} - {provider}"),
                format!("{} ({title})", plain(name)),
            ),
        };
        let summary = quoted(schema.description.split("\n\n").next().unwrap_or_default());
        let mut parts = vec![
            format!(
                "{MARK}page_title: {}\nsubcategory: \"\"\ndescription: {summary}\n---",
                quoted(&page_title)
            ),
            format!("# {heading}"),
            explanation(schema, false),
        ];
        let mut add = |title: &str, body: Vec<String>| {
            parts.extend(
                (!body.is_empty())
                    .then(|| format!("## {title}"))
                    .into_iter()
                    .chain(body),
            );
        };
        add("Example Usage", self.usage()?);
        if *kind == Kind::Function {
            add(
                "Signature",
                vec![code_block("text", &schema::signature(self.definition))],
            );
            add("Arguments", self.arguments());
            add("Result", self.result());
        } else {
            add(
                "Schema",
                attributes::schema(schema, schema::lacks_update(self.definition)),
            );
        }
        match kind {
            Kind::Provider => add("Access", self.access()),
            Kind::Resource => add("Import", self.import()?),
            _ => {}
        }
        parts.retain(|part| !part.is_empty());
        Ok(parts.join("\n\n") + "\n")
    }

    fn usage(&self) -> Result<Vec<String>> {
        let is_usage = |path: &PathBuf| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let is_configuration = name.ends_with(".tf") || name.ends_with(".tfquery.hcl");
            is_configuration && !name.starts_with("import") && path.parent() == Some(&self.examples)
        };
        // `resource.tf` comes before `resource-advanced.tf`.
        let mut paths: Vec<_> = files::under(&self.examples).filter(is_usage).collect();
        paths.sort_by_key(|path| path.with_extension(""));
        paths
            .iter()
            .map(|path| Ok(code_block("terraform", &files::read_text(path)?)))
            .collect()
    }

    fn arguments(&self) -> Vec<String> {
        let items = schema::parameters(self.definition)
            .enumerate()
            .map(|(index, parameter)| {
                let flags = [
                    (parameter.variadic, "any number of them"),
                    (parameter.nullable, "may be null"),
                ];
                let mut facts = vec![code(&parameter.ty.to_string())];
                facts.extend(
                    flags
                        .into_iter()
                        .filter(|(is_set, _)| *is_set)
                        .map(|(_, flag)| flag.into()),
                );
                item(
                    &format!("{}.", index + 1),
                    parameter.name,
                    &facts,
                    &explanation(parameter.node, false),
                )
            });
        items
            .reduce(|list, item| list + "\n" + &item)
            .into_iter()
            .collect()
    }

    fn result(&self) -> Vec<String> {
        let returns = self
            .definition
            .signature
            .iter()
            .map(|signature| &signature.returns);
        returns
            .map(|node| format!("A value of type {}.", code(&node.ty().to_string())))
            .collect()
    }

    /// What the sandbox lets each guest do, and which modifiers shape the plans.
    fn access(&self) -> Vec<String> {
        let guests = self.package.guests.iter().map(|guest| {
            let has_none = guest.allow == Grants::default();
            let access = if has_none {
                "no network, files or environment".into()
            } else {
                code(&guest.allow.to_string())
            };
            format!("- Guest {}: {access}", code(&guest.code.name))
        });
        let modifiers = self.package.modifiers.iter().map(|modifier| {
            let places: Vec<_> = modifier
                .attach
                .iter()
                .map(|pattern| code(pattern))
                .collect();
            let rights = modifier
                .may
                .iter()
                .filter(|_| !modifier.warn_only)
                .map(|right| format!(", {right}"));
            let (name, rights) = (code(&modifier.code.name), rights.collect::<String>());
            format!(
                "- Modifier {name}, on {}: may warn{rights}",
                places.join(", ")
            )
        });
        let list = guests.chain(modifiers).collect::<Vec<_>>().join("\n");
        vec![
            "The provider's code runs in a sandbox, with only this access:".into(),
            list,
        ]
    }

    fn import(&self) -> Result<Vec<String>> {
        let (id, about) = match &self.definition.import {
            None => return Ok(vec!["This resource cannot be imported.".into()]),
            Some(Import::Passthrough(name)) => (
                name.to_uppercase(),
                format!("The ID is the value of {}.", code(name)),
            ),
            Some(Import::Custom { form }) => {
                (form.clone(), format!("The ID has the form {}.", code(form)))
            }
        };
        let to = format!("{}.example", self.definition.name);
        let hcl_string = quoted(&id)
            .replace("\\u003c", "<")
            .replace("${", "$${")
            .replace("%{", "%%{");
        let mut parts = vec![
            about,
            self.example(
                "import-by-string-id.tf",
                format!("import {{\n  to = {to}\n  id = {hcl_string}\n}}"),
            )?,
            self.example(
                "import.sh",
                format!("terraform import {to} '{}'", id.replace('\'', "'\\''")),
            )?,
        ];
        if let Some(identity) = &self.definition.identity {
            parts.push("### By Identity\n\nThis needs Terraform or OpenTofu 1.12.".into());
            parts.push(self.example("import-by-identity.tf", import_by_identity(&to, identity))?);
            let items = identity.schema.attributes().map(|(name, node)| {
                let facts = [
                    code(&node.ty().to_string()),
                    schema::presence(node).replace("read-only", "optional"),
                ];
                item("-", name, &facts, &explanation(node, false))
            });
            parts.push(items.collect::<Vec<_>>().join("\n"));
        }
        Ok(parts)
    }

    /// The author's example, or else one made from the schema.
    fn example(&self, file: &str, made: String) -> Result<String> {
        let path = self.examples.join(file);
        let language = if Path::new(file).extension().is_some_and(|it| it == "sh") {
            "shell"
        } else {
            "terraform"
        };
        Ok(code_block(
            language,
            &if path.exists() {
                files::read_text(&path)?
            } else {
                made
            },
        ))
    }
}

fn import_by_identity(to: &str, identity: &Identity) -> String {
    let required = identity
        .schema
        .attributes()
        .filter(|(_, node)| node.presence == Presence::Required);
    let lines = required.map(|(name, node)| match node.ty() {
        Type::Bool => format!("    {name} = true\n"),
        Type::Number => format!("    {name} = 1\n"),
        Type::List(_) => format!("    {name} = []\n"),
        _ => format!("    {name} = {}\n", quoted(&name.to_uppercase())),
    });
    format!(
        "import {{\n  to = {to}\n  identity = {{\n{}  }}\n}}",
        lines.collect::<String>()
    )
}
