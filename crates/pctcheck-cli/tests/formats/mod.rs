//! The report formats, read back as their consumers read them.

#[cfg(unix)]
mod browser;
mod github;
mod junit;
mod markdown;
#[cfg(unix)]
mod page;
mod schemas;
mod survey;
