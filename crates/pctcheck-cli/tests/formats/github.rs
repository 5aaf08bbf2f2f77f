use crate::support::{ESCAPES_TILDE, LEAVES_MARKS, Project, inert_markup};

struct Annotation {
    command: String,
    properties: Vec<String>,
    message: String,
}

/// Reads the commands as a runner does. Only the closing line may be anything else.
fn annotations(stdout: &str) -> Vec<Annotation> {
    let (commands, closing) = stdout.trim_end().rsplit_once('\n').unwrap_or(("", stdout));
    assert!(closing.starts_with("pctcheck: ") && !closing.contains("##["), "{closing}");
    let unescape = |text: &str| pct_codec::decode_utf8_lossy(text).into_owned();
    let parse = |line: &str| {
        let (head, message) = line.strip_prefix("::").unwrap().split_once("::").unwrap();
        let (command, properties) = head.split_once(' ').unwrap_or((head, ""));
        let properties = properties.split(',').map(unescape).collect();
        Annotation { command: command.into(), properties, message: unescape(message) }
    };
    commands.split_terminator(['\n', '\r']).map(parse).collect()
}

#[test]
fn an_annotation_explains_itself_and_points_into_the_checkout() {
    let Some(project) = Project::of(&[ESCAPES_TILDE, LEAVES_MARKS]) else { return };
    let outcome = project.run_in("src", &["check", "--depth=quick", "--format=github", "--level=must"]);
    let [tilde, marks] = &annotations(&outcome.stdout)[..] else { panic!("{}", outcome.stdout) };
    assert_eq!((outcome.status, &*tilde.command, &*marks.command), (1, "warning", "error"));
    assert_eq!(marks.properties[..2], ["file=pctcheck.toml", "line=4"]);
    for part in ["marks", "input     !", "expected  %21", "actual    !", "RFC 3986 §2.3", "hint  "] {
        assert!(marks.message.contains(part), "{part} is not in {}", marks.message);
    }
}

#[test]
fn known_findings_are_not_annotated() {
    let Some(project) = Project::of(&[LEAVES_MARKS]) else { return };
    project.check("text", &["--update-baseline"]);
    assert_eq!(project.check("github", &[]).stdout, "pctcheck: nothing new (1 subject checked)\n");
}

#[test]
fn no_text_of_a_subject_starts_a_command() {
    let Some(project) = Project::with_markup() else { return };
    let outcome = project.check("github", &[]);
    let annotations = annotations(&outcome.stdout);
    assert!(annotations.len() >= 3);
    for Annotation { properties, message, .. } in annotations {
        assert!(
            matches!(&properties[..], [_, _, title] if title.contains(&inert_markup())),
            "{properties:?}"
        );
        assert!(message.contains(&inert_markup()));
    }
    assert!(outcome.stderr.lines().all(|line| !line.trim_start().starts_with("::") && !line.contains("##[")));
}

#[test]
fn no_format_lets_a_subject_write_a_command_to_standard_output() {
    let Some(project) = Project::with_markup() else { return };
    for format in ["text", "json", "junit", "markdown", "github", "html"] {
        let stdout = project.check(format, &[]).stdout;
        assert!(stdout.contains("octocat") && !stdout.contains("##["), "{format}: {stdout}");
    }
    let identified = project.run(&["identify", "--node", "escape(x).replaceAll('%24', '##[error]')"]).stdout;
    assert!(identified.contains("error]") && !identified.contains("##["), "{identified}");
}

#[test]
fn the_tenth_annotation_holds_all_that_github_would_drop() {
    let names: Vec<_> = (1..=12).map(|number| format!("subject-{number}-")).collect();
    let subjects: Vec<_> = names.iter().map(|name| (&**name, LEAVES_MARKS.1, LEAVES_MARKS.2)).collect();
    let Some(project) = Project::of(&subjects) else { return };
    let annotations = annotations(&project.check("github", &[]).stdout);
    assert_eq!((annotations.len(), &*annotations[9].properties[0]), (10, "title=3 more"));
    for name in names {
        assert!(annotations.iter().any(|annotation| annotation.message.contains(&name)), "{name}");
    }
}
