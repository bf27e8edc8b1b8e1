//! The signs that a file matters to a text, and what each is worth.

use std::ops::{Index, IndexMut};

use context_core::internal::{FileType, Role};

/// One sign that a file matters to a text. Its strength is mostly between 0 and 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Signal {
    /// BM25 over the whole file.
    Text,
    /// The same over its best few lines.
    Passage,
    /// Words that are neighbours in the text are neighbours in the file.
    Phrases,
    /// It holds identifiers of the text that few files do.
    RareNames,
    /// It defines names of the text that few files define.
    Definitions,
    /// The names that it defines have words of the text.
    DefinedWords,
    /// Its name has words of the text.
    FileName,
    /// Its name has little but words of the text.
    WholeFileName,
    /// Its folders have words of the text.
    Folder,
    /// It holds words that the caller guessed, and few other files do.
    Terms,
    NamedPath,
    NamedModule,
    StackFrame,
    /// Commits that changed it have subjects like the text.
    Commits,
    /// Positive if its changes are recent, negative if they are many but old.
    Recency,
}

/// Each signal's weight and its name in an explanation. The weights come from a logistic
/// regression on the tuning tasks, rounded; docs/benchmarks.md says which those are.
const SIGNALS: [(Signal, f32, &str); 15] = [
    (Signal::Text, 2.3, "words in the text"),
    (Signal::Passage, 2.5, "best passage"),
    (Signal::Phrases, 1.3, "phrases"),
    (Signal::RareNames, 1.2, "rare names"),
    (Signal::Definitions, 1.2, "defines a name"),
    (Signal::DefinedWords, 0.9, "words in defined names"),
    (Signal::FileName, 1.0, "words in the file name"),
    (Signal::WholeFileName, 0.6, "whole file name"),
    (Signal::Folder, 0.6, "words in folders"),
    (Signal::Terms, 3.0, "guessed terms"),
    (Signal::NamedPath, 3.9, "named by path"),
    (Signal::NamedModule, 1.6, "named as a module"),
    (Signal::StackFrame, 0.4, "in the stack trace"),
    (Signal::Commits, 2.7, "similar commits"),
    (Signal::Recency, 0.8, "age of its changes"),
];

const NAMING: [Signal; 3] = [Signal::NamedPath, Signal::NamedModule, Signal::StackFrame];

/// The strength of every signal for one file.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Signals([f32; SIGNALS.len()]);

impl Signals {
    pub fn total(&self) -> f32 {
        let parts = SIGNALS
            .iter()
            .map(|(signal, weight, _)| self[*signal] * weight);
        parts.sum::<f32>().max(0.0)
    }

    /// The name and strength of each signal that does not rest on the text naming a file.
    pub fn general(&self) -> impl Iterator<Item = (&'static str, f32)> {
        self.named(|signal| !NAMING.contains(signal))
    }

    /// The same of those that do.
    pub fn naming(&self) -> impl Iterator<Item = (&'static str, f32)> {
        self.named(|signal| NAMING.contains(signal))
    }

    fn named(&self, is_wanted: fn(&Signal) -> bool) -> impl Iterator<Item = (&'static str, f32)> {
        let wanted = SIGNALS.iter().filter(move |(signal, ..)| is_wanted(signal));
        wanted.map(|(signal, _, name)| (*name, self[*signal]))
    }

    /// What each signal adds to the total, largest first.
    pub fn explain(&self) -> Vec<String> {
        explained(SIGNALS.map(|(signal, weight, name)| (self[signal] * weight, name)))
    }
}

/// Spells out the noticeable parts of a score, largest first.
pub(super) fn explained(parts: impl IntoIterator<Item = (f32, &'static str)>) -> Vec<String> {
    let mut parts = Vec::from_iter(parts.into_iter().filter(|(part, _)| part.abs() >= 0.05));
    parts.sort_by(|a, b| b.0.total_cmp(&a.0));
    Vec::from_iter(
        parts
            .iter()
            .map(|(part, name)| format!("{name} {part:+.1}")),
    )
}

impl Index<Signal> for Signals {
    type Output = f32;

    fn index(&self, signal: Signal) -> &f32 {
        &self.0[signal as usize]
    }
}

impl IndexMut<Signal> for Signals {
    fn index_mut(&mut self, signal: Signal) -> &mut f32 {
        &mut self.0[signal as usize]
    }
}

/// The share of its score that a file keeps for what it is. `wanted` are the roles asked for.
///
/// These are not the router's weights of roles. Those order exact matches of a name, each of which
/// is right. These scale guesses from shared words, which prose, tests and data hold in plenty, so
/// they are lower, and are tuned together with the signals.
pub(super) fn role_factor(file: &str, role: Role, wanted: &[Role]) -> f32 {
    match role {
        _ if wanted.contains(&role) => 1.3,
        Role::Source if is_program(file) && !is_migration(file) => 1.0,
        Role::Source => 0.7,
        Role::Data | Role::Example => 0.45,
        Role::Test | Role::Docs => 0.35,
        Role::Generated | Role::Vendored => 0.25,
    }
}

/// Whether a file is one dated step of a schema, which has every word of the domain and no logic.
pub(super) fn is_migration(file: &str) -> bool {
    migration_step(file).is_some()
}

/// A migration's folder and its number, as in `db/migrate/12_a.rb`, `migration/V12__a.sql` or
/// `migrations/12_a/up.sql`.
pub(super) fn migration_step(file: &str) -> Option<(&str, u128)> {
    let named = file.find("migrat").or_else(|| file.find("Migrat"));
    // Numbered SQL files are migrations in a folder of any name.
    let start = named.or_else(|| file.rfind('/').filter(|_| file.ends_with(".sql")))?;
    file[start..].match_indices('/').find_map(|(slash, _)| {
        let (folder, rest) = file.split_at(start + slash);
        let name = rest[1..]
            .trim_start_matches("Version")
            .trim_start_matches('V');
        let stamp = name
            .split(|it: char| it.is_alphabetic() || it == '/')
            .next()?;
        let digits: String = stamp.chars().filter(char::is_ascii_digit).collect();
        Some((folder, digits.parse().ok()?))
    })
}

/// Whether source is in a programming language, and so no template, style sheet or declaration.
fn is_program(file: &str) -> bool {
    let is_declaration = file.ends_with(".d.ts") || file.ends_with(".pyi");
    !is_declaration && FileType::of(file).is_some_and(FileType::is_program)
}
