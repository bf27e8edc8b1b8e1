//! The lines of templates, configuration and prose that hold a symbol's name.

use context_core::internal::{Language, Role, SearchOptions, Symbol, split_words};
use context_core::{Evidence, Section};
use context_resolve::Resolver;

use super::files::owner_name;
use crate::findings::Findings;
use crate::query_context::QueryContext;
use crate::routes::symbol::line_text;

/// Adds what looks like code in a template as a reference, and any other line as a mention.
pub(in crate::routes) fn add_unparsed(
    cx: &QueryContext<'_>,
    resolver: &Resolver<'_>,
    findings: &mut Findings,
    target: &Symbol,
) {
    let (name, owner) = (target.name(), owner_name(target));
    // In prose, `save` means a method only beside the name of its class.
    let is_everyday_word = owner.is_some() && split_words(name).count() < 2;
    let files = cx.search(&SearchOptions::words([name]), &|file| {
        !context_syntax::supports(&file.path)
    });
    for file in files.unwrap_or_default() {
        let is_template = Language::of_template(&file.path) == Some(target.facts.language.family());
        let lines: Vec<&str> = file.lines.iter().map(|line| &*line.text).collect();
        let confidences = match is_template.then(|| cx.text(&file.path)).flatten() {
            Some(text) => resolver.uses_in_template(target, &text, &lines),
            None => vec![None; lines.len()],
        };
        for (line, confidence) in file.lines.iter().zip(confidences) {
            let evidence = match confidence {
                Some(sure) => {
                    Evidence::new(Section::Reference, file.path.clone()).with_confidence(sure)
                }
                None if is_everyday_word
                    && !owner.is_some_and(|owner| line.text.contains(owner)) =>
                {
                    continue;
                }
                None => Evidence::new(Section::Mention, file.path.clone()),
            };
            let evidence = evidence
                .with_line(line.number)
                .with_text(line_text(&line.text, name));
            findings.push(evidence, 1.0, Role::of(&file.path));
        }
    }
}
