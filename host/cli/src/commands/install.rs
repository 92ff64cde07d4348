//! `tfwasm install`: a package in an unpacked filesystem mirror.

use crate::{
    build::Built,
    console, files,
    package::{self, Contents, HostExecutable},
};
use anyhow::{Context, Result};
use etcetera::BaseStrategy;
use std::{
    env, fs,
    path::{Path, PathBuf},
};
use tfwasm_system::files::{permissions, replace_folder};

/// Where Terraform and OpenTofu both look, unless they have a `provider_installation` block.
pub fn default_mirror() -> Result<PathBuf> {
    if cfg!(windows) {
        let settings = etcetera::choose_base_strategy()?.config_dir();
        return Ok(settings.join("terraform.d").join("plugins"));
    }
    let home = env::home_dir().context("there is no home folder, so give --mirror")?;
    let dot_folder = home.join(".terraform.d");
    // OpenTofu keeps its settings and credentials in the XDG folders only while there is no
    // `~/.terraform.d`, so creating that would hide them.
    let is_set = |variable| env::var_os(variable).is_some_and(|folder| !folder.is_empty());
    let uses_xdg = is_set("XDG_CONFIG_HOME") || is_set("XDG_DATA_HOME");
    if dot_folder.exists() || !uses_xdg {
        return Ok(dot_folder.join("plugins"));
    }
    if cfg!(target_os = "macos") {
        return Ok(home.join("Library/Application Support/io.terraform/plugins"));
    }
    Ok(etcetera::choose_base_strategy()?
        .data_dir()
        .join("terraform/plugins"))
}

pub fn install(built: &Built, mirror: &Path) -> Result<()> {
    let release = built.manifest.release()?;
    let host = HostExecutable::own()?;
    let version = mirror.join(release.address.folder()).join(&release.version);
    let folder = version.join(host.platform.name);
    let contents = package::contents(built, host)?;
    if is_installed(&contents, &folder) {
        console::status("Fresh", format_args!("{release} in {}", mirror.display()));
        return Ok(());
    }

    fs::create_dir_all(&version).with_context(|| format!("cannot create {}", version.display()))?;
    // Clients pass over a folder that is not named for a registry host.
    let staging = tempfile::Builder::new()
        .prefix(".tfwasm")
        .tempdir_in(mirror)?;
    let staged = staging.path().join("package");
    for (name, file) in contents {
        files::write(&staged.join(&name), &file.bytes)?;
        if let Some(permissions) = permissions(file.mode) {
            fs::set_permissions(staged.join(name), permissions)?;
        }
    }
    // Whole, so that a client sees the old package or the new one, and never a mixture.
    let is_new = fs::rename(&staged, &folder).is_ok();
    if !is_new {
        replace_folder(&folder, &staged)
            .with_context(|| format!("cannot replace {}", folder.display()))?;
    }
    console::status(
        "Installed",
        format_args!("{release} in {}", mirror.display()),
    );
    if !is_new {
        console::note(
            "this version was installed before: remove it from any .terraform.lock.hcl and run `init` again",
        );
    }
    Ok(())
}

fn is_installed(contents: &Contents, folder: &Path) -> bool {
    let has_every_file = contents
        .iter()
        .all(|(name, file)| fs::read(folder.join(name)).is_ok_and(|bytes| bytes == file.bytes));
    has_every_file && files::under(folder).count() == contents.len()
}
