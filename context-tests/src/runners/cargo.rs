//! The targets and filters of `cargo test` for the files of one crate.

use std::collections::BTreeMap;

use context_core::internal::path;
use serde_json::Value;

/// The flag for every target that has tests.
const ANY_TARGET: &str = "--tests";

/// The root file of each target of a crate, with the flag that picks it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Targets(BTreeMap<String, String>);

impl Targets {
    /// Those that Cargo finds among the crate's files, and those that its manifest lists.
    pub fn of<'a>(manifest: &Value, files: impl Iterator<Item = &'a str>) -> Self {
        let finds_tests = manifest["package"]["autotests"] != false;
        let found = |file: &str| {
            let parts: Vec<&str> = file.strip_suffix(".rs")?.split('/').collect();
            let flag = match parts.as_slice() {
                ["src", "lib"] => "--lib".to_owned(),
                ["src", "main"] | ["src", "bin", _] | ["src", "bin", _, "main"] => {
                    "--bins".to_owned()
                }
                ["tests", name] | ["tests", name, "main"] if finds_tests => {
                    format!("--test={name}")
                }
                _ => return None,
            };
            Some((file.to_owned(), flag))
        };
        let mut roots: BTreeMap<_, _> = files.filter_map(found).collect();
        roots.extend(listed(manifest));
        Self(roots)
    }

    /// The arguments of each run. A filter applies to every target of its run, so each has its own.
    pub fn runs(&self, files: &[&str]) -> Vec<Vec<String>> {
        let mut modules_by_target: BTreeMap<&str, Vec<String>> = BTreeMap::new();
        for file in files {
            let (target, module) = self.place(file);
            modules_by_target.entry(target).or_default().push(module);
        }
        let run = |(target, modules): (&str, Vec<String>)| {
            let mut arguments = vec![target.to_owned()];
            if modules
                .iter()
                .all(|module| module.starts_with(char::is_alphabetic))
            {
                arguments.push("--".to_owned());
                arguments.extend(modules.iter().map(|module| format!("{module}::")));
            }
            arguments
        };
        modules_by_target.into_iter().map(run).collect()
    }

    /// The flag that picks a file's target, and its module there, which is empty for a root.
    fn place(&self, file: &str) -> (&str, String) {
        if let Some(flag) = self.0.get(file) {
            return (flag, String::new());
        }
        for folder in path::ancestors(file) {
            let mut beside = self
                .0
                .iter()
                .filter(|(root, _)| path::parent(root) == folder);
            let Some((_, flag)) = beside.next() else {
                continue;
            };
            let module = super::relative(file, folder).trim_end_matches(".rs");
            let module = module.trim_end_matches("/mod").replace('/', "::");
            return match beside.all(|(_, other)| other == flag) {
                true => (flag, module),
                false => (ANY_TARGET, module),
            };
        }
        (ANY_TARGET, String::new())
    }
}

fn listed(manifest: &Value) -> Vec<(String, String)> {
    let each = |key| {
        manifest
            .get(key)
            .and_then(Value::as_array)
            .into_iter()
            .flatten()
    };
    let root = |target: &Value| path::join("", target.get("path")?.as_str()?);
    let library = manifest
        .get("lib")
        .and_then(|one| Some((root(one)?, "--lib".to_owned())));
    let binaries = each("bin").filter_map(|one| Some((root(one)?, "--bins".to_owned())));
    let tests = each("test").filter_map(|one| {
        let name = one.get("name")?.as_str()?;
        let root = root(one).unwrap_or_else(|| format!("tests/{name}.rs"));
        Some((root, format!("--test={name}")))
    });
    library.into_iter().chain(binaries).chain(tests).collect()
}
