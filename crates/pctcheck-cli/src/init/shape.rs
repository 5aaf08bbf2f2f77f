//! What a function takes: text, a whole URL, or pairs in one of the usual containers.

use pctcheck::profile::Via;
use pctcheck::report::show;
use pctcheck::subject::Session;
use pctcheck::{Profile, Result, Value};
use pctcheck_subjects::exports::{Call, Export, Packages};
use serde_json::json;

use super::{Package, setup};

const ANY_TEXT: &str = "property/no-crash";
const URL: &str = "https://example.test/abc?k=v";

/// One way to call a function, and the kind of input for it.
#[derive(Clone)]
pub struct Shape {
    pub call: Call,
    /// A profile with such inputs.
    pub profile: &'static str,
    pub via: Option<Via>,
}

/// Asks the calls of many functions in one process.
struct Prober {
    session: Box<dyn Session>,
    /// The crash or hang after which the function at hand is not asked again.
    fatal: Option<Value>,
}

impl Prober {
    fn ask(&mut self, call: usize, input: serde_json::Value) -> Result<Value> {
        let mut answer = Value::Null;
        if self.fatal.is_none() {
            self.session.call(&[json!([call, input]).to_string().into()], &mut |given| answer = given)?;
            self.fatal = answer.is_fatal().then(|| answer.clone());
        }
        Ok(answer)
    }

    fn gives(&mut self, call: usize, input: serde_json::Value, expected: &str) -> Result<bool> {
        Ok(self.ask(call, input)?.data() == Some(expected.as_bytes()))
    }

    /// Which of `shapes` gives plain letters back. The first takes text, and their calls are numbered from `first`.
    fn shape(
        &mut self,
        packages: &dyn Packages,
        first: usize,
        shapes: &[Shape],
    ) -> Result<Result<Shape, String>> {
        self.fatal = None;
        let text = |profile, via| Ok(Ok(Shape { profile, via, ..shapes[0].clone() }));
        let letters = self.ask(first, json!("abc"))?;
        let keeps_letters = letters.data() == Some(b"abc");
        if self.gives(first, json!(URL), URL)? && (!keeps_letters || self.reads_urls(first)?) {
            return text(ANY_TEXT, Some(Via::WholeUrl));
        }
        let mut pairs = self.ask(first, json!("k=v"))?;
        Profile::named("common/form-parse")?.settle(&mut pairs);
        if pairs.as_pairs().is_some_and(|pairs| pairs == [(&b"k"[..], &b"v"[..])]) {
            return text(ANY_TEXT, None);
        }
        // A query may come with its `?`, and a path with its `/`.
        let undelimited = |shape: &Shape, answer: &Value, expected: &str| {
            let expression = match answer.data()?.strip_suffix(expected.as_bytes())? {
                b"" | b"UTF-8''" => shape.call.expression.clone(),
                b"?" | b"/" | b"#" => packages.after_first(&shape.call.expression),
                _ => return None,
            };
            Some(Shape { call: Call { expression, ..shape.call }, ..*shape })
        };
        for (call, shape) in (first..).zip(shapes).skip(1) {
            let answer = self.ask(call, json!([["k", "v"], ["k", "w"], ["x", "y"]]))?;
            if let Some(shape) = undelimited(shape, &answer, "k=v&k=w&x=y") {
                return Ok(Ok(shape));
            }
        }
        if let Some(shape) = undelimited(&shapes[0], &letters, "abc") {
            return Ok(Ok(shape));
        } else if letters.items() == Some(&[Value::Text("abc".into())]) {
            return text(ANY_TEXT, None);
        }
        for (profile, input) in [("rfc8187/decode", "UTF-8''abc"), ("whatwg/data-url", ",abc")] {
            if self.gives(first, json!(input), "abc")? {
                return text(profile, None);
            }
        }
        let shown = show::value(self.fatal.as_ref().unwrap_or(&letters));
        Ok(Err(format!("it is no codec of text, pairs or whole URLs: abc gives {}", shortened(&shown))))
    }

    /// Whether it takes its input apart as a URL, which shows where it loses or refuses some of it.
    fn reads_urls(&mut self, call: usize) -> Result<bool> {
        for input in ["a?", "a#", "//[", "HTTP://A.test/", "https://a.test:443/b/../c"] {
            let answer = self.ask(call, json!(input))?;
            if answer.data().is_none_or(|text| *pct_codec::decode(text) != *input.as_bytes()) {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

fn shortened(text: &str) -> String {
    text.char_indices().nth(70).map_or(text.into(), |(end, _)| format!("{}…", &text[..end]))
}

/// The shape of each of `exports`, or why it has none.
pub fn find(package: &Package<'_>, exports: &[&Export]) -> Result<Vec<Result<Shape, String>>> {
    let shapes_of = |export: &&Export| {
        let call = Call { expression: format!("{}(x)", export.callee), helper: None };
        let with_pairs = package.packages.calls_with_pairs(&export.callee).into_iter();
        let with_pairs = with_pairs.map(|call| Shape { call, profile: "common/form-serialize", via: None });
        Vec::from_iter([Shape { call, profile: ANY_TEXT, via: None }].into_iter().chain(with_pairs))
    };
    let all = Vec::from_iter(exports.iter().map(shapes_of));
    let calls =
        || exports.iter().zip(&all).flat_map(|(export, shapes)| shapes.iter().map(|it| (*export, it)));
    let expressions = Vec::from_iter(calls().map(|(_, it)| &*it.call.expression).chain(["x"]));
    let dispatch = package.packages.dispatch(&expressions);
    let subject = package.subject("the package", &dispatch, &setup(calls()), Profile::named(ANY_TEXT)?)?;
    let mut prober = Prober { session: subject.start()?, fatal: None };
    // Dying on the very first input would be taken for a broken setup.
    prober.ask(expressions.len() - 1, json!(""))?;
    all.iter()
        .enumerate()
        .map(|(number, shapes)| prober.shape(package.packages, number * shapes.len(), shapes))
        .collect()
}
