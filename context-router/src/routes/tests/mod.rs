//! The verification plan for a change: what it affects, which tests to run, and how.

mod changes;
mod diff;
mod history;
mod import;
mod learned;
mod reports;
mod rows;
mod runners;
mod selection;
mod tiers;

use context_core::internal::{Codebase, Role};
use context_core::{Changes, Evidence, Result, Route, Section, Tier};
use context_graph::internal::{Change, Impact, RankedTest, Reach, Resolver};

pub use import::ImportedReport;
pub(crate) use learned::stamp;
pub(crate) use tiers::fit_commands;

use super::graph;
use crate::findings::{Findings, Order};
use crate::hint;
use crate::inquiry::Inquiry;
use crate::names::Subject;
use learned::Learned;

const PLAN_REACH: Reach = Reach {
    steps: 8,
    bytes: 16 << 20,
};
const CARD_REACH: Reach = Reach {
    steps: 7,
    bytes: 6 << 20,
};
/// Each step is a text search, so in a tree of more files than this a card takes only the first.
const LARGE_TREE_FILES: usize = 30_000;
const CARD_DEPENDENTS: usize = 4;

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

/// Adds a file's nearest dependents and its targeted tests to its card.
pub(super) fn add_to_card(
    inquiry: &Inquiry<'_>,
    resolver: &Resolver<'_>,
    findings: &mut Findings,
    file: &str,
) {
    if !context_syntax::supports(file) {
        return;
    }
    let is_large = inquiry.snapshot.files().nth(LARGE_TREE_FILES).is_some();
    let reach = if is_large {
        Reach {
            steps: 1,
            bytes: 1 << 20,
        }
    } else {
        CARD_REACH
    };
    let changes = [Change::whole(file)];
    let (_, tests) = analyse(inquiry, resolver, &changes, reach, &Learned::load(inquiry));
    let (targeted, _) = selection::targeted(tests, &changes);

    let mut dependents = graph::importers_of(inquiry, resolver, file, reach.bytes / 4);
    dependents.retain(|other| Role::of(other) != Role::Test);
    for other in dependents {
        let role = Role::of(&other);
        findings.push(
            Evidence::new(Section::Dependent, other),
            rows::DEPENDENT_SCORE,
            role,
        );
    }
    findings.limit(
        Section::Dependent,
        CARD_DEPENDENTS,
        hint::command("graph", &[file], &[]),
    );

    let command = hint::command("tests", &[file], &[]);
    rows::add_tests(findings, &targeted, &Learned::default());
    findings.limit(Section::Test, usize::MAX, command.clone());
    findings.notes.push(match targeted.is_empty() {
        true => format!("No known test. For wider ones: {command}"),
        false => format!("To run them: {command}"),
    });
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
    let affected = tiers::affected(&components, changes);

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
    if impact.unexamined > 0 {
        let files = hint::counted(impact.unexamined, "more file holds", "more files hold");
        findings.gaps.push(format!(
            "{files} a changed name, not examined; run the wider tiers too."
        ));
    }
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
