//! The list of a repository's endpoints.

use context_core::internal::{Codebase, Layout, Role};
use context_core::{Evidence, Query, Route, Section};
use context_links::{Endpoint, Links, Side};
use context_resolve::Resolver;

use crate::findings::{Findings, Order};
use crate::query_context::QueryContext;

/// A row has at least a place, a verb and a key.
const LEAST_ROW_TOKENS: usize = 6;

/// The endpoints whose path or label holds every word of the filter.
pub(in crate::routes) fn endpoints(
    cx: &QueryContext<'_>,
    resolver: &Resolver<'_>,
    filter: &str,
) -> Findings {
    let links = Links::new(resolver);
    let show_all = Query::endpoints(filter).with_all(true);
    let mut findings = Findings::new(Route::Trace, filter, show_all);
    (findings.layout, findings.order) = (Layout::Sections, Order::Given);
    let lower = filter.to_lowercase();
    let mut all = links.endpoints();
    all.sort_by_cached_key(|each| (Role::of(each.path()), each.path().clone(), each.line));
    // Partners take long to find, and a row that is only counted needs none.
    let described = match cx.budget() {
        Some(tokens) if filter.is_empty() => all.len().min(tokens / LEAST_ROW_TOKENS),
        _ => all.len(),
    };
    links.prefetch(&all[..described]);
    for (index, endpoint) in all
        .iter()
        .enumerate()
        .take_while(|_| !cx.interrupt().should_stop())
    {
        let mut remark = endpoint.deed();
        if index < described {
            remark += &partners(&links, endpoint);
        }
        let row = format!("{} {} {remark}", endpoint.path(), endpoint.channel()).to_lowercase();
        if lower.split_whitespace().all(|word| row.contains(word)) {
            let evidence =
                Evidence::new(Section::Link, endpoint.path().clone()).with_line(endpoint.line);
            let evidence = evidence
                .with_confidence(endpoint.confidence)
                .with_remark(remark);
            findings.push(evidence, 1.0, Role::of(endpoint.path()));
        }
    }
    if findings.candidates.is_empty() {
        findings.notes.push(match all.len() {
            0 => "No endpoint of a known framework; add rules for yours in .ctx/links.".to_owned(),
            count => format!("None of the {count} endpoints has these words."),
        });
    }
    links
        .gaps()
        .into_iter()
        .for_each(|gap| cx.record_permanent_gap(gap));
    findings
}

/// Where a send arrives, or that an endpoint is alone.
fn partners(links: &Links<'_, '_>, endpoint: &Endpoint) -> String {
    match endpoint.side {
        Side::Sends => match links.links_from(endpoint).as_slice() {
            [] => format!("; {}", endpoint.dead_end()),
            [only] => match links.handlers_of(&only.receiver).first() {
                Some(handler) => format!(
                    "; to {}:{}",
                    handler.path,
                    handler.definition().position.line
                ),
                None => format!("; to {}:{}", only.receiver.path(), only.receiver.line),
            },
            several => format!("; to {} handlers", several.len()),
        },
        Side::Handles if !links.has_partner(endpoint) => "; no sender found".to_owned(),
        _ => String::new(),
    }
}
