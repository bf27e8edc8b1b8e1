//! Decides what an answer would show if it had room, and what it gives up first if it has not.

use std::collections::HashMap;

use context_core::internal::BundleParts;
use context_core::{Confidence, Evidence, Section};

use super::draft::{Draft, Item};
use crate::findings::{Candidate, Findings, Order, STAYS_WHOLE};
use crate::query_context::QueryContext;

/// The places that get a snippet. The rest get a line each.
const PLACES_WITH_SNIPPETS: usize = 3;

/// Guesses are listed only when nothing surer is, and then only this many.
const USUAL_GUESSES: usize = 20;

/// Every file gets this many of its matches shown before any gets more.
const MATCHES_PER_ROUND: usize = 3;

/// `ranked` is in the order of display.
pub(super) fn select<'a>(
    cx: &'a QueryContext<'a>,
    findings: &'a Findings,
    ranked: Vec<Candidate>,
    frame: BundleParts,
) -> Draft<'a> {
    let picked = &cx.options.sections;
    let is_picked = |section| picked.is_empty() || picked.contains(&section);
    // The candidates of an ambiguous name are the whole answer, whatever was picked.
    let has_picked = ranked
        .iter()
        .any(|candidate| is_picked(candidate.evidence.section()));
    let is_wanted = |section| is_picked(section) || (!has_picked && section == Section::Definition);
    let ranked = ranked
        .into_iter()
        .filter(|candidate| is_wanted(candidate.evidence.section()));
    let (mut items, withheld) =
        withhold(cx, findings, by_priority(ranked.collect(), findings.order));
    let mut further = Vec::from_iter(findings.further.iter().map(|item| &item.evidence));
    further.retain(|evidence| is_picked(evidence.section()));
    further.sort_by_key(|evidence| evidence.section());
    let positions = items.len() + withheld.len()..;
    items.extend(
        further
            .into_iter()
            .zip(positions)
            .map(|(evidence, position)| Item {
                evidence: evidence.clone(),
                position,
                stays_whole: false,
            }),
    );
    let omissions = findings
        .omissions
        .iter()
        .filter(|omission| is_picked(omission.section));
    Draft {
        cx,
        findings,
        frame,
        omitted: omissions.cloned().collect(),
        items,
        withheld,
    }
}

/// Orders items so that any first few are the best few to show.
fn by_priority(ranked: Vec<Candidate>, order: Order) -> Vec<Item> {
    let places_in_file = places_in_file(&ranked);
    let mut in_section: HashMap<Section, usize> = HashMap::new();
    let mut keyed: Vec<(f32, Item)> = Vec::with_capacity(ranked.len());
    for (position, candidate) in ranked.into_iter().enumerate() {
        let evidence = candidate.evidence;
        let count = in_section.entry(evidence.section()).or_default();
        let lateness = match (order, evidence.section()) {
            (Order::Given, _) => -candidate.score,
            (Order::Scored, _) => position as f32,
            (_, Section::Definition) if evidence.depth().is_some() => 1.0 / candidate.score,
            (_, Section::Match) => {
                // Uses in source get further rounds before imports, tests or vendored code get theirs.
                let round = places_in_file[position] / MATCHES_PER_ROUND;
                (round + 1) as f32 / candidate.score
            }
            _ => *count as f32,
        };
        *count += 1;
        let evidence = match order {
            Order::Scored => at_position(evidence, position),
            _ => evidence,
        };
        let item = Item {
            evidence,
            position,
            stays_whole: candidate.score == STAYS_WHOLE,
        };
        keyed.push((lateness, item));
    }
    keyed.sort_by(|(a, _), (b, _)| a.total_cmp(b));
    keyed.into_iter().map(|(_, item)| item).collect()
}

/// Each candidate's place by score among those of its file, from 0.
fn places_in_file(ranked: &[Candidate]) -> Vec<usize> {
    let mut places = Vec::with_capacity(ranked.len());
    for file in ranked.chunk_by(|a, b| a.evidence.path() == b.evidence.path()) {
        let mut best_first: Vec<usize> = (0..file.len()).collect();
        best_first.sort_by(|a, b| file[*b].score.total_cmp(&file[*a].score));
        let start = places.len();
        places.resize(start + file.len(), 0);
        for (place, index) in best_first.into_iter().enumerate() {
            places[start + index] = place;
        }
    }
    places
}

/// Splits off guesses, and whatever is past its section's usual limit.
fn withhold(
    cx: &QueryContext<'_>,
    findings: &Findings,
    items: Vec<Item>,
) -> (Vec<Item>, Vec<Item>) {
    // They are no part of the answer, so even `--all` only counts them.
    let is_unasked_namesake = |item: &Item| {
        item.evidence.section() == Section::Namesake
            && !cx.options.sections.contains(&Section::Namesake)
    };
    if cx.options.all {
        return items
            .into_iter()
            .partition(|item| !is_unasked_namesake(item));
    }
    let is_guess = |item: &Item| item.evidence.confidence() == Some(Confidence::NameOnly);
    let mut has_sure: Vec<Section> = items
        .iter()
        .filter(|item| !is_guess(item))
        .map(|item| item.evidence.section())
        .collect();
    has_sure.dedup();
    let mut shown: HashMap<(Section, bool), usize> = HashMap::new();
    items.into_iter().partition(|item| {
        let section = item.evidence.section();
        let mut limit = match findings.overflow(section) {
            Some(overflow) if !cx.options.sections.contains(&section) => overflow.usual_limit,
            _ => usize::MAX,
        };
        if is_guess(item) {
            limit = if has_sure.contains(&section) && !findings.shows_guesses {
                0
            } else {
                limit.min(USUAL_GUESSES)
            };
        }
        let shown = shown.entry((section, is_guess(item))).or_default();
        let is_shown = *shown < limit && !is_unasked_namesake(item);
        *shown += usize::from(is_shown);
        is_shown
    })
}

/// What an item shows at a position in the answer. The focus may have moved it there, so this is
/// decided after the cache.
fn at_position(evidence: Evidence, position: usize) -> Evidence {
    match position < PLACES_WITH_SNIPPETS {
        true => evidence,
        false => evidence.with_excerpt(Vec::new()),
    }
}
