//! The chance that a change to a file touches each of its blocks.

use context_core::internal::facts::{DefinitionKind, FileFacts};
use foldhash::{HashMap, HashSet};

use super::blocks::{Block, Content, MIN_LINES, blocks};
use super::model::{Features, Model};
use super::ties::{Ties, names_in};
use super::{Kind, LikelyPassage, Task};
use crate::ranked::chunks::Chunk;
use crate::ranked::files::{RankedFile, Search};
use crate::ranked::passages::{Passage, Scorer, facts_of};
use crate::ranked::snippet::best_line;
use crate::ranked::terms::Term;

/// One block, measured against the task.
struct Measured {
    block: Block,
    words: Passage,
    names: HashSet<Term>,
    /// The worth of the caller's terms and the task's quotations in it.
    terms: f32,
    quotations: f32,
    /// What ties it to other seeds: all its names, and those with the task's words.
    ties: (f32, f32),
}

impl Measured {
    /// A first guess, by which a block is compared with the best of its file.
    fn rough_score(&self) -> f32 {
        match self.block.content {
            Content::Imports => 0.0,
            _ => {
                self.words.score() + 0.3 * (self.terms + self.quotations) + 0.2 * self.ties.1.sqrt()
            }
        }
    }
}

/// Every block of a file in order, with its chance given that the file changes.
pub(super) fn of_file(
    search: &Search,
    task: &Task,
    ties: &Ties,
    model: &Model,
    (file, kind): (&RankedFile, Kind),
) -> Vec<LikelyPassage> {
    let facts = facts_of(search.codebase, file.document.file);
    let facts = facts.as_deref();
    let all = measure(search, task, ties, file, facts);
    let file_view = FileView::new(&all, facts);
    let passage = |(index, measured): (usize, &Measured)| {
        let mut features = file_view.features(index);
        features.add("of strings", kind == Kind::Strings);
        features.add(
            "end of strings",
            kind == Kind::Strings && index + 1 == all.len(),
        );
        let lines = measured.block.lines.clone();
        let best_line = best_line(&file.reading, &lines, &[]);
        // Such as the `end` of a class, which is worth showing only to join its neighbours.
        let is_scrap = best_line.is_none() && lines.clone().count() < MIN_LINES;
        LikelyPassage {
            chance: if is_scrap {
                0.0
            } else {
                model.chance(&features)
            },
            best_line,
            definition: measured.words.chunk.definition,
            is_function: matches!(measured.block.content, Content::Function(_)),
            is_imports: measured.block.content == Content::Imports,
            features: task.explains.then(|| features.describe()),
            lines,
        }
    };
    all.iter().enumerate().map(passage).collect()
}

fn measure(
    search: &Search,
    task: &Task,
    ties: &Ties,
    file: &RankedFile,
    facts: Option<&FileFacts>,
) -> Vec<Measured> {
    let (path, scorer) = (&*file.document.file.path, Scorer::new(search, file, facts));
    let lines: Vec<&str> = file.reading.text.lines().collect();
    let measured = |block: Block| {
        let (first, last) = (*block.lines.start(), *block.lines.end());
        let definition = match block.content {
            Content::Function(id) => Some(id),
            Content::Imports => None,
            Content::Other => facts.and_then(|facts| {
                let around = facts.definitions_from(facts.enclosing(first)?);
                around
                    .filter(|id| facts[*id].kind != DefinitionKind::Namespace)
                    .find(|id| facts[*id].spans(last))
            }),
        };
        let text = &lines[first as usize - 1..last as usize];
        let names = text
            .iter()
            .flat_map(|line| names_in(line))
            .map(|(term, _)| term)
            .collect();
        Measured {
            words: scorer.score(Chunk {
                lines: block.lines.clone(),
                range: block.lines.clone(),
                definition,
            }),
            terms: task.terms.worth_in(path, &block.lines),
            quotations: task.quotations.worth_in(path, &block.lines),
            ties: ties.strength_of(file.number, &names),
            names,
            block,
        }
    };
    blocks(&file.reading.text, facts)
        .into_iter()
        .map(measured)
        .collect()
}

