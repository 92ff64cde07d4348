//! Types with options of their own, used inside other types.

use tfwasm_sdk::prelude::*;

use crate::lists::User;
use crate::rest_resource;

#[derive(Model)]
#[tf(json)]
pub struct Database {
    #[tf(keep_state)]
    id: Computed<String>,
    name: String,
    comment: Option<String>,
    #[tf(flatten)]
    login: Login,
    #[tf(flatten)]
    bootstrap: Bootstrap,
    #[tf(flatten)]
    cleanup: Cleanup,
    #[tf(flatten)]
    legacy: Legacy,
    #[tf(flatten)]
    placement: Placement,
}

#[derive(Model)]
#[tf(sensitive)]
struct Login {
    password: Option<String>,
}

#[derive(Model)]
#[tf(write_only)]
struct Bootstrap {
    root_password: Option<String>,
}

#[derive(Model)]
#[tf(state_only)]
struct Cleanup {
    keep_backups: Option<bool>,
}

#[derive(Model)]
#[tf(deprecated = "Engines are chosen for you now.")]
struct Legacy {
    engine: Option<String>,
}

#[derive(Model)]
#[tf(replace)]
struct Placement {
    zone: Option<String>,
}

rest_resource!(Database, "databases");

#[derive(Model)]
#[tf(json)]
pub struct Roster {
    #[tf(keep_state)]
    id: Computed<String>,
    name: String,
    users: Computed<Vec<User>>,
    owner: Computed<User>,
}

rest_resource!(Roster, "rosters");
