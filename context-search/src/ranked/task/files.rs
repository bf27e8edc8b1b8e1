//! The chance that a task changes each file.

use context_core::internal::path;
use foldhash::HashMap;

use super::clauses;
use super::kinds::{Kind, Kinds};
use super::model::{Features, Model, softmax};
use super::ties::{Ties, plain_name, words_in};
use super::{LikelyFile, Task};
use crate::ranked::corpus::rarity;
use crate::ranked::files::{RankedFile, Search};
use crate::ranked::signals::Signal;
use crate::ranked::terms::Term;

/// The share of its chance that a test or a page of the docs keeps, if the task may ask for one.
const ASIDE_SHARE: f32 = 0.6;
/// The least chance of a file that the task names by its path.
const NAMED_CHANCE: f32 = 0.8;
/// A file counts as named if its signal is this strong, which a common file name is not.
const NAMED_STRENGTH: f32 = 0.5;
/// The height of the passage whose words are the evidence for a file.
const EVIDENCE_LINES: u32 = 16;

/// Judges the files of one repository for one task.
pub(super) struct Judge<'a> {
    search: &'a Search<'a>,
    task: &'a Task<'a>,
    kinds: Vec<Kind>,
    /// For each document, whether it may be in the answer.
    pub is_eligible: Vec<bool>,
    changes: HashMap<&'a str, f32>,
    latest_changes: HashMap<&'a str, f32>,
}

impl<'a> Judge<'a> {
    pub fn new(search: &'a Search<'a>, task: &'a Task<'a>) -> Self {
        let known = Kinds::new(search.codebase.snapshot());
        let documents = search.documents();
        let kinds = Vec::from_iter(
            documents
                .iter()
                .map(|it| known.of(&it.file.path, it.summary.role)),
        );
        let has_own_files = kinds
            .iter()
            .any(|kind| matches!(kind, Kind::Program | Kind::Template));
        let is_eligible = |number: usize| {
            let summary = documents[number].summary;
            let is_asked_for = search.question.wanted_roles.contains(&summary.role)
                || search.signals(number)[Signal::NamedPath] >= NAMED_STRENGTH;
            summary.length > 0 && (kinds[number] != Kind::Aside || is_asked_for || !has_own_files)
        };
        Self {
            is_eligible: (0..documents.len()).map(is_eligible).collect(),
            changes: task.history.changes(),
            latest_changes: task.history.latest_changes(),
            search,
            task,
            kinds,
        }
    }

    /// The eligible documents with the highest scores above 0.
    pub fn best(&self, count: usize, score: impl Fn(usize) -> f32) -> Vec<usize> {
        let eligible = (0..self.kinds.len()).filter(|number| self.is_eligible[*number]);
        let mut scored: Vec<(usize, f32)> =
            eligible.map(|number| (number, score(number))).collect();
        scored.retain(|(_, score)| *score > 0.0);
        scored.sort_by(|a, b| b.1.total_cmp(&a.1));
        scored
            .into_iter()
            .take(count)
            .map(|(number, _)| number)
            .collect()
    }

    /// How the belief is shared among files by what each holds itself.
    pub fn shares_as_seeds(&self, files: &[RankedFile]) -> Vec<f32> {
        shares_of(&self.own_features(files))
    }

