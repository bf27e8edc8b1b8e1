//! The commands of each tier.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use context_core::internal::path;
use context_core::{Omission, Section, TestCommand, Tier};
use context_graph::internal::{Components, Ecosystem, RankedTest, is_test_name};

use super::runners::{Suite, Suites};
use super::scope::Affected;
use crate::findings::Findings;
use crate::inquiry::Inquiry;

/// The commands of the first tier may take half the budget, and those of a wider one this part.
const WIDER_SHARE_OF_BUDGET: usize = 6;

pub(super) struct Planner<'a> {
    inquiry: &'a Inquiry<'a>,
    components: &'a Components,
    suites: Suites<'a>,
}

impl<'a> Planner<'a> {
    pub fn new(inquiry: &'a Inquiry<'a>, components: &'a Components) -> Self {
        Self {
            inquiry,
            components,
            suites: Suites::new(inquiry),
        }
    }

    pub fn targeted(&self, tests: &[RankedTest], notes: &mut Vec<String>) -> Vec<TestCommand> {
        let mut by_suite: Vec<(Suite, Vec<&str>)> = Vec::new();
        for test in tests {
            let Some(suite) = self.suites.of(&test.path) else {
                notes.push(format!("No runner is known for {}.", test.path));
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
    pub fn wider(&self, affected: &Affected, reached: &HashSet<&str>) -> Vec<TestCommand> {
        let mut packages: HashSet<usize> = affected.packages.iter().copied().collect();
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
        let named = self.inquiry.snapshot.paths().filter(|file| {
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

/// Keeps the commands of each tier that fit its share of the budget, and counts the rest.
pub(crate) fn fit_commands(inquiry: &Inquiry<'_>, findings: &mut Findings) {
    let Some(budget) = inquiry.budget() else {
        return;
    };
    let before = findings.commands.len();
    let mut spent: BTreeMap<Tier, usize> = BTreeMap::new();
    findings.commands.retain(|command| {
        let spent = spent.entry(command.tier()).or_default();
        *spent += inquiry.engine.counter.count(&command.to_string());
        let share = if command.tier() == Tier::Targeted {
            2
        } else {
            WIDER_SHARE_OF_BUDGET
        };
        *spent <= budget / share
    });
    let count = before - findings.commands.len();
    if count > 0 {
        let command = findings.show_all.clone();
        findings
            .omissions
            .push(Omission::new(Section::Test, count, "commands", command));
    }
}
