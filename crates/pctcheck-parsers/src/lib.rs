//! The `pctcheck` command's own files. They are a crate so that fuzz targets can read them too, and are no API.
#![allow(missing_docs)]

pub mod config;
pub mod declaration;
pub mod hosts;
pub mod parcel;
