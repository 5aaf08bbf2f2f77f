//! The functions that a package exports, and the usual ways to call one. Nothing here calls them.

mod names;
pub(crate) mod node;
pub(crate) mod python;

use std::collections::HashSet;
use std::path::Path;
use std::time::Duration;

use pctcheck::subject::Session;
use pctcheck::{Error, Profile, Result, Value, files};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::json;

use crate::Spec;

/// How long one module may take to load.
const LOADING: Duration = Duration::from_secs(30);

/// A runtime whose packages can be walked.
pub trait Packages: Sync {
    /// What its flag takes in `pctcheck init`.
    fn value_name(&self) -> &'static str;

    /// The variables under which the current folder's own code is found, if the folder has any.
    fn project(&self) -> Option<Vec<String>>;

    /// A setup, and an expression that carries out each request of [`walk`].
    fn walker(&self) -> [&'static str; 2];

    /// The start of a setup that moves to `folder`, and still finds modules from where it was.
    fn moving_to(&self, folder: &Path) -> String;

    /// The usual ways to give pairs to `callee`, the plainest first.
    fn calls_with_pairs(&self, callee: &str) -> Vec<Call>;

    /// `expression` without its first character.
    fn after_first(&self, expression: &str) -> String;

    /// An expression over the JSON `[number, input]`, which gives `input` to that one of `expressions`.
    fn dispatch(&self, expressions: &[&str]) -> String;
}

/// One way to call a function.
#[derive(Debug, Clone)]
pub struct Call {
    /// An expression over `x`.
    pub expression: String,
    /// A line of setup that it needs besides the import.
    pub helper: Option<&'static str>,
}

/// A function of a package.
#[derive(Debug, Clone, Deserialize)]
pub struct Export {
    /// The modules and objects that hold it, the outermost first.
    pub holders: Vec<String>,
    /// Its name. That of a default export is its module's.
    pub name: String,
    /// The line of setup that loads it.
    pub import: String,
    /// The expression that stands for it after that.
    pub callee: String,
    /// Whether its name or its module's marks it as internal.
    pub is_private: bool,
    /// The same for each name of one function.
    identity: String,
}

#[derive(Deserialize)]
struct Module {
    name: String,
    /// The names that its source defines, where those can be told without loading it.
    defines: Option<Vec<String>>,
}

/// What a package has.
#[derive(Default)]
pub struct Walk {
    /// The functions whose names suggest a URL codec, each under one name.
    pub candidates: Vec<Export>,
    /// How many other functions the loaded modules have.
    pub others: usize,
    /// Each module that did not load, with the reason.
    pub unloaded: Vec<(String, String)>,
}

/// Walks the package that is the code of `spec`, or else the current folder's. Its modules load in `empty_folder`.
pub fn walk(packages: &dyn Packages, spec: &Spec, empty_folder: &Path) -> Result<Walk> {
    let [setup, code] = packages.walker();
    let walker = Spec { setup: packages.moving_to(empty_folder) + setup, code: code.into(), ..spec.clone() };
    let mut subject = walker.subject(None, Profile::named("property/no-crash")?)?;
    subject.timeout = LOADING;
    let mut session = subject.start()?;
    let explained = |reason: String| subject.languages.with_hint(Error::new(reason));
    let modules: Vec<Module> = ask(&mut *session, "modules", &spec.code)?.map_err(explained)?;

    let (mut walk, mut functions) = (Walk::default(), Vec::new());
    // Loading a module runs its code, so only one that may have a codec is loaded.
    let may_have_one = |module: &&Module| {
        let holders = [module.name.clone()];
        module
            .defines
            .as_ref()
            .is_none_or(|all| all.iter().any(|name| names::suggest_a_codec(&holders, name)))
    };
    let wanted = Vec::from_iter(modules.iter().filter(may_have_one).map(|module| &module.name));
    let is_above =
        |module: &str, other: &str| other.strip_prefix(module).is_some_and(|it| it.starts_with('.'));
    for Module { name, .. } in &modules {
        if wanted.iter().any(|other| *other == name || is_above(name, other)) {
            match ask::<Vec<Export>>(&mut *session, "exports", name)? {
                Ok(exports) => functions.extend(exports),
                Err(reason) => walk.unloaded.push((name.clone(), reason)),
            }
        }
    }
    if let (true, Some((module, reason))) = (functions.is_empty(), walk.unloaded.first()) {
        return Err(explained(format!("{module} does not load: {reason}")));
    }
    let all = HashSet::<_>::from_iter(functions.iter().map(|it| &it.identity)).len();
    functions.retain(|it| names::suggest_a_codec(&it.holders, &it.name));
    functions.sort_by_key(|it| (it.is_private, it.holders.len()));
    let mut seen = HashSet::new();
    functions.retain(|it| seen.insert(it.identity.clone()));
    Ok(Walk { others: all - functions.len(), candidates: functions, ..walk })
}

/// The walker's answer to a request, or why it has none. That comes in a file, as it is larger than a codec's may be.
fn ask<T: DeserializeOwned>(
    session: &mut dyn Session,
    wanted: &str,
    name: &str,
) -> Result<Result<T, String>> {
    let file =
        tempfile::NamedTempFile::new().map_err(|error| files::io_error(&std::env::temp_dir(), &error))?;
    let mut answer = Value::Null;
    session.call(&[json!([wanted, name, file.path()]).to_string().into()], &mut |given| answer = given)?;
    Ok(match answer {
        Value::Error(reason) | Value::Fault(reason) => Err(reason),
        _ => serde_json::from_str(&files::read(file.path())?).map_err(|error| error.to_string()),
    })
}
