//! Test runners: which one a file belongs to, and its command lines.
//!
//! Every program and flag is fixed here. A repository supplies only paths and names, and none of
//! those can be taken for a flag.

mod cargo;
mod detect;
mod files;
mod javascript;
mod python;

use context_core::internal::path;
use context_core::{TestCommand, Tier};

pub(super) use detect::Suites;

/// The tests that one runner runs from one folder.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Suite {
    folder: String,
    /// The program and its first arguments.
    start: Vec<String>,
    style: Style,
}

/// How a runner is told what to run.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Style {
    /// Paths of files or folders, as pytest, Vitest, Pest and RSpec take.
    Paths,
    /// Paths of files only.
    Files,
    /// Paths of files, while only `npm test` knows them all.
    FilesOrScript,
    /// Paths of files in this folder, for a runner that would take up another's tests beside it.
    FilesUnder(String),
    /// A flag and then paths of files, or else paths of folders.
    FilesAfter(&'static str),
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
    },
    Gradle {
        module: String,
    },
    DotNet {
        project: String,
    },
}

impl Suite {
    /// Takes in another suite if one run serves both. Maven tests what a module depends on too, so
    /// a run for each would repeat those.
    pub fn absorb(&mut self, other: &Self) -> bool {
        match (&mut self.style, &other.style) {
            (Style::Maven { modules }, Style::Maven { modules: more })
                if self.folder == other.folder =>
            {
                modules.extend_from_slice(more);
                true
            }
            _ => false,
        }
    }

    /// The commands that run just these test files.
    pub fn run_files(&self, files: &[&str]) -> Vec<TestCommand> {
        let files: Vec<&str> = files
            .iter()
            .map(|file| relative(file, &self.folder))
            .collect();
        let classes: Vec<&str> = files.iter().map(|file| path::stem(file)).collect();
        let arguments: Vec<String> = match &self.style {
            Style::Paths | Style::Files | Style::FilesOrScript | Style::FilesUnder(_) => {
                files.iter().map(|file| operand(file)).collect()
            }
            Style::FilesAfter(flag) => [flag.to_string()]
                .into_iter()
                .chain(files.iter().map(|f| operand(f)))
                .collect(),
            Style::Modules => files.iter().map(|file| dotted(file)).collect(),
            Style::ClassFilter => {
                vec![format!("--filter=/\\b({})\\b/", classes.join("|"))]
            }
            Style::Go => distinct(files.iter().map(|file| match path::parent(file) {
                "" => ".".to_owned(),
                package => format!("./{package}"),
            })),
            Style::Cargo { targets, .. } => {
                let runs = targets.runs(&files).into_iter();
                return runs.map(|run| self.command(Tier::Targeted, run)).collect();
            }
            Style::Maven { modules } => {
                let tests = format!("-Dtest={}", classes.join(","));
                let lenient = "-Dsurefire.failIfNoSpecifiedTests=false".to_owned();
                [maven_modules(modules), vec![tests, lenient]].concat()
            }
            Style::Gradle { module } => {
                let filters = classes.iter().map(|class| format!("--tests={class}"));
                [gradle_task(module)].into_iter().chain(filters).collect()
            }
            Style::DotNet { project } => {
                let filters: Vec<String> = classes
                    .iter()
                    .map(|class| format!("FullyQualifiedName~{class}"))
                    .collect();
                vec![operand(project), "--filter".to_owned(), filters.join("|")]
            }
        };
        vec![self.command(Tier::Targeted, arguments)]
    }

    /// The command for the packages in these folders, or with none for the whole suite.
    pub fn run_packages(&self, folders: &[&str]) -> TestCommand {
        let is_inside =
            |folder: &&str| *folder != self.folder && path::is_within(folder, &self.folder);
        let folders = if folders.iter().all(is_inside) {
            folders
        } else {
            &[]
        };
        let folders = folders.iter().map(|folder| relative(folder, &self.folder));
        let arguments = match &self.style {
            Style::Paths | Style::FilesAfter(_) => folders.map(operand).collect(),
            Style::Maven { modules } => maven_modules(modules),
            Style::Gradle { module } => vec![gradle_task(module)],
            _ => self.whole(),
        };
        self.command(Tier::Packages, arguments)
    }

    /// The command for the whole suite and, where a runner can, for the rest of its build too.
    pub fn run_everything(&self) -> TestCommand {
        match &self.style {
            Style::Cargo {
                workspace: Some(folder),
                ..
            } => {
                let root = Self {
                    folder: folder.clone(),
                    ..self.clone()
                };
                root.command(Tier::Everything, vec!["--workspace".to_owned()])
            }
            _ => self.command(Tier::Everything, self.whole()),
        }
    }

    fn whole(&self) -> Vec<String> {
        match &self.style {
            Style::FilesUnder(folder) => vec![format!("./{}", relative(folder, &self.folder))],
            Style::Go => vec!["./...".to_owned()],
            Style::Gradle { .. } => vec!["test".to_owned()],
            Style::DotNet { project } => vec![operand(project)],
            _ => Vec::new(),
        }
    }

    fn command(&self, tier: Tier, arguments: Vec<String>) -> TestCommand {
        let start = match self.style {
            Style::FilesOrScript if tier > Tier::Targeted => vec!["npm".into(), "test".into()],
            _ => self.start.clone(),
        };
        let arguments = start
            .into_iter()
            .chain(arguments.iter().map(|one| native(one)));
        TestCommand::new(tier, native(&self.folder), arguments.collect())
    }
}

fn relative<'a>(file: &'a str, folder: &str) -> &'a str {
    file.strip_prefix(folder)
        .unwrap_or(file)
        .trim_start_matches('/')
}

/// A path that no runner takes for a flag, or for a file of further arguments.
fn operand(file: &str) -> String {
    match file.starts_with(['-', '@']) {
        true => format!("./{file}"),
        false => file.to_owned(),
    }
}

/// A name as it is on disk, if that is text.
fn native(name: &str) -> String {
    String::from_utf8(path::decode(name).into_owned()).unwrap_or_else(|_| name.to_owned())
}

fn dotted(file: &str) -> String {
    operand(&file.trim_end_matches(".py").replace('/', "."))
}

fn distinct(items: impl Iterator<Item = String>) -> Vec<String> {
    std::collections::BTreeSet::from_iter(items)
        .into_iter()
        .collect()
}

fn maven_modules(modules: &[String]) -> Vec<String> {
    match modules.iter().any(String::is_empty) {
        true => Vec::new(),
        false => vec![
            "-pl".to_owned(),
            operand(&modules.join(",")),
            "-am".to_owned(),
        ],
    }
}

fn gradle_task(module: &str) -> String {
    match module {
        "" => ":test".to_owned(),
        _ => format!(":{}:test", module.replace('/', ":")),
    }
}
