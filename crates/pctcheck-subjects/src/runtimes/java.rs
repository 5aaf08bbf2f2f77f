//! Java.

use std::env::{join_paths, split_paths};
use std::fs;
use std::path::{Path, PathBuf};

use pctcheck::files::io_error;
use pctcheck::subject::Launch;
use pctcheck::subject::build::{self, Workshop};
use pctcheck::value::Takes;
use pctcheck::{Error, Language, Result};

use crate::builtin::{Function, Library};
use crate::promise::{conforms, nearest};
use crate::template::{fill, split_imports};
use crate::{About, Runtime, Setting, Spec, fingerprint};

const CLASSPATH: &str = "give its jar, or the folder of its classes or sources, with --classpath";

#[rustfmt::skip]
const JAVA: Language = Language {
    names: &["java"],
    mistakes: &[
        "NullPointerException", "IndexOutOfBoundsException", "ArrayIndexOutOfBoundsException",
        "StringIndexOutOfBoundsException", "ClassCastException", "StackOverflowError", "OutOfMemoryError",
        "AssertionError", "NoClassDefFoundError",
    ],
    hints: &[
        ("does not exist", CLASSPATH),
        ("NoClassDefFoundError", CLASSPATH),
        ("cannot find symbol", "the input is `x`; import any class in --setup"),
    ],
    ..Language::PLAIN
};

/// A quick start and a small heap, no file left behind by a killed JVM, and no warnings on standard output.
const JVM_FLAGS: [&str; 5] =
    ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmn16m", "-XX:-UsePerfData", "-Xlog:disable"];

pub struct Java;

impl Runtime for Java {
    fn about(&self) -> &'static About {
        &About {
            key: "java",
            help: "A Java expression over `x`",
            programs: &["java"],
            settings: &[Setting {
                key: "classpath",
                value_name: "PATH",
                help: "Jars, and folders of classes or sources, for --java [default: CLASSPATH, or the project's sources]",
            }],
            language: Some(&JAVA),
        }
    }

    fn launch(&self, spec: &Spec, takes: Takes) -> Result<Launch> {
        let (javac, paths) = (compiler(spec)?, class_path(spec)?);
        // The launcher answers this without starting a JVM.
        let version = build::run(&javac.clone().with(["-J--full-version"]))?;
        let source = self.adapter(spec, takes).unwrap_or_default();
        let workshop = Workshop::open("java", &format!("{version}{paths:?}"), &[("Adapter.java", &source)])?;
        let classes = workshop.path.join("classes");
        let joined = |first: &Path| join_paths([first].into_iter().chain(paths.iter().map(|it| &**it)));
        let joined = joined(&classes).map_err(|error| Error::new(format!("the class path: {error}")))?;
        let read = Vec::from_iter(paths.iter().map(|path| without_wildcard(path).into()));
        workshop.build(&fingerprint::of(&read, &["java", "class", "jar"]), |folder| {
            _ = fs::remove_dir_all(&classes);
            let flags = [
                "-J-XX:TieredStopAtLevel=1",
                "-J-XX:+UseSerialGC",
                "-encoding",
                "UTF-8",
                "-nowarn",
                "-Xprefer:source",
            ];
            let javac = javac.with(flags).with(["-cp"]).with([&joined]).with(["-d"]).with([&classes]);
            build::run(&javac.with([folder.join("Adapter.java")])).map(drop)
        })?;
        Ok(spec.tool()?.with(JVM_FLAGS).with(["-cp"]).with([joined]).with(["Adapter"]))
    }

    fn adapter(&self, spec: &Spec, takes: Takes) -> Option<String> {
        let string = if spec.bytes { "byte[]" } else { "String" };
        let x = if takes == Takes::Pairs {
            format!("List<Map.Entry<{string}, {string}>>")
        } else {
            string.into()
        };
        let call = format!(
            "        Object call({x} x) throws Throwable {{\n            return {};\n        }}",
            spec.expression()
        );
        let (imports, members) = split_imports(&spec.setup, "import");
        let bytes = format!("    static final boolean AS_BYTES = {};", spec.bytes);
        let parts = [("IMPORTS", &*imports), ("MEMBERS", members), ("CALL", &call), ("BYTES", &bytes)];
        Some(fill(include_str!("../../adapters/Adapter.java"), &parts))
    }

    fn builtin(&self) -> &'static [Library] {
        const INSTALL: &str = "install a JDK, 11 or later (Debian: default-jdk-headless)";
        static LIBRARIES: [Library; 1] =
            [Library::new("java", INSTALL, |spec| spec.setup = "import java.net.*;".into(), functions)];
        &LIBRARIES
    }

    fn is_installed(&self, spec: &Spec) -> bool {
        [spec.tool(), compiler(spec)]
            .iter()
            .all(|it| it.as_ref().is_ok_and(|it| which::which(&it.command[0]).is_ok()))
    }
}

/// The javac beside its java.
fn compiler(spec: &Spec) -> Result<Launch> {
    let java = spec.tool()?;
    Ok(Launch { command: vec![Path::new(&java.command[0]).with_file_name("javac").into()], ..java })
}

/// The folder of `lib/*`, and any other path as it is.
fn without_wildcard(path: &Path) -> &Path {
    path.parent().filter(|_| path.ends_with("*")).unwrap_or(path)
}

fn class_path(spec: &Spec) -> Result<Vec<PathBuf>> {
    let folder = spec.absolute_folder()?;
    let split =
        |lists: &[String]| Vec::from_iter(lists.iter().flat_map(split_paths).map(|path| folder.join(path)));
    let given = split(spec.setting("classpath"));
    for path in &given {
        fs::metadata(without_wildcard(path)).map_err(|error| io_error(path, &error))?;
    }
    if !given.is_empty() || spec.ignores_the_project {
        return Ok(given);
    }
    let sources = ["src/main/java", "src"].map(|it| folder.join(it)).into_iter().find(|it| it.is_dir());
    Ok(spec
        .variable("CLASSPATH")
        .map_or_else(|| vec![sources.unwrap_or(folder.clone())], |list| split(&[list])))
}

// The Javadoc cites HTML 4.01 for the form format, not the WHATWG standard. It lets the decoder keep
// or reject illegal input, and nothing else.
#[rustfmt::skip]
fn functions() -> Vec<Function> {
    vec![
        ("URLEncoder", nearest("whatwg/form-encode"), "URLEncoder.encode(x, UTF_8)"),
        ("URLDecoder", conforms("common/form-decode"), "URLDecoder.decode(x, UTF_8)"),
    ]
}
