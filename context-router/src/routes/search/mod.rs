//! Lines that match a pattern.

mod line_kind;

use context_core::internal::{
    Language, Layout, Operation, Report, Role, SearchOptions, SymbolName, clip, path,
};
use context_core::{Error, Evidence, Line, Query, Result, Route, Section};
use context_search::{FileMatches, MatchedLine};

use crate::findings::{Findings, Order};
use crate::paths;
use crate::query_context::QueryContext;
pub(super) use line_kind::LineKind;

/// The most characters of one line that a budgeted answer shows.
pub(super) const LINE_WIDTH: usize = 140;

/// Room for the matches of one broad search, and for them with the lines around them.
const USUAL_BUDGET: usize = 2_000;
const USUAL_BUDGET_WITH_CONTEXT: usize = 4_000;

/// Past this many matches, each file's share of them is ranked, though never fewer than that.
const MAX_RANKED_MATCHES: usize = 20_000;
const MIN_RANKED_PER_FILE: usize = 6;

pub(super) fn usual_budget(options: &SearchOptions) -> usize {
    if options.before > 0 || options.after > 0 {
        USUAL_BUDGET_WITH_CONTEXT
    } else {
        USUAL_BUDGET
    }
}

/// Searches within the budget or, if the query lifts it, as ripgrep would.
pub(super) fn run(cx: &QueryContext<'_>, written: &SearchOptions) -> Result<Findings> {
    if written.patterns.iter().all(String::is_empty) {
        return Err(Error::EmptyQuestion);
    }
    let resolve = |path: &String| cx.resolve_path(path);
    let paths = written.paths.iter().map(resolve).collect::<Result<_>>()?;
    let options = SearchOptions {
        paths,
        ..written.clone()
    };
    if cx.options.all {
        exhaustive(cx, &options)
    } else {
        budgeted(cx, &options)
    }
}

/// The query that prints every match of a search whose paths are relative to the root.
pub(super) fn show_all(options: &SearchOptions) -> Query {
    let mut options = options.clone();
    if options.paths.iter().any(String::is_empty) {
        options.paths.clear();
    }
    Query::new(Operation::Search(options)).with_all(true)
}

/// As in ripgrep, a path that is named is searched even if it is ignored.
fn matches(cx: &QueryContext<'_>, options: &SearchOptions) -> Result<Vec<FileMatches>> {
    let is_unlisted = |path: &&String| !paths::exists(&cx.snapshot, path);
    let mut files = Vec::new();
    for path in options.paths.iter().filter(is_unlisted) {
        files.extend(
            cx.search_unlisted(path, options)
                .map_err(|error| match error {
                    Error::NoSuchFile { .. } => paths::no_such_file(cx, path),
                    other => other,
                })?,
        );
    }
    let listed = cx.search(options, &|_| true)?;
    if files.is_empty() {
        return Ok(listed);
    }
    files.extend(listed);
    files.sort_by(|a, b| path::in_listing_order(&a.path, &b.path));
    files.dedup_by(|a, b| a.path == b.path);
    Ok(files)
}

fn exhaustive(cx: &QueryContext<'_>, options: &SearchOptions) -> Result<Findings> {
    let mut findings = Findings::new(Route::Literal, "", show_all(options));
    (findings.layout, findings.order) = (Layout::Grep, Order::Given);
    for file in matches(cx, options)? {
        let whole_file = Evidence::new(Section::File, file.path.clone());
        match options.report {
            Report::Files => findings.push(whole_file, 1.0, Role::Source),
            Report::Counts => {
                findings.push(
                    whole_file.with_text(count(&file).to_string()),
                    1.0,
                    Role::Source,
                );
            }
            Report::Lines => {
                each_match(
                    file,
                    options,
                    |text| text,
                    |item| findings.push(item, 1.0, Role::Source),
                );
            }
        }
    }
    Ok(findings)
}

