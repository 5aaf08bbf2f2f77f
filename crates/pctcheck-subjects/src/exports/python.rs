//! Python packages.

use std::path::Path;

use serde_json::json;

use super::{Call, Packages};

const GROUPED: &str = "from functools import reduce; grouped = lambda x: reduce(lambda d, p: d.setdefault(p[0], []).append(p[1]) or d, x, {})";

pub struct Modules;

fn has_python(folder: &str) -> bool {
    let entries = walkdir::WalkDir::new(folder).max_depth(2).into_iter().flatten();
    entries.into_iter().any(|entry| entry.path().extension().is_some_and(|it| it == "py"))
}

impl Packages for Modules {
    fn value_name(&self) -> &'static str {
        "MODULE"
    }

    fn project(&self) -> Option<Vec<String>> {
        // An installed copy may be older than the source.
        has_python("src").then(|| vec!["PYTHONPATH=src".into()]).or_else(|| has_python(".").then(Vec::new))
    }

    fn walker(&self) -> [&'static str; 2] {
        [include_str!("walker.py"), "answer(x, pctcheck_home)"]
    }

    fn moving_to(&self, folder: &Path) -> String {
        format!(
            "import os, sys; pctcheck_home = os.getcwd(); sys.path[:] = map(os.path.abspath, sys.path); os.chdir({})\n",
            json!(folder)
        )
    }

    fn calls_with_pairs(&self, callee: &str) -> Vec<Call> {
        vec![
            Call { expression: format!("{callee}(x)"), helper: None },
            Call { expression: format!("{callee}(grouped(x))"), helper: Some(GROUPED) },
            Call { expression: format!("'&'.join({callee}({{k: v}}) for k, v in x)"), helper: None },
        ]
    }

    fn after_first(&self, expression: &str) -> String {
        format!("{expression}[1:]")
    }

    fn dispatch(&self, expressions: &[&str]) -> String {
        let calls: String = expressions.iter().map(|it| format!("lambda x: {it},\n")).collect();
        format!(
            "(lambda number, x: [{calls}][number](x if isinstance(x, str) else list(map(tuple, x))))\
             (*__import__('json').loads(x))"
        )
    }
}
