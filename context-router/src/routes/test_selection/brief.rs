//! The end of a brief: the tests nearest to what is likely to change, and how to run them.

use context_core::internal::Role;
use context_core::{Evidence, Section};
use context_resolve::Resolver;
use context_tests::{Change, Commands, Reach, Selection};

use super::learned;
use crate::findings::Findings;
use crate::query_context::QueryContext;
use crate::routes::brief::SURROUNDINGS_SCORE;

/// Nothing has changed yet, so only the tests that use the files directly are worth the wait.
const REACH: Reach = Reach {
    steps: 1,
    bytes: 256 << 10,
};
const CHANGES: usize = 3;
const TESTS: usize = 2;

pub(in crate::routes) fn add_to_brief(
    cx: &QueryContext<'_>,
    resolver: &Resolver<'_>,
    findings: &mut Findings,
    changes: &[Change],
) {
    let changes = &changes[..changes.len().min(CHANGES)];
    if changes.is_empty() {
        return;
    }
    let mut selection = Selection::of(resolver, cx.roots(), &learned(cx), changes, REACH);
    selection.targeted.truncate(TESTS);
    for test in &selection.targeted {
        let evidence = Evidence::new(Section::Test, test.path.clone());
        findings.push(evidence, SURROUNDINGS_SCORE, Role::Test);
    }
    findings.commands = Commands::targeted(cx, &selection.targeted);
}
