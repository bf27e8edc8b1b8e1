//! The lines that hold a caller's terms, so that an answer has what a search for them would.

use context_core::internal::{Role, SearchOptions};

use crate::findings::Findings;
use crate::query_context::QueryContext;
use crate::routes::search;

/// Each term costs a search.
const MAX_TERMS: usize = 8;
/// A term on more lines of source than this points to none of them.
const MAX_LINES: usize = 6;
const MAX_ROWS: usize = 8;

/// Adds the lines of each term that is rare in the source, those of the rarest first.
pub(super) fn add_lines(cx: &QueryContext<'_>, findings: &mut Findings) {
    let lines_of = |term: &String| {
        let options = SearchOptions::literal(term);
        let mut rows = search::budgeted(cx, &options).ok()?.candidates;
        rows.retain(|row| row.role == Role::Source);
        (rows.len() <= MAX_LINES).then_some((rows, options))
    };
    let mut found = Vec::from_iter(cx.options.terms.iter().take(MAX_TERMS).filter_map(lines_of));
    found.sort_by_key(|(rows, _)| rows.len());
    let mut room = MAX_ROWS;
    for (mut rows, options) in found {
        rows.retain(|row| !is_shown(findings, row.evidence.path(), row.evidence.line()));
        if rows.len() <= room {
            room -= rows.len();
            findings.add_further(rows, MAX_LINES, search::show_all(&options));
        }
    }
}

fn is_shown(findings: &Findings, path: &str, line: Option<u32>) -> bool {
    let mut in_file = findings
        .candidates
        .iter()
        .filter(|it| it.evidence.path() == path);
    in_file.any(|it| {
        it.evidence
            .excerpt()
            .iter()
            .any(|shown| Some(shown.number()) == line)
    })
}
