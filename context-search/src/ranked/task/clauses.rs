//! How well each file answers each clause of a task.
//!
//! A task often asks for several things, each done in another file. A file that is the best for one
//! clause may hold few of the task's other words.

use context_core::internal::parallel_map;

use crate::ranked::files::{RankedFile, Search};
use crate::ranked::lines::Field;
use crate::ranked::reading::worth_by_concept;
use crate::ranked::terms::{Term, identifiers, words_of};

const MAX_CLAUSES: usize = 16;
/// A clause with fewer concepts is joined to the next.
const MIN_CONCEPTS: usize = 3;
const WINDOW_LINES: u32 = 16;
/// What a word in the path counts, beside at most 1 for one in the passage.
const PATH_WEIGHT: f32 = 0.7;

/// For each file, its score in the clause that it does best in, as a share of that clause's best.
pub(super) fn best_shares(search: &Search, files: &[RankedFile]) -> Vec<f32> {
    let clauses = clauses(search);
    let scores = parallel_map(files, |file| scores(search, file, &clauses));
    let best = |clause: usize| {
        scores
            .iter()
            .map(|it| it[clause])
            .fold(f32::EPSILON, f32::max)
    };
    let best: Vec<f32> = (0..clauses.len()).map(best).collect();
    let best_share = |own: &Vec<f32>| {
        let shares = own.iter().zip(&best).map(|(score, best)| score / best);
        shares.fold(0.0, f32::max)
    };
    scores.iter().map(best_share).collect()
}

/// The concepts of each clause.
fn clauses(search: &Search) -> Vec<Vec<u32>> {
    let texts = search
        .question
        .text
        .split_inclusive(['.', ',', ';', ':', '\n']);
    let mut clauses: Vec<Vec<u32>> = Vec::new();
    for text in texts.take(4 * MAX_CLAUSES) {
        let words = identifiers(text).flat_map(|(_, identifier)| words_of(identifier));
        let concepts = words.filter_map(|word| Some(search.question.find(Term::of_word(word))?.1));
        match clauses.last_mut() {
            Some(last) if last.len() < MIN_CONCEPTS => last.extend(concepts),
            _ => clauses.push(concepts.collect()),
        }
    }
    clauses.retain(|clause| clause.len() >= MIN_CONCEPTS);
    clauses.truncate(MAX_CLAUSES);
    clauses
}

/// A file's best passage for each clause, with its path.
fn scores(search: &Search, file: &RankedFile, clauses: &[Vec<u32>]) -> Vec<f32> {
    let mut best = vec![0.0_f32; clauses.len()];
    for start in (1..=file.reading.line_count()).step_by(WINDOW_LINES as usize / 2) {
        let hits = file.reading.hits_in(&(start..=start + WINDOW_LINES - 1));
        let worths = worth_by_concept(hits.iter(), 1.0, |hit| {
            f32::from(hit.field != Field::Import)
        });
        for (clause, best) in clauses.iter().zip(&mut best) {
            let own = worths
                .iter()
                .filter(|(concept, _)| clause.contains(concept));
            *best = best.max(own.map(|(_, worth)| worth).sum());
        }
    }
    let in_path = |concept: &u32| {
        let found = search.corpus.occurrence(*concept, file.number);
        let is_there = found.is_in_file_name() || found.is_in_folder();
        f32::from(is_there) * search.corpus.worths[*concept as usize]
    };
    let with_path = |(clause, best): (&Vec<u32>, f32)| {
        best + PATH_WEIGHT * clause.iter().map(in_path).sum::<f32>()
    };
    clauses.iter().zip(best).map(with_path).collect()
}
