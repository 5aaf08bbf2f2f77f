use roxmltree::Document;

use crate::support::{ESCAPES_TILDE, LEAVES_MARKS, MARKUP, Outcome, Project};

/// The exit status, and how many failures, errors and skipped cases there are.
fn tally(outcome: &Outcome) -> (i32, [usize; 3]) {
    let document = Document::parse(&outcome.stdout).unwrap();
    let count = |tag| document.descendants().filter(|node| node.has_tag_name(tag)).count();
    assert_eq!(document.root_element().attribute("failures").unwrap(), count("failure").to_string());
    (outcome.status, ["failure", "error", "skipped"].map(count))
}

#[test]
fn only_what_fails_the_run_is_a_failure() {
    let Some(project) = Project::of(&[ESCAPES_TILDE]) else { return };
    assert_eq!(tally(&project.check("junit", &[])), (1, [1, 0, 0]));
    assert_eq!(tally(&project.check("junit", &["--level", "must"])), (0, [0, 0, 1]));
    project.check("text", &["--update-baseline"]);
    assert_eq!(tally(&project.check("junit", &[])), (0, [0, 0, 1]));

    project.declare(&[(ESCAPES_TILDE.0, ESCAPES_TILDE.1, "encodeURIComponent(x)")]);
    let fixed = project.check("junit", &[]);
    assert!(matches!(tally(&fixed), (1, [(1..), 0, 0])), "{}", fixed.stdout);
    assert!(fixed.stdout.contains(r#"type="changed""#));
}

#[test]
fn a_failure_explains_itself() {
    let Some(project) = Project::of(&[LEAVES_MARKS]) else { return };
    let xml = project.check("junit", &[]).stdout;
    let document = Document::parse(&xml).unwrap();
    let text = document.descendants().find(|node| node.has_tag_name("failure")).unwrap().text().unwrap();
    for part in ["input     !", "expected  %21", "actual    !", "RFC 3986 §2.3", "pctcheck check marks"] {
        assert!(text.contains(part), "{part} is not in {text}");
    }
}

#[test]
fn any_text_gives_valid_xml_and_a_subject_that_does_not_run_is_an_error() {
    let Some(project) = Project::with_markup() else { return };
    let outcome = project.check("junit", &[]);
    assert!(matches!(tally(&outcome), (2, [(2..), 1, 0])), "{}", outcome.stdout);
    let document = Document::parse(&outcome.stdout).unwrap();
    assert!(document.descendants().any(|node| node.attribute("classname") == Some(MARKUP)));
}
