//! How files hang together with the seeds: by the names that they share, by imports and links, by
//! what changed together, and by their paths.
//!
//! Shared names need no parser, so they also tie code to its templates, styles, strings and settings.

use context_core::internal::path;
use foldhash::{HashMap, HashSet};

use super::model::Features;
use super::{Neighbours, Task};
use crate::ranked::files::{RankedFile, Search};
use crate::ranked::lines::Field;
use crate::ranked::reading::{MAX_LINE_BYTES, worth_by_concept};
use crate::ranked::segment::{Occurrence, known_name};
use crate::ranked::statistics::Statistics;
use crate::ranked::terms::{Term, identifiers, words_of};

/// The names of the seeds that are looked up, the nearest to the task's words first.
const MAX_NAMES: usize = 400;
/// A name that more files hold ties none of them.
const MAX_HOLDERS: usize = 80;
/// The key names that are reported, and the most files that may hold one.
const KEY_NAMES: usize = 12;
const MAX_KEY_HOLDERS: usize = 12;
/// A name of one word must be this long to be more than a word.
const MIN_WORD_BYTES: usize = 7;
/// What a line keeps of the relevance of its neighbour.
const FALL_OFF: f32 = 0.7;
/// The names on less relevant lines are passed over.
const MIN_RELEVANCE: f32 = 0.15;
/// What a literal that no other file holds counts, beside the best words of a line.
const LITERAL_WEIGHT: f32 = 1.5;
/// Commits that a file is taken to have had alone, so that one shared commit proves little.
const UNSHARED_COMMITS: f32 = 2.0;

/// A file that matches the task by itself.
pub(super) struct Seed<'a> {
    file: &'a RankedFile<'a>,
    /// Its share of the belief.
    weight: f32,
    neighbours: Neighbours,
}

impl<'a> Seed<'a> {
    pub fn new(
        file: &'a RankedFile<'a>,
        weight: f32,
        neighbours: &dyn Fn(&str) -> Neighbours,
    ) -> Self {
        Self {
            neighbours: neighbours(&file.document.file.path),
            file,
            weight,
        }
    }
}

/// A name that stands near the task's words in some seeds.
struct Name {
    /// As the likeliest seed writes it.
    spelling: String,
    /// The share of the task's worth that its own words have.
    topicality: f32,
    /// Each seed's document, and its weight times the relevance of the name's best line there.
    seeds: Vec<(usize, f32)>,
    /// Falls with the number of files that hold it.
    specificity: f32,
    holders: usize,
}

impl Name {
    /// What the name says for a document, not counting what that document says of itself.
    fn strength(&self, document: usize) -> f32 {
        let others = self.seeds.iter().filter(|(seed, _)| *seed != document);
        others.map(|(_, weight)| weight).sum::<f32>() * self.specificity
    }
}

/// One file's ties to the seeds. Each is a sum over them, by their weights.
#[derive(Clone, Copy, Default)]
pub(super) struct Tie {
    shared_names: f32,
    shared_task_names: f32,
    defined_names: f32,
    is_named: f32,
    names_seed: f32,
    is_imported: f32,
    is_linked: f32,
    follows_seed: f32,
    leads_seed: f32,
    same_folder: f32,
    like_name: f32,
    same_name: f32,
    like_path: f32,
}

impl Tie {
    /// A rough sum, to pick the files that are worth reading.
    pub fn promise(&self) -> f32 {
        self.shared_task_names
            + self.is_named
            + self.names_seed
            + self.is_linked
            + 0.3 * (self.shared_names + self.defined_names + self.is_imported)
            + 2.0 * self.follows_seed
            + 0.5 * self.like_name
            + self.same_name
            + 0.5 * self.like_path
    }

