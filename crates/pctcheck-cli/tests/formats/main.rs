//! The report formats, read back as their consumers read them.

mod github;
mod junit;
mod markdown;
mod project;
