//! What imported reports have taught, and how it ages.
//!
//! Coverage is kept by definition and not by line, so it survives edits. It counts for less as
//! more of its file's definitions, or the test itself, change.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use context_core::internal::facts::FileFacts;
use context_core::internal::{BlobStore, Codebase, Key, Store, Symbol};
use context_core::{Confidence, Error, Result};
use serde::{Deserialize, Serialize};

use crate::{Change, Clue, Impact, RankedTest, Signal};

/// Part of the key. Unlike other cached data this outlives a build, so it changes with the format.
const FORMAT: u32 = 1;
const MAX_RUNS: usize = 10;
const MAX_REPORTS: usize = 200;

/// Measured coverage outweighs a use that was only found in the code.
const COVERAGE_WEIGHT: f32 = 2.0;
/// What is left of that when every other definition of the file has changed.
const WHEN_FILE_CHANGED: f32 = 0.25;
const WHEN_TEST_CHANGED: f32 = 0.6;
const FAILURE_WEIGHT: f32 = 0.6;
/// What is left of a failure after each later run.
const PER_LATER_RUN: f32 = 0.8;
/// How much a test that has just failed gains on those that are otherwise as relevant.
const FAILURE_BONUS: f32 = 0.5;

/// What the imported reports of one repository have taught.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Learned {
    /// By source file.
    coverage: BTreeMap<String, Coverage>,
    /// By test file, the latest first.
    runs: BTreeMap<String, Vec<Run>>,
    /// The hashes of the latest reports of results, so that none counts twice.
    reports: Vec<u64>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
struct Coverage {
    /// The hash of each definition's text, by qualified name.
    definitions: BTreeMap<String, u64>,
    /// The functions that a whole run never entered.
    never_run: BTreeSet<String>,
    /// For each test file, its hash and the definitions that it ran.
    tests: BTreeMap<String, (u64, BTreeSet<String>)>,
}

#[derive(Debug, Serialize, Deserialize)]
struct Run {
    test_hash: u64,
    /// If it failed, the files that had changed.
    suspects: Option<Vec<String>>,
}

fn key(root: &Path, part: &str) -> Key {
    Key::of(&("test reports", FORMAT, root, part))
}

impl Learned {
    /// What the cache holds for the repository at `root`.
    pub fn load(cache: &dyn Store, root: &Path) -> Self {
        let bytes = cache.get(key(root, "content"));
        bytes
            .and_then(|bytes| postcard::from_bytes(&bytes).ok())
            .unwrap_or_default()
    }

    /// Changes with every import, for the keys of answers that depend on what was learned.
    pub fn stamp(cache: &dyn Store, root: &Path) -> Option<Vec<u8>> {
        cache.get(key(root, "stamp"))
    }

    /// Stores it, and says whether it reached the disk.
    pub fn save(&self, cache: &impl BlobStore, root: &Path) -> Result<bool> {
        let content = key(root, "content");
        let bytes = postcard::to_stdvec(self).unwrap_or_default();
        cache.put(content, &bytes);
        cache.put(key(root, "stamp"), &Key::of(&bytes).0);
        if cache.get(content) != Some(bytes) {
            return Err(Error::invalid(
                "the cache did not keep the report",
                "import it into a cache with room",
            ));
        }
        Ok(cache.is_blob_lasting(content))
    }

    pub(crate) fn record_run(
        &mut self,
        codebase: &dyn Codebase,
        report: u64,
        failed: &BTreeMap<&str, bool>,
        suspects: &[String],
    ) {
        if self.reports.contains(&report) {
            return;
        }
        self.reports.insert(0, report);
        self.reports.truncate(MAX_REPORTS);
        self.runs
            .retain(|test, _| codebase.snapshot().contains(test));
        for (test, failed) in failed {
            let runs = self.runs.entry((*test).to_owned()).or_default();
            let run = Run {
                test_hash: hash_of(codebase, test),
                suspects: failed.then(|| suspects.to_vec()),
            };
            runs.insert(0, run);
            runs.truncate(MAX_RUNS);
        }
    }

