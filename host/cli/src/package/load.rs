//! Turns a package into the engine's provider, reading as little as it can.

use super::{Code, DESCRIPTION, Guest, Located, Modifier, PRECOMPILED, Package, WASM};
use anyhow::{Context, Result};
use std::{fs::File, os::unix::fs::FileExt, sync::Arc};
use tfwasm_engine::{Attachment, Entry, Member, Provider};
use tfwasm_sandbox::{Component, UserGrants};
use tfwasm_wit::schema::Definition;

impl Package {
    pub fn provider(&self) -> Result<Provider> {
        let names: Vec<_> = self
            .guests
            .iter()
            .map(|guest| guest.code.name.as_str())
            .collect();
        let user_grants = UserGrants::load(&self.release.address.to_string(), &names);
        let members = self
            .guests
            .iter()
            .map(|guest| member(guest, &user_grants))
            .collect::<Result<_>>()?;
        Ok(Provider::new(
            members,
            self.modifiers
                .iter()
                .map(attachment)
                .collect::<Result<_>>()?,
        ))
    }
}

fn member(guest: &Guest, user_grants: &UserGrants) -> Result<Member> {
    let path = guest.code.folder.join(DESCRIPTION);
    let file =
        Arc::new(File::open(&path).with_context(|| format!("cannot read {}", path.display()))?);
    let entries = guest
        .definitions
        .iter()
        .map(|&Located(kind, ref name, offset, length)| {
            let (file, label) = (file.clone(), name.clone());
            let load = move || {
                definition(&file, offset, length)
                    .map_err(|error| format!("{kind} {label}: {error}"))
            };
            Entry {
                kind,
                name: name.clone(),
                load: Box::new(load),
            }
        });
    Ok(Member {
        name: guest.code.name.clone(),
        guest: component(&guest.code).into_guest(user_grants.apply(&guest.code.name, &guest.allow)),
        entries: entries.collect(),
        secrets: guest.secrets.clone(),
    })
}

fn definition(file: &File, offset: u64, length: usize) -> Result<Definition> {
    let mut json = vec![0; length];
    file.read_exact_at(&mut json, offset)?;
    Ok(serde_json::from_slice(&json)?)
}

fn attachment(modifier: &Modifier) -> Result<Attachment> {
    let Modifier {
        code,
        attach,
        may,
        config,
        warn_only,
        sensitive,
    } = modifier.clone();
    let description = serde_json::from_slice(&crate::files::read(&code.folder.join(DESCRIPTION))?)
        .with_context(|| format!("the description of modifier {} is malformed", code.name))?;
    let rule = component(&code).into_modifier();
    Ok(Attachment {
        name: code.name,
        rule,
        description,
        attach,
        may,
        warn_only,
        sensitive,
        settings: config,
    })
}

#[expect(
    unsafe_code,
    reason = "the folder is in the host's own package or the user's private cache"
)]
fn component(code: &Code) -> Component {
    unsafe {
        Component::new(
            &code.name,
            code.folder.join(WASM),
            code.folder.join(PRECOMPILED),
            code.limits,
        )
    }
}
