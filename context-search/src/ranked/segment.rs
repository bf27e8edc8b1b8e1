//! An inverted index of a few neighbouring files, as one block of bytes.

use std::io::{self, Read};

use context_core::Snapshot;
use context_core::internal::{
    FileEntry, Interrupt, Role, decode_text, is_binary, looks_generated, path, runs,
};
use serde::{Deserialize, Serialize};

use super::lines::defined_name;
use super::terms::{Term, TermId, Vocabulary, identifiers};

/// How much of a file of code is read. What is longer is nearly always a table or a tool's output.
pub(super) const MAX_CODE_BYTES: u64 = 1 << 20;
/// How much of any other file is read.
const MAX_OTHER_BYTES: u64 = 128 << 10;
/// A file whose lines are longer than this on average was minified.
const MAX_MEAN_LINE: usize = 400;

/// The start of a file's text, as much as ranking looks at. A binary file has none.
/// The error is a sentence for an answer's notes.
pub(super) fn read_start(snapshot: &Snapshot, file: &FileEntry) -> Result<String, String> {
    let bytes = read_bounded(snapshot, file);
    let bytes = bytes.map_err(|error| format!("Cannot read {}: {error}.", file.path))?;
    let text = decode_text(bytes);
    Ok(if is_binary(&text) {
        String::new()
    } else {
        text
    })
}

fn read_bounded(snapshot: &Snapshot, file: &FileEntry) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(file.size.min(MAX_OTHER_BYTES) as usize + 1);
    let mut content = snapshot.open(file)?.take(MAX_OTHER_BYTES);
    content.read_to_end(&mut bytes)?;
    if content.limit() == 0 {
        let role = role_of(&file.path, &String::from_utf8_lossy(&bytes));
        if matches!(role, Role::Source | Role::Test) {
            content.set_limit(MAX_CODE_BYTES - MAX_OTHER_BYTES);
            content.read_to_end(&mut bytes)?;
        }
    }
    Ok(bytes)
}

/// What ranking knows of a file beside its terms.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Summary {
    /// The number of terms in its text.
    pub length: u32,
    /// From its path and its look.
    pub role: Role,
}

/// Where one term stands in one file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Occurrence(u32);

impl Occurrence {
    const IN_FOLDER: u32 = 1;
    const IN_FILE_NAME: u32 = 1 << 1;
    const IN_DEFINED_NAME: u32 = 1 << 2;
    const IS_DEFINED_NAME: u32 = 1 << 3;
    const ONCE: u32 = 1 << 4;

    /// How often the text has it.
    pub fn count(self) -> u32 {
        self.0 / Self::ONCE
    }

    pub fn is_in_folder(self) -> bool {
        self.0 & Self::IN_FOLDER != 0
    }

    pub fn is_in_file_name(self) -> bool {
        self.0 & Self::IN_FILE_NAME != 0
    }

    /// Whether it is a word of a name that the file defines.
    pub fn is_in_defined_name(self) -> bool {
        self.0 & Self::IN_DEFINED_NAME != 0
    }

    /// Whether it is the whole of a name that the file defines.
    pub fn is_defined_name(self) -> bool {
        self.0 & Self::IS_DEFINED_NAME != 0
    }
}

/// A view of a segment's bytes, which a search reads in place.
#[derive(Serialize, Deserialize)]
pub(super) struct Segment<'a> {
    /// One for each file, in order.
    pub summaries: Vec<Summary>,
    /// For each term, ascending: the term, then where its postings end. Both are 32 bits.
    dictionary: &'a [u8],
    /// For each term and file that holds it: the file's number, then its [`Occurrence`].
    postings: &'a [u8],
}

impl<'a> Segment<'a> {
    pub fn from_bytes(bytes: &'a [u8]) -> Option<Self> {
        postcard::from_bytes(bytes).ok()
    }

    /// The files that hold a term, by their number in the segment.
    pub fn postings(&self, term: Term) -> impl Iterator<Item = (u32, Occurrence)> + 'a {
        let mut rest = self.postings_of(term).unwrap_or_default();
        std::iter::from_fn(move || {
            let ((file, occurrence), after) = postcard::take_from_bytes(rest).ok()?;
            rest = after;
            Some((file, Occurrence(occurrence)))
        })
    }

    fn postings_of(&self, term: Term) -> Option<&'a [u8]> {
        let entries = self.dictionary.as_chunks::<4>().0.as_chunks::<2>().0;
        let index = entries
            .binary_search_by_key(&term.0, |[term, _]| u32::from_le_bytes(*term))
            .ok()?;
        let end_of = |index: usize| u32::from_le_bytes(entries[index][1]) as usize;
        let start = index.checked_sub(1).map_or(0, end_of);
        self.postings.get(start..end_of(index))
    }
}

