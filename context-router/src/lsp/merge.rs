//! Settles and extends the findings of syntax with a server's answers.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use context_core::internal::facts::{ExpressionKind, Position};
use context_core::internal::{Codebase, Symbol};
use context_core::{Confidence, Evidence, Section};
use context_lsp::{Conversation, LspUnavailable, Need, Place, Servers};
use context_resolve::Resolver;

use super::verdict::{Verdict, symbol_at, verdict};
use super::{LanguageServers, LspTarget};
use crate::findings::Findings;
use crate::findings::with_enclosing;
use crate::query_context::QueryContext;
use crate::routes::line_text;

/// Each doubtful line costs a request. Any further ones keep the confidence that syntax gave them.
const MAX_DOUBTS: usize = 300;

/// The places of the name on each line that syntax has not proven.
type Doubts = BTreeMap<(Arc<str>, u32), Vec<Position>>;

/// Asks the server of the findings' target, if there is one. It waits for a server that is not ready
/// only if syntax left uses unresolved, and only then is the server's silence worth a note.
pub(crate) fn merge(cx: &QueryContext<'_>, known: &LanguageServers, findings: &mut Findings) {
    let Some(servers) = &known.servers else {
        return;
    };
    let Some(target) = findings.lsp_target.take() else {
        return;
    };
    let is_unresolved = |evidence: &Evidence| {
        evidence.section() == Section::Reference
            && evidence.confidence() == Some(Confidence::NameOnly)
            // A remark says what speaks against the line, and such a line is not worth a wait.
            && evidence.remark().is_none()
    };
    let need = match findings
        .candidates
        .iter()
        .any(|item| is_unresolved(&item.evidence))
    {
        true => Need::Required,
        false => Need::IfReady,
    };
    match consult(cx, known, servers, &target, need, findings) {
        Ok(()) | Err(LspUnavailable::Unsupported) => {}
        Err(unavailable) if need == Need::IfReady => findings.steps.push(unavailable.to_string()),
        Err(unavailable) => {
            let note = format!("Some uses match by name only, and {unavailable}.");
            match unavailable.is_gap() {
                true => findings.gaps.push(note),
                false => findings.notes.push(note),
            }
        }
    }
}

fn consult(
    cx: &QueryContext<'_>,
    known: &LanguageServers,
    servers: &Servers,
    target: &LspTarget,
    need: Need,
    findings: &mut Findings,
) -> Result<(), LspUnavailable> {
    let server = servers.consult(&cx.snapshot, &target.path, need, cx.interrupt())?;
    // The file may have changed since the snapshot that the findings come from.
    let facts = cx.facts(&target.path);
    let Some(facts) = facts.filter(|facts| (target.id.0 as usize) < facts.definitions.len()) else {
        return Ok(());
    };
    let (path, id) = (target.path.clone(), target.id);
    let mut merger = Merger {
        cx,
        known,
        resolver: Resolver::new(cx),
        server,
        target: Symbol { path, facts, id },
        findings,
    };
    for section in &target.sections {
        match section {
            Section::Reference => merger.references()?,
            Section::Implementation => merger.implementations()?,
            Section::Call => merger.calls()?,
            _ => {}
        }
    }
    Ok(())
}

struct Merger<'a> {
    cx: &'a QueryContext<'a>,
    known: &'a LanguageServers,
    resolver: Resolver<'a>,
    server: Conversation<'a>,
    target: Symbol,
    findings: &'a mut Findings,
}