/// Searches for an answer that will be ranked and fitted. The paths must be relative to the root.
pub(super) fn budgeted(cx: &QueryContext<'_>, options: &SearchOptions) -> Result<Findings> {
    let subject = options.patterns.join("|");
    let mut findings = Findings::new(Route::Literal, &subject, show_all(options));
    let first_match = context_search::match_finder(options)?;
    let shorten = |text: String| {
        let text = if options.before > 0 || options.after > 0 {
            text.trim_end()
        } else {
            text.trim()
        };
        let is_long = text.len() > LINE_WIDTH;
        let around = is_long.then(|| first_match(text)).flatten().unwrap_or(0);
        clip(text, around, LINE_WIDTH).into_owned()
    };
    let name = SymbolName::parse(&subject).map(|name| name.name);
    let files = matches(cx, options)?;
    let most_per_file = most_per_file(&files);
    for file in files {
        let role = Role::of(&file.path);
        let whole_file = Evidence::new(Section::File, file.path.clone());
        let language = Language::of(&file.path);
        match options.report {
            Report::Files => findings.push(whole_file, 1.0, role),
            Report::Counts => {
                let count = count(&file);
                findings.push(whole_file.with_text(count.to_string()), count as f32, role);
            }
            Report::Lines => {
                let mut place = 0;
                each_match(file, options, shorten, |item| {
                    let text = item.text().unwrap_or_default();
                    let kind = LineKind::of(language, text, name.as_deref());
                    place += 1;
                    if place <= most_per_file || kind == LineKind::Definition {
                        findings.push(item, kind.weight(), role);
                    } else {
                        findings.unlisted_matches += 1;
                    }
                });
            }
        }
    }
    if findings.candidates.is_empty() && cx.gaps().is_empty() {
        findings.notes.push(no_match_note(options));
    }
    Ok(findings)
}

/// How many of a file's matches are ranked. The rest are counted, since no budget would reach them.
fn most_per_file(files: &[FileMatches]) -> usize {
    match files.iter().map(count).sum::<usize>() {
        ..=MAX_RANKED_MATCHES => usize::MAX,
        _ => (MAX_RANKED_MATCHES / files.len()).max(MIN_RANKED_PER_FILE),
    }
}

fn no_match_note(options: &SearchOptions) -> String {
    let is_narrowed =
        !(options.paths.is_empty() && options.globs.is_empty() && options.file_types.is_empty());
    let place = if is_narrowed {
        "the chosen files"
    } else {
        "any file that is not ignored"
    };
    let has_grep_bar = options
        .patterns
        .iter()
        .any(|pattern| pattern.contains(r"\|"));
    let tip = if has_grep_bar && !options.fixed {
        r" Write alternatives as a|b, not a\|b."
    } else {
        ""
    };
    format!("No match in {place}.{tip}")
}

fn count(file: &FileMatches) -> usize {
    file.lines.iter().filter(|line| !line.is_context).count()
}

/// Gives evidence for each matching line. A line of context goes with one match only.
fn each_match(
    file: FileMatches,
    options: &SearchOptions,
    shape: impl Fn(String) -> String,
    mut receive: impl FnMut(Evidence),
) {
    let mut lines = file.lines.into_iter().peekable();
    let mut excerpt = Vec::new();
    while let Some(MatchedLine {
        number,
        text,
        is_context,
        ..
    }) = lines.next()
    {
        if is_context {
            excerpt.push(Line::new(number, shape(text)));
            continue;
        }
        let follows = |next: &MatchedLine| {
            next.is_context && next.number.abs_diff(number) as usize <= options.after
        };
        while let Some(next) = lines.next_if(follows) {
            excerpt.push(Line::new(next.number, shape(next.text)));
        }
        let evidence = Evidence::new(Section::Match, file.path.clone()).with_line(number);
        receive(
            evidence
                .with_text(shape(text))
                .with_excerpt(std::mem::take(&mut excerpt)),
        );
    }
}
