//! The keys of JSON, which may have comments.

use jsonc_parser::ast::Value;
use jsonc_parser::common::Ranged;

use super::{BadLine, Lines, Part, Parts};

pub fn parts(text: &str) -> Parts {
    let lines = Lines::of(text);
    let parsed = jsonc_parser::parse_to_ast(text, &Default::default(), &Default::default());
    let parsed = parsed.map_err(|error| BadLine(lines.at(error.range().start)))?;
    let mut parts = Vec::new();
    if let Some(value) = &parsed.value {
        add(&mut parts, &lines, value, 0);
    }
    Ok(parts)
}

/// The parser limits how deep values nest.
fn add(parts: &mut Vec<Part>, lines: &Lines, value: &Value<'_>, depth: usize) {
    let entries: Vec<(String, usize, &Value<'_>)> = match value {
        Value::Object(object) => (object.properties.iter())
            .map(|entry| (entry.name.as_str().to_owned(), entry.start(), &entry.value))
            .collect(),
        Value::Array(array) => (array.elements.iter().enumerate())
            .filter(|(_, item)| item.as_object().is_some())
            .map(|(index, item)| (index.to_string(), item.start(), item))
            .collect(),
        _ => Vec::new(),
    };
    for (name, start, value) in entries {
        parts.push(Part {
            name,
            depth,
            start_line: lines.at(start),
            end_line: lines.at(value.end()),
        });
        add(parts, lines, value, depth + 1);
    }
}
