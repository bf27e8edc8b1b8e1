//! The evidence and the notes of a plan. When the budget is tight, tests are the last to go.

use std::borrow::Borrow;

use context_core::internal::{Codebase, Role};
use context_core::{Evidence, Section, Tier};
use context_graph::internal::{Components, configures_a_package};
use context_tests::{Change, Commands, Impact, Learned, RankedTest, Scope};

use crate::findings::with_enclosing;
use crate::findings::{Findings, Omitted};
use crate::query_context::QueryContext;
use crate::routes::graph::component_row;
use crate::wording::counted;

const TEST_SCORE: f32 = 100.0;
const CHANGE_SCORE: f32 = 3.0;
pub(super) const DEPENDENT_SCORE: f32 = 2.0;
const CALLER_SCORE: f32 = 1.0;
/// How many rows of each other section a plan shows before it points to the rest.
const USUAL_ROWS: usize = 6;
const MAX_FILES_NAMED: usize = 3;

/// The symbols that are touched, and the files that have none.
pub(super) fn add_changes(findings: &mut Findings, changes: &[Change], impact: &Impact) {
    for change in changes {
        if !impact
            .symbols
            .iter()
            .any(|symbol| symbol.path == change.path)
        {
            push(
                findings,
                Evidence::new(Section::File, change.path.clone()),
                CHANGE_SCORE,
            );
        }
    }
    for symbol in &impact.symbols {
        push(findings, symbol.location(Section::Definition), CHANGE_SCORE);
    }
    for section in [
        Section::File,
        Section::Definition,
        Section::Reference,
        Section::Link,
        Section::Dependent,
    ] {
        findings.limit(section, USUAL_ROWS, findings.show_all.clone());
    }
}

pub(super) fn add_callers(cx: &QueryContext<'_>, findings: &mut Findings, impact: &Impact) {
    let mut rows: Vec<Evidence> = Vec::new();
    for caller in &impact.callers {
        let Some(facts) = cx.facts(&caller.path) else {
            continue;
        };
        let row = Evidence::new(Section::Reference, caller.path.clone()).with_line(caller.line);
        rows.push(with_enclosing(row, &facts).with_confidence(caller.confidence));
    }
    rows.dedup_by(|a, b| (a.path(), a.range()) == (b.path(), b.range()));
    rows.sort_by_cached_key(|row| Role::of(row.path()));
    for row in rows {
        push(findings, row, CALLER_SCORE);
    }
}

pub(super) fn add_endpoints(findings: &mut Findings, impact: &Impact) {
    for endpoint in &impact.endpoints {
        let row = Evidence::new(Section::Link, endpoint.path.clone())
            .with_line(endpoint.line)
            .with_text(&endpoint.label)
            .with_confidence(endpoint.confidence);
        push(findings, row, DEPENDENT_SCORE);
    }
}

/// The package at the root of a repository goes without saying, and so do its examples.
pub(super) fn add_components(findings: &mut Findings, components: &Components, scope: &Scope) {
    for index in scope.packages.iter().chain(&scope.services) {
        let component = &components.list[*index];
        if component.folder.as_deref() != Some("") && Role::of(&component.manifest) != Role::Example
        {
            push(
                findings,
                component_row(Section::Dependent, component),
                DEPENDENT_SCORE,
            );
        }
    }
}

pub(super) fn add_tests(findings: &mut Findings, tests: &[RankedTest], learned: &Learned) {
    for (rank, test) in tests.iter().enumerate() {
        let reasons = test
            .reasons
            .iter()
            .cloned()
            .chain(learned.record_of(&test.path));
        let row = test_row(test).with_remark(Vec::from_iter(reasons).join("; "));
        push(findings, row, TEST_SCORE - rank as f32);
    }
}

/// The tests with weaker clues are counted, or listed if the query lifts the budget.
pub(super) fn add_wider_tests(
    cx: &QueryContext<'_>,
    findings: &mut Findings,
    tests: &[RankedTest],
) {
    if cx.options.all {
        for test in tests {
            let remark = format!("not targeted; {}", test.reasons.join("; "));
            push(findings, test_row(test).with_remark(remark), 0.0);
        }
    } else if !tests.is_empty() {
        let command = findings.show_all.clone();
        findings.omissions.push(Omitted::new(
            Section::Test,
            tests.len(),
            "with weaker ties",
            command,
        ));
    }
}

