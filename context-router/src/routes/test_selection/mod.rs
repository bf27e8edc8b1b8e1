//! The verification plan for a change: what it affects, which tests to run, and how.

mod card;
mod changes;
mod diff;
mod history;
mod import;
mod learned;
mod reports;
mod rows;
mod runners;
mod scope;
mod selection;
mod tiers;

use context_core::internal::Codebase;
use context_core::{Changes, Query, Result, Route, Tier};
use context_resolve::Resolver;
use context_tests::{Change, Impact, RankedTest, Reach};

pub(super) use card::add_to_card;
pub use import::ImportedReport;
pub(crate) use learned::stamp;

use super::graph;
use crate::findings::{Findings, Order};
use crate::names::Subject;
use crate::query_context::QueryContext;
use learned::Learned;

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
    let changes = changes::of(cx, resolver, asked)?;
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

fn plan(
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
    let (components, learned) = (graph::components(cx), Learned::load(cx));
    let (impact, tests) = analyse(cx, resolver, changes, PLAN_REACH, &learned);
    let (targeted, others) = selection::targeted(tests, changes);
    let affected = scope::affected(&components, changes);

    rows::add_changes(&mut findings, changes, &impact);
    rows::add_callers(cx, &mut findings, &impact);
    rows::add_endpoints(&mut findings, &impact);
    rows::add_components(&mut findings, &components, &affected);
    rows::add_tests(&mut findings, &targeted, &learned);
    rows::add_wider_tests(cx, &mut findings, &others);
    rows::add_notes(&mut findings, changes, &targeted, &others);
    findings.notes.extend(learned.never_run(&impact.symbols));

    let planner = tiers::Planner::new(cx, &components);
    findings.commands = planner.targeted(&targeted, &mut findings.notes);
    let reached = targeted
        .iter()
        .chain(&others)
        .map(|test| &*test.path)
        .collect();
    findings.commands.extend(planner.wider(&affected, &reached));
    if findings
        .commands
        .iter()
        .all(|command| command.tier() == Tier::Targeted)
    {
        findings
            .notes
            .push("No test suite was found in the repository.".to_owned());
    }
    rows::add_gaps(&mut findings, &impact);
    findings
}

/// What the changes affect, and every test that has a clue, best first.
fn analyse(
    cx: &QueryContext<'_>,
    resolver: &Resolver<'_>,
    changes: &[Change],
    reach: Reach,
    learned: &Learned,
) -> (Impact, Vec<RankedTest>) {
    let mut impact = Impact::of(cx, resolver, changes, reach);
    history::add_clues(cx, changes, &mut impact.scores);
    learned.add_clues(cx, changes, &mut impact);
    let mut tests = impact.scores.ranked();
    tests.retain(|test| cx.snapshot().contains(&test.path));
    learned.favour_failures(cx, &mut tests);
    (impact, tests)
}
