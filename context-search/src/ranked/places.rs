//! A question in plain words to the passages that answer it.

use context_core::internal::facts::FileFacts;
use context_core::internal::{Codebase, parallel_map};
use context_core::{Embedder, Evidence, Section};

use super::files::{RankedFile, SHORTLIST, Search};
use super::history::History;
use super::literals::Literals;
use super::passages::{Passage, Scorer, facts_of};
use super::question::Question;
use super::semantic::{Likeness, likenesses};
use super::snippet::snippet;
use super::{RankedPlace, Ranking};

/// A word that most files hold, such as "user", still tells one function from another. So each
/// word of a question counts as at least this rare.
const LEAST_RARITY: f32 = 3.0;
/// How many of the best files are parsed.
const PARSED_FILES: usize = 16;
const PASSAGES_A_FILE: usize = 3;
/// What the best file's own score adds to each of its passages.
const FILE_WEIGHT: f32 = 0.3;
/// What each further passage of a file keeps of its score, so that an answer offers a choice.
const FURTHER_PASSAGE: f32 = 0.93;
/// Words convince if one of the best three passages holds this share of the question.
const CONVINCING_COVERAGE: f32 = 0.5;
/// Below this share, meaning is worth its cost.
const STRONG_COVERAGE: f32 = 0.6;
/// How many of the chunks that are closest in meaning join the contest.
const CLOSEST_CHUNKS: usize = 20;
/// What a passage's words count beside its meaning, when the words did not convince.
const WORD_WEIGHT: f32 = 0.15;

/// A passage in the running.
struct Contender<'a> {
    file: &'a RankedFile<'a>,
    passage: Passage,
    /// How close its meaning is to the question's, if that was asked.
    cosine: Option<f32>,
    score: f32,
}

/// The passages that best match a text, best first. File roles are applied.
///
/// If the words are weak evidence and there is an embedder, meaning counts as well.
pub fn search(
    codebase: &dyn Codebase,
    text: &str,
    terms: &Literals,
    limit: usize,
    embedder: Option<&dyn Embedder>,
) -> Ranking {
    let search = Search::new(
        codebase,
        Question::new(text, terms.texts()),
        terms,
        &History::default(),
        LEAST_RARITY,
    );
    let mut gaps = search.corpus.statistics.gaps.clone();
    let mut files = search.best_files(SHORTLIST, &mut gaps);
    files.truncate(PARSED_FILES);
    let contenders = by_words(&search, &files);
    let best = contenders.iter().take(3);
    let coverage = best.map(|best| best.passage.coverage).fold(0.0, f32::max);
    let (likenesses, unembedded_files) = match embedder {
        Some(embedder) if coverage < STRONG_COVERAGE => likenesses(&search, embedder, &mut gaps),
        _ => (Vec::new(), 0),
    };
    let closest = &likenesses[..likenesses.len().min(CLOSEST_CHUNKS)];
    let more_files = read_others(&search, closest, &files, &mut gaps);
    let contenders = match likenesses.is_empty() {
        true => contenders,
        false => fuse(
            contenders,
            by_meaning(&search, closest, &[&files, &more_files]),
            &likenesses,
        ),
    };
    let best = contenders.iter().take(limit);
    Ranking {
        places: best.map(|contender| place(&search, contender)).collect(),
        is_convincing: coverage >= CONVINCING_COVERAGE,
        used_meaning: !likenesses.is_empty(),
        absent_words: search.absent_words(),
        unembedded_files,
        gaps,
        steps: Vec::new(),
    }
}

fn by_words<'a>(search: &'a Search, files: &'a [RankedFile]) -> Vec<Contender<'a>> {
    let best_total = files.first().map_or(1.0, |file| file.signals.total());
    let by_file = parallel_map(files, |file| {
        let facts = facts_of(search.codebase, file.document.file);
        let passages = Scorer::new(search, file, facts.as_deref()).best(PASSAGES_A_FILE);
        let of_file = FILE_WEIGHT * (file.signals.total() / best_total).min(1.3);
        let contender = |(rank, passage): (i32, Passage)| Contender {
            score: (passage.score() + of_file) * file.factor * FURTHER_PASSAGE.powi(rank),
            cosine: None,
            file,
            passage,
        };
        (0..).zip(passages).map(contender).collect::<Vec<_>>()
    });
    let mut contenders: Vec<Contender> = by_file.into_iter().flatten().collect();
    contenders.sort_by(|a, b| b.score.total_cmp(&a.score));
    contenders
}

