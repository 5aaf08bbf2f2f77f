//! The command, run as users run it.

#[cfg(unix)]
mod campaign;
mod checking;
mod export;
mod formats;
mod support;
mod survey;
mod tools;
