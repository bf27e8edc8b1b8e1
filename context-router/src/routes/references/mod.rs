//! The uses and implementations of a symbol.

mod files;
mod rows;
mod undefined;
mod unparsed;

use std::cmp::Ordering;
use std::collections::BTreeMap;

use context_core::internal::Symbol;
use context_core::{Confidence, Query, Result, Route, Section};
use context_resolve::Resolver;

use super::symbol;
use crate::findings::{Candidate, Findings};
use crate::lsp::LspTarget;
use crate::names::{Entity, Lookup, Subject};
use crate::query_context::QueryContext;
pub(super) use files::Effort;

pub(super) use rows::add_uses;
pub(super) use undefined::of_undefined;
pub(super) use unparsed::add_unparsed;

/// How many of the lines that stub a function in tests are shown before the rest is counted.
const USUAL_DOUBLES: usize = 3;

/// With more candidates than this, listing the uses of each would bury them.
const MAX_TARGETS: usize = 3;

pub(super) fn run(
    cx: &QueryContext<'_>,
    resolver: &Resolver<'_>,
    subject: &Subject,
) -> Result<Findings> {
    let lookup = Lookup::of(cx, resolver, subject);
    if !lookup.best.is_empty() {
        return Ok(of(cx, resolver, subject, &lookup));
    }
    match of_undefined(cx, subject) {
        Some(findings) => Ok(findings),
        None => symbol::missing(cx, resolver, subject, Route::References),
    }
}

/// The uses of a name that has definitions.
pub(super) fn of(
    cx: &QueryContext<'_>,
    resolver: &Resolver<'_>,
    subject: &Subject,
    lookup: &Lookup,
) -> Findings {
    let [entity] = lookup.best.as_slice() else {
        return of_several(cx, resolver, subject, lookup);
    };
    let address = lookup.address(subject, entity);
    let show_all = Query::references(&address).with_all(true);
    let mut findings = Findings::new(Route::References, &subject.name, show_all.clone());
    findings.push(
        entity.main.location(Section::Definition),
        1.0,
        cx.role(&entity.main.path),
    );
    add_uses(
        cx,
        resolver,
        &mut findings,
        entity,
        &address,
        Effort::Thorough,
    );
    add_unparsed(cx, resolver, &mut findings, &entity.main);
    let has = |section| {
        findings
            .candidates
            .iter()
            .any(|item| item.evidence.section() == section)
    };
    if !has(Section::Reference) {
        findings.notes.push("No use in parsed code.".to_owned());
    }
    findings.limit(Section::Test, USUAL_DOUBLES, show_all.clone());
    findings.limit(Section::Mention, 0, show_all);
    let askable = [Section::Reference, Section::Implementation];
    findings.lsp_target = Some(LspTarget::new(&entity.main, askable));
    findings
}

/// The candidates of an ambiguous name and, if they are few, the uses of each.
fn of_several(
    cx: &QueryContext<'_>,
    resolver: &Resolver<'_>,
    subject: &Subject,
    lookup: &Lookup,
) -> Findings {
    let mut findings = symbol::ambiguous(cx, subject, lookup, Query::references);
    findings.route = Route::References;
    findings.show_all = Query::references(&subject.name).with_all(true);
    if lookup.best.len() > MAX_TARGETS {
        return findings;
    }
    let mut by_place: BTreeMap<_, (Candidate, Vec<String>)> = BTreeMap::new();
    for entity in &lookup.best {
        let mut own = Findings::new(Route::References, "", findings.show_all.clone());
        add_uses(
            cx,
            resolver,
            &mut own,
            entity,
            &subject.name,
            Effort::Thorough,
        );
        add_unparsed(cx, resolver, &mut own, &entity.main);
        let label = target_label(&entity.main, &lookup.best);
        own.candidates
            .retain(|item| item.evidence.section() == Section::Reference);
        for item in own.candidates {
            let place = (item.evidence.path().to_owned(), item.evidence.line());
            let (surest, labels) = by_place.entry(place).or_insert((item.clone(), Vec::new()));
            match item
                .evidence
                .confidence()
                .cmp(&surest.evidence.confidence())
            {
                Ordering::Greater => (*surest, *labels) = (item, vec![label.clone()]),
                Ordering::Equal => labels.push(label.clone()),
                Ordering::Less => {}
            }
        }
    }
    for (mut item, labels) in by_place.into_values() {
        if item.evidence.confidence() != Some(Confidence::NameOnly) {
            item.evidence = item
                .evidence
                .with_remark(format!("to {}", labels.join(" or ")));
        }
        findings.candidates.push(item);
    }
    findings
}

/// What tells one candidate from the others: its owner if it can, and otherwise its path.
fn target_label(symbol: &Symbol, all: &[Entity]) -> String {
    let name = symbol.qualified_name();
    let namesakes = all
        .iter()
        .filter(|other| other.main.qualified_name() == name)
        .count();
    if namesakes == 1 {
        name
    } else {
        distinct_part(&symbol.path, all).to_owned()
    }
}

/// The first folder or name in a path that no other candidate's path has.
fn distinct_part<'p>(path: &'p str, all: &[Entity]) -> &'p str {
    let others = || {
        all.iter()
            .map(|other| &*other.main.path)
            .filter(|other| *other != path)
    };
    let is_distinct = |part: &&str| others().all(|other| other.split('/').all(|own| own != *part));
    path.split('/').find(is_distinct).unwrap_or(path)
}
