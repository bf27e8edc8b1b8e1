//! The order of the files in `locate`: the best matches, judged again with the signals of a brief.

use super::files::Judge;
use super::model::{Features, Model, softmax};
use super::ties::{Seed, Ties};
use super::{Neighbours, SEEDS, Task};
use crate::ranked::files::{RankedFile, SHORTLIST, Search, compare_readings};

/// The files that are read for their ties alone.
const TIED_FILES: usize = 15;

/// A file, and why it stands where it does.
pub struct OrderedFile<'a> {
    pub file: RankedFile<'a>,
    /// The logarithm of its odds, beside those of the other files.
    pub score: f32,
    features: Features,
}

impl OrderedFile<'_> {
    /// What each feature adds to the score, largest first.
    pub fn reasons(&self) -> Vec<String> {
        Model::named("locate").explain(&self.features)
    }

    /// The value of every feature, as the fitting script reads it.
    pub fn describe(&self) -> String {
        let path = &self.file.document.file.path;
        format!(
            "file {path} | {:.3} | {}",
            self.score,
            self.features.describe()
        )
    }
}

/// At least `count` files if so many match, the likeliest first.
pub fn ordered_files<'a>(
    search: &'a Search<'a>,
    task: &'a Task<'a>,
    count: usize,
    gaps: &mut Vec<String>,
) -> Vec<OrderedFile<'a>> {
    let judge = Judge::new(search, task);
    let mut files = search.best_files(SHORTLIST.max(count), gaps);
    let best = &files[..files.len().min(SEEDS)];
    let shares = softmax(&Vec::from_iter(best.iter().map(RankedFile::score)));
    // Imports and links would have to be parsed, and do not improve this order.
    let seed = |(file, share)| Seed::new(file, share, &|_| Neighbours::default());
    let seeds: Vec<Seed> = best.iter().zip(shares).map(seed).collect();
    let ties = Ties::new(search, task, &seeds, &judge.is_eligible);

    let tied = judge.best(TIED_FILES, |number| {
        let is_new = files.iter().all(|file| file.number != number);
        ties.by_document[number].promise() * f32::from(is_new)
    });
    files.extend(search.read(&tied, gaps));
    compare_readings(&mut files, &search.question);

    let model = Model::named("locate");
    let own_features = judge.own_features(&files);
    let judged = |(file, mut features): (RankedFile<'a>, Features)| {
        for (name, strength) in file.signals.naming() {
            features.add(name, strength);
        }
        features.add("first ranking", file.score());
        features.add("role", file.factor.ln());
        ties.by_document[file.number].describe(&mut features);
        OrderedFile {
            score: model.score(&features),
            file,
            features,
        }
    };
    let mut ordered: Vec<_> = files.into_iter().zip(own_features).map(judged).collect();
    ordered.sort_by(|a, b| b.score.total_cmp(&a.score));
    ordered
}
