//! Turns the resolver's uses into evidence, one piece for each line.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use context_core::internal::facts::ExpressionKind;
use context_core::internal::{Codebase, Mention, Symbol};
use context_core::{Confidence, Evidence, Section};
use context_resolve::{Resolver, Use, UseKind};

use super::files::{Effort, Examined, likeliest_first};
use super::method_calls::{MethodCall, method_calls};
use super::templates::add_template_uses;
use crate::findings::{Findings, with_enclosing};
use crate::names::{Entity, written_name};
use crate::query_context::QueryContext;
use crate::routes::parse_errors::lost_lines;
use crate::routes::symbol::line_text;

/// Beside 1 for any other use, the scores of a call of a type's method and, where there are such
/// calls, of a line that only declares something to be of that type.
const METHOD_CALL_SCORE: f32 = 1.1;
const DECLARATION_SCORE: f32 = 0.6;

/// What stands on each line of one file.
pub(super) type Rows = BTreeMap<u32, (Section, Confidence)>;

/// Adds an entity's references, implementations and imports, and gives the files that they are from.
pub(in crate::routes) fn add_uses(
    cx: &QueryContext<'_>,
    resolver: &Resolver<'_>,
    findings: &mut Findings,
    entity: &Entity,
    address: &str,
    effort: Effort,
) -> Examined {
    let target = &entity.main;
    let uses_in = |paths: &[Arc<str>]| -> Vec<Use> {
        let parts = entity.parts.iter();
        parts.flat_map(|part| resolver.uses(part, paths)).collect()
    };
    let mut examined = Examined::new(cx, likeliest_first(cx, target), effort);
    let mut uses = uses_in(&examined.paths());
    // A sample of a common name may hold nothing but its namesakes.
    let is_sure = |one: &Use| one.confidence > Confidence::NameOnly && one.kind != UseKind::Import;
    if !uses.iter().any(is_sure) && examined.widen(cx, target) {
        uses = uses_in(&examined.paths());
    }
    examined.account(cx, findings, address);
    let mut by_file: BTreeMap<Arc<str>, Rows> = BTreeMap::new();
    let mut acting = HashSet::new();
    for found in uses {
        if found.kind != UseKind::Type {
            acting.insert((found.path.clone(), found.position.line));
        }
        let section = match found.kind {
            UseKind::Import => Section::Mention,
            UseKind::Double => Section::Test,
            UseKind::Call | UseKind::Value | UseKind::Type => Section::Reference,
        };
        let rows = by_file.entry(found.path).or_default();
        let row = rows
            .entry(found.position.line)
            .or_insert((section, found.confidence));
        *row = (row.0.min(section), row.1.max(found.confidence));
    }
    for file in &examined.files {
        let rows = by_file.entry(file.path.clone()).or_default();
        for line in lines_that_did_not_parse(cx, file, target) {
            rows.entry(line)
                .or_insert((Section::Reference, Confidence::NameOnly));
        }
    }
    for (symbol, confidence) in resolver.implementations(target, &examined.paths()) {
        // The header of a subtype is a use too, and one row says both.
        if let Some(rows) = by_file.get_mut(&symbol.path) {
            rows.remove(&symbol.definition().position.line);
        }
        let evidence = symbol
            .location(Section::Implementation)
            .with_confidence(confidence);
        findings.push(evidence, 1.0, cx.role(&symbol.path));
    }
    let mut calls = Vec::new();
    if target.definition().kind.is_type() && !target.facts.language.is_light() {
        calls = method_calls(cx, resolver, target, examined.paths(), effort);
        calls.retain(|call| {
            !by_file
                .get(&call.path)
                .is_some_and(|rows| rows.contains_key(&call.line))
        });
        add_method_calls(cx, findings, &calls);
    }
    for (file, rows) in &by_file {
        let first = findings.candidates.len();
        add_rows(cx, findings, file, &written_name(target), rows);
        for item in &mut findings.candidates[first..] {
            let place = (file.clone(), item.evidence.line().unwrap_or(0));
            if !calls.is_empty() && !acting.contains(&place) {
                item.score = DECLARATION_SCORE;
            }
        }
    }
    add_template_uses(cx, resolver, findings, target);
    examined
}

fn add_method_calls(cx: &QueryContext<'_>, findings: &mut Findings, calls: &[MethodCall]) {
    for calls in calls.chunk_by(|a, b| a.path == b.path) {
        let file = &calls[0].path;
        let (Some(facts), Some(text)) = (cx.facts(file), cx.text(file)) else {
            continue;
        };
        let lines: Vec<&str> = text.lines().collect();
        for call in calls {
            let text = lines.get((call.line as usize).wrapping_sub(1));
            let evidence = Evidence::new(Section::Reference, file.clone())
                .with_line(call.line)
                .with_text(line_text(text.unwrap_or(&""), &call.method))
                .with_confidence(call.confidence)
                .with_remark("method call");
            findings.push(
                with_enclosing(evidence, &facts),
                METHOD_CALL_SCORE,
                cx.role(file),
            );
        }
    }
}

/// The lines whose name the parser did not report because it failed there.
fn lines_that_did_not_parse(cx: &QueryContext<'_>, file: &Mention, target: &Symbol) -> Vec<u32> {
    if !(cx.facts(&file.path)).is_some_and(|facts| facts.has_errors) {
        return Vec::new();
    }
    lost_lines(cx, &file.path, &lines_outside_code(cx, file, target.name()))
}

/// The lines that hold a name only in a comment or a string.
fn lines_outside_code(cx: &QueryContext<'_>, file: &Mention, name: &str) -> Vec<u32> {
    let Some(facts) = cx.facts(&file.path) else {
        return Vec::new();
    };
    let uses = (facts.each_expression()).filter(|(id, _)| facts.last_name(*id) == Some(name));
    let mut in_code: HashSet<u32> = uses.map(|(_, own)| own.position.line).collect();
    let id = facts.name_id(name);
    let definitions = facts
        .definitions
        .iter()
        .filter(|definition| Some(definition.name) == id);
    in_code.extend(definitions.map(|definition| definition.position.line));
    let bindings = facts
        .bindings
        .iter()
        .filter(|binding| Some(binding.name) == id);
    in_code.extend(bindings.map(|binding| binding.position.line));
    in_code.extend(facts.imports.iter().map(|import| import.position.line));
    let is_variable =
        |kind: &ExpressionKind| matches!(kind, ExpressionKind::Variable(name) if Some(*name) == id);
    let variables = facts
        .expressions
        .iter()
        .filter(|expression| is_variable(&expression.kind));
    in_code.extend(variables.map(|expression| expression.position.line));
    file.lines
        .iter()
        .copied()
        .filter(|line| !in_code.contains(line))
        .collect()
}

pub(super) fn add_rows(
    cx: &QueryContext<'_>,
    findings: &mut Findings,
    file: &Arc<str>,
    name: &str,
    rows: &Rows,
) {
    if rows.is_empty() {
        return;
    }
    let (Some(facts), Some(text)) = (cx.facts(file), cx.text(file)) else {
        return;
    };
    let lines: Vec<&str> = text.lines().collect();
    let role = cx.role(file);
    for (&line, &(section, confidence)) in rows {
        let text = lines
            .get((line as usize).wrapping_sub(1))
            .copied()
            .unwrap_or_default();
        let mut evidence = Evidence::new(section, file.clone())
            .with_line(line)
            .with_text(line_text(text, name));
        if section != Section::Mention {
            evidence = evidence.with_confidence(confidence);
        }
        findings.push(with_enclosing(evidence, &facts), 1.0, role);
    }
}
