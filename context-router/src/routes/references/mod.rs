//! The uses and implementations of a symbol.

mod files;
mod method_calls;
mod other_lines;
mod rows;
mod templates;
mod undefined;

use context_core::internal::{Report, SearchOptions, Symbol};
use context_core::{Query, Result, Route, Section};
use context_resolve::Resolver;

use super::{search, several, symbol};
use crate::findings::{Findings, Omitted};
use crate::lsp::LspTarget;
use crate::names::{Entity, Lookup, Subject, split_range, written_name};
use crate::query_context::QueryContext;
pub(super) use files::Effort;

pub(super) use other_lines::add_other_lines;
pub(super) use rows::add_uses;
pub(super) use undefined::of_undefined;

/// How many of the lines that stub a function in tests are shown before the rest is counted.
const USUAL_DOUBLES: usize = 3;

/// With no use to show, a string or a line of configuration may be what uses the symbol.
const MENTIONS_WITHOUT_USES: usize = 10;

/// A class may be reopened in a hundred files.
const USUAL_DEFINITIONS: usize = several::MAX_ANSWERED + 1;

pub(super) fn run(
    cx: &QueryContext<'_>,
    resolver: &Resolver<'_>,
    subject: &Subject,
) -> Result<Findings> {
    let mut lookup = Lookup::of(cx, resolver, subject);
    add_values_of_line(subject, &mut lookup);
    if !lookup.best.is_empty() {
        return Ok(of(cx, resolver, subject, &lookup));
    }
    match of_undefined(cx, subject) {
        Some(findings) => Ok(findings),
        None => {
            let mut findings = symbol::missing(cx, resolver, subject, Route::References)?;
            if let Some(name) = findings.accounted_name.clone() {
                count_lines(cx, &mut findings, &name);
            }
            Ok(findings)
        }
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
    findings
        .notes
        .extend(others_on_line(cx, subject, &entity.main));
    let askable = [Section::Reference, Section::Implementation];
    findings.lsp_target = Some(LspTarget::new(&entity.main, askable));
    with_limits(findings, &entity.main)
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
        count_lines(cx, &mut findings, lookup.best[0].main.name());
        return findings;
    }
    let show_all = Query::references(&subject.name).with_all(true);
    let findings = Findings::new(Route::References, &subject.name, show_all);
    let findings = several::answer_each(findings, lookup, |own, entity| {
        add_entity(cx, resolver, own, entity, &subject.name);
    });
    with_limits(findings, &lookup.best[0].main)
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
    let examined = add_uses(cx, resolver, findings, entity, address, Effort::Thorough);
    add_other_lines(cx, resolver, findings, main, &examined);
}

/// A line such as `attr_reader :a, :b` defines a few values, and `PATH:LINE` means them all.
fn add_values_of_line(subject: &Subject, lookup: &mut Lookup) {
    let (Some((line, _)), [picked]) = (split_range(&subject.name).1, lookup.best.as_slice()) else {
        return;
    };
    let (first, own) = (&picked.main, picked.main.definition());
    let on_line = first.facts.definitions_on(line..=line).into_iter();
    let is_alike = |other: &Symbol| {
        let definition = other.definition();
        other.name() != first.name()
            && (definition.kind, definition.parent) == (own.kind, own.parent)
    };
    let others = Vec::from_iter(on_line.map(|id| first.sibling(id)).filter(is_alike));
    if others.len() < several::MAX_ANSWERED {
        let entity = |main: Symbol| Entity {
            parts: vec![main.clone()],
            main,
        };
        lookup.best.extend(others.into_iter().map(entity));
    }
}

/// `PATH:LINE` picks the first definition of a line, which may have more.
fn others_on_line(cx: &QueryContext<'_>, subject: &Subject, picked: &Symbol) -> Option<String> {
    let (line, _) = split_range(&subject.name).1?;
    let mut others = picked
        .facts
        .definitions_on(line..=line)
        .into_iter()
        .map(|id| picked.sibling(id));
    let other = others.find(|other| other.id > picked.id && other.name() != picked.name())?;
    let example = Query::references(format!("{}:{}", other.path, other.qualified_name()));
    Some(format!(
        "The line defines more than this. Pick another by name, as in: {}",
        cx.hint(&example)
    ))
}

/// Counts the lines of a name that has no definition to sort them by, or too many.
fn count_lines(cx: &QueryContext<'_>, findings: &mut Findings, name: &str) {
    let options = SearchOptions::words([name]);
    let counting = SearchOptions {
        report: Report::Counts,
        ..options.clone()
    };
    let files = cx.search(&counting, &|_| true).unwrap_or_default();
    let count = files.iter().map(|file| file.lines.len()).sum();
    if count > findings.candidates.len() {
        let query = search::show_all(&options);
        (findings.omissions).push(Omitted::new(
            Section::Match,
            count,
            "lines with the name",
            query,
        ));
    }
}

/// Says so if nothing could be a use, and holds back what is no use.
fn with_limits(mut findings: Findings, symbol: &Symbol) -> Findings {
    let could_be_uses = [
        Section::Reference,
        Section::Implementation,
        Section::Test,
        Section::Mention,
    ];
    if !could_be_uses
        .into_iter()
        .any(|section| findings.has(section))
    {
        findings.denial = Some("No use in parsed code.".to_owned());
    }
    let language = symbol.facts.language;
    if language.is_light() {
        findings.shows_guesses = true;
        (findings.notes).push(format!("In {}, uses are matched by name.", language.name()));
    }
    findings.accounted_name = Some(written_name(symbol));
    let show_all = findings.show_all.clone();
    let mentions = if findings.has(Section::Reference) {
        0
    } else {
        MENTIONS_WITHOUT_USES
    };
    findings.limit(Section::Definition, USUAL_DEFINITIONS, show_all.clone());
    findings.limit(Section::Test, USUAL_DOUBLES, show_all.clone());
    findings.limit(Section::Mention, mentions, show_all.clone());
    findings.limit(
        Section::Namesake,
        usize::MAX,
        show_all.with_sections([Section::Namesake]),
    );
    findings
}
