//! Templates whose code stands in single braces, as in Svelte and Astro.

use context_core::internal::facts::{Definition, DefinitionKind, ExpressionKind};
use context_core::internal::is_word_character;

use super::markup::{Scanner, Span, Token};
use super::snippets::{self, Snippets};
use crate::lower::{Context, Lowered, Lowerer};

/// Attributes such as `use:tooltip`, whose second part is a name in the script.
const NAMING_DIRECTIVES: [&str; 5] = ["use", "transition", "in", "out", "animate"];

/// The same if they have no value: `bind:open` means `bind:open={open}`.
const SHORTHAND_DIRECTIVES: [&str; 3] = ["bind", "class", "style"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    /// Blocks such as `{#each}` give it structure.
    Svelte,
    /// Its expressions hold JSX.
    Astro,
}

/// Lowers the markup from an offset to the end of the file, with the scripts in it.
pub fn lower(l: &mut Lowerer<'_>, start: usize, dialect: Dialect) -> Option<()> {
    let (text, outer) = (l.text, l.context);
    let grammar = snippets::grammar(dialect == Dialect::Astro);
    let mut template = Template {
        code: Snippets::new(l, &grammar)?,
        open: Vec::new(),
    };
    let mut offset = start;
    while let Some(next) = text[offset..].find(['<', '{', ':']) {
        offset += next;
        let rest = Span {
            text: &text[offset..],
            start: offset,
        };
        offset += 1;
        template.code.l.context.in_function = true;
        if let Some(comment) = rest.after("<!--") {
            offset = comment.split("-->").1.start;
        } else if let Some(inside) = rest.after("{") {
            let text = &inside.text[..braced_length(inside.text)];
            template.braces(Span { text, ..inside });
            offset += text.len();
        } else if let Some(name) = rest.after(":") {
            template.directive(&text[..rest.start], name);
        } else if matches!(leading_name(&text[offset..]), "script" | "style") {
            let mut scanner = Scanner::new(text, rest.start);
            if let Some(Token::Open(tag)) = scanner.next()
                && matches!(tag.name.text, "script" | "style")
                && !tag.is_self_closing
            {
                template.code.l.context.in_function = false;
                super::raw_element(template.code.l, &tag, &mut scanner)?;
                offset = scanner.offset();
            }
        } else if text[offset..].starts_with(char::is_uppercase) {
            template.component(rest.after("<")?);
        }
    }
    l.context = outer;
    Some(())
}

struct Template<'t, 'a> {
    code: Snippets<'t, 'a>,
    /// What surrounds each block that is open.
    open: Vec<Context>,
}

impl Template<'_, '_> {
    fn name(&mut self, at: Span<'_>) -> Lowered {
        let length = at.text.find(|next| !is_word_character(next) && next != '.');
        let text = &at.text[..length.unwrap_or(at.text.len())];
        self.code.expression(Span { text, ..at })
    }

    fn component(&mut self, at: Span<'_>) {
        if let Some(callee) = self.name(at) {
            self.code.l.call(callee, Vec::new());
        }
    }

    fn directive(&mut self, before: &str, name: Span<'_>) {
        let rest = before.trim_end_matches(|last: char| last.is_ascii_lowercase());
        let kind = &before[rest.len()..];
        let has_value = name.text[leading_name(name.text).len()..].starts_with(['=', '-']);
        let is_naming =
            NAMING_DIRECTIVES.contains(&kind) || SHORTHAND_DIRECTIVES.contains(&kind) && !has_value;
        if is_naming && rest.ends_with(char::is_whitespace) {
            self.name(name);
        }
    }

    fn braces(&mut self, code: Span<'_>) {
        let is_tag = code.text.starts_with(['#', ':', '@', '/'])
            && code.text[1..].starts_with(|next: char| next.is_ascii_lowercase());
        if !is_tag {
            self.code.expression(code.after("...").unwrap_or(code));
            return;
        }
        let keyword = &code.text[..1 + leading_name(&code.text[1..]).len()];
        let rest = code.after(keyword).unwrap_or(code);
        if keyword.starts_with('#') {
            self.open.push(self.code.l.context);
        }
        match keyword {
            "#each" => self.each(rest),
            "#await" => {
                let (promise, result) = rest.split(" then ");
                let value = self.code.expression(promise);
                self.code.bind(result, value);
            }
            "#snippet" => self.snippet(rest),
            ":then" | ":catch" => self.code.bind(rest, None),
            ":else" => drop(self.code.expression(rest.split("if").1)),
            "@const" => {
                let (pattern, value) = rest.split("=");
                let value = self.code.expression(value);
                self.code.bind(pattern, value);
            }
            _ if keyword.starts_with('/') => {
                if let Some(around) = self.open.pop() {
                    self.code.leave(around, code.start);
                }
            }
            _ => drop(self.code.expression(rest)),
        }
    }

    /// `items as item, index (key)`
    fn each(&mut self, header: Span<'_>) {
        let (items, rest) = header.split(" as ");
        let (patterns, key) = rest.split(" (");
        let position = self.code.l.position(items.start);
        let items = self.code.expression(items);
        let element = items.map(|all| self.code.l.push_at(position, ExpressionKind::Element(all)));
        self.code.bind(patterns, element);
        let text = key.text.strip_suffix(')').unwrap_or(key.text);
        self.code.expression(Span { text, ..key });
    }

    /// `name(parameters)`
    fn snippet(&mut self, header: Span<'_>) {
        let (name, parameters) = header.split("(");
        let l = &mut self.code.l;
        let id = l.intern(name.text.trim());
        let offset = name.end() - name.text.trim_start().len();
        let definition = Definition {
            signature: format!("snippet {}", name.text.trim()),
            ..l.bare_definition(id, offset, DefinitionKind::Function)
        };
        l.add_definition(definition, offset);
        let text = parameters.text.strip_suffix(')').unwrap_or(parameters.text);
        self.code.bind(Span { text, ..parameters }, None);
    }
}

fn leading_name(text: &str) -> &str {
    &text[..text.len() - text.trim_start_matches(is_word_character).len()]
}

/// The length of the text up to the brace that closes one before it.
fn braced_length(text: &str) -> usize {
    /// A quote that is not closed this soon, on its line, is an apostrophe in the text of JSX.
    const MAX_STRING_BYTES: usize = 500;
    let bytes = text.as_bytes();
    let (mut depth, mut index) = (0, 0);
    while let Some(&byte) = bytes.get(index) {
        match byte {
            b'{' => depth += 1,
            b'}' if depth == 0 => return index,
            b'}' => depth -= 1,
            b'"' | b'\'' if index == 0 || !bytes[index - 1].is_ascii_alphanumeric() => {
                let line = bytes[index + 1..].iter().take(MAX_STRING_BYTES);
                let mut line = line.take_while(|next| **next != b'\n');
                index += line
                    .position(|next| *next == byte)
                    .map_or(0, |length| length + 1);
            }
            _ => {}
        }
        index += 1;
    }
    text.len()
}
