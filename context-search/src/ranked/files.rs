//! Ranks files: all of them by their statistics, then the best few by reading them.

use context_core::internal::{Codebase, Role, parallel_map};
use foldhash::HashMap;

use super::corpus::{Corpus, rarity};
use super::history::History;
use super::literals::Literals;
use super::named::named_files;
use super::question::{Concept, Pair, Question};
use super::reading::{Reader, Reading};
use super::segment::read_start;
use super::signals::{Signal, Signals, role_factor};
use super::statistics::{Document, Statistics};
use super::terms::words_of;

/// How many files are read closely. The right one is among them in about 19 tasks of 20.
pub(super) const SHORTLIST: usize = 50;
/// The heights, in lines, of a statement, a block and a long function.
const WINDOWS: [u32; 3] = [4, 16, 50];
/// Files that share a vocabulary while they are read.
const FILES_A_BATCH: usize = 7;

/// A file on the shortlist.
pub(super) struct RankedFile<'a> {
    /// Its place among the corpus's documents.
    pub number: usize,
    pub document: Document<'a>,
    pub signals: Signals,
    /// See [`role_factor`].
    pub factor: f32,
    pub reading: Reading,
}

impl RankedFile<'_> {
    pub fn score(&self) -> f32 {
        self.signals.total() * self.factor
    }
}

/// One question, put to one repository.
pub(super) struct Search<'a> {
    pub codebase: &'a dyn Codebase,
    pub question: Question<'a>,
    pub corpus: Corpus<'a>,
    /// For each document.
    signals: Vec<Signals>,
}

impl<'a> Search<'a> {
    pub fn new(
        codebase: &'a dyn Codebase,
        question: Question<'a>,
        terms: &Literals,
        history: &History,
        least_rarity: f32,
    ) -> Self {
        let corpus = Corpus::new(
            Statistics::gather(codebase, &question.terms),
            &question,
            least_rarity,
        );
        let mut search = Self {
            signals: corpus.signals(&question),
            codebase,
            question,
            corpus,
        };
        search.add_terms(terms);
        search.add_named_files();
        search.add_history(history);
        search
    }

    pub fn documents(&self) -> &[Document<'a>] {
        &self.corpus.statistics.documents
    }

    /// The words of the question's first line that no file holds in any form.
    pub fn absent_words(&self) -> Vec<String> {
        let postings = &self.corpus.statistics.postings;
        let is_absent = |concept: &&Concept| {
            let mut forms = concept.forms.iter();
            concept.is_in_title
                && !concept.is_guess
                && forms.all(|(term, _)| postings[*term as usize].is_empty())
        };
        let absent = self.question.concepts.iter().filter(is_absent);
        absent.map(|concept| concept.label.clone()).collect()
    }

    /// Spells out the `limit` concepts that earned the most, but for the words of an identifier
    /// that is among them.
    pub fn labels(&self, earnings: &[(u32, f32)], limit: usize) -> String {
        let mut earnings = earnings.to_vec();
        earnings.sort_by(|a, b| b.1.total_cmp(&a.1));
        let label = |(concept, _): &(u32, f32)| &*self.question.concepts[*concept as usize].label;
        let labels: Vec<&str> = earnings.iter().map(label).collect();
        let compounds = labels.iter().map(|label| words_of(label));
        let parts: Vec<&str> = compounds
            .filter(|words| words.len() > 1)
            .flatten()
            .collect();
        let is_part = |label: &str| parts.iter().any(|part| part.eq_ignore_ascii_case(label));
        let whole = labels.iter().copied().filter(|label| !is_part(label));
        whole.take(limit).collect::<Vec<_>>().join(", ")
    }

    pub fn signals(&self, number: usize) -> &Signals {
        &self.signals[number]
    }

    fn add_terms(&mut self, terms: &Literals) {
        let documents = &self.corpus.statistics.documents;
        for (signals, document) in self.signals.iter_mut().zip(documents) {
            signals[Signal::Terms] = terms.worth(&document.file.path);
        }
        // The margin keeps the best of a poor lot weak.
        let unit = self.corpus.strongest(&self.signals, Signal::Terms) + 0.3;
        for signals in &mut self.signals {
            signals[Signal::Terms] = (signals[Signal::Terms] / unit).min(1.3);
        }
    }

    fn add_named_files(&mut self) {
        for (number, naming) in named_files(self.question.text, self.documents()) {
            let signals = &mut self.signals[number];
            signals[Signal::NamedPath] = naming.by_path;
            signals[Signal::NamedModule] = naming.by_module;
            signals[Signal::StackFrame] = naming.by_frame;
        }
    }

