//! The tables and keys of TOML.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{BadLine, Lines, Part, Parts};

pub fn parts(text: &str) -> Parts {
    let lines = Lines::of(text);
    let table = DeTable::parse(text)
        .map_err(|error| BadLine(lines.at(error.span().unwrap_or_default().start)))?;
    let mut parts = Vec::new();
    add(&mut parts, &lines, &DeValue::Table(table.into_inner()), 0);
    Ok(parts)
}

/// The parser limits how deep values nest.
fn add(parts: &mut Vec<Part>, lines: &Lines, value: &DeValue<'_>, depth: usize) {
    let mut entries: Vec<(String, usize, &Spanned<DeValue<'_>>)> = match value {
        DeValue::Table(table) => (table.iter())
            .map(|(key, value)| (key.get_ref().to_string(), key.span().start, value))
            .collect(),
        DeValue::Array(items) => (items.iter().enumerate())
            .filter(|(_, item)| item.get_ref().is_table())
            .map(|(index, item)| (index.to_string(), item.span().start, item))
            .collect(),
        _ => Vec::new(),
    };
    entries.sort_by_key(|(_, start, _)| *start);
    for (name, start, value) in entries {
        let index = parts.len();
        parts.push(Part {
            name,
            depth,
            start_line: lines.at(start),
            end_line: lines.at(value.span().end.max(start)),
        });
        add(parts, lines, value.get_ref(), depth + 1);
        // The span of a table is only its header.
        let own = &parts[index..];
        let start_line = own.iter().map(|part| part.start_line).min();
        let end_line = own.iter().map(|part| part.end_line).max();
        parts[index].start_line = start_line.unwrap_or_default();
        parts[index].end_line = end_line.unwrap_or_default();
    }
}