    pub fn chances<'f>(
        &self,
        files: &'f [RankedFile<'f>],
        ties: &Ties,
    ) -> Vec<(&'f RankedFile<'f>, LikelyFile)> {
        let model = Model::named("file");
        let own = self.own_features(files);
        let shares = shares_of(&own);
        let judged = files.iter().zip(own).zip(shares.iter().copied());
        let likely = |((file, mut features), share): ((&'f RankedFile<'f>, Features), f32)| {
            let own = self.task.explains.then(|| features.describe());
            let mut tied = Features::default();
            tied.add("share as a seed", share.max(f32::MIN_POSITIVE).ln());
            ties.by_document[file.number].describe(&mut tied);
            // Files of one sort compete: a change seldom needs the fifth-best template.
            let better = |sort: fn(&str) -> &str| {
                let rivals = files
                    .iter()
                    .zip(&shares)
                    .filter(|(_, other)| **other > share);
                let own = sort(&file.document.file.path);
                (rivals
                    .filter(|(it, _)| sort(&it.document.file.path) == own)
                    .count() as f32)
                    .ln_1p()
            };
            tied.add("better files", better(|_| ""));
            tied.add("better files of its type", better(path::extension));
            tied.add("better files in its folder", better(path::parent));
            let described = own.map(|own| format!("{own}; {}", tied.describe()));
            features.append(tied);
            let kind = self.kinds[file.number];
            let mut chance = model.chance(&features);
            if file.signals[Signal::NamedPath] >= NAMED_STRENGTH {
                chance = chance.max(NAMED_CHANCE);
            } else if kind == Kind::Aside {
                chance *= ASIDE_SHARE;
            }
            let likely = LikelyFile {
                path: file.document.file.path.clone(),
                passages: Vec::new(),
                features: described,
                kind,
                chance,
            };
            (file, likely)
        };
        judged.map(likely).collect()
    }

    /// How much the words of a file's best passage tell.
    pub fn evidence(&self, file: &RankedFile) -> f32 {
        let unique_word = rarity(1, self.search.documents().len());
        let path = &file.document.file.path;
        file.reading.best_window(EVIDENCE_LINES) / unique_word
            + self.task.quotations.worth(path)
            + self.task.terms.worth(path)
            + file.signals[Signal::NamedPath]
    }

    /// How much of a file's name, and of its folder's, is the task's words.
    fn add_path(&self, file: &RankedFile, features: &mut Features) {
        let path = &*file.document.file.path;
        let share = |name: &str| {
            let words: Vec<&str> = words_in(name).collect();
            let is_asked = |word: &&&str| self.search.question.find(Term::of_word(word)).is_some();
            words.iter().filter(is_asked).count() as f32 / words.len().max(1) as f32
        };
        let (name, folder) = (
            share(plain_name(path)),
            share(path::name(path::parent(path))),
        );
        features.add("share of the name", name);
        features.add("all of the name", name == 1.0);
        features.add("share of the folder", folder);
        features.add("name and folder", name * folder);
    }

    pub fn own_features(&self, files: &[RankedFile]) -> Vec<Features> {
        let quotations = |file: &RankedFile| self.task.quotations.worth(&file.document.file.path);
        let best_total = files
            .iter()
            .map(|it| it.signals.total())
            .fold(f32::EPSILON, f32::max);
        let clause_shares = clauses::best_shares(self.search, files);
        let features = |(file, clause_share): (&RankedFile, f32)| {
            let mut features = Features::default();
            features.add("share of the best rank", file.signals.total() / best_total);
            for (name, strength) in file.signals.general() {
                features.add(name, strength);
            }
            features.add("quotations", quotations(file).sqrt());
            features.add(
                "length",
                (file.document.summary.length as f32).ln_1p() / 10.0,
            );
            let changes = self.changes.get(&*file.document.file.path);
            features.add("changes", changes.map_or(0.0, |count| count.ln_1p()));
            let latest = self.latest_changes.get(&*file.document.file.path);
            features.add("latest changes", latest.map_or(0.0, |count| count.ln_1p()));
            features.add("best for a clause", clause_share.powi(2));
            self.add_path(file, &mut features);
            let kind = self.kinds[file.number];
            features.add("template", kind == Kind::Template);
            features.add("style", kind == Kind::Style);
            features.add("strings", kind == Kind::Strings);
            features.add("settings", kind == Kind::Settings);
            features
        };
        files.iter().zip(clause_shares).map(features).collect()
    }
}

fn shares_of(files: &[Features]) -> Vec<f32> {
    let model = Model::named("seed");
    softmax(&Vec::from_iter(files.iter().map(|it| model.score(it))))
}
