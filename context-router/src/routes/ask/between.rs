//! The calls that lead from one symbol to another.

use std::collections::HashSet;

use context_core::internal::{Codebase, Symbol};
use context_core::{Confidence, Query, Section};
use context_resolve::Resolver;

use crate::findings::{Candidate, Findings};
use crate::query_context::QueryContext;

/// The calls of this many functions are read, the nearest first.
const MAX_VISITED: usize = 60;

/// Says so if either of two symbols reaches the other, and lists the functions on the way.
pub(super) fn add(
    cx: &QueryContext<'_>,
    resolver: &Resolver<'_>,
    findings: &mut Findings,
    (a, b): (&Symbol, &Symbol),
) {
    let Some(way) = shortest(cx, resolver, a, b).or_else(|| shortest(cx, resolver, b, a)) else {
        return;
    };
    let names = Vec::from_iter(way.iter().map(Symbol::qualified_name));
    let note = format!("{} calls {}.", names[0], names[1..].join(", which calls "));
    findings.notes.push(note);
    let row = |step: &Symbol| Candidate {
        evidence: step.location(Section::Call).with_remark("on the way"),
        score: 1.0,
        role: cx.role(&step.path),
    };
    let rows = way[1..way.len() - 1].iter().map(row).collect();
    findings.add_further(rows, MAX_VISITED, Query::trace(&names[0]));
}

/// The symbols from one to another, with both ends.
fn shortest(
    cx: &QueryContext<'_>,
    resolver: &Resolver<'_>,
    from: &Symbol,
    to: &Symbol,
) -> Option<Vec<Symbol>> {
    let place = |symbol: &Symbol| (symbol.path.clone(), symbol.definition().position.line);
    let mut seen = HashSet::from([place(from)]);
    let mut ways = vec![vec![from.clone()]];
    for index in 0..MAX_VISITED {
        let way = ways
            .get(index)
            .filter(|_| !cx.interrupt().should_stop())?
            .clone();
        for (callee, confidence) in resolver.calls(way.last()?) {
            if confidence == Confidence::NameOnly || !seen.insert(place(&callee)) {
                continue;
            }
            let has_arrived = place(&callee) == place(to);
            let longer = [way.clone(), vec![callee]].concat();
            if has_arrived {
                return Some(longer);
            }
            ways.push(longer);
        }
    }
    None
}
