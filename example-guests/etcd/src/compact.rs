use crate::client::{Etcd, Unless, json};
use tfwasm_sdk::prelude::*;

/// Discards the history of all keys. Their current values stay.
#[derive(Model)]
pub struct Compact {
    /// How many revisions to keep before the current one.
    #[tf(default = 0)]
    keep: u32,
}

impl Action for Compact {
    fn invoke(self, cx: &Context) -> Result<()> {
        let etcd = Etcd::new(cx)?;
        let revision = (etcd.revision()? - i64::from(self.keep)).max(1);
        cx.progress(format_args!(
            "Discarding the history before revision {revision}"
        ));
        let compacting = etcd.run(
            "kv/compaction",
            json!({ "revision": revision.to_string(), "physical": true }),
        );
        match compacting.unless("required revision has been compacted")? {
            Some(()) => cx.progress("The history is discarded"),
            None => cx.progress("It was already discarded"),
        }
        Ok(())
    }
}
