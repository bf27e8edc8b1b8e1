//! The light tier: definitions from a small table a language, and every other name as a use.

mod tables;

use context_core::internal::facts::{DefinitionId, DefinitionKind, ExpressionKind};
use context_core::internal::{Language, clip, composed, is_word_character};

use crate::lower::{Lowered, Lowerer};
use crate::tree::Node;
pub use tables::table;

/// How many definitions back an earlier assignment to a variable is sought.
const RECENT: usize = 256;

const HEADER_WIDTH: usize = 200;

/// All that is known of a light language.
#[derive(Clone, Copy)]
pub struct Table {
    pub grammar: fn() -> tree_sitter::Language,
    /// The kinds of node that are names.
    pub names: &'static [&'static str],
    /// The kinds of node inside which variables are local, beside named functions.
    pub blocks: &'static [&'static str],
    /// What a node defines.
    pub defined: for<'n> fn(Node<'n>) -> Option<Defined<'n>>,
}

/// What a node defines. A function in a type becomes a method, and a variable there a field.
pub struct Defined<'n> {
    kind: DefinitionKind,
    /// With dots in it, the part before the last is the owner.
    name: Node<'n>,
    /// The owner, if it is written apart from the name.
    owner: &'n str,
}

fn own_table(l: &Lowerer<'_>) -> Option<Table> {
    match l.facts.language {
        Language::Light(language) => table(language),
        _ => None,
    }
}

pub fn file(l: &mut Lowerer<'_>) -> Option<()> {
    l.file((own_table(l)?.grammar)(), lower)
}

fn lower(l: &mut Lowerer<'_>, node: Node<'_>) -> Lowered {
    let table = own_table(l)?;
    if table.names.contains(&node.kind()) {
        return name(l, node);
    }
    let inside = |l: &mut Lowerer<'_>| node.children().for_each(|child| l.visit(child));
    if table.blocks.contains(&node.kind()) && !l.context.in_function {
        return l.function(node, None, inside);
    }
    let Some(id) = (table.defined)(node).and_then(|defined| define(l, node, &defined)) else {
        return l.visit_children(node);
    };
    let kind = l.facts[id].kind;
    if kind.is_callable() || is_value(kind) {
        l.function(node, Some(id), inside)
    } else {
        l.members(node, Some(id), inside)
    }
}

fn is_value(kind: DefinitionKind) -> bool {
    use DefinitionKind::{Constant, Field, Variable};
    matches!(kind, Constant | Field | Variable)
}

fn is_name(text: &str) -> bool {
    text.starts_with(|first: char| is_word_character(first) && !first.is_numeric())
        && text
            .chars()
            .all(|next| is_word_character(next) || "-?!$".contains(next))
}

fn define(l: &mut Lowerer<'_>, node: Node<'_>, defined: &Defined<'_>) -> Option<DefinitionId> {
    let is_quote = |character| matches!(character, '"' | '`' | '[' | ']');
    let written = defined.name.text().trim_end_matches(is_quote);
    let mut parts = written.rsplit(['.', ':']).filter(|part| !part.is_empty());
    let text = parts.next()?.trim_start_matches(is_quote);
    let owner = parts.next().unwrap_or(defined.owner).trim_matches(is_quote);
    let kind = match defined.kind {
        DefinitionKind::Function if l.in_type() => DefinitionKind::Method,
        DefinitionKind::Variable if l.in_type() => DefinitionKind::Field,
        kind => kind,
    };
    if !is_name(text) || is_value(kind) && l.context.in_function {
        return None;
    }
    let (name, scope) = (l.intern(&composed(text)), l.context.scope);
    let mut recent = l.facts.definitions.iter().rev().take(RECENT);
    if kind == DefinitionKind::Variable
        && owner.is_empty()
        && recent.any(|it| (it.name, it.scope, it.kind) == (name, scope, kind))
    {
        return None;
    }
    let offset = defined.name.start() + written.len() - text.len();
    let id = l.define_as(node, (name, offset), kind, node.first());
    l.facts[id].signature = header(l, node, defined.name);
    l.facts[id].owner = is_name(owner).then(|| l.implied_name(defined.name, owner));
    Some(id)
}

/// A definition on one line: from the start of its name's line to its body or the line's end.
fn header(l: &Lowerer<'_>, node: Node<'_>, name: Node<'_>) -> String {
    let column = l.position(name.start()).column as usize;
    let line_start = name.start() - column;
    // The type of a field may stand before its node, but so may another definition.
    let shares_line =
        column > HEADER_WIDTH || l.text[line_start..name.start()].contains(['(', '{', ',', ';']);
    let start = if shares_line {
        line_start.max(node.start())
    } else {
        line_start
    };
    let is_body = |part: Node<'_>| {
        part.role() == "body" || matches!(part.kind(), "column_definitions" | "do_block")
    };
    let body = node.find(|part| is_body(part) && part.start() > name.start());
    let end = if body.exists() {
        body.start()
    } else {
        node.end()
    };
    let text = l.text.get(start..end).unwrap_or_default();
    let text = &text[..text.floor_char_boundary(4 * HEADER_WIDTH)];
    let mut depth = 0;
    let ends = |(index, character): &(usize, char)| {
        depth += i32::from(*character == '(') - i32::from(*character == ')');
        depth <= 0 && matches!(character, '{' | '\n') && start + index >= name.end()
    };
    let length = text
        .char_indices()
        .find(ends)
        .map_or(text.len(), |(index, _)| index);
    let line = Vec::from_iter(text[..length].split_whitespace()).join(" ");
    let line = line
        .replace("( ", "(")
        .replace(", )", ")")
        .replace(" )", ")");
    clip(
        line.trim_end_matches([' ', ':', ';', ',', '=']),
        0,
        HEADER_WIDTH,
    )
    .into_owned()
}

/// Records a name. The text around it tells whether it is a member, and whether it is called.
fn name(l: &mut Lowerer<'_>, node: Node<'_>) -> Lowered {
    let is_path = node.text().starts_with(char::is_uppercase);
    let mut offset = node.start();
    for part in node.text().split(|character| character == '.' && is_path) {
        name_at(l, part, offset);
        offset += part.len() + 1;
    }
    None
}

fn name_at(l: &mut Lowerer<'_>, written: &str, start: usize) {
    let text = written.trim_matches(['"', '`']);
    let position = l.position(start + written.find(text).unwrap_or(0));
    let is_definition = l
        .context
        .parent
        .is_some_and(|id| l.facts[id].position == position);
    if is_definition || !is_name(text) {
        return;
    }
    let name = l.intern(&composed(text));
    let (before, after) = (&l.text[..start], &l.text[start + written.len()..]);
    let kind = match before.strip_suffix(['.', ':']) {
        Some(before) => {
            let before = before.trim_end_matches(['?', '!', ':']);
            let receiver = &before[before.trim_end_matches(is_word_character).len()..];
            // The receiver has an expression of its own, so here it is only text.
            let object = match receiver {
                "" => ExpressionKind::Unknown,
                _ => ExpressionKind::Literal(l.intern(receiver)),
            };
            let object = l.push_at(position, object);
            ExpressionKind::Member { object, name }
        }
        None => ExpressionKind::Name(name),
    };
    let id = l.push_at(position, kind);
    if after.starts_with('(') {
        l.call(id, Vec::new());
    }
}