impl Merger<'_> {
    fn references(&mut self) -> Result<(), LspUnavailable> {
        let known = self.findings.candidates.iter();
        self.server.include(known.map(|item| item.evidence.path()));
        let listed = self.server.references(&self.place())?;
        self.answered(Section::Reference, listed.len());
        let listed_lines: HashSet<_> = listed
            .iter()
            .map(|p| (p.path.clone(), p.position.line))
            .collect();
        for (line, positions) in self.doubts(listed).into_iter().take(MAX_DOUBTS) {
            match self.judge(&line.0, positions)? {
                Verdict::Use(confidence) => self.confirm_use(&line.0, line.1, confidence),
                Verdict::Unknown if listed_lines.contains(&line) => {
                    self.confirm_use(&line.0, line.1, Confidence::Inferred);
                }
                Verdict::Unknown => {}
                Verdict::Other => {
                    if let Some(index) = self.index_of(Section::Reference, &line.0, line.1) {
                        self.make_namesake(index);
                    }
                }
            }
        }
        Ok(())
    }

    /// An answer that accounts for every line keeps one that means something else.
    fn make_namesake(&mut self, index: usize) {
        let item = self.findings.candidates.remove(index);
        if self.findings.overflow(Section::Namesake).is_some() {
            let evidence = Evidence::new(Section::Namesake, item.evidence.path())
                .with_line(item.evidence.line().unwrap_or_default())
                .with_text(item.evidence.text().unwrap_or_default())
                .with_remark(format!("{} finds another definition", self.server.server()));
            self.findings.push(evidence, item.score, item.role);
        }
    }

    fn doubts(&self, listed: Vec<Place>) -> Doubts {
        let mut doubts = Doubts::new();
        let mut known = HashSet::new();
        for evidence in self.findings.candidates.iter().map(|item| &item.evidence) {
            let Some(line) = evidence.line() else {
                continue;
            };
            if evidence.section() != Section::Namesake {
                known.insert((evidence.path(), line));
            }
            if evidence.section() == Section::Reference
                && evidence.confidence() < Some(Confidence::Resolved)
            {
                let positions = self.positions_of_name(evidence.path(), line);
                doubts.insert((evidence.path().into(), line), positions);
            }
        }
        // What a sample leaves out is already counted.
        if !self
            .findings
            .omissions
            .iter()
            .any(|one| one.section == Section::Reference)
        {
            let is_new = |place: &Place| !known.contains(&(&*place.path, place.position.line));
            for place in listed
                .into_iter()
                .filter(|place| is_new(place) && self.is_use(place))
            {
                doubts
                    .entry((place.path, place.position.line))
                    .or_default()
                    .push(place.position);
            }
        }
        doubts
    }

    fn positions_of_name(&self, file: &str, line: u32) -> Vec<Position> {
        let Some(facts) = self.cx.facts(file) else {
            return Vec::new();
        };
        let named = facts.each_expression().filter(|(id, expression)| {
            expression.position.line == line && facts.last_name(*id) == Some(self.target.name())
        });
        named.map(|(_, expression)| expression.position).collect()
    }

    /// A server also lists declarations, imports and exports.
    fn is_use(&self, place: &Place) -> bool {
        self.cx.facts(&place.path).is_some_and(|facts| {
            let is_named_here = facts.expressions.iter().any(|expression| {
                expression.position.line == place.position.line
                    && matches!(
                        expression.kind,
                        ExpressionKind::Name(_) | ExpressionKind::Member { .. }
                    )
            });
            is_named_here
                && !facts
                    .definitions
                    .iter()
                    .any(|one| one.position == place.position)
                && !facts
                    .exports
                    .iter()
                    .any(|one| facts[one.value].position == place.position)
        })
    }

    fn judge(
        &mut self,
        file: &Arc<str>,
        positions: Vec<Position>,
    ) -> Result<Verdict, LspUnavailable> {
        let mut best = None;
        for position in positions {
            let path = file.clone();
            let destinations = self.server.definitions(&Place { path, position })?;
            best = best.max(Some(verdict(
                self.cx,
                &self.resolver,
                &self.target,
                &destinations,
            )));
        }
        Ok(best.unwrap_or(Verdict::Unknown))
    }

    fn confirm_use(&mut self, file: &Arc<str>, line: u32, confidence: Confidence) {
        let (Some(facts), Some(text)) = (self.cx.facts(file), self.cx.text(file)) else {
            return;
        };
        let text = text
            .lines()
            .nth((line as usize).wrapping_sub(1))
            .unwrap_or_default();
        let evidence = Evidence::new(Section::Reference, file.clone())
            .with_line(line)
            .with_text(line_text(text, self.target.name()));
        self.add(with_enclosing(evidence, &facts), confidence);
        self.learn(file, &self.target.path);
    }

    fn implementations(&mut self) -> Result<(), LspUnavailable> {
        let kind = self.target.definition().kind;
        // Asked about a concrete type, a Go server lists the interfaces that it satisfies.
        let is_concrete_go = self.target.path.ends_with(".go") && !self.is_abstract(&self.target);
        if is_concrete_go || !(kind.is_type() || self.resolver.owner(&self.target).is_some()) {
            return Ok(());
        }
        let places = self.server.implementations(&self.place())?;
        self.answered(Section::Implementation, places.len());
        for symbol in self.other_symbols(&places) {
            let is_alike = match kind.is_type() {
                true => symbol.definition().kind.is_type(),
                false => symbol.name() == self.target.name(),
            };
            if is_alike {
                self.add(
                    symbol.location(Section::Implementation),
                    Confidence::Resolved,
                );
                self.learn(&symbol.path, &self.target.path);
            }
        }
        Ok(())
    }

    fn is_abstract(&self, symbol: &Symbol) -> bool {
        use context_core::internal::facts::DefinitionKind::Interface;
        let mut around = symbol.facts.definitions_from(symbol.id);
        around.any(|id| symbol.facts[id].kind == Interface)
    }

    fn calls(&mut self) -> Result<(), LspUnavailable> {
        if !self.target.definition().kind.is_callable() {
            return Ok(());
        }
        let places = self.server.callees(&self.place())?;
        self.answered(Section::Call, places.len());
        for symbol in self.other_symbols(&places) {
            let is_nested = symbol.path == self.target.path
                && self
                    .target
                    .definition()
                    .spans(symbol.definition().position.line);
            if symbol.definition().kind.is_callable() && !is_nested {
                self.add(symbol.location(Section::Call), Confidence::Resolved);
                self.learn(&self.target.path, &symbol.path);
            }
        }
        Ok(())
    }

    fn other_symbols(&self, places: &[Place]) -> Vec<Symbol> {
        let symbols = places.iter().filter_map(|place| symbol_at(self.cx, place));
        let is_overload = |symbol: &Symbol| {
            symbol.path == self.target.path
                && symbol.qualified_name() == self.target.qualified_name()
        };
        symbols.filter(|symbol| !is_overload(symbol)).collect()
    }

    /// Adds evidence, or raises the confidence of what syntax found at the same place.
    fn add(&mut self, evidence: Evidence, confidence: Confidence) {
        let section = evidence.section();
        let line = evidence.line().unwrap_or_default();
        if let Some(index) = self.index_of(section, evidence.path(), line) {
            let known = &mut self.findings.candidates[index].evidence;
            if known.confidence() < Some(confidence) {
                let was_guess = known.confidence() == Some(Confidence::NameOnly);
                *known = known.clone().with_confidence(confidence);
                if was_guess {
                    *known = known.clone().with_remark("");
                }
            }
            return;
        }
        if let Some(index) = self.index_of(Section::Namesake, evidence.path(), line) {
            self.findings.candidates.remove(index);
        }
        self.findings.denial = None;
        let role = self.cx.role(evidence.path());
        self.findings
            .push(evidence.with_confidence(confidence), 1.0, role);
        let denial = match section {
            Section::Reference => "No use in parsed code.".to_owned(),
            _ => format!("No {section} in parsed code."),
        };
        self.findings.notes.retain(|note| *note != denial);
    }

    fn index_of(&self, section: Section, file: &str, line: u32) -> Option<usize> {
        self.findings.candidates.iter().position(|item| {
            let evidence = &item.evidence;
            (evidence.section(), evidence.path(), evidence.line()) == (section, file, Some(line))
        })
    }

    fn answered(&mut self, section: Section, count: usize) {
        if !self.findings.backends.iter().any(|name| name == "lsp") {
            self.findings.backends.push("lsp".to_owned());
        }
        let server = self.server.server();
        self.findings
            .steps
            .push(format!("{server} gave {count} for the section {section}"));
    }

    fn learn(&self, from: &str, to: &str) {
        self.known.learn(&self.cx.snapshot, from, to);
    }

    fn place(&self) -> Place {
        Place {
            path: self.target.path.clone(),
            position: self.target.definition().position,
        }
    }
}
