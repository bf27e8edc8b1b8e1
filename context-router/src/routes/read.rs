//! The text of files, ranges and symbols.

use context_core::internal::{Role, Symbol, SymbolName, decode_text, is_binary, path};
use context_core::{Error, Evidence, Query, Result, Route, Section};
use context_resolve::Resolver;

use super::{outline, symbol};
use crate::findings::{Findings, Omitted, Order};
use crate::names::{Lookup, Subject, split_range};
use crate::paths;
use crate::query_context::QueryContext;

/// What `PATH:LINE` shows on each side of the line.
const LINES_AROUND: u32 = 10;

/// The tokens that a line's number adds, and those that a heading takes.
const TOKENS_PER_NUMBER: usize = 2;
const TOKENS_PER_HEADING: usize = 20;

/// Lines that a target asks for.
struct Passage {
    source: Evidence,
    /// What can stand in for the lines if they are over the budget.
    summary: Summary,
}

enum Summary {
    None,
    OfFile,
    OfType(Symbol),
}

pub(super) fn run(
    cx: &QueryContext<'_>,
    resolver: &Resolver<'_>,
    targets: &[String],
) -> Result<Findings> {
    cx.used("text");
    let mut findings = Findings::new(Route::Path, "", Query::read(targets).with_all(true));
    findings.order = Order::Given;
    let (mut passages, mut errors) = (Vec::new(), Vec::new());
    for target in targets {
        match passages_of(cx, resolver, &mut findings, target) {
            Ok(found) => passages.extend(found),
            Err(error) => errors.push(error),
        }
    }
    // One bad target among several must not cost the caller the good ones.
    if errors.len() == targets.len() {
        return Err(errors.swap_remove(0));
    }
    findings
        .gaps
        .extend(errors.iter().map(|error| format!("Skipped: {error}")));
    let costs: Vec<usize> = passages
        .iter()
        .map(|passage| cost(cx, &passage.source))
        .collect();
    let share = cx
        .budget()
        .map_or(usize::MAX, |budget| fair_share(&costs, budget));
    for (passage, cost) in passages.into_iter().zip(costs) {
        if cost <= share || !add_summary(cx, &mut findings, &passage, cost) {
            findings.push(passage.source, f32::MAX, Role::Source);
        }
    }
    Ok(findings)
}

/// Adds the text of a symbol's definition.
pub(super) fn add_source(cx: &QueryContext<'_>, findings: &mut Findings, symbol: &Symbol) {
    if let Some(passage) = of_symbol(cx, symbol) {
        findings.push(passage.source, 1.0, Role::Source);
    }
}

fn passages_of(
    cx: &QueryContext<'_>,
    resolver: &Resolver<'_>,
    findings: &mut Findings,
    target: &str,
) -> Result<Vec<Passage>> {
    let (written, range) = match cx.resolve_file(target) {
        Some(_) => (target, None),
        None => split_range(target),
    };
    let file = cx.resolve_path(written)?;
    let not_a_file = match text_of(cx, &file) {
        Ok(text) => return Ok(vec![of_file(&file, &text, range)?]),
        Err(Error::NoSuchFile { .. }) => paths::no_such_file(cx, written),
        // A folder may share its name with a symbol.
        Err(error) if !cx.snapshot.contains(&file) => error,
        Err(error) => return Err(error),
    };
    let subject = Subject::new(target);
    let lookup = Lookup::of(cx, resolver, &subject);
    let is_name = SymbolName::parse(target).is_some_and(|name| !name.looks_like_file());
    match lookup.best.as_slice() {
        [entity] => {
            findings.route = Route::Symbol;
            let bodies = entity
                .parts
                .iter()
                .filter(|part| **part == entity.main || !part.definition().is_declaration);
            return Ok(bodies.filter_map(|part| of_symbol(cx, part)).collect());
        }
        [] if !is_name
            || !matches!(not_a_file, Error::NoSuchFile { .. })
            || is_file_name(target) =>
        {
            return Err(not_a_file);
        }
        [] => findings
            .notes
            .push(symbol::no_definition(cx, resolver, &subject)),
        _ => {
            let mut candidates = symbol::definitions(cx, &subject, &lookup).candidates;
            candidates.sort_by_key(|candidate| candidate.role);
            let example = candidates
                .first()
                .map(|first| first.evidence.target())
                .unwrap_or_default();
            let example = cx.hint(&Query::read([example]));
            findings.notes.push(format!(
                "{target} has several definitions. Pick one, as in: {example}"
            ));
            findings.candidates.append(&mut candidates);
        }
    }
    findings.route = Route::Symbol;
    Ok(Vec::new())
}

/// `notes.txt` is a fine name for a member of `notes`, but far more often it is a file's.
fn is_file_name(target: &str) -> bool {
    !path::extension(target).is_empty() && Role::of(target) != Role::Source
}

fn text_of(cx: &QueryContext<'_>, file: &str) -> Result<String> {
    let snapshot = &cx.snapshot;
    let bytes = if snapshot.contains(file) {
        snapshot.read(file).map_err(|source| match source.kind() {
            std::io::ErrorKind::FileTooLarge => Error::invalid(
                format!("{file} is too large to read"),
                "search it, with -C for context",
            ),
            _ => Error::Io {
                path: file.to_owned(),
                source,
            },
        })?
    } else if paths::exists(snapshot, file) {
        let files = cx.hint(&Query::find(format!("{file}/**").trim_start_matches('/')));
        return Err(Error::invalid(
            format!("{file}/ is a folder"),
            format!("list it with {files}"),
        ));
    } else {
        cx.roots().read_unlisted(file)?
    };
    let text = decode_text(bytes);
    if is_binary(&text) {
        return Err(Error::invalid(
            format!("{file} is a binary file"),
            "only text can be read",
        ));
    }
    Ok(text)
}

