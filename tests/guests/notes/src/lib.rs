//! Resources as the docs of release 0.1.0 taught them, with no code that guards against a bad reply.
//!
//! They show that such code is safe as it stands, so do not bring them up to date with the SDK.

mod defaults;
mod lists;
mod replies;
mod reuse;
mod secrets;
mod tutorial;
mod untyped;
mod values;

use tfwasm_sdk::{Kind, prelude::*};

provider!(|provider| provider
    .config::<tutorial::Config>()
    .resource::<tutorial::Note>("notes_note")
    .data_source_of::<tutorial::Note>("notes_note", &["id"])
    .resource::<replies::Account>("notes_account")
    .resource::<replies::Grant>("notes_grant")
    .resource::<replies::Volume>("notes_volume")
    .list::<replies::Volumes>("notes_volume")
    .resource::<replies::Cluster>("notes_cluster")
    .resource::<replies::Disk>("notes_disk")
    .resource::<untyped::Webhook>("notes_webhook")
    .generated(
        Kind::Resource,
        || ["notes_record"],
        |name| (name == "notes_record").then_some(untyped::Record)
    )
    .resource::<lists::Directory>("notes_directory")
    .data_source_of::<lists::Directory>("notes_directory", &["id"])
    .resource::<lists::Scripted>("notes_scripted")
    .resource::<lists::Team>("notes_team")
    .resource::<lists::Board>("notes_board")
    .resource::<reuse::Database>("notes_database")
    .data_source_of::<reuse::Database>("notes_database", &["id"])
    .resource::<reuse::Roster>("notes_roster")
    .resource::<defaults::Job>("notes_job")
    .data_source::<defaults::Settings>("notes_settings")
    .resource::<defaults::License>("notes_license")
    .resource::<defaults::Pool>("notes_pool")
    .resource::<defaults::Bucket>("notes_bucket")
    .action::<defaults::Ping>("notes_ping")
    .resource::<values::Label>("notes_label")
    .resource::<values::Reading>("notes_reading")
    .resource::<values::Document>("notes_document")
    .resource::<values::Snapshot>("notes_snapshot")
    .resource::<secrets::Vault>("notes_vault"));

/// The tutorial's client, without the pauses of retries.
fn api(cx: &Context) -> Result<http::Client> {
    Ok(tutorial::api(cx)?.retries(0))
}

/// The tutorial's operations, for a model and its collection in the API.
macro_rules! rest_resource {
    ($model:ident, $collection:literal) => {
        $crate::rest_resource!($model, $collection, {
            fn update(self, _prior: Self, cx: &Context) -> Result<Self> {
                let request = $crate::api(cx)?.put([$collection, &self.id]);
                request.json(&self).call()
            }
        });
    };
    // The braces hold an `update` of the model's own, or none.
    ($model:ident, $collection:literal, { $($update:tt)* }) => {
        #[define(import = "id")]
        impl Resource for $model {
            fn create(self, cx: &Context) -> Result<Self> {
                $crate::api(cx)?.post([$collection]).json(&self).call()
            }

            fn read(self, cx: &Context) -> Result<Option<Self>> {
                $crate::api(cx)?.get([$collection, &self.id]).find()
            }

            $($update)*

            fn delete(self, cx: &Context) -> Result<()> {
                let request = $crate::api(cx)?.delete([$collection, &self.id]);
                request.find::<http::Ignored>()?;
                Ok(())
            }
        }
    };
}
use rest_resource;
