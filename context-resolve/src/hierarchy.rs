//! Subtypes, overrides, and definitions that are parts of one thing.

use std::sync::Arc;

use context_core::Confidence;
use context_core::internal::facts::DefinitionKind;
use context_core::internal::{Mention, Symbol, contains_word};
use foldhash::HashSet;

use super::overloads::{has_same_parameters, parameters};
use super::value::{Identity, Value};
use super::{Resolver, family};
use crate::languages::{HasLanguage, StaticMembers, Subtyping};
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
            .declaring_type(target)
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
                if self.implemented_members(&other).contains(target) {
                    return Some((other, Confidence::Resolved));
                }
                let own = self
                    .declaring_type(&other)
                    .filter(|own| !self.is_same(own, &holder))?;
                Some((other, self.is_subtype(&own, &holder)?))
            })
            .collect()
    }

    /// False if a file only imports a type, makes instances of it or uses its members. Most files
    /// that name a type do no more, and this spares parsing them.
    fn may_inherit(&self, mention: &Mention, name: &str) -> bool {
        if mention.language.semantics().types.header_calls_base {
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
                if is_import {
                    line.contains(" as ")
                } else {
                    is_anonymous_class || line.match_indices(name).any(stands_alone)
                }
            })
    }

    fn subtypes(&self, target: &Symbol, files: &[Arc<str>]) -> Vec<(Symbol, Confidence)> {
        let mut paths = files.to_vec();
        paths.extend(self.structural_candidates(target));
        let mut found = Vec::new();
        let mut seen = HashSet::from_iter([target.clone()]);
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
        let is_implicit = file.semantics().types.subtyping == Subtyping::ImplicitInterfaces;
        let all = file.facts.each_definition().filter(|_| is_wanted_family);
        all.filter_map(|(id, definition)| match definition.kind {
            DefinitionKind::Method if is_implicit => self.declaring_type(&file.symbol(id)),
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

    /// Where a type implements an interface without naming it, looks for the rarest of its methods.
    fn structural_candidates(&self, interface: &Symbol) -> Vec<Arc<str>> {
        if interface.semantics().types.subtyping != Subtyping::ImplicitInterfaces
            || !is_structural(interface)
        {
            return Vec::new();
        }
        let methods = self.members(interface);
        (methods.iter())
            .map(|method| {
                self.modules
                    .declaring(family(interface), None, method.name())
            })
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
        let Some(holder) = self.declaring_type(member) else {
            return Vec::new();
        };
        let inherited = self.member(&Value::Base(holder), member.name());
        (inherited.symbols().map(|(base, _)| base))
            .filter(|base| has_same_parameters(base, member))
            .collect()
    }

    /// Whether one is a static member and the other an instance's, where that makes them two things.
    pub fn are_on_two_sides(&self, a: &Symbol, b: &Symbol) -> bool {
        a.semantics().members.statics != StaticMembers::Shared
            && a.definition().is_static != b.definition().is_static
    }

    /// Whether two definitions are one thing: a declaration and its body, the parts of a class, a
    /// getter and its setter, or the signatures of one function.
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
        (a.semantics().types.is_same)(self, a, b)
    }
}

/// Whether having its methods is enough to implement a type.
fn is_structural(base: &Symbol) -> bool {
    let definition = base.definition();
    if base.semantics().types.subtyping == Subtyping::ImplicitInterfaces {
        return definition.kind == DefinitionKind::Interface;
    }
    let mut bases = definition
        .bases
        .iter()
        .filter_map(|id| base.facts.last_name(*id));
    bases.any(|name| base.conventions().types.structural_bases.has(name))
}

fn may_have_subtypes(class: &Symbol) -> bool {
    let (definition, types) = (class.definition(), &class.semantics().types);
    match types.subtyping {
        Subtyping::DeclaredInterfaces | Subtyping::ImplicitInterfaces => {
            definition.kind == DefinitionKind::Interface
        }
        Subtyping::Inheritance => {
            !(types.final_markers.iter()).any(|word| definition.signature.contains(word))
        }
    }
}