pub(super) fn add_notes(
    findings: &mut Findings,
    changes: &[Change],
    targeted: &[RankedTest],
    others: &[RankedTest],
) {
    let (mut broad, mut untested, mut crowded_out) = (Vec::new(), Vec::new(), Vec::new());
    for file in changes.iter().map(|change| &*change.path) {
        let has_any =
            |tests: &[RankedTest]| tests.iter().any(|test| test.by_change.contains_key(file));
        if configures_a_package(file) {
            broad.push(file);
        } else if !has_any(targeted) {
            if has_any(others) {
                crowded_out.push(file)
            } else {
                untested.push(file)
            }
        }
    }
    let notes = [
        listed(&untested).map(|files| format!("No known test for {files}.")),
        listed(&crowded_out)
            .map(|files| format!("The first tier has no room for the tests of {files}.")),
        listed(&broad).map(|files| {
            format!("A change to {files} can affect any test of its package: run that tier.")
        }),
    ];
    findings.notes.extend(notes.into_iter().flatten());
}

pub(super) fn add_commands(cx: &QueryContext<'_>, findings: &mut Findings, commands: Commands) {
    for test in &commands.without_runner {
        findings
            .notes
            .push(format!("No runner is known for {test}."));
    }
    let has_absent_tests = super::diff::note_absent_tests(cx);
    if let Some(files) = listed(&by_folder(&commands.left_out)) {
        findings.notes.push(format!(
            "The wider tiers leave out {files}: the project's settings do, or no runner is known."
        ));
    } else if !has_absent_tests
        && commands
            .list
            .iter()
            .all(|command| command.tier() == Tier::Targeted)
    {
        findings
            .notes
            .push("No test suite was found in the repository.".to_owned());
    }
    findings.commands = commands.list;
    // A gap may tell of a read error that will pass.
    for gap in commands.gaps {
        cx.record_transient_gap(gap);
    }
}

pub(super) fn add_gaps(findings: &mut Findings, impact: &Impact) {
    let remedy = "run the wider tiers too";
    if impact.unexamined > 0 {
        let files = counted(impact.unexamined, "more file holds", "more files hold");
        findings
            .gaps
            .push(format!("{files} a changed name, not examined; {remedy}."));
    }
    if impact.unfollowed > 0 {
        let parts = counted(impact.unfollowed, "part", "parts");
        findings.gaps.push(format!(
            "{parts} of this large change not followed to tests; {remedy}."
        ));
    }
}

/// Sorted files, or if they are too many to name, the deepest folders that are few enough.
pub(super) fn by_folder<'a>(files: &'a [String]) -> Vec<String> {
    let up_to = |depth: usize| {
        let start = |file: &'a str| {
            file.match_indices('/')
                .nth(depth)
                .map_or(file, |(at, _)| &file[..=at])
        };
        let mut places = Vec::from_iter(files.iter().map(|file| start(file)));
        places.dedup();
        places
    };
    let deepest = files
        .iter()
        .map(|file| file.matches('/').count())
        .max()
        .unwrap_or(0);
    let few = (0..=deepest)
        .rev()
        .map(up_to)
        .find(|places| places.len() <= MAX_FILES_NAMED);
    let describe = |place: &str| {
        let count = files.iter().filter(|file| file.starts_with(place)).count();
        if place.ends_with('/') {
            format!("{} in {place}", counted(count, "test file", "test files"))
        } else {
            place.to_owned()
        }
    };
    few.unwrap_or_else(|| up_to(0))
        .into_iter()
        .map(describe)
        .collect()
}

pub(in crate::routes) fn listed(files: &[impl Borrow<str>]) -> Option<String> {
    let (named, rest) = files.split_at(files.len().min(MAX_FILES_NAMED));
    match (named, rest.len()) {
        ([], _) => None,
        (_, 0) => Some(named.join(", ")),
        (_, more) => Some(format!("{} and {more} more", named.join(", "))),
    }
}

fn test_row(test: &RankedTest) -> Evidence {
    Evidence::new(Section::Test, test.path.clone())
        .with_confidence(test.confidence)
        .with_reasons(vec![format!("score {:.2}", test.score)])
}

fn push(findings: &mut Findings, row: Evidence, score: f32) {
    let role = Role::of(row.path());
    findings.push(row, score, role);
}