    pub(crate) fn record_coverage(
        &mut self,
        codebase: &dyn Codebase,
        file: &str,
        lines: &BTreeMap<Option<&str>, BTreeSet<u32>>,
    ) {
        let Some(facts) = codebase.facts(file) else {
            return;
        };
        let coverage = self.coverage.entry(file.to_owned()).or_default();
        let definitions = definition_hashes(codebase, file);
        // Older measurements must not pass for those of this version.
        if coverage.definitions != definitions {
            *coverage = Coverage {
                definitions,
                ..Coverage::default()
            };
        }
        for (test, lines) in lines {
            let entered = entered(&facts, lines);
            match test {
                Some(test) => drop(
                    coverage
                        .tests
                        .insert((*test).to_owned(), (hash_of(codebase, test), entered)),
                ),
                None => {
                    let functions = facts.each_definition().filter(|(_, one)| {
                        one.kind.is_callable() && one.end_line > one.position.line
                    });
                    let names = functions.map(|(id, _)| facts.qualified_name(id));
                    coverage.never_run = names.filter(|name| !entered.contains(name)).collect();
                }
            }
        }
    }

    pub(crate) fn add_clues(
        &self,
        codebase: &dyn Codebase,
        changes: &[Change],
        impact: &mut Impact,
    ) {
        for change in changes {
            self.add_coverage_clues(codebase, change, impact);
            for (test, runs) in &self.runs {
                let is_suspect = |run: &Run| {
                    run.suspects
                        .iter()
                        .flatten()
                        .any(|file| **file == *change.path)
                };
                let clue = Clue {
                    signal: Signal::Failure,
                    weight: FAILURE_WEIGHT * recency(codebase, test, runs, is_suspect),
                    reason: "failed after an earlier change to it".to_owned(),
                    confidence: Confidence::Inferred,
                    change: change.path.clone(),
                };
                impact.scores.add(&test.as_str().into(), clue);
            }
        }
    }

    fn add_coverage_clues(&self, codebase: &dyn Codebase, change: &Change, impact: &mut Impact) {
        let Some(coverage) = self.coverage.get(&*change.path) else {
            return;
        };
        let touched = impact
            .symbols
            .iter()
            .filter(|symbol| symbol.path == change.path);
        let touched: BTreeSet<String> = touched.map(Symbol::qualified_name).collect();
        let freshness = coverage.freshness(&definition_hashes(codebase, &change.path), &touched);
        let is_wanted = |name: &&String| touched.is_empty() || touched.contains(*name);
        let hits = coverage
            .tests
            .iter()
            .map(|(test, (hash, ran))| (test, hash, Vec::from_iter(ran.iter().filter(is_wanted))));
        let hits: Vec<_> = hits.filter(|(.., names)| !names.is_empty()).collect();
        let most = hits
            .iter()
            .map(|(.., names)| names.len())
            .max()
            .unwrap_or(1);
        if !hits.is_empty() {
            impact.directly_tested.insert(change.path.clone());
        }
        for (test, hash, names) in &hits {
            let test_age = if **hash == hash_of(codebase, test) {
                1.0
            } else {
                WHEN_TEST_CHANGED
            };
            let age = test_age * (WHEN_FILE_CHANGED + (1.0 - WHEN_FILE_CHANGED) * freshness);
            let share = names.len() as f32 / most as f32 / (hits.len() as f32).powf(0.25);
            let clue = Clue {
                signal: Signal::Coverage,
                weight: COVERAGE_WEIGHT * age * share,
                reason: format!(
                    "{} {}",
                    if age < 1.0 { "once covered" } else { "covers" },
                    names[0]
                ),
                confidence: if age < 1.0 {
                    Confidence::Inferred
                } else {
                    Confidence::Resolved
                },
                change: change.path.clone(),
            };
            impact.scores.add(&test.as_str().into(), clue);
        }
    }

