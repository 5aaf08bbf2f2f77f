//! The pctcheck vectors as JSON text: one file per profile, and their JSON Schema.
//!
//! ```
//! let (_, json) = pctcheck_vectors::FILES
//!     .iter()
//!     .find(|(profile, _)| *profile == "rfc3986/unreserved")
//!     .unwrap();
//! assert!(json.contains("rfc3986/unreserved/space"));
//! ```

#![no_std]

/// The release of the corpus. A later release may add vectors, and never removes an id.
pub const CORPUS_VERSION: &str = env!("CARGO_PKG_VERSION");

/// The JSON Schema of a vector file.
pub const SCHEMA: &str = include_str!("schema.json");

/// The rules that vectors test, as JSON: each with its id, text, source and profiles.
pub const RULES: &str = include_str!("rules.json");

/// Every id that has been released, one to a line.
pub const RELEASED_IDS: &str = include_str!("released-ids.txt");

/// Each vector file as (profile id, JSON text), sorted by profile id.
pub const FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/files.rs"));
