//! From findings to a bundle: ranks them for the focus, picks what to show and fits the budget.
//!
//! This runs on every call, cached or not, because the focus and the budget belong to the call.

mod draft;
mod fit;
mod focus;
mod instructions;
mod rank;
mod select;

use std::collections::BTreeSet;

use context_core::internal::facts::{DefinitionKind, FileFacts};
use context_core::internal::{BundleParts, Codebase, Layout};
use context_core::{Error, Evidence, Result, Section, Status};

use crate::findings::Findings;
use crate::inquiry::Inquiry;
use draft::{Draft, Item};

/// A long list of unreadable files helps nobody, so the rest are counted.
const MAX_GAPS_NAMED: usize = 3;

/// How much source is parsed just to name the symbols around text matches.
const MAX_LABELLED_BYTES: u64 = 1 << 20;

pub(crate) fn bundle(inquiry: &Inquiry<'_>, mut findings: Findings) -> Result<BundleParts> {
    if inquiry.budget() == Some(0) {
        return Err(Error::invalid(
            "the budget is 0 tokens",
            "give at least 50, or lift it with --all",
        ));
    }
    crate::routes::fit_commands(inquiry, &mut findings);
    findings.notes.extend(focus::missing_note(inquiry));
    let mut bundle = BundleParts {
        commands: std::mem::take(&mut findings.commands),
        route: findings.route,
        layout: findings.layout,
        backends: std::mem::take(&mut findings.backends),
        notes: gap_notes(&findings.gaps)
            .chain(findings.notes.drain(..))
            .map(|note| inquiry.engine.roots.hints.sentence(&note))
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
        let ranked = rank::rank(inquiry, candidates, findings.order, &mut findings.steps)?;
        let mut draft = select::select(inquiry, &findings, ranked, bundle);
        label_matches(inquiry, &mut draft);
        bundle = fit::fit(inquiry, &draft);
    }
    if bundle.evidence.is_empty()
        && bundle.omissions.is_empty()
        && bundle.status == Status::Complete
    {
        bundle.status = Status::NotFound;
    }
    if inquiry.options.explain {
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
fn label_matches(inquiry: &Inquiry<'_>, draft: &mut Draft<'_>) {
    let is_bare_match =
        |item: &Item| item.evidence.section() == Section::Match && item.evidence.range().is_none();
    let mut allowance = MAX_LABELLED_BYTES;
    let mut files = BTreeSet::new();
    let likely = fit::likely_count(inquiry, draft);
    for item in draft
        .items
        .iter()
        .take(likely)
        .filter(|item| is_bare_match(item))
    {
        let path = item.evidence.path();
        if let Some(file) = inquiry.snapshot.file(path)
            && context_syntax::supports(path)
            && file.size <= allowance
            && files.insert(&*file.path)
        {
            allowance -= file.size;
        }
    }
    inquiry.prefetch(&Vec::from_iter(files.iter().copied()));
    for item in draft
        .items
        .iter_mut()
        .take(likely)
        .filter(|item| is_bare_match(item))
    {
        let path = item.evidence.path();
        if let Some(facts) = files.contains(path).then(|| inquiry.facts(path)).flatten() {
            item.evidence = with_enclosing(item.evidence.clone(), &facts);
        }
    }
}

/// Gives evidence for one line the range and name of the definition around it.
pub(crate) fn with_enclosing(evidence: Evidence, facts: &FileFacts) -> Evidence {
    let Some((line, id)) = evidence
        .line()
        .and_then(|line| Some((line, facts.enclosing(line)?)))
    else {
        return evidence;
    };
    let definition = &facts[id];
    let evidence = evidence.with_range(definition.start_line, definition.end_line);
    // The line that names a definition needs no label to say so, but its owner is news.
    let named = if definition.position.line == line {
        definition.parent
    } else {
        Some(id)
    };
    match named.filter(|id| facts[*id].kind != DefinitionKind::Namespace) {
        Some(id) => evidence.with_symbol(facts.qualified_name(id)),
        None => evidence,
    }
}
