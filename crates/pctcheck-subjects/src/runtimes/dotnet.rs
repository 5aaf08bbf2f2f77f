use std::ffi::OsString;
use std::fs;
use std::path::Path;

use pctcheck::subject::Launch;
use pctcheck::{Error, Result};

use crate::promise::{conforms, nearest};
use crate::runtime::{Adapter, Compiler, Function, Harness, Runtime, with_env, with_path};

pub static RUNTIME: Runtime = Runtime {
    language: "dotnet",
    programs: &["dotnet"],
    install: "install the .NET SDK, 6 or later, and put `dotnet` on PATH (conda-forge: dotnet-sdk)",
    functions,
    harness: Harness::Adapter(&Adapter {
        files: &[
            ("adapter.cs", include_str!("../../adapters/adapter.cs")),
            ("adapter.runtimeconfig.json", include_str!("../../adapters/adapter.runtimeconfig.json")),
        ],
        entry: |name, call| format!("[{name:?}] = x => {call},"),
        compiler: Some(&COMPILER),
        launch: |folder| dotnet(&folder.join("adapter.dll")),
    }),
};

static COMPILER: Compiler = Compiler::in_parts(|| vec![Launch::new(["dotnet", "--list-sdks"])], compile);

/// Runs an assembly without ICU, and without the diagnostic socket that a killed process leaves behind.
fn dotnet(assembly: &Path) -> Launch {
    let variables = [("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "1"), ("DOTNET_EnableDiagnostics", "0")];
    with_env(with_path(&["dotnet", "exec"], assembly), &variables)
}

/// Calls the newest SDK's compiler itself: `dotnet build` would add telemetry, NuGet and a build server.
fn compile(sdks: &str) -> Result<Launch> {
    // Each line is `VERSION [ROOT/sdk]`, oldest first.
    let newest = sdks.lines().last().and_then(|line| line.strip_suffix(']')?.split_once(" ["));
    let (version, sdks) = newest.ok_or_else(|| Error::new("`dotnet --list-sdks` names no SDK"))?;
    let sdks = Path::new(sdks);
    let major = version.split('.').next().unwrap_or_default();
    let packs = sdks.with_file_name("packs").join("Microsoft.NETCore.App.Ref");
    let references = fs::read_dir(&packs).into_iter().flatten().flatten().find_map(|pack| {
        Some(pack.path().join(format!("ref/net{major}.0"))).filter(|folder| folder.is_dir())
    });
    let references = references.ok_or_else(|| {
        Error::new(format!("{} has no reference assemblies for .NET {major}", packs.display()))
    })?;

    let mut launch = dotnet(&sdks.join(version).join("Roslyn/bincore/csc.dll"));
    launch
        .command
        .extend(["-nologo", "-noconfig", "-optimize", "-out:adapter.dll", "adapter.cs"].map(Into::into));
    launch
        .command
        .extend(["Runtime", "Collections", "Console", "Memory", "Web.HttpUtility"].map(|name| {
            OsString::from(format!("-reference:\"{}/System.{name}.dll\"", references.display()))
        }));
    Ok(launch)
}

// Uri's pages name RFC 2396 and RFC 3986 by turns, and the others name no standard.
// The two UrlEncode promise only text that is safe in a URL.
#[rustfmt::skip]
fn functions() -> Vec<Function> {
    vec![
        ("Uri.EscapeDataString", nearest("rfc3986/unreserved"), "Uri.EscapeDataString(x)"),
        ("Uri.UnescapeDataString", nearest("rfc3986/decode-utf8"), "Uri.UnescapeDataString(x)"),
        ("WebUtility.UrlEncode", conforms("common/form-encode"), "WebUtility.UrlEncode(x)"),
        ("WebUtility.UrlDecode", nearest("whatwg/form-decode"), "WebUtility.UrlDecode(x)"),
        ("HttpUtility.UrlEncode", conforms("common/form-encode"), "HttpUtility.UrlEncode(x)"),
        ("HttpUtility.UrlDecode", nearest("whatwg/form-decode"), "HttpUtility.UrlDecode(x)"),
    ]
}
