//! LCOV, Cobertura, Clover, the profiles of Go and the JSON of coverage.py.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use context_core::Result;
use serde::Deserialize;

use super::xml::{Part, Parts};
use super::{Execution, damaged, name, push};

const MAX_SOURCES: usize = 256;
/// A block of Go that is said to be longer is cut, so that a damaged profile costs little.
const MAX_BLOCK_LINES: usize = 1000;

pub(super) fn lcov(text: &str) -> Result<Vec<Execution>> {
    let mut executions: Vec<Execution> = Vec::new();
    let mut test = None;
    for (key, value) in text.lines().filter_map(|line| line.trim().split_once(':')) {
        match (key, executions.last_mut()) {
            ("TN", _) => test = name(value),
            ("SF", _) => push(&mut executions, Execution::of(test.clone(), value))?,
            ("DA", Some(execution)) => {
                let mut fields = value.split(',');
                execution
                    .lines
                    .extend(executed_line(fields.next(), fields.next()));
            }
            _ => {}
        }
    }
    Ok(executions)
}

/// Reads what follows the root's opening tag.
pub(super) fn cobertura(mut parts: Parts<'_>) -> Result<Vec<Execution>> {
    let mut executions: Vec<Execution> = Vec::new();
    let mut sources: Rc<[Rc<str>]> = Rc::default();
    let mut is_in_source = false;
    while let Some(part) = parts.next()? {
        match &part {
            Part::Text(text) if is_in_source && sources.len() < MAX_SOURCES => {
                sources = sources.iter().cloned().chain(name(text.trim())).collect();
            }
            Part::Open(tag) if tag.is("class") => {
                let file = tag.attribute("filename").unwrap_or_default();
                let execution = Execution {
                    folders: sources.clone(),
                    ..Execution::of(None, &file)
                };
                push(&mut executions, execution)?;
            }
            Part::Open(tag) if tag.is("line") => {
                let (number, hits) = (tag.attribute("number"), tag.attribute("hits"));
                if let Some(execution) = executions.last_mut() {
                    let line = executed_line(number.as_deref(), hits.as_deref());
                    execution.lines.extend(line);
                }
            }
            _ => {}
        }
        is_in_source = matches!(part, Part::Open(tag) if tag.is("source"));
    }
    Ok(executions)
}

/// Reads what follows the root's opening tag.
pub(super) fn clover(mut parts: Parts<'_>) -> Result<Vec<Execution>> {
    let mut executions: Vec<Execution> = Vec::new();
    while let Some(part) = parts.next()? {
        let Part::Open(tag) = part else { continue };
        if tag.is("file") {
            let file = tag.attribute("path").or_else(|| tag.attribute("name"));
            push(
                &mut executions,
                Execution::of(None, &file.unwrap_or_default()),
            )?;
        } else if let Some(execution) = executions.last_mut().filter(|_| tag.is("line")) {
            let (number, count) = (tag.attribute("num"), tag.attribute("count"));
            execution
                .lines
                .extend(executed_line(number.as_deref(), count.as_deref()));
        }
    }
    Ok(executions)
}

/// Each line is `FILE:LINE.COLUMN,LINE.COLUMN STATEMENTS COUNT`.
pub(super) fn go(text: &str) -> Result<Vec<Execution>> {
    let mut executions: Vec<Execution> = Vec::new();
    for (file, block) in text.lines().filter_map(|line| line.rsplit_once(':')) {
        let [first, _, last, _, _, count] = Vec::from_iter(block.split(['.', ',', ' ']))[..] else {
            continue;
        };
        if executions.last().is_none_or(|it| *it.file != *file) {
            push(&mut executions, Execution::of(None, file))?;
        }
        if let Some(first) = executed_line(Some(first), Some(count))
            && let (Ok(last), Some(execution)) = (last.parse(), executions.last_mut())
        {
            execution.lines.extend((first..=last).take(MAX_BLOCK_LINES));
        }
    }
    Ok(executions)
}

pub(super) fn coverage_py(text: &str) -> Result<Vec<Execution>> {
    #[derive(Deserialize)]
    struct Json {
        files: BTreeMap<String, File>,
    }
    #[derive(Deserialize)]
    struct File {
        executed_lines: BTreeSet<u32>,
        #[serde(default)]
        contexts: BTreeMap<u32, Vec<String>>,
    }
    let mut executions = Vec::new();
    let report: Json = serde_json::from_str(text).map_err(damaged)?;
    for (file, data) in report.files {
        let mut by_test = BTreeMap::from([(None, data.executed_lines)]);
        for (line, contexts) in &data.contexts {
            for context in contexts.iter().filter(|context| !context.is_empty()) {
                // pytest-cov writes `tests/a.py::test_b|run`.
                let test = context.split("::").next().and_then(name);
                by_test.entry(test).or_default().insert(*line);
            }
        }
        for (test, lines) in by_test {
            push(
                &mut executions,
                Execution {
                    lines,
                    ..Execution::of(test, &file)
                },
            )?;
        }
    }
    Ok(executions)
}

fn executed_line(number: Option<&str>, hits: Option<&str>) -> Option<u32> {
    number?
        .parse()
        .ok()
        .filter(|_| hits.is_some_and(|hits| hits.trim() != "0"))
}
