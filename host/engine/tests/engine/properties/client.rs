//! Drives the engine as a client does, and judges every answer.

use std::collections::BTreeSet;
use std::sync::Arc;

use tfwasm_cases::{Definition, Rng, obscure};
use tfwasm_engine::{
    Answer, Caller, Capabilities, Connection, ImportBy, LazyDefinition, LoadedDefinition,
    NamedGuest, Plan, PlanRequest, Private, Provider, Stored,
};
use tfwasm_wit::Value;
use tfwasm_wit::codec::msgpack;
use tfwasm_wit::schema::Node;

use super::client_rules::{is_compatible, plan_is_valid};
use super::elements::{has_configured_order, sets_with_servers_element, write_only_values};
use super::guest::{SampleGuest, Write};
use super::modifiers::{Behaviour, SampleModifier, sample_modifiers};
use crate::support::now;

pub struct Client {
    rng: Rng,
    schema: Node,
    resource: Arc<LoadedDefinition>,
    connection: Connection,
    guest: SampleGuest,
    modifiers: Vec<SampleModifier>,
    stored: Stored,
    /// What has happened so far, for the message of a failure.
    story: String,
}

impl Client {
    pub fn new(seed: u64, definition: Definition, mut rng: Rng) -> Self {
        let schema = definition.schema.clone();
        let guest = SampleGuest::new(schema.clone(), rng.fork());
        let modifiers = sample_modifiers(&mut rng, &schema);
        let json = serde_json::to_string(&definition).unwrap();
        let story = format!("seed {seed}\n{json}\n{modifiers:?}");

        let provider = provider(&definition, &guest, &modifiers);
        assert_eq!(provider.check(), [], "{story}");
        let connection = provider.connect();
        let configured = connection.configure("1.15.5", Value::Null, Capabilities::default());
        assert_eq!(now(configured), []);
        Self {
            resource: provider
                .definition(definition.kind, &definition.name)
                .unwrap(),
            stored: Stored::default(),
            rng,
            schema,
            connection,
            guest,
            modifiers,
            story,
        }
    }

    /// Plans with some values unknown, plans again with all known, and applies.
    pub fn apply(&mut self, config: &Value) {
        let early = if self.rng.bool() {
            obscure(&mut self.rng, &self.schema, config)
        } else {
            config.clone()
        };
        let mut saved = self.plan(&early, &Private::default());
        if saved.planned.state == self.stored.state {
            return;
        }
        if !saved.replace.is_empty() {
            self.stored = Stored::default();
            saved = self.plan(&early, &Private::default());
        }

        let plan = self.plan(config, &saved.planned.private);
        let planned = &plan.planned.state;
        let plans_agree = is_compatible(&self.schema, &saved.planned.state, planned);
        self.require(plans_agree, "the two plans disagree");
        self.require(plan.replace.is_empty(), "only the second plan replaces");

        let prior = self.stored.state.clone();
        let answer = now(self.connection.apply(
            &self.resource,
            prior.clone(),
            plan.planned.clone(),
            config,
            &Caller::default(),
        ));
        self.store("result", answer);
        let result = &self.stored.state;
        let keeps_the_plan =
            result.is_wholly_known() && is_compatible(&self.schema, planned, result);
        self.require(keeps_the_plan, "the result departs from the plan");
        self.check_request(config, &prior);
    }

    pub fn assert_converged(&mut self, config: &Value) {
        let applied = self.stored.state.clone();
        self.refresh();
        self.require(self.stored.state == applied, "a refresh shows drift");
        let again = self.plan(config, &Private::default());
        self.require(again.planned.state == applied, "the next plan is not empty");
    }

    /// Forgets the object, and imports it.
    pub fn import_again(&mut self) {
        let by = ImportBy::Id("it");
        let answer = now(self
            .connection
            .import(&self.resource, by, &Caller::default()));
        self.store("import", answer);
        self.refresh();
    }

    fn refresh(&mut self) {
        let current = self.stored.clone();
        let answer = now(self
            .connection
            .read(&self.resource, current, &Caller::default()));
        self.store("read  ", answer);
    }

    fn store(&mut self, label: &str, answer: Answer<Stored>) {
        self.stored = answer.value;
        self.story += &format!("\n{label} {}", self.stored.state);
        assert_eq!(answer.diagnostics, [], "{}", self.story);
        let leaked = write_only_values(&self.schema, &self.stored.state);
        self.require(leaked.is_empty(), "a write-only value is stored");
    }

    /// Plans twice, with the elements of sets arriving in different orders.
    fn plan(&mut self, config: &Value, saved: &Private) -> Plan {
        self.story += &format!("\nconfig {config}");
        let prior = self.stored.state.clone();
        let plan = self.ask_for_plan(prior.clone(), config.clone(), saved);
        self.story += &format!("\nplan   {} {:?}", plan.planned.state, plan.replace);
        self.check_plan(config, &plan);

        let [prior, config] = [&prior, config].map(|value| self.resent(value));
        let other = self.ask_for_plan(prior, config, saved);
        let is_the_same = other.planned == plan.planned && other.replace == plan.replace;
        self.require(is_the_same, "the plan depends on the order of a set");
        plan
    }

