//! Turns a package into the engine's provider, reading as little as it can.

use crate::{
    DESCRIPTION, DefinitionSpan, ModifierCode, PRECOMPILED, Package, PackagedCode, PackagedGuest,
    PackagedModifier, WASM,
};
use anyhow::{Context, Result};
use std::{fs::File, sync::Arc};
use tfwasm_engine::{AttachedModifier, Journal, LazyDefinition, Modifier, NamedGuest, Provider};
use tfwasm_sandbox::{Component, UserGrants};
use tfwasm_wit::schema::Definition;

impl Package {
    pub fn provider(&self) -> Result<Provider> {
        self.provider_with(self.attached_modifiers()?)
    }

    pub fn attached_modifiers(&self) -> Result<Vec<AttachedModifier>> {
        self.modifiers.iter().map(attached_modifier).collect()
    }

    pub fn provider_with(&self, modifiers: Vec<AttachedModifier>) -> Result<Provider> {
        let names: Vec<_> = self
            .guests
            .iter()
            .map(|guest| guest.code.name.as_str())
            .collect();
        let user_grants = UserGrants::load(&self.address, &names);
        let guests = self
            .guests
            .iter()
            .map(|guest| named_guest(guest, &user_grants))
            .collect::<Result<_>>()?;
        Ok(Provider::new(guests, modifiers))
    }
}

fn named_guest(guest: &PackagedGuest, user_grants: &UserGrants) -> Result<NamedGuest> {
    let path = guest.code.folder.join(DESCRIPTION);
    let file = File::open(&path).with_context(|| format!("cannot read {}", path.display()))?;
    let file = Arc::new(file);
    let definitions = guest
        .definitions
        .iter()
        .map(|span| lazy_definition(file.clone(), span.clone()));
    Ok(NamedGuest {
        name: guest.code.name.clone(),
        guest: component(&guest.code).into_guest(user_grants.apply(&guest.code.name, &guest.allow)),
        definitions: definitions.collect(),
        secrets: guest.secrets.clone(),
    })
}

fn lazy_definition(description: Arc<File>, span: DefinitionSpan) -> LazyDefinition {
    LazyDefinition {
        kind: span.kind,
        name: span.name.clone(),
        load: Box::new(move || {
            read_definition(&description, &span)
                .map_err(|error| format!("{} {}: {error}", span.kind, span.name))
        }),
    }
}

fn read_definition(description: &File, span: &DefinitionSpan) -> Result<Definition> {
    let mut json = vec![0; span.length];
    tfwasm_system::files::read_exact_at(description, &mut json, span.offset)?;
    Ok(serde_json::from_slice(&json)?)
}

fn attached_modifier(modifier: &PackagedModifier) -> Result<AttachedModifier> {
    let PackagedModifier {
        name,
        code,
        attach,
        may,
        config,
        warn_only,
        sensitive,
    } = modifier.clone();
    let (modifier, description) = match code {
        ModifierCode::Stock(rule) => (Arc::new(rule) as Arc<dyn Modifier>, rule.description()),
        ModifierCode::Component(code) => {
            let description = serde_json::from_slice(&crate::read(&code.folder.join(DESCRIPTION))?)
                .with_context(|| format!("the description of modifier {name} is malformed"))?;
            (component(&code).into_modifier(), description)
        }
    };
    Ok(AttachedModifier {
        modifier,
        name,
        description,
        attach,
        may,
        warn_only,
        sensitive,
        settings: config,
        when: None,
        journal: Journal::default(),
    })
}

#[expect(
    unsafe_code,
    reason = "the folder is in the host's own package or the user's private cache"
)]
fn component(code: &PackagedCode) -> Component {
    let wasm = code.folder.join(WASM);
    let precompiled = code.folder.join(PRECOMPILED);
    unsafe { Component::new(&code.name, code.sha256(), wasm, precompiled, code.limits) }
}
