//! A symbol's bundle: its definition, references, calls and relevant types.

use std::collections::HashSet;

use context_core::internal::{Role, Symbol};
use context_core::{Confidence, Query, Result, Route, Section};
use context_resolve::Resolver;

use super::references::{self, Effort};
use super::{outline, read, several, symbol, trace};
use crate::findings::{Findings, Omitted};
use crate::lsp::LspTarget;
use crate::names::{Entity, Lookup, Subject};
use crate::present::is_cheap_to_show;
use crate::query_context::QueryContext;

/// The source that a bundle parses for its few references. It bounds the cost of a common name.
const SAMPLE_BYTES: u64 = 256 << 10;

/// How many items of each section a bundle shows before it points to the rest.
const USUAL_LIMITS: [(Section, usize); 4] = [
    (Section::Implementation, 5),
    (Section::Reference, 8),
    (Section::Call, 8),
    (Section::Type, 5),
];
const USUAL_MEMBERS: usize = 12;

/// A namesake comes after the symbol and its members.
const NAMESAKE_SCORE: f32 = 0.01;

pub(super) fn run(
    cx: &QueryContext<'_>,
    resolver: &Resolver<'_>,
    subject: &Subject,
) -> Result<Findings> {
    let lookup = Lookup::of(cx, resolver, subject);
    symbol::with_installed(cx, resolver, subject, &lookup, || {
        of(cx, resolver, subject, &lookup, &[])
    })
}

/// The bundle of a name that has definitions. `asked` are the sections that the question is about.
pub(super) fn of(
    cx: &QueryContext<'_>,
    resolver: &Resolver<'_>,
    subject: &Subject,
    lookup: &Lookup,
    asked: &[Section],
) -> Findings {
    let picked = if cx.options.sections.is_empty() {
        asked
    } else {
        &cx.options.sections
    };
    if lookup.best.len() > several::MAX_ANSWERED {
        return symbol::ambiguous(cx, subject, lookup, |name| {
            Query::ask(name).with_sections(picked.iter().copied())
        });
    }
    let address = match lookup.best.as_slice() {
        [entity] => lookup.address(subject, entity),
        _ => subject.name.clone(),
    };
    let show_all = Query::ask(&address).with_all(true);
    let mut findings = Findings::new(Route::Symbol, &subject.name, show_all.clone());
    if let [entity] = lookup.best.as_slice() {
        add_bundle(cx, resolver, &mut findings, entity, &address, picked);
    } else {
        findings = several::answer_each(findings, lookup, |own, entity| {
            let address = lookup.address(subject, entity);
            add_bundle(cx, resolver, own, entity, &address, picked);
        });
        findings.limit(
            Section::Definition,
            USUAL_MEMBERS * lookup.best.len(),
            show_all,
        );
    }
    if picked.is_empty() || picked.contains(&Section::Definition) {
        add_namesakes(cx, &mut findings, subject, lookup);
    }
    note_empty_sections(&mut findings, picked);
    if picked.is_empty() {
        limit_sections(&mut findings, &address, lookup.best.len());
    }
    findings
}

/// Adds the picked sections of one definition's bundle, or with none picked the usual ones.
fn add_bundle(
    cx: &QueryContext<'_>,
    resolver: &Resolver<'_>,
    findings: &mut Findings,
    entity: &Entity,
    address: &str,
    picked: &[Section],
) {
    let wants = |section| picked.is_empty() || picked.contains(&section);
    symbol::add_entity(cx, findings, entity, 1.0);
    if wants(Section::Definition) {
        add_members(cx, findings, entity);
    }
    if picked.contains(&Section::Source) {
        read::add_source(cx, findings, &entity.main);
    }
    if [
        Section::Reference,
        Section::Implementation,
        Section::Mention,
        Section::Namesake,
    ]
    .into_iter()
    .any(wants)
    {
        let effort = if picked.is_empty() {
            Effort::Sample(SAMPLE_BYTES)
        } else {
            Effort::Thorough
        };
        let examined = references::add_uses(cx, resolver, findings, entity, address, effort);
        if !picked.is_empty() || !findings.has(Section::Reference) {
            references::add_other_lines(cx, resolver, findings, &entity.main, &examined);
        }
        count_mentions(findings, address, picked);
    }
    let is_type = entity.main.definition().kind.is_type();
    if picked.contains(&Section::Call) || (picked.is_empty() && !is_type) {
        add_targets(findings, Section::Call, resolver.calls(&entity.main));
    }
    if wants(Section::Link) {
        trace::add_links(resolver, findings, &entity.main, address);
    }
    if wants(Section::Type) {
        add_targets(
            findings,
            Section::Type,
            resolver.relevant_types(&entity.main),
        );
    }
    findings
        .candidates
        .retain(|item| match item.evidence.section() {
            Section::Definition => true,
            section @ (Section::Mention | Section::Namesake | Section::Test) => {
                picked.contains(&section)
            }
            section => wants(section),
        });
    let askable = [Section::Reference, Section::Implementation, Section::Call].into_iter();
    findings.lsp_target = Some(LspTarget::new(
        &entity.main,
        askable.filter(|section| wants(*section)),
    ));
}

