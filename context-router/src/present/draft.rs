//! An answer that can be assembled at any size, with a count of what each size leaves out.

use std::collections::{BTreeMap, HashSet};

use context_core::internal::{BundleParts, Layout, clip};
use context_core::{Confidence, Evidence, Query, Route, Section};

use super::{instructions, is_cheap_to_show};
use crate::findings::{Findings, Omitted};
use crate::query_context::QueryContext;
use crate::wording::counted;

/// The width of a line's text in a terse answer.
const TERSE_WIDTH: usize = 60;

/// A hint asks for all the remaining lines at once only if they are no more than this.
const MAX_LINES_AT_ONCE: u32 = 400;

/// A line that no budget holds is minified or data, and its start is enough to tell that.
const MAX_CUT_LINE_BYTES: usize = 2_000;

/// A piece of evidence, and its place in the order of display.
pub(super) struct Item {
    pub(super) evidence: Evidence,
    pub(super) position: usize,
    /// Source that the route found room for, so that other items give way first.
    pub(super) stays_whole: bool,
}

/// The items that one hint stands for, by their section and whether they are guesses.
type Groups<'a> = BTreeMap<(Section, bool), Vec<&'a Item>>;

/// Everything that an answer could show.
pub(super) struct Draft<'a> {
    pub(super) cx: &'a QueryContext<'a>,
    pub(super) findings: &'a Findings,
    /// The bundle without its evidence.
    pub(super) frame: BundleParts,
    /// What the route left out of the sections that were asked for.
    pub(super) omitted: Vec<Omitted>,
    /// What to show, the most important first.
    pub(super) items: Vec<Item>,
    /// What is only counted, however much room there is, unless it is cheap to show.
    pub(super) withheld: Vec<Item>,
}

/// How much of a draft to show.
#[derive(Clone, Copy, Debug)]
pub(super) struct Size {
    /// The number of items, from the most important.
    pub(super) items: usize,
    /// How many of those keep their detail. The rest are a short line each.
    pub(super) with_detail: usize,
    /// Lines are cut shorter.
    pub(super) is_terse: bool,
    /// The most bytes of any one passage of source.
    pub(super) source_bytes: usize,
    /// That limit also holds for the source that was to stay whole.
    pub(super) cuts_all: bool,
    /// What is cheap to show is shown in place of its hint.
    pub(super) shows_cheap: bool,
}

impl Draft<'_> {
    /// The size that leaves nothing out.
    pub(super) fn whole(&self) -> Size {
        Size {
            items: self.items.len(),
            with_detail: usize::MAX,
            is_terse: false,
            source_bytes: usize::MAX,
            cuts_all: false,
            shows_cheap: true,
        }
    }

    /// Builds the answer at one size. Reasons are outside the budget, so they are optional.
    pub(super) fn assemble(&self, size: Size, with_reasons: bool) -> BundleParts {
        let (shown, dropped) = self.items.split_at(size.items.min(self.items.len()));
        let mut bundle = self.frame.clone();
        let mut left_out = self.left_out(dropped);
        let cheap = left_out.extract_if(.., |(section, _), group| {
            let is_all_known = *section != Section::Match || self.findings.unlisted_matches == 0;
            let rows = group.iter().map(|item| &item.evidence);
            size.shows_cheap
                && is_all_known
                && *section != Section::Namesake
                && is_cheap_to_show(rows)
        });
        let cheap: Vec<&Item> = cheap.flat_map(|(_, group)| group).collect();
        let mut omitted = self.omissions(left_out);
        omitted.extend_from_slice(&self.omitted);
        let mut placed = Vec::with_capacity(shown.len());
        for (priority, item) in shown.iter().chain(cheap).enumerate() {
            let evidence = match item.evidence.section() {
                Section::Source if item.stays_whole && !size.cuts_all => item.evidence.clone(),
                Section::Source => cut_source(&item.evidence, size.source_bytes, &mut omitted),
                // Half of one of these says nothing, so it is shown whole or not at all.
                Section::Commit | Section::Change => item.evidence.clone(),
                _ if self.findings.route == Route::Overview => item.evidence.clone(),
                _ if priority >= size.with_detail => self.bare(&item.evidence),
                _ if size.is_terse => self.terse(&item.evidence),
                _ => item.evidence.clone(),
            };
            placed.push((
                item.position,
                if with_reasons {
                    evidence
                } else {
                    evidence.with_reasons(Vec::new())
                },
            ));
        }
        placed.sort_by_key(|(position, _)| *position);
        bundle.evidence = placed.into_iter().map(|(_, evidence)| evidence).collect();
        let picked = &self.cx.options.sections;
        if picked.is_empty() || picked.contains(&Section::Instruction) {
            let governing = instructions::governing(&self.cx.snapshot, &bundle.evidence);
            bundle.evidence.extend(governing);
        }
        let is_pointer = |it: &Omitted| {
            matches!(
                it.section,
                Section::File | Section::Call | Section::Namesake
            )
        };
        if omitted.iter().all(is_pointer) {
            bundle.notes.extend_from_slice(&self.findings.claims);
        }
        // A listing's hint repeats the whole task, so it is given once.
        if bundle.layout == Layout::Listing {
            omitted = merged(omitted, &self.findings.show_all);
        }
        let hints = &self.cx.roots().hints;
        bundle.omissions = omitted.into_iter().map(|it| hints.omission(it)).collect();
        bundle
    }

    fn terse(&self, evidence: &Evidence) -> Evidence {
        let Some(text) = evidence.text().filter(|_| evidence.excerpt().is_empty()) else {
            return evidence.clone();
        };
        if evidence.depth().is_some() && evidence.symbol().is_some() && text.len() > TERSE_WIDTH {
            // In an outline, half a signature says no more than the name.
            return self.bare(evidence);
        }
        let subject = self.findings.subject.as_str();
        let name = subject.rsplit([':', '.', '>', '#']).next();
        let found = (subject.split('|').chain(name)).find_map(|word| text.find(word));
        if found.is_none() && evidence.section() == Section::Match {
            // Cutting blindly could lose the very text that matched.
            return evidence.clone();
        }
        evidence
            .clone()
            .with_text(clip(text, found.unwrap_or(0), TERSE_WIDTH))
    }

    /// The least that tells what an item is: a definition's name, or the text of a line.
    fn bare(&self, evidence: &Evidence) -> Evidence {
        match (evidence.section(), evidence.text()) {
            // A count is all that a file's row says.
            (Section::File, _) => evidence.clone(),
            (
                Section::Match | Section::Reference | Section::Mention | Section::Test,
                Some(text),
            ) => {
                let line = evidence.clone().without_text().with_symbol("");
                self.terse(&line.with_text(text.trim_start()))
            }
            _ => evidence.clone().without_text(),
        }
    }

    fn left_out<'s>(&'s self, dropped: &'s [Item]) -> Groups<'s> {
        let mut groups = Groups::new();
        for item in dropped.iter().chain(&self.withheld) {
            let is_guess = item.evidence.confidence() == Some(Confidence::NameOnly);
            let key = (item.evidence.section(), is_guess);
            groups.entry(key).or_default().push(item);
        }
        if self.findings.unlisted_matches > 0 {
            groups.entry((Section::Match, false)).or_default();
        }
        groups
    }

    fn omissions(&self, groups: Groups<'_>) -> Vec<Omitted> {
        let omission = |((section, is_guess), group): ((Section, bool), Vec<&Item>)| {
            let own = self
                .findings
                .overflow(section)
                .map(|overflow| &overflow.query);
            let mut query = own.unwrap_or(&self.findings.show_all).clone();
            let is_further = |item: &&Item| {
                self.findings
                    .further
                    .iter()
                    .any(|it| it.evidence == item.evidence)
            };
            if let Some(whole) = self
                .findings
                .show_further
                .as_ref()
                .filter(|_| group.iter().any(is_further))
            {
                query = whole.clone();
            }
            if is_guess {
                query = query.with_all(true);
            }
            let unlisted = match section {
                Section::Match => self.findings.unlisted_matches,
                _ => 0,
            };
            Omitted::new(
                section,
                group.len() + unlisted,
                describe(section, is_guess, &group),
                query,
            )
        };
        groups.into_iter().map(omission).collect()
    }
}

