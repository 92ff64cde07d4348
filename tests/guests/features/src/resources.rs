use crate::Config;
use tfwasm_sdk::{Deferral, prelude::*, serde_json::json, strings};

#[derive(Model, Default)]
pub struct Item {
    #[tf(replace)]
    pub name: String,
    pub note: Option<String>,
    pub amount: Option<Number>,
    pub anything: Option<Value>,
    pub members: Option<Vec<strings::CaseInsensitive>>,
    #[tf(keep_state)]
    pub id: Computed<String>,
}

#[derive(Model)]
struct OldItem {
    title: String,
}

/// The parts of HashiCorp's `random_pet`, and of [`Badge`], that an item needs.
#[derive(Model)]
struct Pet {
    id: String,
}

#[derive(Model)]
struct Label {
    label: String,
}

#[define(
    import = "name",
    identity = "name",
    upgrade(0, |old: OldItem, _| Ok(Item::named(old.title))),
    moved_from("hashicorp/random/random_pet", 0, |pet: Pet, _| Ok(Item::named(pet.id))),
    moved_from("features_badge", 0, |badge: Label, _| Ok(Item::named(badge.label)))
)]
impl Resource for Item {
    fn create(self, cx: &Context) -> Result<Self> {
        cx.set_private("made", &true)?;
        Ok(Self {
            id: Self::named(self.name.clone()).id,
            ..self
        })
    }

    fn read(self, cx: &Context) -> Result<Option<Self>> {
        ensure!(
            self.name != "early" || cx.defer(Deferral::AbsentPrerequisite),
            "Its prerequisite does not exist yet"
        );
        Ok(Some(Self {
            id: Self::named(self.name.clone()).id,
            ..self
        }))
    }

    fn update(self, _: Self, _: &Context) -> Result<Self> {
        Ok(self)
    }
}

impl Item {
    pub fn named(name: String) -> Self {
        Self {
            id: format!("item-{name}").into(),
            name,
            ..Self::default()
        }
    }
}

/// Its identity holds more than its state, and has changed shape.
#[derive(Model)]
pub struct Badge {
    label: String,
}

#[derive(Model)]
pub struct Badges {
    realm: Option<String>,
}

impl List for Badges {
    type Resource = Badge;

    fn list(self, results: &mut Results<Badge>, _: &Context) -> Result<()> {
        let identity = BadgeIdentity {
            realm: self.realm,
            serial: "X".into(),
        };
        results
            .emit_with_identity("x", &Badge { label: "x".into() }, &identity)
            .map(drop)
    }
}

#[derive(Model)]
struct BadgeIdentity {
    realm: Option<String>,
    serial: String,
}

#[derive(Model)]
struct OldBadgeIdentity {
    path: String,
}

#[define(
    identity_schema(BadgeIdentity::schema()),
    upgrade_identity(0, split_path),
    import_identity(|identity: BadgeIdentity, _| Ok(Badge { label: identity.serial.to_lowercase() }))
)]
impl Resource for Badge {
    fn create(self, cx: &Context) -> Result<Self> {
        cx.set_identity(&BadgeIdentity {
            realm: Some("home".into()),
            serial: self.label.to_uppercase(),
        })?;
        Ok(self)
    }

    /// This changes the identity, which a resource may not do.
    fn update(self, _: Self, cx: &Context) -> Result<Self> {
        self.create(cx)
    }
}

fn split_path(old: OldBadgeIdentity, _: &Context) -> Result<BadgeIdentity> {
    let (realm, serial) = old.path.split_once('/').context("A path has a slash")?;
    Ok(BadgeIdentity {
        realm: Some(realm.into()),
        serial: serial.into(),
    })
}

/// Sends its write-only values to the API, and is careless with them in every other way.
#[derive(Model)]
pub struct Login {
    #[tf(write_only)]
    secret_wo: Option<String>,
    factors: Option<Vec<Factor>>,
    carelessness: Option<Carelessness>,
}

#[derive(Model)]
struct Factor {
    kind: String,
    #[tf(write_only)]
    seed_wo: Option<String>,
}

#[derive(Model)]
enum Carelessness {
    Fail,
    Remember,
}

#[define]
impl Resource for Login {
    fn create(self, cx: &Context) -> Result<Self> {
        let seeds: Vec<_> = self
            .factors
            .iter()
            .flatten()
            .map(|factor| &factor.seed_wo)
            .collect();
        let body = json!({ "secret": self.secret_wo, "seeds": seeds });
        if let Some(endpoint) = cx.provider::<Config>()?.endpoint {
            http::Client::new(&endpoint)?
                .post("/logins")
                .json(&body)
                .call::<http::Ignored>()?;
        }
        log::info!("sent {body}");
        cx.checkpoint(&self)?;
        match self.carelessness {
            Some(Carelessness::Fail) => bail!("Could not finish with {body}"),
            Some(Carelessness::Remember) => cx.set_private("sent", &body)?,
            None => {}
        }
        Ok(self)
    }

    fn update(self, _: Self, cx: &Context) -> Result<Self> {
        self.create(cx)
    }
}

/// Says what it can about values that only apply will tell.
#[derive(Model)]
pub struct Promise {
    broken: Option<bool>,
    #[tf(will_start_with = "https://")]
    url: Computed<String>,
    #[tf(will_be_within = 1024..=65535)]
    port: Computed<i64>,
    #[tf(will_have_size = 1..=3)]
    zones: Computed<Vec<String>>,
    alias: Computed<Option<String>>,
}

#[define]
impl Resource for Promise {
    fn create(self, _: &Context) -> Result<Self> {
        let url = if self.broken == Some(true) {
            "ftp://a"
        } else {
            "https://a"
        };
        Ok(Self {
            url: url.into(),
            port: 8080.into(),
            zones: vec!["z".into()].into(),
            alias: None.into(),
            ..self
        })
    }
}

/// Has blocks that the API chooses when the user writes none.
#[derive(Model)]
pub struct Network {
    #[tf(block, optional)]
    route: Computed<Vec<Route>>,
}

#[derive(Model)]
struct Route {
    #[tf(optional)]
    target: Computed<String>,
}

#[define]
impl Resource for Network {
    fn create(self, _: &Context) -> Result<Self> {
        let configured = self.route.known().filter(|routes| !routes.is_empty());
        Ok(Self {
            route: configured
                .unwrap_or_else(|| {
                    vec![Route {
                        target: "gateway".into(),
                    }]
                })
                .into(),
        })
    }
}
