//! The lines that hold a symbol's name and have no facts: in templates, configuration and prose, and
//! in code that did not parse.

use context_core::internal::{Codebase, Language, Role, SearchOptions, Symbol, path, split_words};
use context_core::{Evidence, Section};
use context_graph::internal::Resolver;

use super::files::owner_name;
use crate::findings::Findings;
use crate::inquiry::Inquiry;
use crate::routes::symbol::line_text;

/// Adds what looks like code in a template as a reference, and any other line as a mention.
pub(in crate::routes) fn add_unparsed(
    inquiry: &Inquiry<'_>,
    resolver: &Resolver<'_>,
    findings: &mut Findings,
    target: &Symbol,
) {
    let (name, owner) = (target.name(), owner_name(target));
    // In prose, `save` means a method only beside the name of its class.
    let is_everyday_word = owner.is_some() && split_words(name).count() < 2;
    let files = inquiry.search(&SearchOptions::words([name]), &|file| {
        !context_syntax::supports(&file.path)
    });
    for file in files.unwrap_or_default() {
        let is_template = embedded_language(&file.path) == Some(target.facts.language.family());
        let lines: Vec<&str> = file.lines.iter().map(|line| &*line.text).collect();
        let confidences = match is_template.then(|| inquiry.text(&file.path)).flatten() {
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

/// Those of a file's lines that are code which did not parse. Any makes the answer partial.
pub(super) fn lost_lines(inquiry: &Inquiry<'_>, file: &str, lines: &[u32]) -> Vec<u32> {
    let Some(facts) = inquiry.facts(file) else {
        return Vec::new();
    };
    let stretch_of = |line: u32| {
        let stretches = &facts.unparsed_lines;
        let next = stretches.get(stretches.partition_point(|(_, last)| *last < line));
        next.filter(|(first, _)| *first <= line)
    };
    let mut lost = lines.to_vec();
    lost.retain(|line| stretch_of(*line).is_some());
    if lost.is_empty() {
        return lost;
    }
    let text = inquiry.text(file).unwrap_or_default();
    let texts: Vec<&str> = text.lines().map(str::trim_start).collect();
    let is_comment = |text: &&str| {
        ["//", "/*", "* ", "# "]
            .iter()
            .any(|mark| text.starts_with(mark))
    };
    lost.retain(|line| !texts.get(*line as usize - 1).is_some_and(is_comment));
    if let Some((first, last)) = lost.first().and_then(|line| stretch_of(*line)) {
        inquiry.lasting_gap(format!(
            "{file}:{first}-{last} holds the name and did not parse; read it."
        ));
    }
    lost
}

/// Makes the answer partial if code that did not parse may define a name that nothing else does.
pub(in crate::routes) fn note_lost_definitions(inquiry: &Inquiry<'_>, name: &str) {
    for file in inquiry
        .mentions(&[name])
        .iter()
        .filter(|file| file.may_define)
    {
        lost_lines(inquiry, &file.path, &file.lines);
    }
}

/// The family of the language whose code a template holds.
fn embedded_language(file: &str) -> Option<Language> {
    match path::extension(file) {
        "razor" | "cshtml" => Some(Language::CSharp),
        "erb" | "haml" | "slim" | "jbuilder" | "builder" | "ruby" => Some(Language::Ruby),
        "svelte" | "astro" => Some(Language::TypeScript),
        "html" if file.ends_with(".component.html") => Some(Language::TypeScript),
        "jsp" => Some(Language::Java),
        _ => None,
    }
}