fn of_file(file: &str, text: &str, range: Option<(u32, Option<u32>)>) -> Result<Passage> {
    let lines = u32::try_from(text.lines().count()).unwrap_or(u32::MAX);
    let (start, end) = match range {
        None if lines == 0 => {
            let source = Evidence::new(Section::Source, file).with_remark("empty");
            return Ok(Passage {
                source,
                summary: Summary::None,
            });
        }
        None => {
            return Ok(Passage {
                source: source(file, text, 1, lines),
                summary: Summary::OfFile,
            });
        }
        Some((start, end)) if start == 0 || end.is_some_and(|end| end < start) => {
            let remedy = "give the first line, from 1, and then the last, as in PATH:10-20";
            return Err(Error::invalid(
                format!("the range of {file} is empty"),
                remedy,
            ));
        }
        Some((start, _)) if start > lines => {
            return Err(Error::RangePastEnd {
                path: file.to_owned(),
                start,
                lines,
            });
        }
        Some((start, Some(end))) => (start, end),
        Some((line, None)) => (
            line.saturating_sub(LINES_AROUND).max(1),
            line.saturating_add(LINES_AROUND),
        ),
    };
    let mut source = source(file, text, start, end.min(lines));
    if end > lines {
        source = source.with_remark("end of file");
    }
    Ok(Passage {
        source,
        summary: Summary::None,
    })
}

fn of_symbol(cx: &QueryContext<'_>, symbol: &Symbol) -> Option<Passage> {
    let text = cx.text(&symbol.path)?;
    let definition = symbol.definition();
    let start = start_of_comment(&text, definition.start_line);
    let source = source(&symbol.path, &text, start, definition.end_line)
        .with_line(definition.position.line)
        .with_symbol(symbol.qualified_name());
    let is_callable = definition.kind.is_callable();
    Some(Passage {
        source,
        summary: if is_callable {
            Summary::None
        } else {
            Summary::OfType(symbol.clone())
        },
    })
}

/// The first line of the comment directly above a line, or that line itself.
fn start_of_comment(text: &str, line: u32) -> u32 {
    let above: Vec<&str> = text
        .lines()
        .take((line as usize).saturating_sub(1))
        .collect();
    let is_comment = |line: &&&str| {
        ["//", "/*", "* ", "*/", "# "]
            .iter()
            .any(|mark| line.trim_start().starts_with(mark))
            || matches!(line.trim(), "*" | "#")
    };
    line - above.iter().rev().take_while(is_comment).count() as u32
}

fn source(file: &str, text: &str, start: u32, end: u32) -> Evidence {
    let wanted = text
        .lines()
        .take(end as usize)
        .skip((start as usize).saturating_sub(1));
    let lines: Vec<&str> = wanted.collect();
    Evidence::new(Section::Source, file)
        .with_line(start)
        .with_range(start, end)
        .with_text(lines.join("\n"))
}

fn cost(cx: &QueryContext<'_>, source: &Evidence) -> usize {
    let text = source.text().unwrap_or_default();
    // No tokenizer is worth running on text that is many times any budget.
    let tokens = match cx.budget() {
        Some(budget) if text.len() / 16 <= budget => cx.count_tokens(text),
        _ => text.len() / 4,
    };
    tokens + TOKENS_PER_NUMBER * text.lines().count() + TOKENS_PER_HEADING
}

/// The most that one passage may take, when the small ones leave what they do not need to the rest.
fn fair_share(costs: &[usize], mut budget: usize) -> usize {
    let mut ascending = costs.to_vec();
    ascending.sort_unstable();
    for (index, cost) in ascending.iter().enumerate() {
        let share = budget / (ascending.len() - index);
        if *cost > share {
            return share;
        }
        budget -= cost;
    }
    usize::MAX
}

/// Adds an outline in place of a passage. Returns false if it has none that would help.
fn add_summary(
    cx: &QueryContext<'_>,
    findings: &mut Findings,
    passage: &Passage,
    cost: usize,
) -> bool {
    let file = passage.source.path();
    let mut summary = Findings::new(Route::Symbol, file, Query::symbol(file));
    match &passage.summary {
        Summary::None => {}
        Summary::OfFile => drop(outline::add(cx, &mut summary, file)),
        Summary::OfType(symbol) => {
            let level = outline::depth(&symbol.facts, symbol.id).unwrap_or(0);
            for entry in [symbol.clone()].into_iter().chain(outline::members(symbol)) {
                outline::add_entry(&mut summary, &entry, level);
            }
        }
    }
    let ([_, .., last], Some((start, end))) =
        (summary.candidates.as_slice(), passage.source.range())
    else {
        return false;
    };
    let what = format!("lines, about {cost} tokens, in full");
    let whole = Query::read([passage.source.target()]).with_all(true);
    findings.omissions.push(Omitted::new(
        Section::Source,
        (end - start + 1) as usize,
        what,
        whole,
    ));
    let part = cx.hint(&Query::read([last.evidence.target()]));
    findings.notes.push(format!(
        "Over the budget, so this is an outline. Read any part, as in: {part}"
    ));
    findings.limit(
        Section::Definition,
        usize::MAX,
        Query::symbol(file).with_all(true),
    );
    findings.candidates.append(&mut summary.candidates);
    true
}
