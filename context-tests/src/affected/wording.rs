//! Tests that hold the rare strings and names of the changed lines.
//!
//! Many tests may reach a function. The one that spells the option, header or message beside a
//! changed line is the likeliest to take that branch.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use context_core::Confidence;
use context_core::internal::facts::{
    Expression, ExpressionId, ExpressionKind, FileFacts, NameId, ScopeId,
};
use context_core::internal::{Codebase, Mention, Role, is_word_character};
use foldhash::HashSet;

use super::propagate::fanout_divisor;
use super::test_files::is_in_test;
use super::{Change, Clue, Scores, Signal};

/// For a string on a changed line that one test alone holds.
const STRING: f32 = 0.8;
const NAME: f32 = 0.4;
/// What is left of that for each line of distance, within the same function.
const PER_LINE: f32 = 0.8;
const MAX_DISTANCE: u32 = 8;
const FANOUT_POWER: f32 = 0.7;
/// A term in more files than this tells no test from another.
const MAX_FILES: usize = 25;
const MAX_TERMS: usize = 64;
const TERM_BYTES: RangeInclusive<usize> = 4..=48;

struct Term<'a> {
    text: String,
    weight: f32,
    change: &'a Arc<str>,
}

/// Adds to the tests that have another clue to the same change. A shared word alone is no tie.
pub(super) fn add_clues(codebase: &dyn Codebase, changes: &[Change], scores: &mut Scores) {
    let mut terms: Vec<Term<'_>> = (changes.iter())
        .filter(|change| Role::of(&change.path) == Role::Source)
        .flat_map(|change| terms_of(codebase, change))
        .collect();
    terms.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    terms.truncate(MAX_TERMS);
    let mentions = codebase.mentions(&Vec::from_iter(terms.iter().map(|term| &*term.text)));
    for holders in mentions.chunk_by(|a, b| a.word == b.word) {
        let term = &terms[holders[0].word];
        if holders.len() > MAX_FILES {
            continue;
        }
        for Mention {
            path: test, lines, ..
        } in holders
        {
            if !scores.ties(test, term.change)
                || !lines.iter().any(|line| is_in_test(codebase, test, *line))
            {
                continue;
            }
            let clue = Clue {
                signal: Signal::Wording,
                weight: term.weight / fanout_divisor(holders.len() - 1, FANOUT_POWER),
                reason: format!("has \"{}\"", term.text),
                confidence: Confidence::Inferred,
                change: term.change.clone(),
            };
            scores.add(test, clue);
        }
    }
}

fn terms_of<'a>(codebase: &dyn Codebase, change: &'a Change) -> Vec<Term<'a>> {
    let (Some(ranges), Some(facts)) = (&change.lines, codebase.facts(&change.path)) else {
        return Vec::new();
    };
    let mut weights: BTreeMap<&str, f32> = BTreeMap::new();
    let inputs = Inputs::of(&facts);
    for (id, expression) in facts.each_expression() {
        let Some((text, weight)) = inputs.term(id) else {
            continue;
        };
        let distances = ranges
            .iter()
            .filter_map(|range| distance(&facts, expression, range));
        if let Some(lines) = distances.min() {
            let best = weights.entry(text).or_default();
            *best = best.max(weight * PER_LINE.powi(lines as i32));
        }
    }
    let term = |(text, weight): (&str, f32)| Term {
        text: text.to_owned(),
        weight,
        change: &change.path,
    };
    weights.into_iter().map(term).collect()
}

/// What a test can set or expect: strings, parameters and properties. The functions that a line
/// calls and its local variables are its own business.
struct Inputs<'a> {
    facts: &'a FileFacts,
    parameters: HashSet<NameId>,
    callees: HashSet<ExpressionId>,
}

impl<'a> Inputs<'a> {
    fn of(facts: &'a FileFacts) -> Self {
        let parameters = facts.scopes.iter().flat_map(|scope| &scope.parameters);
        let callees = facts.expressions.iter().filter_map(|one| match one.kind {
            ExpressionKind::Call { callee, .. } => Some(callee),
            _ => None,
        });
        Self {
            facts,
            parameters: parameters.map(|id| facts[*id].name).collect(),
            callees: callees.collect(),
        }
    }

    fn term(&self, id: ExpressionId) -> Option<(&'a str, f32)> {
        let (name, weight) = match self.facts[id].kind {
            ExpressionKind::Literal(name) => (name, STRING),
            ExpressionKind::Member { name, .. } if !self.callees.contains(&id) => (name, NAME),
            ExpressionKind::Name(name) | ExpressionKind::Variable(name)
                if self.parameters.contains(&name) =>
            {
                (name, NAME)
            }
            _ => return None,
        };
        let text = self.facts[name].trim_matches(|character| !is_word_character(character));
        let is_plain = text.contains(char::is_alphabetic) && !text.contains(char::is_control);
        (is_plain && TERM_BYTES.contains(&text.len())).then_some((text, weight))
    }
}

/// In lines, if the expression is changed or lies near the change in the same function.
fn distance(
    facts: &FileFacts,
    expression: &Expression,
    range: &RangeInclusive<u32>,
) -> Option<u32> {
    let line = expression.position.line;
    let nearest = line.max(*range.start()).min(*range.end());
    let is_shared = |id: ScopeId| {
        id != ScopeId::FILE && (facts[id].start_line..=facts[id].end_line).contains(&nearest)
    };
    let lines = line.abs_diff(nearest);
    (lines == 0 || (lines <= MAX_DISTANCE && is_shared(expression.scope))).then_some(lines)
}
