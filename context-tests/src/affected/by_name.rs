//! Files that are used by a name in a string, where no import or call shows it: data, mocks and
//! commands.

use std::sync::LazyLock;

use context_core::internal::{Language, Role, is_word_character, path};
use context_resolve::module_name;
use regex::Regex;

const COMMAND_FOLDERS: &[&str] = &["command", "commands", "console", "tasks"];
/// Where a framework takes a command's name from: `$signature = 'mail:send {user}'`,
/// `#[AsCommand(name: 'app:purge')]`, `@cli.command("purge")`, `task :purge`.
static DECLARED_COMMAND: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let before = r#"(?:\$signature|\$defaultName|\$name|AsCommand|setName|\.command)\b[ =(]*(?:name[ :=]+)?['"]"#;
    Regex::new(&format!(r"(?:{before}|\btask +:)(\w[\w:-]{{2,}})")).ok()
});
/// A shorter name stands in too many strings.
const MIN_NAME_BYTES: usize = 3;

/// The name by which a changed file is loaded or turned on, without its extension.
pub(super) fn loaded_as(file: &str) -> Option<&str> {
    let is_mock = file.split('/').any(|folder| folder == "__mocks__");
    let is_data = Language::of(file).is_none() && Role::of(file) != Role::Docs;
    let name = module_name(file);
    ((is_mock || is_data) && name.len() >= MIN_NAME_BYTES && !name.starts_with('.')).then_some(name)
}

pub(super) fn may_hold_commands(file: &str) -> bool {
    let mut folders = path::parent(file).split('/');
    Role::of(file) == Role::Source
        && folders.any(|it| COMMAND_FOLDERS.contains(&&*it.to_ascii_lowercase()))
}

/// The names of the commands in a file. Django names one after its module.
pub(super) fn commands<'a>(file: &'a str, text: &'a str) -> Vec<&'a str> {
    let declared = DECLARED_COMMAND
        .iter()
        .flat_map(|it| it.captures_iter(text));
    let declared = declared.filter_map(|found| Some(found.get(1)?.as_str()));
    let is_django =
        path::parent(file).ends_with("management/commands") && !path::name(file).starts_with('_');
    declared
        .chain(is_django.then(|| path::stem(file)))
        .collect()
}

/// Whether a line has a string that is the name, a path that ends in it, or a command line with it.
pub(super) fn is_quoted(line: &str, name: &str) -> bool {
    line.match_indices(name).any(|(at, _)| {
        let (before, after) = (&line[..at], &line[at + name.len()..]);
        let is_in_string = ['"', '\'', '`']
            .iter()
            .any(|quote| before.matches(*quote).count() % 2 == 1);
        let is_word_of_sentence = before
            .strip_suffix(' ')
            .is_some_and(|it| it.ends_with(is_word_character))
            && !name.contains(['_', '-', ':']);
        let starts_sentence =
            after.starts_with(' ') && !name.contains(['_', '-', ':']) && !after.starts_with(" -");
        is_in_string
            && before.ends_with(['"', '\'', '`', '/', ' ', ':'])
            && after.starts_with(['"', '\'', '`', '.', ' '])
            && !is_word_of_sentence
            && !starts_sentence
    })
}