/// Reads the files and indexes them. One that cannot be read counts as empty. Gives `None` if it is
/// interrupted.
pub(super) fn build(
    snapshot: &Snapshot,
    files: &[&FileEntry],
    interrupt: &Interrupt,
) -> Option<runs::Summary> {
    let mut builder = Builder::default();
    let mut unread = Vec::new();
    for file in files {
        if interrupt.should_stop() {
            return None;
        }
        let text = read_start(snapshot, file).unwrap_or_else(|gap| {
            unread.push(gap);
            String::new()
        });
        builder.add(&file.path, &text);
    }
    let bytes = builder.finish()?;
    Some(runs::Summary {
        bytes,
        gaps: unread,
    })
}

#[derive(Default)]
struct Builder {
    vocabulary: Vocabulary,
    current: Tally,
    summaries: Vec<Summary>,
    /// A term and a file's number, as one sortable key, with the occurrence.
    postings: Vec<(u64, Occurrence)>,
}

/// The occurrences in the file being read.
#[derive(Default)]
struct Tally {
    by_term: Vec<Occurrence>,
    present: Vec<TermId>,
}

impl Tally {
    fn bits(&mut self, id: TermId) -> &mut u32 {
        if id as usize >= self.by_term.len() {
            self.by_term.resize(id as usize + 1, Occurrence::default());
        }
        let bits = &mut self.by_term[id as usize].0;
        if *bits == 0 {
            self.present.push(id);
        }
        bits
    }
}

impl Builder {
    fn add(&mut self, file: &str, text: &str) {
        let role = role_of(file, text);
        let mut length = 0;
        for (_, identifier) in identifiers(text) {
            for &id in self.vocabulary.parts(identifier).all {
                *self.current.bits(id) += Occurrence::ONCE;
                length += 1;
            }
        }
        if !matches!(role, Role::Data | Role::Docs) {
            for name in text.lines().filter_map(defined_name) {
                self.mark(name, Occurrence::IN_DEFINED_NAME);
                if let Some(whole) = self.vocabulary.parts(name).whole() {
                    *self.current.bits(whole) |= Occurrence::IS_DEFINED_NAME;
                }
            }
        }
        if !text.is_empty() {
            self.mark(path::parent(file), Occurrence::IN_FOLDER);
            self.mark(known_name(file), Occurrence::IN_FILE_NAME);
        }
        let number = self.summaries.len() as u64;
        for id in self.current.present.drain(..) {
            let term = self.vocabulary.terms()[id as usize];
            let occurrence = std::mem::take(&mut self.current.by_term[id as usize]);
            self.postings
                .push((u64::from(term.0) << 32 | number, occurrence));
        }
        self.summaries.push(Summary { length, role });
    }

    fn mark(&mut self, text: &str, flag: u32) {
        for (_, identifier) in identifiers(&text.replace('-', "_")) {
            for &id in self.vocabulary.parts(identifier).all {
                *self.current.bits(id) |= flag;
            }
        }
    }

    fn finish(mut self) -> Option<Vec<u8>> {
        self.postings.sort_unstable_by_key(|(key, _)| *key);
        let (mut dictionary, mut postings) = (Vec::new(), Vec::new());
        for of_term in self.postings.chunk_by(|a, b| a.0 >> 32 == b.0 >> 32) {
            for (key, occurrence) in of_term {
                postings = postcard::to_extend(&(*key as u32, occurrence.0), postings).ok()?;
            }
            dictionary.extend(((of_term[0].0 >> 32) as u32).to_le_bytes());
            dictionary.extend((postings.len() as u32).to_le_bytes());
        }
        let segment = Segment {
            summaries: self.summaries,
            dictionary: &dictionary,
            postings: &postings,
        };
        postcard::to_stdvec(&segment).ok()
    }
}

/// The name that people know a file by: its stem, or for an `index` file its folder's name.
pub(super) fn known_name(file: &str) -> &str {
    match path::stem(file) {
        stem if crate::paths::is_named_by_folder(stem) && file.contains('/') => {
            path::name(path::parent(file).trim_end_matches("/src"))
        }
        stem => stem,
    }
}

fn role_of(file: &str, text: &str) -> Role {
    let lines = memchr::memchr_iter(b'\n', text.as_bytes()).count() + 1;
    let is_minified = text.len() > 4096 && text.len() / lines > MAX_MEAN_LINE;
    // Such as the registers of a chip. Nobody writes thousands of macros and nothing else by hand.
    let is_table = || {
        let macros = text.lines().filter(|line| line.starts_with("#define"));
        text.len() as u64 >= MAX_OTHER_BYTES && macros.count() * 2 > lines
    };
    match Role::of(file) {
        Role::Source | Role::Data if is_minified || is_table() || looks_generated(text) => {
            Role::Generated
        }
        role => role,
    }
}
