//! Plain words to the places that they describe.

use context_core::internal::{CommandLine, FileEntry, Role, clip};
use context_core::{Evidence, Query, Route};
use context_search::ranked::{self, Literals, RankedPlace, Ranking};

use super::constants;
use crate::findings::{Candidate, Findings, Order};
use crate::query_context::QueryContext;

const USUAL_PLACES: usize = 8;
/// The places that are listed when the budget is lifted.
const MAX_PLACES: usize = 40;
/// The places that follow another kind of answer. The best gets its snippet if that has few rows.
const FURTHER_PLACES: usize = 3;
const FEW_ROWS: usize = 8;
const MAX_ABSENT_WORDS: usize = 5;
/// Ranking reads no more of a file than this.
const MAX_SEARCHED_BYTES: u64 = 1 << 20;
const MAX_WORD_WIDTH: usize = 60;

pub(super) fn run(cx: &QueryContext<'_>, words: &str) -> Findings {
    let limit = if cx.options.all {
        MAX_PLACES
    } else {
        USUAL_PLACES
    };
    let embedder = cx.embedder();
    let mut ranking = ranked::search(cx, words, &literals(cx, &cx.options.terms), limit, embedder);
    if !cx.options.terms.is_empty() {
        let plain = ranked::search(cx, words, &Literals::default(), MAX_PLACES, None);
        ranking.is_convincing |= plain.is_convincing;
        ranking.places = merged(ranking.places, plain.places, limit);
    }
    for RankedPlace { evidence, .. } in &mut ranking.places {
        *evidence = with_range_shown(evidence.clone());
    }
    let show_all = Query::ask(words).with_all(true);
    let mut findings = findings(cx, words, show_all.clone(), ranking);
    constants::add(cx, &mut findings, show_all);
    findings
}

/// Mixes the places found with the caller's terms and without them, since terms may be wrong. The
/// terms lead if they lead to a file that the question's own words find too.
fn merged(guided: Vec<RankedPlace>, plain: Vec<RankedPlace>, limit: usize) -> Vec<RankedPlace> {
    let is_found = |place: &RankedPlace| {
        (plain.iter()).any(|other| other.evidence.path() == place.evidence.path())
    };
    // Scores compare only within one search, so the leading one lends its scores to the mixture.
    let (first, second, lead) = if plain.is_empty() || guided.iter().take(2).any(is_found) {
        (guided, plain, 2)
    } else {
        (plain, guided, 1)
    };
    let scores = Vec::from_iter(first.iter().map(|place| place.score));
    // The leading search has `lead` turns for each turn of the other.
    let first = (0..).zip(first).map(|(rank, place)| (rank / lead, place));
    let mut turns: Vec<(usize, RankedPlace)> = first.chain((0..).zip(second)).collect();
    turns.sort_by_key(|(turn, _)| *turn);
    let mut places: Vec<RankedPlace> = Vec::new();
    for (_, mut place) in turns {
        let is_same = |other: &RankedPlace| {
            let (a, b) = (&place.evidence, &other.evidence);
            let ranges = a.range().zip(b.range());
            a.path() == b.path() && ranges.is_some_and(|(a, b)| a.1 == b.1)
        };
        if places.len() < limit && !places.iter().any(is_same) {
            let score = scores.get(places.len()).or(scores.last());
            place.score = score.copied().unwrap_or(place.score);
            places.push(place);
        }
    }
    places
}