    pub fn describe(&self, features: &mut Features) {
        // Roots, because the second tie of a kind says less than the first.
        features.add("shared names", self.shared_names.sqrt());
        features.add(
            "shared names with the task's words",
            self.shared_task_names.sqrt(),
        );
        features.add("defines names of seeds", self.defined_names.sqrt());
        features.add("named by seeds", self.is_named.sqrt());
        features.add("names seeds", self.names_seed.sqrt());
        features.add("imported by seeds", self.is_imported.sqrt());
        features.add("linked from seeds", self.is_linked.sqrt());
        features.add("changes when seeds do", self.follows_seed.sqrt());
        features.add("seeds change when it does", self.leads_seed.sqrt());
        features.add("beside seeds", self.same_folder.sqrt());
        features.add("named like seeds", self.like_name.sqrt());
        features.add("named as a seed", self.same_name.sqrt());
        features.add("task words in the paths of both", self.like_path.sqrt());
    }
}

/// The ties of every document.
pub(super) struct Ties {
    pub by_document: Vec<Tie>,
    names: HashMap<Term, Name>,
}

impl Ties {
    /// `counts` says of each document whether it is one of the project's own working files.
    pub fn new(search: &Search, task: &Task, seeds: &[Seed], counts: &[bool]) -> Self {
        let mut ties = Self {
            by_document: vec![Tie::default(); search.documents().len()],
            names: names_of(search, task, seeds),
        };
        ties.add_names(search, seeds, counts);
        ties.add_neighbours(search, task, seeds);
        ties.add_paths(search, seeds, counts);
        ties.add_subjects(search, seeds);
        ties
    }

    /// What the names in some text of a document tie to other seeds: all, and those of the task.
    pub fn strength_of(&self, document: usize, names: &HashSet<Term>) -> (f32, f32) {
        let known = names.iter().filter_map(|term| self.names.get(term));
        // Sorted, so that the sum does not depend on the order of a hash table.
        let mut strengths: Vec<_> = known
            .map(|it| (it.strength(document), it.topicality))
            .collect();
        strengths.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
        let add = |sum: (f32, f32), (strength, topicality)| {
            (sum.0 + strength, sum.1 + strength * topicality)
        };
        strengths.into_iter().fold((0.0, 0.0), add)
    }

    /// The names that the feature is made of: compounds of the task's words that a few files share.
    pub fn key_names(&self) -> Vec<String> {
        let is_key = |name: &&Name| {
            (2..=MAX_KEY_HOLDERS).contains(&name.holders)
                && name.topicality > 0.0
                && words_of(&name.spelling).len() > 1
        };
        let weight = |name: &Name| {
            name.seeds.iter().map(|(_, weight)| weight).sum::<f32>() * name.topicality
        };
        let mut names: Vec<&Name> = self.names.values().filter(is_key).collect();
        names.sort_by(|a, b| {
            weight(b)
                .total_cmp(&weight(a))
                .then(a.spelling.cmp(&b.spelling))
        });
        names
            .iter()
            .take(KEY_NAMES)
            .map(|name| name.spelling.clone())
            .collect()
    }

    fn add_names(&mut self, search: &Search, seeds: &[Seed], counts: &[bool]) {
        let mut terms: Vec<Term> = self.names.keys().copied().collect();
        terms.sort_unstable();
        let name_count = terms.len();
        terms.extend(
            seeds
                .iter()
                .map(|seed| file_term(&seed.file.document.file.path)),
        );
        let statistics = Statistics::gather(search.codebase, &terms);
        if statistics.documents.len() != counts.len() {
            return;
        }
        for (index, postings) in statistics.postings.iter().enumerate() {
            let postings = postings.iter().map(|(at, found)| (*at as usize, found));
            let holders: Vec<_> = postings.filter(|(at, _)| counts[*at]).collect();
            if holders.len() > MAX_HOLDERS {
                continue;
            }
            let specificity = 1.0 / (holders.len().max(2) as f32 - 1.0).sqrt();
            if let Some(seed) = index.checked_sub(name_count).map(|at| &seeds[at]) {
                let naming = holders
                    .iter()
                    .filter(|(at, found)| *at != seed.file.number && found.count() > 0);
                for (document, _) in naming {
                    self.by_document[*document].names_seed += seed.weight * specificity;
                }
            } else if let Some(name) = self.names.get_mut(&terms[index]) {
                (name.specificity, name.holders) = (specificity, holders.len());
                for (document, found) in holders {
                    let (tie, strength) =
                        (&mut self.by_document[document], name.strength(document));
                    tie.shared_names += strength;
                    tie.shared_task_names += strength * name.topicality;
                    tie.defined_names += strength * f32::from(found.is_defined_name());
                    if found.is_in_file_name()
                        && file_term(&statistics.documents[document].file.path) == terms[index]
                    {
                        tie.is_named += strength;
                    }
                }
            }
        }
    }

