//! Shares the budget among passages: the small stay whole, and only the rest are outlined or cut.

use std::collections::HashSet;

use context_core::internal::{BundleParts, Role};
use context_core::{Evidence, Query, Route, Section};

use super::passage::{Passage, Summary};
use crate::findings::{Candidate, Findings, Omitted, STAYS_WHOLE};
use crate::query_context::QueryContext;
use crate::routes::outline;

/// The room that is kept for each outline or cut passage, up to a quarter of the budget in all.
const TOKENS_PER_REMNANT: usize = 200;

/// Adds the passages in their order, with no line twice among those that are whole.
pub(super) fn add(cx: &QueryContext<'_>, findings: &mut Findings, mut passages: Vec<Passage>) {
    let joined = without_overlaps(passages.iter().cloned());
    let total: usize = joined.iter().map(|it| cost(cx, &it.source)).sum();
    let over = (cx.budget()).filter(|_| cx.tolerated_budget().is_some_and(|most| total > most));
    let Some(budget) = over else {
        for passage in joined {
            findings.push(passage.source, STAYS_WHOLE, Role::Source);
        }
        return;
    };
    let mut seen = HashSet::new();
    passages.retain(|passage| seen.insert(passage.source.target()));
    let whole = smallest_that_fit(cx, &passages, budget);
    let mut is_shown = vec![false; whole.len()];
    let mut outlined = Vec::new();
    for passage in passages {
        if let Some(index) = whole.iter().position(|it| holds(it, &passage)) {
            if !std::mem::replace(&mut is_shown[index], true) {
                findings.push(whole[index].source.clone(), STAYS_WHOLE, Role::Source);
            }
        } else if let Some(entries) = outline_of(cx, &passage) {
            findings.omissions.push(in_full(cx, &passage.source));
            outlined.extend(entries.last().map(|entry| entry.evidence.clone()));
            findings.candidates.extend(entries);
        } else {
            findings.push(passage.source, STAYS_WHOLE / 2.0, Role::Source);
        }
    }
    if let [only] = outlined.as_slice() {
        let query = Query::symbol(only.path()).with_all(true);
        findings.limit(Section::Definition, usize::MAX, query);
    }
    if let Some(example) = outlined.first() {
        let part = cx.hint(&Query::read([example.target()]));
        findings.notes.push(format!(
            "What is over the budget is outlined. Read any part, as in: {part}"
        ));
    }
}

/// Joins the passages that share lines, at the place of the first.
fn without_overlaps(passages: impl Iterator<Item = Passage>) -> Vec<Passage> {
    let mut apart: Vec<Passage> = Vec::new();
    for mut passage in passages {
        let mut place = apart.len();
        for index in (0..apart.len()).rev() {
            if let Some(both) = apart[index].joined(&passage) {
                apart.remove(index);
                (passage, place) = (both, index);
            }
        }
        apart.insert(place, passage);
    }
    apart
}

fn holds(outer: &Passage, inner: &Passage) -> bool {
    let (outer, inner) = (&outer.source, &inner.source);
    let ranges = outer.range().zip(inner.range());
    outer.path() == inner.path() && ranges.is_none_or(|(a, b)| a.0 <= b.0 && b.1 <= a.1)
}

/// As many passages as fit whole, taking the smallest first. They are joined where they overlap.
fn smallest_that_fit(cx: &QueryContext<'_>, passages: &[Passage], budget: usize) -> Vec<Passage> {
    let mut ascending = Vec::from_iter(passages.iter().map(|it| (cost(cx, &it.source), it)));
    ascending.sort_by_key(|(cost, _)| *cost);
    let (mut spent, mut count) = (0, 0);
    for (cost, _) in &ascending {
        spent += cost;
        let remnants = (ascending.len() - count - 1) * TOKENS_PER_REMNANT;
        if spent + remnants.min(budget / 4) > budget {
            break;
        }
        count += 1;
    }
    without_overlaps(ascending[..count].iter().map(|(_, it)| (*it).clone()))
}

/// The tokens of a passage as it is printed.
fn cost(cx: &QueryContext<'_>, source: &Evidence) -> usize {
    let bytes = source.text().map_or(0, str::len);
    // No tokenizer is worth running on text that is many times the budget.
    if cx.budget().is_none_or(|budget| bytes / 16 > budget) {
        return bytes / 4;
    }
    let alone = BundleParts {
        evidence: vec![source.clone()],
        ..BundleParts::default()
    };
    cx.count_tokens(&alone.to_string())
}

/// The entries that can stand in for a passage, if it has enough of them to help.
fn outline_of(cx: &QueryContext<'_>, passage: &Passage) -> Option<Vec<Candidate>> {
    let file = passage.source.path();
    let mut summary = Findings::new(Route::Symbol, file, Query::symbol(file));
    match &passage.summary {
        Summary::None => {}
        Summary::OfFile => drop(outline::add(cx, &mut summary, file)),
        Summary::OfType(symbol) => {
            let level = outline::depth(&symbol.facts, symbol.id).unwrap_or(0);
            for entry in [symbol.clone()].into_iter().chain(outline::members(symbol)) {
                outline::add_entry(&mut summary, &entry, level);
            }
        }
    }
    (summary.candidates.len() > 1).then_some(summary.candidates)
}

fn in_full(cx: &QueryContext<'_>, source: &Evidence) -> Omitted {
    let lines = source.range().map_or(0, |(start, end)| end - start + 1);
    Omitted::new(
        Section::Source,
        lines as usize,
        format!("lines, about {} tokens, in full", cost(cx, source)),
        Query::read([source.target()]).with_all(true),
    )
}
