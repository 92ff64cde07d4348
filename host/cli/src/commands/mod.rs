//! What each command does.

mod arguments;
mod inspect;
mod install;
mod new;
mod release;
mod run;
mod serve;
mod watch;

use crate::{
    build::{Built, build, cache::Cache},
    console, docs, files, manifest,
    schema::{self, json},
};
use anyhow::{Context, Result, ensure};
use arguments::{Arguments, Command};
use clap::{CommandFactory, Parser};
use std::{path::Path, process::ExitCode};

pub fn run() -> Result<ExitCode> {
    let Arguments { command, quiet } = Arguments::parse();
    console::set_quiet(quiet);
    let cache = &Cache::default();
    match command {
        Command::New { name, modifier } => new::new(&name, modifier),
        Command::Vendor(project) => new::update_vendor(&project.dir),
        Command::Build(project) => build(&project.dir, cache).map(|built| list_components(&built)),
        Command::Install { project, mirror } => {
            let mirror = mirror.map_or_else(install::default_mirror, Ok)?;
            install::install(&build(&project.dir, cache)?.package, &mirror)
        }
        Command::Run { dirs, command } => return serve::run(&dirs, &command, cache),
        Command::Serve { dirs, watch } => serve::serve(&dirs, watch, cache),
        Command::Schema {
            project,
            compare: Some(older),
            ..
        } => compare(&build(&project.dir, cache)?, &older),
        Command::Schema {
            project,
            json,
            name,
            ..
        } => show_schema(&build(&project.dir, cache)?, json, name.as_deref()),
        Command::Docs {
            project,
            out,
            check,
        } => docs::write(
            &build(&project.dir, cache)?,
            &out.unwrap_or(project.dir.join("docs")),
            check,
        ),
        Command::Inspect { path } => console::output(&inspect::inspect(&path, cache)?),
        Command::Package {
            project,
            out,
            hosts,
            sign,
        } => {
            let out = out.unwrap_or(project.dir.join("dist"));
            release::release(
                &build(&project.dir, cache)?.package,
                &out,
                &hosts,
                sign.as_deref(),
            )
        }
        Command::ManifestSchema => console::output(&manifest::json_schema()),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "tfwasm", &mut script);
            console::output(&String::from_utf8(script)?)
        }
    }?;
    Ok(ExitCode::SUCCESS)
}

fn list_components(built: &Built) {
    for (component, source) in built.components.iter().zip(built.manifest.sources()) {
        console::status(
            "Component",
            format_args!("{} is {}", source.name, component.file.display()),
        );
    }
}

fn show_schema(built: &Built, as_json: bool, name: Option<&str>) -> Result<()> {
    let provider = built.package.provider()?;
    let mut definitions = schema::definitions(&provider)?;
    if let Some(name) = name {
        let known = definitions
            .iter()
            .map(|definition| definition.name.as_str());
        let advice =
            console::did_you_mean(name, known).unwrap_or("`tfwasm schema` lists them all".into());
        definitions.retain(|definition| definition.name == name);
        ensure!(
            !definitions.is_empty(),
            "there is no type or function `{name}`; {advice}"
        );
    }
    if !as_json {
        return console::output(&schema::tree::show(
            &built.package.release.address,
            &definitions,
            name.is_some(),
        ));
    }
    let schemas = json::Provider::of(&provider)?;
    let schemas = if let Some(name) = name {
        schemas.only(name)
    } else {
        schemas
    };
    console::output(
        &json::Document::new(built.package.release.address.to_string(), schemas).to_line()?,
    )
}

fn compare(built: &Built, older: &Path) -> Result<()> {
    let document: json::Document =
        serde_json::from_str(&files::read_text(older)?).with_context(|| {
            format!(
                "{} is not the output of `tfwasm schema --json`",
                older.display()
            )
        })?;
    // The only provider in a file may have any address, as when a Go provider is being replaced.
    let (address, all) = (
        built.package.release.address.to_string(),
        &document.provider_schemas,
    );
    let old = all
        .get(&address)
        .or(all.values().next().filter(|_| all.len() == 1));
    let old = old.with_context(|| format!("{} has no schema for {address}", older.display()))?;

    let provider = built.package.provider()?;
    let changes = schema::breaking::changes(
        old,
        &json::Provider::of(&provider)?,
        &schema::definitions(&provider)?,
    );
    console::output(
        &changes
            .iter()
            .map(|change| console::one_line(change) + "\n")
            .collect::<String>(),
    )?;
    ensure!(
        changes.is_empty(),
        "this would break users of the release in {}",
        older.display()
    );
    console::status("Compatible", format_args!("with {}", older.display()));
    Ok(())
}
