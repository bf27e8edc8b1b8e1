//! Test runners: which one a file belongs to, and its command lines.
//!
//! Every program and flag is fixed here. A repository supplies only paths and names, and none of
//! those can be taken for a flag.

mod cargo;
mod cargo_features;
mod detect;
mod dotnet;
mod files;
mod go;
mod javascript;
mod jvm;
mod php;
mod python;
mod ruby;

use std::collections::BTreeSet;

use context_core::internal::path;
use context_core::{TestCommand, Tier};

pub(super) use detect::Suites;

/// The tests that one runner runs from one folder, with one configuration.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Suite {
    folder: String,
    /// The program and its first arguments.
    start: Vec<String>,
    style: Style,
    whole: Whole,
    /// Why its commands may not run the tests that they are meant to.
    caveat: Option<String>,
}

/// How a runner is told which tests to run.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Style {
    /// Paths of files or folders, as pytest and Vitest take.
    Paths,
    /// Regular expressions of files or folders, as Playwright takes.
    Patterns,
    /// Paths of files only.
    Files,
    /// One file a run.
    EachFile,
    /// Paths after a flag, or patterns of folders.
    Jest,
    /// Paths after `--test`, which newer releases take for globs.
    Node,
    /// Dotted modules, as Django takes.
    Modules,
    /// A pattern of class names, for a PHPUnit that takes only one path.
    ClassFilter,
    Go,
    /// A crate in the suite's folder, which may be part of a workspace.
    Cargo {
        workspace: Option<String>,
        targets: cargo::Targets,
    },
    /// Some modules of the build in the suite's folder.
    Maven {
        modules: Vec<String>,
        plugin: jvm::MavenPlugin,
    },
    Gradle(jvm::GradleTask),
    DotNet(dotnet::Filter),
}

/// How all of a suite is run.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Whole {
    /// The runner finds the tests.
    Found,
    /// By another command, such as the script that lists the tests.
    Command(Vec<String>),
    /// The runner would not find these tests, so each is named.
    Listed,
    /// The project's settings leave these tests out of a whole run.
    LeftOut,
}

impl Suite {
    fn new(folder: &str, start: &[&str], style: Style) -> Self {
        Self {
            folder: folder.to_owned(),
            start: owned(start),
            style,
            whole: Whole::Found,
            caveat: None,
        }
    }

    fn with_whole(self, whole: Whole) -> Self {
        Self { whole, ..self }
    }

    fn with_caveat(self, caveat: impl Into<String>) -> Self {
        let caveat = Some(caveat.into());
        Self { caveat, ..self }
    }

    /// The suite without what only a whole run needs, so that files which differ in that share a run.
    pub fn for_named_files(self) -> Self {
        self.with_whole(Whole::Found)
    }

    /// Whether the wider tiers have no command for it.
    pub fn is_left_out(&self) -> bool {
        self.whole == Whole::LeftOut
    }

    /// Takes in another suite if one run serves both. Maven tests what a module depends on too, so
    /// a run for each would repeat those.
    pub fn absorb(&mut self, other: &Self) -> bool {
        let is_alike = (&self.folder, &self.start) == (&other.folder, &other.start)
            && (&self.whole, &other.whole) == (&Whole::Found, &Whole::Found);
        match (&mut self.style, &other.style) {
            (Style::Maven { modules, .. }, Style::Maven { modules: more, .. }) if is_alike => {
                modules.extend_from_slice(more);
                true
            }
            _ => false,
        }
    }

    /// The commands that run just these test files.
    pub fn run_files(&self, tier: Tier, files: &[&str]) -> Vec<TestCommand> {
        let files = Vec::from_iter(files.iter().map(|file| relative(file, &self.folder)));
        let classes = Vec::from_iter(files.iter().map(|file| path::stem(file)));
        let each = |write: fn(&str) -> String| Vec::from_iter(files.iter().map(|it| write(it)));
        let runs = match &self.style {
            Style::Paths | Style::Files => vec![each(operand)],
            Style::Patterns => vec![each(pattern)],
            Style::EachFile => files.iter().map(|file| vec![operand(file)]).collect(),
            Style::Jest => vec![[owned(&["--runTestsByPath"]), each(operand)].concat()],
            Style::Node => javascript::node_runs(&files),
            Style::Modules => vec![each(dotted)],
            Style::ClassFilter => vec![vec![format!("--filter=/\\b({})\\b/", classes.join("|"))]],
            Style::Go => vec![Vec::from_iter(BTreeSet::from_iter(each(go::package)))],
            Style::Cargo { targets, .. } => targets.runs(&files),
            Style::Maven { modules, plugin } => {
                vec![[jvm::maven_modules(modules), plugin.filter(&classes)].concat()]
            }
            Style::Gradle(task) => vec![task.run(&files)],
            Style::DotNet(filter) => vec![filter.arguments(&classes)],
        };
        let command = |run| self.command(tier, &self.folder, [self.start.clone(), run].concat());
        runs.into_iter().map(command).collect()
    }

