//! The targets, features and filters of `cargo test` for the files of one crate.

use std::collections::{BTreeMap, BTreeSet};

use context_core::internal::path;
use context_graph::internal::Ecosystem;
use serde_json::Value;

use super::files::strings;
use super::{Style, Suite, Suites, cargo_features, is_plain, relative};

/// The flag for every target that has tests.
const ANY_TARGET: &str = "--tests";

impl Suites<'_> {
    pub(super) fn cargo(&self, file: &str) -> Option<Suite> {
        let folder = self.package(file, Ecosystem::Cargo)?;
        let targets = self.targets(folder)?;
        let features = self.features(folder, file, &targets);
        Some(self.cargo_suite(folder, targets, &features))
    }

    /// The suites of the crate that has this manifest: the default one, and one with the features
    /// that other tests need. With them come the roots of the test targets that are switched off.
    pub(crate) fn of_crate(&self, manifest: &str) -> (Vec<Suite>, Vec<String>) {
        let folder = path::parent(manifest);
        let Some(targets) = self.targets(folder) else {
            return Default::default();
        };
        let suite = |features| self.cargo_suite(folder, targets.clone(), &features);
        let (mut suites, mut left_out) = (vec![suite(BTreeSet::new())], Vec::new());
        let manifest = self.files.value(folder, "Cargo.toml");
        let has_features = manifest.get("features").is_some();
        let mut features = BTreeSet::new();
        for file in self.crate_files(folder) {
            let target = listed_target(&manifest, targets.0.get(relative(file, folder)));
            if target["test"] == false {
                left_out.push(file.to_owned());
            } else if !target.is_null()
                || (has_features && cargo_features::is_test(&self.source(file)))
            {
                features.extend(self.features(folder, file, &targets));
            }
        }
        if !features.is_empty() {
            suites.push(suite(features));
        }
        (suites, left_out)
    }

    fn crate_files(&self, folder: &str) -> Vec<&str> {
        let inner = ["src", "tests"].map(|name| path::join(folder, name).unwrap_or_default());
        let files = inner
            .iter()
            .flat_map(|inner| self.snapshot.files_under(inner));
        let files = files.filter_map(|file| self.snapshot.file(&file.path));
        files
            .map(|file| &*file.path)
            .filter(|file| file.ends_with(".rs"))
            .collect()
    }

    /// `None` for a manifest that is only a workspace's.
    fn targets(&self, folder: &str) -> Option<Targets> {
        let manifest = self.files.value(folder, "Cargo.toml");
        let is_virtual = manifest["workspace"].is_object() && manifest["package"].is_null();
        let files = || {
            self.crate_files(folder)
                .into_iter()
                .map(|file| relative(file, folder))
        };
        (!is_virtual).then(|| Targets::of(&manifest, files()))
    }

    /// The features that a file's tests need beyond the default ones.
    fn features(&self, folder: &str, file: &str, targets: &Targets) -> BTreeSet<String> {
        let manifest = self.files.value(folder, "Cargo.toml");
        let flag = targets.place(relative(file, folder)).0.to_owned();
        let required = strings(&listed_target(&manifest, Some(&flag))["required-features"]);
        let roots = targets
            .0
            .iter()
            .filter(|(_, own)| **own == flag || flag == ANY_TARGET);
        let roots = Vec::from_iter(roots.filter_map(|(root, _)| path::join(folder, root)));
        let mut features = self.features_around(folder, file, &roots);
        features.retain(|name| {
            !(manifest["features"][name].is_null() && manifest["dependencies"][name].is_null())
        });
        features.extend(required.filter(|name| is_plain(name)).map(str::to_owned));
        let defaults = cargo_features::defaults(&manifest);
        features.retain(|name| !defaults.contains(name.as_str()));
        features
    }

    fn cargo_suite(&self, folder: &str, targets: Targets, features: &BTreeSet<String>) -> Suite {
        // Features are named within one crate, so a run that has any is not the workspace's.
        let workspace = self.workspace(folder).filter(|_| features.is_empty());
        let mut suite = Suite::new(
            folder,
            &["cargo", "test"],
            Style::Cargo { workspace, targets },
        );
        if !features.is_empty() {
            let names = Vec::from_iter(features.iter().map(String::as_str));
            suite.start.push(format!("--features={}", names.join(",")));
        }
        suite
    }

    /// The folder of the workspace that a crate is a member of.
    fn workspace(&self, folder: &str) -> Option<String> {
        let table = |above: &str| self.files.value(above, "Cargo.toml")["workspace"].clone();
        let mut folders = [folder].into_iter().chain(path::ancestors(folder));
        let root = folders.find(|above| table(above).is_object())?;
        let table = table(root);
        let mut excluded = strings(&table["exclude"]).filter_map(|it| path::join(root, it));
        (!excluded.any(|place| path::is_within(folder, &place))).then(|| root.to_owned())
    }
}

/// The manifest's entry for the test target that a flag picks, or null.
fn listed_target<'a>(manifest: &'a Value, flag: Option<&String>) -> &'a Value {
    let name = flag.and_then(|flag| flag.strip_prefix("--test="));
    let mut tests = manifest["test"].as_array().into_iter().flatten();
    let found = tests.find(|test| name.is_some() && test["name"].as_str() == name);
    found.unwrap_or(&Value::Null)
}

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
            let module = relative(file, folder).trim_end_matches(".rs");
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