    fn add_history(&mut self, history: &History) {
        let pasts = history.by_file(&self.question);
        let mut changed = Vec::new();
        let (mut best, mut all) = (f32::EPSILON, f32::EPSILON);
        for (number, document) in self.documents().iter().enumerate() {
            let Some(past) = pasts.get(&*document.file.path) else {
                continue;
            };
            changed.push((number, past));
            if document.summary.role == Role::Source {
                (best, all) = (best.max(past.best_subject), all.max(past.all_subjects()));
            }
        }
        for (number, past) in changed {
            let signals = &mut self.signals[number];
            let likeness = f32::midpoint(past.best_subject / best, past.all_subjects() / all);
            signals[Signal::Commits] = likeness.min(1.0);
            // Recency orders the files that match, and must not make one match.
            if signals.total() > 0.0 {
                signals[Signal::Recency] = past.recency();
            }
        }
    }

    pub fn factor(&self, number: usize) -> f32 {
        let Document { file, summary } = self.documents()[number];
        role_factor(&file.path, summary.role, &self.question.wanted_roles)
    }

    /// The numbers of the documents that match at all, best first by their statistics alone.
    pub fn matching(&self) -> Vec<usize> {
        let totals = self.signals.iter().map(Signals::total).enumerate();
        let mut scored: Vec<(usize, f32)> = totals
            .filter(|(_, total)| *total > 0.0)
            .map(|(number, total)| (number, total * self.factor(number)))
            .collect();
        scored.sort_by(|a, b| b.1.total_cmp(&a.1));
        scored.into_iter().map(|(number, _)| number).collect()
    }

    /// The best files, read closely and ranked again. `gaps` gets those that cannot be read.
    pub fn best_files(&self, count: usize, gaps: &mut Vec<String>) -> Vec<RankedFile<'a>> {
        let mut numbers = self.matching();
        numbers.truncate(count);
        let mut files = self.read(&numbers, gaps);
        compare_readings(&mut files, &self.question);
        files.sort_by(|a, b| b.score().total_cmp(&a.score()));
        files
    }

    /// Reads some documents closely.
    pub fn read(&self, numbers: &[usize], gaps: &mut Vec<String>) -> Vec<RankedFile<'a>> {
        let reader = Reader::new(&self.question, &self.corpus.worths);
        let batches: Vec<&[usize]> = numbers.chunks(FILES_A_BATCH).collect();
        let results = parallel_map(&batches, |batch| {
            let mut vocabulary = reader.vocabulary();
            let read = |&number: &usize| {
                let document = self.documents()[number];
                let text = read_start(self.codebase.snapshot(), document.file)?;
                Ok(RankedFile {
                    number,
                    document,
                    signals: self.signals[number],
                    factor: self.factor(number),
                    reading: reader.read(text, &mut vocabulary),
                })
            };
            batch.iter().map(read).collect::<Vec<Result<_, String>>>()
        });
        let results = results.into_iter().flatten();
        results
            .filter_map(|result| result.map_err(|gap| gaps.push(gap)).ok())
            .collect()
    }
}

/// Sets the signals that come from reading some files, each measured against the best of them.
pub(super) fn compare_readings(files: &mut [RankedFile], question: &Question) {
    for file in files.iter_mut() {
        file.signals[Signal::Passage] = 0.0;
    }
    add_passages(files);
    add_phrases(files, question);
}

fn add_passages(files: &mut [RankedFile]) {
    let scores = parallel_map(files, |file| {
        WINDOWS.map(|height| file.reading.best_window(height))
    });
    let is_source = |file: &RankedFile| file.document.summary.role == Role::Source;
    let has_source = files.iter().any(is_source);
    for window in 0..WINDOWS.len() {
        let standard = files.iter().zip(&scores);
        let standard = standard.filter(|(file, _)| is_source(file) || !has_source);
        let best = standard
            .map(|(_, of_file)| of_file[window])
            .fold(f32::EPSILON, f32::max);
        for (file, of_file) in files.iter_mut().zip(&scores) {
            file.signals[Signal::Passage] +=
                (of_file[window] / best).min(1.3) / WINDOWS.len() as f32;
        }
    }
}

/// The statistics hold no phrases, so a phrase's rarity is judged among the files that were read.
fn add_phrases(files: &mut [RankedFile], question: &Question) {
    let pairs: Vec<Vec<Pair>> = files
        .iter()
        .map(|file| file.reading.pairs_in(&(1..=u32::MAX)))
        .collect();
    let mut holders: HashMap<Pair, usize> = HashMap::default();
    for pair in pairs.iter().flatten() {
        *holders.entry(*pair).or_default() += 1;
    }
    let weight = |concept: u32| question.concepts[concept as usize].weight;
    let worth =
        |pair: &Pair| (weight(pair.0) * weight(pair.1)).sqrt() * rarity(holders[pair], SHORTLIST);
    let scores: Vec<f32> = pairs
        .iter()
        .map(|of_file| of_file.iter().map(worth).sum())
        .collect();
    let source = files.iter().zip(&scores);
    let source = source.filter(|(file, _)| file.document.summary.role == Role::Source);
    // The margin keeps the best of a poor lot weak.
    let unit = source.map(|(_, score)| *score).fold(0.0, f32::max) + 3.0;
    for (file, score) in files.iter_mut().zip(scores) {
        file.signals[Signal::Phrases] = (score / unit).min(1.3);
    }
}
