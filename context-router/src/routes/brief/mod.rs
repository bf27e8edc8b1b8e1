//! A task to the source that it needs, ready to edit from.
//!
//! Ranking gives each passage a chance of being changed. `select` takes those that are worth their
//! tokens, `surroundings` adds what a careful engineer would check before editing them, and `leads`
//! says where else to look, so that one more look is the last.

mod leads;
mod select;
mod surroundings;

use context_core::internal::{Layout, Role};
use context_core::{Confidence, Query, Route};
use context_links::Links;
use context_resolve::Resolver;
use context_search::ranked::task::{self, Forecast, Neighbours, Task};

use super::{concept, locate, test_selection};
use crate::findings::{Findings, Order};
use crate::query_context::QueryContext;
use select::Selection;

pub(super) const USUAL_BUDGET: usize = 6_000;

/// The share of the budget that is kept for what follows the source.
const TAIL_SHARE: f32 = 0.15;
/// A guess gets no more source than this, since it is likely to be thrown away.
const GUESS_TOKENS: usize = 600;
/// A brief is a guess if its best passage has less evidence, or if that times the chance of its best
/// file is less.
const MIN_EVIDENCE: f32 = 1.5;
const MIN_WEIGHTED_EVIDENCE: f32 = 0.6;

/// The scores by which a brief that is over its budget gives up its parts, the lowest first.
/// Source scores 1 or more.
const NEAR_SCORE: f32 = 0.2;
pub(super) const SURROUNDINGS_SCORE: f32 = 0.5;

pub(super) fn run(cx: &QueryContext<'_>, resolver: &Resolver<'_>, text: &str) -> Findings {
    let show_all = Query::brief(text)
        .with_terms(&cx.options.terms)
        .with_all(true);
    let mut findings = Findings::new(Route::Brief, text, show_all);
    (findings.layout, findings.order) = (Layout::Listing, Order::Given);
    let forecast = forecast(cx, resolver, text);
    let Some(best) = forecast.files.first() else {
        findings
            .notes
            .push("No file holds these words; add terms that the code may use.".to_owned());
        return findings;
    };
    let budget = cx
        .budget()
        .map_or(usize::MAX, |it| (it as f32 * (1.0 - TAIL_SHARE)) as usize);
    findings.is_second_best =
        forecast.evidence < MIN_EVIDENCE || forecast.evidence * best.chance < MIN_WEIGHTED_EVIDENCE;
    let selection = if findings.is_second_best {
        let verdict =
            "This is a guess: nothing matches the task well. Add terms that the code may use.";
        findings
            .notes
            .push(concept::with_absent_words(verdict, &forecast.absent_words));
        Selection::of(cx, &forecast, budget.min(GUESS_TOKENS))
    } else {
        Selection::of(cx, &forecast, budget)
    };
    for (mut source, chance) in selection.sources(cx) {
        if findings.is_second_best {
            source = source.with_confidence(Confidence::Inferred);
        }
        findings.push(source, 1.0 + chance, Role::Source);
    }
    if !findings.is_second_best {
        surroundings::add(cx, resolver, &mut findings, &selection);
        leads::add_key_names(cx, &mut findings, &forecast, &selection);
        test_selection::add_to_brief(cx, resolver, &mut findings, &selection.likely_changes());
    }
    leads::add_near(cx, &mut findings, &forecast, &selection);
    explain(&mut findings, &forecast);
    findings
}

fn forecast(cx: &QueryContext<'_>, resolver: &Resolver<'_>, text: &str) -> Forecast {
    cx.used("ranking");
    let task = Task {
        text,
        terms: &concept::literals(cx, &cx.options.terms),
        quotations: &concept::literals(cx, &task::quotations(text)),
        history: &locate::history(cx),
        explains: cx.options.explain && cx.options.all,
    };
    let links = Links::new(resolver);
    let neighbours = |file: &str| Neighbours {
        imported: resolver.imports(file),
        linked: links.files_reached_from(file),
    };
    let mut forecast = task::forecast(cx, &task, &neighbours);
    for gap in forecast.gaps.drain(..) {
        cx.record_transient_gap(gap);
    }
    forecast
}

/// With the budget lifted, the steps hold every feature, which is what the weights are fitted from.
fn explain(findings: &mut Findings, forecast: &Forecast) {
    let steps = &mut findings.steps;
    steps.push(format!(
        "the evidence for the best passage is {:.2}",
        forecast.evidence
    ));
    for file in &forecast.files {
        let Some(features) = &file.features else {
            continue;
        };
        steps.push(format!(
            "file {} | {:.3} | {features}",
            file.path, file.chance
        ));
        for passage in &file.passages {
            let (first, last) = passage.lines.clone().into_inner();
            let features = passage.features.as_deref().unwrap_or_default();
            steps.push(format!(
                "lines {first}-{last} | {:.3} | {features}",
                passage.chance
            ));
        }
    }
}
