//! Each language finds the project's own code, as it is now.

use crate::support::{Outcome, Project};

/// A program that it needs, the project's files, and the flags. The first file has a function that writes `Y` for `!`.
type Case = (&'static str, &'static [(&'static str, &'static str)], &'static [&'static str]);

const CSHARP: &str =
    r#"public static class Mine { public static string F(string x) => x.Replace("!", "Y"); }"#;
const JAVA: &str =
    r#"package my; public class Mine { public static String f(String x) { return x.replace("!", "Y"); } }"#;

#[rustfmt::skip]
const CASES: &[Case] = &[
    ("python3", &[("mine.py", "def f(x): return x.replace('!', 'Y')")], &["--python", "mine.f(x)", "--setup", "import mine"]),
    ("go", &[
        ("internal/mine/mine.go", "package mine\nimport \"strings\"\nfunc F(x string) string { return strings.ReplaceAll(x, \"!\", \"Y\") }"),
        ("go.mod", "module example.test/project\ngo 1.16\n"),
    ], &["--go", "mine.F(x)", "--setup", "import \"example.test/project/internal/mine\""]),
    ("javac", &[("src/main/java/my/Mine.java", JAVA)], &["--java", "Mine.f(x)", "--setup", "import my.Mine;"]),
    ("javac", &[("a b/my/Mine.java", JAVA)], &["--java", "my.Mine.f(x)", "--classpath", "a b"]),
    ("bundle", &[
        ("gem/lib/mine.rb", "def f(x) = x.gsub('!', 'Y')"),
        ("gem/mine.gemspec", "Gem::Specification.new('mine', '1') { |it| it.summary = 'Mine'; it.authors = ['Tests'] }"),
        ("Gemfile", "gem 'mine', path: 'gem'"),
    ], &["--ruby", "f(x)", "--setup", "require 'mine'"]),
    ("php", &[
        ("src/mine.php", "<?php function f($x) { return strtr($x, '!', 'Y'); }"),
        ("vendor/autoload.php", "<?php require __DIR__ . '/../src/mine.php';"),
    ], &["--php", "f($x)"]),
    ("dotnet", &[("Mine.cs", CSHARP)], &["--csharp", "Mine.F(x)", "--reference", "Mine.cs"]),
    ("dotnet", &[
        ("Mine.cs", CSHARP),
        ("Mine.csproj", "<Project Sdk='Microsoft.NET.Sdk'><PropertyGroup><TargetFramework>net$(BundledNETCoreAppTargetFrameworkVersion)</TargetFramework></PropertyGroup></Project>"),
    ], &["--csharp", "Mine.F(x)"]),
    ("cc", &[
        ("mine.h", "#define MARK 'Y'\nchar *f(char *x);"),
        ("mine.c", "#include \"mine.h\"\nchar *f(char *x) { if (*x == '!') *x = MARK; return x; }"),
    ], &["--c", "f(x)", "--setup", "#include \"mine.h\"", "--cflags", "-O0 mine.c"]),
    ("perl", &[("lib/Mine.pm", "package Mine; sub f { shift =~ s/!/Y/r } 1")], &["--perl", "Mine::f($x)", "--setup", "use Mine"]),
    ("chromium", &[("polyfill.js", "const f = (x) => x.replace('!', 'Y')")], &["--browser", "f(x)", "--setup", "polyfill.js"]),
    ("chromium", &[("a b/f.mjs", "export default (x) => x.replace('!', 'Y')")], &["--browser", "f(x)", "--setup", "import f from './a b/f.mjs'"]),
];

fn answer(project: &Project, flags: &[&str]) -> Outcome {
    project.run(&[&["check", "-p", "property/no-crash", "--input", "!"], flags].concat())
}

