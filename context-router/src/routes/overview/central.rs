//! The types and functions that the most other files use.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use context_core::internal::facts::{DefinitionId, DefinitionKind, FileFacts};
use context_core::internal::{Codebase, Symbol, path};
use context_core::{Confidence, Evidence, Section};
use context_resolve::Resolver;

use super::Subject;
use crate::routes::graph;

/// Only the names that stand in the most files are resolved.
const MAX_CANDIDATES: usize = 60;
const MAX_ROWS: usize = 30;
const MIN_USERS: usize = 2;

type Parsed = (Arc<str>, Arc<FileFacts>);

pub(super) fn rows(subject: &Subject<'_>, resolver: &Resolver<'_>) -> Vec<Evidence> {
    let (sample, _) = graph::sample(&subject.sources());
    subject.cx.prefetch(&sample);
    let parsed = sample
        .iter()
        .filter_map(|file| Some((Arc::from(*file), subject.cx.facts(file)?)));
    let files: Vec<Parsed> = parsed.filter(|(_, facts)| !facts.is_generated).collect();
    let candidates = commonest_names(&files);
    let mut users: HashMap<Symbol, usize> = HashMap::new();
    for file in files
        .iter()
        .take_while(|_| !subject.cx.interrupt().should_stop())
    {
        for symbol in used_by(resolver, file, &candidates) {
            *users.entry(symbol).or_default() += 1;
        }
    }
    let is_own = |symbol: &Symbol| {
        path::is_within(&symbol.path, subject.folder) && subject.is_main(&symbol.path)
    };
    let mut ranked = Vec::from_iter(
        users
            .into_iter()
            .filter(|(symbol, count)| *count >= MIN_USERS && is_own(symbol)),
    );
    ranked.sort_by_key(|(symbol, count)| (Reverse(*count), symbol.path.clone(), symbol.id));
    // Tests, templates and the files outside a sample are not counted.
    let row = |(symbol, count): &(Symbol, usize)| {
        symbol
            .location(Section::Definition)
            .with_remark(format!("{count}+ files"))
    };
    ranked.iter().take(MAX_ROWS).map(row).collect()
}

fn is_top_level(facts: &FileFacts, id: DefinitionId) -> bool {
    let kind = facts[id].kind;
    let is_in_module =
        |outer: DefinitionId| !facts[outer].kind.is_type() && !facts[outer].kind.is_callable();
    (kind.is_type() || kind == DefinitionKind::Function)
        && facts.definitions_from(id).skip(1).all(is_in_module)
}

fn commonest_names(files: &[Parsed]) -> HashSet<&str> {
    let mut counts: HashMap<&str, usize> = HashMap::new();
    for (_, facts) in files {
        let defined = facts
            .each_definition()
            .filter(|(id, _)| is_top_level(facts, *id));
        counts.extend(defined.map(|(_, definition)| (&facts[definition.name], 0)));
    }
    for name in files.iter().flat_map(|(_, facts)| &facts.names) {
        counts.entry(name).and_modify(|count| *count += 1);
    }
    let mut names = Vec::from_iter(counts);
    names.sort_by_key(|(name, count)| (Reverse(*count), *name));
    names
        .into_iter()
        .take(MAX_CANDIDATES)
        .map(|(name, _)| name)
        .collect()
}

/// The definitions in other files that a file surely uses, among those with some names.
fn used_by(
    resolver: &Resolver<'_>,
    (file, facts): &Parsed,
    names: &HashSet<&str>,
) -> HashSet<Symbol> {
    let mut tried = HashSet::new();
    let first_uses = facts.each_expression().filter(|(id, _)| {
        facts
            .last_name(*id)
            .is_some_and(|name| names.contains(name) && tried.insert(name))
    });
    let referents = first_uses.flat_map(|(id, _)| resolver.referents(file, id));
    let sure = referents
        .filter(|(_, confidence)| *confidence == Confidence::Resolved)
        .map(|(symbol, _)| symbol);
    sure.filter(|it| it.path != *file && is_top_level(&it.facts, it.id))
        .collect()
}
