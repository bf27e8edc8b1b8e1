//! Tests that reach a function through a small language, such as a template, a query or a command
//! line, and so hold its name only in a string.

use std::collections::BTreeSet;

use context_core::Confidence;
use context_core::internal::facts::{ExpressionKind, FileFacts};
use context_core::internal::{Codebase, Role, Symbol, is_word_character};

use super::Scores;
use super::change::is_nameable;
use super::propagate::fanout_divisor;
use super::test_files::{family, is_test_file, may_be_test};
use super::trail::{Node, Trail};
use super::walk::Reached;

const SHARE: f32 = 0.9;
const FANOUT_POWER: f32 = 0.5;
/// A lighter trail is too far from the change for a mere word to count.
const MIN_WEIGHT: f32 = 0.5;
/// A word in more tests than this is an ordinary one.
const MAX_TESTS: usize = 8;
const MIN_NAME_BYTES: usize = 4;
const MAX_NAMES: usize = 64;

pub(super) fn add_clues(codebase: &dyn Codebase, reached: &Reached, scores: &mut Scores) {
    let mut named: Vec<(&Trail, &str)> = Vec::new();
    for trail in reached.trails.iter().filter(|it| it.weight >= MIN_WEIGHT) {
        if let Node::Symbol(symbol) = &trail.node
            && symbol.definition().body.is_some()
            && !symbol.definition().kind.is_type()
            && is_nameable(&symbol.facts, symbol.id)
            && (Role::of(&symbol.path) == Role::Source || !is_test_file(codebase, &symbol.path))
        {
            named.extend(names(symbol).into_iter().map(|name| (trail, name)));
        }
    }
    named.truncate(MAX_NAMES);
    let mut mentions = codebase.mentions(&Vec::from_iter(named.iter().map(|(_, name)| *name)));
    mentions.retain(|one| may_be_test(&one.path));
    for holders in mentions
        .chunk_by(|a, b| a.word == b.word)
        .filter(|it| it.len() <= MAX_TESTS)
    {
        let (trail, name) = named[holders[0].word];
        let share = SHARE / fanout_divisor(holders.len(), FANOUT_POWER);
        for test in holders.iter().map(|one| &one.path) {
            // Where the name is code, the resolver has judged whose it is.
            let is_only_text = || {
                codebase
                    .facts(test)
                    .is_some_and(|facts| !is_code(&facts, name))
            };
            if family(test) == family(&trail.change)
                && is_test_file(codebase, test)
                && is_only_text()
            {
                let mut clue = trail.clue("", share, Confidence::Inferred);
                clue.reason = format!("spells {name}");
                scores.add(test, clue);
            }
        }
    }
}

/// A function's name, and the keys under which its file enters it in a table: `{"upper": do_upper}`.
fn names(symbol: &Symbol) -> BTreeSet<&str> {
    let facts = &symbol.facts;
    let mut names = BTreeSet::from([symbol.name()]);
    for expression in &facts.expressions {
        let ExpressionKind::Map(entries) = &expression.kind else {
            continue;
        };
        for (key, value) in entries {
            if let (ExpressionKind::Literal(key), ExpressionKind::Name(value)) =
                (&facts[*key].kind, &facts[*value].kind)
                && facts[*value] == *symbol.name()
            {
                names.insert(&facts[*key]);
            }
        }
    }
    names.retain(|name| name.len() >= MIN_NAME_BYTES && name.chars().all(is_word_character));
    names
}

fn is_code(facts: &FileFacts, word: &str) -> bool {
    facts.expressions.iter().any(|one| match one.kind {
        ExpressionKind::Name(name) | ExpressionKind::Member { name, .. } => facts[name] == *word,
        _ => false,
    })
}
