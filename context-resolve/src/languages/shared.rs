//! Answers to the questions of [`Semantics`](super::Semantics) that several languages share.

use std::sync::Arc;

use context_core::internal::Symbol;
use context_core::internal::facts::{DefinitionKind, Import, ScopeId};

use super::HasLanguage;
use crate::imports::{dotted, files_of};
use crate::members::members_inside;
use crate::modules::Location;
use crate::namespaces::nearest;
use crate::value::{ExternalKind, Value, Values};
use crate::{File, Resolver};

/// The file or folder that an import leads to, or else a dependency.
pub(super) fn located_module(resolver: &Resolver<'_>, file: &File, import: &Import) -> Values {
    match resolver
        .modules
        .locate(file.family(), &file.path, &import.module)
    {
        Location::External => Value::external(Some(&import.module), "", ExternalKind::Item).into(),
        location => resolver.module_at(file.family(), location),
    }
}

/// The namespace or type that an import spells from the root.
pub(super) fn namespace_module(resolver: &Resolver<'_>, file: &File, import: &Import) -> Values {
    resolver.dotted_path(file, &dotted(&import.module))
}

pub(super) fn module_member(
    resolver: &Resolver<'_>,
    _: &File,
    _: &Import,
    modules: &Values,
    name: &str,
) -> Values {
    modules.then(|module| resolver.member(module, name))
}

/// The file that an import leads to.
pub(super) fn located_files(resolver: &Resolver<'_>, file: &File, index: usize) -> Vec<Arc<str>> {
    let module = &file.facts.imports[index].module;
    match resolver.modules.locate(file.family(), &file.path, module) {
        Location::File(path) => vec![path],
        _ => Vec::new(),
    }
}

/// The files that define what an import binds.
pub(super) fn defining_files(resolver: &Resolver<'_>, file: &File, index: usize) -> Vec<Arc<str>> {
    files_of(&resolver.import_value(file, index))
}

/// Whatever a file defines or imports at its top level.
pub(super) fn top_level_name(resolver: &Resolver<'_>, file: &File, name: &str) -> Values {
    resolver.declared_in(file, ScopeId::FILE, name)
}

/// A name in the file's own namespaces, at the root, or in one that it opens with a wildcard.
pub(super) fn through_namespaces(
    resolver: &Resolver<'_>,
    file: &File,
    scope: ScopeId,
    name: &str,
) -> Values {
    let own = file.namespace(scope);
    let mut namespaces = vec![own.as_str()];
    if file.semantics().names.sees_outer_namespaces {
        namespaces.extend(own.rmatch_indices('.').map(|(at, _)| &own[..at]));
    }
    namespaces.push("");
    let mut found = (namespaces.iter()).map(|outer| resolver.in_namespace(file, outer, name));
    match found.find(|found| !found.is_empty()) {
        Some(found) => found.into_iter().collect(),
        None => resolver.through_open_namespaces(file, name),
    }
}

pub(super) fn all_in_namespace(
    resolver: &Resolver<'_>,
    from: &File,
    namespace: &str,
    name: &str,
) -> Vec<Symbol> {
    let all = resolver.in_any_namespace(from, name);
    let inside = all.iter().filter(|(own, _)| own == namespace);
    inside.map(|(_, symbol)| symbol.clone()).collect()
}

/// Of copies in several programs, those nearest to the file.
pub(super) fn nearest_in_namespace(
    resolver: &Resolver<'_>,
    from: &File,
    namespace: &str,
    name: &str,
) -> Vec<Symbol> {
    nearest(
        &from.path,
        all_in_namespace(resolver, from, namespace, name),
    )
}

/// Every definition with a type's name in its namespace.
pub(super) fn namesakes_in_namespace(resolver: &Resolver<'_>, class: &Symbol) -> Vec<Symbol> {
    resolver.in_namespace(
        &resolver.file_of(class),
        &resolver.namespace_of(class),
        class.name(),
    )
}

/// The members that the other parts of a type hold.
pub(super) fn in_other_parts(resolver: &Resolver<'_>, class: &Symbol, name: &str) -> Values {
    let parts = resolver.other_parts(class);
    parts
        .iter()
        .map(|part| members_inside(&resolver.file_of(part), part, name).collect::<Values>())
        .collect()
}

/// The supertypes of the class around a scope.
pub(super) fn base_class(resolver: &Resolver<'_>, file: &File, scope: ScopeId) -> Values {
    resolver.this(file, scope).then(|this| match this {
        Value::Instance(instance) => Value::Base(instance.class.clone()).into(),
        Value::Definition(class, _) => Value::Base(class.clone()).into(),
        _ => Values::default(),
    })
}

/// A getter and its setter, or the signatures of one function.
pub(super) fn is_redeclaration(resolver: &Resolver<'_>, a: &Symbol, b: &Symbol) -> bool {
    // The methods of two object literals may share a scope.
    let is_in_literal =
        a.definition().kind == DefinitionKind::Method && resolver.declaring_type(a).is_none();
    are_siblings(a, b) && a.definition().is_static == b.definition().is_static && !is_in_literal
}

pub(super) fn are_siblings(a: &Symbol, b: &Symbol) -> bool {
    let (first, second) = (a.definition(), b.definition());
    a.path == b.path
        && (first.scope, first.parent, first.block) == (second.scope, second.parent, second.block)
}
