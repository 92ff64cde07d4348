//! The work of each RPC that reaches a guest. Each function here gets a session that the connection has started.

pub mod apply;
pub mod evaluate;
pub mod function;
pub mod generate_config;
pub mod import;
pub mod plan_change;
pub mod read;
mod receive;
mod stored;
pub mod upgrade;

pub use evaluate::Lease;
pub use function::FunctionError;
pub use plan_change::Plan;
pub use stored::Stored;
pub use upgrade::MovedFrom;
