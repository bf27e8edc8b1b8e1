//! The functions that a body reaches by calls alone, each with what it sends.

use std::collections::VecDeque;

use context_core::Confidence;
use context_core::internal::facts::ExpressionKind;
use context_core::internal::{Language, Role, Symbol};
use foldhash::HashSet;

use crate::Links;
use crate::code::{Body, ExprRef, ParsedFile};
use crate::endpoint::{Endpoint, Link};

/// How many calls may lie between a handler and a send.
const MAX_CALL_DEPTH: usize = 5;
/// How many functions are read for one handler, and for the whole trace.
const MAX_FUNCTIONS_EACH: usize = 80;
const MAX_FUNCTIONS: usize = 800;

/// A function that a body reaches by calls alone.
pub struct Reached {
    /// The functions on the way, from the body's own callee to this one.
    pub path: Vec<(Symbol, Confidence)>,
    pub sends: Vec<(Endpoint, Vec<Link>)>,
}

/// The searches of one trace, which share a limit.
pub struct CallSearch<'w, 'a> {
    links: &'w Links<'w, 'a>,
    functions: usize,
    /// Some calls were not followed.
    pub is_cut: bool,
}

impl<'w, 'a> CallSearch<'w, 'a> {
    pub fn new(links: &'w Links<'w, 'a>) -> Self {
        Self {
            links,
            functions: 0,
            is_cut: false,
        }
    }

    /// The body itself and the functions that it reaches, breadth first.
    pub fn reach(&mut self, body: Body, is_start: bool) -> Vec<Reached> {
        let mut seen = HashSet::from_iter([body.identity()]);
        let mut pending = VecDeque::from([(body, Vec::new())]);
        let mut reached = Vec::new();
        while let Some((body, path)) = pending.pop_front() {
            let is_spent = reached.len() >= MAX_FUNCTIONS_EACH || self.functions >= MAX_FUNCTIONS;
            if is_spent && path.len() > 1 || self.links.should_stop() {
                self.is_cut = true;
                break;
            }
            self.functions += 1;
            let mut sends = self.links.sends_in(&body);
            self.links
                .add_sends_without_rule(&body, path.len() <= 1, &mut sends.endpoints);
            if path.len() < MAX_CALL_DEPTH {
                let exprs = body.exprs().filter(|expr| !sends.calls.contains(&expr.id));
                for callee in exprs.flat_map(|expr| self.callees(&body, &expr)) {
                    let inner = Body::of(&callee.0);
                    if !body.contains(&inner) && seen.insert(inner.identity()) {
                        pending.push_back((inner, [path.clone(), vec![callee]].concat()));
                    }
                }
            }
            // Far from the start, an unknown key or a mere link says nothing of what runs.
            let is_telling = |send: &Endpoint| match send.is_passive {
                true => path.is_empty() && is_start,
                false => path.len() <= 1 || send.is_known(),
            };
            let linked = sends.endpoints.into_iter().filter(is_telling).map(|send| {
                let links = self.links.links_from(&send);
                (send, links)
            });
            let sends = linked.filter(|(send, links)| !links.is_empty() || !send.needs_partner);
            reached.push(Reached {
                sends: sends.collect(),
                path,
            });
        }
        reached
    }

    /// The functions that an expression calls or hands over to be called.
    fn callees(&self, body: &Body, expr: &ExprRef) -> Vec<(Symbol, Confidence)> {
        let is_path = |expr: &ExprRef| {
            matches!(
                expr.kind(),
                ExpressionKind::Name(_) | ExpressionKind::Member { .. }
            )
        };
        let mut named: Vec<_> = match (expr.kind(), body.code.family()) {
            (ExpressionKind::Name(_), Language::Ruby) => vec![expr.clone()],
            (ExpressionKind::Map(entries), Language::TypeScript) => entries
                .iter()
                .map(|(_, value)| expr.at(*value))
                .filter(is_path)
                .collect(),
            (_, Language::Php | Language::Ruby) => Vec::new(),
            _ => expr
                .arguments()
                .iter()
                .map(|each| expr.at(each.value))
                .filter(is_path)
                .collect(),
        };
        named.extend(expr.is_call().then(|| expr.clone()));
        let referents = named
            .iter()
            .flat_map(|each| self.links.resolver.referents(&each.code.path, each.id));
        let runs = |(symbol, confidence): &(Symbol, Confidence)| {
            let is_other_code = Role::of(&symbol.path) == Role::Vendored
                || Role::of(&symbol.path) == Role::Test && !body.code.is_test();
            symbol.definition().kind.is_callable()
                && *confidence > Confidence::NameOnly
                && !is_other_code
                && !ParsedFile::of(symbol).is_minified()
        };
        referents
            .filter(runs)
            .flat_map(|callee| self.links.implementations(callee))
            .collect()
    }
}
