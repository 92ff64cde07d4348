use crate::{
    Action, Context, DataSource, Ephemeral, Function, Handler, Kind, List, Model, Operation,
    Resource, Result, StateStore,
    definition::Parts,
    kinds::{Config, DataSourceOf, Meta, Typed},
};
use std::marker::PhantomData;
use tfwasm_wit::schema::{GuestDescription, RequestedGrants};

/// Exports a provider, given a function that lists what it offers:
/// `provider!(|provider| provider.config::<Config>().resource::<Thing>("demo_thing"));`
#[macro_export]
macro_rules! provider {
    ($register:expr $(,)?) => {
        const _: () = {
            struct Guest;

            impl $crate::__private::Register for Guest {
                const REGISTER: fn($crate::Provider) -> $crate::Provider = $register;
            }

            type Component = $crate::__private::Component<Guest>;
            #[cfg(target_family = "wasm")]
            $crate::__private::provider_world::export_provider!(Component);
            #[cfg(not(target_family = "wasm"))]
            let _ = ::core::marker::PhantomData::<Component>;
        };
    };
}

/// The list of what a provider offers, by the names that a configuration uses.
///
/// It is gone through for every request, and only the entry that is asked for is built.
#[must_use]
pub struct Provider {
    /// None while everything is described.
    wanted: Option<(Kind, String)>,
    entries: Vec<Entry>,
    asks: RequestedGrants,
}

pub(crate) struct Entry {
    pub kind: Kind,
    pub name: String,
    pub handler: Box<dyn Handler>,
    /// Whether its results need converting to its schema's type.
    pub generated: bool,
}

impl Entry {
    pub fn definition(&self) -> Parts {
        self.handler.define().finish(self.kind, &self.name)
    }
}

macro_rules! kinds {
    ($($method:ident: $kind:ident),*) => {$(
        #[doc = concat!("Offers a [`", stringify!($kind), "`].")]
        pub fn $method<T: $kind + Model>(self, name: &str) -> Self {
            self.offer(Kind::$kind, name, Typed::<T, { Kind::$kind as u8 }>(PhantomData))
        }
    )*};
}

macro_rules! asks {
    ($($method:ident: $grant:ident),*) => {$(
        #[doc = concat!("RequestedGrants for an entry in the manifest's `allow.", stringify!($grant), "`. Asking grants nothing.")]
        pub fn $method(mut self, entry: &str) -> Self {
            if self.wanted.is_none() {
                self.asks.$grant.push(entry.into());
            }
            self
        }
    )*};
}

impl Provider {
    fn new(wanted: Option<(Kind, String)>) -> Self {
        Self {
            wanted,
            entries: Vec::new(),
            asks: RequestedGrants::default(),
        }
    }

    pub(crate) fn find(register: fn(Self) -> Self, kind: Kind, name: &str) -> Option<Entry> {
        register(Self::new(Some((kind, name.into()))))
            .entries
            .into_iter()
            .next()
    }

    /// Everything that `register` offers, as the JSON that `tfwasm build` reads.
    pub fn describe(register: fn(Self) -> Self) -> Result<String> {
        let Self { entries, asks, .. } = register(Self::new(None));
        let mut definitions = Vec::new();
        for entry in entries {
            let mut parts = entry.definition();
            parts.check_upgrades()?;
            if entry.kind == Kind::Provider {
                parts.declared.operations.insert(Operation::Configure);
            }
            definitions.push(parts.declared);
        }
        Ok(serde_json::to_string(&GuestDescription {
            definitions,
            asks,
        })?)
    }

    fn offer(mut self, kind: Kind, name: &str, handler: impl Handler + 'static) -> Self {
        let is_wanted = match &self.wanted {
            Some((wanted_kind, wanted_name)) => *wanted_kind == kind && wanted_name == name,
            None => true,
        };
        if is_wanted {
            self.entries.push(Entry {
                kind,
                name: name.into(),
                handler: Box::new(handler),
                generated: false,
            });
        }
        self
    }

    /// The provider block, which [`Context::provider`] then gives to every operation.
    pub fn config<C: Model>(self) -> Self {
        self.configure(|config: C, _| Ok(config))
    }

    /// The provider block, and a function that runs once to make what [`Context::provider`] gives.
    pub fn configure<C: Model, D: Model>(
        self,
        configure: impl Fn(C, &Context) -> Result<D> + 'static,
    ) -> Self {
        self.offer(Kind::Provider, "", Config(configure, PhantomData))
    }

    /// The `provider_meta` block that modules may write, for [`Context::provider_meta`].
    pub fn meta<M: Model>(self) -> Self {
        self.offer(Kind::ProviderMeta, "", Meta(|| M::schema().cast()))
    }

    kinds!(resource: Resource, data_source: DataSource, ephemeral: Ephemeral, list: List, action: Action);
    kinds!(function: Function, state_store: StateStore);

    /// Offers a data source that is a resource's `read`. It requires the `arguments` and computes the rest.
    pub fn data_source_of<R: Resource>(
        self,
        name: &str,
        arguments: &'static [&'static str],
    ) -> Self {
        self.offer(
            Kind::DataSource,
            name,
            DataSourceOf::<R>(arguments, PhantomData),
        )
    }

    /// Offers types whose schemas are made at run time. `names` runs only when the provider is built. A request calls
    /// `find` with its one name, so its cost does not grow with their number. The provider block's name is empty.
    pub fn generated<N: IntoIterator<Item: Into<String>>, H: Handler + 'static>(
        mut self,
        kind: Kind,
        names: impl FnOnce() -> N,
        find: impl Fn(&str) -> Option<H>,
    ) -> Self {
        let names = match &self.wanted {
            None => names().into_iter().map(Into::into).collect(),
            Some((wanted, name)) if *wanted == kind => vec![name.clone()],
            Some(_) => Vec::new(),
        };
        for name in names {
            match find(&name) {
                Some(handler) => self.entries.push(Entry {
                    kind,
                    name,
                    handler: Box::new(handler),
                    generated: true,
                }),
                None => assert!(
                    self.wanted.is_some(),
                    "the generated {kind} `{name}` is listed but not found"
                ),
            }
        }
        self
    }

    asks!(ask_http: http, ask_tcp: tcp, ask_read: read, ask_write: write, ask_env: env);
    asks!(ask_socket: socket);

    /// Asks for a program and its arguments in the manifest's `allow.run`. Asking grants nothing.
    pub fn ask_run(mut self, command: &[&str]) -> Self {
        let words = command.iter().map(|word| word.to_string());
        self.asks.run.push(words.collect());
        self
    }

    /// Asks for the manifest's `allow.insecure`, such as `"${provider.insecure}"`. Asking grants nothing.
    pub fn ask_insecure(mut self, reference: &str) -> Self {
        self.asks.insecure = Some(reference.into());
        self
    }
}
