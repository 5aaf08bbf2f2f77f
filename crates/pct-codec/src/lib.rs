#![doc = include_str!("../README.md")]
#![no_std]

extern crate alloc;
#[cfg(test)]
extern crate std;

#[cfg(feature = "charsets")]
pub mod charset;
mod decode;
pub mod ecma;
mod encode;
mod error;
pub mod form;
pub mod iri;
mod kernel;
mod normalize;
mod rules;
mod set;
pub mod sets;
pub mod stream;
#[cfg(test)]
mod tests;

pub use decode::{decode, decode_into, decode_strict, decode_utf8, decode_utf8_lossy};
pub use encode::{encode, encode_into, encode_keeping_escapes};
pub use error::{DecodeError, DecodeErrorKind};
pub use normalize::{normalize, remove_dot_segments};
pub use rules::escape_at;
pub use set::EncodeSet;
