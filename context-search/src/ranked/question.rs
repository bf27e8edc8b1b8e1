//! A question or a task, read as weighted concepts.

use context_core::internal::Role;
use context_core::internal::english;
use foldhash::HashMap;

use super::lexicon::Lexicon;
use super::prose;
use super::terms::{Term, TermId, identifiers, is_meaningful, words_of};

/// The weightiest concepts are kept, which bounds the time and memory of a search.
const MAX_CONCEPTS: usize = 300;
/// A text with more concepts is varied enough without synonyms.
const MAX_CONCEPTS_WITH_SYNONYMS: usize = 14;
/// How much more a word of the first line counts.
const TITLE_WEIGHT: f32 = 2.5;
/// What is left of a word that mostly frames a question, such as "handle" or "fix".
const FRAMING_WEIGHT: f32 = 0.3;
/// A report comes to its point early: a word that stands this many bytes into it counts half.
const HALF_WEIGHT_BYTES: f32 = 1200.0;
/// How soon repeating a word stops adding to its weight.
const REPETITION_DAMPING: f32 = 2.0;
/// The shares of a full match that a synonym and a relative, such as `parser` of "parse", earn.
const SYNONYM_SHARE: f32 = 0.5;
const RELATIVE_SHARE: f32 = 0.7;

/// Two concepts that are neighbours in the question, lower number first.
pub(super) type Pair = (u32, u32);

/// One word or identifier of a question, with the terms that count as it.
pub(super) struct Concept {
    /// As first written.
    pub label: String,
    pub weight: f32,
    /// It stands in the first line.
    pub is_in_title: bool,
    /// The caller guessed it, so its absence from the code says nothing.
    pub is_guess: bool,
    /// It was written as only code is: `get_user`, `getUser`, `save()` or between backticks.
    pub is_code: bool,
    /// Its own term first. Each has the share of a full match that it earns.
    pub forms: Vec<(TermId, f32)>,
}

/// What a text asks for.
pub(super) struct Question<'a> {
    pub text: &'a str,
    pub concepts: Vec<Concept>,
    /// Every concept's forms. The first are the concepts' own terms, in the same order.
    pub terms: Vec<Term>,
    /// For each term, the concept that it is a form of.
    pub concept_of: Vec<u32>,
    /// Sorted.
    pub pairs: Vec<Pair>,
    /// The roles that the question asks for by name.
    pub wanted_roles: Vec<Role>,
}

impl<'a> Question<'a> {
    /// A question or a report, with the words that its author guesses the code uses.
    pub fn new(text: &'a str, guesses: &[String]) -> Self {
        Self::with_title(text, guesses, prose::MAX_TITLE_BYTES)
    }

    /// The same for a request that opens with a paragraph, and has no title.
    pub fn of_task(text: &'a str, guesses: &[String]) -> Self {
        Self::with_title(text, guesses, prose::MAX_TASK_TITLE_BYTES)
    }

    fn with_title(text: &'a str, guesses: &[String], title_bytes: usize) -> Self {
        let lexicon = Lexicon::new();
        let prose = prose::without_comments(text);
        let (title, body) = prose::split_title(&prose, title_bytes);
        let mut tally = Tally::new(&lexicon);
        tally.add_line(title, 1.0);
        let own_concepts = tally.concepts.len();
        for guess in guesses {
            tally.add_line(guess, 1.0);
        }
        tally.end_title(own_concepts);
        let mut offset = 0.0;
        for line in body.lines() {
            let earliness = HALF_WEIGHT_BYTES / (HALF_WEIGHT_BYTES + offset);
            tally.add_line(line, prose::emphasis(line) * earliness);
            offset += line.trim().len() as f32;
        }
        let mut question = tally.into_question(text);
        question.wanted_roles = prose::wanted_roles(title);
        question.add_joined_forms(&lexicon, title);
        question.add_related_forms(&lexicon);
        question
    }

    /// A term's number and its concept, if it was asked for.
    pub fn find(&self, term: Term) -> Option<(TermId, u32)> {
        let index = self.terms.iter().position(|other| *other == term)?;
        Some((index as TermId, self.concept_of[index]))
    }

    /// "time zone" is also `timezone`, and "logs in" is also `login`.
    fn add_joined_forms(&mut self, lexicon: &Lexicon, title: &str) {
        let words: Vec<&str> = identifiers(title).map(|(_, word)| word).collect();
        for &[first, second] in words.array_windows() {
            let Some((_, concept)) = self.find(Term::of_word(first)) else {
                continue;
            };
            self.add_form(concept, Term::of_whole(&[first, second]), 1.0);
            if matches!(second, "in" | "out" | "up" | "down" | "off") {
                let joined = Term::of_whole(&[&root_of_verb(first), second]);
                self.add_form(concept, joined, 1.0);
                for synonym in lexicon.synonyms(joined) {
                    self.add_form(concept, synonym, RELATIVE_SHARE);
                }
            }
        }
    }

