//! The benchmark's provider: a firewall that calls no API, with its rules as a set or as a list.

use tfwasm_sdk::prelude::*;

provider!(|provider| provider
    .resource::<Firewall<Set<Rule>>>("load_set")
    .resource::<Firewall<Vec<Rule>>>("load_list"));

/// A firewall that exists only in the state.
#[derive(Model)]
struct Firewall<Rules> {
    /// `fw-` and the name.
    #[tf(keep_state)]
    id: Computed<String>,
    /// The firewall's name.
    #[tf(replace)]
    name: String,
    /// Its rank among firewalls.
    #[tf(default = 100)]
    priority: i64,
    /// Labels of your choosing.
    tags: Option<BTreeMap<String, Option<String>>>,
    /// The traffic to let through.
    rules: Option<Rules>,
}

#[derive(Model)]
struct Rule {
    /// The rule's name.
    #[tf(validate(length = 1..=64))]
    key: String,
    /// The port to open.
    #[tf(validate(range = 1..=65535))]
    port: i64,
    /// The transport protocol.
    protocol: Protocol,
    /// The networks to admit.
    cidrs: Option<Vec<Option<String>>>,
    /// What the rule is for.
    description: Option<String>,
    /// `r-` and the key.
    rule_id: Computed<String>,
}

#[derive(Model)]
enum Protocol {
    Tcp,
    Udp,
}

#[define(import = "id")]
impl<Rules: Model + AsMut<[Rule]>> Resource for Firewall<Rules> {
    fn create(mut self, _: &Context) -> Result<Self> {
        self.id = format!("fw-{}", self.name).into();
        if let Some(rules) = &mut self.rules {
            for rule in rules.as_mut() {
                rule.rule_id = format!("r-{}", rule.key).into();
            }
        }
        Ok(self)
    }

    fn read(self, cx: &Context) -> Result<Option<Self>> {
        // After an import, the ID is all there is.
        let name = self
            .id
            .strip_prefix("fw-")
            .context("An ID starts with `fw-`")?
            .into();
        Self { name, ..self }.create(cx).map(Some)
    }

    fn update(self, _: Self, cx: &Context) -> Result<Self> {
        self.create(cx)
    }
}
