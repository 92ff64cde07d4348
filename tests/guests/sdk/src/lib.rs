//! What the example providers do not use of the SDK.

mod generated;
mod habits;
mod hooks;
mod operations;
mod shapes;

use tfwasm_sdk::{Kind, prelude::*};

provider!(|provider| provider
    .configure(configure)
    .meta::<Meta>()
    .resource::<shapes::Types>("sdk_types")
    .resource::<shapes::Blocks>("sdk_blocks")
    .data_source_of::<shapes::Blocks>("sdk_blocks", &["name"])
    .resource::<hooks::Checked>("sdk_checked")
    .resource::<hooks::Planned>("sdk_planned")
    .resource::<operations::Journal>("sdk_journal")
    .resource::<operations::Disk>("sdk_disk")
    .resource::<operations::Account>("sdk_account")
    .resource::<habits::Merged>("sdk_merged")
    .resource::<habits::Labelled>("sdk_labelled")
    .resource::<habits::Growing>("sdk_growing")
    .resource::<habits::Fixed>("sdk_fixed")
    .resource::<habits::Trimming>("sdk_trimming")
    .resource::<habits::Masking>("sdk_masking")
    .resource::<habits::Shaped>("sdk_shaped")
    .data_source_of::<habits::Masking>("sdk_masking", &["id"])
    .resource::<shapes::Flattened>("sdk_flattened")
    .generated(
        Kind::Resource,
        || ["sdk_table_1", "sdk_table_2"],
        generated::Table::named
    )
    .generated(
        Kind::Function,
        || ["twice"],
        |name| (name == "twice").then_some(generated::Twice)
    )
    .ask_env("SDK_REGION"));

#[derive(Model)]
struct Config {
    #[tf(env = "SDK_REGION", default = "eu")]
    region: String,
    api: Option<String>,
}

/// What `configure` works out.
#[derive(Model)]
struct EngineResponder {
    endpoint: String,
    client: String,
    api: Option<String>,
}

fn configure(config: Config, cx: &Context) -> Result<EngineResponder> {
    Ok(EngineResponder {
        endpoint: format!("{}.example.test", config.region),
        client: cx.client_version(),
        api: config.api,
    })
}

#[derive(Model)]
struct Meta {
    module: Option<String>,
}
