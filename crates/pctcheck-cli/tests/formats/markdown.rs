use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use crate::support::{LEAVES_MARKS, Project, inert_markup};

/// The code spans of a document, which must have no markup but pctcheck's own and no mention.
pub fn code_spans(markdown: &str) -> Vec<String> {
    let (mut spans, mut in_block) = (Vec::new(), false);
    for event in Parser::new_ext(markdown, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH) {
        match event {
            Event::Code(text) => spans.push(text.into_string()),
            Event::Start(Tag::CodeBlock(_)) => in_block = true,
            Event::End(TagEnd::CodeBlock) => in_block = false,
            Event::Text(text) => assert!(in_block || !text.contains(['@', '`', '|', '<']), "{text}"),
            Event::Start(Tag::Link { dest_url, .. })
                if [
                    "https://www.rfc-editor.org/",
                    "https://tc39.es/",
                    "https://url.spec.whatwg.org/",
                    "https://encoding.spec.whatwg.org/",
                ]
                .iter()
                .any(|standard| dest_url.starts_with(standard)) => {}
            Event::Html(_) | Event::InlineHtml(_) | Event::Start(Tag::Link { .. } | Tag::Emphasis) => {
                panic!("{event:?} in {markdown}")
            }
            _ => {}
        }
    }
    spans
}

#[test]
fn a_finding_has_its_example_clause_and_command() {
    let Some(project) = Project::of(&[LEAVES_MARKS]) else { return };
    let outcome = project.check("markdown", &[]);
    assert_eq!(outcome.status, 1);
    for part in [
        "pctcheck: 1 finding",
        "| `!` | `%21` | `!` |",
        "[RFC 3986 §2.3](https://www.rfc-editor.org/rfc/rfc3986#section-2.3)",
        "\npctcheck check marks\n",
    ] {
        assert!(outcome.stdout.contains(part), "{part} is not in {}", outcome.stdout);
    }
}

#[test]
fn markup_stays_text() {
    let Some(project) = Project::with_markup() else { return };
    let spans = code_spans(&project.check("markdown", &[]).stdout);
    assert_eq!(spans[0], inert_markup(), "the name, in a table");
    assert!(
        spans.iter().any(|span| span.contains("</script>]]>`a`|\\|@octocat") && !span.ends_with("error]"))
    );
}

#[test]
fn a_comparison_names_its_sides() {
    let Some(project) = Project::of(&[LEAVES_MARKS, ("whole", "ecma/encodeURI", "encodeURI(x)")]) else {
        return;
    };
    let markdown = project.run(&["diff", "marks", "whole", "--depth=quick", "--format=markdown"]).stdout;
    assert!(
        markdown.contains("| input | marks | whole |") && markdown.contains("**differs:**"),
        "{markdown}"
    );
}
