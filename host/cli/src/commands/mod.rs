//! What each command does.

mod arguments;
mod inspect;
mod install;
mod natives;
mod new;
mod release;
mod schema;
mod serve;
mod summary;
mod supervise;
mod trial;
mod watch;

use crate::{
    build::{Built, build, cache::Cache},
    console, docs, manifest,
};
use anyhow::Result;
use arguments::{Arguments, Command};
use clap::{CommandFactory, Parser};
use std::process::ExitCode;

pub fn run() -> Result<ExitCode> {
    let Arguments { command, quiet } = Arguments::parse();
    console::set_quiet(quiet);
    let cache = &Cache::default();
    match command {
        Command::New {
            name,
            lang,
            modifier,
        } => new::new(&name, lang, modifier)?,
        Command::Vendor(project) => new::update_vendor(&project.dir)?,
        Command::Build(project) => list_components(&build(&project.dir, cache)?),
        Command::Install { project, mirror } => {
            let mirror = mirror.map_or_else(install::default_mirror, Ok)?;
            install::install(&build(&project.dir, cache)?, &mirror)?;
        }
        Command::Adopt { dir } => natives::adopt(&dir)?,
        Command::Run {
            served,
            explain,
            command,
        } => return serve::run(&served, &command, explain, cache),
        Command::Try { plan, project } => {
            return trial::try_rules(&build(&project.dir, cache)?, &plan);
        }
        Command::Serve { served, watch } => serve::serve(&served, watch, cache)?,
        Command::Schema {
            project,
            json,
            name,
            compare,
        } => {
            let built = build(&project.dir, cache)?;
            match compare {
                Some(older) => schema::compare(&built, &older)?,
                None => schema::show(&built, json, name.as_deref())?,
            }
        }
        Command::Docs {
            project,
            out,
            check,
        } => {
            let built = build(&project.dir, cache)?;
            let out = out.unwrap_or(project.dir.join("docs"));
            docs::write(&built, &out, check)?;
        }
        Command::Inspect { path } => console::output(&inspect::inspect(&path, cache)?)?,
        Command::Package {
            project,
            out,
            hosts,
            sign,
        } => {
            let built = build(&project.dir, cache)?;
            let out = out.unwrap_or(project.dir.join("dist"));
            release::release(&built, &out, &hosts, sign.as_deref())?;
        }
        Command::ManifestSchema => console::output(&manifest::json_schema())?,
        Command::DescribeSchema => console::output(&format!(
            "{:#}\n",
            tfwasm_wit::schema::json_schema().as_value()
        ))?,
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "tfwasm", &mut script);
            console::output(&String::from_utf8(script)?)?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn list_components(built: &Built) {
    for (component, source) in built.components.iter().zip(built.manifest.sources()) {
        let file = component.file.display();
        console::status("Component", format_args!("{} is {file}", source.name));
    }
}