    fn add_neighbours(&mut self, search: &Search, task: &Task, seeds: &[Seed]) {
        let documents = search.documents().iter().enumerate();
        let numbers: HashMap<&str, usize> =
            documents.map(|(at, it)| (&*it.file.path, at)).collect();
        let changes = task.history.changes();
        for Seed {
            file,
            weight,
            neighbours,
        } in seeds
        {
            let seed = &*file.document.file.path;
            let others = |path: &str| numbers.get(path).copied().filter(|at| *at != file.number);
            for document in neighbours.imported.iter().filter_map(|path| others(path)) {
                let share = 1.0 / (neighbours.imported.len() as f32).sqrt();
                self.by_document[document].is_imported += weight * share;
            }
            for document in neighbours.linked.iter().filter_map(|path| others(path)) {
                let share = 1.0 / (neighbours.linked.len() as f32).sqrt();
                self.by_document[document].is_linked += weight * share;
            }
            let share_of = |together: f32, path| {
                together / (changes.get(path).unwrap_or(&0.0) + UNSHARED_COMMITS)
            };
            for (path, together) in task.history.changed_with(seed) {
                if let Some(document) = others(path) {
                    self.by_document[document].follows_seed += weight * share_of(together, seed);
                    self.by_document[document].leads_seed += weight * share_of(together, path);
                }
            }
        }
    }

    /// A word of the task that names a seed is likely to be the feature's name.
    fn add_subjects(&mut self, search: &Search, seeds: &[Seed]) {
        let in_path = |found: Occurrence| found.is_in_file_name() || found.is_in_folder();
        let concepts = 0..search.question.concepts.len();
        for (concept, postings) in concepts.zip(&search.corpus.statistics.postings) {
            let holders: Vec<_> = postings
                .iter()
                .filter(|(_, found)| in_path(*found))
                .collect();
            let is_named =
                |seed: &&Seed| in_path(search.corpus.occurrence(concept as u32, seed.file.number));
            let named: Vec<&Seed> = seeds.iter().filter(is_named).collect();
            for (document, _) in &holders {
                let others = named
                    .iter()
                    .filter(|seed| seed.file.number != *document as usize);
                let weight: f32 = others.map(|seed| seed.weight).sum();
                self.by_document[*document as usize].like_path +=
                    weight / (holders.len() as f32).sqrt();
            }
        }
    }

    fn add_paths(&mut self, search: &Search, seeds: &[Seed], counts: &[bool]) {
        let words = |file: &str| Vec::from_iter(words_in(plain_name(file)).map(Term::of_word));
        let of_seeds = Vec::from_iter(
            seeds
                .iter()
                .map(|seed| words(&seed.file.document.file.path)),
        );
        let documents = search.documents().iter().enumerate();
        for (number, document) in documents.filter(|(number, _)| counts[*number]) {
            let (file, tie) = (&*document.file.path, &mut self.by_document[number]);
            let own = words(file);
            for (seed, theirs) in seeds.iter().zip(&of_seeds) {
                if seed.file.number == number {
                    continue;
                }
                if path::parent(file) == path::parent(&seed.file.document.file.path) {
                    let crowd = search
                        .codebase
                        .snapshot()
                        .files_in(path::parent(file))
                        .len();
                    tie.same_folder += seed.weight / (crowd as f32).sqrt();
                }
                tie.same_name += seed.weight * f32::from(own == *theirs);
                let shared = own.iter().filter(|word| theirs.contains(word)).count() as f32;
                tie.like_name +=
                    seed.weight * (shared / own.len().max(theirs.len()).max(1) as f32).powi(2);
            }
        }
    }
}

