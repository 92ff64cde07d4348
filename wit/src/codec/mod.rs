//! Values as bytes: MessagePack on the wire and in WIT, plain JSON in a schema, and marked JSON for scripts.

mod literal;
pub mod marked;
pub mod msgpack;

use crate::{Text, ValueError, limits};

/// What a decoder does with an attribute that the type lacks. A missing attribute is always null.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strays {
    Refuse,
    Ignore,
}

/// The client normalises every string that it receives, so the host must compare them in that form.
pub fn text(raw: &str) -> Text {
    #[cfg(feature = "nfc")]
    if !raw.is_ascii() && !unicode_normalization::is_nfc(raw) {
        return unicode_normalization::UnicodeNormalization::nfc(raw).collect();
    }
    raw.into()
}

/// Holds one value, or several that arrive together, to the [`limits`].
#[derive(Default)]
pub struct Budget {
    values: usize,
}

impl Budget {
    pub fn spend(&mut self, values: usize, depth: usize) -> Result<(), ValueError> {
        self.values = self.values.saturating_add(values);
        if depth > limits::DEPTH {
            Err(ValueError::new(format!(
                "a value nests deeper than {} levels",
                limits::DEPTH
            )))
        } else if self.values > limits::VALUES {
            Err(ValueError::new(format!(
                "a value has more than {} parts",
                limits::VALUES
            )))
        } else {
            Ok(())
        }
    }
}
