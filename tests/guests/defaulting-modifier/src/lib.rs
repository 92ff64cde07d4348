use tfwasm_sdk::{modifier::*, prelude::*};

modifier!(Supply);

/// Supplies a string that the user has left out.
#[derive(Model)]
struct Supply {
    value: String,
}

impl Modifier for Supply {
    const RIGHTS: &[Right] = &[Right::SetDefault];
    const ADJUSTS_ONLY: bool = true;

    fn defaults(&self, _: &Target) -> Result<Vec<DefaultValue>> {
        Ok(vec![DefaultValue::new(self.value.clone())])
    }
}
