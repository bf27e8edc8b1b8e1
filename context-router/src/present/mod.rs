//! From findings to a bundle: ranks them for the focus, picks what to show and fits the budget.
//!
//! This runs on every call, cached or not, because the focus and the budget belong to the call.

mod cheap;
mod commands;
mod draft;
mod fit;
mod focus;
mod instructions;
mod rank;
mod select;

use std::collections::BTreeSet;

use context_core::internal::{BundleParts, Codebase, Layout};
use context_core::{Error, Result, Section, Status};

use crate::findings::{Findings, with_enclosing};
use crate::query_context::QueryContext;
pub(crate) use cheap::is_cheap_to_show;
use draft::{Draft, Item};

/// A long list of unreadable files helps nobody, so the rest are counted.
const MAX_GAPS_NAMED: usize = 3;

/// How much source is parsed just to name the symbols around text matches.
const MAX_LABELLED_BYTES: u64 = 1 << 20;

pub(crate) fn bundle(cx: &QueryContext<'_>, mut findings: Findings) -> Result<BundleParts> {
    if cx.budget() == Some(0) {
        return Err(Error::invalid(
            "the budget is 0 tokens",
            "give at least 50, or lift it with --all",
        ));
    }
    commands::fit(cx, &mut findings);
    findings.notes.extend(focus::missing_note(cx));
    if findings.gaps.is_empty() {
        findings.notes.extend(findings.denial.take());
    }
    let mut bundle = BundleParts {
        commands: std::mem::take(&mut findings.commands),
        route: findings.route,
        layout: findings.layout,
        backends: std::mem::take(&mut findings.backends),
        notes: gap_notes(&findings.gaps)
            .chain(findings.notes.drain(..))
            .collect(),
        status: if findings.gaps.is_empty() {
            Status::Complete
        } else {
            Status::Partial
        },
        ..BundleParts::default()
    };
    let candidates = std::mem::take(&mut findings.candidates);
    if findings.layout == Layout::Grep {
        bundle.evidence = candidates
            .into_iter()
            .map(|candidate| candidate.evidence)
            .collect();
    } else {
        let ranked = rank::rank(cx, candidates, findings.order, &mut findings.steps)?;
        let mut draft = select::select(cx, &findings, ranked, bundle);
        label_matches(cx, &mut draft);
        bundle = fit::fit(cx, &draft);
    }
    if bundle.evidence.is_empty()
        && bundle.omissions.is_empty()
        && bundle.status == Status::Complete
    {
        bundle.status = Status::NotFound;
    }
    if cx.options.explain {
        bundle.steps = findings.steps;
    }
    Ok(bundle)
}

fn gap_notes(gaps: &[String]) -> impl Iterator<Item = String> {
    let unnamed = gaps.len().saturating_sub(MAX_GAPS_NAMED);
    let count = (unnamed > 0).then(|| format!("{unnamed} more were skipped likewise."));
    gaps.iter().take(MAX_GAPS_NAMED).cloned().chain(count)
}

/// Names the symbol around each text match that may be shown. Ranking comes first, so that only
/// the files at the top are parsed.
fn label_matches(cx: &QueryContext<'_>, draft: &mut Draft<'_>) {
    let is_bare_match =
        |item: &Item| item.evidence.section() == Section::Match && item.evidence.range().is_none();
    let mut allowance = MAX_LABELLED_BYTES;
    let mut files = BTreeSet::new();
    let likely = fit::likely_count(cx, draft);
    for item in draft
        .items
        .iter()
        .take(likely)
        .filter(|item| is_bare_match(item))
    {
        let path = item.evidence.path();
        if let Some(file) = cx.snapshot.file(path)
            && cx.language(path).is_some()
            && file.size <= allowance
            && files.insert(&*file.path)
        {
            allowance -= file.size;
        }
    }
    cx.prefetch(&Vec::from_iter(files.iter().copied()));
    for item in draft
        .items
        .iter_mut()
        .take(likely)
        .filter(|item| is_bare_match(item))
    {
        let path = item.evidence.path();
        if let Some(facts) = files.contains(path).then(|| cx.facts(path)).flatten() {
            item.evidence = with_enclosing(item.evidence.clone(), &facts);
        }
    }
}