    /// The commands for the packages in these folders, or with none for the whole suite, whose
    /// tests there are `files`.
    pub fn run_packages(&self, folders: &[&str], files: &[&str]) -> Vec<TestCommand> {
        let is_inside =
            |folder: &&str| *folder != self.folder && path::is_within(folder, &self.folder);
        let are_inside = folders.iter().all(is_inside);
        let folders = (folders.iter().filter(|_| are_inside)).map(|it| relative(it, &self.folder));
        let arguments = match &self.style {
            Style::Paths => folders.map(operand).collect(),
            Style::Patterns | Style::Jest => folders.map(pattern).collect(),
            Style::Maven { modules, .. } => jvm::maven_modules(modules),
            Style::Gradle(task) => task.run(&[]),
            _ => self.arguments_for_all(),
        };
        self.run_whole(Tier::Packages, &self.folder, arguments, files)
    }

    /// The commands for the whole suite and, where a runner can, for the rest of its build too.
    pub fn run_everything(&self, files: &[&str]) -> Vec<TestCommand> {
        let (folder, arguments) = match &self.style {
            Style::Cargo {
                workspace: Some(folder),
                ..
            } => (folder, owned(&["--workspace"])),
            _ => (&self.folder, self.arguments_for_all()),
        };
        self.run_whole(Tier::Everything, folder, arguments, files)
    }

    fn arguments_for_all(&self) -> Vec<String> {
        match &self.style {
            Style::Go => owned(&["./..."]),
            Style::Gradle(task) => vec![task.name.clone()],
            Style::Node => owned(&["--test"]),
            _ => Vec::new(),
        }
    }

    fn run_whole(
        &self,
        tier: Tier,
        folder: &str,
        arguments: Vec<String>,
        files: &[&str],
    ) -> Vec<TestCommand> {
        match &self.whole {
            Whole::Found => {
                vec![self.command(tier, folder, [self.start.clone(), arguments].concat())]
            }
            // A caveat is about the suite's own start.
            Whole::Command(words) => vec![TestCommand::new(tier, native(folder), words.clone())],
            Whole::Listed => self.run_files(tier, files),
            Whole::LeftOut => Vec::new(),
        }
    }

    fn command(&self, tier: Tier, folder: &str, words: Vec<String>) -> TestCommand {
        let words = words.iter().map(|word| native(word)).collect();
        TestCommand::new(tier, native(folder), words).with_caveat(self.caveat.clone())
    }
}

fn owned(words: &[&str]) -> Vec<String> {
    words.iter().map(|word| (*word).to_owned()).collect()
}

fn relative<'a>(file: &'a str, folder: &str) -> &'a str {
    file.strip_prefix(folder)
        .unwrap_or(file)
        .trim_start_matches('/')
}

/// A path that no runner takes for a flag, or for a file of further arguments.
fn operand(file: &str) -> String {
    if file.starts_with(['-', '@']) {
        format!("./{file}")
    } else {
        file.to_owned()
    }
}

/// A regular expression that matches a path. A dot matches itself too, and reads better bare.
fn pattern(file: &str) -> String {
    let mut pattern = String::new();
    for character in file.chars() {
        if r"\^$*+?()[]{}|".contains(character) || (pattern.is_empty() && character == '-') {
            pattern.push('\\');
        }
        pattern.push(character);
    }
    pattern
}

/// Whether a repository's word is a plain name or path, which can stand in a command.
fn is_plain(word: &str) -> bool {
    let is_allowed = |character: char| character.is_alphanumeric() || "@/._-:".contains(character);
    !word.is_empty() && !word.starts_with('-') && word.chars().all(is_allowed)
}

/// A name as it is on disk, if that is text.
fn native(name: &str) -> String {
    String::from_utf8(path::decode(name).into_owned()).unwrap_or_else(|_| name.to_owned())
}

fn dotted(file: &str) -> String {
    operand(&file.trim_end_matches(".py").replace('/', "."))
}
