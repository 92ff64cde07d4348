use crate::client::{Bytes, Etcd, Unless, json};
use serde::{Deserialize, Serialize};
use tfwasm_sdk::prelude::*;

const NOT_FOUND: &str = "role name not found";

/// A named set of permissions, for users to hold.
#[derive(Model)]
pub struct Role {
    /// The role's name.
    #[tf(replace, validate(length = 1..))]
    name: String,
    /// What the role allows. Any other permission is revoked.
    #[tf(
        empty_is_null,
        validate(check(one_for_each_range, "A range of keys may appear only once."))
    )]
    permissions: Option<BTreeSet<Permission>>,
}

#[derive(Model, PartialEq, Eq, PartialOrd, Ord)]
struct Permission {
    /// The key, or the first of the range.
    #[tf(validate(length = 1..))]
    key: String,
    /// The first key after the range. The function `prefix_range_end` gives it for a prefix.
    #[tf(validate(length = 1..))]
    range_end: Option<String>,
    /// What may be done with these keys.
    access: Access,
}

#[derive(Model, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Access {
    #[default]
    Read,
    Write,
    ReadWrite,
}

/// A permission as etcd writes it.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Grant {
    key: Bytes,
    range_end: Bytes,
    #[serde(rename = "permType")]
    access: Access,
}

#[define(import = "name", identity = "name")]
impl Resource for Role {
    fn create(self, cx: &Context) -> Result<Self> {
        let etcd = Etcd::new(cx)?;
        etcd.call_once::<http::Ignored>("auth/role/add", json!({ "name": self.name }))?;
        cx.checkpoint(&Self {
            name: self.name.clone(),
            permissions: None,
        })?;
        self.grant(&etcd)
    }

    fn read(self, cx: &Context) -> Result<Option<Self>> {
        let permissions = self.granted(&Etcd::new(cx)?).unless(NOT_FOUND)?;
        Ok(permissions.map(|permissions| Self {
            permissions: Some(permissions),
            ..self
        }))
    }

    fn update(self, _: Self, cx: &Context) -> Result<Self> {
        self.grant(&Etcd::new(cx)?)
    }

    fn delete(self, cx: &Context) -> Result<()> {
        Etcd::new(cx)?
            .run("auth/role/delete", json!({ "role": self.name }))
            .unless(NOT_FOUND)
            .map(drop)
    }
}

impl Role {
    fn granted(&self, etcd: &Etcd) -> Result<BTreeSet<Permission>> {
        #[derive(Deserialize)]
        struct Reply {
            #[serde(default)]
            perm: Vec<Grant>,
        }
        let reply: Reply = etcd.call("auth/role/get", json!({ "role": self.name }))?;
        reply.perm.iter().map(Grant::permission).collect()
    }

    /// Revoking comes first, as it takes away every permission on its range.
    fn grant(self, etcd: &Etcd) -> Result<Self> {
        let none = BTreeSet::new();
        let wanted = self.permissions.as_ref().unwrap_or(&none);
        for Grant { key, range_end, .. } in self.granted(etcd)?.difference(wanted).map(Grant::of) {
            let range = json!({ "role": self.name, "key": key, "range_end": range_end });
            etcd.run("auth/role/revoke", range)
                .unless("permission is not granted to the role")?;
        }
        for grant in wanted.difference(&self.granted(etcd)?).map(Grant::of) {
            etcd.run(
                "auth/role/grant",
                json!({ "name": self.name, "perm": grant }),
            )?;
        }
        Ok(self)
    }
}

impl Grant {
    fn of(
        Permission {
            key,
            range_end,
            access,
        }: &Permission,
    ) -> Self {
        Self {
            key: Bytes::of(key),
            range_end: Bytes::of(range_end.as_deref().unwrap_or_default()),
            access: *access,
        }
    }

    fn permission(&self) -> Result<Permission> {
        let range_end = Some(self.range_end.text()?).filter(|end| !end.is_empty());
        Ok(Permission {
            key: self.key.text()?,
            range_end,
            access: self.access,
        })
    }
}

fn one_for_each_range(permissions: BTreeSet<Permission>, _: &Context) -> Result<()> {
    let mut ranges = BTreeSet::new();
    for Permission { key, range_end, .. } in &permissions {
        ensure!(
            ranges.insert((key, range_end)),
            "{key:?} has two permissions; use one with `read_write`"
        );
    }
    Ok(())
}
