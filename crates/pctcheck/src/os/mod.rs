//! Every call that differs between systems. Each file has the same items.

#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(unix)]
pub use self::unix::*;
#[cfg(windows)]
pub use self::windows::*;

/// The variable that tells an adapter to use descriptors 3 and 4.
pub const PRIVATE_CHANNEL: &str = "PCTCHECK_PRIVATE_CHANNEL";
