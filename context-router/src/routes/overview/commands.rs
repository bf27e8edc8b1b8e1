//! The commands that build, test, check and start a project. Its own come before a tool's usual ones.

use context_core::internal::{clip, path, shell_quote};
use context_core::{Confidence, Evidence, Section, TestCommand};
use context_graph::internal::formats::json::strings;
use context_graph::internal::{Ecosystem, nearest_manifest};
use context_tests::Commands;

use super::Subject;

const WIDTH: usize = 100;
const SCRIPT_WIDTH: usize = 60;
const MAX_FOLDERS: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Job {
    Build,
    Test,
    Lint,
    Types,
    Format,
    Start,
}

/// The usual names of a script or a target, the likeliest of each job first.
const NAMES: [(Job, &[&str]); 6] = [
    (Job::Build, &["build", "compile"]),
    (Job::Test, &["test", "tests", "test:unit", "test-unit"]),
    (Job::Lint, &["lint", "check", "sniffer", "cs"]),
    (
        Job::Types,
        &["typecheck", "type-check", "check-types", "phpstan"],
    ),
    (Job::Format, &["format", "fmt"]),
    (Job::Start, &["dev", "start", "serve", "run"]),
];

/// The files that list targets, each with its program and the indentation of a target.
const TASK_FILES: [(&str, &str, &str); 6] = [
    ("Makefile", "make", ""),
    ("GNUmakefile", "make", ""),
    ("justfile", "just", ""),
    ("Justfile", "just", ""),
    ("Taskfile.yml", "task", "  "),
    ("Taskfile.yaml", "task", "  "),
];

const LOCK_FILES: [(&str, &str); 4] = [
    ("pnpm-lock.yaml", "pnpm"),
    ("yarn.lock", "yarn"),
    ("bun.lock", "bun"),
    ("bun.lockb", "bun"),
];

/// A file, a text that it must hold, and the command that it then implies. The first for a job counts.
const USUAL: [(&str, &str, Job, &str); 19] = [
    ("Cargo.toml", "", Job::Build, "cargo build"),
    ("Cargo.toml", "", Job::Lint, "cargo clippy"),
    ("go.mod", "", Job::Build, "go build ./..."),
    (".golangci.yml", "", Job::Lint, "golangci-lint run"),
    (".golangci.yaml", "", Job::Lint, "golangci-lint run"),
    ("go.mod", "", Job::Lint, "go vet ./..."),
    ("gradlew", "", Job::Build, "./gradlew build"),
    ("mvnw", "", Job::Build, "./mvnw package"),
    ("pom.xml", "", Job::Build, "mvn package"),
    (
        "CMakeLists.txt",
        "project(",
        Job::Build,
        "cmake -B build && cmake --build build",
    ),
    ("ruff.toml", "", Job::Lint, "ruff check"),
    ("pyproject.toml", "[tool.ruff", Job::Lint, "ruff check"),
    (".flake8", "", Job::Lint, "flake8"),
    (".rubocop.yml", "", Job::Lint, "bundle exec rubocop"),
    ("phpcs.xml", "", Job::Lint, "vendor/bin/phpcs"),
    ("phpcs.xml.dist", "", Job::Lint, "vendor/bin/phpcs"),
    ("phpstan.neon", "", Job::Types, "vendor/bin/phpstan"),
    ("phpstan.neon.dist", "", Job::Types, "vendor/bin/phpstan"),
    (
        ".pre-commit-config.yaml",
        "",
        Job::Lint,
        "pre-commit run --all-files",
    ),
];

type Row = (Job, Evidence);

pub(super) fn rows(subject: &Subject<'_>) -> Vec<Evidence> {
    let suites = Commands::everything(subject.cx, subject.components);
    let mut rows = Vec::new();
    for folder in folders(subject) {
        let home = Home { subject, folder };
        let scripts = home.scripts("package.json");
        let mut own = [
            home.scripts("composer.json"),
            home.targets(),
            home.script_files(),
        ]
        .concat();
        if own.iter().chain(&scripts).all(|(job, _)| *job != Job::Test) {
            own.extend(suites.iter().filter_map(|suite| home.suite(suite)).take(1));
        }
        // The usual commands are for other languages than those that npm's scripts look after.
        for (job, row) in home.usual() {
            if own.iter().all(|(other, _)| *other != job) {
                own.push((job, row));
            }
        }
        rows.extend(scripts.into_iter().chain(own));
    }
    rows.sort_by_key(|(job, _)| *job > Job::Lint);
    rows.into_iter().map(|(_, row)| row).collect()
}

/// The subject's folder, and the shallowest package of each ecosystem that is not declared there.
fn folders<'a>(subject: &Subject<'a>) -> Vec<&'a str> {
    let (mut folders, mut ecosystems) = (vec![subject.folder], Vec::new());
    for manifest in subject.manifests() {
        let (ecosystem, folder) = (Ecosystem::of_manifest(manifest), path::parent(manifest));
        if !ecosystems.contains(&ecosystem)
            && !folders.contains(&folder)
            && folders.len() < MAX_FOLDERS
        {
            folders.push(folder);
        }
        ecosystems.push(ecosystem);
    }
    folders
}

/// A folder in which commands are run.
struct Home<'a> {
    subject: &'a Subject<'a>,
    folder: &'a str,
}

