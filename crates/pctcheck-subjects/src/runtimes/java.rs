use pctcheck::subject::Launch;

use crate::promise::{conforms, nearest};
use crate::runtime::{Adapter, Compiler, Function, Harness, Runtime, with_path};

pub static RUNTIME: Runtime = Runtime {
    language: "java",
    programs: &["java", "javac"],
    install: "install a JDK, 11 or later (Debian: default-jdk-headless)",
    functions,
    harness: Harness::Adapter(&Adapter {
        files: &[("Adapter.java", include_str!("../../adapters/Adapter.java"))],
        entry: |name, call| format!("case {name:?}: return {call};"),
        compiler: Some(&COMPILER),
        launch: |folder| {
            let mut launch = with_path(&[&["java"], JVM_FLAGS, &["-cp"]].concat(), folder);
            launch.command.push("Adapter".into());
            launch
        },
    }),
};

/// A quick start and a small heap, no file left behind by a killed JVM, and no warnings on standard output.
const JVM_FLAGS: &[&str] =
    &["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmn16m", "-XX:-UsePerfData", "-Xlog:disable"];

static COMPILER: Compiler = Compiler::new(
    // The launcher answers this without starting a JVM.
    || vec![Launch::new(["javac", "-J--full-version"])],
    |_| Ok(Launch::new(["javac", "-J-XX:TieredStopAtLevel=1", "--release", "11", "Adapter.java"])),
);

// The Javadoc cites HTML 4.01 for the form format, not the WHATWG standard. It lets the decoder keep
// or reject illegal input, and nothing else.
#[rustfmt::skip]
fn functions() -> Vec<Function> {
    vec![
        ("URLEncoder", nearest("whatwg/form-encode"), "URLEncoder.encode(x, UTF_8)"),
        ("URLDecoder", conforms("common/form-decode"), "URLDecoder.decode(x, UTF_8)"),
    ]
}
