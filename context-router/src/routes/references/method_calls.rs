//! The calls of a type's methods, which are what its users do with it though they do not name it.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::Arc;

use context_core::Confidence;
use context_core::internal::facts::{DefinitionKind, ExpressionKind};
use context_core::internal::{Codebase, Role, Symbol, split_words};
use context_resolve::{Resolver, Type};

use super::files::Effort;
use crate::query_context::QueryContext;
use crate::wording::counted;

/// The source that is parsed for calls in files that get an instance without naming its type.
const FURTHER_BYTES: u64 = 2 << 20;

/// A line that calls a method.
pub(super) struct MethodCall {
    pub path: Arc<str>,
    pub line: u32,
    pub method: String,
    pub confidence: Confidence,
}

/// The calls from outside a type. `files` are those that name it.
pub(super) fn method_calls(
    cx: &QueryContext<'_>,
    resolver: &Resolver<'_>,
    class: &Symbol,
    files: Vec<Arc<str>>,
    effort: Effort,
) -> Vec<MethodCall> {
    let members: HashSet<Symbol> = resolver.members(class).into_iter().collect();
    let bases = resolver
        .supertypes(class)
        .into_iter()
        .filter_map(project_type);
    let inherited: HashSet<Symbol> = bases.flat_map(|base| resolver.members(&base)).collect();
    let methods = members.iter().chain(&inherited).filter(|member| {
        let definition = member.definition();
        definition.kind == DefinitionKind::Method && !definition.is_static
    });
    let names: BTreeSet<&str> = methods.map(Symbol::name).collect();
    let mut files = BTreeSet::from_iter(files);
    if matches!(effort, Effort::Thorough) {
        // The files that call a base's methods mostly call them on its other subtypes.
        let own = members
            .iter()
            .map(Symbol::name)
            .filter(|name| names.contains(name));
        files.extend(further_files(cx, class, &own.collect(), &files));
    }
    let mut own_lines = HashSet::new();
    for member in &members {
        let lines = member.definition().start_line..=member.definition().end_line;
        own_lines.extend(lines.map(|line| (&member.path, line)));
    }
    let mut calls = BTreeMap::new();
    for path in files.iter().take_while(|_| !cx.interrupt().should_stop()) {
        let Some(facts) = cx.facts(path) else {
            continue;
        };
        let is_inside = |line| own_lines.contains(&(path, line));
        for (_, expression) in facts.each_expression() {
            let ExpressionKind::Call { callee, .. } = expression.kind else {
                continue;
            };
            let line = facts[callee].position.line;
            let name = facts.last_name(callee).filter(|name| names.contains(name));
            let Some(method) = name.filter(|_| !is_inside(line)) else {
                continue;
            };
            let called = resolver.referents(path, callee).into_iter();
            let surest = called.filter_map(|(symbol, confidence)| match facts[callee].kind {
                _ if members.contains(&symbol) => Some(confidence),
                ExpressionKind::Member { object, .. } if inherited.contains(&symbol) => {
                    let mut types = resolver.types(path, object).into_iter();
                    let (_, typed) = types.find(|(own, _)| *own == Type::Project(class.clone()))?;
                    Some(confidence.min(typed))
                }
                _ => None,
            });
            let surest = surest.max();
            if let Some(confidence) = surest.filter(|it| *it > Confidence::NameOnly) {
                let (path, method) = (path.clone(), method.to_owned());
                calls.entry((path.clone(), line)).or_insert(MethodCall {
                    path,
                    line,
                    method,
                    confidence,
                });
            }
        }
    }
    calls.into_values().collect()
}

fn project_type(own: Type) -> Option<Symbol> {
    match own {
        Type::Project(class) => Some(class),
        Type::External { .. } => None,
    }
}

/// Other files that hold the name of a method. A name of one word is in too many to tell anything.
fn further_files(
    cx: &QueryContext<'_>,
    class: &Symbol,
    names: &BTreeSet<&str>,
    known: &BTreeSet<Arc<str>>,
) -> Vec<Arc<str>> {
    let telling = names.iter().filter(|name| split_words(name).count() > 1);
    let family = class.facts.language.family();
    let mentions = cx.mentions(&Vec::from_iter(telling.copied()));
    let related = mentions
        .iter()
        .filter(|file| file.language.family() == family);
    let mut paths = Vec::from_iter(related.map(|file| &file.path));
    paths.retain(|path| !known.contains(*path));
    paths.sort_by_cached_key(|path| (Role::of(path), *path));
    paths.dedup();
    let texts = Vec::from_iter(paths.iter().map(|path| &***path));
    let count = cx.count_within_bytes(&texts, FURTHER_BYTES, 0);
    cx.prefetch(&texts[..count]);
    if count < paths.len() {
        cx.record_permanent_gap(format!(
            "{} may call methods of {} without naming it; ask for the references of a method.",
            counted(paths.len() - count, "more file", "more files"),
            class.name()
        ));
    }
    paths[..count].iter().copied().cloned().collect()
}