pub(super) fn words_in(text: &str) -> impl Iterator<Item = &str> {
    identifiers(text).flat_map(|(_, identifier)| words_of(identifier))
}

/// The term by which other files would name a file.
fn file_term(file: &str) -> Term {
    Term::of_whole(&Vec::from_iter(words_in(plain_name(file))))
}

/// `list` for `list.html.erb` and `list/index.js`.
pub(super) fn plain_name(file: &str) -> &str {
    known_name(file).split('.').next().unwrap_or_default()
}

/// The distinctive names in some text, as they are spelled.
pub(super) fn names_in(text: &str) -> impl Iterator<Item = (Term, &str)> {
    identifiers(text).filter_map(|(_, identifier)| {
        let words = words_of(identifier);
        let is_name = words.len() > 1 || identifier.len() >= MIN_WORD_BYTES;
        (is_name && identifier.is_ascii()).then(|| (Term::of_whole(&words), identifier))
    })
}

fn names_of(search: &Search, task: &Task, seeds: &[Seed]) -> HashMap<Term, Name> {
    let concepts = &search.corpus.worths[..search.question.concepts.len()];
    let best_worth = concepts.iter().copied().fold(f32::EPSILON, f32::max);
    let topicality = |words: &[&str]| {
        let found = words
            .iter()
            .filter_map(|word| search.question.find(Term::of_word(word)));
        let worth: f32 = found
            .map(|(term, _)| search.corpus.worths[term as usize])
            .sum();
        (worth / best_worth).min(1.5)
    };
    let mut names: HashMap<Term, Name> = HashMap::default();
    for seed in seeds {
        let lines = seed
            .file
            .reading
            .text
            .lines()
            .zip(relevance(task, seed.file));
        for (line, relevance) in lines.filter(|(_, relevance)| *relevance >= MIN_RELEVANCE) {
            for (term, spelling) in names_in(&line[..line.floor_char_boundary(MAX_LINE_BYTES)]) {
                let name = names.entry(term).or_insert_with(|| Name {
                    spelling: spelling.to_owned(),
                    topicality: topicality(&words_of(spelling)),
                    seeds: Vec::new(),
                    specificity: 0.0,
                    holders: 0,
                });
                let weight = seed.weight * relevance;
                match name.seeds.last_mut() {
                    Some((last, best)) if *last == seed.file.number => *best = best.max(weight),
                    _ => name.seeds.push((seed.file.number, weight)),
                }
            }
        }
    }
    let weight = |name: &Name| {
        name.seeds.iter().map(|(_, weight)| weight).sum::<f32>() * (0.5 + name.topicality)
    };
    let mut names = Vec::from_iter(names);
    names.sort_by(|a, b| weight(&b.1).total_cmp(&weight(&a.1)).then(a.0.cmp(&b.0)));
    names.into_iter().take(MAX_NAMES).collect()
}

/// How near each line of a file is to the task's words, up to 1 for its best line.
fn relevance(task: &Task, file: &RankedFile) -> Vec<f32> {
    let path = &*file.document.file.path;
    let numbers = 1..=file.reading.line_count();
    let of_words = |line: u32| {
        let hits = file.reading.hits_in(&(line..=line)).iter();
        let worths = worth_by_concept(hits, 0.1, |hit| f32::from(hit.field != Field::Import));
        worths.iter().map(|(_, worth)| worth).sum::<f32>()
    };
    let mut lines: Vec<f32> = numbers.clone().map(of_words).collect();
    let best = lines.iter().copied().fold(f32::EPSILON, f32::max);
    for (line, relevance) in numbers.zip(&mut lines) {
        let literals = [task.terms, task.quotations].map(|it| it.worth_in(path, &(line..=line)));
        *relevance = (*relevance / best + LITERAL_WEIGHT * literals.iter().sum::<f32>())
            .min(1.0)
            .powi(2);
    }
    for index in 1..lines.len() {
        lines[index] = lines[index].max(lines[index - 1] * FALL_OFF);
    }
    for index in (1..lines.len()).rev() {
        lines[index - 1] = lines[index - 1].max(lines[index] * FALL_OFF);
    }
    lines
}
