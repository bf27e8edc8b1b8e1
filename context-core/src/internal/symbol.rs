//! Symbols, and the names by which people ask for them.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::facts::{Definition, DefinitionId, FileFacts};
use super::{Language, composed, is_word_character, pascal, path};
use crate::{Evidence, Section};

/// One definition in one file.
#[derive(Clone)]
pub struct Symbol {
    /// The file.
    pub path: Arc<str>,
    /// The file's facts.
    pub facts: Arc<FileFacts>,
    /// The definition among them.
    pub id: DefinitionId,
}

impl Symbol {
    /// What the parser found.
    pub fn definition(&self) -> &Definition {
        &self.facts[self.id]
    }

    /// The plain name.
    pub fn name(&self) -> &str {
        &self.facts[self.definition().name]
    }

    /// The name by which other files know a default export that has none: its file's, as `SongList`
    /// for `song-list.vue` or `SongList/index.tsx`.
    pub fn name_from_file(&self) -> Option<String> {
        let is_unnamed = self.name() == "default"
            && self.definition().parent.is_none()
            && self.facts.language.family() == Language::TypeScript;
        is_unnamed.then(|| component_name(&self.path))
    }

    /// The name after those of its owners, such as `UserService::updateEmail`.
    pub fn qualified_name(&self) -> String {
        self.facts.qualified_name(self.id)
    }

    /// Another definition of the same file.
    pub fn sibling(&self, id: DefinitionId) -> Self {
        Self { id, ..self.clone() }
    }

    /// The symbol's location and name, without its signature.
    pub fn location(&self, section: Section) -> Evidence {
        let definition = self.definition();
        Evidence::new(section, self.path.clone())
            .with_line(definition.position.line)
            .with_range(definition.start_line, definition.end_line)
            .with_symbol((self.name_from_file()).unwrap_or_else(|| self.qualified_name()))
    }

    /// The symbol's location, name and signature.
    pub fn evidence(&self, section: Section) -> Evidence {
        self.location(section)
            .with_text(&self.definition().signature)
    }
}

impl PartialEq for Symbol {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id && self.path == other.path
    }
}

impl Eq for Symbol {}

impl Hash for Symbol {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.path, self.id).hash(state);
    }
}

impl fmt::Debug for Symbol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}:{} {}",
            self.path,
            self.definition().position.line,
            self.qualified_name()
        )
    }
}

/// The name of the component that a file would hold.
pub fn component_name(file: &str) -> String {
    let stem = match path::stem(file) {
        "index" => path::name(path::parent(file)),
        stem => stem,
    };
    pascal(&composed(stem))
}

/// A symbol's name as someone wrote it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SymbolName {
    /// Owners, modules or namespaces, outermost first.
    pub qualifiers: Vec<String>,
    /// The last part.
    pub name: String,
}

impl SymbolName {
    /// Reads `A::b`, `A.b`, `A->b`, `A#b`, `App\A::$b`, `(*A).b`, `A<T>::b(x)` and the like.
    /// Gives `None` for text that is no name.
    pub fn parse(text: &str) -> Option<Self> {
        let text = composed(text);
        let text = text.trim().trim_matches('`');
        let text = match text.strip_prefix("(*") {
            Some(rest) => rest.replacen(')', "", 1),
            None => text.to_owned(),
        };
        // Laravel writes `Controller@action`, where an address would start in lower case.
        let is_action = text.starts_with(char::is_uppercase);
        let text = text.replacen('@', ".", usize::from(is_action));
        let plain = without_brackets(&text.replace("->", "."))?;
        let mut parts = Vec::new();
        for part in plain
            .split(['.', ':', '#', '\\'])
            .filter(|part| !part.is_empty())
        {
            let part = part.trim_start_matches(['$', '@']);
            let word = part.trim_start_matches('~').trim_end_matches(['?', '!']);
            let is_identifier = word.starts_with(|first: char| !first.is_numeric())
                && word
                    .chars()
                    .all(|character| is_word_character(character) || character == '$');
            if !is_identifier {
                return None;
            }
            parts.push(part.to_owned());
        }
        let name = parts.pop()?;
        parts.retain(|part| part != "prototype");
        Some(Self {
            qualifiers: parts,
            name,
        })
    }

    /// Whether the text reads as a source file's name, such as `user.py`, more than as a symbol.
    pub fn looks_like_file(&self) -> bool {
        !self.qualifiers.is_empty() && Language::of(&format!("a.{}", self.name)).is_some()
    }
}

impl fmt::Display for SymbolName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.qualifiers
            .iter()
            .try_for_each(|qualifier| write!(f, "{qualifier}."))?;
        f.write_str(&self.name)
    }
}

/// Drops argument lists and type arguments. Gives `None` if the brackets do not balance.
fn without_brackets(text: &str) -> Option<String> {
    let mut depth = 0_usize;
    let mut plain = String::new();
    for character in text.chars() {
        match character {
            '(' | '<' => depth += 1,
            ')' | '>' => depth = depth.checked_sub(1)?,
            _ if depth == 0 => plain.push(character),
            _ => {}
        }
    }
    (depth == 0).then_some(plain)
}
