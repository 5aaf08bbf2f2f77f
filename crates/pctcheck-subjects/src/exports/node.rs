//! npm packages.

use std::path::Path;

use serde_json::json;

use super::{Call, Packages};
use crate::runtimes::node::GROUPED;

pub struct Npm;

impl Packages for Npm {
    fn value_name(&self) -> &'static str {
        "PACKAGE"
    }

    fn project(&self) -> Option<Vec<String>> {
        Path::new("package.json").exists().then(Vec::new)
    }

    fn walker(&self) -> [&'static str; 2] {
        [concat!("const walker = ", include_str!("walker.js")), "walker(x, (name) => import(name))"]
    }

    fn moving_to(&self, folder: &Path) -> String {
        // Imports run in order, and before any statement.
        let code = format!("globalThis.pctcheckHome = process.cwd(); process.chdir({})", json!(folder));
        format!("import 'data:text/javascript,{}';\n", pct_codec::encode(&code, &pct_codec::sets::UNRESERVED))
    }

    fn calls_with_pairs(&self, callee: &str) -> Vec<Call> {
        vec![
            Call { expression: format!("{callee}(x)"), helper: None },
            Call { expression: format!("{callee}(grouped(x))"), helper: Some(GROUPED) },
            Call { expression: format!("x.map(([k, v]) => {callee}({{ [k]: v }})).join('&')"), helper: None },
        ]
    }

    fn after_first(&self, expression: &str) -> String {
        format!("{expression}.slice(1)")
    }

    fn dispatch(&self, expressions: &[&str]) -> String {
        let calls: String = expressions.iter().map(|it| format!("(x) => {it},\n")).collect();
        format!("(([number, x]) => [{calls}][number](x))(JSON.parse(x))")
    }
}
