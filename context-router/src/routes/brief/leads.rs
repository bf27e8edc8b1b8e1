//! Where else the task may lead: the other lines that hold its key names, and the next files.

use context_core::internal::{Codebase, FileEntry, Role, SearchOptions, clip, contains_word};
use context_core::{Evidence, Section};
use context_search::ranked::task::{Forecast, LikelyFile};

use super::select::Selection;
use super::{NEAR_SCORE, SURROUNDINGS_SCORE};
use crate::findings::Findings;
use crate::query_context::QueryContext;

const NEAR_PLACES: usize = 10;
const MIN_NEAR_CHANCE: f32 = 0.03;
/// The lines that are listed for one key name, and for all. A name on more lines is left out whole.
const LINES_A_NAME: usize = 7;
const KEY_LINES: usize = 14;
/// Enough of a line to judge it by.
const LINE_WIDTH: usize = 90;

/// Lists every other line that holds a key name of the shown source, as a search for it would.
pub(super) fn add_key_names(
    cx: &QueryContext<'_>,
    findings: &mut Findings,
    forecast: &Forecast,
    selection: &Selection<'_>,
) {
    let is_shown = |name: &&String| {
        let mut texts = findings
            .candidates
            .iter()
            .filter_map(|it| it.evidence.text());
        texts.any(|text| contains_word(text, name))
    };
    let names: Vec<&String> = forecast.key_names.iter().filter(is_shown).collect();
    if names.is_empty() {
        return;
    }
    let is_own = |file: &FileEntry| Role::of(&file.path) <= Role::Data;
    let Ok(files) = cx.search(&SearchOptions::words(names.iter().copied()), &is_own) else {
        return;
    };
    let is_listed = |path: &str, line: u32| {
        let mut listed = findings.candidates.iter().map(|it| &it.evidence);
        selection.shows(path, line) || listed.any(|it| (it.path(), it.line()) == (path, Some(line)))
    };
    let (mut rows, mut complete): (Vec<Evidence>, Vec<&str>) = (Vec::new(), Vec::new());
    for name in names {
        let lines = files
            .iter()
            .flat_map(|file| file.lines.iter().map(move |line| (file, line)));
        let new: Vec<Evidence> = lines
            .filter(|(file, line)| {
                contains_word(&line.text, name) && !is_listed(&file.path, line.number)
            })
            .filter(|(file, line)| {
                !rows
                    .iter()
                    .any(|it| (it.path(), it.line()) == (&*file.path, Some(line.number)))
            })
            .take(LINES_A_NAME + 1)
            .map(|(file, line)| {
                let row = Evidence::new(Section::Mention, file.path.clone()).with_line(line.number);
                row.with_text(shortened(&line.text, name))
            })
            .collect();
        if (1..=LINES_A_NAME).contains(&new.len()) && rows.len() + new.len() <= KEY_LINES {
            rows.extend(new);
            complete.push(name);
        }
    }
    rows.sort_by(|a, b| (a.path(), a.line()).cmp(&(b.path(), b.line())));
    for row in rows {
        findings.push(row, SURROUNDINGS_SCORE, Role::Source);
    }
    if !complete.is_empty() {
        let names = complete.join(", ");
        findings.claims.push(format!(
            "No other line of source or settings holds {names}."
        ));
    }
}

/// Points to the best passage that is not shown in each of the likeliest files.
pub(super) fn add_near(
    cx: &QueryContext<'_>,
    findings: &mut Findings,
    forecast: &Forecast,
    selection: &Selection<'_>,
) {
    let best_left = |file| best_left(cx, file, selection);
    let mut places: Vec<_> = forecast.files.iter().filter_map(best_left).collect();
    if let Some((path, chance)) = forecast
        .migration
        .as_ref()
        .filter(|(path, _)| !selection.shows_any_of(path))
    {
        let place = Evidence::new(Section::File, path.clone());
        places.push((place.with_remark("the newest migration"), *chance));
    }
    places.sort_by(|a, b| b.1.total_cmp(&a.1));
    let likely = places
        .iter()
        .filter(|(_, chance)| *chance >= MIN_NEAR_CHANCE)
        .count();
    places.truncate(likely.clamp(1, NEAR_PLACES));
    for (place, chance) in places {
        findings.push(place, NEAR_SCORE + chance / 10.0, Role::Source);
    }
}

fn best_left(
    cx: &QueryContext<'_>,
    file: &LikelyFile,
    selection: &Selection<'_>,
) -> Option<(Evidence, f32)> {
    let left = file.passages.iter().filter(|it| !it.is_imports);
    let left = left.filter(|it| !selection.shows(&file.path, *it.lines.start()));
    let best = left.max_by(|a, b| a.chance.total_cmp(&b.chance))?;
    let mut chance = file.chance;
    if selection.shows_any_of(&file.path) {
        chance *= best.chance;
    }
    let place = Evidence::new(Section::File, file.path.clone())
        .with_range(*best.lines.start(), *best.lines.end());
    let place = match best.definition.filter(|_| best.is_function) {
        Some(id) => {
            let facts = cx.facts(&file.path)?;
            place.with_symbol(&facts[facts[id].name])
        }
        None => {
            let line = best.best_line.unwrap_or(*best.lines.start());
            let text = cx.text(&file.path)?;
            place.with_text(shortened(text.lines().nth(line as usize - 1)?, ""))
        }
    };
    Some((place, chance))
}

fn shortened(line: &str, name: &str) -> String {
    let line = line.trim();
    clip(line, line.find(name).unwrap_or(0), LINE_WIDTH).into_owned()
}
