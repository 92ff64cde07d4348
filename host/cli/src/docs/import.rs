//! How to import a resource.

use super::{
    attributes::{explanation, list_item},
    examples::{Examples, IMPORT_BY_ID, IMPORT_BY_IDENTITY, IMPORT_COMMAND},
    markdown::{code, code_block},
};
use anyhow::Result;
use tfwasm_wit::{
    Type,
    schema::{Definition, Identity, Import, Presence},
};

pub fn describe(resource: &Definition, examples: &Examples) -> Result<String> {
    let Some(import) = &resource.import else {
        return Ok("This resource cannot be imported.".into());
    };
    let (id, about_id) = match import {
        Import::Passthrough(name) => (
            name.to_uppercase(),
            format!("The ID is the value of {}.", code(name)),
        ),
        Import::Custom { form } => (form.clone(), format!("The ID has the form {}.", code(form))),
    };
    // The author's file, or else one made from the schema.
    let example = |file, language, made: String| match examples.find(file) {
        Some(path) => examples.code_block(language, &path),
        None => Ok(code_block(language, &made)),
    };
    let to = format!("{}.example", resource.name);
    let block = format!("import {{\n  to = {to}\n  id = {}\n}}", hcl_string(&id));
    let command = format!("terraform import {to} '{}'", id.replace('\'', "'\\''"));
    let mut parts = vec![
        about_id,
        example(IMPORT_BY_ID, "terraform", block)?,
        example(IMPORT_COMMAND, "shell", command)?,
    ];
    if let Some(identity) = &resource.identity {
        parts.extend([
            "### By Identity\n\nThis needs Terraform or OpenTofu 1.12.".into(),
            example(
                IMPORT_BY_IDENTITY,
                "terraform",
                identity_block(&to, identity),
            )?,
            identity_attributes(identity),
        ]);
    }
    Ok(parts.join("\n\n"))
}

pub fn identity_attributes(identity: &Identity) -> String {
    let mut items = Vec::new();
    for (name, node) in identity.schema.attributes() {
        let presence = match node.presence {
            Presence::Required => "required",
            _ => "optional",
        };
        let facts = [code(&node.ty().to_string()), presence.into()];
        items.push(list_item("-", name, &facts, &explanation(node, false)));
    }
    items.join("\n")
}

fn identity_block(to: &str, identity: &Identity) -> String {
    let mut settings = String::new();
    for (name, node) in identity.schema.attributes() {
        if node.presence != Presence::Required {
            continue;
        }
        let sample = match node.ty() {
            Type::Bool => "true".into(),
            Type::Number => "1".into(),
            Type::List(_) => "[]".into(),
            _ => hcl_string(&name.to_uppercase()),
        };
        settings += &format!("    {name} = {sample}\n");
    }
    format!("import {{\n  to = {to}\n  identity = {{\n{settings}  }}\n}}")
}

fn hcl_string(text: &str) -> String {
    let json = serde_json::Value::from(text).to_string();
    json.replace("${", "$${").replace("%{", "%%{")
}