    fn add_related_forms(&mut self, lexicon: &Lexicon) {
        let wants_synonyms = self.concepts.len() <= MAX_CONCEPTS_WITH_SYNONYMS;
        for number in 0..self.concepts.len() {
            if !self.concepts[number].is_in_title {
                continue;
            }
            for word in english::relatives(&self.concepts[number].label) {
                let term = Term::of_word(&word);
                self.add_form(number as u32, term, RELATIVE_SHARE);
            }
            for term in lexicon
                .synonyms(self.terms[number])
                .filter(|_| wants_synonyms)
            {
                self.add_form(number as u32, term, SYNONYM_SHARE);
            }
        }
    }

    fn add_form(&mut self, concept: u32, term: Term, share: f32) {
        // A term that was asked for in its own right must not count twice.
        if !self.terms.contains(&term) {
            let id = self.terms.len() as TermId;
            self.concepts[concept as usize].forms.push((id, share));
            self.terms.push(term);
            self.concept_of.push(concept);
        }
    }
}

/// `log` for "logs", "logged" and "logging".
fn root_of_verb(word: &str) -> String {
    let mut roots = ["ing", "ed", "s"]
        .into_iter()
        .filter_map(|end| word.strip_suffix(end));
    let mut letters: Vec<char> = roots.next().unwrap_or(word).chars().collect();
    if matches!(letters[..], [.., 'g', 'g'] | [.., 't', 't']) {
        letters.pop();
    }
    letters.into_iter().collect()
}

/// Counts the concepts of a text.
struct Tally<'a> {
    lexicon: &'a Lexicon,
    /// In order of appearance. Until the end, a concept's weight is its count.
    concepts: Vec<(Term, Concept)>,
    positions: HashMap<Term, usize>,
    pairs: Vec<(Term, Term)>,
}

impl<'a> Tally<'a> {
    fn new(lexicon: &'a Lexicon) -> Self {
        Self {
            lexicon,
            concepts: Vec::new(),
            positions: HashMap::default(),
            pairs: Vec::new(),
        }
    }

    fn add_line(&mut self, line: &str, emphasis: f32) {
        let line = prose::without_links(line);
        let mut previous = None;
        for (start, identifier) in identifiers(&line).filter(|(_, word)| is_meaningful(word)) {
            let words = words_of(identifier);
            let (before, after) = (&line[..start], &line[start + identifier.len()..]);
            let is_code = words.len() == 1 && prose::is_code(before, identifier, after);
            for word in words.iter().filter(|word| !self.lexicon.is_stop_word(word)) {
                let term = Term::of_word(word);
                self.add(term, word, emphasis).is_code |= is_code;
                self.pairs
                    .extend(previous.replace(term).map(|previous| (previous, term)));
            }
            if words.len() > 1 && identifier.is_ascii() {
                self.add(Term::of_whole(&words), identifier, emphasis)
                    .is_code = true;
            }
        }
    }

    fn add(&mut self, term: Term, label: &str, emphasis: f32) -> &mut Concept {
        let position = *self.positions.entry(term).or_insert_with(|| {
            let concept = Concept {
                label: label.to_owned(),
                weight: 0.0,
                is_in_title: false,
                is_guess: false,
                is_code: false,
                forms: Vec::new(),
            };
            self.concepts.push((term, concept));
            self.concepts.len() - 1
        });
        let concept = &mut self.concepts[position].1;
        concept.weight += emphasis;
        concept
    }

    /// The concepts after the first `own` come from guesses alone.
    fn end_title(&mut self, own: usize) {
        for (index, (_, concept)) in self.concepts.iter_mut().enumerate() {
            concept.is_in_title = true;
            concept.is_guess = index >= own;
        }
    }

    fn weigh(&mut self) {
        for (term, concept) in &mut self.concepts {
            concept.weight *= (REPETITION_DAMPING + 1.0) / (concept.weight + REPETITION_DAMPING);
            if concept.is_in_title {
                concept.weight *= TITLE_WEIGHT;
            }
            if self.lexicon.is_framing(*term) {
                concept.weight *= FRAMING_WEIGHT;
            }
        }
        if self.concepts.len() > MAX_CONCEPTS {
            self.concepts
                .sort_by(|a, b| b.1.weight.total_cmp(&a.1.weight));
            self.concepts.truncate(MAX_CONCEPTS);
        }
    }

    fn into_question(mut self, text: &str) -> Question<'_> {
        self.weigh();
        let (terms, mut concepts): (Vec<Term>, Vec<Concept>) = self.concepts.into_iter().unzip();
        for (id, concept) in (0..).zip(&mut concepts) {
            concept.forms.push((id, 1.0));
        }
        let ids: HashMap<Term, TermId> = terms.iter().copied().zip(0..).collect();
        let numbered = |(first, second): &(Term, Term)| {
            let (first, second) = (*ids.get(first)?, *ids.get(second)?);
            (first != second).then_some((first.min(second), first.max(second)))
        };
        let mut pairs: Vec<Pair> = self.pairs.iter().filter_map(numbered).collect();
        pairs.sort_unstable();
        pairs.dedup();
        Question {
            text,
            concept_of: (0..concepts.len() as u32).collect(),
            concepts,
            terms,
            pairs,
            wanted_roles: Vec::new(),
        }
    }
}