    fn ask_for_plan(&self, state: Value, config: Value, saved: &Private) -> Plan {
        let request = PlanRequest {
            prior: Stored {
                state,
                ..self.stored.clone()
            },
            config,
            saved: saved.clone(),
            caller: Caller::default(),
        };
        let mut answer = now(self.connection.plan(&self.resource, request));
        // A sampled modifier keeps whatever it is shown, even where the client would refuse that.
        answer
            .diagnostics
            .retain(|it| it.is_error() || !it.summary.contains("cannot keep the prior value"));
        assert_eq!(answer.diagnostics, [], "{}", self.story);
        answer.value
    }

    fn check_plan(&self, config: &Value, plan: &Plan) {
        let prior = &self.stored.state;
        let planned = &plan.planned.state;
        let is_valid = plan_is_valid(&self.schema, config, prior, planned);
        self.require(is_valid, "the client would refuse the plan");
        for path in &plan.replace {
            let differs = prior.at(path) != planned.at(path);
            self.require(differs, "a value that stays forces a replacement");
        }
        for (name, node) in self.schema.attributes() {
            // A modifier may keep a list that has other elements altogether.
            let is_kept = self.has_modifier(name, Behaviour::KeepPrior)
                && planned.field(name) == prior.field(name);
            let is_in_order = has_configured_order(node, config.field(name), planned.field(name));
            self.require(is_kept || is_in_order, "a list is not in its order");
        }
        if prior.is_null() {
            self.check_order_of_modifiers(planned);
        }
    }

    /// Each sees the plan as the earlier ones left it, so of two that would set a value the first does.
    fn check_order_of_modifiers(&self, planned: &Value) {
        let mut seen = BTreeSet::new();
        for SampleModifier {
            attribute,
            behaviour,
        } in &self.modifiers
        {
            if let Behaviour::SetOnCreate(text) = behaviour
                && seen.insert(attribute)
            {
                let is_set = planned.field(attribute).as_str() == Some(*text);
                self.require(is_set, "the first modifier's value is not planned");
            }
        }
    }

    /// Judges what the guest was given, if it was called.
    fn check_request(&mut self, config: &Value, prior: &Value) {
        let Some(Write { received, replaced }) = self.guest.take_write() else {
            return;
        };
        self.story += &format!("\nsent   {received}");
        for (name, node) in self.schema.attributes() {
            let configured = write_only_values(node, config.field(name));
            let sent = write_only_values(node, received.field(name));
            // A modifier may have kept elements that the configuration no longer has.
            let are_right = if self.has_modifier(name, Behaviour::KeepPrior) {
                sent.iter().all(|value| configured.contains(value))
            } else {
                sent == configured
            };
            self.require(are_right, "a write-only value missed its element");
        }
        if prior.is_present() {
            let held = sets_with_servers_element(&self.schema, &replaced);
            let sent = sets_with_servers_element(&self.schema, &received);
            self.require(sent == held, "an update drops the API's own element");
        }
    }

    fn has_modifier(&self, attribute: &str, behaviour: Behaviour) -> bool {
        let mut modifiers = self.modifiers.iter();
        modifiers.any(|it| it.attribute == attribute && it.behaviour == behaviour)
    }

    /// The value after a trip over the wire, where a set is a list in any order.
    fn resent(&mut self, value: &Value) -> Value {
        let bytes = msgpack::encode(&shuffled(&mut self.rng, value));
        msgpack::decode(&bytes, &self.schema.ty()).unwrap()
    }

    #[track_caller]
    fn require(&self, holds: bool, otherwise: &str) {
        assert!(holds, "{otherwise}\n{}", self.story);
    }
}

fn provider(
    definition: &Definition,
    guest: &SampleGuest,
    modifiers: &[SampleModifier],
) -> Provider {
    let loaded = definition.clone();
    let guest = NamedGuest {
        name: "sample".into(),
        guest: Arc::new(guest.clone()),
        definitions: vec![LazyDefinition {
            kind: definition.kind,
            name: definition.name.clone(),
            load: Box::new(move || Ok(loaded.clone())),
        }],
        secrets: Vec::new(),
    };
    let modifiers = modifiers.iter().map(|it| it.attach_to(definition));
    Provider::new(vec![guest], modifiers.collect())
}

fn shuffled(rng: &mut Rng, value: &Value) -> Value {
    let mut parts: Vec<_> = value.parts().map(|part| shuffled(rng, part)).collect();
    if let Value::Set(_) = value {
        rng.shuffle(&mut parts);
        return Value::list(parts);
    }
    value.with_parts(parts)
}
