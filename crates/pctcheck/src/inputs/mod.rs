//! Where inputs come from, besides vectors: sweeps and the generator.

pub mod dictionary;
pub mod generator;
mod special;
mod sweeps;

pub(crate) use self::special::literals;
pub use self::sweeps::{Sweep, sweeps};
pub use crate::frame::Frame;
use crate::frame::Place;

/// How much a check covers.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Depth {
    /// Vectors and the small sweeps.
    Quick,
    /// Also every scalar, token sequences and long inputs.
    #[default]
    Default,
    /// Also longer sequences and a larger sample.
    Deep,
}
