//! The links in a symbol's bundle: what runs it, and what handles what it sends.

use std::sync::Arc;

use context_core::internal::{Role, Symbol};
use context_core::{Evidence, Query, Section};
use context_links::{Endpoint, Links};
use context_resolve::Resolver;

use crate::findings::Findings;

const USUAL_LINKS: usize = 6;
/// A bundle must stay quick, so registrations are sought only in this many of its references' files.
const MAX_FILES: usize = 8;

/// Adds the links of a symbol whose references are already among the findings.
pub(in crate::routes) fn add_links(
    resolver: &Resolver<'_>,
    findings: &mut Findings,
    symbol: &Symbol,
    address: &str,
) {
    let links = Links::new(resolver);
    let served = served(&links, findings, symbol);
    let mut rows: Vec<_> = served.iter().map(row).collect();
    let sends = if symbol.definition().kind.is_callable() {
        links.sent_by(symbol)
    } else {
        Vec::new()
    };
    for send in &sends {
        rows.push(row(send));
        for link in links.links_from(send) {
            let handlers = links.handlers_of(&link.receiver);
            let defined = handlers.iter().map(|handler| {
                handler
                    .location(Section::Link)
                    .with_remark(format!("handles {}", link.receiver.label()))
            });
            let mut found: Vec<_> = defined.collect();
            found.extend(found.is_empty().then(|| row(&link.receiver)));
            rows.extend(
                found
                    .into_iter()
                    .map(|each| each.with_confidence(link.confidence)),
            );
        }
    }
    for evidence in rows {
        let role = Role::of(evidence.path());
        findings.push(evidence, 1.0, role);
    }
    let query = if sends.is_empty() {
        Query::trace_up(address)
    } else {
        Query::trace(address)
    };
    findings.limit(Section::Link, USUAL_LINKS, query);
}

/// Whether a link runs a symbol whose references are among the findings.
pub(super) fn is_served(links: &Links<'_, '_>, findings: &Findings, symbol: &Symbol) -> bool {
    !served(links, findings, symbol).is_empty()
}

fn served(links: &Links<'_, '_>, findings: &Findings, symbol: &Symbol) -> Vec<Endpoint> {
    let references = findings
        .candidates
        .iter()
        .filter(|item| item.evidence.section() == Section::Reference && item.role == Role::Source);
    let mut files: Vec<Arc<str>> = references.map(|item| item.evidence.path().into()).collect();
    files.dedup();
    files.truncate(MAX_FILES);
    links.served_from(symbol, &files)
}

fn row(endpoint: &Endpoint) -> Evidence {
    let evidence = Evidence::new(Section::Link, endpoint.path().clone()).with_line(endpoint.line);
    evidence
        .with_confidence(endpoint.confidence)
        .with_remark(endpoint.deed())
}
