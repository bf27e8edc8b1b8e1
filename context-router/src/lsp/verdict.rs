//! Whether a place means a symbol, from where a server says that its name is defined.
//!
//! A server's list of references is no verdict. It leaves out what it cannot type, and may include
//! the calls of every other implementation of the same interface.

use context_core::Confidence;
use context_core::internal::facts::DefinitionKind;
use context_core::internal::{Codebase, Symbol, path};
use context_lsp::{Destination, Place};
use context_resolve::Resolver;

/// Of several verdicts on one line, the greatest holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Verdict {
    /// It means something else.
    Other,
    Unknown,
    Use(Confidence),
}

pub(super) fn verdict(
    codebase: &dyn Codebase,
    resolver: &Resolver<'_>,
    target: &Symbol,
    destinations: &[Destination],
) -> Verdict {
    let judge = |destination: &Destination| match destination {
        // A built or installed copy of the target's file is outside too.
        Destination::Outside(name) if first_part(name) == first_part(&target.path) => {
            Verdict::Unknown
        }
        Destination::Outside(_) => Verdict::Other,
        Destination::Inside(place) => match symbol_at(codebase, place) {
            Some(symbol) => compare(resolver, target, &symbol),
            None => Verdict::Unknown,
        },
    };
    destinations
        .iter()
        .map(judge)
        .max()
        .unwrap_or(Verdict::Unknown)
}

/// The definition whose name stands at a place, or else on its line.
pub(super) fn symbol_at(codebase: &dyn Codebase, place: &Place) -> Option<Symbol> {
    let facts = codebase.facts(&place.path)?;
    let on_line = facts
        .each_definition()
        .filter(|(_, d)| d.position.line == place.position.line);
    let (id, _) = on_line.min_by_key(|(_, d)| d.position.column.abs_diff(place.position.column))?;
    let path = place.path.clone();
    Some(Symbol { path, facts, id })
}

fn compare(resolver: &Resolver<'_>, target: &Symbol, found: &Symbol) -> Verdict {
    let is_constructor_of = |a: &Symbol, b: &Symbol| {
        a.definition().kind == DefinitionKind::Constructor && resolver.owner(a).as_ref() == Some(b)
    };
    let is_overload =
        found.path == target.path && found.qualified_name() == target.qualified_name();
    if is_overload || is_constructor_of(found, target) || is_constructor_of(target, found) {
        return Verdict::Use(Confidence::Resolved);
    }
    if found.name() != target.name() || found.definition().kind == DefinitionKind::Variable {
        // It may hold the target.
        return Verdict::Unknown;
    }
    let overrides = resolver.implementations(found, std::slice::from_ref(&target.path));
    if overrides.iter().any(|(symbol, _)| symbol == target) {
        return Verdict::Use(Confidence::Inferred);
    }
    // An interface may be satisfied without being named.
    let is_in_interface = resolver.owner(found).is_some_and(|owner| {
        matches!(
            owner.definition().kind,
            DefinitionKind::Interface | DefinitionKind::Alias
        )
    });
    match is_in_interface || found.definition().is_declaration {
        true => Verdict::Unknown,
        false => Verdict::Other,
    }
}

fn first_part(file: &str) -> Option<&str> {
    path::name(file).split('.').next()
}
