//! Picks the passages that are worth their tokens, and joins them into stretches of source.

use std::ops::RangeInclusive;
use std::sync::Arc;

use context_core::internal::facts::DefinitionId;
use context_core::internal::{Codebase, Symbol};
use context_core::{Evidence, Section};
use context_search::ranked::task::{Forecast, LikelyFile, LikelyPassage};
use context_tests::Change;

use crate::query_context::QueryContext;

/// What seeing all of a file that changes is worth, beside 1 for a passage that is edited. Each
/// passage has its share of that, so a small file tends to come whole.
const WHOLE_FILE_VALUE: f32 = 0.6;
/// The least chance that the imports of a shown file are needed, to add one or to know a name.
const IMPORTS_CHANCE: f32 = 0.5;
/// The least worth, for a thousand tokens, of a passage that is shown. Every later turn pays for it
/// again, and in trials a model took one more look whatever it was given. So from a task's words
/// alone, when half of the likely files are wrong, only the surest source pays. Terms make it surer.
const MIN_VALUE_FROM_WORDS: f32 = 1.5;
const MIN_VALUE_WITH_TERMS: f32 = 0.25;
/// The same for a caller that has set or lifted the budget, and so wants it used.
const MIN_VALUE_ON_REQUEST: f32 = 0.1;
/// What each separate piece costs a reader beyond its tokens. It keeps scraps out.
const DISTRACTION_TOKENS: usize = 25;
/// The rest of a file that is shown in part comes too, if it costs no more than this.
const MAX_REST_TOKENS: usize = 150;
/// What the heading of a stretch takes, and the fence around a file.
const STRETCH_TOKENS: usize = 6;
const FENCE_TOKENS: usize = 5;
/// A gap that costs no more than this is shown, since a whole is easier to edit than its parts.
const MAX_GAP_TOKENS: usize = 40;
/// No budget reaches past a file's best passages, and choosing among more takes quadratic time.
const MAX_OFFERS_A_FILE: usize = 80;
/// The newest migration is only an example, so it is cut to this many lines.
const MIGRATION_LINES: u32 = 30;
/// A passage with this chance is taken to change.
const LIKELY: f32 = 0.3;

/// The lines to show of each file.
pub(super) struct Selection<'a> {
    files: Vec<Sheet<'a>>,
    migration: Option<(Evidence, f32)>,
}

/// One file's text, and which of its passages are shown.
struct Sheet<'a> {
    file: &'a LikelyFile,
    lines: Vec<String>,
    /// For each passage.
    tokens: Vec<usize>,
    is_shown: Vec<bool>,
}

/// A passage that could be shown.
#[derive(Clone, Copy)]
struct Offer {
    sheet: usize,
    passage: usize,
    value: f32,
}

impl<'a> Selection<'a> {
    pub(super) fn of(cx: &QueryContext<'_>, forecast: &'a Forecast, mut budget: usize) -> Self {
        let judged = forecast
            .files
            .iter()
            .filter(|file| !file.passages.is_empty());
        let mut files: Vec<Sheet> = judged.filter_map(|file| Sheet::read(cx, file)).collect();
        let migration = forecast
            .migration
            .as_ref()
            .filter(|(_, chance)| *chance >= LIKELY)
            .and_then(|(path, chance)| {
                let example = migration(cx, path)?;
                let cost =
                    cx.count_tokens(example.text()?) + cx.count_tokens(path) + STRETCH_TOKENS;
                (cost <= budget / 10).then(|| budget -= cost)?;
                Some((example, *chance))
            });
        let offers = files
            .iter()
            .enumerate()
            .flat_map(|(index, it)| it.offers(index));
        let mut offers: Vec<Offer> = offers.collect();
        let (least_value, mut is_first) = (least_value(cx), true);
        loop {
            let priced = offers.iter().enumerate().filter_map(|(index, offer)| {
                let cost = files[offer.sheet].cost(offer.passage)?;
                (cost <= budget).then_some((
                    index,
                    cost,
                    offer.value * 1000.0 / (cost + DISTRACTION_TOKENS) as f32,
                ))
            });
            let best = priced.max_by(|a, b| a.2.total_cmp(&b.2));
            let Some((index, cost, _)) = best.filter(|it| is_first || it.2 >= least_value) else {
                break;
            };
            let offer = offers.remove(index);
            files[offer.sheet].show(offer.passage);
            (budget, is_first) = (budget - cost, false);
        }
        files.retain(Sheet::is_opened);
        for sheet in &mut files {
            budget -= sheet.complete_within(budget.min(MAX_REST_TOKENS));
        }
        Self { files, migration }
    }

