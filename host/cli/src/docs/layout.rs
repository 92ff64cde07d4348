//! The Registry's folders, which `docs`, `examples` and `templates` all follow.

use tfwasm_wit::schema::Kind;

pub const GUIDES: &str = "guides";

pub struct Section {
    pub kind: Kind,
    pub folder: &'static str,
    pub title: &'static str,
}

pub const SECTIONS: &[Section] = &[
    section(Kind::Provider, "provider", "Provider"),
    section(Kind::Resource, "resources", "Resource"),
    section(Kind::DataSource, "data-sources", "Data Source"),
    section(Kind::Ephemeral, "ephemeral-resources", "Ephemeral Resource"),
    section(Kind::List, "list-resources", "List Resource"),
    section(Kind::Action, "actions", "Action"),
    section(Kind::StateStore, "state-stores", "State Store"),
    section(Kind::Function, "functions", "Function"),
];

const fn section(kind: Kind, folder: &'static str, title: &'static str) -> Section {
    Section {
        kind,
        folder,
        title,
    }
}
