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
use context_core::{Changes, Result, Route, Tier};
use context_graph::internal::{Change, Impact, RankedTest, Reach, Resolver};

pub(super) use card::add_to_card;
pub use import::ImportedReport;
pub(crate) use learned::stamp;
pub(crate) use tiers::fit_commands;

use super::graph;
use crate::findings::{Findings, Order};
use crate::inquiry::Inquiry;
use crate::names::Subject;
use learned::Learned;

const PLAN_REACH: Reach = Reach {
    steps: 8,
    bytes: 16 << 20,
};

/// The plan for some changes.
pub(super) fn run(
    inquiry: &Inquiry<'_>,
    resolver: &Resolver<'_>,
    asked: &Changes,
) -> Result<Findings> {
    let changes = changes::of(inquiry, resolver, asked)?;
    let show_all = changes::command_for_all(asked, &changes);
    Ok(plan(inquiry, resolver, &changes, show_all))
}

/// The plan for what a question names in loose words, or `None` if that is nothing here.
pub(super) fn about(
    inquiry: &Inquiry<'_>,
    resolver: &Resolver<'_>,
    subjects: &[Subject],
) -> Result<Option<Findings>> {
    let targets: Vec<String> = subjects
        .iter()
        .flat_map(|one| changes::addresses(inquiry, resolver, one))
        .collect();
    let asked = match (subjects, targets.is_empty()) {
        ([], _) => Changes::uncommitted(),
        (_, true) => return Ok(None),
        (_, false) => Changes::to(targets),
    };
    run(inquiry, resolver, &asked).map(Some)
}

fn plan(
    inquiry: &Inquiry<'_>,
    resolver: &Resolver<'_>,
    changes: &[Change],
    show_all: String,
) -> Findings {
    let subject = changes.first().map_or("", |change| &change.path);
    let mut findings = Findings::new(Route::Tests, subject, show_all);
    findings.order = Order::Given;
    if changes.is_empty() {
        let note = "Nothing has changed. Name files or symbols, or compare with a commit: ctx tests --since HEAD~1";
        findings.notes.push(note.to_owned());
        return findings;
    }
    let (components, learned) = (graph::components(inquiry), Learned::load(inquiry));
    let (impact, tests) = analyse(inquiry, resolver, changes, PLAN_REACH, &learned);
    let (targeted, others) = selection::targeted(tests, changes);
    let affected = scope::affected(&components, changes);

    rows::add_changes(&mut findings, changes, &impact);
    rows::add_callers(inquiry, &mut findings, &impact);
    rows::add_endpoints(&mut findings, &impact);
    rows::add_components(&mut findings, &components, &affected);
    rows::add_tests(&mut findings, &targeted, &learned);
    rows::add_wider_tests(inquiry, &mut findings, &others);
    rows::add_notes(&mut findings, changes, &targeted, &others);
    findings.notes.extend(learned.never_run(&impact.symbols));

    let planner = tiers::Planner::new(inquiry, &components);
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
    inquiry: &Inquiry<'_>,
    resolver: &Resolver<'_>,
    changes: &[Change],
    reach: Reach,
    learned: &Learned,
) -> (Impact, Vec<RankedTest>) {
    let mut impact = Impact::of(inquiry, resolver, changes, reach);
    history::add_clues(inquiry, changes, &mut impact.scores);
    learned.add_clues(inquiry, changes, &mut impact);
    let mut tests = impact.scores.ranked();
    tests.retain(|test| inquiry.snapshot().contains(&test.path));
    learned.favour_failures(inquiry, &mut tests);
    (impact, tests)
}
