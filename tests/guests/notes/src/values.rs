//! Maps, numbers and dynamic values on their way through JSON.

use tfwasm_sdk::prelude::*;

use crate::{api, rest_resource};

#[derive(Model)]
#[tf(json)]
pub struct Label {
    #[tf(keep_state)]
    id: Computed<String>,
    name: String,
    comment: Option<String>,
    tags: Option<BTreeMap<String, String>>,
    /// An update is sent only if this path changes.
    #[tf(state_only)]
    watch: Option<String>,
}

rest_resource!(Label, "labels", {
    fn update(self, _prior: Self, cx: &Context) -> Result<Self> {
        if let Some(path) = &self.watch
            && !cx.changed(path.as_str())
        {
            return Ok(self);
        }
        api(cx)?.put(["labels", &self.id]).json(&self).call()
    }
});

#[derive(Model)]
#[tf(json)]
pub struct Reading {
    #[tf(keep_state)]
    id: Computed<String>,
    ratio: f64,
    #[tf(default = 100.0 / 27.0)]
    default_ratio: f64,
    longitudes: Vec<f64>,
    largest: u64,
    smallest: i64,
    exact: Number,
    /// The API's own.
    total: Computed<Number>,
}

rest_resource!(Reading, "readings");

#[derive(Model)]
#[tf(json)]
pub struct Document {
    #[tf(keep_state)]
    id: Computed<String>,
    name: String,
    comment: Option<String>,
    content: Option<Value>,
}

rest_resource!(Document, "documents");

/// A document with no `update`.
#[derive(Model)]
#[tf(json)]
pub struct Snapshot {
    id: Computed<String>,
    name: String,
    content: Option<Value>,
}

rest_resource!(Snapshot, "snapshots", {});
