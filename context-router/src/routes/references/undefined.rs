//! The uses of something that the repository does not define, such as a method from a dependency.

use std::sync::Arc;

use context_core::internal::facts::{ExpressionId, ExpressionKind, FileFacts};
use context_core::internal::{Codebase, SymbolName};
use context_core::{Confidence, Query, Route, Section};
use context_resolve::{Resolver, Type};

use super::files::{Effort, Examined};
use super::rows::{Rows, add_rows};
use crate::findings::Findings;
use crate::names::Subject;
use crate::query_context::QueryContext;
use crate::routes::parse_errors::note_lost_definitions;

/// The uses that match by name or, for `A.b`, by the type of their receiver. `None` if there are none.
pub(in crate::routes) fn of_undefined(
    cx: &QueryContext<'_>,
    subject: &Subject,
) -> Option<Findings> {
    let resolver = &Resolver::new(cx);
    let wanted = SymbolName::parse(&subject.name)?;
    let show_all = Query::references(&subject.name).with_all(true);
    let mut findings = Findings::new(Route::References, &subject.name, show_all);
    let mut words = vec![wanted.name.as_str()];
    words.extend(wanted.qualifiers.last().map(String::as_str));
    let (mentions, with_owner): (Vec<_>, Vec<_>) = cx
        .mentions(&words)
        .into_iter()
        .partition(|file| file.word == 0);
    if words.len() > 1 && with_owner.is_empty() {
        return None;
    }
    let examined = Examined::new(cx, mentions, Effort::Thorough);
    examined.account(cx, &mut findings, &subject.name);
    note_lost_definitions(cx, &wanted.name);
    for file in examined.files {
        if let Some(facts) = cx.facts(&file.path) {
            let rows = rows_in(resolver, &file.path, &facts, &wanted);
            add_rows(cx, &mut findings, &file.path, &wanted.name, &rows);
        }
    }
    let note = format!(
        "This repository does not define {}; these match by name.",
        subject.name
    );
    findings.notes.push(note);
    (!findings.candidates.is_empty()).then_some(findings)
}

fn rows_in(
    resolver: &Resolver<'_>,
    path: &Arc<str>,
    facts: &FileFacts,
    wanted: &SymbolName,
) -> Rows {
    let named =
        (facts.each_expression()).filter(|(id, _)| facts.last_name(*id) == Some(&wanted.name));
    named
        .filter_map(|(_, expression)| {
            let confidence = match (&expression.kind, wanted.qualifiers.last()) {
                (_, None) => Confidence::NameOnly,
                (ExpressionKind::Member { object, .. }, Some(owner)) => {
                    let is_spelled = facts.last_name(*object) == Some(owner);
                    match has_type(resolver, path, *object, owner) {
                        true => Confidence::Inferred,
                        false => is_spelled.then_some(Confidence::NameOnly)?,
                    }
                }
                _ => return None,
            };
            Some((expression.position.line, (Section::Reference, confidence)))
        })
        .collect()
}

/// Whether a receiver is, or extends, a type of this name.
fn has_type(resolver: &Resolver<'_>, path: &Arc<str>, receiver: ExpressionId, name: &str) -> bool {
    let is_named = |own: &Type| match own {
        Type::Project(class) => class.name() == name,
        Type::External {
            name: path,
            is_derived,
            ..
        } => !is_derived && path.rsplit('.').next() == Some(name),
    };
    resolver
        .types(path, receiver)
        .iter()
        .any(|(own, _)| match own {
            Type::Project(class) => {
                is_named(own) || resolver.supertypes(class).iter().any(is_named)
            }
            Type::External { .. } => is_named(own),
        })
}
