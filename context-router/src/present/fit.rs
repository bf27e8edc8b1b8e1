//! Finds the largest size of a draft whose text fits the budget.
//!
//! A list that is whole but terse serves better than one that is cut, since a caller that is
//! missing costs a second call. So detail goes first: long lines, then the context and labels of the
//! last items, and only then items themselves. A line never loses its text.

use context_core::Section;
use context_core::internal::{BundleParts, Layout};

use super::draft::{Draft, Item, Size};
use crate::query_context::QueryContext;

/// No item takes fewer tokens than this, and no token stands for more bytes than that.
const MIN_TOKENS_PER_ITEM: usize = 2;
const MAX_BYTES_PER_TOKEN: usize = 32;

/// The best items keep their detail even if that costs the last ones their place.
const MIN_WITH_DETAIL: usize = 3;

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
        let whole = Size {
            source_bytes: self.budget.saturating_mul(MAX_BYTES_PER_TOKEN),
            ..self.draft.whole()
        };
        // A listing is to be edited from, so its weakest parts go and none is cut.
        if self.draft.frame.layout == Layout::Listing && !self.fits(whole) {
            let best = |items| Size {
                items,
                shows_cheap: false,
                ..whole
            };
            return best(largest(1, whole.items, |items| self.fits(best(items))));
        }
        let tolerated = self.draft.cx.tolerated_budget();
        if self.fits_in(whole, tolerated.unwrap_or(self.budget)) {
            return whole;
        }
        // A budget that was set is better spent on what ranks than on what a limit withholds.
        let whole = Size {
            shows_cheap: !self.draft.cx.has_explicit_budget(),
            ..whole
        };
        if !whole.shows_cheap && self.fits(whole) {
            return whole;
        }
        let size = self.size_within(whole);
        if self.fits(size) {
            return size;
        }
        self.size_within(Size {
            cuts_all: true,
            shows_cheap: false,
            ..whole
        })
    }

    fn size_within(&self, whole: Size) -> Size {
        let may_be_cut = |item: &&Item| {
            item.evidence.section() == Section::Source && (whole.cuts_all || !item.stays_whole)
        };
        let sources = self.draft.items.iter().filter(may_be_cut).count();
        if sources == 0 {
            return self.size_of_list(whole);
        }
        // Source is first held to about half the budget, and then takes what the lists leave.
        let modest = Size {
            source_bytes: self.budget / sources,
            ..whole
        };
        let lists = if self.fits(modest) {
            modest
        } else {
            self.size_of_list(modest)
        };
        let source_bytes = largest(1, whole.source_bytes, |source_bytes| {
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

    fn size_of_list(&self, whole: Size) -> Size {
        let terse = |with_detail| Size {
            is_terse: true,
            with_detail,
            ..whole
        };
        if self.fits(terse(MIN_WITH_DETAIL)) {
            let fits = |count| self.fits(terse(count));
            return terse(largest(MIN_WITH_DETAIL, whole.items, fits));
        }
        let most = whole.items.min(self.budget / MIN_TOKENS_PER_ITEM);
        let first_few = |size: Size| Size {
            items: largest(1, most, |items| self.fits(Size { items, ..size })),
            ..size
        };
        let size = first_few(whole);
        // The best item is shown whatever the budget, if only as one line.
        if self.fits(size) {
            size
        } else {
            first_few(terse(0))
        }
    }

    fn fits(&self, size: Size) -> bool {
        self.fits_in(size, self.budget)
    }

    fn fits_in(&self, size: Size, budget: usize) -> bool {
        size.items <= budget / MIN_TOKENS_PER_ITEM && {
            let text = self.draft.assemble(size, false).to_string();
            self.draft.cx.count_tokens(&text) <= budget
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
