//! Collections whose elements must not be mixed up.

use tfwasm_sdk::{Source, prelude::*};

use crate::rest_resource;

#[derive(Model)]
#[tf(json)]
pub struct Directory {
    #[tf(keep_state)]
    id: Computed<String>,
    name: String,
    comment: Option<String>,
    #[tf(unordered)]
    users: Option<Vec<User>>,
    #[tf(unordered)]
    guests: Option<Vec<Guest>>,
    #[tf(unordered)]
    words: Option<Vec<String>>,
}

#[derive(Model)]
pub struct User {
    #[tf(key)]
    name: String,
    #[tf(write_only)]
    password: Option<String>,
}

#[derive(Model)]
struct Guest {
    #[tf(key)]
    name: String,
    #[tf(optional, keep_state, modify(greet, "Greets the guest by name."))]
    greeting: Computed<String>,
}

fn greet(plan: &mut Plan<String>, cx: &Context) -> Result<()> {
    let name: String = cx.get(Source::Config, "name")?;
    plan.set(format!("Hello, {name}"))
}

rest_resource!(Directory, "directories");

/// The scripted modifier is attached to this.
#[derive(Model)]
#[tf(json)]
pub struct Scripted {
    #[tf(keep_state)]
    id: Computed<String>,
    name: String,
    script: String,
    comment: Option<String>,
    users: Option<Vec<User>>,
    words: Option<Vec<String>>,
}

rest_resource!(Scripted, "scripts");

#[derive(Model)]
#[tf(json)]
pub struct Team {
    #[tf(keep_state)]
    id: Computed<String>,
    name: String,
    comment: Option<String>,
    #[tf(extras = "other_members")]
    members: Set<Member>,
}

#[derive(Model)]
struct Member {
    #[tf(key)]
    login: String,
    #[tf(replace)]
    seat: String,
    #[tf(sensitive)]
    pin: Option<String>,
}

rest_resource!(Team, "teams");

#[derive(Model)]
#[tf(json)]
pub struct Board {
    #[tf(keep_state)]
    id: Computed<String>,
    name: String,
    comment: Option<String>,
    items: Vec<Item>,
    cover: Item,
}

#[derive(Model)]
struct Item {
    text: String,
    /// Every write of the board raises it.
    serial: Computed<u64>,
}

rest_resource!(Board, "boards");