#[test]
fn an_edit_of_the_same_size_and_time_is_seen_and_a_syntax_error_is_shown() {
    for &(program, files, flags) in CASES {
        let Some(project) = Project::with(program) else { continue };
        files.iter().for_each(|(name, text)| project.write(name, text));
        let (name, source) = files[0];
        assert!(answer(&project, flags).passes().stdout.contains("gives Y"), "{flags:?}");
        let open = || std::fs::File::options().append(true).open(project.path().join(name)).unwrap();
        let time = open().metadata().unwrap().modified().unwrap();
        project.write(name, source.replace('Y', "Z"));
        // MSBuild goes by times.
        if files.iter().all(|(name, _)| !name.ends_with(".csproj")) {
            open().set_modified(time).unwrap();
        }
        assert!(answer(&project, flags).passes().stdout.contains("gives Z"), "{flags:?}");
        project.write(name, format!("{source}\n) ("));
        let place = if program == "chromium" { "SyntaxError" } else { name.rsplit('/').next().unwrap() };
        answer(&project, flags).refuses(&[place]);
    }
}

#[test]
fn standard_libraries_need_no_project() {
    for (program, flags) in [
        ("go", ["-p", "rfc3986/decode", "--go", "url.PathUnescape(x)", "--setup", "import \"net/url\""]),
        (
            "cc",
            [
                "-p",
                "rfc3986/unreserved",
                "--c",
                "g_uri_escape_string(x, NULL, 0)",
                "--setup",
                "#include <glib.h>",
            ],
        ),
        ("chromium", ["-p", "ecma/decodeURI", "--browser", "decodeURI(x)", "--setup", ""]),
    ] {
        let Some(project) = Project::with(program) else { continue };
        let package: &[_] = if program == "cc" { &["--pkg-config", "glib-2.0"] } else { &[] };
        project.check("text", &[&flags, package].concat()).passes();
    }
}

#[test]
fn a_subject_names_its_interpreter_environment_and_folder() {
    let Some(project) = Project::with("node") else { return };
    project.write(
        "old/f.js",
        "module.exports = (x) => escape(x) + (x === '!' ? process.env.A + process.env.B : '')",
    );
    let config = "[subjects.f]\nprofile = 'ecma/escape'\nnode = 'require(\"./f.js\")(x)'\nfolder = 'old'\n\
                  interpreter = 'env B=2 node'\nenv = { A = '1' }\n";
    project.write("pctcheck.toml", config);
    project.run_in("elsewhere", &["check", "--input", "!"]).fails(&["%2112"]);
    for (wrong, message) in [
        ("folder = 'absent'", "absent"),
        ("env = 'A'", "NAME=VALUE"),
        ("classpath = 'a.jar'", "classpath goes with java, not with node"),
        ("go = 'x'", "exactly one of"),
        ("pearl = 'x'", "pctcheck.toml:4: unknown field `pearl`"),
    ] {
        project
            .write("pctcheck.toml", format!("[subjects.f]\nprofile = 'ecma/escape'\nnode = 'x'\n{wrong}\n"));
        project.run(&["check"]).refuses(&[message]);
    }
}

#[test]
fn a_printed_adapter_runs_with_exec_though_the_function_prints() {
    for (language, call, file, command) in [
        ("ruby", "puts('noise') || URI.encode_www_form_component(x)", "adapter.rb", "ruby adapter.rb mine"),
        (
            "php",
            "urlencode($x . $warning . str_repeat(print 'noise', 0))",
            "adapter.php",
            "php -n adapter.php",
        ),
        ("go", "url.QueryEscape(x), nil", "adapter.go", "go run adapter.go"),
        (
            "java",
            "URLEncoder.encode(x.replaceAll(\"\\\\p{Cs}\", \"\\uFFFD\"), UTF_8)",
            "Adapter.java",
            "java Adapter.java",
        ),
    ] {
        let Some(project) = Project::with(language) else { continue };
        project.write(file, &project.run(&["adapter", language, call]).passes().stdout);
        project.check("text", &["-p", "common/form-encode", "--exec", command]).passes();
    }
}
