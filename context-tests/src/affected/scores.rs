//! Adding up the clues that tie tests to a change.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use context_core::Confidence;

/// What further clues of one kind add to the best: this much for each factor of e in their sum.
const REPETITION: f32 = 0.3;
/// A lesser reason is mentioned if it counts at least this much beside the best.
const WORTH_MENTIONING: f32 = 0.3;

/// A kind of clue. Kinds are independent, so their scores add up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Signal {
    /// The test is itself among the changes.
    Changed,
    /// It was measured to run the changed code.
    Coverage,
    /// Uses, imports or runtime links lead from it to the change.
    Code,
    /// Its name or folder.
    Name,
    /// It holds a rare string or name of the changed lines.
    Wording,
    /// It changed in the same commits.
    History,
    /// It failed when the same file had changed.
    Failure,
}

/// One reason to run a test.
#[derive(Clone, Debug)]
pub struct Clue {
    /// Its kind.
    pub signal: Signal,
    /// About 1 for a direct use of a changed symbol.
    pub weight: f32,
    /// A few words.
    pub reason: String,
    /// How sure it is.
    pub confidence: Confidence,
    /// The changed file that it speaks for.
    pub change: Arc<str>,
}

/// A test file, with the sum of its clues.
#[derive(Clone, Debug)]
pub struct RankedTest {
    /// The file.
    pub path: Arc<str>,
    /// Positive.
    pub score: f32,
    /// The best one or two reasons.
    pub reasons: Vec<String>,
    /// That of the surest of those reasons.
    pub confidence: Confidence,
    /// The score of its clues for each changed file, taken alone.
    pub by_change: BTreeMap<Arc<str>, f32>,
}

/// The clues to each test.
#[derive(Debug, Default)]
pub struct Scores(BTreeMap<Arc<str>, Vec<Clue>>);

impl Scores {
    /// Adds a clue to a test.
    pub fn add(&mut self, test: &Arc<str>, clue: Clue) {
        if clue.weight > 0.0 {
            self.0.entry(test.clone()).or_default().push(clue);
        }
    }

    /// Whether some clue ties a test to a changed file.
    pub(super) fn ties(&self, test: &str, change: &str) -> bool {
        let mut clues = self.0.get(test).into_iter().flatten();
        clues.any(|clue| *clue.change == *change)
    }

    /// Every test that has a clue, best first.
    pub fn ranked(&self) -> Vec<RankedTest> {
        let mut tests: Vec<_> = self
            .0
            .iter()
            .map(|(path, clues)| rank(path, clues))
            .collect();
        tests.sort_by(|a, b| b.score.total_cmp(&a.score));
        tests
    }
}

fn rank(path: &Arc<str>, clues: &[Clue]) -> RankedTest {
    let kinds = by_signal(clues.iter());
    let best = kinds.first().map_or(0.0, |(score, _)| *score);
    let shown = (kinds.iter().take(2)).filter(|(score, _)| *score >= WORTH_MENTIONING * best);
    let changes: BTreeSet<&Arc<str>> = clues.iter().map(|clue| &clue.change).collect();
    let alone = |change: &Arc<str>| {
        let own = by_signal(clues.iter().filter(|clue| clue.change == *change));
        (change.clone(), own.iter().map(|(score, _)| score).sum())
    };
    RankedTest {
        path: path.clone(),
        score: kinds.iter().map(|(score, _)| score).sum(),
        reasons: shown.clone().map(|(_, clue)| clue.reason.clone()).collect(),
        confidence: (shown.map(|(_, clue)| clue.confidence).max()).unwrap_or(Confidence::Inferred),
        by_change: changes.into_iter().map(alone).collect(),
    }
}

/// The score and the best clue of each kind, best first.
fn by_signal<'a>(clues: impl Iterator<Item = &'a Clue>) -> Vec<(f32, &'a Clue)> {
    let mut kinds: BTreeMap<Signal, (f32, &Clue)> = BTreeMap::new();
    for clue in clues {
        let (sum, best) = kinds.entry(clue.signal).or_insert((0.0, clue));
        *sum += clue.weight;
        if clue.weight > best.weight {
            *best = clue;
        }
    }
    let score = |(sum, best): (f32, &'a Clue)| {
        (
            best.weight * (1.0 + REPETITION * (sum / best.weight).ln()),
            best,
        )
    };
    let mut kinds: Vec<_> = kinds.into_values().map(score).collect();
    kinds.sort_by(|a, b| b.0.total_cmp(&a.0));
    kinds
}
