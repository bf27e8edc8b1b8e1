//! Text to terms: identifiers are split into words, and words are reduced to their stems.

use std::hash::BuildHasher;
use std::ops::Range;

use context_core::internal::{english, split_words};
use foldhash::HashMap;

/// Longer runs of letters are hashes or encoded data.
const MAX_IDENTIFIER: usize = 80;

/// A hash of a stem. Two stems of one repository rarely share one, and then only blur a score.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Term(pub u32);

impl Term {
    /// The term of one word, in any case and inflection.
    pub fn of_word(word: &str) -> Self {
        Self::hash(english::stem(word).bytes())
    }

    /// The term of an identifier as a whole, the same for `getUserId` and `get_user_id`.
    pub fn of_whole(words: &[&str]) -> Self {
        match words {
            // Prose runs two words together, so `QuerySet` must meet "querysets".
            [_] | [_, _] => Self::of_word(&words.concat()),
            _ => {
                let bytes = words.iter().flat_map(|word| word.bytes());
                Self::hash(bytes.map(|byte| byte.to_ascii_lowercase()))
            }
        }
    }

    /// FNV-1a, because stored terms must hash alike in every process.
    fn hash(bytes: impl Iterator<Item = u8>) -> Self {
        Self(bytes.fold(0x811c_9dc5, |hash, byte| {
            (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193)
        }))
    }
}

/// The runs of letters, digits and underscores in a text. Any character beyond ASCII counts as a
/// letter here, which keeps the loop on bytes; [`words_of`] sorts them out.
pub(super) fn identifiers(text: &str) -> impl Iterator<Item = (usize, &str)> {
    const IS_LETTER: [bool; 256] = {
        let mut table = [true; 256];
        let mut byte = 0_u8;
        while byte < 128 {
            table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
            byte += 1;
        }
        table
    };
    let is_letter = |byte: &u8| IS_LETTER[usize::from(*byte)];
    let bytes = text.as_bytes();
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end + bytes[end..].iter().position(is_letter)?;
        let length = bytes[start..].iter().position(|byte| !is_letter(byte));
        end = length.map_or(bytes.len(), |length| start + length);
        Some((start, &text[start..end]))
    })
}

/// The words of an identifier. A script without spaces gives each pair of characters.
pub(super) fn words_of(identifier: &str) -> Vec<&str> {
    let is_unspaced = |character: char| matches!(character, '\u{3040}'..='\u{9fff}');
    let mut words = Vec::new();
    for word in split_words(identifier) {
        if word.chars().filter(|c| is_unspaced(*c)).nth(2).is_some() {
            let starts = word.char_indices().map(|(index, _)| index);
            let ends = starts.clone().chain([word.len()]).skip(2);
            words.extend(starts.zip(ends).map(|(start, end)| &word[start..end]));
        } else if word.len() <= MAX_IDENTIFIER {
            words.push(word);
        }
    }
    words
}

/// Whether an identifier can mean something to a reader. Of the numbers only those like 404 can.
pub(super) fn is_meaningful(identifier: &str) -> bool {
    match identifier.as_bytes() {
        [] | [_] => false,
        [b'0', ..] => false,
        [b'1'..=b'9', ..] => (3..=5).contains(&identifier.len()),
        _ => identifier.len() <= MAX_IDENTIFIER || !identifier.is_ascii(),
    }
}

/// A term's number in one [`Vocabulary`]. The numbers have no gaps, so they can index a table.
pub(super) type TermId = u32;

/// The terms of one identifier.
#[derive(Clone, Copy)]
pub(super) struct Parts<'a> {
    /// One for each word, then one for the whole if it has several words.
    pub all: &'a [TermId],
}

impl<'a> Parts<'a> {
    pub fn words(self) -> &'a [TermId] {
        match self.all {
            [words @ .., _] if !words.is_empty() => words,
            single => single,
        }
    }

    pub fn whole(self) -> Option<TermId> {
        self.all.last().copied()
    }
}

/// Remembers the terms of each identifier, since splitting and stemming cost far more than that.
#[derive(Default)]
pub(super) struct Vocabulary {
    /// By a 64-bit hash of the spelling: storing and comparing the letters took a fifth of the time.
    spellings: HashMap<u64, Range<u32>>,
    parts: Vec<TermId>,
    ids: HashMap<Term, TermId>,
    terms: Vec<Term>,
}

impl Vocabulary {
    /// A vocabulary in which the given distinct terms have the first numbers, in order.
    pub fn starting_with(terms: &[Term]) -> Self {
        Self {
            ids: terms.iter().copied().zip(0..).collect(),
            terms: terms.to_vec(),
            ..Self::default()
        }
    }

    /// Every term met so far, by number.
    pub fn terms(&self) -> &[Term] {
        &self.terms
    }

    pub fn parts(&mut self, identifier: &str) -> Parts<'_> {
        let range = match is_meaningful(identifier) {
            true => self.range_of(identifier),
            false => 0..0,
        };
        Parts {
            all: &self.parts[range.start as usize..range.end as usize],
        }
    }

    fn range_of(&mut self, identifier: &str) -> Range<u32> {
        if let Some(range) = self.spellings.get(&spelling_hash(identifier)) {
            return range.clone();
        }
        let words = words_of(identifier);
        let mut ids: Vec<TermId> = words.iter().map(|word| self.word_id(word)).collect();
        if words.len() > 1 {
            ids.push(self.id(Term::of_whole(&words)));
        }
        self.remember(identifier, &ids)
    }

    fn word_id(&mut self, word: &str) -> TermId {
        if let Some(range) = self
            .spellings
            .get(&spelling_hash(word))
            .filter(|range| range.len() == 1)
        {
            return self.parts[range.start as usize];
        }
        let id = self.id(Term::of_word(word));
        self.remember(word, &[id]);
        id
    }

    fn remember(&mut self, spelling: &str, ids: &[TermId]) -> Range<u32> {
        let start = self.parts.len() as u32;
        self.parts.extend(ids);
        let range = start..self.parts.len() as u32;
        self.spellings
            .insert(spelling_hash(spelling), range.clone());
        range
    }

    fn id(&mut self, term: Term) -> TermId {
        *self.ids.entry(term).or_insert_with(|| {
            self.terms.push(term);
            self.terms.len() as TermId - 1
        })
    }
}

fn spelling_hash(spelling: &str) -> u64 {
    foldhash::quality::FixedState::default().hash_one(spelling)
}
