use crate::project::{ESCAPES_TILDE, LEAVES_MARKS, MARKUP, Project};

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
    for part in ["marks", "input     !", "expected  %21", "actual    !", "RFC 3986 §2.2", "hint  "] {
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
        assert!(matches!(&properties[..], [_, _, title] if title.contains(MARKUP)), "{properties:?}");
        assert!(message.contains(MARKUP));
    }
    assert!(outcome.stderr.lines().all(|line| !line.trim_start().starts_with("::") && !line.contains("##[")));
}
