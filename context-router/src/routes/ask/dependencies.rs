//! Adds what installed dependencies have under the names of a question.

use context_core::Route;
use context_core::internal::Symbol;
use context_resolve::Resolver;

use crate::findings::Findings;
use crate::names::{Lookup, Subject};
use crate::plan::{Intent, NameKind, Plan, Step};
use crate::query_context::QueryContext;
use crate::routes::installed::Installed;
use crate::routes::symbol;

pub(super) fn add(
    cx: &QueryContext<'_>,
    resolver: &Resolver<'_>,
    plan: &Plan,
    findings: &mut Findings,
) {
    if !matches!(
        findings.route,
        Route::Symbol | Route::References | Route::Literal | Route::Concept | Route::Path
    ) {
        return;
    }
    for (name, intent) in names(plan) {
        let subject = Subject::new(name);
        let mut installed = Installed::of(
            cx,
            resolver,
            name,
            &Lookup::of(cx, resolver, &subject),
            false,
        );
        // A plain word is more likely a topic than some library's method.
        if name.chars().all(char::is_lowercase) {
            let is_free = |symbol: &Symbol| symbol.facts.name_path(symbol.id).len() == 1;
            installed
                .found
                .retain(|found| found.lacks.is_none() && found.symbols.iter().all(is_free));
            installed.notes.clear();
        }
        if installed.has_any() {
            let denial = symbol::no_definition(cx, resolver, &subject);
            findings.notes.retain(|note| *note != denial);
            findings.is_second_best = false;
            findings.steps.push(format!("a dependency defines {name}"));
        } else if installed.notes.is_empty() {
            continue;
        }
        // Whoever asks for uses needs the signature, and not the body.
        return installed.add_to(cx, findings, intent != Intent::Uses);
    }
}

/// The names that a question is surely about.
fn names(plan: &Plan) -> Vec<(&str, Intent)> {
    let mut names = Vec::new();
    for step in &plan.steps {
        match step {
            Step::Entities(named) => {
                let subjects = named
                    .names
                    .iter()
                    .filter(|it| it.kind == NameKind::Symbol && it.is_subject);
                names.extend(subjects.map(|name| (name.text.as_str(), name.intent)));
            }
            Step::References(subject) if !subject.any_style => {
                names.push((&subject.name, Intent::Uses))
            }
            Step::Context(subject, _) | Step::Definition(subject) if !subject.any_style => {
                names.push((&subject.name, Intent::Definition));
            }
            _ => {}
        }
    }
    names.dedup_by_key(|(name, _)| *name);
    names
}
