//! The uses of something that the repository does not define, such as a method from a dependency.

use std::sync::Arc;

use context_core::internal::facts::{ExpressionId, ExpressionKind, FileFacts};
use context_core::internal::{Codebase, SymbolName};
use context_core::{Confidence, Query, Route, Section};
use context_resolve::{Resolver, Type};

use super::files::{Effort, Examined};
use super::other_lines::add_mentions;
use super::rows::{Rows, add_rows};
use crate::findings::Findings;
use crate::names::Subject;
use crate::query_context::QueryContext;
use crate::routes::parse_errors::may_be_defined_unseen;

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
    let mut is_used = false;
    for file in &examined.files {
        if let Some(facts) = cx.facts(&file.path) {
            let (rows, fits) = rows_in(resolver, &file.path, &facts, &wanted);
            is_used |= fits;
            add_rows(cx, &mut findings, &file.path, &wanted.name, &rows);
        }
    }
    if !is_used {
        return None;
    }
    add_mentions(cx, &mut findings, &wanted.name, &examined);
    findings.limit(Section::Mention, 0, findings.show_all.clone());
    let definers = if may_be_defined_unseen(cx, &wanted.name) {
        "No parsed file defines"
    } else {
        "This repository does not define"
    };
    (findings.notes).push(format!("{definers} {}; these match by name.", subject.name));
    findings.accounted_name = Some(wanted.name);
    Some(findings)
}

/// The lines of code that hold the name, and whether any of them fits its qualifier too.
fn rows_in(
    resolver: &Resolver<'_>,
    path: &Arc<str>,
    facts: &FileFacts,
    wanted: &SymbolName,
) -> (Rows, bool) {
    let (mut rows, mut fits) = (Rows::new(), false);
    let named =
        (facts.each_expression()).filter(|(id, _)| facts.last_name(*id) == Some(&wanted.name));
    for (_, expression) in named {
        let mut confidence = Confidence::NameOnly;
        match (&expression.kind, wanted.qualifiers.last()) {
            (_, None) => fits = true,
            (ExpressionKind::Member { object, .. }, Some(owner)) => {
                if has_type(resolver, path, *object, owner) {
                    confidence = Confidence::Inferred;
                }
                fits |=
                    confidence == Confidence::Inferred || spelling(facts, *object) == Some(owner);
            }
            _ => {}
        }
        let row = rows
            .entry(expression.position.line)
            .or_insert((Section::Reference, confidence));
        row.1 = row.1.max(confidence);
    }
    (rows, fits)
}

/// A receiver's last name. A light language has only its text.
fn spelling(facts: &FileFacts, receiver: ExpressionId) -> Option<&str> {
    match facts[receiver].kind {
        ExpressionKind::Literal(text) if facts.language.is_light() => Some(&facts[text]),
        _ => facts.last_name(receiver),
    }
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
