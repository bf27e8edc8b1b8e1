//! The mechanisms that find evidence, one file each.

mod ask;
mod brief;
mod concept;
mod constants;
mod context;
mod find;
mod graph;
mod history;
mod installed;
mod locate;
mod outline;
mod overview;
mod parse_errors;
mod read;
mod references;
mod search;
mod several;
mod symbol;
mod test_selection;
mod trace;

use context_core::Result;
use context_core::internal::{ChangeSource, Key, Operation, QueryOptions, SearchOptions};
use context_resolve::Resolver;
use context_search::paths::Quality;

pub use graph::DiagramFormat;
pub(crate) use graph::components;
#[cfg(feature = "lsp")]
pub(crate) use symbol::line_text;
pub use test_selection::ImportedReport;

use crate::findings::Findings;
use crate::names::{Subject, split_range};
use crate::query_context::{QueryContext, USUAL_BUDGET};
use crate::wording::counted;

/// Finds the evidence for an operation.
pub(crate) fn run(cx: &QueryContext<'_>, operation: &Operation) -> Result<Findings> {
    let resolver = Resolver::new(cx);
    let mut findings = match operation {
        Operation::Ask(question) => ask::run(cx, &resolver, question.trim())?,
        Operation::Brief(task) => brief::run(cx, &resolver, task.trim()),
        Operation::Find(name) => find::run(cx, name.trim(), Quality::Near)?,
        Operation::Locate(task, limit) => locate::run(cx, task.trim(), *limit)?,
        Operation::Search(options) => search::run(cx, options)?,
        Operation::Read(targets) => read::run(cx, &resolver, targets)?,
        Operation::Graph(target) => graph::run(cx, &resolver, target)?,
        Operation::Overview(folder) => overview::run(cx, &resolver, folder.trim())?,
        Operation::History(target) => history::run(cx, &resolver, target.trim())?,
        Operation::Tests(changes) => test_selection::run(cx, &resolver, changes)?,
        Operation::Symbol(name) => symbol::run(cx, &resolver, &Subject::new(name))?,
        Operation::References(name) => references::run(cx, &resolver, &Subject::new(name))?,
        Operation::Trace(start) => trace::run(cx, &resolver, start.trim(), false),
        Operation::TraceUp(start) => trace::run(cx, &resolver, start.trim(), true),
        Operation::Endpoints(filter) => trace::endpoints(cx, &resolver, filter.trim()),
        Operation::Context(name) => context::run(cx, &resolver, &Subject::new(name))?,
    };
    findings.backends = cx.backends();
    findings.notes.extend(resolver.notes());
    let shadow_note = |path| cx.origin().shadow_note(&cx.snapshot, split_range(path).0);
    findings.notes.extend(
        written_paths(operation)
            .iter()
            .map(String::as_str)
            .filter_map(shadow_note),
    );
    if findings.steps.is_empty() {
        let count = counted(findings.candidates.len(), "candidate", "candidates");
        findings
            .steps
            .push(format!("the command picked the route: {count}"));
    }
    Ok(findings)
}

/// Whether an operation's findings may be stored. A brief and a read depend on the budget, and a read
/// can reach files that the snapshot lacks; an exhaustive search is as quick to repeat as to load.
pub(crate) fn is_cacheable(operation: &Operation, options: &QueryOptions) -> bool {
    match operation {
        Operation::Read(_) | Operation::Brief(_) | Operation::History(_) => false,
        Operation::Ask(question) => !ask::is_read(question),
        // A branch can move while the files stay.
        Operation::Tests(changes) => !matches!(changes.source(), ChangeSource::Since(_)),
        Operation::Search(_) => !options.all,
        Operation::Context(_)
        | Operation::Endpoints(_)
        | Operation::Find(_)
        | Operation::Graph(_)
        | Operation::Locate(..)
        | Operation::Overview(_)
        | Operation::References(_)
        | Operation::Symbol(_)
        | Operation::Trace(_)
        | Operation::TraceUp(_) => true,
    }
}

/// With the eighth that an answer may go over, a question in words takes at most 1,500 tokens.
const QUESTION_BUDGET: usize = 1_333;

/// The budget of an operation's answer, unless the query or the host has set one.
pub(crate) fn usual_budget(operation: &Operation) -> usize {
    match operation {
        Operation::Brief(_) => brief::USUAL_BUDGET,
        Operation::Read(_) => read::USUAL_BUDGET,
        Operation::Ask(question) if ask::is_read(question) => read::USUAL_BUDGET,
        Operation::Search(options) => search::usual_budget(options),
        Operation::Ask(question) if question.trim().contains(' ') => QUESTION_BUDGET,
        // These give a line of text for each place, or whole short functions.
        Operation::Ask(_) | Operation::Context(_) | Operation::References(_) => 2 * USUAL_BUDGET,
        _ => USUAL_BUDGET,
    }
}

fn written_paths(operation: &Operation) -> &[String] {
    match operation {
        Operation::Read(paths) | Operation::Search(SearchOptions { paths, .. }) => paths,
        Operation::Symbol(path) => std::slice::from_ref(path),
        _ => &[],
    }
}

/// What an operation's findings depend on beside the files: imported reports, what language
/// servers have proven, and for a list of endpoints its budget.
pub(crate) fn stamp(cx: &QueryContext<'_>, operation: &Operation) -> Key {
    match operation {
        Operation::Ask(_) | Operation::Tests(_) => Key::of(&test_selection::stamp(cx)),
        Operation::Graph(_) => Key::of(&cx.proven_dependencies()),
        Operation::Endpoints(_) => Key::of(&cx.budget()),
        _ => Key::of(&()),
    }
}
