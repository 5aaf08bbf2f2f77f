//! After any row of updates, the same function passes, and any change on a swept input fails.

use fastrand::Rng;
use pctcheck::Profile;
use pctcheck::inputs::{Depth, sweeps};

use crate::support::Project;

/// Correct functions, each with its profile.
const FUNCTIONS: &[(&str, &str)] = &[
    ("rfc3986/path-segment", "E"),
    ("rfc3986/unreserved", "E"),
    ("ecma/escape", "escape"),
    ("rfc3986/decode-utf8", "decodeURIComponent"),
    ("common/form-encode", "x => new URLSearchParams({k: x}).toString().slice(2)"),
];

/// Faults, each of which wraps a function `f`.
const FAULTS: &[&str] = &[
    "x => f(x.trim())",
    "x => f(x.replace('\\u2028', ''))",
    "x => f(x.normalize())",
    "x => f(x).replaceAll('%2F', '/')",
    "x => f(x).replace(/%../g, escape => escape.toLowerCase())",
    "x => f(x.slice(0, 4000))",
    "x => x.includes('\\0') ? null : f(x)",
    "x => x.includes('[') ? x.missing.length : f(x)",
    "(re => x => re.test(x) ? f(x) : x)(/[^a-z]/g)",
];

/// Changes of the answer to one input, each a function of that input.
const CHANGES: &[&str] =
    &["x => { try { return f(x) + 'x' } catch { return 'x' } }", "x => { throw new SyntaxError(x) }"];

fn pick<T: Copy>(random: &mut Rng, items: &[T]) -> T {
    items[random.usize(..items.len())]
}

fn wrapped(function: &str, wrapper: &str) -> String {
    format!("(f => {wrapper})({function})")
}

/// An input of a sweep that a baseline pins at `depth`, as a JavaScript string.
fn swept_input(random: &mut Rng, profile: &str, depth: Depth) -> String {
    let mut all = sweeps(&Profile::named(profile).unwrap(), depth);
    all.retain(|sweep| sweep.frozen);
    loop {
        let sweep = &all[random.usize(..all.len())];
        // A function that fails on plain letters is not set up right, which is another status.
        let text = String::from_utf8(sweep.input(random.usize(..sweep.len))).ok();
        if let Some(text) = text.filter(|text| text != "x") {
            return serde_json::to_string(&text).unwrap();
        }
    }
}

fn holds_for(seeds: std::ops::Range<u64>) {
    for seed in seeds {
        let mut random = Rng::with_seed(seed);
        let (profile, correct) = pick(&mut random, FUNCTIONS);
        let count = random.usize(..3);
        let faults = random.choose_multiple(FAULTS, count);
        let function =
            faults.iter().fold(correct.into(), |function: String, fault| wrapped(&function, fault));
        let Some(project) = Project::around(profile, &function) else { return };

        let flag = |depth| if depth == Depth::Quick { "--depth=quick" } else { "--depth=default" };
        let depths: Vec<_> =
            (0..random.usize(1..4)).map(|_| pick(&mut random, &[Depth::Quick, Depth::Default])).collect();
        depths.iter().for_each(|&depth| project.accept(&[flag(depth)]));
        let depth = pick(&mut random, &depths);
        let mut check = || project.run(&["check", flag(depth), pick(&mut random, &["--jobs=1", "--jobs=2"])]);
        let unchanged = check();
        assert_eq!(
            unchanged.status, 0,
            "seed {seed}, {depths:?}, {function}: {}{}",
            unchanged.stdout, unchanged.stderr
        );

        let (input, change) = (swept_input(&mut random, profile, depth), pick(&mut random, CHANGES));
        project.define(&wrapped(&function, &format!("x => x === {input} ? ({change})(x) : f(x)")));
        let changed = project.run(&["check", flag(depth)]);
        assert_eq!(changed.status, 1, "seed {seed}, {depths:?}, {function}, {input:.80}: {}", changed.stdout);
    }
}

#[test]
fn for_some_seeds() {
    holds_for(0..12);
}

#[test]
#[ignore = "takes several minutes"]
fn for_many_seeds() {
    holds_for(12..150);
}
