//! C#.

use std::fs;
use std::path::{Path, PathBuf};

use pctcheck::files::{self, io_error};
use pctcheck::subject::Launch;
use pctcheck::subject::build::{self, Workshop};
use pctcheck::value::Takes;
use pctcheck::{Error, Language, Result};

use crate::builtin::{Function, Library};
use crate::promise::{conforms, nearest};
use crate::template::{fill, split_imports};
use crate::{About, Runtime, Setting, Spec, fingerprint};

#[rustfmt::skip]
const DOTNET: Language = Language {
    names: &["dotnet", ".net", "c#"],
    mistakes: &["NullReferenceException", "IndexOutOfRangeException", "ArgumentOutOfRangeException"],
    hints: &[
        ("error CS0246", "give its project or assembly with --reference"),
        ("error CS0103", "the input is `x`; put any `using` in --setup, and give a project or an assembly with --reference"),
    ],
    ..Language::PLAIN
};

pub struct CSharp;

impl Runtime for CSharp {
    fn about(&self) -> &'static About {
        &About {
            key: "csharp",
            help: "A C# expression over `x`",
            programs: &["dotnet"],
            settings: &[Setting {
                key: "reference",
                value_name: "FILE",
                help: "A project, an assembly or a source file for --csharp [default: the project in the current folder]",
            }],
            language: Some(&DOTNET),
        }
    }

    fn launch(&self, spec: &Spec, takes: Takes) -> Result<Launch> {
        let (sdk, references) = (Sdk::newest(spec)?, references(spec)?);
        let source = self.adapter(spec, takes).unwrap_or_default();
        let files = [
            ("adapter.cs", &*source),
            ("adapter.runtimeconfig.json", include_str!("../../adapters/adapter.runtimeconfig.json")),
        ];
        let workshop = Workshop::open("dotnet", &format!("{:?}{references:?}", sdk.compiler), &files)?;
        let mut inputs = Vec::new();
        for reference in references {
            inputs.extend(match reference.extension().and_then(|it| it.to_str()) {
                Some("cs") => vec![reference],
                // What it depends on lies beside it.
                Some("dll") => listed(&reference.with_file_name(""), "dll"),
                _ => build_project(spec, &reference)?,
            });
        }
        let folder =
            workshop.build(&fingerprint::of(&inputs, &[]), |folder| sdk.compile(spec, folder, &inputs))?;
        Ok(dotnet(spec)?.with(["exec"]).with([folder.join("adapter.dll")]))
    }

    fn adapter(&self, spec: &Spec, takes: Takes) -> Option<String> {
        let (string, take) = if spec.bytes { ("byte[]", "TakeBytes") } else { ("string", "TakeText") };
        let (x, taken) = match takes {
            Takes::Pairs => (format!("List<KeyValuePair<{string}, {string}>>"), format!("TakePairs({take})")),
            Takes::Text => (string.into(), format!("{take}()")),
        };
        let signature = if spec.code.contains("await ") { "async Task<object>" } else { "object" };
        let call = format!("    public {signature} Call({x} x) => {};", spec.expression());
        let (imports, members) = split_imports(&spec.setup, "using");
        let bytes = format!("    static readonly bool AsBytes = {};", spec.bytes);
        let take = format!("                    Put(subject.Call({taken}), 0);");
        let parts = [
            ("IMPORTS", &*imports),
            ("MEMBERS", members),
            ("CALL", &call),
            ("BYTES", &bytes),
            ("TAKE", &take),
        ];
        Some(fill(include_str!("../../adapters/adapter.cs"), &parts))
    }

    fn builtin(&self) -> &'static [Library] {
        const INSTALL: &str =
            "install the .NET SDK, 6 or later, and put `dotnet` on PATH (conda-forge: dotnet-sdk)";
        const SETUP: &str = "using System.Net; using System.Web;";
        static LIBRARIES: [Library; 1] =
            [Library::new("dotnet", INSTALL, |spec| spec.setup = SETUP.into(), functions)];
        &LIBRARIES
    }

    fn is_installed(&self, spec: &Spec) -> bool {
        Sdk::newest(spec).is_ok()
    }
}

