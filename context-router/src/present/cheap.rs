//! When rows are shown though a limit would hide them.

use context_core::Evidence;

/// About 100 tokens. A hint takes a fifth of that, and following it takes a whole turn.
const CHEAP_BYTES: usize = 400;

/// What a row takes for its line number, spacing and marks.
const ROW_BYTES: usize = 16;

/// Whether showing some rows costs about as little as the hint that would stand for them.
pub(crate) fn is_cheap_to_show<'a>(rows: impl IntoIterator<Item = &'a Evidence>) -> bool {
    let (mut bytes, mut file) = (0, "");
    rows.into_iter().all(|row| {
        if row.path() != file {
            file = row.path();
            bytes += file.len();
        }
        let parts = [row.symbol(), row.text(), row.remark()]
            .into_iter()
            .flatten();
        let excerpt = row.excerpt().iter().map(|line| line.text());
        bytes += ROW_BYTES + parts.chain(excerpt).map(str::len).sum::<usize>();
        bytes <= CHEAP_BYTES
    })
}
