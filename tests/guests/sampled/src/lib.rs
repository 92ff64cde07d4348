//! Serves the random schemas of the property tests, with their API, so that a real client can judge the plans.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use tfwasm_cases::{Rng, fill, named, names, respond};
use tfwasm_sdk::{Definition, Handler, Kind, Value, prelude::*};

provider!(|provider| provider.generated(Kind::Resource, names, |name| named(name).map(Sampled)));

struct Sampled(tfwasm_cases::Definition);

impl Handler for Sampled {
    fn define(&self) -> Definition {
        Definition::new(self.0.schema.clone().into()).operations(self.0.operations.iter().copied())
    }

    fn create(&self, planned: Value, _: &Context) -> Result<Value> {
        if self.0.name.starts_with("sampled_portable") {
            return Ok(fill(&self.0.schema, &planned));
        }
        let seed = BuildHasherDefault::<DefaultHasher>::new().hash_one(&planned);
        Ok(respond(&mut Rng::with_seed(seed), &self.0.schema, &planned))
    }

    fn read(&self, state: Value, cx: &Context) -> Result<Value> {
        self.create(state, cx)
    }

    fn update(&self, planned: Value, _: Value, cx: &Context) -> Result<Value> {
        self.create(planned, cx)
    }

    fn delete(&self, _: Value, _: &Context) -> Result<()> {
        Ok(())
    }
}
