//! Ruling out, from one line's look, that it defines a name. This spares parsing most of the files
//! that only use the name.

use std::ops::Range;

use context_core::internal::{Language, LightLanguage, is_word_character};

/// How much of a line on either side of a name is looked at, which bounds the cost of long lines.
const MAX_LINE: usize = 2000;

/// Whether the name of a definition can stand on this line. It is cheap, and false only if the
/// line's look rules that out.
pub fn may_define(language: Language, line: &str, name: &str) -> bool {
    !name.chars().all(is_word_character)
        || is_unreadable(line)
        || line.match_indices(name).any(|(index, _)| {
            let (before, after) = (&line[..index], &line[index + name.len()..]);
            !before.ends_with(is_word_character)
                && !after.starts_with(is_word_character)
                && may_define_at(language, line, index..index + name.len())
        })
}

fn is_unreadable(line: &str) -> bool {
    line.len() > MAX_LINE || line.trim_end().contains('\r')
}

/// The same for one whole word of the line, given by its place.
pub fn may_define_at(language: Language, line: &str, word: Range<usize>) -> bool {
    let (before, after) = (&line[..word.start], &line[word.end..]);
    match language {
        _ if is_unreadable(line) => true,
        Language::Python => python(before.trim(), after.trim_end()),
        Language::Notebook => true,
        // Rows of data can fill megabytes.
        Language::Light(LightLanguage::Sql) => {
            let start = line.trim_start();
            !start.starts_with('(') && !start.starts_with("INSERT") && !start.starts_with("insert")
        }
        Language::Php => php(before.trim(), after.trim()),
        _ => general(language, before.trim(), after.trim()),
    }
}

fn last_word(text: &str) -> &str {
    &text[text.trim_end_matches(is_word_character).len()..]
}

fn starts_with_assignment(text: &str) -> bool {
    text.starts_with('=') && !text.starts_with("==") && !text.starts_with("=>")
}

fn python(before: &str, after: &str) -> bool {
    if matches!(last_word(before), "def" | "class" | "type") {
        return true;
    }
    // A keyword argument on a line of its own.
    if after.starts_with('=') && !after.starts_with("= ") && after.ends_with(',') {
        return false;
    }
    let is_target_list = |character| is_word_character(character) || " \t,.*".contains(character);
    let targets = before.rsplit([';', '=']).next().unwrap_or(before);
    let targets = targets.trim_start_matches([' ', '(', '[']);
    let is_attribute_of_other = targets
        .strip_suffix('.')
        .is_some_and(|object| !matches!(last_word(object), "self" | "cls"));
    let starts_target = targets.is_empty() || targets.ends_with([',', '.', '*']);
    if is_attribute_of_other || !starts_target || !targets.chars().all(is_target_list) {
        return false;
    }
    let after = after.trim_start();
    match after.chars().next() {
        Some(':') => after.len() > 1 && !before.contains([',', '=']),
        Some(',' | ')' | ']') => {
            let rest = after.trim_start_matches(is_target_list);
            starts_with_assignment(rest.trim_start_matches([')', ']', ' ']))
        }
        _ => starts_with_assignment(after),
    }
}

fn php(before: &str, after: &str) -> bool {
    let keyword = last_word(before.trim_end_matches(['&', ' ']));
    let declares = [
        "function",
        "class",
        "interface",
        "trait",
        "enum",
        "case",
        "const",
    ];
    declares
        .iter()
        .any(|word| word.eq_ignore_ascii_case(keyword))
        || before.ends_with('$')
        || before.starts_with("namespace")
        || before.contains("@method")
        || before.ends_with("define('")
        || before.ends_with("define(\"")
        || starts_with_assignment(after) && (before.ends_with("$this->") || !before.ends_with('>'))
}

fn general(language: Language, before: &str, after: &str) -> bool {
    let is_script = language.family() == Language::TypeScript;
    let first_word = before
        .split(|character| !is_word_character(character))
        .next();
    if before.starts_with("//") || last_word(before) == "new" && language != Language::CSharp {
        return false;
    }
    if first_word == Some("import") && !before.contains(';') && language.family() != Language::C {
        return false;
    }
    let is_member = before.ends_with('.') && !before.ends_with("..");
    match language {
        _ if !is_member => true,
        _ if is_script => {
            starts_with_assignment(after) || after.starts_with("/*") || before.contains("namespace")
        }
        // An embedded type is a field.
        Language::Go => {
            !before.contains([' ', '\t', '(']) && !after.starts_with(['(', '.', ',', '{'])
        }
        Language::Rust | Language::C | Language::Cpp => false,
        Language::Java => first_word == Some("package"),
        Language::Ruby => before.contains("def"),
        _ => true,
    }
}
