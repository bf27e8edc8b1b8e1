//! The uses and implementations of a symbol.

mod files;
mod method_calls;
mod rows;
mod undefined;
mod unparsed;

use context_core::{Query, Result, Route, Section};
use context_resolve::Resolver;

use super::{several, symbol};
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
    let mut findings = Findings::new(Route::References, &subject.name, show_all);
    add_entity(cx, resolver, &mut findings, entity, &address);
    let askable = [Section::Reference, Section::Implementation];
    findings.lsp_target = Some(LspTarget::new(&entity.main, askable));
    with_limits(findings)
}

/// The uses of each definition of an ambiguous name or, if they are many, the definitions alone.
fn of_several(
    cx: &QueryContext<'_>,
    resolver: &Resolver<'_>,
    subject: &Subject,
    lookup: &Lookup,
) -> Findings {
    if lookup.best.len() > several::MAX_ANSWERED {
        let mut findings = symbol::ambiguous(cx, subject, lookup, Query::references);
        findings.route = Route::References;
        return findings;
    }
    let show_all = Query::references(&subject.name).with_all(true);
    let findings = Findings::new(Route::References, &subject.name, show_all);
    let findings = several::answer_each(findings, lookup, |own, entity| {
        add_entity(cx, resolver, own, entity, &subject.name);
    });
    with_limits(findings)
}

fn add_entity(
    cx: &QueryContext<'_>,
    resolver: &Resolver<'_>,
    findings: &mut Findings,
    entity: &Entity,
    address: &str,
) {
    let main = &entity.main;
    findings.push(main.location(Section::Definition), 1.0, cx.role(&main.path));
    add_uses(cx, resolver, findings, entity, address, Effort::Thorough);
    add_unparsed(cx, resolver, findings, main);
}

/// Says so if there is no use, and holds back test doubles and mentions.
fn with_limits(mut findings: Findings) -> Findings {
    let is_use = |item: &Candidate| item.evidence.section() == Section::Reference;
    if !findings.candidates.iter().any(is_use) {
        findings.notes.push("No use in parsed code.".to_owned());
    }
    findings.limit(Section::Test, USUAL_DOUBLES, findings.show_all.clone());
    findings.limit(Section::Mention, 0, findings.show_all.clone());
    findings
}
