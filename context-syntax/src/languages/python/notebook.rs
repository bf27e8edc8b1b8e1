//! Jupyter notebooks: each line of a code cell, on the line of the JSON that holds it.

use context_core::internal::Language;
use jsonc_parser::ast::{Object, StringLit, Value};

use crate::lower::Lowerer;

pub fn file(l: &mut Lowerer<'_>) -> Option<()> {
    let parsed = jsonc_parser::parse_to_ast(l.text, &Default::default(), &Default::default());
    let Ok(Some(Value::Object(notebook))) = parsed.map(|parsed| parsed.value) else {
        l.give_up();
        return Some(());
    };
    let mut lines = vec![String::new(); l.position(l.text.len()).line as usize];
    let mut unparsed = Vec::new();
    for cell in code_cells(&notebook) {
        for piece in source(cell) {
            let number = l.position(piece.range.start).line;
            let (line, code) = (&mut lines[number as usize - 1], piece.value.trim_end());
            // Several lines of code on one of the file have no places of their own.
            if !line.is_empty() || code.contains('\n') {
                unparsed.push((number, number));
            } else {
                *line = without_magic(code);
            }
        }
    }
    let text = lines.join("\n");
    let mut python = Lowerer::new(Language::Python, &text, l.interrupt);
    super::file(&mut python)?;
    let mut facts = python.finish();
    facts.has_errors |= !unparsed.is_empty();
    facts.unparsed_lines.append(&mut unparsed);
    facts.unparsed_lines.sort_unstable();
    facts.unparsed_lines.dedup();
    l.facts = facts;
    Some(())
}

/// The cells that hold Python. A notebook that names no language is taken for Python's.
fn code_cells<'o, 'a>(notebook: &'o Object<'a>) -> impl Iterator<Item = &'o Object<'a>> {
    let metadata = notebook.get_object("metadata");
    let language = metadata.and_then(|all| all.get_object("language_info")?.get_string("name"));
    let is_python = language.is_none_or(|name| name.value == "python");
    let cells = notebook.get_array("cells").filter(|_| is_python);
    let cells = cells.into_iter().flat_map(|cells| &cells.elements);
    cells.filter_map(Value::as_object).filter(|cell| {
        let is_foreign = source(cell).first().is_some_and(|first| {
            first.value.starts_with("%%")
                && !["%%time", "%%capture"]
                    .iter()
                    .any(|it| first.value.starts_with(it))
        });
        cell.get_string("cell_type")
            .is_some_and(|kind| kind.value == "code")
            && !is_foreign
    })
}

fn source<'o, 'a>(cell: &'o Object<'a>) -> Vec<&'o StringLit<'a>> {
    match cell.get("source").map(|source| &source.value) {
        Some(Value::Array(lines)) => lines
            .elements
            .iter()
            .filter_map(Value::as_string_lit)
            .collect(),
        Some(Value::StringLit(whole)) => vec![whole],
        _ => Vec::new(),
    }
}

/// A line with a command of the notebook's own, such as `%load_ext` or `!ls`, as an empty statement.
fn without_magic(line: &str) -> String {
    let code = line.trim_start();
    let is_magic = code.starts_with(['%', '!']) && !code[1..].starts_with([' ', '=']);
    if is_magic {
        format!("{}pass", &line[..line.len() - code.len()])
    } else {
        line.to_owned()
    }
}
