//! The constants that the best passages use, since a limit or a delay is often what was asked for.

use context_core::internal::facts::DefinitionKind;
use context_core::internal::{Codebase, Symbol};
use context_core::{Evidence, Query, Section};

use crate::findings::{Candidate, Findings};
use crate::query_context::QueryContext;

/// The passages that are shown with their source.
const PASSAGES: usize = 3;
const MAX_CONSTANTS: usize = 4;

/// Adds the numbers that the passages name, and that their own files define elsewhere.
pub(super) fn add(cx: &QueryContext<'_>, findings: &mut Findings, show_all: Query) {
    let mut rows: Vec<Candidate> = Vec::new();
    for passage in findings.candidates.iter().take(PASSAGES) {
        for constant in used_in(cx, &passage.evidence) {
            let signature = &constant.definition().signature;
            let evidence = constant.location(Section::Definition).with_text(signature);
            if rows.len() < MAX_CONSTANTS && rows.iter().all(|row| row.evidence != evidence) {
                rows.push(Candidate {
                    evidence,
                    ..passage.clone()
                });
            }
        }
    }
    findings.add_further(rows, MAX_CONSTANTS, show_all);
}

fn used_in(cx: &QueryContext<'_>, passage: &Evidence) -> Vec<Symbol> {
    let Some((facts, (start, end))) = cx.facts(passage.path()).zip(passage.range()) else {
        return Vec::new();
    };
    let used = facts.expressions_on(start..=end).into_iter();
    let names = Vec::from_iter(used.filter_map(|id| facts.last_name(id)));
    let constants = facts.each_definition().filter(|(_, definition)| {
        let name = &facts[definition.name];
        let is_constant =
            definition.kind == DefinitionKind::Constant || !name.contains(char::is_lowercase);
        let value = definition.signature.split_once('=').unwrap_or_default().1;
        is_constant
            && definition.start_line == definition.end_line
            && !(start..=end).contains(&definition.start_line)
            && value.contains(|each: char| each.is_ascii_digit())
            && names.contains(&name)
    });
    let symbol = |(id, _)| Symbol {
        path: passage.path().into(),
        facts: facts.clone(),
        id,
    };
    constants.map(symbol).collect()
}