/// The blocks of one file beside each other.
struct FileView<'a> {
    all: &'a [Measured],
    facts: Option<&'a FileFacts>,
    /// Each block's rough score as a share of the best.
    shares: Vec<f32>,
    /// The same, ascending.
    sorted_shares: Vec<f32>,
    /// The index of the best block.
    best: usize,
    /// For each name of the best block, the number of blocks that hold it.
    holders: HashMap<Term, usize>,
    best_ties: (f32, f32),
    best_literals: f32,
}

impl<'a> FileView<'a> {
    fn new(all: &'a [Measured], facts: Option<&'a FileFacts>) -> Self {
        let most = |value: fn(&Measured) -> f32| all.iter().map(value).fold(f32::EPSILON, f32::max);
        let best_score = most(Measured::rough_score);
        let shares: Vec<f32> = all.iter().map(|it| it.rough_score() / best_score).collect();
        let best = shares.iter().position(|share| *share >= 1.0).unwrap_or(0);
        let names = all.get(best).into_iter().flat_map(|it| &it.names);
        let count = |name: &Term| {
            (
                *name,
                all.iter().filter(|it| it.names.contains(name)).count(),
            )
        };
        let mut sorted_shares = shares.clone();
        sorted_shares.sort_by(f32::total_cmp);
        Self {
            holders: names.map(count).collect(),
            best_ties: (most(|it| it.ties.0), most(|it| it.ties.1)),
            best_literals: most(|it| it.terms + it.quotations),
            all,
            facts,
            shares,
            sorted_shares,
            best,
        }
    }

    fn features(&self, index: usize) -> Features {
        let (own, share) = (&self.all[index], self.shares[index]);
        let mut features = Features::default();
        features.add("blocks in the file", (self.all.len() as f32).ln());
        features.add("length", (own.block.lines.clone().count() as f32).ln());
        features.add("ties", own.ties.0 / self.best_ties.0);
        if own.block.content == Content::Imports {
            features.add("imports", true);
            features.add("blocks after imports", (self.all.len() as f32).ln());
            return features;
        }
        // Equals count as better, so that among many blocks with no word none ranks second.
        let better =
            self.all.len() - 1 - self.sorted_shares.partition_point(|other| *other < share);
        features.add("share of the best passage", share);
        features.add("better passages", (better as f32).ln_1p());
        features.add("words", own.words.words);
        features.add("coverage", own.words.coverage);
        features.add("phrases", own.words.phrases.sqrt());
        features.add("name", own.words.name);
        features.add("terms", own.terms.sqrt());
        features.add("quotations", own.quotations.sqrt());
        features.add(
            "share of the best literals",
            (own.terms + own.quotations) / self.best_literals,
        );
        features.add("ties with the task's words", own.ties.1 / self.best_ties.1);
        features.add("strength of its ties", own.ties.0.sqrt());
        let before = index.checked_sub(1).map_or(0.0, |at| self.shares[at]);
        features.add("follows a good passage", before.powi(2));
        features.add(
            "precedes a good passage",
            self.shares.get(index + 1).map_or(0.0, |it| it.powi(2)),
        );
        features.add("last", index + 1 == self.all.len());
        features.add(
            "follows the imports",
            index > 0 && self.all[index - 1].block.content == Content::Imports,
        );
        if index != self.best {
            features.add(
                "names shared with the best passage",
                self.shared_with_best(own).sqrt(),
            );
            let definition = own.words.chunk.definition;
            let is_alike =
                self.is_callable(own) && definition == self.all[self.best].words.chunk.definition;
            features.add("in the function of the best passage", is_alike);
        }
        let kind = self
            .facts
            .zip(own.words.chunk.definition)
            .map(|(facts, id)| facts[id].kind);
        features.add("constructor", kind == Some(DefinitionKind::Constructor));
        features.add(
            "function",
            matches!(own.block.content, Content::Function(_)),
        );
        features.add("in a function", self.is_callable(own));
        features
    }

    fn is_callable(&self, block: &Measured) -> bool {
        let definition = self.facts.zip(block.words.chunk.definition);
        definition.is_some_and(|(facts, id)| facts[id].kind.is_callable())
    }

    /// A name that only these two blocks hold counts 1, as when one calls the other.
    fn shared_with_best(&self, block: &Measured) -> f32 {
        let mut counts: Vec<usize> = block
            .names
            .iter()
            .filter_map(|it| self.holders.get(it).copied())
            .collect();
        counts.sort_unstable();
        counts
            .into_iter()
            .map(|count| 1.0 / (count.max(2) - 1) as f32)
            .sum()
    }
}
