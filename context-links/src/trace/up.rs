//! Backwards: what sends to a handler, and what calls the sender.

use std::collections::VecDeque;
use std::sync::Arc;

use context_core::internal::{Role, Symbol};
use context_core::{Confidence, Section};
use foldhash::HashSet;

use super::rows::{self, CALL_TO_LINK, LINK, PLAIN_CALL, Row, Tree};
use crate::Links;
use crate::code::{Body, ExprRef};
use crate::endpoint::{Endpoint, Link, Side};
use crate::operations::GRAPHQL;
use crate::rules::Keys;

/// How many functions have their callers looked up. Each costs a text search.
const MAX_LOOKUPS: usize = 40;
const MAX_CALLERS: usize = 8;
const MAX_TESTS: usize = 3;
/// How many callers are shown before a sender in a trace that starts from it.
const MAX_LEAD_IN: usize = 4;
const MIN_WEIGHT: f32 = 0.35;
/// A sender this short is only the client's side of the link, and its callers are the real users.
const THIN_LINES: u32 = 40;

pub struct Walk<'w, 'a> {
    links: &'w Links<'w, 'a>,
    /// Whether to go on beyond the nearest senders.
    is_far: bool,
    queue: VecDeque<(Row, Body)>,
    entered: HashSet<(Arc<str>, (u32, u32))>,
    lookups: usize,
}

impl<'w, 'a> Walk<'w, 'a> {
    pub fn new(links: &'w Links<'w, 'a>, is_far: bool) -> Self {
        Self {
            links,
            is_far,
            queue: VecDeque::new(),
            entered: HashSet::default(),
            lookups: 0,
        }
    }

    pub fn enter(&mut self, row: Row, body: Body) {
        if self.entered.insert(body.identity()) {
            self.queue.push_back((row, body));
        }
    }

    /// Starts at the sends among some endpoints, and at those that reach the routes among them.
    pub fn begin_at(&mut self, tree: &mut Tree<'_>, endpoints: &[Endpoint]) {
        let schema = endpoints
            .iter()
            .find_map(rows::schema)
            .map(|schema| tree.add(None, schema, 1.0));
        for route in endpoints.iter().filter(|each| is_route(each)) {
            self.add_registration(tree, None, route);
        }
        let others: Vec<_> = endpoints
            .iter()
            .filter(|each| !is_route(each))
            .cloned()
            .collect();
        let senders = self.senders(&others);
        for (sender, confidence) in &senders {
            self.add_sender(tree, schema, sender, *confidence);
        }
        // What a subscription's handler listens to in turn is what it will send on.
        for handler in others
            .iter()
            .filter(|each| each.channel.name == GRAPHQL)
            .flat_map(|each| &each.handlers)
        {
            let within = self.links.registrations_of(handler, Some(&[])).into_iter();
            for inner in within.filter(|each| each.channel.name != GRAPHQL) {
                self.add_registration(tree, None, &inner);
            }
        }
        if senders.is_empty() {
            for receiver in others.iter().filter(|each| each.side == Side::Handles) {
                self.add_registration(tree, None, receiver);
            }
        }
    }

    /// The sends among some endpoints and those that reach the rest, source before tests.
    fn senders(&self, endpoints: &[Endpoint]) -> Vec<(Endpoint, Confidence)> {
        let mut found = Vec::new();
        for endpoint in endpoints {
            match endpoint.side {
                Side::Sends => found.push((endpoint.clone(), endpoint.confidence)),
                // A handler with a wildcard also takes other keys than the one asked about.
                _ if endpoints.iter().any(|each| each.side == Side::Sends) => {}
                _ => found.extend(
                    self.links
                        .links_to(endpoint)
                        .into_iter()
                        .map(|link| (link.sender, link.confidence)),
                ),
            }
        }
        let mut seen = HashSet::default();
        found.retain(|(sender, _)| seen.insert((sender.path().clone(), sender.line)));
        found.sort_by_key(|(sender, _)| sender.is_in_test);
        found
    }

    /// Adds the first sender under the chain of its callers, and the other senders beside it.
    pub fn path_to(&mut self, tree: &mut Tree<'_>, endpoints: &[Endpoint]) -> Option<Row> {
        let mut senders = self.senders(endpoints);
        senders.retain(|(sender, _)| !sender.is_in_test);
        let ((first, confidence), others) = senders.split_first()?;
        let mut callers: Vec<ExprRef> = Vec::new();
        let mut function = Body::around(&first.code, first.line).symbol();
        while let Some(caller) = function.and_then(|each| self.callers(&each).into_iter().next()) {
            let is_cycle = callers
                .iter()
                .any(|each| each.code.path == caller.code.path && each.id == caller.id);
            if is_cycle || callers.len() >= MAX_LEAD_IN {
                break;
            }
            function = Body::around(&caller.code, caller.line()).symbol();
            callers.push(caller);
        }
        let lead_in = callers.iter().rev().fold(None, |parent, caller| {
            Some(tree.add(
                parent,
                rows::place(Section::Reference, &caller.code, caller.line()),
                1.0,
            ))
        });
        let row = tree.add_endpoint(lead_in, rows::endpoint(first, *confidence, ""), 1.0);
        for (other, confidence) in others {
            tree.add_endpoint(None, rows::endpoint(other, *confidence, ""), PLAIN_CALL);
        }
        Some(row)
    }

