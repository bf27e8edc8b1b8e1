//! Follows calls and links from a start, and lays them out as a tree.

mod calls;
mod down;
mod rows;
mod up;

use context_core::internal::Symbol;
use context_core::{Evidence, Section};

use super::Links;
use super::code::Body;
use super::endpoint::Endpoint;
use rows::Tree;

/// Where a trace begins.
#[derive(Clone)]
pub enum Start {
    /// A function, or all the members of a type.
    Symbol(Symbol),
    /// The endpoints of an event, topic or route, on either side.
    Endpoints(Vec<Endpoint>),
}

/// Which way a trace goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// To what runs after the start.
    Down,
    /// To all that leads to it.
    Up,
    /// Up to the nearest senders and their callers, and no further.
    Senders,
    /// Down to the handlers of some endpoints, and no further.
    Handlers,
    /// From the code that first leads to it, down through it.
    Through,
}

/// A tree of evidence in the order of display.
#[derive(Debug, Default)]
pub struct Trace {
    /// Each row with its depth set, and a weight that is below that of its parent.
    pub rows: Vec<(Evidence, f32)>,
    /// How many of the rows are endpoints.
    pub endpoints: usize,
    /// Some calls were not followed, because the trace had gone far enough.
    pub is_cut: bool,
}

impl Links<'_, '_> {
    /// Traces from each start. Links on the `favoured` channels outweigh the others.
    pub fn trace(&self, starts: &[Start], direction: Direction, favoured: &[String]) -> Trace {
        let mut tree = Tree::new(favoured);
        let mut down = down::Walk::new(self);
        let mut up = up::Walk::new(self, direction == Direction::Up);
        for start in starts {
            match (start, direction) {
                (
                    Start::Symbol(symbol),
                    Direction::Down | Direction::Handlers | Direction::Through,
                ) => down.begin_with(&mut tree, symbol),
                (Start::Symbol(symbol), _) => {
                    let root = tree.add(None, symbol.location(Section::Definition), 1.0);
                    up.enter(root, Body::of(symbol));
                }
                (Start::Endpoints(endpoints), Direction::Down | Direction::Handlers) => {
                    down.begin_at(&mut tree, None, endpoints)
                }
                (Start::Endpoints(endpoints), Direction::Through) => {
                    let sender = up.path_to(&mut tree, endpoints);
                    down.begin_at(&mut tree, sender, endpoints);
                }
                (Start::Endpoints(endpoints), _) => up.begin_at(&mut tree, endpoints),
            }
        }
        let goes_on = direction != Direction::Handlers || matches!(starts, [Start::Symbol(_), ..]);
        let is_cut = goes_on && (down.run(&mut tree) | up.run(&mut tree));
        Trace {
            is_cut,
            ..tree.flatten()
        }
    }

    /// The definitions that an endpoint runs.
    pub fn handlers_of(&self, endpoint: &Endpoint) -> Vec<Symbol> {
        endpoint.handlers.iter().filter_map(Body::symbol).collect()
    }
}
