//! The shape of a question or a report: its title, its pasted code and what kind of file it wants.

use context_core::internal::Role;

use super::terms::identifiers;

/// A first line longer than this is a paragraph, and only its start is the title.
pub(super) const MAX_TITLE_BYTES: usize = 200;
/// A task says what it wants in a few sentences, which all count alike.
pub(super) const MAX_TASK_TITLE_BYTES: usize = 800;

/// Drops `<!-- -->`, in which the templates of bug reports give their instructions.
pub(super) fn without_comments(text: &str) -> String {
    let mut kept = String::new();
    let mut rest = text;
    while let Some((before, inside)) = rest.split_once("<!--")
        && let Some((_, after)) = inside.split_once("-->")
    {
        kept.push_str(before);
        rest = after;
    }
    match (kept + rest).trim() {
        "" => text.to_owned(),
        kept => kept.to_owned(),
    }
}

/// The title and the rest.
pub(super) fn split_title(text: &str, max_bytes: usize) -> (&str, &str) {
    let line = text.lines().next().unwrap_or_default();
    let start = &line[..line.floor_char_boundary(max_bytes)];
    let last_space = start.rfind(' ').filter(|_| start.len() < line.len());
    text.split_at(last_space.unwrap_or(start.len()))
}

/// Drops web addresses, whose words are those of a site and not of the code.
pub(super) fn without_links(line: &str) -> String {
    let words = line.split(' ').filter(|word| !word.contains("://"));
    words.collect::<Vec<_>>().join(" ")
}

/// Whether a line is a frame of a stack trace, in the form of Python, the JVM, .NET or Node.
pub(super) fn is_stack_frame(line: &str) -> bool {
    line.contains("\", line ")
        || (line.starts_with([' ', '\t']) && line.trim_start().starts_with("at "))
}

/// How much the words of a line of a report count. Pasted code is mostly the reporter's own, and a
/// stack trace mostly passes through code that is not at fault.
pub(super) fn emphasis(line: &str) -> f32 {
    let text = line.trim();
    let marks = text.bytes().filter(|byte| b"=(){}[]<>;_/|".contains(byte));
    let is_import = text.starts_with("import ") || text.starts_with("from ");
    if is_stack_frame(line) {
        0.3
    } else if is_import || marks.count() * 12 > text.len() {
        0.6
    } else {
        1.0
    }
}

/// Whether an identifier between these two texts is written as a name from the code would be.
pub(super) fn is_code(before: &str, identifier: &str, after: &str) -> bool {
    let is_mid_sentence = before.len() > 1 && before.ends_with(' ');
    before.ends_with(['`', '.', ':', '>', '@'])
        || after.starts_with(['(', '`'])
        || identifier.contains('_')
        || (is_mid_sentence && identifier.starts_with(char::is_uppercase))
}

/// The roles that a title asks for by name, as "which tests cover" does.
pub(super) fn wanted_roles(title: &str) -> Vec<Role> {
    let lower = title.to_lowercase();
    let words: Vec<&str> = identifiers(&lower).map(|(_, word)| word).collect();
    let role_named_at = |index: usize| {
        let previous = index.checked_sub(1).map(|index| words[index]);
        // "which test" asks for one, and "the test client" does not.
        let is_subject = matches!(previous, Some("which" | "what" | "flaky" | "unit"))
            || matches!(words.get(index + 1), Some(&("for" | "of" | "that")));
        let opens = index < 3 || is_subject;
        match words[index] {
            "tested" => Some(Role::Test),
            "tests" | "specs" if opens => Some(Role::Test),
            "test" | "spec" if is_subject => Some(Role::Test),
            "documented" | "readme" | "changelog" => Some(Role::Docs),
            "docs" | "documentation" if opens => Some(Role::Docs),
            "example" | "examples" | "benchmark" | "benchmarks" if is_subject => {
                Some(Role::Example)
            }
            "configured" | "dockerfile" | "makefile" | "ci" => Some(Role::Data),
            "vendored" => Some(Role::Vendored),
            _ => None,
        }
    };
    (0..words.len()).filter_map(role_named_at).collect()
}
