//! Finds the largest size of a draft whose text fits the budget.
//!
//! A list that is whole but terse serves better than one that is cut, since a caller that is
//! missing costs a second call. So detail goes first: long lines, then the text of the last items,
//! and only then items themselves.

use context_core::Section;
use context_core::internal::{BundleParts, Layout};

use super::draft::{Draft, Size};
use crate::query_context::QueryContext;

/// No item takes fewer tokens than this, and no token stands for more bytes than that.
const MIN_TOKENS_PER_ITEM: usize = 2;
const MAX_BYTES_PER_TOKEN: usize = 32;

/// An answer of bare locations alone gives nothing to judge them by.
const MIN_WITH_TEXT: usize = 3;

pub(super) fn fit(cx: &QueryContext<'_>, draft: &Draft<'_>) -> BundleParts {
    let size = cx
        .budget()
        .map_or(draft.whole(), |budget| Fitter { draft, budget }.size());
    draft.assemble(size, cx.options.explain)
}

/// How many items the answer will show at most, before more detail is added to them.
pub(super) fn likely_count(cx: &QueryContext<'_>, draft: &Draft<'_>) -> usize {
    let has_matches = draft
        .items
        .iter()
        .any(|item| item.evidence.section() == Section::Match);
    match cx.budget() {
        Some(budget) if has_matches => Fitter { draft, budget }.size().items,
        _ => draft.items.len(),
    }
}

struct Fitter<'a> {
    draft: &'a Draft<'a>,
    budget: usize,
}

impl Fitter<'_> {
    fn size(&self) -> Size {
        let max_bytes = self.budget.saturating_mul(MAX_BYTES_PER_TOKEN);
        let whole = Size {
            source_bytes: max_bytes,
            ..self.draft.whole()
        };
        let count_of = |section| {
            self.draft
                .items
                .iter()
                .filter(|item| item.evidence.section() == section)
                .count()
        };
        if self.fits(whole) {
            return whole;
        }
        // A listing is to be edited from, so its weakest parts go and none is cut.
        if self.draft.frame.layout == Layout::Listing {
            let items = largest(1, whole.items, |items| self.fits(Size { items, ..whole }));
            return Size { items, ..whole };
        }
        let sources = count_of(Section::Source);
        if sources == 0 {
            let least_with_text = (count_of(Section::Match) / 2).max(MIN_WITH_TEXT);
            return self.size_of_list(whole, least_with_text);
        }
        // Source is first held to about half the budget, and then takes what the lists leave.
        let modest = Size {
            source_bytes: self.budget / sources,
            ..whole
        };
        let lists = if self.fits(modest) {
            modest
        } else {
            self.size_of_list(modest, MIN_WITH_TEXT)
        };
        let source_bytes = largest(1, max_bytes, |source_bytes| {
            self.fits(Size {
                source_bytes,
                ..lists
            })
        });
        Size {
            source_bytes,
            ..lists
        }
    }

    fn size_of_list(&self, whole: Size, least_with_text: usize) -> Size {
        let terse = Size {
            is_terse: true,
            ..whole
        };
        if self.fits(Size {
            with_text: least_with_text,
            ..terse
        }) {
            let with_text = largest(least_with_text, whole.items, |with_text| {
                self.fits(Size { with_text, ..terse })
            });
            return Size { with_text, ..terse };
        }
        let most = whole.items.min(self.budget / MIN_TOKENS_PER_ITEM);
        let size = Size {
            items: largest(1, most, |items| self.fits(Size { items, ..whole })),
            ..whole
        };
        // The best item is shown whatever the budget, if only as a location.
        if self.fits(size) {
            size
        } else {
            Size {
                with_text: 0,
                ..size
            }
        }
    }

    fn fits(&self, size: Size) -> bool {
        size.items <= self.budget / MIN_TOKENS_PER_ITEM && {
            let text = self.draft.assemble(size, false).to_string();
            self.draft.cx.count_tokens(&text) <= self.budget
        }
    }
}

/// The largest value up to `high` that passes, or `low` if no larger one does.
fn largest(mut low: usize, mut high: usize, passes: impl Fn(usize) -> bool) -> usize {
    while low < high {
        let middle = low + (high - low).div_ceil(2);
        if passes(middle) {
            low = middle;
        } else {
            high = middle - 1;
        }
    }
    low
}
