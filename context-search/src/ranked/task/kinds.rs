//! What part a file plays in a change.

use context_core::Snapshot;
use context_core::internal::{FileType, Role, path};
use foldhash::{HashMap, HashSet};

use crate::ranked::signals::is_migration;

/// How a base language is spelled in a path, the likeliest first.
const BASE_LOCALES: [&str; 6] = ["en", "en-US", "en_US", "en-us", "en-GB", "en_GB"];
const SEPARATORS: [char; 4] = ['/', '.', '_', '-'];
const STYLE_EXTENSIONS: [&str; 5] = ["css", "less", "sass", "scss", "styl"];

/// What part a file plays in a change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Code in a programming language.
    Program,
    /// A template, a schema or other source that is no program.
    Template,
    /// A style sheet.
    Style,
    /// The strings of the base language.
    Strings,
    /// Settings and other data.
    Settings,
    /// What a task changes only if it asks to: tests, docs, translations, old migrations and
    /// whatever a tool wrote.
    Aside,
}

/// Tells the kinds of one repository's files.
pub(super) struct Kinds<'a> {
    strings: HashSet<&'a str>,
    translations: HashSet<&'a str>,
}

impl<'a> Kinds<'a> {
    /// A translation is a file whose path differs from that of some base strings only in its locale.
    pub fn new(snapshot: &'a Snapshot) -> Self {
        // By what precedes the locale: what follows it, and the base file.
        let mut bases: HashMap<&str, Vec<(&str, &str)>> = HashMap::default();
        for locale in BASE_LOCALES {
            for file in snapshot.paths() {
                if let Some((before, after)) = around_locale(file, locale) {
                    let known = bases.entry(before).or_default();
                    if known.iter().all(|(other, _)| *other != after) {
                        known.push((after, file));
                    }
                }
            }
        }
        let mut kinds = Self {
            strings: HashSet::default(),
            translations: HashSet::default(),
        };
        for file in snapshot.paths() {
            let in_path =
                starts_of_words(file).filter_map(|at| Some((at, bases.get(&file[..at])?)));
            for (start, (after, base)) in
                in_path.flat_map(|(at, all)| all.iter().map(move |it| (at, it)))
            {
                if file == *base {
                    kinds
                        .strings
                        .extend((Role::of(file) == Role::Data).then_some(file));
                } else if file[start..].strip_suffix(after).is_some_and(is_locale) {
                    kinds.translations.insert(file);
                    kinds.strings.insert(base);
                }
            }
            // A resource bundle has its base strings in the file with no locale.
            if let Some(base) = bundle_of(file).and_then(|base| snapshot.file(&base)) {
                kinds.strings.insert(&base.path);
                kinds.translations.insert(file);
            }
        }
        kinds
    }

    pub fn of(&self, file: &str, role: Role) -> Kind {
        let is_program = || FileType::of(file).is_some_and(FileType::is_program);
        match role {
            _ if role > Role::Data || is_migration(file) => Kind::Aside,
            _ if self.strings.contains(file) => Kind::Strings,
            _ if self.translations.contains(file) => Kind::Aside,
            Role::Data => Kind::Settings,
            _ if STYLE_EXTENSIONS.contains(&path::extension(file)) => Kind::Style,
            _ if is_program() => Kind::Program,
            _ => Kind::Template,
        }
    }
}

/// Whether a file's path names the locale that strings are first written in.
pub fn is_in_base_locale(file: &str) -> bool {
    (BASE_LOCALES.iter()).any(|locale| around_locale(file, locale).is_some())
}

fn starts_of_words(file: &str) -> impl Iterator<Item = usize> {
    let after_separators = file.match_indices(SEPARATORS).map(|(at, _)| at + 1);
    std::iter::once(0).chain(after_separators)
}

/// The path before and after a locale that names a folder or ends a file's stem.
fn around_locale<'a>(file: &'a str, locale: &str) -> Option<(&'a str, &'a str)> {
    starts_of_words(file).find_map(|start| {
        let after = file[start..].strip_prefix(locale)?;
        after
            .starts_with(['/', '.'])
            .then_some((&file[..start], after))
    })
}

/// Whether text is like `de`, `fil`, `pt_BR` or `zh-Hant`.
fn is_locale(text: &str) -> bool {
    let language = text.split(['-', '_', '@']).next().unwrap_or_default();
    (2..=3).contains(&language.len())
        && language.bytes().all(|byte| byte.is_ascii_lowercase())
        && !text.contains(['/', '.'])
}

/// `messages.properties` for `messages_de.properties`, and `Texts.resx` for `Texts.de.resx`.
fn bundle_of(file: &str) -> Option<String> {
    let extension = path::extension(file);
    let separator = match extension {
        "properties" => '_',
        "resx" => '.',
        _ => return None,
    };
    let stem = file.strip_suffix(extension)?.strip_suffix('.')?;
    let mut cuts = stem.match_indices(separator).map(|(at, _)| at);
    let cut = cuts.find(|at| is_locale(&stem[at + 1..]))?;
    Some(format!("{}.{extension}", &stem[..cut]))
}
