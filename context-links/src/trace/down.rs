//! Forwards: lays out what a body calls and sends, and what handles that.

use std::collections::VecDeque;
use std::sync::Arc;

use context_core::internal::facts::DefinitionKind;
use context_core::internal::{Language, Symbol};
use context_core::{Confidence, Section};
use foldhash::{HashMap, HashSet};

use super::calls::{CallSearch, Reached};
use super::rows::{self, CALL_TO_LINK, LINK, PLAIN_CALL, Row, Tree};
use crate::Links;
use crate::code::Body;
use crate::endpoint::{Endpoint, Link, NO_HANDLER, Side};
use crate::rules::Keys;

/// The callees that are shown although they lead to no link.
const MAX_PLAIN_CALLS: usize = 4;
/// A registration and its handler are one row if they fit in this many lines.
const MAX_MERGED_LINES: u32 = 80;
/// A row that weighs less is not worth expanding.
const MIN_WEIGHT: f32 = 0.25;
/// The share of a send that leads nowhere.
const DEAD_END: f32 = 0.7;

pub struct Walk<'w, 'a> {
    links: &'w Links<'w, 'a>,
    queue: VecDeque<(Row, Body)>,
    entered: HashSet<(Arc<str>, (u32, u32))>,
    sent: HashSet<(Arc<str>, u32, Side, String)>,
    calls: CallSearch<'w, 'a>,
}

impl<'w, 'a> Walk<'w, 'a> {
    pub fn new(links: &'w Links<'w, 'a>) -> Self {
        Self {
            links,
            queue: VecDeque::new(),
            entered: HashSet::default(),
            sent: HashSet::default(),
            calls: CallSearch::new(links),
        }
    }

    /// Expands a body under a row later, unless that is done elsewhere in the tree.
    pub fn enter(&mut self, row: Row, body: Body) {
        if self.entered.insert(body.identity()) {
            self.queue.push_back((row, body));
        }
    }

    /// Starts at a definition, under what registers it if anything does.
    pub fn begin_with(&mut self, tree: &mut Tree<'_>, symbol: &Symbol) {
        let body = Body::of(symbol);
        let mut served = self.links.served_by(symbol);
        served.iter_mut().for_each(|each| {
            each.handlers
                .retain(|own| own.identity() == body.identity())
        });
        served.retain(|each| {
            each.side == Side::Handles && !each.handlers.is_empty() && !each.is_in_test
        });
        if served.is_empty() {
            let root = tree.add(None, symbol.location(Section::Definition), 1.0);
            self.enter(root, body);
        }
        self.begin_at(tree, None, &served);
    }

    /// Starts at the handlers among some endpoints. A send stands in if it has no other handler.
    pub fn begin_at(&mut self, tree: &mut Tree<'_>, parent: Option<Row>, endpoints: &[Endpoint]) {
        let is_handled = endpoints.iter().any(|each| each.side == Side::Handles);
        let mut endpoints: Vec<_> = endpoints.iter().collect();
        endpoints.sort_by_key(|each| (each.takes_any_key(), std::cmp::Reverse(each.confidence)));
        let mut seen = HashSet::default();
        for endpoint in endpoints {
            // A handler may be registered both by a list and by a convention.
            let route = (endpoint.channel.keys == Keys::Url).then(|| endpoint.label());
            let before = seen.len();
            seen.extend(
                endpoint
                    .handlers
                    .iter()
                    .map(|each| (each.identity(), route.clone())),
            );
            let is_first = seen.len() > before || endpoint.handlers.is_empty();
            match endpoint.side {
                Side::Handles if is_first => {
                    let share = if endpoint.takes_any_key() {
                        DEAD_END
                    } else {
                        LINK
                    };
                    self.add_receiver(tree, parent, endpoint, endpoint.confidence, share);
                }
                Side::Sends if parent.is_some() && endpoint.is_direct() && is_first => {
                    self.add_handlers(tree, parent, endpoint);
                }
                Side::Sends if parent.is_none() && (endpoint.is_direct() || !is_handled) => {
                    let share = if is_first { 1.0 } else { PLAIN_CALL };
                    self.add_send(
                        tree,
                        None,
                        (endpoint, &self.links.links_from(endpoint)),
                        "",
                        share,
                    );
                }
                _ => {}
            }
        }
    }

    /// Expands the queued bodies, nearest first. True if it stopped short.
    pub fn run(mut self, tree: &mut Tree<'_>) -> bool {
        while let Some((row, body)) = self.queue.pop_front() {
            if tree.weight(Some(row)) >= MIN_WEIGHT {
                self.expand(tree, row, body);
            }
        }
        self.calls.is_cut
    }

    fn expand(&mut self, tree: &mut Tree<'_>, row: Row, body: Body) {
        let reached = self.calls.reach(body, tree.weight(Some(row)) == 1.0);
        let mut plain_calls = 0;
        let first = |each: &Reached| each.path.first().map(|(symbol, _)| symbol.clone());
        let mut by_callee = HashMap::<_, Vec<_>>::default();
        for each in &reached {
            by_callee.entry(first(each)).or_default().push(each);
        }
        for callee in reached.iter().filter(|each| each.path.len() <= 1) {
            let below = &by_callee[&first(callee)];
            let leads_to_link = below
                .iter()
                .flat_map(|each| &each.sends)
                .any(|(_, links)| !links.is_empty());
            let mut parent = row;
            if let Some((symbol, confidence)) = callee.path.first() {
                let has_sends = below.iter().any(|each| !each.sends.is_empty());
                plain_calls += usize::from(!has_sends && is_substantial(symbol));
                if !has_sends && (!is_substantial(symbol) || plain_calls > MAX_PLAIN_CALLS) {
                    continue;
                }
                let evidence = symbol.location(Section::Call).with_confidence(*confidence);
                // A short function is shown by its send alone.
                if below
                    .iter()
                    .any(|each| each.path.len() > 1 && !each.sends.is_empty())
                    || callee.sends.is_empty()
                {
                    parent = tree.add(
                        Some(row),
                        evidence,
                        if leads_to_link { LINK } else { PLAIN_CALL },
                    );
                }
            }
            below
                .iter()
                .for_each(|each| self.add_sends(tree, parent, each));
        }
    }