/// Counts the omissions that one query shows as a single one.
fn merged(mut omitted: Vec<Omitted>, query: &Query) -> Vec<Omitted> {
    let alike = Vec::from_iter(omitted.extract_if(.., |it| it.query == *query));
    if let Some(first) = alike.first() {
        let count = alike.iter().map(|it| it.count).sum();
        omitted.push(Omitted::new(first.section, count, "more", query.clone()));
    }
    omitted
}

fn describe(section: Section, is_guess: bool, group: &[&Item]) -> String {
    match section {
        _ if is_guess => "by name only".to_owned(),
        Section::Mention => "in imports, comments and other text".to_owned(),
        Section::Namesake if group.len() == 1 => "namesake".to_owned(),
        Section::Namesake => "namesakes".to_owned(),
        Section::Commit => "commits".to_owned(),
        Section::Change => "changes".to_owned(),
        Section::Match if !group.is_empty() => {
            let files: HashSet<&str> = group.iter().map(|item| item.evidence.path()).collect();
            format!("more in {}", counted(files.len(), "file", "files"))
        }
        _ => "more".to_owned(),
    }
}

/// Keeps the whole lines that fit in `bytes`, or part of the first, and accounts for the rest.
fn cut_source(source: &Evidence, bytes: usize, omissions: &mut Vec<Omitted>) -> Evidence {
    let (Some(text), Some((start, end))) = (source.text(), source.range()) else {
        return source.clone();
    };
    if text.len() <= bytes {
        return source.clone();
    }
    let head = &text[..text.floor_char_boundary(bytes)];
    let whole_lines = head.rfind('\n').map(|index| &head[..index]);
    let start_of_line = || format!("{}…", &head[..head.floor_char_boundary(MAX_CUT_LINE_BYTES)]);
    let kept = whole_lines.map_or_else(start_of_line, str::to_owned);
    let last = start.saturating_add(kept.matches('\n').count() as u32);
    let next = if whole_lines.is_some() {
        last.saturating_add(1)
    } else {
        start
    };
    let remaining = end.saturating_sub(next) + 1;
    let (what, until) = match whole_lines {
        Some(_) => ("more lines", end),
        None if remaining == 1 => ("long line, cut", end),
        None => (
            "lines, from the one that is cut",
            end.min(next.saturating_add(MAX_LINES_AT_ONCE - 1)),
        ),
    };
    let rest = format!("{}:{next}-{until}", source.path());
    let is_short = until.saturating_sub(next) < MAX_LINES_AT_ONCE;
    omissions.push(Omitted::new(
        Section::Source,
        remaining as usize,
        what,
        Query::read([rest]).with_all(is_short),
    ));
    let line = source.line().filter(|line| *line <= last).unwrap_or(start);
    let cut = Evidence::new(Section::Source, source.path())
        .with_line(line)
        .with_range(start, last);
    cut.with_symbol(source.symbol().unwrap_or_default())
        .with_remark(format!("cut from {start}-{end}"))
        .with_text(kept)
}
