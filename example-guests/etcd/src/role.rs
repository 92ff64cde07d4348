use crate::client::{Bytes, Etcd, Unless, json};
use serde::{Deserialize, Serialize};
use tfwasm_sdk::prelude::*;

const NOT_FOUND: &str = "role name not found";

/// etcd allows this role everything, and reports a made-up permission in place of any that it was given.
const ROOT: &str = "root";

const ONLY_IF_NEEDED: &str =
    "Only for bytes that a string would not keep: what is not UTF-8 in Unicode's normal form C.";

/// A named set of permissions, for users to hold.
#[derive(Model)]
pub struct Role {
    /// The role's name.
    #[tf(replace, validate(length = 1..))]
    name: String,
    /// What the role allows. Any other permission is revoked. The role `root` allows everything, whatever this says.
    #[tf(
        empty_is_null,
        validate(check(one_for_each_range, "A range of keys may appear only once."))
    )]
    permissions: Option<BTreeSet<Permission>>,
}

#[derive(Model, PartialEq, Eq, PartialOrd, Ord)]
#[tf(validate(
    exactly_one = ["key", "key_base64"],
    at_most_one = ["range_end", "range_end_base64"]
))]
struct Permission {
    /// The key, or the first of the range.
    #[tf(validate(length = 1..))]
    key: Option<String>,
    /// The same in base64.
    #[tf(validate(check(needs_base64, ONLY_IF_NEEDED)))]
    key_base64: Option<String>,
    /// The first key after the range. The function `prefix_range_end` gives it for a prefix.
    #[tf(validate(length = 1..))]
    range_end: Option<String>,
    /// The same in base64.
    #[tf(validate(check(needs_base64, ONLY_IF_NEEDED)))]
    range_end_base64: Option<String>,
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
#[derive(Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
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
        let Some(granted) = self.granted(&Etcd::new(cx)?).unless(NOT_FOUND)? else {
            return Ok(None);
        };
        if self.name == ROOT {
            return Ok(Some(self));
        }
        Ok(Some(Self {
            permissions: Some(granted.iter().map(Grant::permission).collect()),
            ..self
        }))
    }

    fn update(self, _: Self, cx: &Context) -> Result<Self> {
        self.grant(&Etcd::new(cx)?)
    }

    fn delete(self, cx: &Context) -> Result<()> {
        Etcd::new(cx)?
            .run("auth/role/delete", json!({ "role": self.name }))
            .unless(NOT_FOUND)?;
        Ok(())
    }
}

impl Role {
    fn granted(&self, etcd: &Etcd) -> Result<BTreeSet<Grant>> {
        #[derive(Deserialize)]
        struct Reply {
            #[serde(default)]
            perm: BTreeSet<Grant>,
        }
        let reply: Reply = etcd.call("auth/role/get", json!({ "role": self.name }))?;
        Ok(reply.perm)
    }

    fn grant(self, etcd: &Etcd) -> Result<Self> {
        if self.name == ROOT {
            return Ok(self);
        }
        let permissions = self.permissions.iter().flatten();
        let wanted = permissions.map(Grant::of).collect::<Result<_>>()?;
        // Revoking comes first, as it takes away every permission on its range.
        for Grant { key, range_end, .. } in self.granted(etcd)?.difference(&wanted) {
            let range = json!({ "role": self.name, "key": key, "range_end": range_end });
            etcd.run("auth/role/revoke", range)
                .unless("permission is not granted to the role")?;
        }
        for grant in wanted.difference(&self.granted(etcd)?) {
            let request = json!({ "name": self.name, "perm": grant });
            etcd.run("auth/role/grant", request)?;
        }
        Ok(self)
    }
}

impl Grant {
    fn of(permission: &Permission) -> Result<Self> {
        Ok(Self {
            key: Bytes::from_either(&permission.key, &permission.key_base64)?,
            range_end: Bytes::from_either(&permission.range_end, &permission.range_end_base64)?,
            access: permission.access,
        })
    }

    fn permission(&self) -> Permission {
        Permission {
            key: self.key.text().ok(),
            key_base64: self.key.base64_unless_text(),
            range_end: self.range_end.text().ok().filter(|end| !end.is_empty()),
            range_end_base64: self.range_end.base64_unless_text(),
            access: self.access,
        }
    }
}

/// Each permission has one spelling, which is the one that `read` gives.
fn needs_base64(base64: String, _: &Context) -> Result<()> {
    if let Ok(text) = Bytes::from_base64(&base64)?.text() {
        bail!("This is the text {text:?}, so write it without base64");
    }
    Ok(())
}

fn one_for_each_range(permissions: BTreeSet<Permission>, _: &Context) -> Result<()> {
    let mut ranges = BTreeSet::new();
    for permission in &permissions {
        let Grant { key, range_end, .. } = Grant::of(permission)?;
        ensure!(
            ranges.insert((key.clone(), range_end)),
            "{key} has two permissions; use one with `read_write`"
        );
    }
    Ok(())
}
