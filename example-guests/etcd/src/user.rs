use crate::client::{Bytes, Etcd, Unless, json};
use serde::Deserialize;
use tfwasm_sdk::prelude::*;

const NOT_FOUND: &str = "user name not found";

/// Someone who can log in.
#[derive(Model)]
pub struct User {
    /// The name to log in with.
    #[tf(replace, validate(length = 1..))]
    name: String,
    /// The password. No plan or state holds it, so a new one is sent only when `password_wo_version` changes.
    #[tf(required, write_only, sensitive, validate(length = 1..))]
    password_wo: Option<String>,
    /// Any number. Change it to send the password again.
    password_wo_version: Option<i64>,
    /// The names of the roles that the user holds. Any other is revoked. A name that Terraform would alter,
    /// as it is not in Unicode's normal form C, is shown with its bytes escaped.
    #[tf(empty_is_null)]
    roles: Option<BTreeSet<String>>,
}

#[define(import = "name", identity = "name")]
impl Resource for User {
    fn create(self, cx: &Context) -> Result<Self> {
        let etcd = Etcd::new(cx)?;
        etcd.call_once::<http::Ignored>(
            "auth/user/add",
            json!({ "name": self.name, "password": self.password_wo }),
        )?;
        cx.checkpoint(&Self {
            name: self.name.clone(),
            password_wo: None,
            roles: None,
            ..self
        })?;
        self.grant(&etcd)
    }

    fn read(self, cx: &Context) -> Result<Option<Self>> {
        let Some(granted) = self.granted(&Etcd::new(cx)?).unless(NOT_FOUND)? else {
            return Ok(None);
        };
        Ok(Some(Self {
            roles: Some(granted.iter().map(Bytes::of).map(shown).collect()),
            ..self
        }))
    }

    fn update(self, _: Self, cx: &Context) -> Result<Self> {
        let etcd = Etcd::new(cx)?;
        let user = self.grant(&etcd)?;
        // This comes last because it logs the user out, and the user may be the provider's own.
        if cx.changed("password_wo_version") {
            etcd.run(
                "auth/user/changepw",
                json!({ "name": user.name, "password": user.password_wo }),
            )?;
        }
        Ok(user)
    }

    fn delete(self, cx: &Context) -> Result<()> {
        Etcd::new(cx)?
            .run("auth/user/delete", json!({ "name": self.name }))
            .unless(NOT_FOUND)?;
        Ok(())
    }
}

impl User {
    fn granted(&self, etcd: &Etcd) -> Result<BTreeSet<String>> {
        #[derive(Deserialize)]
        struct Reply {
            #[serde(default)]
            roles: BTreeSet<String>,
        }
        let reply: Reply = etcd.call("auth/user/get", json!({ "name": self.name }))?;
        Ok(reply.roles)
    }

    fn grant(self, etcd: &Etcd) -> Result<Self> {
        let granted = self.granted(etcd)?;
        let wanted = self.roles.clone().unwrap_or_default();
        for role in wanted.difference(&granted) {
            let request = json!({ "user": self.name, "role": role });
            etcd.run("auth/user/grant", request)
                .context(format_args!("Cannot grant the role {role:?}"))
                .at("roles")?;
        }
        for role in granted.difference(&wanted) {
            let request = json!({ "name": self.name, "role": role });
            etcd.run("auth/user/revoke", request)
                .unless("role is not granted to the user")?;
        }
        Ok(self)
    }
}

/// A role must not pass for another whose name looks the same.
fn shown(role: Bytes) -> String {
    role.text()
        .unwrap_or_else(|_| role.0.escape_ascii().to_string())
}