/// Adds the best passages after an answer that rests on only some of a text's words.
pub(super) fn add_passages(cx: &QueryContext<'_>, findings: &mut Findings, words: &str) {
    cx.used("ranking");
    let terms = literals(cx, &cx.options.terms);
    let ranking = ranked::search(cx, words, &terms, FURTHER_PLACES, None);
    for gap in ranking.gaps {
        cx.record_transient_gap(gap);
    }
    let has_room = findings.candidates.len() + findings.further.len() <= FEW_ROWS;
    let passage = |(index, place): (usize, RankedPlace)| {
        let mut evidence = with_range_shown(place.evidence);
        if index > 0 || !has_room {
            evidence = evidence.with_excerpt(Vec::new());
        }
        Candidate {
            evidence,
            score: place.score,
            role: place.role,
        }
    };
    let is_new = |place: &RankedPlace| {
        let (start, end) = place.evidence.range().unwrap_or_default();
        !findings
            .candidates
            .iter()
            .any(|Candidate { evidence, .. }| {
                let is_inside = evidence
                    .line()
                    .is_some_and(|line| (start..=end).contains(&line));
                evidence.path() == place.evidence.path() && is_inside
            })
    };
    let places = ranking.places.into_iter().enumerate();
    let passages = places
        .filter(|(_, place)| is_new(place))
        .map(passage)
        .collect();
    findings.add_further(passages, FURTHER_PLACES, Query::ask(words));
}

/// The lines that hold some exact texts, in the files that people work on.
pub(super) fn literals(cx: &QueryContext<'_>, texts: &[String]) -> Literals {
    let is_searched = |file: &FileEntry| {
        file.size <= MAX_SEARCHED_BYTES && Role::of(&file.path) < Role::Generated
    };
    Literals::find(texts, cx.snapshot.files().count(), |options| {
        cx.search(options, &is_searched).unwrap_or_else(|error| {
            cx.record_permanent_gap(format!("The terms were not searched for: {error}."));
            Vec::new()
        })
    })
}

/// What a ranked search found, with what it has to admit.
pub(super) fn findings(
    cx: &QueryContext<'_>,
    text: &str,
    show_all: Query,
    ranking: Ranking,
) -> Findings {
    cx.used("ranking");
    let mut findings = Findings::new(Route::Concept, text, show_all.with_terms(&cx.options.terms));
    findings.order = Order::Scored;
    findings.notes.extend(doubt(&ranking));
    findings.steps = ranking.steps;
    if ranking.used_meaning {
        cx.used("embeddings");
        findings
            .steps
            .push("the words were weak evidence, so meaning was compared too".to_owned());
    }
    if ranking.unembedded_files > 0 {
        let build = CommandLine::new("embeddings").operands(["build"]);
        cx.record_transient_gap(format!(
            "{} files are not embedded yet; ask again, or run: {}",
            ranking.unembedded_files,
            cx.roots().hints.command(build)
        ));
    }
    for gap in ranking.gaps {
        cx.record_transient_gap(gap);
    }
    for place in ranking.places {
        findings.push(place.evidence, place.score, place.role);
    }
    findings
}

/// The text form gives a match's line, but what the agent reads next is its range.
pub(super) fn with_range_shown(evidence: Evidence) -> Evidence {
    let Some((start, end)) = evidence.range().filter(|(start, end)| start < end) else {
        return evidence;
    };
    let remark = match evidence.remark() {
        Some(remark) => format!("{start}-{end}; {remark}"),
        None => format!("{start}-{end}"),
    };
    evidence.with_remark(remark)
}

fn doubt(ranking: &Ranking) -> Option<String> {
    if ranking.places.is_empty() {
        let advice = "No file holds these words; try others, or a symbol's name.";
        return ranking.gaps.is_empty().then(|| advice.to_owned());
    }
    if ranking.is_convincing {
        return None;
    }
    let verdict = match ranking.used_meaning {
        true => "Nothing matches the words well; these are the closest in meaning.",
        false => "Nothing matches well; these are guesses, so try the code's own words.",
    };
    Some(with_absent_words(verdict, &ranking.absent_words))
}

/// A verdict, followed by the first few words that no file holds.
pub(super) fn with_absent_words(verdict: &str, absent: &[String]) -> String {
    let absent = absent.iter().take(MAX_ABSENT_WORDS);
    let absent = Vec::from_iter(absent.map(|word| clip(word, 0, MAX_WORD_WIDTH)));
    match absent.as_slice() {
        [] => verdict.to_owned(),
        words => format!("{verdict} Not found: {}.", words.join(", ")),
    }
}
