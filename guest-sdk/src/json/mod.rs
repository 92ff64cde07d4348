//! Models as the bodies of requests and replies: what `#[tf(json)]` does.

mod names;
mod overlay;
mod patch;
mod reading;
mod reply;
mod request;
mod secrets;
mod shape;

pub use overlay::laid_over;
pub use patch::{MergePatch, is_patching};
pub use reading::{last_reply_was_empty, with_reply};
pub use reply::deserialize;
pub use request::serialize;
pub use secrets::secret_keys;
pub use shape::{Case, JsonShape};
pub use tfwasm_wit::api::{excerpt::Secrets, patch::UNDECIDED};

use crate::Model;
use serde::{Serialize, de::DeserializeOwned};

/// A model with `#[tf(json)]`.
#[diagnostic::on_unimplemented(note = "add `#[tf(json)]` to it")]
pub trait JsonModel: Model + Serialize + DeserializeOwned {}
