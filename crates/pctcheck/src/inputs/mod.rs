//! Where inputs come from, besides vectors: sweeps, the generator and the swarm.

pub mod dictionary;
mod everyday;
pub mod generator;
mod small;
mod special;
pub mod swarm;
mod sweeps;
mod theme;

pub(crate) use self::special::literals;
pub use self::sweeps::{Sweep, sweeps};
pub use crate::frame::Frame;
use crate::frame::Place;

/// How much a check covers.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Depth {
    /// About 2,000 inputs, for a function that is slow. Over HTTP, all but `Deep` are this.
    Small,
    /// Vectors and the sweeps of short inputs.
    Quick,
    /// Also every scalar, token sequences and long inputs.
    #[default]
    Default,
    /// Also longer sequences and a larger sample.
    Deep,
}
