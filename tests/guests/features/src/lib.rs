//! What the example providers do not use of the protocol. It has one of every kind, and needs no API.

mod functions;
mod resources;
mod stateless;

use tfwasm_sdk::prelude::*;

provider!(|provider| provider
    .config::<Config>()
    .resource::<resources::Item>("features_item")
    .resource::<resources::Badge>("features_badge")
    .resource::<resources::Login>("features_login")
    .resource::<resources::Promise>("features_promise")
    .resource::<resources::Network>("features_network")
    .data_source::<stateless::Echo>("features_item")
    .ephemeral::<stateless::Ticket>("features_item")
    .list::<stateless::Endless>("features_item")
    .list::<resources::Badges>("features_badge")
    .action::<stateless::Countdown>("features_item")
    .state_store::<stateless::Memory>("features_item")
    .function::<functions::join>("join")
    .function::<functions::or_else>("or_else")
    .function::<functions::wrap>("wrap")
    .function::<functions::is_known>("is_known")
    .function::<functions::divide>("divide")
    .function::<functions::variable>("variable")
    .function::<functions::fetch>("fetch"));

#[derive(Model)]
struct Config {
    endpoint: Option<String>,
}
