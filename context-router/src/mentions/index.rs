//! The word index: for each identifier of the source, the lines that hold it.
//!
//! It gives what a scan would, and opens no file to find an identifier.

use std::collections::BTreeMap;
use std::sync::Arc;

use context_core::internal::runs::{self, Part};
use context_core::internal::{
    Codebase, FileEntry, Key, Language, Mention, composed, contains_word, is_word_character,
    parallel_map, path,
};

use super::ByWord;
use super::segment::{self, Coverage, Segment, Word};
use crate::query_context::{QueryContext, may_be_parsed};

/// A query loads all of the index. Past this much source, the text index is the quicker way.
const MAX_SOURCE_BYTES: u64 = 256 << 20;
const RUN_BYTES: u64 = 2 << 20;

pub(crate) struct WordIndex {
    parts: Vec<IndexedPart>,
    /// The source files that have to be scanned.
    pub(super) left_out: Vec<Arc<str>>,
}

struct IndexedPart {
    bytes: Vec<u8>,
    /// By their numbers in the segment. `None` for one that it does not stand for.
    files: Vec<Option<(Arc<str>, Language)>>,
}

/// Whether the index can find a word, which may be a phrase such as `user.created`.
pub(super) fn can_find(word: &str) -> bool {
    word.contains(is_word_character) && !word.contains(char::is_control)
}

/// Whether some query has built the index, so that loading it is cheap.
pub(super) fn was_built(codebase: &dyn Codebase) -> bool {
    codebase.store().get(marker(codebase)).is_some()
}

fn marker(codebase: &dyn Codebase) -> Key {
    Key::of(&("word index", codebase.checkout()))
}

impl WordIndex {
    /// `None` if the source is too large, or the query is interrupted.
    pub(super) fn load(codebase: &dyn Codebase) -> Option<Self> {
        let snapshot = codebase.snapshot();
        let files = Vec::from_iter(snapshot.files().filter(|file| may_be_parsed(&file.path)));
        if files.iter().map(|file| file.size).sum::<u64>() > MAX_SOURCE_BYTES {
            return None;
        }
        let build = |files: &[&FileEntry]| segment::build(snapshot, files, codebase.interrupt());
        let runs = runs::cut(&files, RUN_BYTES);
        let parts = parallel_map(&runs, |run| runs::parts(codebase, "words", run, &build));
        let mut index = Self {
            parts: Vec::new(),
            left_out: Vec::new(),
        };
        for (run, parts) in runs.iter().zip(parts) {
            for part in parts? {
                index.add(run, part)?;
            }
        }
        if !was_built(codebase) {
            codebase.store().put(marker(codebase), &[]);
        }
        Some(index)
    }

    fn add(&mut self, run: &[&FileEntry], part: Part) -> Option<()> {
        let (_, coverage) = Segment::from_bytes(&part.summary.bytes)?;
        let coverage: Vec<Coverage> = postcard::from_bytes(coverage).ok()?;
        let mut files = Vec::new();
        for (place, coverage) in part.places.into_iter().zip(coverage) {
            let path = place.map(|index| run[index].path.clone());
            files.push(match coverage {
                Coverage::Indexed(language) => path.map(|path| (path, language)),
                Coverage::NotSource => None,
                Coverage::LeftOut => {
                    self.left_out.extend(path);
                    None
                }
            });
        }
        self.parts.push(IndexedPart {
            bytes: part.summary.bytes,
            files,
        });
        Some(())
    }

    /// The mentions in every file that is not left out.
    pub(super) fn find(&self, cx: &QueryContext<'_>, words: &[&str]) -> ByWord {
        let mut found = Vec::from_iter(words.iter().map(|word| self.with_identifiers_of(word)));
        // A phrase's lines hold its identifiers, but only their text shows whether in that form.
        let mut to_check = BTreeMap::<_, Vec<_>>::new();
        for (word, mentions) in words.iter().zip(&mut found) {
            if !word.chars().all(is_word_character) {
                for mention in mentions {
                    to_check
                        .entry(mention.path.clone())
                        .or_default()
                        .push((word, mention));
                }
            }
        }
        for (file, mentions) in to_check {
            let text = cx.text(&file).unwrap_or_default();
            let lines = Vec::from_iter(text.lines());
            for (word, mention) in mentions {
                mention.may_define = true;
                mention.lines.retain(|number| {
                    let line = lines.get(*number as usize - 1);
                    line.is_some_and(|line| contains_word(&composed(line), word))
                });
            }
        }
        for mentions in &mut found {
            mentions.retain(|mention| !mention.lines.is_empty());
        }
        words
            .iter()
            .map(|word| (*word).to_owned())
            .zip(found)
            .collect()
    }

    /// The lines that hold all the identifiers of a text, in the snapshot's order.
    fn with_identifiers_of(&self, text: &str) -> Vec<Mention> {
        let words = Vec::from_iter(segment::identifiers(text).map(|(_, own)| segment::word(own)));
        let in_parts = self.parts.iter().filter_map(|part| part.with_all(&words));
        let mut mentions = Vec::from_iter(in_parts.flatten());
        mentions.sort_by(|a, b| path::in_listing_order(&a.path, &b.path));
        mentions
    }
}

impl IndexedPart {
    fn with_all(&self, words: &[Word]) -> Option<Vec<Mention>> {
        let (segment, _) = Segment::from_bytes(&self.bytes)?;
        let mut lists: Vec<_> = words
            .iter()
            .map(|word| segment.postings(*word))
            .collect::<Option<_>>()?;
        let mut postings = Vec::from_iter(lists.pop()?);
        for list in lists {
            let mut places = list.map(|other| (other.file, other.line)).peekable();
            postings.retain(|own| {
                while places
                    .next_if(|other| *other < (own.file, own.line))
                    .is_some()
                {}
                places.peek() == Some(&(own.file, own.line))
            });
        }
        let mention = |in_file: &[segment::Posting]| {
            let (path, language) = self.files.get(in_file[0].file as usize)?.clone()?;
            Some(Mention {
                word: 0,
                path,
                language,
                lines: in_file.iter().map(|posting| posting.line).collect(),
                may_define: in_file.iter().any(|posting| posting.may_define),
            })
        };
        Some(
            postings
                .chunk_by(|a, b| a.file == b.file)
                .filter_map(mention)
                .collect(),
        )
    }
}
