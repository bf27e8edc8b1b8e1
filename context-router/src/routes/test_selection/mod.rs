//! The verification plan for a change: finds what was changed, and lays out what `context-tests`
//! selects for it.

mod brief;
mod card;
mod changes;
mod diff;
mod import;
mod rows;

use context_core::internal::ChangeSource;
use context_core::{Changes, Query, Result, Route};
use context_resolve::Resolver;
use context_tests::{Change, Commands, Learned, Reach, Scope, Selection};

pub(super) use brief::add_to_brief;
pub(super) use card::add_to_card;
pub(super) use diff::removed_names;
pub use import::ImportedReport;
pub(super) use rows::listed;

use super::{graph, history};
use crate::findings::{Findings, Order};
use crate::names::Subject;
use crate::query_context::QueryContext;

const PLAN_REACH: Reach = Reach {
    steps: 8,
    bytes: 16 << 20,
};

/// The plan for some changes.
pub(super) fn run(
    cx: &QueryContext<'_>,
    resolver: &Resolver<'_>,
    asked: &Changes,
) -> Result<Findings> {
    let changes = match asked.source() {
        ChangeSource::Commits(revisions) => return history::review(cx, resolver, asked, revisions),
        ChangeSource::Uncommitted => diff::changes(cx, None)?,
        ChangeSource::Since(revision) => diff::changes(cx, Some(revision))?,
        ChangeSource::To(targets) => changes::to(cx, resolver, targets)?,
    };
    let changes = changes::within(cx, changes, asked.limits())?;
    let show_all = Query::tests(asked.clone()).with_all(true);
    Ok(plan(cx, resolver, &changes, show_all))
}

/// The plan for what a question names in loose words, or `None` if that is nothing here.
pub(super) fn about(
    cx: &QueryContext<'_>,
    resolver: &Resolver<'_>,
    subjects: &[Subject],
) -> Result<Option<Findings>> {
    let targets: Vec<String> = subjects
        .iter()
        .flat_map(|one| changes::addresses(cx, resolver, one))
        .collect();
    let asked = match (subjects, targets.is_empty()) {
        ([], _) => Changes::uncommitted(),
        (_, true) => return Ok(None),
        (_, false) => Changes::to(targets),
    };
    run(cx, resolver, &asked).map(Some)
}

pub(super) fn plan(
    cx: &QueryContext<'_>,
    resolver: &Resolver<'_>,
    changes: &[Change],
    show_all: Query,
) -> Findings {
    let subject = changes.first().map_or("", |change| &change.path);
    let mut findings = Findings::new(Route::Tests, subject, show_all);
    findings.order = Order::Given;
    if changes.is_empty() {
        let note = format!(
            "Nothing has changed. Name files or symbols, or compare with a commit: {}",
            cx.hint(&Query::tests(Changes::since("HEAD~1")))
        );
        findings.notes.push(note);
        return findings;
    }
    let (components, learned) = (graph::components(cx), learned(cx));
    let selection = Selection::of(resolver, cx.roots(), &learned, changes, PLAN_REACH);
    let Selection {
        impact,
        targeted,
        others,
    } = &selection;
    let scope = Scope::of(&components, changes);

    rows::add_changes(&mut findings, changes, impact);
    rows::add_callers(cx, &mut findings, impact);
    rows::add_endpoints(&mut findings, impact);
    rows::add_components(&mut findings, &components, &scope);
    rows::add_tests(&mut findings, targeted, &learned);
    rows::add_wider_tests(cx, &mut findings, others);
    rows::add_notes(&mut findings, changes, targeted, others);
    findings.notes.extend(learned.never_run(&impact.symbols));
    let commands = Commands::of(cx, &components, &selection, &scope);
    rows::add_commands(cx, &mut findings, commands);
    rows::add_gaps(&mut findings, impact);
    findings
}

/// What imported reports have taught. It outlives this build of the engine.
fn learned(cx: &QueryContext<'_>) -> Learned {
    Learned::load(cx.cache(), cx.roots().root())
}

/// Changes with every import, for the keys of answers that depend on what was learned.
pub(crate) fn stamp(cx: &QueryContext<'_>) -> Option<Vec<u8>> {
    Learned::stamp(cx.cache(), cx.roots().root())
}