    /// Each stretch, with the chance of its likeliest passage. The likeliest file comes first.
    pub(super) fn sources(&self, cx: &QueryContext<'_>) -> Vec<(Evidence, f32)> {
        let stretches = self.files.iter().flat_map(|sheet| sheet.sources(cx));
        stretches.chain(self.migration.clone()).collect()
    }

    pub(super) fn shows_any_of(&self, path: &str) -> bool {
        self.files.iter().any(|sheet| *sheet.file.path == *path)
            || self
                .migration
                .iter()
                .any(|(source, _)| source.path() == path)
    }

    pub(super) fn shows(&self, path: &str, line: u32) -> bool {
        let sheets = self.files.iter().filter(|sheet| *sheet.file.path == *path);
        sheets
            .flat_map(Sheet::shown)
            .any(|passage| passage.lines.contains(&line))
    }

    /// The functions that are shown and likely to change, the likeliest first.
    pub(super) fn likely_functions(&self, cx: &QueryContext<'_>) -> Vec<Symbol> {
        let mut likely: Vec<_> = self
            .likely()
            .filter(|(_, passage, _)| passage.is_function)
            .collect();
        likely.sort_by(|a, b| b.2.total_cmp(&a.2));
        let symbol = |(file, passage, _): (&LikelyFile, &LikelyPassage, f32)| {
            Some(Symbol {
                path: file.path.clone(),
                facts: cx.facts(&file.path)?,
                id: passage.definition?,
            })
        };
        likely.into_iter().filter_map(symbol).collect()
    }

    /// The files that are likely to change.
    pub(super) fn likely_changes(&self) -> Vec<Change> {
        let mut paths: Vec<&str> = self.likely().map(|(file, ..)| &*file.path).collect();
        paths.dedup();
        paths.into_iter().map(Change::whole).collect()
    }

    fn likely(&self) -> impl Iterator<Item = (&LikelyFile, &LikelyPassage, f32)> {
        let shown = self.files.iter().flat_map(|sheet| {
            (sheet.shown()).map(|it| (sheet.file, it, sheet.file.chance * it.chance))
        });
        shown.filter(|(_, passage, chance)| *chance >= LIKELY && !passage.is_imports)
    }
}

impl<'a> Sheet<'a> {
    /// Gives `None` if the file has shrunk since it was ranked.
    fn read(cx: &QueryContext<'_>, file: &'a LikelyFile) -> Option<Self> {
        let lines: Vec<String> = cx.text(&file.path)?.lines().map(str::to_owned).collect();
        let tokens = |it: &LikelyPassage| Some(cx.count_tokens(&text_of(&lines, &it.lines)?) + 1);
        Some(Self {
            tokens: file.passages.iter().map(tokens).collect::<Option<_>>()?,
            is_shown: vec![false; file.passages.len()],
            file,
            lines,
        })
    }

    fn offers(&self, sheet: usize) -> Vec<Offer> {
        let whole: usize = self.tokens.iter().sum();
        let offer = |(passage, own): (usize, &LikelyPassage)| {
            let least = if own.is_imports { IMPORTS_CHANCE } else { 0.0 };
            let share = self.tokens[passage] as f32 / whole as f32;
            Offer {
                value: self.file.chance * (own.chance.max(least) + WHOLE_FILE_VALUE * share),
                sheet,
                passage,
            }
        };
        let mut offers: Vec<Offer> = self.file.passages.iter().enumerate().map(offer).collect();
        offers.sort_by(|a, b| b.value.total_cmp(&a.value));
        offers.truncate(MAX_OFFERS_A_FILE);
        offers
    }

    /// What showing a passage would add, or `None` if it is shown or not on offer yet.
    fn cost(&self, passage: usize) -> Option<usize> {
        let is_opened = self.is_opened();
        if self.is_shown[passage]
            || (self.file.passages[passage].is_imports && !is_opened && self.tokens.len() > 1)
        {
            return None;
        }
        let heading = if is_opened {
            0
        } else {
            self.file.path.len() / 3 + FENCE_TOKENS
        };
        let body: usize = self
            .with_small_gaps(passage)
            .map(|at| self.tokens[at])
            .sum();
        Some(heading + STRETCH_TOKENS + body)
    }

    fn show(&mut self, passage: usize) {
        let passages = self.with_small_gaps(passage);
        self.is_shown[passages].fill(true);
    }