/// Reads the files of the closest chunks, but for those that are read already.
fn read_others<'a>(
    search: &Search<'a>,
    closest: &[Likeness],
    read: &[RankedFile],
    gaps: &mut Vec<String>,
) -> Vec<RankedFile<'a>> {
    let mut numbers: Vec<usize> = closest.iter().map(|likeness| likeness.document).collect();
    numbers.retain(|number| read.iter().all(|file| file.number != *number));
    numbers.sort_unstable();
    numbers.dedup();
    search.read(&numbers, gaps)
}

fn by_meaning<'a>(
    search: &'a Search,
    closest: &[Likeness],
    files: &[&'a [RankedFile]],
) -> Vec<Contender<'a>> {
    let contender = |likeness: &Likeness| {
        let file = files
            .iter()
            .copied()
            .flatten()
            .find(|file| file.number == likeness.document)?;
        let facts = facts_of(search.codebase, file.document.file);
        let chunk = likeness.chunk.clone().checked_against(facts.as_deref());
        Some(Contender {
            passage: Scorer::new(search, file, facts.as_deref()).score(chunk),
            cosine: Some(likeness.cosine),
            score: 0.0,
            file,
        })
    };
    closest.iter().filter_map(contender).collect()
}

/// Scores every contender by both meaning and words. Each model spreads its cosines differently,
/// so they are measured from the median chunk, at 0, to the closest, at 1.
fn fuse<'a>(
    by_words: Vec<Contender<'a>>,
    by_meaning: Vec<Contender<'a>>,
    all: &[Likeness],
) -> Vec<Contender<'a>> {
    let (closest, median) = (all[0].cosine, all[all.len() / 2].cosine);
    let mut contenders: Vec<Contender> = by_meaning.into_iter().chain(by_words).collect();
    for contender in &mut contenders {
        let (file, passage) = (contender.file, &contender.passage);
        let own = |other: &&Likeness| {
            other.document == file.number && other.chunk.lines == passage.chunk.lines
        };
        contender.cosine = contender
            .cosine
            .or_else(|| Some(all.iter().find(own)?.cosine));
        let nearness =
            (contender.cosine.unwrap_or(median) - median) / (closest - median).max(f32::EPSILON);
        contender.score = (nearness.max(0.0) + WORD_WEIGHT * passage.score()) * file.factor;
    }
    contenders.sort_by(|a, b| b.score.total_cmp(&a.score));
    let mut kept: Vec<Contender> = Vec::new();
    for next in contenders.into_iter().filter(|next| next.score > 0.0) {
        let overlaps = |other: &Contender| {
            other.file.number == next.file.number
                && other.passage.chunk.overlaps(&next.passage.chunk)
        };
        if !kept.iter().any(overlaps) {
            kept.push(next);
        }
    }
    kept
}

fn place(search: &Search, contender: &Contender) -> RankedPlace {
    let (file, chunk) = (contender.file, &contender.passage.chunk);
    let facts = facts_of(search.codebase, file.document.file);
    let definition = facts.as_deref().zip(chunk.definition);
    let header = definition.map(|(facts, id)| facts[id].position.line);
    let snippet = snippet(
        &file.reading,
        &chunk.lines,
        header.filter(|line| chunk.range.contains(line)),
    );
    let name = |(facts, id): (&FileFacts, _)| facts.qualified_name(id);
    let evidence = Evidence::new(Section::Match, file.document.file.path.clone())
        .with_line(snippet.line)
        .with_range(snippet.line.min(*chunk.range.start()), *chunk.range.end())
        .with_symbol(definition.map(name).unwrap_or_default())
        .with_text(snippet.text)
        .with_excerpt(snippet.excerpt)
        .with_reasons(reasons(search, contender));
    RankedPlace {
        evidence,
        score: contender.score,
        role: file.document.summary.role,
    }
}

fn reasons(search: &Search, contender: &Contender) -> Vec<String> {
    let passage = &contender.passage;
    let percent = |share: f32| (share * 100.0).round();
    let mut reasons = Vec::from_iter(
        contender
            .cosine
            .map(|cosine| format!("cosine {cosine:.2} to the question")),
    );
    if passage.coverage > 0.0 {
        let words = search.labels(&passage.concepts, 8);
        reasons.push(format!(
            "holds {}% of the question ({words})",
            percent(passage.coverage)
        ));
    }
    if passage.phrases > 0.0 {
        reasons.push(format!("{}% of its phrases", percent(passage.phrases)));
    }
    if passage.name > 0.0 {
        reasons.push(format!(
            "{}% of the symbol's name was asked for",
            percent(passage.name)
        ));
    }
    let of_file = contender.file.signals.explain();
    if !of_file.is_empty() {
        reasons.push(format!("file: {}", of_file.join(", ")));
    }
    reasons
}
