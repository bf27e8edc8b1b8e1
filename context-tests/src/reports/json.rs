//! The JSON of Jest and Vitest, of Istanbul and of `go test`.

use std::collections::BTreeMap;

use context_core::Result;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::{Execution, Outcome, Report, coverage, damaged, push};

/// Tells the format from the keys of the first object. `None` if it is of no known one.
pub(super) fn parse(text: &str) -> Result<Option<(&'static str, Report)>> {
    let mut objects = serde_json::Deserializer::from_str(text).into_iter();
    let first: Option<BTreeMap<String, IgnoredAny>> =
        objects.next().transpose().map_err(damaged)?;
    let has = |key| first.as_ref().is_some_and(|keys| keys.contains_key(key));
    Ok(Some(if has("files") {
        (
            "coverage.py",
            Report::Coverage(coverage::coverage_py(text)?),
        )
    } else if has("testResults") {
        ("Jest JSON", Report::Results(jest(text)?))
    } else if has("Action") {
        ("Go JSON", Report::Results(go(text)?))
    } else if text.contains("\"statementMap\"") {
        ("Istanbul", Report::Coverage(istanbul(text)?))
    } else {
        return Ok(None);
    }))
}

fn jest(text: &str) -> Result<Vec<Outcome>> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Run {
        test_results: Vec<File>,
    }
    #[derive(Deserialize)]
    struct File {
        name: String,
        status: String,
    }
    let run: Run = serde_json::from_str(text).map_err(damaged)?;
    let mut outcomes = Vec::new();
    for file in run.test_results {
        if !matches!(&*file.status, "skipped" | "pending") {
            push(
                &mut outcomes,
                Outcome::of(&[&file.name], file.status == "failed"),
            )?;
        }
    }
    Ok(outcomes)
}

/// An event a line. What a build prints may stand between them.
fn go(text: &str) -> Result<Vec<Outcome>> {
    #[derive(Deserialize)]
    #[serde(rename_all = "PascalCase")]
    struct Event {
        action: String,
        package: String,
        test: String,
    }
    let mut outcomes = Vec::new();
    for event in text
        .lines()
        .filter_map(|line| serde_json::from_str::<Event>(line).ok())
    {
        if matches!(&*event.action, "pass" | "fail") {
            let outcome = Outcome::of(&[&event.package, &event.test], event.action == "fail");
            push(&mut outcomes, outcome)?;
        }
    }
    Ok(outcomes)
}

fn istanbul(text: &str) -> Result<Vec<Execution>> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct File {
        statement_map: BTreeMap<String, Statement>,
        /// How often each statement ran.
        s: BTreeMap<String, f64>,
    }
    #[derive(Deserialize)]
    struct Statement {
        start: Position,
    }
    #[derive(Deserialize)]
    struct Position {
        line: Option<u32>,
    }
    let files: BTreeMap<String, File> = serde_json::from_str(text).map_err(damaged)?;
    let mut executions = Vec::new();
    for (path, file) in files {
        let ran = file.s.iter().filter(|(_, count)| **count > 0.0);
        let lines = ran.filter_map(|(id, _)| file.statement_map.get(id)?.start.line);
        let execution = Execution {
            lines: lines.collect(),
            ..Execution::of(None, &path)
        };
        push(&mut executions, execution)?;
    }
    Ok(executions)
}