/// With no use to show, a line that only mentions the name may be what uses it.
fn count_mentions(findings: &mut Findings, address: &str, picked: &[Section]) {
    let sections = findings
        .candidates
        .iter()
        .map(|item| item.evidence.section());
    let count = sections
        .filter(|section| matches!(section, Section::Mention | Section::Test))
        .count();
    if count > 0 && !findings.has(Section::Reference) && !picked.contains(&Section::Mention) {
        let (what, query) = ("lines that mention it", Query::references(address));
        (findings.omissions).push(Omitted::new(Section::Reference, count, what, query));
    }
}

/// A type's members are what one works from, as a function's calls are.
fn add_members(cx: &QueryContext<'_>, findings: &mut Findings, entity: &Entity) {
    let main = &entity.main;
    if main.definition().kind.is_callable() {
        return;
    }
    let limit = findings.candidates.len() + USUAL_MEMBERS;
    for member in outline::members(main) {
        let evidence = member.evidence(Section::Definition).with_depth(1);
        findings.push(
            evidence,
            outline::importance(&member) / 2.0,
            cx.role(&main.path),
        );
    }
    findings.limit(
        Section::Definition,
        limit,
        Query::symbol(&*main.path).with_all(true),
    );
}

/// Lists the definitions that are less likely to be meant or, if they are many, counts them.
fn add_namesakes(
    cx: &QueryContext<'_>,
    findings: &mut Findings,
    subject: &Subject,
    lookup: &Lookup,
) {
    let row = |other: &Entity| {
        other
            .main
            .location(Section::Definition)
            .with_remark("same name")
    };
    let rows = Vec::from_iter(lookup.others.iter().map(row));
    if is_cheap_to_show(&rows) {
        for row in rows {
            let role = cx.role(row.path());
            findings.push(row, NAMESAKE_SCORE, role);
        }
    } else {
        findings.omissions.push(Omitted::new(
            Section::Definition,
            rows.len(),
            "with the same name",
            Query::symbol(&subject.name).with_all(true),
        ));
    }
}

fn add_targets(findings: &mut Findings, section: Section, targets: Vec<(Symbol, Confidence)>) {
    let shown = findings.candidates.iter().map(|item| &item.evidence);
    let mut known: HashSet<_> = shown
        .filter(|evidence| matches!(evidence.section(), Section::Definition | Section::Call))
        .map(|evidence| (evidence.path().to_owned(), evidence.line()))
        .collect();
    for (symbol, confidence) in targets {
        let line = symbol.definition().position.line;
        if known.insert((symbol.path.to_string(), Some(line))) {
            let evidence = symbol.location(section).with_confidence(confidence);
            findings.push(evidence, 1.0, Role::of(&symbol.path));
        }
    }
}

/// An absent section must not look like one that was left out.
fn note_empty_sections(findings: &mut Findings, picked: &[Section]) {
    let expected = if picked.is_empty() {
        &[Section::Reference]
    } else {
        picked
    };
    for section in expected {
        let is_present = findings.has(*section)
            || *section == Section::Reference && findings.has(Section::Implementation);
        if !is_present {
            findings.notes.push(format!("No {section} in parsed code."));
        }
    }
}

fn limit_sections(findings: &mut Findings, address: &str, definitions: usize) {
    for (section, limit) in USUAL_LIMITS {
        let query = match section {
            Section::Reference => Query::references(address),
            _ => Query::ask(address).with_sections([section]),
        };
        findings.limit(section, limit * definitions, query);
    }
}
