//! A client that reattaches does not check that the locked version still fits the configuration, so we do.

use super::{
    Client,
    configuration::{SourceFile, words},
    parse_hcl,
};
use anyhow::{Result, bail};
use hcl_edit::expr::{Expression, ObjectKey};
use semver::Version;
use serde_json::Value as Json;
use std::process::Stdio;
use tfwasm_protocol::Reattach;

/// Those in which a client checks.
const SUBCOMMANDS: [&str; 8] = [
    "apply", "console", "destroy", "graph", "import", "plan", "query", "refresh",
];

pub fn check(client: &Client, files: &[SourceFile], address: &str, version: &str) -> Result<()> {
    if !SUBCOMMANDS.contains(&client.subcommand()) || surely_fits(files, address, version) {
        return Ok(());
    }
    // The constraint may be overridden, or lie in a module that is no longer used. Only the client knows.
    let asked = client
        .command(&["providers", "schema", "-json", "-no-color"])
        .env_remove(Reattach::VARIABLE)
        .stdout(Stdio::null())
        .output()?;
    let complaint = String::from_utf8_lossy(&asked.stderr);
    if let Some((_, detail)) = complaint.split_once("Inconsistent dependency lock file") {
        bail!("Inconsistent dependency lock file.{}", detail.trim_end());
    }
    Ok(())
}

fn surely_fits(files: &[SourceFile], address: &str, version: &str) -> bool {
    let Ok(version) = Version::parse(version) else {
        return false;
    };
    let could_constrain = |file: &&SourceFile| {
        let has = |wanted| words(&file.text).any(|word| word == wanted);
        has("required_providers") || (has("provider") && has("version"))
    };
    files.iter().filter(could_constrain).all(|file| {
        let read = if file.is_json { in_json } else { in_hcl };
        read(&file.text).is_some_and(|requirements| {
            let mut ours = requirements.iter().filter(|it| it.may_be_for(address));
            ours.all(|it| {
                it.constraint
                    .split(',')
                    .all(|term| allows(term, &version) == Some(true))
            })
        })
    })
}

struct Requirement {
    /// The `source`, or else the local name.
    provider: String,
    constraint: String,
}

impl Requirement {
    fn may_be_for(&self, address: &str) -> bool {
        address.ends_with(&format!("/{}", self.provider.to_lowercase()))
            || address.eq_ignore_ascii_case(&self.provider)
    }

    fn new(name: &str, source: Option<&str>, constraint: Option<&str>) -> Option<Self> {
        Some(Self {
            provider: source.unwrap_or(name).into(),
            constraint: constraint?.into(),
        })
    }
}

/// None if the text cannot be read.
fn in_hcl(text: &str) -> Option<Vec<Requirement>> {
    let body = parse_hcl(text).ok()?;
    let mut requirements = Vec::new();
    let settings = body.get_blocks("terraform");
    for block in settings.flat_map(|block| block.body.get_blocks("required_providers")) {
        for entry in block.body.attributes() {
            let constraint = entry
                .value
                .as_str()
                .or_else(|| field(&entry.value, "version"));
            requirements.extend(Requirement::new(
                &entry.key,
                field(&entry.value, "source"),
                constraint,
            ));
        }
    }
    for block in body.get_blocks("provider") {
        let constraint = block
            .body
            .get_attribute("version")
            .and_then(|it| it.value.as_str());
        requirements.extend(Requirement::new(block.labels.first()?, None, constraint));
    }
    Some(requirements)
}

fn field<'a>(object: &'a Expression, name: &str) -> Option<&'a str> {
    let is_named = |key: &ObjectKey| match key {
        ObjectKey::Ident(key) => key.as_str() == name,
        ObjectKey::Expression(key) => key.as_str() == Some(name),
    };
    let (_, value) = object.as_object()?.iter().find(|(key, _)| is_named(key))?;
    value.expr().as_str()
}

fn in_json(text: &str) -> Option<Vec<Requirement>> {
    /// Any block may be written as a list of such blocks.
    fn blocks(json: &Json) -> &[Json] {
        json.as_array()
            .map_or(std::slice::from_ref(json), Vec::as_slice)
    }
    let root: Json = serde_json::from_str(text).ok()?;
    let mut tables = Vec::new();
    for root in blocks(&root) {
        tables.extend(blocks(&root["provider"]));
        for settings in blocks(&root["terraform"]) {
            tables.extend(blocks(&settings["required_providers"]));
        }
    }
    let mut requirements = Vec::new();
    for (name, entries) in tables.into_iter().filter_map(Json::as_object).flatten() {
        for entry in blocks(entries) {
            let constraint = entry.as_str().or(entry["version"].as_str());
            requirements.extend(Requirement::new(name, entry["source"].as_str(), constraint));
        }
    }
    Some(requirements)
}

/// For one term, such as `~> 6.1`. None if it is not understood.
fn allows(term: &str, version: &Version) -> Option<bool> {
    let (operator, bound) = term.split_at(term.find(|character: char| character.is_ascii_digit())?);
    let bound = bound.trim();
    if !version.pre.is_empty() {
        return Some(matches!(operator.trim(), "" | "=") && bound == version.to_string());
    }
    let given: Vec<u64> = bound
        .split('.')
        .map(|number| number.parse().ok())
        .collect::<Option<_>>()?;
    let mut bound = [0; 3];
    bound.get_mut(..given.len())?.copy_from_slice(&given);
    let version = [version.major, version.minor, version.patch];
    Some(match operator.trim() {
        "" | "=" => version == bound,
        "!=" => version != bound,
        ">" => version > bound,
        ">=" => version >= bound,
        "<" => version < bound,
        "<=" => version <= bound,
        "~>" => {
            let fixed = (given.len() - 1).max(1);
            version >= bound && version[..fixed] == bound[..fixed]
        }
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_constraint_is_found_however_it_is_written() {
        let forms = [
            (
                false,
                "terraform {\n required_providers {\n a = { source = \"HashiCorp/aws\", version = \"?\" }\n }\n}",
            ),
            (
                false,
                "\u{feff}terraform {\r\n required_providers {\r\n aws = \"?\"\r\n }\r\n}",
            ),
            (false, "provider \"aws\" { version = \"?\" }"),
            (
                true,
                r#"{"terraform": [{"required_providers": {"aws": {"version": "?"}}}]}"#,
            ),
            (true, r#"{"provider": {"aws": [{"version": "?"}]}}"#),
        ];
        let constraints = [
            ("6.46.0", true),
            (">= 5, < 7, != 6.1.0", true),
            ("~> 6.1", true),
            ("~> 6.46.0", true),
            ("~> 6.1.0", false),
            ("~> 5.0", false),
            ("6", false),
            ("> 6.46", false),
            ("newest", false),
        ];
        for (is_json, form) in forms {
            for (constraint, fits) in constraints {
                let files = [SourceFile {
                    is_json,
                    text: form.replace('?', constraint),
                }];
                let judge = |address| surely_fits(&files, address, "6.46.0");
                assert_eq!(
                    judge("registry.terraform.io/hashicorp/aws"),
                    fits,
                    "{constraint} in {form}"
                );
                assert!(judge("registry.terraform.io/hashicorp/awscc"));
            }
        }
    }
}
