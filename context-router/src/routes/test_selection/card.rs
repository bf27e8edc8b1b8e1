//! The part of a file's card that says what depends on it.

use context_core::internal::Role;
use context_core::{Changes, Evidence, Query, Section};
use context_resolve::Resolver;
use context_tests::{Change, Learned, Reach, Selection};

use super::{learned, rows};
use crate::findings::Findings;
use crate::query_context::QueryContext;
use crate::routes::graph;

const CARD_REACH: Reach = Reach {
    steps: 7,
    bytes: 6 << 20,
};
/// Each step is a text search, so in a tree of more files than this a card takes only the first.
const LARGE_TREE_FILES: usize = 30_000;
const CARD_DEPENDENTS: usize = 4;

/// Adds a file's nearest dependents and its targeted tests to its card.
pub(in crate::routes) fn add_to_card(
    cx: &QueryContext<'_>,
    resolver: &Resolver<'_>,
    findings: &mut Findings,
    file: &str,
) {
    if !context_syntax::supports(file) {
        return;
    }
    let is_large = cx.snapshot.files().nth(LARGE_TREE_FILES).is_some();
    let reach = if is_large {
        Reach {
            steps: 1,
            bytes: 1 << 20,
        }
    } else {
        CARD_REACH
    };
    let changes = [Change::whole(file)];
    let targeted = Selection::of(resolver, cx.roots(), &learned(cx), &changes, reach).targeted;

    let mut dependents = graph::importers_of(cx, resolver, file, reach.bytes / 4);
    dependents.retain(|other| Role::of(other) != Role::Test);
    for other in dependents {
        let role = Role::of(&other);
        findings.push(
            Evidence::new(Section::Dependent, other),
            rows::DEPENDENT_SCORE,
            role,
        );
    }
    findings.limit(Section::Dependent, CARD_DEPENDENTS, Query::graph(file));

    let query = Query::tests(Changes::to([file]));
    let command = cx.hint(&query);
    rows::add_tests(findings, &targeted, &Learned::default());
    findings.limit(Section::Test, usize::MAX, query);
    findings.notes.push(match targeted.is_empty() {
        true => format!("No known test. For wider ones: {command}"),
        false => format!("To run them: {command}"),
    });
}
