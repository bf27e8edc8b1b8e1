//! Plans for a question that is a single term.

use context_core::internal::SearchOptions;
use context_search::paths::Quality;

use super::question::{Shape, Token};
use super::{About, Plan, Step};
use crate::names::{Subject, split_range};

pub(super) fn plan(token: &Token<'_>) -> Plan {
    let text = token.text;
    let path = |quality| Step::Path(text.to_owned(), quality);
    let symbol = || Step::Context(Subject::new(text), Vec::new());
    let respelled = || Step::Context(Subject::new(text).in_any_style(), Vec::new());
    let concept = || Step::Concept(text.to_owned());
    let literal = || Step::literal(text);
    let as_text = |reason, steps| Plan::new(reason, steps).about(About::Text(text.to_owned()));
    match token.shape {
        Shape::Quoted => as_text(
            "a quoted string",
            vec![
                literal(),
                Step::literal_in_any_case(text),
                Step::Formatted(text.to_owned()),
            ],
        ),
        Shape::Constant => as_text(
            "a constant",
            vec![Step::word(text), literal(), path(Quality::Exact)],
        ),
        Shape::Path if split_range(text).1.is_some() => {
            Plan::new("lines of a file", vec![Step::Read(text.to_owned())])
        }
        // `response.json` and `/api/users` have the shape of paths, and are often not.
        Shape::Path => {
            let steps = vec![
                path(Quality::Exact),
                symbol(),
                literal(),
                path(Quality::Near),
            ];
            Plan::new("a path", steps).about(About::Path(text.to_owned()))
        }
        Shape::Symbol => {
            let word = Step::word(text.trim_end_matches("()"));
            let mut steps = vec![symbol(), path(Quality::Name), word, respelled()];
            // `mail:send` is sooner the name of a command or an event than of a file.
            if text.contains(':') && !text.contains("::") {
                steps.swap(1, 2);
            }
            Plan::new("a symbol", steps).about(About::Symbol(Subject::new(text)))
        }
        Shape::Word if !text.contains(char::is_lowercase) => Plan::new(
            "a word in capitals",
            vec![symbol(), path(Quality::Exact), Step::word(text), concept()],
        ),
        Shape::Word => Plan::new(
            "one word",
            vec![symbol(), path(Quality::Name), respelled(), concept()],
        ),
        Shape::Other if text.contains(['|', '*', '+', '\\', '^', '$', '[']) => {
            let regex = SearchOptions {
                fixed: false,
                ..SearchOptions::literal(text)
            };
            Plan::new(
                "a pattern",
                vec![literal(), path(Quality::Exact), Step::Text(regex)],
            )
        }
        Shape::Other => as_text(
            "a term",
            vec![
                path(Quality::Exact),
                literal(),
                path(Quality::Name),
                concept(),
            ],
        ),
    }
}