    /// Moves up the tests that have failed lately. It adds none.
    pub(crate) fn favour_failures(&self, codebase: &dyn Codebase, tests: &mut [RankedTest]) {
        for test in tests.iter_mut() {
            if let Some(runs) = self.runs.get(&*test.path) {
                test.score *= 1.0
                    + FAILURE_BONUS
                        * recency(codebase, &test.path, runs, |run| run.suspects.is_some());
            }
        }
        tests.sort_by(|a, b| b.score.total_cmp(&a.score));
    }

    /// A few words on a test that has failed.
    pub fn record_of(&self, test: &str) -> Option<String> {
        let runs = self.runs.get(test)?;
        let failures = runs.iter().filter(|run| run.suspects.is_some()).count();
        (failures > 0).then(|| format!("failed {failures} of its last {} runs", runs.len()))
    }

    /// A note on the changed functions that no test entered when coverage was measured.
    pub fn never_run(&self, symbols: &[Symbol]) -> Option<String> {
        let name_if_never_run = |symbol: &Symbol| {
            self.coverage
                .get(&*symbol.path)?
                .never_run
                .get(&symbol.qualified_name())
                .cloned()
        };
        let names: Vec<String> = symbols
            .iter()
            .filter_map(name_if_never_run)
            .take(5)
            .collect();
        (!names.is_empty()).then(|| {
            format!(
                "In the imported coverage, no test ran {}.",
                names.join(", ")
            )
        })
    }
}

impl Coverage {
    /// The share of the measured definitions, beside those being asked about, that are unchanged.
    fn freshness(&self, current: &BTreeMap<String, u64>, touched: &BTreeSet<String>) -> f32 {
        let others: Vec<_> = self
            .definitions
            .iter()
            .filter(|(name, _)| !touched.contains(*name))
            .collect();
        let changed = others
            .iter()
            .filter(|(name, hash)| current.get(*name) != Some(hash))
            .count();
        1.0 - changed as f32 / others.len().max(1) as f32
    }
}

/// From 1 if the latest run is one of those wanted, down to 0 if none is.
fn recency(
    codebase: &dyn Codebase,
    test: &str,
    runs: &[Run],
    is_wanted: impl Fn(&Run) -> bool,
) -> f32 {
    let Some((later_runs, run)) = (0..).zip(runs).find(|(_, run)| is_wanted(run)) else {
        return 0.0;
    };
    let test_age = if run.test_hash == hash_of(codebase, test) {
        1.0
    } else {
        WHEN_TEST_CHANGED
    };
    test_age * PER_LATER_RUN.powi(later_runs)
}

/// The functions whose bodies hold any of the lines. A header runs when its file is loaded.
fn entered(facts: &FileFacts, lines: &BTreeSet<u32>) -> BTreeSet<String> {
    let functions = facts.each_definition().filter(|(_, one)| {
        let first = one.position.line.saturating_add(1).min(one.end_line);
        one.kind.is_callable() && lines.range(first..=one.end_line).next().is_some()
    });
    functions.map(|(id, _)| facts.qualified_name(id)).collect()
}

fn definition_hashes(codebase: &dyn Codebase, file: &str) -> BTreeMap<String, u64> {
    let (Some(facts), Ok(text)) = (codebase.facts(file), codebase.snapshot().read_text(file))
    else {
        return BTreeMap::new();
    };
    let lines: Vec<&str> = text.lines().collect();
    let functions = facts
        .each_definition()
        .filter(|(_, one)| one.kind.is_callable());
    functions
        .map(|(id, one)| {
            let own = lines.get(one.start_line.saturating_sub(1) as usize..one.end_line as usize);
            (facts.qualified_name(id), Key::of(&own).short())
        })
        .collect()
}

/// Of the content, because a fingerprint also changes with a checkout.
fn hash_of(codebase: &dyn Codebase, file: &str) -> u64 {
    Key::of(&codebase.snapshot().read(file).ok()).short()
}
