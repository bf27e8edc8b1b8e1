//! One file, read closely: where the question's words stand in it, line by line.

use std::ops::RangeInclusive;

use foldhash::HashSet;

use super::lines::{Field, Lexer, defined_name, field_after};
use super::question::{Pair, Question};
use super::terms::{TermId, Vocabulary, identifiers};

/// Two words this close, or closer, are neighbours.
const NEIGHBOUR_DISTANCE: u32 = 2;
/// Only the start of a longer line is read.
pub(super) const MAX_LINE_BYTES: usize = 1000;

/// One occurrence of a concept.
#[derive(Clone, Copy, Debug)]
pub(super) struct Hit {
    /// 0 for a word of the path, or of a name that the parser gave.
    pub line: u32,
    pub concept: u32,
    /// What a match of the form that was found is worth: its rarity, weight and share.
    pub worth: f32,
    pub field: Field,
}

/// What one file has of a question.
pub(super) struct Reading {
    pub text: String,
    /// In order.
    hits: Vec<Hit>,
    /// Each pair of the question that stands together here too, with its line. In order.
    pairs: Vec<(u32, Pair)>,
    /// The number of words up to the end of each line, starting with 0 for none.
    words_until: Vec<u32>,
}

impl Reading {
    pub fn line_count(&self) -> u32 {
        self.words_until.len() as u32 - 1
    }

    pub fn words_in(&self, lines: &RangeInclusive<u32>) -> u32 {
        let until = |line: u32| self.words_until[line.min(self.line_count()) as usize];
        until(*lines.end()).saturating_sub(until(lines.start().saturating_sub(1)))
    }

    pub fn hits_in(&self, lines: &RangeInclusive<u32>) -> &[Hit] {
        let start = self.hits.partition_point(|hit| hit.line < *lines.start());
        let length = self.hits[start..].partition_point(|hit| hit.line <= *lines.end());
        &self.hits[start..start + length]
    }

    /// The distinct pairs in some lines.
    pub fn pairs_in(&self, lines: &RangeInclusive<u32>) -> Vec<Pair> {
        let start = self.pairs.partition_point(|(line, _)| line < lines.start());
        let within = self.pairs[start..]
            .iter()
            .take_while(|(line, _)| line <= lines.end());
        let mut pairs: Vec<Pair> = within.map(|(_, pair)| *pair).collect();
        pairs.sort_unstable();
        pairs.dedup();
        pairs
    }

    /// The file's best passage of a fixed length, as its score.
    pub fn best_window(&self, height: u32) -> f32 {
        let starts = (1..=self.line_count()).step_by(height as usize / 2);
        let score = |start: u32| {
            let hits = self.hits_in(&(start..=start + height - 1));
            let worths = worth_by_concept(hits.iter(), 1.0, |hit| {
                f32::from(hit.field != Field::Import)
            });
            worths.iter().map(|(_, worth)| worth).sum::<f32>()
        };
        starts.map(score).fold(0.0, f32::max)
    }
}

/// What some hits are worth, concept by concept. A concept's further hits add less and less, the
/// sooner so the lower `damping` is.
pub(super) fn worth_by_concept<'a>(
    hits: impl Iterator<Item = &'a Hit>,
    damping: f32,
    weight: impl Fn(&Hit) -> f32,
) -> Vec<(u32, f32)> {
    let mut hits: Vec<&Hit> = hits.collect();
    hits.sort_unstable_by(|a, b| a.concept.cmp(&b.concept).then(a.worth.total_cmp(&b.worth)));
    let of_form = |hits: &[&Hit]| {
        let count: f32 = hits.iter().map(|hit| weight(hit)).sum();
        hits[0].worth * count / (count + damping)
    };
    let of_concept = |hits: &[&Hit]| {
        let forms = hits.chunk_by(|a, b| a.worth == b.worth).map(of_form);
        (hits[0].concept, forms.fold(0.0, f32::max))
    };
    let concepts = hits.chunk_by(|a, b| a.concept == b.concept);
    concepts.map(of_concept).collect()
}

/// Reads files for one question.
pub(super) struct Reader<'a> {
    question: &'a Question<'a>,
    worths: &'a [f32],
    pairs: HashSet<Pair>,
}

impl<'a> Reader<'a> {
    /// `worths` says what a match of each of the question's terms is worth.
    pub fn new(question: &'a Question, worths: &'a [f32]) -> Self {
        let pairs = question.pairs.iter().copied().collect();
        Self {
            question,
            worths,
            pairs,
        }
    }

    /// A vocabulary for [`read`](Self::read). It pays to share one among several files.
    pub fn vocabulary(&self) -> Vocabulary {
        Vocabulary::starting_with(&self.question.terms)
    }

    pub fn read(&self, text: String, vocabulary: &mut Vocabulary) -> Reading {
        let (mut hits, mut pairs, mut words_until) = (Vec::new(), Vec::new(), vec![0]);
        let (mut lexer, mut found, mut words) = (Lexer::default(), Vec::new(), 0);
        for (line, text) in (1..).zip(text.lines()) {
            let text = &text[..text.floor_char_boundary(MAX_LINE_BYTES)];
            let field_of_line = lexer.field_of_line(text);
            words += self.find_terms(text, vocabulary, &mut found);
            words_until.push(words);
            let name = found.first().and_then(|_| defined_name(text));
            hits.extend(found.iter().map(|word| Hit {
                line,
                concept: word.concept,
                worth: self.worths[word.term as usize],
                field: field_of_line.unwrap_or_else(|| match name {
                    Some(name) if text[word.offset..].starts_with(name) => Field::Name,
                    _ => field_after(&text[..word.offset]),
                }),
            }));
            if field_of_line != Some(Field::Import) {
                pairs.extend(self.pairs_among(&found).map(|pair| (line, pair)));
            }
        }
        Reading {
            text,
            hits,
            pairs,
            words_until,
        }
    }

    /// Fills `found` with the question's terms in a line, and counts the line's words.
    fn find_terms(&self, line: &str, vocabulary: &mut Vocabulary, found: &mut Vec<Word>) -> u32 {
        found.clear();
        let mut words = 0;
        for (offset, identifier) in identifiers(line) {
            let parts = vocabulary.parts(identifier);
            for (position, &term) in (words..).zip(parts.all) {
                if let Some(&concept) = self.question.concept_of.get(term as usize) {
                    found.push(Word {
                        offset,
                        position,
                        term,
                        concept,
                    });
                }
            }
            words += parts.words().len() as u32;
        }
        words
    }

    fn pairs_among(&self, found: &[Word]) -> impl Iterator<Item = Pair> {
        let with_earlier = |(index, word): (usize, &Word)| {
            let (position, concept) = (word.position, word.concept);
            let earlier = found[..index].iter().rev();
            earlier
                .take_while(move |other| other.position + NEIGHBOUR_DISTANCE >= position)
                .map(move |other| (concept.min(other.concept), concept.max(other.concept)))
        };
        let pairs = found.iter().enumerate().flat_map(with_earlier);
        pairs.filter(|pair| self.pairs.contains(pair))
    }
}

/// One of the question's terms in a line.
struct Word {
    /// Where its identifier starts, in bytes.
    offset: usize,
    /// How many words come before it.
    position: u32,
    term: TermId,
    concept: u32,
}
