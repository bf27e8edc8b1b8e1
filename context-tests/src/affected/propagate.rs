//! Passing a trail's weight to the places that depend on its node.

use std::collections::BTreeMap;
use std::sync::Arc;

use context_core::Confidence;
use context_core::internal::{Language, Role, Symbol};
use foldhash::HashMap;

use super::attached::Attached;
use super::test_files::is_in_test;
use super::trail::{Node, Trail};
use super::walk::{WITHIN_FILE, Walk};
use super::{AffectedEndpoint, Caller};

const TO_CALLER: f32 = 0.7;
// A share is divided by the number of those who get it, to this power.
const FANOUT_POWER_OF_CALLERS: f32 = 0.3;
const FANOUT_POWER_OF_TESTS: f32 = 0.25;
/// An endpoint that only a lighter trail reaches is too remote to be named in a review.
const MIN_WEIGHT_OF_ENDPOINT: f32 = 0.2;

/// A place that depends on a node.
pub(super) struct Site {
    pub path: Arc<str>,
    pub line: u32,
    pub confidence: Confidence,
}

impl Walk<'_, '_> {
    /// Goes on from whatever sends to a handler, and says whether the symbol is one.
    pub fn follow_links(&mut self, trail: &Trail, symbol: &Symbol) -> bool {
        let served = self.links.served_by(symbol);
        for endpoint in served
            .iter()
            .filter(|_| trail.weight >= MIN_WEIGHT_OF_ENDPOINT)
        {
            let (path, line, label) = (endpoint.path().clone(), endpoint.line, endpoint.label());
            let mut known = self.impact.endpoints.iter();
            if !known.any(|other| other.path == path && other.label == label) {
                let confidence = trail.confidence.min(endpoint.confidence);
                self.impact.endpoints.push(AffectedEndpoint {
                    path,
                    line,
                    label,
                    confidence,
                });
            }
        }
        if served.is_empty() {
            return false;
        }
        let mut by_label: BTreeMap<String, Vec<Site>> = BTreeMap::new();
        let family = Some(symbol.facts.language.family());
        for link in self.links.leading_to(symbol) {
            // The tests of a client in another language replace this handler with a double.
            let sender = link.sender.path();
            if Language::of(sender).map(Language::family) != family
                && Role::of(sender) != Role::Test
            {
                continue;
            }
            by_label
                .entry(link.receiver.label())
                .or_default()
                .push(Site {
                    path: link.sender.path().clone(),
                    line: link.sender.line,
                    confidence: link.confidence,
                });
        }
        for (label, sites) in by_label {
            self.arrive(trail, &format!("{label} runs"), sites);
        }
        true
    }

    /// Scores the tests among the sites, and goes on from the definitions around the others.
    pub fn arrive(&mut self, trail: &Trail, verb: &str, sites: Vec<Site>) {
        let mut tests: BTreeMap<Arc<str>, (usize, Confidence)> = BTreeMap::new();
        let mut users: Vec<(Node, Confidence)> = Vec::new();
        for site in sites {
            if is_in_test(self.codebase, &site.path, site.line) {
                let (count, best) = tests.entry(site.path).or_insert((0, site.confidence));
                (*count, *best) = (*count + 1, site.confidence.max(*best));
            } else if matches!(Role::of(&site.path), Role::Source | Role::Test) {
                let nodes = self.nodes_around(&site);
                users.extend(nodes.into_iter().map(|node| (node, site.confidence)));
                self.note_caller(trail, site);
            }
        }
        if trail.is_start && tests.values().any(|(_, it)| *it > Confidence::NameOnly) {
            self.impact.directly_tested.insert(trail.change.clone());
        }
        let divisor = fanout_divisor(tests.len(), FANOUT_POWER_OF_TESTS);
        for (test, (count, confidence)) in tests {
            let share = credit(confidence) * (1.0 + 0.15 * (count as f32).ln()) / divisor;
            let verb = if confidence == Confidence::NameOnly {
                "may use"
            } else {
                verb
            };
            self.impact
                .scores
                .add(&test, trail.clue(verb, share, confidence));
        }
        let distinct: HashMap<&Node, Confidence> = users.iter().map(|(n, c)| (n, *c)).collect();
        let divisor = fanout_divisor(distinct.len(), FANOUT_POWER_OF_CALLERS);
        for (node, confidence) in users {
            let step = if node.file() == trail.node.file() {
                WITHIN_FILE
            } else {
                TO_CALLER
            };
            self.wait(trail.to(node, step * credit(confidence) / divisor, confidence));
        }
    }

    fn note_caller(&mut self, trail: &Trail, site: Site) {
        if trail.is_start && site.confidence > Confidence::NameOnly && site.path != trail.change {
            self.impact.callers.push(Caller {
                path: site.path,
                line: site.line,
                confidence: site.confidence,
            });
        }
    }

    /// Each name that the function around a site is attached under and its definition, or else its file.
    fn nodes_around(&mut self, site: &Site) -> Vec<Node> {
        let mut nodes = Vec::new();
        if let Some(facts) = self.codebase.facts(&site.path) {
            let attached = (self.attached.entry(site.path.clone()))
                .or_insert_with(|| Attached::all(&site.path, &facts));
            let around = attached.iter().filter(|one| one.spans(site.line));
            nodes.extend(around.cloned().map(Node::Attached));
            let (path, id) = (site.path.clone(), facts.enclosing(site.line));
            nodes.extend(id.map(|id| Node::Symbol(Symbol { path, facts, id })));
        }
        if nodes.is_empty() {
            nodes.push(Node::File(site.path.clone()));
        }
        nodes
    }
}

fn credit(confidence: Confidence) -> f32 {
    match confidence {
        Confidence::Resolved => 1.0,
        Confidence::Inferred => 0.8,
        _ => 0.3,
    }
}

/// What a share is divided by when `count` places get it.
pub(super) fn fanout_divisor(count: usize, power: f32) -> f32 {
    (count.max(1) as f32).powf(power)
}
