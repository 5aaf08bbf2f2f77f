//! Every runtime. A new one is a file here, which is listed below; a new subject is a line in its file.

mod c;
mod dotnet;
mod go;
mod java;
mod node;
mod php;
mod python;
mod ruby;

use crate::runtime::Runtime;

/// In the order of reports.
pub static RUNTIMES: &[&Runtime] = &[
    &node::RUNTIME,
    &python::TEXT,
    &python::BYTES,
    &go::RUNTIME,
    &java::RUNTIME,
    &ruby::RUNTIME,
    &php::RUNTIME,
    &dotnet::RUNTIME,
    &c::LIBCURL,
    &c::GLIB,
];
