//! Suggestions for a name that nothing defines.

use std::collections::BTreeMap;
use std::sync::Arc;

use context_core::internal::{
    Codebase, Role, SearchOptions, Symbol, SymbolName, is_word_character, split_words,
};
use context_resolve::Resolver;

use crate::query_context::QueryContext;

const MAX_SUGGESTIONS: usize = 5;
const MAX_FILES_PARSED: usize = 16;
const MIN_SIMILARITY: f64 = 0.7;
/// Among the few members of the right owner, a looser match is still a good guess.
const MIN_MEMBER_SIMILARITY: f64 = 0.45;
/// A shorter piece of a name matches too many lines to be worth a search.
const MIN_PIECE: usize = 3;

/// Definitions whose names are near the given one, nearest first.
pub(crate) fn near_symbols(
    cx: &QueryContext<'_>,
    resolver: &Resolver<'_>,
    wanted: &SymbolName,
) -> Vec<Symbol> {
    let mut near = members_of_owner(resolver, wanted);
    if near.is_empty() {
        near = similarly_named(cx, wanted);
    }
    let owner = wanted.qualifiers.last();
    let closeness = |symbol: &Symbol| {
        let names = symbol.facts.name_path(symbol.id);
        let own_owner = names.iter().rev().nth(1).copied().unwrap_or_default();
        let is_source = cx.role(&symbol.path) == Role::Source;
        similarity(symbol.name(), &wanted.name)
            + owner.map_or(0.0, |owner| similarity(own_owner, owner) / 2.0)
            + if is_source { 0.1 } else { 0.0 }
    };
    near.sort_by(|a, b| closeness(b).total_cmp(&closeness(a)));
    near.dedup_by_key(|symbol| symbol.qualified_name());
    near.truncate(MAX_SUGGESTIONS);
    near
}

/// The definitions whose names differ from the given one in style alone.
pub(super) fn restyled(
    cx: &QueryContext<'_>,
    resolver: &Resolver<'_>,
    wanted: &SymbolName,
) -> Vec<Symbol> {
    let mut near = near_symbols(cx, resolver, wanted);
    near.retain(|symbol| {
        let (own, given) = (plain(&symbol.qualified_name()), plain(&wanted.to_string()));
        plain(symbol.name()) == plain(&wanted.name) && own.ends_with(&given)
    });
    near
}

fn plain(name: &str) -> String {
    name.chars()
        .filter(|letter| letter.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect()
}

fn members_of_owner(resolver: &Resolver<'_>, wanted: &SymbolName) -> Vec<Symbol> {
    let Some((owner, outer)) = wanted.qualifiers.split_last() else {
        return Vec::new();
    };
    let owners = resolver.definitions(&SymbolName {
        qualifiers: outer.to_vec(),
        name: owner.clone(),
    });
    let mut members = Vec::new();
    for symbol in &owners {
        let in_file = symbol
            .facts
            .each_definition()
            .map(|(id, _)| symbol.sibling(id));
        members.extend(in_file.filter(|member| {
            member.facts.name_path(member.id).iter().rev().nth(1) == Some(&owner.as_str())
                && similarity(member.name(), &wanted.name) >= MIN_MEMBER_SIMILARITY
        }));
    }
    members
}

fn similarly_named(cx: &QueryContext<'_>, wanted: &SymbolName) -> Vec<Symbol> {
    let patterns = halves(&wanted.name);
    if patterns.is_empty() {
        return Vec::new();
    }
    let options = SearchOptions {
        patterns,
        ignore_case: true,
        ..SearchOptions::default()
    };
    let files = cx.search_source(&options);
    let mut best_in_file: BTreeMap<Arc<str>, f64> = BTreeMap::new();
    for (file, language) in files.unwrap_or_default() {
        for line in &file.lines {
            for word in line.text.split(|character| !is_word_character(character)) {
                let score = similarity(word, &wanted.name);
                if score >= MIN_SIMILARITY && context_syntax::may_define(language, &line.text, word)
                {
                    let best = best_in_file.entry(file.path.clone()).or_default();
                    *best = best.max(score);
                }
            }
        }
    }
    let mut files: Vec<_> = best_in_file.into_iter().collect();
    files.sort_by(|(a, a_score), (b, b_score)| {
        b_score
            .total_cmp(a_score)
            .then_with(|| Role::of(a).cmp(&Role::of(b)))
    });
    let mut near = Vec::new();
    for (path, _) in files.into_iter().take(MAX_FILES_PARSED) {
        let Some(facts) = cx.facts(&path) else {
            continue;
        };
        let symbol = |(id, _)| Symbol {
            path: path.clone(),
            facts: facts.clone(),
            id,
        };
        let symbols = facts.each_definition().map(symbol);
        near.extend(
            symbols.filter(|symbol| similarity(symbol.name(), &wanted.name) >= MIN_SIMILARITY),
        );
    }
    near
}

/// Regexes for the two ends of a name, in any naming style. One typo leaves one of them whole.
fn halves(name: &str) -> Vec<String> {
    let mut letters = Vec::new();
    for word in split_words(name) {
        let separator = |index| if index == 0 { "_?" } else { "" };
        letters.extend(
            word.chars()
                .enumerate()
                .map(|(index, letter)| format!("{}{letter}", separator(index))),
        );
    }
    // The middle letter is left out, for a typo that swaps it with its neighbour.
    let length = (letters.len().saturating_sub(1) / 2).max(MIN_PIECE);
    let Some(tail_start) = letters.len().checked_sub(length) else {
        return Vec::new();
    };
    let pattern = |piece: &[String]| piece.concat().trim_start_matches("_?").to_owned();
    vec![pattern(&letters[..length]), pattern(&letters[tail_start..])]
}

/// From 0 to 1, ignoring case and underscores. A name that holds the other counts as near.
fn similarity(a: &str, b: &str) -> f64 {
    if a.len() > 2 * b.len() + 4 || b.len() > 2 * a.len() + 4 {
        return 0.0;
    }
    let (a, b) = (plain(a), plain(b));
    let by_edits = strsim::normalized_damerau_levenshtein(&a, &b);
    let is_part = a.len().min(b.len()) > MIN_PIECE && (a.contains(&b) || b.contains(&a));
    if is_part {
        by_edits.max(MIN_SIMILARITY)
    } else {
        by_edits
    }
}
