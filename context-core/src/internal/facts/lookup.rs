//! Look-ups by name and by line. Each builds its index on first use, so the facts must be complete.

use std::collections::BinaryHeap;
use std::hash::BuildHasher;
use std::ops::RangeInclusive;
use std::sync::OnceLock;

use foldhash::fast::FixedState;

use super::{
    Bodies, DefinitionId, DefinitionKind, Digests, ExpressionId, FileFacts, NameId, ScopeId,
};

/// The indexes of one [`FileFacts`]. They follow from its tables, so they are not stored or compared.
#[derive(Clone, Debug, Default)]
pub struct Lookups {
    names_by_hash: OnceLock<Vec<(u32, NameId)>>,
    /// Each line at which the enclosing definition may change, and that definition.
    enclosing: OnceLock<Vec<(u32, Option<DefinitionId>)>>,
    definitions_by_line: OnceLock<Vec<(u32, DefinitionId)>>,
    expressions_by_line: OnceLock<Vec<(u32, ExpressionId)>>,
    pub(super) bodies: OnceLock<Bodies>,
    pub(super) digests: OnceLock<Digests>,
}

impl PartialEq for Lookups {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl FileFacts {
    /// The index of a name, if the file has it.
    pub fn name_id(&self, name: &str) -> Option<NameId> {
        let hash = |name: &str| FixedState::default().hash_one(name) as u32;
        let by_hash = self.lookups.names_by_hash.get_or_init(|| {
            let ids = (0..self.names.len() as u32).map(NameId);
            sorted(ids.map(|id| (hash(&self[id]), id)))
        });
        let wanted = hash(name);
        let first = by_hash.partition_point(|(own, _)| *own < wanted);
        let alike = by_hash[first..]
            .iter()
            .take_while(|(own, _)| *own == wanted);
        alike.map(|(_, id)| *id).find(|id| self[*id] == *name)
    }

    /// The definition worth reading for a line: the innermost function, or else whatever holds it.
    pub fn enclosing(&self, line: u32) -> Option<DefinitionId> {
        let changes = (self.lookups.enclosing).get_or_init(|| self.changes_of_enclosing());
        let after = changes.partition_point(|(start, _)| *start <= line);
        changes[..after].last()?.1
    }

    /// The definitions whose names stand on some lines, in the order of their table.
    pub fn definitions_on(&self, lines: RangeInclusive<u32>) -> Vec<DefinitionId> {
        let all = self.each_definition();
        let by_line = || sorted(all.map(|(id, own)| (own.position.line, id)));
        on_lines(self.lookups.definitions_by_line.get_or_init(by_line), lines)
    }

    /// The expressions on some lines, in the order of their table.
    pub fn expressions_on(&self, lines: RangeInclusive<u32>) -> Vec<ExpressionId> {
        let all = self.each_expression();
        if *lines.start() <= 1 && *lines.end() >= self[ScopeId::FILE].end_line {
            return all.map(|(id, _)| id).collect();
        }
        let by_line = || sorted(all.map(|(id, own)| (own.position.line, id)));
        on_lines(self.lookups.expressions_by_line.get_or_init(by_line), lines)
    }

    fn changes_of_enclosing(&self) -> Vec<(u32, Option<DefinitionId>)> {
        let holders =
            (self.each_definition()).filter(|(_, own)| own.kind != DefinitionKind::Namespace);
        let edges = holders.flat_map(|(id, own)| {
            [
                (own.start_line, Some(id)),
                (own.end_line.saturating_add(1), None),
            ]
        });
        let mut open = BinaryHeap::new();
        let mut changes = Vec::new();
        for (line, starting) in sorted(edges) {
            open.extend(starting.map(|id| (self[id].kind.is_callable(), id)));
            while open.peek().is_some_and(|(_, id)| self[*id].end_line < line) {
                open.pop();
            }
            changes.push((line, open.peek().map(|(_, id)| *id)));
        }
        changes
    }
}

fn sorted<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut items: Vec<T> = items.collect();
    items.sort_unstable();
    items
}

fn on_lines<Id: Copy + Ord>(by_line: &[(u32, Id)], lines: RangeInclusive<u32>) -> Vec<Id> {
    let first = by_line.partition_point(|(line, _)| line < lines.start());
    let within = (by_line[first..].iter()).take_while(|(line, _)| lines.contains(line));
    sorted(within.map(|(_, id)| *id))
}