/// Without ICU, telemetry, and the diagnostic socket that a killed process leaves behind.
fn dotnet(spec: &Spec) -> Result<Launch> {
    Ok(spec.tool()?.with_defaults(&[
        ("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "1"),
        ("DOTNET_EnableDiagnostics", "0"),
        ("DOTNET_CLI_TELEMETRY_OPTOUT", "1"),
        ("DOTNET_NOLOGO", "1"),
    ]))
}

/// The files in `folder` with this extension, in order.
fn listed(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let mut paths =
        Vec::from_iter(fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()));
    paths.retain(|path| path.extension().is_some_and(|own| own == extension));
    paths.sort();
    paths
}

fn references(spec: &Spec) -> Result<Vec<PathBuf>> {
    let folder = spec.absolute_folder()?;
    let existing = |path: PathBuf| fs::metadata(&path).map_err(|error| io_error(&path, &error)).map(|_| path);
    match spec.setting("reference") {
        [] if !spec.ignores_the_project => Ok(listed(&folder, "csproj")),
        given => given.iter().map(|path| existing(folder.join(path))).collect(),
    }
}

/// Builds a project every time, since only MSBuild knows what it reads. Returns its assemblies and its packages'.
fn build_project(spec: &Spec, project: &Path) -> Result<Vec<PathBuf>> {
    let workshop = Workshop::open("dotnet-project", &format!("{project:?}{:?}", spec.interpreter), &[])?;
    let flags = [
        "--configuration=Release",
        "--disable-build-servers",
        "-v:q",
        "-p:CopyLocalLockFileAssemblies=true",
        "-p:UseAppHost=false",
    ];
    let (build, output) =
        (dotnet(spec)?.with(["build"]).with([project]).with(flags), workshop.path.join("output"));
    build::run(&build.with(["--artifacts-path"]).with([&workshop.path]).with(["--output"]).with([&output]))?;
    Ok(listed(&output, "dll"))
}

struct Sdk {
    compiler: PathBuf,
    /// The framework's reference assemblies.
    framework: Vec<PathBuf>,
}

impl Sdk {
    fn newest(spec: &Spec) -> Result<Self> {
        // Each line is `VERSION [ROOT/sdk]`, oldest first.
        let sdks = build::run(&dotnet(spec)?.with(["--list-sdks"]))?;
        let newest = sdks.lines().last().and_then(|line| line.strip_suffix(']')?.split_once(" ["));
        let (version, sdks) = newest.ok_or_else(|| Error::new("`dotnet --list-sdks` names no SDK"))?;
        let (sdks, major) = (Path::new(sdks), version.split('.').next().unwrap_or_default());
        let packs = sdks.with_file_name("packs").join("Microsoft.NETCore.App.Ref");
        let folders = fs::read_dir(&packs).into_iter().flatten().flatten();
        let framework = folders
            .map(|pack| listed(&pack.path().join(format!("ref/net{major}.0")), "dll"))
            .find(|it| !it.is_empty());
        let framework = framework.ok_or_else(|| {
            Error::new(format!("{} has no reference assemblies for .NET {major}", packs.display()))
        })?;
        Ok(Self { compiler: sdks.join(version).join("Roslyn/bincore/csc.dll"), framework })
    }

    /// Calls the compiler itself, in a third of the time of `dotnet build`. `inputs` are sources and assemblies.
    fn compile(&self, spec: &Spec, folder: &Path, inputs: &[PathBuf]) -> Result<()> {
        let (assemblies, sources): (Vec<_>, Vec<_>) =
            inputs.iter().partition(|it| it.extension().is_some_and(|it| it == "dll"));
        listed(folder, "dll").iter().for_each(|old| _ = fs::remove_file(old));
        for assembly in &assemblies {
            let copy = folder.join(assembly.file_name().unwrap_or_default());
            fs::copy(assembly, copy).map_err(|error| io_error(assembly, &error))?;
        }
        let references =
            self.framework.iter().chain(assemblies).map(|it| format!("-reference:\"{}\"\n", it.display()));
        files::write_atomically(&folder.join("references"), references.collect::<String>())?;
        let flags = [
            "-nologo",
            "-noconfig",
            "-optimize",
            "-warn:0",
            "-out:adapter.dll",
            "-main:PctcheckAdapter",
            "@references",
            "adapter.cs",
        ];
        let csc = dotnet(spec)?.with(["exec"]).with([&self.compiler]).with(flags).with(sources);
        build::run(&Launch { folder: Some(folder.into()), ..csc }).map(drop)
    }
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
