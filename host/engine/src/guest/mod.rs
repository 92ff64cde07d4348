//! The engine's side of a guest: what it exports, what it may ask of the host, and its instance for one RPC.

mod api;
mod call;
mod interface;
mod marks;
mod object;
mod private;
mod session;
mod stream;

pub(crate) use call::Request;
pub use call::{Call, Capabilities, Deferral};
pub use interface::{Access, Failure, Guest, ImportBy, Instance, Modified, Part, Returned, Tenant};
pub use private::Private;
pub(crate) use session::{Exports, ReadyTenant, Session};
pub(crate) use stream::Stream;
pub use stream::{Event, Sink};
