//! The tree of a trace, and its rows.

use context_core::internal::{Role, clip};
use context_core::{Confidence, Evidence, Section};
use foldhash::HashSet;

use super::Trace;
use crate::Links;
use crate::code::{Body, ParsedFile};
use crate::endpoint::Endpoint;
use crate::unruled::KeyLine;

/// How a row's weight compares with its parent's.
pub const LINK: f32 = 0.95;
pub const CALL_TO_LINK: f32 = 0.88;
pub const PLAIN_CALL: f32 = 0.6;
const IN_TEST: f32 = 0.55;
const UNFAVOURED: f32 = 0.6;

/// How many lines that hold a key are shown, and how many a key may have for any to be.
const MAX_KEY_LINES: usize = 3;
const MAX_RARE_LINES: usize = 20;
const MAX_LINE_WIDTH: usize = 120;

pub type Row = usize;

struct Node {
    evidence: Evidence,
    weight: f32,
    children: Vec<Row>,
}

pub struct Tree<'t> {
    nodes: Vec<Node>,
    roots: Vec<Row>,
    favoured: &'t [String],
    endpoints: usize,
    /// The keys whose lines are in the tree.
    searched: HashSet<String>,
}

impl<'t> Tree<'t> {
    pub fn new(favoured: &'t [String]) -> Self {
        Self {
            nodes: Vec::new(),
            roots: Vec::new(),
            favoured,
            endpoints: 0,
            searched: HashSet::default(),
        }
    }

    /// Adds a row whose weight is that share of its parent's.
    pub fn add(&mut self, parent: Option<Row>, evidence: Evidence, share: f32) -> Row {
        let is_test = |evidence: &Evidence| Role::of(evidence.path()) == Role::Test;
        let enters_tests =
            is_test(&evidence) && !parent.is_some_and(|row| is_test(&self.nodes[row].evidence));
        let weight = self.weight(parent) * share * if enters_tests { IN_TEST } else { 1.0 };
        let row = self.nodes.len();
        self.nodes.push(Node {
            evidence,
            weight,
            children: Vec::new(),
        });
        match parent {
            Some(parent) => self.nodes[parent].children.push(row),
            None => self.roots.push(row),
        }
        row
    }

    pub fn add_endpoint(&mut self, parent: Option<Row>, evidence: Evidence, share: f32) -> Row {
        self.endpoints += 1;
        self.add(parent, evidence, share)
    }

    /// Adds an endpoint with no partner, and below it the first other lines that hold its key.
    pub fn add_alone(
        &mut self,
        links: &Links<'_, '_>,
        parent: Option<Row>,
        alone: &Endpoint,
        aside: &str,
        share: f32,
    ) -> Row {
        let lines = links.lines_with_key(alone);
        let aside = match lines.len() {
            0 => format!("{aside}, and no other line of source has the key"),
            count if count <= MAX_KEY_LINES => aside.to_owned(),
            count => format!("{aside} among {count} lines with the key"),
        };
        let row = self.add_endpoint(parent, endpoint(alone, alone.confidence, &aside), share);
        // The lines of a common word would say nothing.
        let is_telling = lines.len() <= MAX_RARE_LINES && self.searched.insert(alone.label());
        for KeyLine { path, line } in lines.iter().take(MAX_KEY_LINES).filter(|_| is_telling) {
            let text = links
                .codebase
                .snapshot()
                .read_text(path)
                .unwrap_or_default();
            let text = text
                .lines()
                .nth(*line as usize - 1)
                .unwrap_or_default()
                .trim();
            let evidence = Evidence::new(Section::Match, path.clone()).with_line(*line);
            self.add(
                Some(row),
                evidence.with_text(clip(text, 0, MAX_LINE_WIDTH)),
                CALL_TO_LINK,
            );
        }
        row
    }

    pub fn weight(&self, row: Option<Row>) -> f32 {
        row.map_or(1.0, |row| self.nodes[row].weight)
    }

    /// How much a link on an endpoint's channel is worth showing.
    pub fn interest(&self, endpoint: &Endpoint) -> f32 {
        match self.favoured {
            [] => endpoint.channel.weight.unwrap_or(1.0).clamp(0.1, 1.0),
            favoured if favoured.contains(&endpoint.channel.name) => 1.0,
            _ => UNFAVOURED
                .max(endpoint.channel.weight.unwrap_or(1.0) * 0.85)
                .min(1.0),
        }
    }

    pub fn flatten(self) -> Trace {
        let mut rows = Vec::new();
        let mut pending: Vec<_> = self.roots.iter().rev().map(|row| (*row, 0_u8)).collect();
        while let Some((row, depth)) = pending.pop() {
            let node = &self.nodes[row];
            rows.push((node.evidence.clone().with_depth(depth), node.weight));
            pending.extend(
                node.children
                    .iter()
                    .rev()
                    .map(|child| (*child, depth.saturating_add(1))),
            );
        }
        Trace {
            rows,
            endpoints: self.endpoints,
            is_cut: false,
        }
    }
}

/// A line, with the range and name of the function around it.
pub fn place(section: Section, code: &ParsedFile, line: u32) -> Evidence {
    let evidence = Evidence::new(section, code.path.clone()).with_line(line);
    let around = Body::around(code, line);
    match around
        .symbol()
        .filter(|symbol| symbol.definition().kind.is_callable())
    {
        Some(symbol) => {
            let names = symbol.facts.name_path(symbol.id);
            // The type that an extension method adds to is no help in finding it.
            let kept = if symbol.definition().owner.is_some() {
                1
            } else {
                2
            };
            let name =
                names[names.len().saturating_sub(kept)..].join(symbol.facts.language.separator());
            evidence
                .with_range(around.lines.0, around.lines.1)
                .with_symbol(name)
        }
        None => evidence,
    }
}

pub fn endpoint(endpoint: &Endpoint, confidence: Confidence, aside: &str) -> Evidence {
    let remark = match aside {
        "" => endpoint.deed(),
        _ => format!("{}; {aside}", endpoint.deed()),
    };
    place(Section::Link, &endpoint.code, endpoint.line)
        .with_confidence(confidence)
        .with_remark(remark)
}

/// The line of a schema that declares an endpoint's key.
pub fn schema(endpoint: &Endpoint) -> Option<Evidence> {
    let (path, line) = endpoint.schema.clone()?;
    let evidence = Evidence::new(Section::Link, path).with_line(line);
    Some(
        evidence
            .with_confidence(Confidence::Resolved)
            .with_remark(format!("declares {}", endpoint.label())),
    )
}

pub fn body(section: Section, body: &Body) -> Evidence {
    match body.symbol() {
        Some(symbol) => symbol.location(section),
        None => Evidence::new(section, body.code.path.clone())
            .with_line(body.lines.0)
            .with_range(body.lines.0, body.lines.1),
    }
}
