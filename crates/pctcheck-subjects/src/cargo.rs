//! Building the adapter of `--rust`, with the dependencies and the toolchain that the user's project has.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use pctcheck::files::{self, io_error};
use pctcheck::subject::Launch;
use pctcheck::subject::build::{self, Workshop};
use pctcheck::{Error, Result};
use toml::{Table, Value};

use crate::Spec;

/// A Cargo project around the crates of a one-liner.
pub struct Project {
    cargo: Launch,
    /// Its manifest, but for the package.
    manifest: Table,
    /// The lock file of the user's workspace.
    lock: Option<String>,
    /// The releases that were asked for in full, by name.
    precise: Vec<(String, String)>,
    /// The first crate at a path. Cargo runs there, so that rust-toolchain.toml and .cargo/config.toml apply.
    home: Option<PathBuf>,
}

impl Project {
    pub fn of(spec: &Spec) -> Result<Self> {
        // Arithmetic that wraps in a release build is a bug all the same.
        let manifest = "[workspace]\n[profile.release]\noverflow-checks = true".parse().expect("it is TOML");
        let mut project = Self { cargo: spec.tool()?, manifest, lock: None, precise: Vec::new(), home: None };
        let mut dependencies = Table::new();
        let features = Vec::from_iter(spec.setting("features").iter().flat_map(|list| list.split(',')));
        if spec.setting("crate").is_empty() && !features.is_empty() {
            return Err(Error::new("features go with a crate"));
        }
        for given in spec.setting("crate") {
            let (name, mut dependency) =
                project.dependency(given, spec.folder.as_deref().unwrap_or(Path::new(".")))?;
            if dependencies.is_empty() {
                dependency.insert("features".into(), features.clone().into());
            }
            dependencies.insert(name, dependency.into());
        }
        project.manifest.insert("dependencies".into(), dependencies.into());
        if let Some(home) = project.home.clone() {
            project.follow_workspace(&home)?;
        }
        Ok(project)
    }

    /// The name and the manifest's entry for a crate that is given as a path or as `name@version`.
    fn dependency(&mut self, given: &str, base: &Path) -> Result<(String, Table)> {
        let entry = |key: &str, value: &str| Table::from_iter([(key.into(), value.into())]);
        let path = base.join(given);
        if path.join("Cargo.toml").is_file() {
            let path = path.canonicalize().map_err(|error| io_error(&path, &error))?;
            let manifest = read_manifest(&path.join("Cargo.toml"))?;
            let name = manifest.get("package").and_then(|package| package.get("name")?.as_str()).ok_or_else(
                || {
                    Error::new("it is no package")
                        .at(path.display())
                        .hint("give the folder of one member of the workspace")
                },
            )?;
            let dependency = entry("path", &path.to_string_lossy());
            self.home.get_or_insert(path);
            return Ok((name.into(), dependency));
        }
        let (name, version) = given.split_once('@').unwrap_or((given, "*"));
        if !name.starts_with(char::is_alphabetic) || name.contains(['/', '\\', '.']) {
            return Err(Error::new(format!("{} has no Cargo.toml", path.display()))
                .hint("a crate is the folder of a package, or name@version"));
        }
        let version = version.trim_start_matches('=');
        let requirement = match version.starts_with(|c: char| c.is_ascii_digit()) && !version.contains('*') {
            // Unlike an `=` requirement, `--precise` also reaches a release that was yanked for its bug.
            true if version.matches('.').count() >= 2 => {
                self.precise.push((name.into(), version.into()));
                version.into()
            }
            true => format!("={version}"),
            false => version.into(),
        };
        Ok((name.into(), entry("version", &requirement)))
    }

    /// Takes over what only the root of a build can say: the lock file, `[patch]` and `[replace]`.
    fn follow_workspace(&mut self, member: &Path) -> Result<()> {
        let root = cargo(&self.cargo, member, ["locate-project", "--workspace", "--message-format=plain"])?;
        let root = Path::new(root.trim_end());
        self.lock = files::read_if_present(&root.with_file_name("Cargo.lock"))?;
        for (key, mut overrides) in read_manifest(root)? {
            if key == "patch" || key == "replace" {
                anchor_paths(&mut overrides, root);
                self.manifest.insert(key, overrides);
            }
        }
        Ok(())
    }

