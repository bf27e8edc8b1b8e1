//! What a matching line does, judged from its text, since matches are ranked before any is parsed.

use context_core::internal::{Language, contains_word, is_word_character};

const COMMENTS: [&str; 4] = ["//", "/*", "* ", "# "];
const IMPORTS: [&str; 7] = [
    "import ", "from ", "use ", "pub use ", "using ", "#include", "} from ",
];
const CONSTRUCTORS: [&str; 4] = [
    "constructor(",
    "__construct(",
    "def __init__(",
    "def initialize(",
];
const MODIFIERS: [&str; 11] = [
    "private",
    "protected",
    "public",
    "internal",
    "pub",
    "readonly",
    "final",
    "lateinit",
    "override",
    "val",
    "var",
];
/// Words that make two words a statement or a header, and not a type with a name.
const KEYWORDS: [&str; 20] = [
    "return",
    "throw",
    "raise",
    "new",
    "await",
    "yield",
    "case",
    "class",
    "interface",
    "enum",
    "struct",
    "trait",
    "module",
    "object",
    "extends",
    "implements",
    "include",
    "except",
    "rescue",
    "export",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::routes) enum LineKind {
    /// It seems to define the name that is searched for.
    Definition,
    Use,
    Comment,
    /// A constructor's header, a typed parameter or field, or the copying of one to the other.
    Declaration,
    Import,
}

impl LineKind {
    pub(in crate::routes) fn of(
        language: Option<Language>,
        line: &str,
        name: Option<&str>,
    ) -> Self {
        let Some(language) = language else {
            return Self::Use;
        };
        let line = line.trim();
        let defines =
            |name| contains_word(line, name) && context_syntax::may_define(language, line, name);
        if COMMENTS.iter().any(|start| line.starts_with(start)) {
            Self::Comment
        } else if IMPORTS.iter().any(|start| line.starts_with(start)) {
            Self::Import
        } else if CONSTRUCTORS.iter().any(|header| line.contains(header))
            || is_typed_name(line)
            || is_copy_to_field(line)
        {
            Self::Declaration
        } else if name.is_some_and(defines) {
            Self::Definition
        } else {
            Self::Use
        }
    }

    /// A use in a test weighs half of one in source, so it comes before a declaration there.
    pub(super) fn weight(self) -> f32 {
        match self {
            Self::Definition => 1.2,
            Self::Use => 1.0,
            Self::Comment => 0.75,
            Self::Declaration => 0.45,
            Self::Import => 0.3,
        }
    }
}

/// `private users: Users,`, `Users $users,` or `users *app.Users`, with no value.
fn is_typed_name(line: &str) -> bool {
    let mut words = (line.trim_end_matches([',', ';']).split_whitespace())
        .skip_while(|word| word.starts_with('@') || MODIFIERS.contains(word));
    let (Some(first), Some(second), None) = (words.next(), words.next(), words.next()) else {
        return false;
    };
    let is_name = |word: &str| {
        let name = word
            .trim_start_matches(['$', '*', '&', '#'])
            .trim_end_matches([':', '?', '!']);
        !name.is_empty() && name.chars().all(is_word_character)
    };
    let is_type = |word: &str| {
        let last = word
            .rsplit(['.', '\\', ':', '*', '&', '?'])
            .find(|it| !it.is_empty());
        // In `limit: MAX` and `state: State.Open` the capitals are those of a value.
        let is_member = word.starts_with(char::is_uppercase) && word.contains('.');
        word.chars()
            .all(|it| is_word_character(it) || ".\\:*&?<>[]".contains(it))
            && !is_member
            && last.is_some_and(|it| {
                it.starts_with(char::is_uppercase) && it.contains(char::is_lowercase)
            })
    };
    !KEYWORDS.contains(&first)
        && ((is_name(first) && is_type(second)) || (is_type(first) && is_name(second)))
}

/// `this.users = users;`, `$this->users = $users;` or `@users = users`.
fn is_copy_to_field(line: &str) -> bool {
    line.split_once(" = ").is_some_and(|(field, value)| {
        let owners = ["this.", "self.", "$this->", "@", "_"];
        let field = owners.iter().find_map(|owner| field.strip_prefix(owner));
        let value = value.trim_start_matches('$').trim_end_matches(';');
        field.is_some_and(|field| field.trim_start_matches('_') == value)
    })
}
