//! A session's whole log, for the rare calls that look back over all of it.

use std::collections::HashSet;

use super::{Action, Answer, Event, Ledger, Ran};

/// Every event of a session.
#[derive(Debug)]
pub struct History {
    events: Vec<Event>,
}

impl History {
    pub(super) fn new(events: Vec<Event>) -> Self {
        Self { events }
    }

    /// The log, oldest first.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// The results, each with its number, oldest first.
    pub fn answers(&self) -> impl DoubleEndedIterator<Item = (u64, &Answer)> {
        self.events.iter().filter_map(|event| match &event.action {
            Action::Answered(answer) => Some((event.number, answer)),
            _ => None,
        })
    }

    /// The latest run of each command, newest first.
    pub fn latest_runs(&self) -> Vec<&Ran> {
        let mut commands = HashSet::new();
        let runs = (self.events.iter().rev()).filter_map(|event| match &event.action {
            Action::Ran(ran) => Some(ran),
            _ => None,
        });
        runs.filter(|ran| commands.insert(&ran.command)).collect()
    }

    /// The events behind the counters, or those that concern one file.
    pub fn ledger(&self, path: Option<&str>) -> Ledger {
        Ledger::of(&self.events, path)
    }
}
