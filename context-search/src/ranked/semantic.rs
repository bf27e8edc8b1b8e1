//! Retrieval by meaning, for questions whose words are not those of the code.

use context_core::internal::{Codebase, FileEntry, Role, parallel_map};
use context_core::{BackendError, Embedder};

use super::chunks::Chunk;
use super::files::Search;
use super::history::History;
use super::literals::Literals;
use super::question::Question;
use super::signals::role_factor;
use super::statistics::Document;
use super::vectors::{Embedded, Vector, Vectors};

/// One question embeds about this many new chunks and no more, so that it ends within seconds.
const MAX_NEW_VECTORS: usize = 1_000;
/// In a larger repository, only the files that have the most of the question's words are compared.
const MAX_FILES: usize = 20_000;
/// Files that are embedded together.
const FILES_A_BATCH: usize = 8;
const MAX_QUESTION_WORDS: usize = 64;

/// How close one chunk is to the question.
pub(super) struct Likeness {
    /// The file's number among the corpus's documents.
    pub document: usize,
    pub chunk: Chunk,
    pub cosine: f32,
}

/// Every chunk of source that has a vector, closest first, and the number of files that have none
/// yet. `gaps` gets what else was left out.
pub(super) fn likenesses(
    search: &Search,
    embedder: &dyn Embedder,
    gaps: &mut Vec<String>,
) -> (Vec<Likeness>, usize) {
    let mut found = Vec::new();
    let unembedded = compare(search, embedder, &mut found, gaps).unwrap_or_else(|error| {
        gaps.push(format!("The search by meaning failed: {error}."));
        0
    });
    found.sort_by(|a, b| {
        b.cosine
            .total_cmp(&a.cosine)
            .then(a.document.cmp(&b.document))
    });
    (found, unembedded)
}

/// Gives the number of files that were left without vectors.
fn compare(
    search: &Search,
    embedder: &dyn Embedder,
    found: &mut Vec<Likeness>,
    gaps: &mut Vec<String>,
) -> Result<usize, BackendError> {
    let words: Vec<&str> = search
        .question
        .text
        .split_whitespace()
        .take(MAX_QUESTION_WORDS)
        .collect();
    let question = Vector::new(&embedder.embed_question(&words.join(" "))?);
    let likenesses = |document: usize, chunks: Vec<Embedded>| {
        let likeness = |Embedded { chunk, vector, .. }| Likeness {
            document,
            chunk,
            cosine: question.cosine(&vector),
        };
        chunks.into_iter().map(likeness).collect::<Vec<_>>()
    };
    let vectors = Vectors {
        codebase: search.codebase,
        embedder,
    };
    let should_stop = || search.codebase.interrupt().should_stop();
    let file = |number: &usize| search.documents()[*number].file;
    let mut numbers = by_promise(search);
    if numbers.len() > MAX_FILES {
        gaps.push(format!(
            "Only the likeliest {MAX_FILES} files were searched by meaning."
        ));
        numbers.truncate(MAX_FILES);
    }
    let cached = parallel_map(&numbers, |number| {
        let chunks = (!should_stop()).then(|| vectors.cached(file(number)))??;
        Some(likenesses(*number, chunks))
    });
    let uncached = numbers
        .iter()
        .zip(&cached)
        .filter(|(_, cached)| cached.is_none());
    let missing: Vec<usize> = uncached.map(|(number, _)| *number).collect();
    found.extend(cached.into_iter().flatten().flatten());
    let mut made = 0;
    for (index, batch) in missing.chunks(FILES_A_BATCH).enumerate() {
        if made >= MAX_NEW_VECTORS || should_stop() {
            return Ok(missing.len() - index * FILES_A_BATCH);
        }
        let (files, count) = vectors.make(&batch.iter().map(file).collect::<Vec<_>>())?;
        found.extend(
            batch
                .iter()
                .zip(files)
                .flat_map(|(number, chunks)| likenesses(*number, chunks)),
        );
        made += count;
    }
    Ok(0)
}

/// The files to embed, those that have some of the question's words first.
fn by_promise(search: &Search) -> Vec<usize> {
    let mut is_left: Vec<bool> = search.documents().iter().map(is_embedded).collect();
    let all = search.matching().into_iter().chain(0..is_left.len());
    all.filter(|number| std::mem::take(&mut is_left[*number]))
        .collect()
}

/// Only the project's own program is embedded: the rest is much, and seldom the answer.
fn is_embedded(Document { file, summary }: &Document) -> bool {
    summary.length > 0
        && summary.role == Role::Source
        && role_factor(&file.path, summary.role, &[]) >= 1.0
}

/// Embeds every file that a search by meaning would, so that no question has to wait for it.
/// `progress` is told the number of files that are done, and of all.
pub fn embed_all(
    codebase: &dyn Codebase,
    embedder: &dyn Embedder,
    progress: &mut dyn FnMut(usize, usize),
) -> Result<(), BackendError> {
    let search = Search::new(
        codebase,
        Question::new("", &[]),
        &Literals::default(),
        &History::default(),
        0.0,
    );
    let documents = search
        .documents()
        .iter()
        .filter(|document| is_embedded(document));
    let files: Vec<&FileEntry> = documents.map(|document| document.file).collect();
    let vectors = Vectors { codebase, embedder };
    let mut done = 0;
    for batch in files
        .chunks(FILES_A_BATCH)
        .take_while(|_| !codebase.interrupt().should_stop())
    {
        let missing = batch
            .iter()
            .copied()
            .filter(|file| vectors.cached(file).is_none());
        vectors.make(&missing.collect::<Vec<_>>())?;
        done += batch.len();
        progress(done, files.len());
    }
    Ok(())
}
