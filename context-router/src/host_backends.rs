//! Merges in the evidence of a host's backends.

use std::sync::Arc;

use context_core::internal::{Codebase, Layout, Role};
use context_core::{Backend, BackendError, Evidence, Request, Section};

use crate::findings::Findings;
use crate::query_context::QueryContext;

/// Each piece of a backend's evidence scores this much of the one before, which keeps its order.
const DECAY: f32 = 0.97;

/// Asks each backend, and adds the evidence that the findings lack.
pub(crate) fn merge(cx: &QueryContext<'_>, backends: &[Arc<dyn Backend>], findings: &mut Findings) {
    // A read and an exhaustive search promise the content of the files and nothing else.
    if findings.layout == Layout::Grep || findings.subject.is_empty() {
        return;
    }
    for backend in backends {
        findings.backends.push(backend.name().to_owned());
        match ask(cx, backend.as_ref(), findings) {
            Ok(evidence) => add(findings, backend.name(), evidence),
            Err(error) => findings
                .gaps
                .push(format!("{} failed: {error}", backend.name())),
        }
    }
}

fn ask(
    cx: &QueryContext<'_>,
    backend: &dyn Backend,
    findings: &Findings,
) -> Result<Vec<Evidence>, BackendError> {
    let (route, subject) = (findings.route, findings.subject.as_str());
    let key = backend
        .version()
        .map(|version| cx.key(&("backend", backend.name(), version, route, subject)));
    if let Some(evidence) = key.and_then(|key| cx.cache_get(key)) {
        return Ok(evidence);
    }
    let request = Request::new(route, subject, &cx.snapshot, cx.interrupt());
    let evidence = backend.evidence(&request)?;
    if request.should_stop() {
        return Err("the time ran out".into());
    }
    if let Some(key) = key {
        cx.cache_put(key, &evidence);
    }
    Ok(evidence)
}

fn add(findings: &mut Findings, backend: &str, evidence: Vec<Evidence>) {
    findings.steps.push(format!(
        "{backend} gave {} pieces of evidence",
        evidence.len()
    ));
    let mut weight = 1.0;
    for item in evidence {
        let item = item.with_reasons(vec![format!("from {backend}")]);
        let score = weight * best_score(findings, item.section());
        weight *= DECAY;
        let is_same_place = |other: &Evidence| {
            (other.section(), other.path(), other.line())
                == (item.section(), item.path(), item.line())
        };
        match findings
            .candidates
            .iter_mut()
            .find(|other| is_same_place(&other.evidence))
        {
            Some(known) if item.confidence() > known.evidence.confidence() => known.evidence = item,
            Some(_) => {}
            None => {
                let role = Role::of(item.path());
                findings.push(item, score, role);
            }
        }
    }
}

/// A backend's best evidence ranks with the engine's own best of the same section.
fn best_score(findings: &Findings, section: Section) -> f32 {
    let rivals = findings
        .candidates
        .iter()
        .filter(|other| other.evidence.section() == section);
    rivals
        .map(|other| other.score)
        .reduce(f32::max)
        .unwrap_or(1.0)
}
