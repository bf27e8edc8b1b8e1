//! A task to the files that it is likely to change.

use std::io;

use context_core::internal::{Codebase, Key};
use context_core::{Error, Query, Result};
use context_search::ranked::task::Task;
use context_search::ranked::{self, History, Literals, RankedPlace};

use super::concept;
use crate::findings::Findings;
use crate::query_context::QueryContext;

/// Each file that is listed is read and parsed, so their number is bounded.
const MAX_LIMIT: usize = 500;

pub(super) fn run(cx: &QueryContext<'_>, task: &str, limit: usize) -> Result<Findings> {
    if !(1..=MAX_LIMIT).contains(&limit) {
        let remedy = format!("ask for 1 to {MAX_LIMIT} files");
        return Err(Error::invalid(format!("the limit is {limit}"), remedy));
    }
    let asked = Task {
        text: task,
        terms: &concept::literals(cx, &cx.options.terms),
        quotations: &Literals::default(),
        history: &history(cx),
        explains: cx.options.all,
    };
    let mut ranking = ranked::locate(cx, &asked, limit);
    for RankedPlace { evidence, .. } in &mut ranking.places {
        *evidence = concept::with_range_shown(evidence.clone());
    }
    let show_all = Query::locate(task, limit).with_all(true);
    Ok(concept::findings(cx, task, show_all, ranking))
}

/// The latest commits. Without them ranking is weaker, which is a gap.
pub(super) fn history(cx: &QueryContext<'_>) -> History {
    load_history(cx).unwrap_or_else(|error| {
        cx.record_transient_gap(format!("Ranked without Git's history: {error}."));
        History::default()
    })
}

fn load_history(cx: &QueryContext<'_>) -> io::Result<History> {
    let Some(head) = cx.snapshot.head() else {
        return Ok(History::default());
    };
    let roots = cx.roots();
    let git = |arguments: &[&str]| match cx.interrupt().should_stop() {
        true => Err(io::ErrorKind::TimedOut.into()),
        false => roots.git(arguments),
    };
    let history = History::load(cx.store(), Key::of(roots.root()), head, &git)?;
    cx.used("history");
    Ok(history)
}
