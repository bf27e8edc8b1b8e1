//! Plans for a question about a repository or a folder as a whole.

use super::Step;
use super::question::{Question, Shape, Token};
use super::reading::Reading;

/// Stand for the whole.
const WHOLE: &[&str] = &["repo", "repository", "project", "codebase", "monorepo"];

/// Ask for its shape, in any inflection.
#[rustfmt::skip]
const SHAPE: &[&str] = &[
    "overview", "organise", "organize", "organisation", "organization", "structure", "architecture",
    "layout", "laid", "purpose", "summary", "summarise", "summarize", "describe", "tour", "stack",
    "framework", "language", "entry", "entrypoint",
];

/// Name what a project's commands do.
const JOB: &[&str] = &["build", "lint", "linter", "test", "tests", "run", "start"];

/// Say nothing more in such a question.
#[rustfmt::skip]
const ASIDE: &[&str] = &[
    "out", "main", "overall", "high-level", "whole", "tech", "point", "points", "folder", "directory",
    "package", "app", "application", "written", "what's", "here", "command", "commands", "locally",
];

/// The step for a question that asks nothing more particular.
pub(super) fn step(question: &Question<'_>) -> Option<Step> {
    let reading = Reading::of(&question.tokens);
    let is_aside = |token: &Token<'_>| ASIDE.contains(&token.lower.as_str());
    let is_known = |token: &&Token<'_>| {
        token.is(WHOLE) || token.is_form_of(SHAPE) || token.is(JOB) || is_aside(token)
    };
    let content = reading.content.iter().map(|index| &question.tokens[*index]);
    let others = Vec::from_iter(content.filter(|token| !is_known(token)));
    let asks_shape = question.tokens.iter().any(|token| token.is_form_of(SHAPE));
    let asks_how_to =
        reading.has(JOB) && reading.has(&["how"]) && reading.has(&["i", "we", "you", "to"]);
    let asks_what_it_is = reading.has(WHOLE)
        && reading.has(&["what", "what's", "explain", "how"])
        && !reading.has(JOB);
    // A project may have a page of that name, or organisations of its own.
    let is_about_whole = reading.has(WHOLE) || reading.has(&["this", "code", "entry", "give"]);
    match others.as_slice() {
        [] if asks_shape && is_about_whole
            || asks_how_to
            || asks_what_it_is && reading.has(&["this"]) =>
        {
            Some(Step::Overview(String::new()))
        }
        [only]
            if asks_shape
                && (only.shape == Shape::Path
                    || reading.has(&["folder", "directory", "package", "overview"])) =>
        {
            Some(Step::Overview(only.text.to_owned()))
        }
        _ => None,
    }
}
