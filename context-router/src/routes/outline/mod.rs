//! What a file or a type holds, without its text.

mod documents;
mod titles;

use context_core::internal::facts::{Definition, DefinitionId, DefinitionKind, FileFacts};
use context_core::internal::{Role, Symbol, path};
use context_core::{Evidence, Query, Route, Section};
use context_syntax::documents::has_parts;

use crate::findings::{Findings, Order};
use crate::query_context::QueryContext;
pub(super) use documents::named_parts;

/// A card is a glance at a file. The whole outline is one call away.
const CARD_DEFINITIONS: usize = 12;

/// A file's outline, as the answer to `symbol PATH`.
pub(super) fn run(cx: &QueryContext<'_>, file: &str) -> Findings {
    let mut findings = Findings::new(Route::Symbol, file, Query::symbol(file).with_all(true));
    findings.order = Order::Given;
    super::parse_errors::note_lost_outline(cx, file);
    if add(cx, &mut findings, file) == 0 {
        let read = cx.hint(&Query::read([file]));
        match cx.language(file).is_some() || has_parts(file) {
            true => findings
                .notes
                .push(format!("{} defines no symbol: {read}", path::shown(file))),
            false => findings
                .gaps
                .push(format!("No parser knows this kind of file: {read}")),
        }
    }
    findings
}

/// A file with the start of its outline, as the answer to a bare path.
pub(super) fn card(cx: &QueryContext<'_>, file: &str) -> Findings {
    cx.used("path");
    let show_all = Query::symbol(file).with_all(true);
    let mut findings = Findings::new(Route::Path, file, show_all.clone());
    findings.order = Order::Given;
    findings.push(Evidence::new(Section::File, file), f32::MAX, Role::of(file));
    findings.limit(Section::Definition, CARD_DEFINITIONS, show_all);
    add(cx, &mut findings, file);
    findings
}

/// Adds a file's outline to findings whose order is given, and returns its number of entries.
pub(super) fn add(cx: &QueryContext<'_>, findings: &mut Findings, file: &str) -> usize {
    let before = findings.candidates.len();
    match cx.facts_by_path(file) {
        Some(facts) => {
            let mut titles = titles::entries(file, &facts);
            let suites = titles.iter().filter(|it| it.evidence.depth() == Some(0));
            let suites = Vec::from_iter(suites.filter_map(|it| it.evidence.range()));
            // What a suite defines for itself would bury its cases.
            let is_in_suite = |line: u32| {
                let next = suites.partition_point(|(_, end)| *end < line);
                suites.get(next).is_some_and(|(start, _)| *start <= line)
            };
            let definitions = facts.each_definition();
            for (id, _) in definitions.filter(|(_, it)| !is_in_suite(it.position.line)) {
                add_entry(
                    findings,
                    &Symbol {
                        path: file.into(),
                        facts: facts.clone(),
                        id,
                    },
                    0,
                );
            }
            if !titles.is_empty() {
                findings.candidates.append(&mut titles);
                findings.candidates[before..].sort_by_key(|entry| entry.evidence.line());
            }
        }
        None if has_parts(file) => documents::add(cx, findings, file),
        None => {}
    }
    findings.candidates.len() - before
}

/// The members of a type, also those in its `impl` blocks or with it as their receiver.
pub(super) fn members(symbol: &Symbol) -> Vec<Symbol> {
    let facts = &symbol.facts;
    let own_path = facts.name_path(symbol.id);
    let is_member = |(id, _): &(DefinitionId, &Definition)| {
        facts
            .name_path(*id)
            .split_last()
            .is_some_and(|(_, owners)| owners == own_path)
            && depth(facts, *id).is_some()
    };
    facts
        .each_definition()
        .filter(is_member)
        .map(|(id, _)| symbol.sibling(id))
        .collect()
}

/// Adds one line of an outline, `skipped_levels` less deep than it lies in its file.
pub(super) fn add_entry(findings: &mut Findings, symbol: &Symbol, skipped_levels: usize) {
    if let Some(depth) = depth(&symbol.facts, symbol.id) {
        let depth = depth.saturating_sub(skipped_levels);
        let evidence = symbol
            .evidence(Section::Definition)
            .with_depth(depth.min(8) as u8);
        findings.push(
            evidence,
            importance(symbol) / (depth + 1) as f32,
            Role::Source,
        );
    }
}

/// How deep a definition lies in an outline, or `None` if it is too local to be in one.
pub(super) fn depth(facts: &FileFacts, id: DefinitionId) -> Option<usize> {
    let is_namespace = |id: &DefinitionId| facts[*id].kind == DefinitionKind::Namespace;
    let is_function = |id: DefinitionId| facts[id].kind.is_callable();
    let around = || {
        facts
            .definitions_from(id)
            .skip(1)
            .filter(|id| !is_namespace(id))
    };
    // A field that a method assigns belongs to the class, but its lines lie in the method.
    let holder = facts.enclosing(facts[id].position.line);
    let lies_in_function = around().any(is_function)
        || holder.is_some_and(|holder| holder < id && is_function(holder));
    let is_local_value = lies_in_function && !is_function(id) && !facts[id].kind.is_type();
    (!is_namespace(&id) && !is_local_value).then(|| around().count())
}

/// Which entries stay when an outline is cut: functions and types, the public ones first.
pub(super) fn importance(symbol: &Symbol) -> f32 {
    let definition = symbol.definition();
    let is_value = matches!(
        definition.kind,
        DefinitionKind::Field | DefinitionKind::Constant | DefinitionKind::Variable
    );
    let is_small_value = is_value && definition.end_line < definition.start_line.saturating_add(10);
    let is_public = definition.is_exported && !symbol.name().starts_with('_');
    (if is_small_value { 0.2 } else { 1.0 }) * (if is_public { 1.0 } else { 0.7 })
}