    fn add_sends(&mut self, tree: &mut Tree<'_>, parent: Row, reached: &Reached) {
        let between = reached
            .path
            .get(1..reached.path.len().saturating_sub(1))
            .unwrap_or_default();
        let names: Vec<_> = between.iter().map(|(symbol, _)| symbol.name()).collect();
        let via = if names.is_empty() {
            String::new()
        } else {
            format!("via {}", names.join(", "))
        };
        let share = CALL_TO_LINK.powi(reached.path.len().saturating_sub(1) as i32);
        for (send, links) in &reached.sends {
            let doubts = reached.path.iter().map(|(_, confidence)| *confidence);
            let mut send = send.clone();
            send.confidence = doubts.fold(send.confidence, Confidence::min);
            self.add_send(tree, Some(parent), (&send, links), &via, share);
        }
    }

    fn add_send(
        &mut self,
        tree: &mut Tree<'_>,
        parent: Option<Row>,
        (send, links): (&Endpoint, &[Link]),
        via: &str,
        share: f32,
    ) {
        let end = if links.is_empty() {
            send.dead_end()
        } else {
            ""
        };
        let is_new = self.sent.insert(send.identity());
        let asides = [
            via,
            end,
            if is_new || links.is_empty() {
                ""
            } else {
                "traced elsewhere"
            },
        ];
        let aside = asides
            .into_iter()
            .filter(|each| !each.is_empty())
            .collect::<Vec<_>>()
            .join("; ");
        let share = share
            * tree.interest(send)
            * if links.is_empty() || !is_new {
                DEAD_END
            } else {
                LINK
            };
        let row = if end == NO_HANDLER {
            tree.add_alone(self.links, parent, send, &aside, share)
        } else {
            tree.add_endpoint(parent, rows::endpoint(send, send.confidence, &aside), share)
        };
        if !is_new {
            return;
        }
        if let Some(schema) = rows::schema(send) {
            tree.add(Some(row), schema, PLAIN_CALL);
        }
        for link in links {
            match send.is_direct() {
                false if send.is_passive => {
                    let route = rows::endpoint(&link.receiver, link.confidence, "");
                    let route = tree.add_endpoint(Some(row), route, LINK);
                    for handler in &link.receiver.handlers {
                        tree.add(Some(route), rows::body(Section::Definition, handler), LINK);
                    }
                }
                true => self.add_handlers(tree, Some(row), send),
                false => self.add_receiver(tree, Some(row), &link.receiver, link.confidence, LINK),
            }
        }
    }

    /// A registration with its handlers below it, or as one row if they stand together.
    fn add_receiver(
        &mut self,
        tree: &mut Tree<'_>,
        parent: Option<Row>,
        receiver: &Endpoint,
        confidence: Confidence,
        share: f32,
    ) {
        let evidence = rows::endpoint(receiver, confidence, "");
        let is_here = |body: &Body| {
            let around = Body::around(&receiver.code, receiver.line);
            let is_its_class = around
                .symbol()
                .is_some_and(|each| each.definition().kind.is_type())
                && around.contains(body);
            let is_near = body.lines.1.abs_diff(receiver.line) < MAX_MERGED_LINES;
            body.code.path == receiver.code.path
                && (body.spans(receiver.line)
                    || is_near
                        && (is_its_class && receiver.line < body.lines.0
                            || body.definition.is_none()
                                && body.lines.0.abs_diff(receiver.line) < 4))
        };
        let Some(only) = receiver
            .handlers
            .first()
            .filter(|only| receiver.handlers.len() == 1 && is_here(only))
        else {
            let row = tree.add_endpoint(parent, evidence, share);
            return self.add_handlers(tree, Some(row), receiver);
        };
        let row = tree.add_endpoint(
            parent,
            evidence.with_range(only.lines.0.min(receiver.line), only.lines.1),
            share,
        );
        // A write does not make the readers run.
        if receiver.channel.keys != Keys::Table {
            self.enter(row, only.clone());
        }
    }

    fn add_handlers(&mut self, tree: &mut Tree<'_>, parent: Option<Row>, receiver: &Endpoint) {
        for handler in &receiver.handlers {
            let evidence =
                rows::body(Section::Definition, handler).with_confidence(receiver.confidence);
            let row = tree.add(parent, evidence, 0.99);
            self.enter(row, handler.clone());
        }
    }
}

/// Whether a callee is more than an accessor or a small helper.
fn is_substantial(function: &Symbol) -> bool {
    let definition = function.definition();
    let least = if function.facts.language.family() == Language::Python {
        2
    } else {
        3
    };
    let is_long = definition.end_line - definition.position.line >= least;
    is_long && definition.kind != DefinitionKind::Constructor && !function.facts.is_generated
}
