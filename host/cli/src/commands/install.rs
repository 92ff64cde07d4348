//! `tfwasm install`: a package in an unpacked filesystem mirror.

use crate::{
    console, files,
    package::{Host, Package},
};
use anyhow::{Context, Result};
use rustix::fs::{CWD, RenameFlags, renameat_with};
use std::{
    fs::{self, Permissions},
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
};

/// Where Terraform and OpenTofu both look, unless their configuration has a `provider_installation` block.
pub fn default_mirror() -> Result<PathBuf> {
    Ok(std::env::home_dir()
        .context("there is no home folder, so give --mirror")?
        .join(".terraform.d/plugins"))
}

pub fn install(package: &Package, mirror: &Path) -> Result<()> {
    let (release, host) = (&package.release, Host::own()?);
    let version = mirror.join(release.address.folder()).join(&release.version);
    let folder = version.join(host.platform.name);
    let contents = package.contents(host)?;
    if contents
        .iter()
        .all(|(name, file)| fs::read(folder.join(name)).is_ok_and(|bytes| bytes == file.bytes))
        && files::under(&folder).count() == contents.len()
    {
        console::status("Fresh", format_args!("{release} in {}", mirror.display()));
        return Ok(());
    }

    fs::create_dir_all(&version).with_context(|| format!("cannot create {}", version.display()))?;
    // Clients pass over a folder that is not named for a host.
    let staging = tempfile::Builder::new()
        .prefix(".tfwasm")
        .tempdir_in(mirror)?;
    let staged = staging.path().join("package");
    for (name, file) in contents {
        files::write(&staged.join(&name), &file.bytes)?;
        fs::set_permissions(staged.join(name), Permissions::from_mode(file.mode))?;
    }
    // One step, so that a client sees the old package or the new one, and never a mixture.
    let is_new = fs::rename(&staged, &folder).is_ok();
    if !is_new {
        renameat_with(CWD, &staged, CWD, &folder, RenameFlags::EXCHANGE)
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
