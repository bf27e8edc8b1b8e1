//! A part of a document, as `README.md#install` or `compose.yml:services.web` names it.

use context_core::{Error, Query, Result};
use context_syntax::documents::has_parts;

use super::passage::{Passage, of_file};
use super::text_of;
use crate::query_context::QueryContext;
use crate::routes::outline::named_parts;

/// `None` unless the target starts with the path of a document.
pub(super) fn of_part(cx: &QueryContext<'_>, target: &str) -> Option<Result<Vec<Passage>>> {
    let (file, name) = target.match_indices([':', '#']).find_map(|(index, _)| {
        let file = cx
            .resolve_file(&target[..index])
            .filter(|file| has_parts(file))?;
        Some((file, target[index + 1..].trim_start_matches(['#', ' '])))
    })?;
    Some(passages(cx, &file, name))
}

fn passages(cx: &QueryContext<'_>, file: &str, name: &str) -> Result<Vec<Passage>> {
    let text = text_of(cx, file)?;
    let parts = named_parts(cx, file, &text, name);
    if parts.is_empty() {
        let outline = cx.hint(&Query::symbol(file));
        return Err(Error::invalid(
            format!("{file} has no heading or key {name:?}"),
            format!("list them with {outline}"),
        ));
    }
    let ranges = parts
        .iter()
        .map(|part| (part.start_line, Some(part.end_line)));
    ranges
        .map(|range| of_file(file, &text, Some(range)))
        .collect()
}
