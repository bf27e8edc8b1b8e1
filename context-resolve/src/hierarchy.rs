//! Subtypes, overrides, and definitions that are parts of one thing.

use std::collections::HashSet;
use std::sync::Arc;

use context_core::Confidence;
use context_core::internal::facts::DefinitionKind;
use context_core::internal::{Language, Mention, Symbol, contains_word, path};

use super::overloads::{has_same_parameters, parameters};
use super::value::{Identity, Value};
use super::{Resolver, family};
use context_graph::internal::formats::source_text;

/// How many generations of subtypes are followed. Each costs a text search.
const MAX_GENERATIONS: usize = 4;

impl Resolver<'_> {
    /// The subtypes of a type or the overrides of a method, starting from some files.
    pub fn implementations(
        &self,
        target: &Symbol,
        files: &[Arc<str>],
    ) -> Vec<(Symbol, Confidence)> {
        let kind = target.definition().kind;
        if kind.is_type() || kind == DefinitionKind::Module {
            return self.subtypes(target, files);
        }
        let Some(holder) = self
            .holder(target)
            .filter(|_| kind != DefinitionKind::Constructor)
        else {
            return Vec::new();
        };
        let files = self.files(files);
        let named = (files.iter()).flat_map(|file| file.definitions_named(target.name()));
        named
            .filter(|other| family(other) == family(target) && !self.is_same(other, target))
            .filter(|other| has_same_parameters(other, target))
            .filter_map(|other| {
                if self.filled_members(&other).contains(target) {
                    return Some((other, Confidence::Resolved));
                }
                let own = self
                    .holder(&other)
                    .filter(|own| !self.is_same(own, &holder))?;
                Some((other, self.is_subtype(&own, &holder)?))
            })
            .collect()
    }

    /// False if a file only imports a type, makes instances of it or uses its members. Most files
    /// that name a type do no more, and this spares parsing them.
    fn may_inherit(&self, mention: &Mention, name: &str) -> bool {
        // These two call the base's constructor in a class's header.
        if matches!(
            Language::of(&mention.path),
            Some(Language::Kotlin | Language::CSharp)
        ) {
            return true;
        }
        let Some(text) = source_text(self.codebase.snapshot(), &mention.path) else {
            return true;
        };
        text.lines()
            .filter(|line| contains_word(line, name))
            .any(|line| {
                let is_import = ["from ", "import "]
                    .iter()
                    .any(|start| line.trim_start().starts_with(start));
                let stands_alone =
                    |(index, _): (usize, &str)| !line[index + name.len()..].starts_with(['(', '.']);
                let is_anonymous_class = line.contains("new ") && line.contains('{');
                match is_import {
                    true => line.contains(" as "),
                    false => is_anonymous_class || line.match_indices(name).any(stands_alone),
                }
            })
    }

    fn subtypes(&self, target: &Symbol, files: &[Arc<str>]) -> Vec<(Symbol, Confidence)> {
        let mut paths = files.to_vec();
        paths.extend(self.structural_candidates(target));
        let mut found = Vec::new();
        let mut seen = HashSet::from([target.clone()]);
        let mut parents = vec![target.clone()];
        for _ in 0..MAX_GENERATIONS {
            let start = found.len();
            for file in self.files(&paths) {
                for class in self.possible_subtypes(&file, &parents) {
                    if !seen.contains(&class)
                        && !self.is_same(&class, target)
                        && let Some(confidence) = self.is_subtype(&class, target)
                    {
                        seen.insert(class.clone());
                        found.push((class, confidence));
                    }
                }
            }
            parents = found[start..].iter().map(|(own, _)| own.clone()).collect();
            parents.retain(may_have_subtypes);
            let names: Vec<&str> = parents.iter().map(|own| own.name()).collect();
            if names.is_empty() || self.codebase.interrupt().should_stop() {
                break;
            }
            paths = self
                .mentions(&names)
                .into_iter()
                .filter(|one| self.may_inherit(one, names[one.word]))
                .map(|one| one.path)
                .collect();
            paths.sort_unstable();
            paths.dedup();
        }
        found
    }

    fn possible_subtypes(&self, file: &super::File, parents: &[Symbol]) -> Vec<Symbol> {
        let is_wanted_family = parents.iter().any(|parent| family(parent) == file.family());
        let all = file.facts.each_definition().filter(|_| is_wanted_family);
        all.filter_map(|(id, definition)| match definition.kind {
            DefinitionKind::Method if file.family() == Language::Go => {
                self.holder(&file.symbol(id))
            }
            _ if definition.bases.is_empty() => None,
            DefinitionKind::Extension => {
                let block = file.symbol(id);
                let extended = self.extended(&block);
                let class = extended.values().find_map(|own| match own {
                    Value::Instance(instance) => Some(instance.class.clone()),
                    _ => None,
                });
                class.or(Some(block))
            }
            _ => Some(file.symbol(id)),
        })
        .collect()
    }

    /// A Go type implements an interface without naming it, so look for the rarest of its methods.
    fn structural_candidates(&self, interface: &Symbol) -> Vec<Arc<str>> {
        if family(interface) != Language::Go || !is_structural(interface) {
            return Vec::new();
        }
        let methods = self.members(interface);
        (methods.iter())
            .map(|method| self.modules.declaring(Language::Go, None, method.name()))
            .min_by_key(Vec::len)
            .unwrap_or_default()
    }

    /// Whether a type is, extends or implements another.
    pub(super) fn is_subtype(&self, class: &Symbol, base: &Symbol) -> Option<Confidence> {
        let instance = Value::instance(class.clone(), Identity::Declared);
        let ancestors = self.ancestors(&instance).own;
        if ancestors.iter().any(|own| self.is_same(&own.class, base)) {
            return Some(Confidence::Resolved);
        }
        if !is_structural(base) || family(class) != family(base) {
            return None;
        }
        let wanted = self.ancestors(&Value::definition(base.clone())).own;
        let mut methods: Vec<Symbol> = wanted
            .iter()
            .flat_map(|own| self.members(&own.class))
            .collect();
        methods.retain(|method| method.definition().kind.is_callable());
        let has = |method: &Symbol| {
            let own = self.member(&instance, method.name());
            (own.symbols()).any(|(own, _)| parameters(&own).len() == parameters(method).len())
        };
        (!methods.is_empty() && methods.iter().all(has)).then_some(Confidence::Inferred)
    }

    /// The members of supertypes that a member overrides, nearest first.
    pub(super) fn overridden(&self, member: &Symbol) -> Vec<Symbol> {
        let Some(holder) = self.holder(member) else {
            return Vec::new();
        };
        let inherited = self.member(&Value::Base(holder), member.name());
        (inherited.symbols().map(|(base, _)| base))
            .filter(|base| has_same_parameters(base, member))
            .collect()
    }

    /// Whether two definitions are one thing: a declaration and its body, the parts of a class, a
    /// getter and its setter, or the signatures of one TypeScript or Python function.
    pub fn is_same(&self, a: &Symbol, b: &Symbol) -> bool {
        if a == b {
            return true;
        }
        let (first, second) = (a.definition(), b.definition());
        if a.name() != b.name()
            || family(a) != family(b)
            || first.kind.is_type() != second.kind.is_type()
        {
            return false;
        }
        let is_beside =
            a.path == b.path && first.scope == second.scope && first.parent == second.parent;
        match family(a) {
            Language::TypeScript | Language::Python | Language::Php => {
                // The methods of two object literals may share a scope.
                let is_in_literal =
                    first.kind == DefinitionKind::Method && self.holder(a).is_none();
                is_beside
                    && first.is_static == second.is_static
                    && (family(a) != Language::Php || first.kind == second.kind)
                    && !is_in_literal
            }
            Language::Rust => is_beside && first.kind == second.kind,
            Language::Ruby => {
                first.is_static == second.is_static
                    && first.kind.is_callable() == second.kind.is_callable()
                    && self.full_name(a) == self.full_name(b)
            }
            Language::CSharp => first.kind.is_type() && self.other_parts(a).contains(b),
            Language::C => self.is_same_in_c(a, b),
            Language::Java => {
                // Kotlin's versions of one declaration for several platforms.
                (first.signature.contains("actual ") || second.signature.contains("actual "))
                    && a.qualified_name() == b.qualified_name()
                    && self.namespace_of(a) == self.namespace_of(b)
                    && has_same_parameters(a, b)
            }
            // Files for different platforms.
            Language::Go => {
                path::parent(&a.path) == path::parent(&b.path)
                    && a.path != b.path
                    && !["init", "main"].contains(&a.name())
                    && a.qualified_name() == b.qualified_name()
            }
            _ => false,
        }
    }

    fn is_same_in_c(&self, a: &Symbol, b: &Symbol) -> bool {
        let has_declaration = a.definition().is_declaration || b.definition().is_declaration;
        if !(has_declaration || a.path == b.path) || !has_same_parameters(a, b) {
            return false;
        }
        match (self.holder(a), self.holder(b)) {
            (Some(first), Some(second)) => first == second,
            (None, None) => {
                let is_shared = a.definition().is_exported && b.definition().is_exported;
                (a.path == b.path || is_shared) && self.full_name(a) == self.full_name(b)
            }
            _ => false,
        }
    }
}

/// Whether having its methods is enough to implement a type.
fn is_structural(base: &Symbol) -> bool {
    let definition = base.definition();
    match family(base) {
        Language::Go => definition.kind == DefinitionKind::Interface,
        Language::Python => {
            (definition.bases.iter()).any(|id| base.facts.last_name(*id) == Some("Protocol"))
        }
        _ => false,
    }
}

fn may_have_subtypes(class: &Symbol) -> bool {
    let definition = class.definition();
    let is_final = ["final ", "sealed class"]
        .iter()
        .any(|word| definition.signature.contains(word));
    match family(class) {
        Language::Rust | Language::Go => definition.kind == DefinitionKind::Interface,
        _ => !is_final || class.facts.language == Language::Kotlin,
    }
}
