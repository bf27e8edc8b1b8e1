//! What lies around the functions that are likely to change: who uses them, and what they use.

use context_core::internal::{Role, Symbol};
use context_core::{Confidence, Query, Route, Section};
use context_resolve::Resolver;

use super::SURROUNDINGS_SCORE;
use super::select::Selection;
use crate::findings::Findings;
use crate::names::Entity;
use crate::query_context::QueryContext;
use crate::routes::references::{self, Effort};

const FUNCTIONS: usize = 3;
/// The source that is parsed for one function's uses. It bounds the cost of a common name.
const SAMPLE_BYTES: u64 = 256 << 10;
/// A function with more uses is unlikely to change how it is called.
const MAX_USES: usize = 4;
/// A longer signature holds a body, as that of a closure does.
const MAX_SIGNATURE_BYTES: usize = 160;
const MAX_CALLS: usize = 3;

pub(super) fn add(
    cx: &QueryContext<'_>,
    resolver: &Resolver<'_>,
    findings: &mut Findings,
    selection: &Selection<'_>,
) {
    let mut functions = selection.likely_functions(cx);
    functions.truncate(FUNCTIONS);
    let first = findings.candidates.len();
    let mut complete = Vec::new();
    for function in &functions {
        if add_uses(cx, resolver, findings, selection, function) {
            complete.push(function.qualified_name());
        }
    }
    findings.candidates[first..].sort_by_key(|it| it.evidence.section());
    if !complete.is_empty() {
        findings
            .claims
            .push(format!("Every use of {} is shown.", complete.join(", ")));
    }
    add_calls(resolver, findings, selection, &functions);
}

/// Adds a function's uses and overrides if they are few, and says whether those are surely all.
fn add_uses(
    cx: &QueryContext<'_>,
    resolver: &Resolver<'_>,
    findings: &mut Findings,
    selection: &Selection<'_>,
    function: &Symbol,
) -> bool {
    let (name, main) = (function.qualified_name(), function.clone());
    let entity = Entity {
        parts: vec![main.clone()],
        main,
    };
    let mut uses = Findings::new(Route::References, &name, Query::references(&name));
    references::add_uses(
        cx,
        resolver,
        &mut uses,
        &entity,
        &name,
        Effort::Sample(SAMPLE_BYTES),
    );
    if !uses.omissions.is_empty() {
        return false;
    }
    let mut uses = uses.candidates;
    uses.retain(|it| it.evidence.section() != Section::Mention);
    // With no use at all, a framework may be what calls it.
    let is_used = !uses.is_empty();
    uses.retain(|it| {
        !it.evidence
            .line()
            .is_some_and(|line| selection.shows(it.evidence.path(), line))
    });
    if uses.len() > MAX_USES {
        return false;
    }
    for mut found in uses {
        found.score = SURROUNDINGS_SCORE;
        if findings
            .candidates
            .iter()
            .all(|known| known.evidence != found.evidence)
        {
            findings.candidates.push(found);
        }
    }
    is_used
}

/// Adds the signatures of the project's own functions that are called and not shown.
fn add_calls(
    resolver: &Resolver<'_>,
    findings: &mut Findings,
    selection: &Selection<'_>,
    functions: &[Symbol],
) {
    let mut callees: Vec<(Symbol, Confidence)> = Vec::new();
    for (callee, confidence) in functions.iter().flat_map(|it| resolver.calls(it)) {
        let is_shown = selection.shows(&callee.path, callee.definition().position.line);
        let is_new = callees.iter().all(|(known, _)| *known != callee);
        if is_new
            && !is_shown
            && callee.definition().signature.len() <= MAX_SIGNATURE_BYTES
            && confidence > Confidence::NameOnly
            && Role::of(&callee.path) == Role::Source
        {
            callees.push((callee, confidence));
        }
    }
    for (callee, confidence) in callees.into_iter().take(MAX_CALLS) {
        let signature = callee.evidence(Section::Call).with_confidence(confidence);
        findings.push(signature, SURROUNDINGS_SCORE / 2.0, Role::Source);
    }
}
