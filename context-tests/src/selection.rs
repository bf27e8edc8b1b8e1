//! Ranks the tests by all their clues, and picks those of the first tier.

use context_core::internal::git::Git;
use context_resolve::Resolver;

use crate::{Change, Impact, Learned, RankedTest, Reach, history, may_be_test};

const MAX_TARGETED: usize = 10;
/// A test is targeted if it scores this share of the best one for the same file.
const SHARE_OF_BEST: f32 = 0.2;
/// If no test uses the changed code itself, the best one is only a guess.
const SHARE_OF_GUESS: f32 = 0.1;
/// A whole file has more to break than a few of its lines.
const SHARE_OF_BEST_FOR_FILE: f32 = 0.05;
/// A best score counts as no more than this, so that a direct user stands beside any test.
const STRONG_SCORE: f32 = 2.0;

/// What some changes affect, and every test that has a clue.
#[derive(Debug)]
pub struct Selection {
    /// What the walk from the changes reached.
    pub impact: Impact,
    /// The first tier, best first.
    pub targeted: Vec<RankedTest>,
    /// The tests with weaker clues, best first.
    pub others: Vec<RankedTest>,
}

impl Selection {
    /// Gathers the clues of the code, of Git's history and of imported reports.
    pub fn of(
        resolver: &Resolver<'_>,
        git: &dyn Git,
        learned: &Learned,
        changes: &[Change],
        reach: Reach,
    ) -> Self {
        let codebase = resolver.codebase();
        let mut impact = Impact::of(codebase, resolver, changes, reach);
        history::add_clues(codebase, git, changes, &mut impact.scores);
        learned.add_clues(codebase, changes, &mut impact);
        let mut tests = impact.scores.ranked();
        tests.retain(|test| codebase.snapshot().contains(&test.path));
        learned.favour_failures(codebase, &mut tests);
        let (targeted, others) = targeted(tests, changes, &impact);
        Self {
            impact,
            targeted,
            others,
        }
    }
}

/// Splits ranked tests into the targeted ones and the rest. Each changed file's best test comes
/// before any file's second, so that one well-tested file cannot crowd out the others.
fn targeted(
    tests: Vec<RankedTest>,
    changes: &[Change],
    impact: &Impact,
) -> (Vec<RankedTest>, Vec<RankedTest>) {
    // For each test that qualifies, its best place among the tests of any one file.
    let mut places: Vec<Option<usize>> = vec![None; tests.len()];
    for change in changes {
        let score = |test: &RankedTest| test.by_change.get(&change.path).copied();
        let mut own: Vec<(usize, f32)> = tests
            .iter()
            .enumerate()
            .filter_map(|(i, t)| Some((i, score(t)?)))
            .collect();
        own.sort_by(|a, b| b.1.total_cmp(&a.1));
        let share = if change.lines.is_none() {
            SHARE_OF_BEST_FOR_FILE
        } else if impact.directly_tested.contains(&change.path) || may_be_test(&change.path) {
            SHARE_OF_BEST
        } else {
            SHARE_OF_GUESS
        };
        let least = own
            .first()
            .map_or(0.0, |(_, best)| best.min(STRONG_SCORE) * share);
        for (place, (index, _)) in own
            .into_iter()
            .filter(|(_, score)| *score >= least)
            .enumerate()
        {
            places[index] = Some(places[index].map_or(place, |known| known.min(place)));
        }
    }
    let mut chosen: Vec<usize> = (0..tests.len())
        .filter(|index| places[*index].is_some())
        .collect();
    chosen.sort_by_key(|index| places[*index] != Some(0));
    chosen.truncate(MAX_TARGETED);
    let (targeted, others): (Vec<_>, Vec<_>) = tests
        .into_iter()
        .enumerate()
        .partition(|(i, _)| chosen.contains(i));
    let unnumbered =
        |tests: Vec<(usize, RankedTest)>| tests.into_iter().map(|(_, test)| test).collect();
    (unnumbered(targeted), unnumbered(others))
}
