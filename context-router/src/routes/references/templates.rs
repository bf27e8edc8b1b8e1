//! The uses of a symbol in templates.

use context_core::internal::{Role, SearchOptions, Symbol};
use context_core::{Evidence, Section};
use context_resolve::Resolver;

use crate::findings::Findings;
use crate::query_context::QueryContext;
use crate::routes::symbol::line_text;

pub(super) fn add_template_uses(
    cx: &QueryContext<'_>,
    resolver: &Resolver<'_>,
    findings: &mut Findings,
    target: &Symbol,
) {
    let names = resolver.names_in_templates(target);
    let is_template = |file: &str| target.facts.language.may_fill(file);
    for file in cx.search_unparsed(&SearchOptions::words(&names), &is_template) {
        let text = cx.text(&file.path).unwrap_or_default();
        for (number, confidence) in resolver.uses_in_template(target, &file.path, &text) {
            let Ok(index) = file.lines.binary_search_by_key(&number, |line| line.number) else {
                continue;
            };
            let line = &file.lines[index].text;
            let name = names.iter().find(|name| line.contains(*name));
            let evidence = Evidence::new(Section::Reference, file.path.clone())
                .with_line(number)
                .with_text(line_text(line, name.map_or("", String::as_str)))
                .with_confidence(confidence);
            findings.push(evidence, 1.0, Role::of(&file.path));
        }
    }
}
