//! Short texts that a regular expression matches.

use regex_syntax::hir::{Class, Hir, HirKind};

/// How many ways through an expression are taken.
const VARIANTS: usize = 8;
const MOST_REPEATS: u32 = 40;

/// Samples of `pattern`, in the syntax of any usual language. What looks around counts as text that must be there.
pub fn of(pattern: &str) -> Vec<String> {
    let around = [
        ("(?=", "(?:"),
        ("(?<=", "(?:"),
        ("(?!", "(?:|"),
        ("(?<!", "(?:|"),
        ("[^]", "."),
        ("\\Z", "$"),
        ("\\0", "\\x00"),
    ];
    let plain = around.iter().fold(pattern.to_owned(), |text, (theirs, ours)| text.replace(theirs, ours));
    let Ok(tree) = regex_syntax::parse(&plain) else { return Vec::new() };
    let mut all = Vec::new();
    for variant in 0..VARIANTS {
        let mut text = String::new();
        write(&tree, variant, &mut text);
        if !all.contains(&text) {
            all.push(text);
        }
    }
    all
}

fn write(tree: &Hir, variant: usize, out: &mut String) {
    match tree.kind() {
        // Nested repetitions would otherwise grow without bound.
        _ if out.len() > 256 => {}
        HirKind::Literal(literal) => *out += &String::from_utf8_lossy(&literal.0),
        HirKind::Class(Class::Unicode(class)) => {
            let has = |c: &char| class.ranges().iter().any(|range| (range.start()..=range.end()).contains(c));
            // Of a large class, two members are enough.
            let usual = Vec::from_iter(['4', 'a', 'A', ' '].into_iter().filter(has).take(2));
            let few = Vec::from_iter(class.ranges().iter().map(|range| range.start()).take(2));
            let members = if usual.is_empty() { few } else { usual };
            out.extend(members.get(variant % members.len().max(1)));
        }
        HirKind::Repetition(repetition) => {
            let wanted = if variant == VARIANTS - 1 { 0 } else { 1 + u32::from(variant == VARIANTS - 2) };
            let count = wanted.clamp(repetition.min, repetition.max.unwrap_or(u32::MAX));
            (0..count.min(MOST_REPEATS)).for_each(|_| write(&repetition.sub, variant, out));
        }
        HirKind::Capture(capture) => write(&capture.sub, variant, out),
        HirKind::Concat(parts) => parts.iter().for_each(|part| write(part, variant, out)),
        HirKind::Alternation(branches) => {
            write(&branches[variant % branches.len()], variant / branches.len(), out)
        }
        HirKind::Empty | HirKind::Look(_) | HirKind::Class(Class::Bytes(_)) => {}
    }
}

#[test]
fn samples_take_each_branch_and_several_counts() {
    assert_eq!(of(r"^(?:data|blob):"), ["data:", "blob:"]);
    assert_eq!(of(r"&#(\d+);"), ["&#4;", "&#44;"]);
    assert_eq!(of(r"\/_(?=v\d{2})"), ["/_v44"]);
    assert!(of("(").is_empty() && of("(((x{40}){40}){40}){40}")[0].len() < 300);
}
