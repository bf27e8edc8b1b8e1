//! The links that follow another kind of answer, as a short list.

use context_core::internal::{Codebase, Role, Symbol};
use context_core::{Evidence, Query, Section};
use context_links::{Direction, Endpoint, Links, Start, Trace};

use super::symbol;
use crate::findings::{Candidate, Findings};
use crate::query_context::QueryContext;

const FURTHER_LINKS: usize = 5;
const LINKED_PASSAGES: usize = 2;
const NEAREST_RECEIVERS: usize = 2;
/// A function this short is only the client's side of a link.
const THIN_LINES: u32 = 15;

/// Adds the code that sends to a symbol, if a link runs it.
pub(in crate::routes) fn add_senders(
    links: &Links<'_, '_>,
    findings: &mut Findings,
    symbol: &Symbol,
    address: &str,
) {
    let is_served = || symbol::is_served(links, findings, symbol) || links.is_named_abroad(symbol);
    if symbol.definition().kind.is_callable() && is_served() {
        let trace = links.trace(&[Start::Symbol(symbol.clone())], Direction::Senders, &[]);
        add_trace(findings, trace, Query::trace_up(address));
    }
}

/// Adds the code that handles what a function sends, if that is all that the function does.
pub(in crate::routes) fn add_receivers(
    links: &Links<'_, '_>,
    findings: &mut Findings,
    symbol: &Symbol,
    address: &str,
) {
    let definition = symbol.definition();
    if definition.kind.is_callable() && definition.end_line - definition.start_line < THIN_LINES {
        let receivers = links.receivers_of(symbol);
        let trace = links.trace(&[Start::Endpoints(receivers)], Direction::Handlers, &[]);
        add_trace(findings, trace, Query::trace(address));
    }
}

/// Adds what runs the functions of the best passages, and the far side of the links in them.
pub(in crate::routes) fn add_to_passages(
    cx: &QueryContext<'_>,
    links: &Links<'_, '_>,
    findings: &mut Findings,
) {
    let in_code = findings
        .candidates
        .iter()
        .filter(|it| it.role == Role::Source);
    let best = Vec::from_iter(in_code.take(LINKED_PASSAGES).map(|it| it.evidence.clone()));
    for passage in best {
        let (path, line) = (passage.path(), passage.line().unwrap_or(1));
        let Some(facts) = cx.facts(path) else {
            continue;
        };
        let address = format!("{path}:{line}");
        let lines = passage.range().unwrap_or((line, line + THIN_LINES));
        let mut receivers = links.receivers_near(path, lines, line);
        receivers.truncate(NEAREST_RECEIVERS);
        let trace = links.trace(&[Start::Endpoints(receivers)], Direction::Handlers, &[]);
        add_trace(findings, trace, Query::trace(&address));

        let function = facts
            .enclosing(line)
            .filter(|id| facts[*id].kind.is_callable());
        if let Some(id) = function {
            let path = path.into();
            let served = links.served_by(&Symbol { path, facts, id });
            let trace = links.trace(&[Start::Endpoints(served)], Direction::Senders, &[]);
            add_trace(findings, trace, Query::trace_up(&address));
        }
    }
}

/// Adds the repository's schedules, with what each runs.
pub(in crate::routes) fn add_schedules(links: &Links<'_, '_>, findings: &mut Findings) {
    let trace = links.trace(
        &[Start::Endpoints(links.schedules())],
        Direction::Handlers,
        &[],
    );
    add_trace(findings, trace, Query::endpoints("schedule"));
}

/// A test is no handler. But if nothing else listens to a key, the tests that do are worth knowing.
pub(super) fn add_listening_tests(
    links: &Links<'_, '_>,
    findings: &mut Findings,
    starts: &[Start],
    query: Query,
) {
    let endpoints = starts.iter().flat_map(|start| match start {
        Start::Endpoints(endpoints) => endpoints.as_slice(),
        Start::Symbol(_) => &[],
    });
    let listeners = endpoints
        .map(|each| links.listening_tests(each))
        .find(|it| !it.is_empty());
    let row = |listener: &Endpoint| Candidate {
        evidence: Evidence::new(Section::Link, listener.path().clone())
            .with_line(listener.line)
            .with_remark(format!("a test listens to {}", listener.label())),
        score: 1.0,
        role: Role::Test,
    };
    let rows = listeners.iter().flatten().map(row).collect();
    findings.add_further(rows, FURTHER_LINKS, query);
}

pub(super) fn add_trace(findings: &mut Findings, trace: Trace, query: Query) {
    if trace.endpoints == 0 {
        return;
    }
    let candidate = |(evidence, score): (Evidence, f32)| Candidate {
        role: Role::of(evidence.path()),
        evidence,
        score,
    };
    add_flat(
        findings,
        trace.rows.into_iter().map(candidate).collect(),
        query,
    );
}

/// Adds the nearest links and handlers among the rows of a trace as a list.
pub(in crate::routes) fn add_flat(findings: &mut Findings, mut rows: Vec<Candidate>, query: Query) {
    label_passages(findings, &rows);
    rows.retain(|Candidate { evidence, .. }| {
        let is_end = evidence.remark().is_some() || evidence.section() == Section::Definition;
        is_end && !findings.holds(evidence)
    });
    let depth = |row: &Candidate| row.evidence.depth().unwrap_or(0);
    let nearest = rows.iter().map(depth).min().unwrap_or(0);
    rows.retain(|row| depth(row) - nearest <= 1);
    rows.sort_by(|a, b| b.score.total_cmp(&a.score));
    for Candidate { evidence, .. } in &mut rows {
        *evidence = flattened(evidence);
    }
    findings.add_further(rows, FURTHER_LINKS, query);
}

/// A passage that stands at the line of a link becomes that link, and keeps its place and text.
fn label_passages(findings: &mut Findings, rows: &[Candidate]) {
    for Candidate {
        evidence: passage, ..
    } in &mut findings.candidates
    {
        let mut links = rows
            .iter()
            .map(|row| &row.evidence)
            .filter(|row| row.section() == Section::Link);
        let link =
            links.find(|link| (link.path(), link.line()) == (passage.path(), passage.line()));
        if let Some(link) = link.filter(|_| passage.section() == Section::Match) {
            *passage = flattened(link).with_excerpt(passage.excerpt().to_vec());
        }
    }
}

/// A row of a tree as an item of a list.
fn flattened(row: &Evidence) -> Evidence {
    let mut flat = Evidence::new(row.section(), row.path())
        .with_line(row.line().unwrap_or(1))
        .with_symbol(row.symbol().unwrap_or_default());
    if let Some(remark) = row.remark() {
        flat = flat.with_remark(remark);
    }
    if let Some((start, end)) = row.range() {
        flat = flat.with_range(start, end);
    }
    if let Some(confidence) = row.confidence() {
        flat = flat.with_confidence(confidence);
    }
    flat
}
