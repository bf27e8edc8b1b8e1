//! LCOV, Cobertura and the JSON of coverage.py.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use context_core::Result;
use serde::Deserialize;

use super::xml::{Part, Parts};
use super::{Execution, damaged, name, push};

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
    let mut sources: Vec<Rc<str>> = Vec::new();
    let mut is_in_source = false;
    while let Some(part) = parts.next()? {
        match &part {
            Part::Text(text) if is_in_source => sources.extend(name(text.trim())),
            Part::Open(tag) if tag.is("class") => {
                let file = tag.attribute("filename").unwrap_or_default();
                let file = match sources.as_slice() {
                    [only] if !file.starts_with('/') => {
                        format!("{}/{file}", only.trim_end_matches('/'))
                    }
                    _ => file.to_string(),
                };
                push(&mut executions, Execution::of(None, &file))?;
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
        let file = name(&file).unwrap_or_default();
        let mut by_test = BTreeMap::from([(None, data.executed_lines)]);
        for (line, contexts) in &data.contexts {
            for context in contexts.iter().filter(|context| !context.is_empty()) {
                // pytest-cov writes `tests/a.py::test_b|run`.
                let test = context.split("::").next().and_then(name);
                by_test.entry(test).or_default().insert(*line);
            }
        }
        for (test, lines) in by_test {
            let file = file.clone();
            push(&mut executions, Execution { test, file, lines })?;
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
