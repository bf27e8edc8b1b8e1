//! Refuses a query that is blank or far larger than any real one, before any file is listed.

use context_core::internal::{MAX_QUERY_BYTES, Operation, QueryOptions};
use context_core::{Error, Result};

/// A name, a path or a sentence. Answers repeat these, so a longer one would fill the budget.
pub(crate) const MAX_NAME_BYTES: usize = 4 << 10;

/// No budget has room for more passages.
const MAX_READ_TARGETS: usize = 1_000;

/// Paths, patterns or globs in one query. Each costs a pass over the list of files.
const MAX_OPERANDS: usize = 10_000;

pub(crate) fn check(operation: &Operation, options: &QueryOptions) -> Result<()> {
    let mut texts = operation.texts();
    if !operation.may_be_blank()
        && (texts.is_empty() || texts.iter().any(|text| text.trim().is_empty()))
    {
        return Err(Error::EmptyQuestion);
    }
    if matches!(operation, Operation::Read(targets) if targets.len() > MAX_READ_TARGETS) {
        return Err(Error::invalid(
            format!("there are over {MAX_READ_TARGETS} targets to read"),
            "read fewer at a time",
        ));
    }
    texts.extend(options.focus.iter().flatten().chain(&options.terms));
    if texts.len() > MAX_OPERANDS {
        return Err(Error::invalid(
            format!("there are over {MAX_OPERANDS} paths and patterns"),
            "name their folders, or ask in parts",
        ));
    }
    if texts.iter().map(|text| text.len()).sum::<usize>() > MAX_QUERY_BYTES {
        return Err(Error::invalid(
            format!("the question is over {} MiB", MAX_QUERY_BYTES >> 20),
            "keep the part that matters",
        ));
    }
    let takes_long_text = operation.takes_prose() || matches!(operation, Operation::Search(_));
    let names = if takes_long_text {
        Vec::from_iter(&options.terms)
    } else {
        texts
    };
    if names.iter().any(|text| text.len() > MAX_NAME_BYTES) {
        return Err(Error::invalid(
            format!("a name or path is over {} KiB", MAX_NAME_BYTES >> 10),
            "give a long text to `ask`, `brief` or `locate`",
        ));
    }
    Ok(())
}
