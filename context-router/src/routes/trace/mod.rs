//! What runs after something, or leads to it, across calls and runtime links.

mod diagram;
mod further;
mod list;
mod start;
mod symbol;

use context_core::internal::{Layout, Role};
use context_core::{Query, Route, Section};
use context_links::{Direction, Links, Trace};
use context_resolve::Resolver;

pub(super) use further::{add_flat, add_receivers, add_schedules, add_senders, add_to_passages};
use further::{add_listening_tests, add_trace};
pub(super) use list::endpoints;
use start::Starts;
pub(super) use symbol::add_links;

use crate::findings::{Findings, Omitted, Order};
use crate::plan::Flow;
use crate::present::is_cheap_to_show;
use crate::query_context::QueryContext;

/// More rows than this are read less than they cost.
const USUAL_ROWS: usize = 24;
const NARROW_ROWS: usize = 12;
/// Rows that weigh less are counted and not shown.
const USUAL_WEIGHT: f32 = 0.3;

/// The `trace` command, which shows the calls even where there is no link.
pub(super) fn run(
    cx: &QueryContext<'_>,
    resolver: &Resolver<'_>,
    text: &str,
    is_up: bool,
) -> Findings {
    let (direction, query) = if is_up {
        (Direction::Up, Query::trace_up(text))
    } else {
        (Direction::Down, Query::trace(text))
    };
    let flow = Flow::of_start(text, direction);
    let links = Links::new(resolver);
    let trace = start::first_trace(cx, resolver, &links, &flow, Starts::Any, |_| true)
        .map(|traced| traced.trace);
    // A setting has no two sides, but leads to the code that uses its value.
    if trace.is_none()
        && let Some(setting) = super::ask::uses_of_key(cx, text)
    {
        return setting;
    }
    let note = match &trace {
        None => Some(format!(
            "No symbol, route, event or topic fits {text}; {} shows the endpoints.",
            cx.hint(&Query::endpoints(""))
        )),
        Some(trace) if trace.endpoints == 0 => {
            Some("No runtime link was found on the way.".to_owned())
        }
        Some(_) => None,
    };
    let show_all = query.with_all(true);
    let mut findings = findings(cx, &links, trace.unwrap_or_default(), &flow, show_all);
    findings.notes.extend(note);
    findings
}

/// The links of what a question names, if it has any.
pub(super) fn from_names(
    cx: &QueryContext<'_>,
    resolver: &Resolver<'_>,
    links: &Links<'_, '_>,
    flow: &Flow,
) -> Option<Findings> {
    both_ways(cx, resolver, links, flow, Starts::Named)
}

/// The links of what a question's plain words may describe.
pub(super) fn from_words(
    cx: &QueryContext<'_>,
    resolver: &Resolver<'_>,
    links: &Links<'_, '_>,
    flow: &Flow,
) -> Option<Findings> {
    both_ways(cx, resolver, links, flow, Starts::Any)
}

/// The way that the wording looks as a tree, and the nearest links the other way after it.
fn both_ways(
    cx: &QueryContext<'_>,
    resolver: &Resolver<'_>,
    links: &Links<'_, '_>,
    flow: &Flow,
    starts: Starts,
) -> Option<Findings> {
    let traced = start::first_trace(cx, resolver, links, flow, starts, |trace| {
        trace.endpoints > 0
    })?;
    let show_all = Query::ask(&flow.text).with_all(true);
    let mut findings = findings(cx, links, traced.trace, flow, show_all);
    let (other, query) = match traced.direction {
        Direction::Through => return Some(findings),
        Direction::Down => (Direction::Senders, Query::trace_up(&flow.text)),
        _ => (Direction::Handlers, Query::trace(&flow.text)),
    };
    add_trace(
        &mut findings,
        links.trace(&traced.starts, other, &[]),
        query.clone(),
    );
    add_listening_tests(links, &mut findings, &traced.starts, query);
    Some(findings)
}

fn findings(
    cx: &QueryContext<'_>,
    links: &Links<'_, '_>,
    trace: Trace,
    flow: &Flow,
    show_all: Query,
) -> Findings {
    let mut findings = Findings::new(Route::Trace, &flow.text, show_all.clone());
    (findings.layout, findings.order) = (Layout::Tree, Order::Given);
    let least = if cx.options.all {
        0.0
    } else {
        least_weight(
            &trace,
            if flow.is_narrow {
                NARROW_ROWS
            } else {
                USUAL_ROWS
            },
        )
    };
    let lesser = trace.rows.iter().filter(|(_, weight)| *weight < least);
    let shows_lesser = is_cheap_to_show(lesser.map(|(evidence, _)| evidence));
    let total = trace.rows.len();
    for (evidence, weight) in trace
        .rows
        .into_iter()
        .filter(|(_, weight)| shows_lesser || *weight >= least)
    {
        let role = Role::of(evidence.path());
        findings.push(evidence, weight, role);
    }
    let folded = total - findings.candidates.len();
    if folded > 0 {
        findings.omissions.push(Omitted::new(
            Section::Link,
            folded,
            "lesser steps",
            show_all,
        ));
    }
    if trace.is_cut {
        findings
            .notes
            .push("Distant calls were not followed; trace from a step to go further.".to_owned());
    }
    links
        .gaps()
        .into_iter()
        .for_each(|gap| cx.record_permanent_gap(gap));
    findings
}

/// The weight from which rows are shown. Rows of one weight, such as the listeners of one event,
/// stay together.
fn least_weight(trace: &Trace, rows: usize) -> f32 {
    let mut weights: Vec<f32> = trace.rows.iter().map(|(_, weight)| *weight).collect();
    weights.sort_by(|a, b| b.total_cmp(a));
    weights
        .get(rows - 1)
        .map_or(USUAL_WEIGHT, |last| last.max(USUAL_WEIGHT))
}
