//! Terraform's MessagePack.

mod decode;
mod encode;

pub use decode::{decode, decode_with, decode_within};
pub use encode::encode;

/// The extension type of an unknown with refinements, and the keys of the map inside it.
const REFINED: i8 = 12;
const IS_NULL: u8 = 1;
const PREFIX: u8 = 2;
const LOWER: u8 = 3;
const UPPER: u8 = 4;
const MIN_SIZE: u8 = 5;
const MAX_SIZE: u8 = 6;
