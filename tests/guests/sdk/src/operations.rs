//! What operations can learn from their context and tell it.

use crate::{EngineResponder, Meta};
use tfwasm_sdk::prelude::*;

#[derive(Model)]
pub struct Journal {
    number: String,
    tags: Option<BTreeMap<String, String>>,
    entry: Computed<String>,
}

#[define]
impl Resource for Journal {
    fn create(self, cx: &Context) -> Result<Self> {
        let number: u8 = self
            .number
            .parse()
            .context("The number is no good")
            .at("number")?;
        assert_ne!(number, 13, "unlucky");
        log::info!("opening journal {number}");
        log::trace!("in great detail");
        cx.warn_with(Error::new("Journals are kept forever").at("number"));
        cx.set_private("first", &number)?;
        let EngineResponder {
            endpoint, client, ..
        } = cx.provider()?;
        let module = cx.provider_meta::<Meta>()?.and_then(|meta| meta.module);
        Ok(Self {
            entry: format!("{endpoint} {client} {module:?}").into(),
            ..self
        })
    }

    fn update(self, prior: Self, cx: &Context) -> Result<Self> {
        let changes: Vec<_> = cx.changes().iter().map(ToString::to_string).collect();
        let first = cx.private::<u8>("first")?;
        let changed = [cx.changed("number"), cx.changed("tags")];
        Ok(Self {
            entry: format!(
                "{first:?} {} {changed:?} {}",
                prior.number,
                changes.join(",")
            )
            .into(),
            ..self
        })
    }
}

#[derive(Model)]
pub struct Disk {
    zone: String,
    bytes: u64,
}

#[derive(Model)]
struct DiskV0 {
    spec: String,
}

#[derive(Model)]
struct DiskV2 {
    zone: String,
    kib: u64,
}

fn split_spec(old: DiskV0, _: &Context) -> Result<DiskV2> {
    let (zone, kib) = old.spec.split_once('/').context("Expected ZONE/KIB")?;
    Ok(DiskV2 {
        zone: zone.into(),
        kib: kib.parse()?,
    })
}

fn count_bytes(old: DiskV2, _: &Context) -> Result<Disk> {
    Ok(Disk {
        zone: old.zone,
        bytes: old.kib * 1024,
    })
}

#[define(
    import_form = "ZONE/KIB",
    upgrade(0, split_spec),
    upgrade(2, count_bytes)
)]
impl Resource for Disk {
    fn create(self, _: &Context) -> Result<Self> {
        Ok(self)
    }

    fn import(id: &str, cx: &Context) -> Result<Self> {
        count_bytes(split_spec(DiskV0 { spec: id.into() }, cx)?, cx)
    }
}

/// What plan modifiers are attached to.
#[derive(Model)]
pub struct Account {
    script: Option<String>,
    name: Option<String>,
    #[tf(sensitive)]
    password: Option<String>,
    #[tf(write_only)]
    token: Option<String>,
    keys: Option<Set<Key>>,
    #[tf(optional)]
    region: Computed<String>,
}

#[derive(Model)]
struct Key {
    label: String,
    #[tf(sensitive)]
    secret: String,
}

#[define]
impl Resource for Account {
    fn create(self, _: &Context) -> Result<Self> {
        Ok(Self {
            region: self.region.known().unwrap_or("anywhere".into()).into(),
            ..self
        })
    }

    fn update(self, _: Self, cx: &Context) -> Result<Self> {
        self.create(cx)
    }
}
