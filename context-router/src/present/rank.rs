//! Puts candidates in order, by score, file role and nearness to the focus. Nothing is removed.

use std::collections::{HashMap, HashSet};

use context_core::internal::Role;
use context_core::{Confidence, Result, Section};
use context_graph::Prior;

use super::focus;
use crate::findings::{Candidate, Order};
use crate::query_context::QueryContext;

/// How much the focus itself outweighs an unrelated file. It is below the step from source to
/// tests, so nearness orders files of one role and does not lift a test over source.
const FOCUS_BONUS: f32 = 0.6;

/// Plain words spread their scores thinly, so there the focus only breaks near ties.
const SCORED_FOCUS_BONUS: f32 = 0.15;

/// A file that is checked out outweighs its like on a server.
const REMOTE_WEIGHT: f32 = 0.7;

/// Orders evidence that is all right. Ranked search weighs its guesses by a table of its own.
fn role_weight(role: Role) -> f32 {
    match role {
        Role::Source => 1.0,
        Role::Data => 0.7,
        Role::Test => 0.5,
        Role::Example => 0.45,
        Role::Docs => 0.4,
        Role::Generated => 0.25,
        Role::Vendored => 0.2,
    }
}

/// Returns the candidates in the order of display, with their final scores.
pub(super) fn rank(
    cx: &QueryContext<'_>,
    mut candidates: Vec<Candidate>,
    order: Order,
    steps: &mut Vec<String>,
) -> Result<Vec<Candidate>> {
    if order == Order::Given {
        return Ok(candidates);
    }
    if order == Order::Ranked {
        for candidate in candidates
            .iter_mut()
            .filter(|candidate| is_ranked(candidate))
        {
            candidate.score *= role_weight(candidate.role);
            if cx.view.is_remote(candidate.evidence.path()) {
                candidate.score *= REMOTE_WEIGHT;
            }
        }
    }
    let prior = prior(cx, &candidates, steps)?;
    let bonus = if order == Order::Ranked {
        FOCUS_BONUS
    } else {
        SCORED_FOCUS_BONUS
    };
    for file in candidates.chunk_by_mut(|a, b| a.evidence.path() == b.evidence.path()) {
        let nearness = prior
            .as_ref()
            .map_or(0.0, |prior| prior.nearness(file[0].evidence.path()));
        for candidate in file.iter_mut().filter(|candidate| is_ranked(candidate)) {
            candidate.score *= 1.0 + bonus * nearness;
            if cx.options.explain {
                explain(candidate, prior.as_ref());
            }
        }
    }
    match order {
        Order::Ranked => sort_by_file(&mut candidates),
        _ => candidates.sort_by(|a, b| b.score.total_cmp(&a.score)),
    }
    Ok(candidates)
}

/// Calls come in the order in which they are made, and the like; the route knows best.
fn is_ranked(candidate: &Candidate) -> bool {
    !matches!(
        candidate.evidence.section(),
        Section::Call | Section::Type | Section::Link | Section::Test | Section::Source
    )
}

/// The prior, unless there is no focus or nothing to choose between.
fn prior(
    cx: &QueryContext<'_>,
    candidates: &[Candidate],
    steps: &mut Vec<String>,
) -> Result<Option<Prior>> {
    let mut best_first: Vec<&Candidate> = candidates
        .iter()
        .filter(|candidate| is_ranked(candidate))
        .collect();
    best_first.sort_by(|a, b| b.score.total_cmp(&a.score));
    let mut seen = HashSet::new();
    let paths = best_first.iter().map(|candidate| candidate.evidence.path());
    let files: Vec<&str> = paths.filter(|path| seen.insert(*path)).collect();
    if files.len() < 2 {
        return Ok(None);
    }
    let focus = focus::paths(cx)?;
    let Some(first) = focus.first() else {
        return Ok(None);
    };
    steps.push(match focus.len() - 1 {
        0 => format!("ranked by nearness to {first}"),
        others => format!("ranked by nearness to {first} and {others} more"),
    });
    Ok(Some(focus::prior(cx, &focus, &files)))
}

fn explain(candidate: &mut Candidate, prior: Option<&Prior>) {
    let mut reasons = candidate.evidence.reasons().to_vec();
    reasons.push(format!("{} file", candidate.role.name()));
    reasons.extend(prior.and_then(|prior| prior.reason(candidate.evidence.path())));
    reasons.push(format!("score {:.2}", candidate.score));
    candidate.evidence = candidate.evidence.clone().with_reasons(reasons);
}

/// Sorts by section, guesses last, and then keeps each file together at the place of its best line.
/// A file's references are together only if they weigh the same, so that all calls precede all types.
fn sort_by_file(candidates: &mut Vec<Candidate>) {
    let group = |candidate: &Candidate| {
        let evidence = &candidate.evidence;
        (
            evidence.section(),
            evidence.confidence() == Some(Confidence::NameOnly),
        )
    };
    let block = |candidate: &Candidate| {
        let is_reference = candidate.evidence.section() == Section::Reference;
        (
            group(candidate),
            is_reference.then_some(candidate.score.to_bits()),
        )
    };
    // A file's best score, and where it first stands, which settles ties in the route's own order.
    let mut files: HashMap<_, (f32, usize)> = HashMap::new();
    for (index, candidate) in candidates.iter().enumerate() {
        let file = files
            .entry((block(candidate), candidate.evidence.path()))
            .or_insert((0.0, index));
        file.0 = file.0.max(candidate.score);
    }
    let keys: Vec<_> = (candidates.iter().enumerate())
        .map(
            |(index, candidate)| match files.get(&(block(candidate), candidate.evidence.path())) {
                Some(&(score, first)) if is_ranked(candidate) => (group(candidate), score, first),
                // A generated getter is the least of what a function calls.
                _ if candidate.role >= Role::Generated => (group(candidate), -1.0, index),
                _ => (group(candidate), 0.0, index),
            },
        )
        .collect();
    let mut keyed: Vec<_> = keys.into_iter().zip(candidates.drain(..)).collect();
    keyed.sort_by(|(a, _), (b, _)| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)).then(a.2.cmp(&b.2)));
    candidates.extend(keyed.into_iter().map(|(_, candidate)| candidate));
}