    /// Writes a package of `sources`, the first of which has `main`.
    pub fn package(&self, sources: &[(&str, &str)]) -> Result<Package> {
        let key = format!("{}{:?}{:?}{sources:?}", self.manifest, self.lock, self.precise);
        // Projects share one target folder, so that a crate is compiled once. Their binaries need distinct names.
        let name = format!("adapter-{:016x}", xxhash_rust::xxh3::xxh3_64(key.as_bytes()));
        let manifest = format!(
            "[package]\nname = \"{name}\"\nedition = \"2021\"\n\n[[bin]]\nname = \"{name}\"\npath = \"{}\"\n\n{}",
            sources[0].0, self.manifest
        );
        let mut files = [sources, &[("Cargo.toml", &*manifest)]].concat();
        files.extend(self.lock.as_deref().map(|lock| ("Cargo.lock", lock)));
        let package = |folder: &Path| Package {
            tool: self.cargo.clone(),
            name: name.clone(),
            manifest: folder.join("Cargo.toml"),
            home: self.home.as_deref().unwrap_or(folder).into(),
        };
        let workshop = Workshop::open("rust", &key, &files)?;
        let folder = workshop.build("", |folder| {
            self.precise.iter().try_for_each(|(name, version)| {
                package(folder)
                    .cargo(&["update".into(), name.into(), format!("--precise={version}").into()])
                    .map(drop)
            })
        })?;
        Ok(package(folder))
    }
}

/// A package of one binary, in the cache.
pub struct Package {
    tool: Launch,
    name: String,
    manifest: PathBuf,
    /// Where Cargo runs.
    home: PathBuf,
}

impl Package {
    fn cargo(&self, arguments: &[OsString]) -> Result<String> {
        cargo(
            &self.tool,
            &self.home,
            [arguments, &["--manifest-path".into(), self.manifest.clone().into()]].concat(),
        )
    }

    /// Returns the binary. It is built every time, because a crate at a path may have changed.
    pub fn build(&self) -> Result<PathBuf> {
        // The binary must run here, whatever target the project or CARGO_BUILD_TARGET names.
        let version = cargo(&self.tool, &self.home, ["--version", "--verbose"])?;
        let host = version.lines().find_map(|line| line.strip_prefix("host: "));
        let host = host.ok_or_else(|| Error::new("`cargo --version --verbose` names no host"))?;
        let target = build::cache_root()?.join("rust-target");
        let arguments =
            ["build", "--quiet", "--release", "--target", host, "--target-dir"].map(OsString::from);
        self.cargo(&[&arguments[..], &[target.clone().into()]].concat())?;
        Ok(target.join(host).join("release").join(format!("{}{}", self.name, std::env::consts::EXE_SUFFIX)))
    }

    /// The `src` folder of each direct dependency.
    pub fn source_folders(&self) -> Result<Vec<PathBuf>> {
        let metadata = self.cargo(&["metadata", "--format-version=1"].map(OsString::from))?;
        let metadata: serde_json::Value = serde_json::from_str(&metadata).unwrap_or_default();
        let with_id = |list: &serde_json::Value, id: &serde_json::Value| {
            list.as_array()?.iter().find(|it| it["id"] == *id).cloned()
        };
        let folder = |id| {
            let package = with_id(&metadata["packages"], id)?;
            Some(Path::new(package["targets"][0]["src_path"].as_str()?).parent()?.into())
        };
        let root = with_id(&metadata["resolve"]["nodes"], &metadata["resolve"]["root"]).unwrap_or_default();
        Ok(root["dependencies"].as_array().into_iter().flatten().filter_map(folder).collect())
    }

    /// The name and the version of each direct dependency.
    pub fn dependencies(&self) -> Result<Vec<String>> {
        let tree = self.cargo(&["tree", "--depth=1", "--prefix=none"].map(OsString::from))?;
        let release = |line: &str| line.split(" (").next().unwrap_or(line).replacen(" v", " ", 1);
        Ok(tree.lines().skip(1).map(release).collect())
    }
}

fn cargo(
    tool: &Launch,
    folder: &Path,
    arguments: impl IntoIterator<Item = impl Into<OsString>>,
) -> Result<String> {
    build::run(&Launch {
        folder: Some(folder.into()),
        ..tool.clone().with(["--color=never"]).with(arguments)
    })
}

fn read_manifest(path: &Path) -> Result<Table> {
    let text = files::read(path)?;
    text.parse().map_err(|error: toml::de::Error| {
        let line = files::line_of(text.as_bytes(), error.span().map_or(0, |span| span.start));
        files::error_at(path, line, error.message())
    })
}

/// Makes each `path` in a part of `manifest` absolute, so that the part means the same in another folder.
fn anchor_paths(part: &mut Value, manifest: &Path) {
    for (key, value) in part.as_table_mut().into_iter().flatten() {
        match value {
            Value::String(path) if key == "path" => {
                *path = manifest.with_file_name("").join(&*path).to_string_lossy().into_owned();
            }
            _ => anchor_paths(value, manifest),
        }
    }
}
