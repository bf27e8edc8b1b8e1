//! The lines that a line stands under, which say what block it belongs to.

use super::Held;
use crate::text::line::Line;
use crate::text::signal::Signal;

const MAX_DEPTH: usize = 12;
/// A paragraph of up to this many lines may be one record, which its first line names.
const MAX_RECORD_LINES: u64 = 40;

/// The latest line at each depth of indentation, and the first since a blank one.
#[derive(Debug, Default)]
pub(super) struct Outline {
    levels: Vec<(usize, Held)>,
    depth: usize,
    opening: Option<Held>,
    is_after_blank: bool,
}

impl Outline {
    /// The lines that give a line its meaning, outermost first.
    pub(super) fn context(
        &self,
        line: &Line<'_>,
        signal: Signal,
    ) -> impl Iterator<Item = &Held> + Clone {
        let open = &self.levels[..self.depth];
        let is_record = line.wrapped || line.text.starts_with(|c: char| !c.is_alphabetic());
        let is_bare_alarm = line.indent == 0 && signal >= Signal::Warning && !is_record;
        let previous = open.last().map(|(_, held)| held);
        let previous = previous.filter(|held| is_bare_alarm && held.number + 1 == line.number);
        self.block(line).chain(previous)
    }

    /// The lines that open the blocks around a line, outermost first.
    pub(super) fn block(&self, line: &Line<'_>) -> impl Iterator<Item = &Held> + Clone {
        let above = self.levels[..self.depth]
            .iter()
            .take_while(|(indent, _)| *indent < line.indent);
        let above = above.map(|(_, held)| held);
        let opening = self
            .opening
            .iter()
            .filter(|held| !self.is_after_blank && line.number <= held.number + MAX_RECORD_LINES);
        opening.chain(above)
    }

    pub(super) fn end_paragraph(&mut self) {
        self.is_after_blank = true;
    }

    pub(super) fn enter(&mut self, line: &Line<'_>) {
        if std::mem::take(&mut self.is_after_blank) || self.levels.is_empty() {
            // Only a field, as in `Name: web`, opens a record.
            let key = line
                .text
                .split_once([':', '='])
                .map(|(key, _)| key.trim_end());
            let is_field = key.is_some_and(|key| {
                key.bytes()
                    .all(|it| it.is_ascii_alphabetic() || b" _-".contains(&it))
            });
            self.opening = is_field.then(|| Held {
                number: line.number,
                text: line.full.to_owned(),
            });
        }
        let open = self.levels[..self.depth].iter();
        let depth = open.take_while(|(indent, _)| *indent < line.indent).count();
        let depth = depth.min(MAX_DEPTH);
        if depth == self.levels.len() {
            self.levels.push(Default::default());
        }
        self.levels[depth].0 = line.indent;
        self.levels[depth].1.replace(line);
        self.depth = depth + 1;
    }
}
