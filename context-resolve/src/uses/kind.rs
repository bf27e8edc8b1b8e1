//! What a use does with its symbol.

use context_core::internal::facts::{ExpressionId, ExpressionKind};
use context_core::internal::{Role, Symbol};

use super::UseKind;
use crate::File;
use crate::languages::HasLanguage;

pub(super) fn kind_of(file: &File, id: ExpressionId, target: &Symbol) -> UseKind {
    let kind = target.definition().kind;
    let is_callable = kind.is_callable();
    let is_exported = file.facts.exports.iter().any(|export| export.value == id);
    if file.arguments_of(id).is_some() || (file.semantics().names_are_calls() && is_callable) {
        UseKind::Call
    } else if is_exported || (is_callable && is_passed_along(file, id, target)) {
        UseKind::Import
    } else if is_callable && is_double(file, id) {
        UseKind::Double
    } else if file.is_type(id) {
        UseKind::Type
    } else {
        UseKind::Value
    }
}

/// Whether the name is only passed along: `const { a } = b`, or `return { a }` beside its definition.
fn is_passed_along(file: &File, id: ExpressionId, target: &Symbol) -> bool {
    let (facts, position) = (&file.facts, file.facts[id].position);
    if !file.semantics().names.destructures {
        return false;
    }
    let bindings = facts.bindings.iter().map(|own| (own.value, own.position));
    let variables = facts
        .definitions
        .iter()
        .map(|own| (own.value, own.position));
    let is_destructured =
        (bindings.chain(variables)).any(|(value, at)| value == Some(id) && at >= position);
    let is_listed = file
        .parent(id)
        .is_some_and(|parent| match &facts[parent].kind {
            ExpressionKind::Map(entries) => {
                let is_argument = file.parent(parent).is_some();
                !is_argument
                    && entries
                        .iter()
                        .any(|(key, _)| facts[*key].position == position)
            }
            _ => false,
        });
    is_destructured || (is_listed && file.path == target.path)
}

/// Whether a test stubs the function or asserts on its calls: `a.b.mockClear()`, `expect(a.b)`.
fn is_double(file: &File, id: ExpressionId) -> bool {
    let Some(parent) = file
        .parent(id)
        .filter(|_| Role::of(&file.path) == Role::Test)
    else {
        return false;
    };
    let words = &file.conventions().tests;
    match file.facts[parent].kind {
        ExpressionKind::Member { name, .. } => words.double_members.has(&file.facts[name]),
        ExpressionKind::Call { callee, .. } => {
            (file.facts.last_name(callee)).is_some_and(|name| words.double_calls.has(name))
        }
        _ => file.assigned_to(id).is_some(),
    }
}
