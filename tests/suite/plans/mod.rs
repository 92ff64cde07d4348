//! The plan engine under real clients.

mod differential;
mod fussy;
mod quirks;
mod sampled;