    /// Expands the queued bodies, nearest first. True if it stopped short.
    pub fn run(mut self, tree: &mut Tree<'_>) -> bool {
        while let Some((row, body)) = self.queue.pop_front() {
            if self.lookups >= MAX_LOOKUPS || self.links.should_stop() {
                return true;
            }
            if tree.weight(Some(row)) >= MIN_WEIGHT {
                self.expand(tree, row, &body);
            }
        }
        false
    }

    fn expand(&mut self, tree: &mut Tree<'_>, row: Row, body: &Body) {
        let mut registrations = self.links.registrations_of(body, None);
        registrations.extend(self.links.schedules_of(body));
        if let Some(function) = body.symbol().filter(|_| registrations.is_empty()) {
            let mentions = self.links.callers(&function);
            registrations = self.links.shared_registrations(&function, &mentions);
        }
        for receiver in &registrations {
            match receiver.is_direct() {
                true => self.add_sender(tree, Some(row), receiver, receiver.confidence),
                false => self.add_registration(tree, Some(row), receiver),
            }
        }
        for caller in self.add_callers(tree, row, body, &registrations) {
            self.enter(caller.0, caller.1);
        }
    }

    fn add_registration(&mut self, tree: &mut Tree<'_>, parent: Option<Row>, receiver: &Endpoint) {
        let links = self.links.links_to(receiver);
        let share = LINK * tree.interest(receiver);
        let row = if links.is_empty() && receiver.has_senders() {
            tree.add_alone(self.links, parent, receiver, "no sender found", share)
        } else {
            tree.add_endpoint(
                parent,
                rows::endpoint(receiver, receiver.confidence, ""),
                share,
            )
        };
        // A schedule is its own cause, so what it runs is all that there is to show.
        for handler in receiver
            .handlers
            .iter()
            .filter(|_| parent.is_none() && !receiver.has_senders())
        {
            tree.add(Some(row), rows::body(Section::Definition, handler), LINK);
        }
        let mut tests = 0;
        for Link {
            sender, confidence, ..
        } in &links
        {
            tests += usize::from(sender.is_in_test);
            if sender.is_in_test && tests > MAX_TESTS {
                tree.add_endpoint(
                    Some(row),
                    rows::endpoint(sender, *confidence, ""),
                    PLAIN_CALL / 2.0,
                );
            } else {
                self.add_sender(tree, Some(row), sender, *confidence);
            }
        }
    }

    fn add_sender(
        &mut self,
        tree: &mut Tree<'_>,
        parent: Option<Row>,
        sender: &Endpoint,
        confidence: Confidence,
    ) {
        let row = tree.add_endpoint(parent, rows::endpoint(sender, confidence, ""), LINK);
        if sender.is_in_test {
            return;
        }
        let around = Body::around(&sender.code, sender.line);
        if self.is_far {
            self.enter(row, around);
        } else if around.lines.1 - around.lines.0 < THIN_LINES
            && self.entered.insert(around.identity())
        {
            // A generated client may wrap its own request once more.
            for (row, caller) in self.add_callers(tree, row, &around, &[]) {
                if caller.code.is_generated() {
                    self.add_callers(tree, row, &caller, &[]);
                }
            }
        }
    }

    fn add_callers(
        &mut self,
        tree: &mut Tree<'_>,
        row: Row,
        body: &Body,
        shown: &[Endpoint],
    ) -> Vec<(Row, Body)> {
        let callers = body
            .symbol()
            .map_or_else(Vec::new, |symbol| self.callers(&symbol));
        let outside = callers
            .iter()
            .filter(|caller| caller.code.path != body.code.path || !body.spans(caller.line()))
            .filter(|caller| !registers(shown, caller));
        let added = outside.enumerate().map(|(index, caller)| {
            let share = if index < MAX_CALLERS {
                CALL_TO_LINK * LINK
            } else {
                PLAIN_CALL / 2.0
            };
            let evidence = rows::place(Section::Reference, &caller.code, caller.line());
            (
                tree.add(Some(row), evidence, share),
                Body::around(&caller.code, caller.line()),
            )
        });
        added.collect()
    }

    /// Where source code calls a function or hands it over, apart from registering it.
    fn callers(&mut self, function: &Symbol) -> Vec<ExprRef> {
        if !function.definition().kind.is_callable() || self.lookups >= MAX_LOOKUPS {
            return Vec::new();
        }
        self.lookups += 1;
        let served = self.links.served_by(function);
        let callers = self.links.callers(function);
        let in_source = callers.iter().filter(|caller| {
            Role::of(&caller.code.path) != Role::Test && !registers(&served, caller)
        });
        let mut seen = HashSet::default();
        in_source
            .filter(|caller| seen.insert((caller.code.path.clone(), caller.line())))
            .cloned()
            .collect()
    }
}

/// Whether a mention of a function is part of one of its registrations.
fn registers(registrations: &[Endpoint], mention: &ExprRef) -> bool {
    let is_there = |each: &Endpoint| {
        *each.path() == mention.code.path && each.line.abs_diff(mention.line()) < 3
    };
    registrations.iter().any(is_there)
}

fn is_route(endpoint: &Endpoint) -> bool {
    endpoint.side == Side::Handles && endpoint.channel.keys == Keys::Url
}
