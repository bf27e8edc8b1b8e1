//! The commands of each tier.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use context_core::internal::{Codebase, Language, path};
use context_core::{TestCommand, Tier};
use context_graph::internal::{Components, Ecosystem};

use crate::runners::{Suite, Suites};
use crate::{RankedTest, Scope, Selection, is_test_file, is_test_name, may_be_test};

/// How to run the tests of a change.
#[derive(Debug, Default)]
pub struct Commands {
    /// The commands of every tier, the narrowest first.
    pub list: Vec<TestCommand>,
    /// The targeted tests for which no runner is known.
    pub without_runner: Vec<Arc<str>>,
    /// The tests that no command of the widest tier runs.
    pub left_out: Vec<String>,
    /// The files that could not be read, so that a command may be wrong, a sentence each.
    pub gaps: Vec<String>,
}

impl Commands {
    /// The commands for the targeted tests, for the packages in scope, and for everything.
    pub fn of(
        codebase: &dyn Codebase,
        components: &Components,
        selection: &Selection,
        scope: &Scope,
    ) -> Self {
        let suites = Suites::new(codebase);
        let mut commands = Self::of_files(&suites, &selection.targeted);
        let reached = selection.targeted.iter().chain(&selection.others);
        let reached: HashSet<&str> = reached.map(|test| &*test.path).collect();
        let found = Found::of(codebase, components, &suites, &reached);
        commands
            .list
            .extend(found.commands(components, scope, &reached));
        commands.left_out = found.left_out.into_iter().collect();
        commands.gaps = suites.gaps();
        commands
    }

    /// The commands that run every suite.
    pub fn everything(codebase: &dyn Codebase, components: &Components) -> Vec<TestCommand> {
        let found = Found::of(
            codebase,
            components,
            &Suites::new(codebase),
            &HashSet::new(),
        );
        let each = found
            .suites
            .iter()
            .flat_map(|(suite, files)| suite.run_everything(files));
        BTreeSet::from_iter(each).into_iter().collect()
    }

    /// The commands for these tests alone.
    pub fn targeted(codebase: &dyn Codebase, tests: &[RankedTest]) -> Vec<TestCommand> {
        Self::of_files(&Suites::new(codebase), tests).list
    }

    fn of_files(suites: &Suites<'_>, tests: &[RankedTest]) -> Self {
        let mut commands = Self::default();
        let mut by_suite: Vec<(Suite, Vec<&str>)> = Vec::new();
        for test in tests {
            let Some(suite) = suites.of(&test.path).map(Suite::for_named_files) else {
                commands.without_runner.push(test.path.clone());
                continue;
            };
            match by_suite.iter_mut().find(|(other, _)| *other == suite) {
                Some((_, files)) => files.push(&test.path),
                None => by_suite.push((suite, vec![&test.path])),
            }
        }
        for (suite, files) in by_suite {
            commands
                .list
                .extend(suite.run_files(Tier::Targeted, &files));
        }
        commands
    }
}

/// Every suite of the repository.
#[derive(Default)]
struct Found<'a> {
    /// The tests of each. A crate's manifest stands for its tests.
    suites: BTreeMap<Suite, Vec<&'a str>>,
    left_out: BTreeSet<String>,
}

impl<'a> Found<'a> {
    fn of(
        codebase: &'a dyn Codebase,
        components: &'a Components,
        suites: &Suites<'_>,
        reached: &HashSet<&str>,
    ) -> Self {
        let mut found = Self::default();
        let mut known: HashMap<_, Option<Suite>> = HashMap::new();
        for file in codebase.snapshot().paths() {
            if codebase.interrupt().should_stop() {
                break;
            }
            let family = Language::of(file).map(Language::family);
            let is_test = || {
                let is_script = family == Some(Language::TypeScript);
                reached.contains(file)
                    || (is_test_name(file) && is_test_file(codebase, file))
                    || (is_script && may_be_test(file) && calls_a_runner(&suites.source(file)))
            };
            if family.is_none_or(|it| it == Language::Rust) || !is_test() {
                continue;
            }
            let suite = match family {
                Some(Language::Go | Language::TypeScript | Language::Php) => suites.of(file),
                _ => known
                    .entry(kind_of(file))
                    .or_insert_with(|| suites.of(file))
                    .clone(),
            };
            match suite.filter(|suite| !suite.is_left_out()) {
                Some(suite) => found.suites.entry(suite).or_default().push(file),
                None => drop(found.left_out.insert(file.to_owned())),
            }
        }
        let crates = components
            .list
            .iter()
            .filter(|one| one.ecosystem == Ecosystem::Cargo);
        for manifest in crates.map(|one| &*one.manifest) {
            let (own, left_out) = suites.of_crate(manifest);
            found
                .suites
                .extend(own.into_iter().map(|suite| (suite, vec![manifest])));
            found.left_out.extend(left_out);
        }
        found
    }

    /// The commands of the affected packages and of any that hold a `reached` test, then of all.
    fn commands(
        &self,
        components: &Components,
        scope: &Scope,
        reached: &HashSet<&str>,
    ) -> BTreeSet<TestCommand> {
        let mut packages: HashSet<usize> = scope.packages.iter().copied().collect();
        packages.extend(
            reached
                .iter()
                .filter_map(|test| components.package_of(test)),
        );
        let is_affected = |file: &&str| {
            let package = components.package_of(file);
            package.map_or(reached.contains(file), |index| packages.contains(&index))
        };
        let folder_of = |file: &&str| {
            let package = components
                .package_of(file)
                .map(|index| &components.list[index]);
            package
                .and_then(|it| it.folder.as_deref())
                .unwrap_or_default()
        };
        let mut commands = BTreeSet::new();
        let mut runs: Vec<(Suite, BTreeSet<&str>, Vec<&str>)> = Vec::new();
        for (suite, files) in &self.suites {
            commands.extend(suite.run_everything(files));
            let (affected, others): (Vec<&str>, Vec<&str>) =
                files.iter().copied().partition(is_affected);
            if !affected.is_empty() {
                let folders = affected
                    .iter()
                    .filter(|_| !others.is_empty())
                    .map(folder_of);
                runs.push((suite.clone(), folders.collect(), affected));
            }
        }
        runs.dedup_by(|(later, ..), (earlier, ..)| earlier.absorb(later));
        for (suite, folders, files) in runs {
            commands.extend(suite.run_packages(&Vec::from_iter(folders), &files));
        }
        commands
    }
}

/// What decides a test's suite where its text does not: its folder, and how its name marks it.
fn kind_of(file: &str) -> (&str, &str, [bool; 4]) {
    let stem = path::stem(file);
    let marks = [
        stem.starts_with("test"),
        stem == "tests",
        stem.ends_with("IT"),
        stem.ends_with("_spec"),
    ];
    (path::parent(file), path::extension(file), marks)
}

/// Whether a script has a line that starts a test. Parsing every script among the tests is too slow.
fn calls_a_runner(text: &str) -> bool {
    let starts_test = |line: &str| {
        ["it(", "test(", "describe("]
            .iter()
            .any(|it| line.starts_with(it))
    };
    text.lines().map(str::trim_start).any(starts_test)
}
