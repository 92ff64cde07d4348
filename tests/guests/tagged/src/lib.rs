//! Maps that a modifier cannot simply read.

use tfwasm_sdk::prelude::*;

provider!(|provider| provider.resource::<Thing>("tagged_thing"));

#[derive(Model)]
struct Thing {
    /// Empty unless the user sets it.
    #[tf(optional)]
    tags: Computed<BTreeMap<String, String>>,
    #[tf(sensitive)]
    secret_tags: Option<BTreeMap<String, String>>,
}

#[define]
impl Resource for Thing {
    fn create(mut self, _: &Context) -> Result<Self> {
        self.tags = self.tags.get().cloned().unwrap_or_default().into();
        Ok(self)
    }

    fn update(self, _: Self, cx: &Context) -> Result<Self> {
        self.create(cx)
    }
}