    /// A passage, and on each side whatever little lies between it and a shown one or the file's edge.
    fn with_small_gaps(&self, passage: usize) -> RangeInclusive<usize> {
        let small_gap = |side: &mut dyn Iterator<Item = usize>| {
            let (mut tokens, mut count) = (0, 0);
            for index in side.take_while(|index| !self.is_shown[*index]) {
                (tokens, count) = (tokens + self.tokens[index], count + 1);
                if tokens > MAX_GAP_TOKENS {
                    return 0;
                }
            }
            count
        };
        let before = small_gap(&mut (0..passage).rev());
        passage - before..=passage + small_gap(&mut (passage + 1..self.tokens.len()))
    }

    /// Shows the whole file if that costs no more than `tokens`, and gives what it cost.
    fn complete_within(&mut self, tokens: usize) -> usize {
        let left = self
            .tokens
            .iter()
            .zip(&self.is_shown)
            .filter(|(_, is_shown)| !**is_shown);
        let rest: usize = left.map(|(tokens, _)| tokens).sum();
        if rest > tokens {
            return 0;
        }
        self.is_shown.fill(true);
        rest
    }

    fn is_opened(&self) -> bool {
        self.is_shown.contains(&true)
    }

    fn shown(&self) -> impl Iterator<Item = &'a LikelyPassage> {
        let passages = self.file.passages.iter().zip(&self.is_shown);
        passages.filter_map(|(passage, is_shown)| is_shown.then_some(passage))
    }

    fn sources(&self, cx: &QueryContext<'_>) -> Vec<(Evidence, f32)> {
        let passages: Vec<_> = self.file.passages.iter().zip(&self.is_shown).collect();
        let runs = passages.chunk_by(|a, b| a.1 == b.1).filter(|run| *run[0].1);
        let source = |run: &[(&LikelyPassage, &bool)]| {
            let (first, last) = (run.first()?.0, run.last()?.0);
            let lines = *first.lines.start()..=*last.lines.end();
            let is_last = self.file.passages.last()?.lines == last.lines;
            let remark = match (run.len() == passages.len(), is_last) {
                (true, _) => "whole file",
                (false, true) => "to the end",
                (false, false) => "",
            };
            let chance = run
                .iter()
                .map(|(it, _)| it.chance * self.file.chance)
                .fold(0.0, f32::max);
            let around = first.definition.filter(|_| !first.is_function);
            let source = source(&self.file.path, &self.lines, &lines)?
                .with_symbol(
                    around
                        .and_then(|id| self.opened_above(cx, id, *lines.start()))
                        .unwrap_or_default(),
                )
                .with_remark(remark)
                .with_reasons(vec![format!("{:.0}% likely to change", chance * 100.0)]);
            Some((source, chance))
        };
        runs.filter_map(source).collect()
    }

    /// The name of a function that a stretch starts in the middle of.
    fn opened_above(&self, cx: &QueryContext<'_>, id: DefinitionId, line: u32) -> Option<String> {
        let facts = cx.facts(&self.file.path)?;
        let is_inside = facts[id].kind.is_callable() && facts[id].position.line < line;
        is_inside.then(|| facts.qualified_name(id))
    }
}

fn least_value(cx: &QueryContext<'_>) -> f32 {
    if cx.options.all || cx.has_explicit_budget() {
        MIN_VALUE_ON_REQUEST
    } else if cx.options.terms.is_empty() {
        MIN_VALUE_FROM_WORDS
    } else {
        MIN_VALUE_WITH_TERMS
    }
}

fn migration(cx: &QueryContext<'_>, path: &Arc<str>) -> Option<Evidence> {
    let lines: Vec<String> = cx.text(path)?.lines().map(str::to_owned).collect();
    let last = MIGRATION_LINES.min(u32::try_from(lines.len()).ok()?);
    Some(source(path, &lines, &(1..=last))?.with_remark("the newest migration"))
}

fn source(path: &Arc<str>, lines: &[String], range: &RangeInclusive<u32>) -> Option<Evidence> {
    let source = Evidence::new(Section::Source, path.clone()).with_line(*range.start());
    Some(
        source
            .with_range(*range.start(), *range.end())
            .with_text(text_of(lines, range)?),
    )
}

fn text_of(lines: &[String], range: &RangeInclusive<u32>) -> Option<String> {
    let wanted = lines.get(*range.start() as usize - 1..*range.end() as usize)?;
    (!wanted.is_empty()).then(|| wanted.join("\n"))
}