impl Home<'_> {
    fn file(&self, name: &str) -> Option<String> {
        path::join(self.folder, name).filter(|file| self.subject.cx.snapshot.contains(file))
    }

    /// A command as it is typed in the root.
    fn in_root(&self, command: &str) -> String {
        match self.folder {
            "" => command.to_owned(),
            folder => format!("(cd {} && {command})", shell_quote(&format!("./{folder}"))),
        }
    }

    /// For each job, the row of the first name that `find` knows.
    fn by_name(find: impl Fn(&str) -> Option<Evidence>) -> Vec<Row> {
        let first =
            |(job, names): &(Job, &[&str])| Some((*job, names.iter().find_map(|name| find(name))?));
        NAMES.iter().filter_map(first).collect()
    }

    fn scripts(&self, manifest: &str) -> Vec<Row> {
        let Some((json, file)) = self
            .file(manifest)
            .and_then(|file| Some((self.subject.reader.json(&file)?, file)))
        else {
            return Vec::new();
        };
        let program = if manifest == "composer.json" {
            "composer"
        } else {
            self.package_manager(&file)
        };
        Self::by_name(|name| {
            let script = strings(json["scripts"].get(name)?).join("; ");
            let row = self
                .subject
                .row_at_key(Section::Command, &file, &["scripts", name]);
            let row = row.with_text(self.in_root(&format!("{program} run {name}")));
            // npm writes this script into every new package.
            (!script.contains("no test specified"))
                .then(|| row.with_remark(clip(&script, 0, SCRIPT_WIDTH)))
        })
    }

    fn package_manager(&self, manifest: &str) -> &'static str {
        let (snapshot, reader) = (&self.subject.cx.snapshot, &self.subject.reader);
        let in_folder = |folder| {
            let json = reader
                .json(&path::join(folder, "package.json")?)
                .unwrap_or_default();
            let declared = json["packageManager"].as_str().unwrap_or_default();
            let has =
                |name: &str| path::join(folder, name).is_some_and(|file| snapshot.contains(&file));
            let found = LOCK_FILES
                .iter()
                .find(|(lock, program)| declared.starts_with(program) || has(lock));
            found
                .map(|(_, program)| *program)
                .or(has("package-lock.json").then_some("npm"))
        };
        path::ancestors(manifest)
            .find_map(in_folder)
            .unwrap_or("npm")
    }

    fn targets(&self) -> Vec<Row> {
        let mut rows = Vec::new();
        for (name, program, indent) in TASK_FILES {
            let Some((text, file)) = self
                .file(name)
                .and_then(|file| Some((self.subject.reader.text(&file)?, file)))
            else {
                continue;
            };
            rows.extend(Self::by_name(|target| {
                let start = format!("{indent}{target}:");
                let is_target = |line: &str| {
                    line.strip_prefix(&start)
                        .is_some_and(|rest| rest.is_empty() || rest.starts_with([' ', '\t']))
                };
                let line = text.lines().position(is_target)? as u32 + 1;
                let command = self.in_root(&format!("{program} {target}"));
                Some(
                    Evidence::new(Section::Command, file.as_str())
                        .with_line(line)
                        .with_text(command),
                )
            }));
        }
        rows
    }

    fn script_files(&self) -> Vec<Row> {
        Self::by_name(|name| {
            let spellings = [
                format!("scripts/{name}"),
                format!("scripts/{name}.sh"),
                format!("script/{name}"),
            ];
            let (file, script) = spellings
                .iter()
                .find_map(|script| Some((self.file(script)?, script)))?;
            Some(Evidence::new(Section::Command, file).with_text(self.in_root(script)))
        })
    }

    fn suite(&self, suite: &TestCommand) -> Option<Row> {
        // A folder may have the manifests of several tools, and a wrapper says which one is run.
        let wrapper = suite
            .arguments()
            .first()
            .and_then(|program| self.file(program));
        let manifest = nearest_manifest(&self.subject.cx.snapshot, &format!("{}/-", self.folder));
        let place = wrapper
            .or(manifest.map(str::to_owned))
            .unwrap_or_else(|| super::shown(self.folder));
        let command = suite.to_string();
        let row =
            Evidence::new(Section::Command, place).with_remark(suite.caveat().unwrap_or_default());
        let is_own = suite.folder() == self.folder && command.len() <= WIDTH;
        is_own.then(|| {
            (
                Job::Test,
                row.with_text(command).with_confidence(Confidence::Inferred),
            )
        })
    }

    fn usual(&self) -> Vec<Row> {
        let row = |(name, mark, job, command): (&str, &str, Job, &str)| {
            let file = self.file(name)?;
            let is_implied = mark.is_empty() || self.subject.reader.text(&file)?.contains(mark);
            let row = Evidence::new(Section::Command, file).with_text(self.in_root(command));
            is_implied.then(|| (job, row.with_confidence(Confidence::Inferred)))
        };
        let files = self.subject.cx.snapshot.files_in(self.folder).iter();
        let solutions = files.filter(|file| matches!(path::extension(&file.path), "sln" | "slnx"));
        let builds = solutions.map(|file| {
            let command = self.in_root(&format!(
                "dotnet build {}",
                shell_quote(&format!("./{}", path::name(&file.path)))
            ));
            (
                Job::Build,
                Evidence::new(Section::Command, file.path.clone())
                    .with_text(command)
                    .with_confidence(Confidence::Inferred),
            )
        });
        USUAL.into_iter().filter_map(row).chain(builds).collect()
    }
}
