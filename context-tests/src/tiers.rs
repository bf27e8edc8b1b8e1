//! The commands of each tier.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::Arc;

use context_core::internal::path;
use context_core::{Snapshot, TestCommand};
use context_graph::internal::{Components, Ecosystem};

use crate::runners::{Suite, Suites};
use crate::{RankedTest, Scope, Selection, is_test_name};

/// How to run the tests of a change.
#[derive(Debug)]
pub struct Commands {
    /// The commands of every tier, the narrowest first.
    pub list: Vec<TestCommand>,
    /// The targeted tests for which no runner is known.
    pub without_runner: Vec<Arc<str>>,
    /// The files that could not be read, so that a command may be wrong, a sentence each.
    pub gaps: Vec<String>,
}

impl Commands {
    /// The commands for the targeted tests, for the packages in scope, and for everything.
    pub fn of(
        snapshot: &Snapshot,
        components: &Components,
        selection: &Selection,
        scope: &Scope,
    ) -> Self {
        let planner = Planner {
            snapshot,
            components,
            suites: Suites::new(snapshot),
        };
        let mut without_runner = Vec::new();
        let mut list = planner.targeted(&selection.targeted, &mut without_runner);
        let reached = selection.targeted.iter().chain(&selection.others);
        list.extend(planner.wider(scope, &reached.map(|test| &*test.path).collect()));
        Self {
            list,
            without_runner,
            gaps: planner.suites.gaps(),
        }
    }
}

struct Planner<'a> {
    snapshot: &'a Snapshot,
    components: &'a Components,
    suites: Suites<'a>,
}

impl Planner<'_> {
    fn targeted(
        &self,
        tests: &[RankedTest],
        without_runner: &mut Vec<Arc<str>>,
    ) -> Vec<TestCommand> {
        let mut by_suite: Vec<(Suite, Vec<&str>)> = Vec::new();
        for test in tests {
            let Some(suite) = self.suites.of(&test.path) else {
                without_runner.push(test.path.clone());
                continue;
            };
            match by_suite.iter_mut().find(|(other, _)| *other == suite) {
                Some((_, files)) => files.push(&test.path),
                None => by_suite.push((suite, vec![&test.path])),
            }
        }
        by_suite
            .iter()
            .flat_map(|(suite, files)| suite.run_files(files))
            .collect()
    }

    /// The commands of the affected packages and of any that hold a `reached` test, then of all.
    fn wider(&self, scope: &Scope, reached: &HashSet<&str>) -> Vec<TestCommand> {
        let mut packages: HashSet<usize> = scope.packages.iter().copied().collect();
        packages.extend(
            reached
                .iter()
                .filter_map(|test| self.components.package_of(test)),
        );
        // For each suite, the folders of its packages, and whether each is affected.
        let mut suites: BTreeMap<Suite, BTreeMap<&str, bool>> = BTreeMap::new();
        for file in self.representatives(reached) {
            let Some(suite) = self.suites.of(file) else {
                continue;
            };
            let package = self.components.package_of(file);
            let folder = package.and_then(|index| self.components.list[index].folder.as_deref());
            let is_affected =
                package.map_or(reached.contains(file), |index| packages.contains(&index));
            *suites
                .entry(suite)
                .or_default()
                .entry(folder.unwrap_or_default())
                .or_default() |= is_affected;
        }
        let mut commands: BTreeSet<_> = suites.keys().map(Suite::run_everything).collect();
        let mut runs: Vec<(Suite, Vec<&str>)> = Vec::new();
        for (suite, mut folders) in suites {
            let all = folders.len();
            folders.retain(|_, is_affected| *is_affected);
            match folders.len() {
                0 => {}
                count if count == all => runs.push((suite, Vec::new())),
                _ => runs.push((suite, folders.into_keys().collect())),
            }
        }
        runs.dedup_by(|(later, _), (earlier, _)| earlier.absorb(later));
        commands.extend(
            runs.iter()
                .map(|(suite, folders)| suite.run_packages(folders)),
        );
        commands.into_iter().collect()
    }

    /// A file of each suite: one test of each folder and language, and the manifest of each crate.
    fn representatives<'f>(&'f self, reached: &HashSet<&'f str>) -> Vec<&'f str> {
        let mut seen = HashSet::new();
        let named = self.snapshot.paths().filter(|file| {
            is_test_name(file) && seen.insert((path::parent(file), path::extension(file)))
        });
        let crates = self
            .components
            .list
            .iter()
            .filter(|one| one.ecosystem == Ecosystem::Cargo);
        named
            .chain(reached.iter().copied())
            .chain(crates.map(|one| &*one.manifest))
            .collect()
    }
}
