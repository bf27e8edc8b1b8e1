//! The lines on which each identifier stands in a few files, as one block of bytes.

use context_core::Snapshot;
use context_core::internal::facts::MAX_PARSED_BYTES;
use context_core::internal::runs::Summary;
use context_core::internal::{FileEntry, Interrupt, Language, composed, is_word_character};
use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

/// An identifier, by its hash.
pub(super) type Word = u64;

pub(super) fn word(identifier: &str) -> Word {
    xxh3_64(identifier.as_bytes())
}

/// What was made of one file.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) enum Coverage {
    Indexed(Language),
    /// No parser reads it.
    NotSource,
    /// It is too large, or no plain UTF-8, so a search must say what it holds.
    LeftOut,
}

/// One line that holds a word.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Posting {
    pub file: u32,
    pub line: u32,
    /// The look of this line, or of one before it in the file, allows a definition of the word.
    pub may_define: bool,
}

/// A view of a segment's bytes, which is read in place.
#[derive(Serialize, Deserialize)]
pub(super) struct Segment<'a> {
    /// Ascending, in 64 bits each.
    words: &'a [u8],
    /// Where the postings of each word end, in 32 bits each.
    ends: &'a [u8],
    postings: &'a [u8],
}

impl<'a> Segment<'a> {
    /// The segment, and the bytes of its files' [`Coverage`].
    pub fn from_bytes(bytes: &'a [u8]) -> Option<(Self, &'a [u8])> {
        postcard::take_from_bytes(bytes).ok()
    }

    /// By file and line, ascending. `None` if no file has the word.
    pub fn postings(&self, word: Word) -> Option<impl Iterator<Item = Posting> + use<'a>> {
        let words = self.words.as_chunks().0;
        let index = words
            .binary_search_by_key(&word, |own| u64::from_le_bytes(*own))
            .ok()?;
        let end_of =
            |index: usize| Some(u32::from_le_bytes(*self.ends.as_chunks().0.get(index)?) as usize);
        let start = index.checked_sub(1).map_or(Some(0), end_of)?;
        let mut rest = self.postings.get(start..end_of(index)?)?;
        Some(std::iter::from_fn(move || {
            let (posting, after) = postcard::take_from_bytes(rest).ok()?;
            rest = after;
            Some(posting)
        }))
    }
}

/// Reads the files and indexes them. Gives `None` if it is interrupted.
pub(super) fn build(
    snapshot: &Snapshot,
    files: &[&FileEntry],
    interrupt: &Interrupt,
) -> Option<Summary> {
    let (mut builder, mut bytes) = (Builder::default(), Vec::new());
    let (mut coverage, mut gaps) = (Vec::new(), Vec::new());
    for (number, file) in (0..).zip(files) {
        if interrupt.should_stop() {
            return None;
        }
        let language = snapshot.language(&file.path);
        let Some(language) = language.filter(|own| context_syntax::parses(*own)) else {
            coverage.push(Coverage::NotSource);
            continue;
        };
        bytes.clear();
        let is_read = file.size <= MAX_PARSED_BYTES
            && (snapshot.parts().reader.read_unchanged(file, &mut bytes))
                .map_err(|error| gaps.push(format!("Cannot read {}: {error}.", file.path)))
                .is_ok();
        coverage.push(match str::from_utf8(&bytes) {
            Ok(text) if is_read && !text.contains('\0') => {
                builder.add(
                    number,
                    language,
                    text.strip_prefix('\u{feff}').unwrap_or(text),
                );
                Coverage::Indexed(language)
            }
            _ => Coverage::LeftOut,
        });
    }
    let bytes = postcard::to_extend(&coverage, builder.finish()?).ok()?;
    Some(Summary { bytes, gaps })
}

#[derive(Default)]
struct Builder(HashMap<Word, Vec<Posting>>);

impl Builder {
    fn add(&mut self, file: u32, language: Language, text: &str) {
        for (line, text) in (1..).zip(text.lines()) {
            let text = composed(text);
            for (start, identifier) in identifiers(&text) {
                let postings = self.0.entry(word(identifier)).or_default();
                let last = postings.last().filter(|last| last.file == file).copied();
                let may_define = last.is_some_and(|last| last.may_define)
                    || context_syntax::may_define_at(
                        language,
                        &text,
                        start..start + identifier.len(),
                    );
                postings.pop_if(|last| (last.file, last.line) == (file, line));
                postings.push(Posting {
                    file,
                    line,
                    may_define,
                });
            }
        }
    }

    fn finish(self) -> Option<Vec<u8>> {
        let mut by_word = Vec::from_iter(self.0);
        by_word.sort_unstable_by_key(|(word, _)| *word);
        let (mut words, mut ends, mut postings) = (Vec::new(), Vec::new(), Vec::new());
        for (word, own) in by_word {
            for posting in own {
                postings = postcard::to_extend(&posting, postings).ok()?;
            }
            words.extend(word.to_le_bytes());
            ends.extend((postings.len() as u32).to_le_bytes());
        }
        postcard::to_stdvec(&Segment {
            words: &words,
            ends: &ends,
            postings: &postings,
        })
        .ok()
    }
}

/// The runs of word characters, each with its offset.
pub(super) fn identifiers(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end + text[end..].find(is_word_character)?;
        let length = text[start..].find(|character| !is_word_character(character));
        end = length.map_or(text.len(), |length| start + length);
        Some((start, &text[start..end]))
    })
}
