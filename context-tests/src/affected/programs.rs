//! Tests that run a built program, and so use none of its code by name.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use context_core::Confidence;
use context_core::internal::{Codebase, Language, Role, path};
use context_graph::internal::formats::{Reader, source_text};
use context_resolve::module_name;

use super::by_name::is_quoted;
use super::test_files::{family, is_test_file, may_be_test};
use super::trail::Trail;
use super::walk::Reached;
use super::{Change, Clue, Scores, Signal};

/// For code that is known to be the program's. Beside the best test, it is just enough to be targeted.
const RUNS_THE_CODE: f32 = 0.5;
/// For other code of its package. It lets a shared name or rare word count.
const RUNS_THE_PACKAGE: f32 = 0.1;
/// If more tests than this run the program, each says less.
const FEW_TESTS: f32 = 8.0;
/// What a file that starts a process holds.
const STARTS_PROCESS: &[&str] = &[
    "Command",
    "cargo_bin",
    "subprocess",
    "child_process",
    "execa",
    "spawn",
    "script_runner",
];

/// What a manifest, or a language's convention, declares.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Program {
    name: String,
    /// The file that it starts in.
    entry: String,
    /// The folder of its package.
    package: String,
}

pub(super) fn add_clues(
    codebase: &dyn Codebase,
    changes: &[Change],
    reached: &Reached,
    scores: &mut Scores,
) {
    let sources = Vec::from_iter(
        changes
            .iter()
            .map(|it| &it.path)
            .filter(|it| Role::of(it) == Role::Source),
    );
    let folders: BTreeSet<&str> = sources
        .iter()
        .flat_map(|file| path::ancestors(file))
        .collect();
    // The plan's commands report a manifest that cannot be read.
    let reader = Reader::new(codebase.snapshot(), "");
    let programs: BTreeSet<Program> = folders
        .iter()
        .flat_map(|it| declared(&reader, it))
        .collect();
    for program in programs {
        let tests = tests_of(codebase, &program);
        let crowding = (tests.len() as f32 / FEW_TESTS).max(1.0).sqrt();
        for file in sources.iter().filter(|file| program.may_hold(file)) {
            let leads_there = |trail: &Trail| trail.change == **file;
            let is_own = reached.files.get(&*program.entry).is_some_and(leads_there)
                || program.owns_folder_of(codebase, file);
            let weight = if is_own {
                RUNS_THE_CODE
            } else {
                RUNS_THE_PACKAGE
            };
            for test in &tests {
                let clue = Clue {
                    signal: Signal::Code,
                    weight: weight / crowding,
                    reason: format!("runs the program {}", program.name),
                    confidence: Confidence::Inferred,
                    change: (*file).clone(),
                };
                scores.add(test, clue);
            }
        }
    }
}

impl Program {
    fn may_hold(&self, file: &str) -> bool {
        let language = family(&self.entry).unwrap_or(Language::TypeScript);
        path::is_within(file, &self.package) && family(file) == Some(language)
    }

    /// Whether a file lies with the entry, in a folder that is no library's as well.
    fn owns_folder_of(&self, codebase: &dyn Codebase, file: &str) -> bool {
        let folder = path::parent(&self.entry);
        let beside = codebase.snapshot().files_in(folder);
        let has_library = beside
            .iter()
            .any(|it| matches!(path::stem(&it.path), "lib" | "index" | "__init__"));
        path::stem(&self.entry) == "main" && !has_library && path::is_within(file, folder)
    }
}

/// The programs of the packages in one folder.
fn declared(reader: &Reader<'_>, folder: &str) -> Vec<Program> {
    let inside = |name: &str| path::join(folder, name).unwrap_or_default();
    let mut entries: BTreeMap<String, String> = BTreeMap::new();
    let mut add = |name: Option<&str>, entry: Option<&str>| {
        let entry = entry.map(inside).filter(|it| reader.snapshot.contains(it));
        entries.extend(name.map(str::to_owned).zip(entry));
    };
    let cargo = reader.toml(&inside("Cargo.toml")).unwrap_or_default();
    add(cargo["package"]["name"].as_str(), Some("src/main.rs"));
    for file in reader.snapshot.files_in(&inside("src/bin")) {
        add(
            Some(path::stem(&file.path)),
            Some(&format!("src/bin/{}", path::name(&file.path))),
        );
    }
    for bin in cargo["bin"].as_array().into_iter().flatten() {
        add(
            bin["name"].as_str(),
            bin["path"].as_str().or(Some("src/main.rs")),
        );
    }
    let npm = reader.json(&inside("package.json")).unwrap_or_default();
    let bins = npm["bin"]
        .as_object()
        .into_iter()
        .flat_map(|it| it.values());
    for entry in bins.chain([&npm["bin"]]).filter_map(|it| it.as_str()) {
        add(Some(path::stem(entry)), Some(entry));
    }
    let python = reader.toml(&inside("pyproject.toml")).unwrap_or_default();
    let scripts = [
        &python["project"]["scripts"],
        &python["tool"]["poetry"]["scripts"],
    ];
    for (name, target) in scripts
        .into_iter()
        .filter_map(|it| it.as_object())
        .flatten()
    {
        let module = target
            .as_str()
            .and_then(|it| it.split(':').next())
            .unwrap_or_default()
            .replace('.', "/");
        for entry in [format!("{module}.py"), format!("{module}/__init__.py")] {
            add(Some(name), Some(&entry));
            add(Some(name), Some(&format!("src/{entry}")));
        }
    }
    // `python -m NAME`, and Go's `cmd/NAME`.
    for entry in ["__main__.py", "main.go"] {
        add(
            Some(path::name(folder)).filter(|it| !it.is_empty()),
            Some(entry),
        );
    }
    let program = |(name, entry)| Program {
        name,
        entry,
        package: folder.to_owned(),
    };
    entries.into_iter().map(program).collect()
}

/// The tests that start the program, or that name a helper near them which does.
fn tests_of(codebase: &dyn Codebase, program: &Program) -> BTreeSet<Arc<str>> {
    let (snapshot, name) = (codebase.snapshot(), &*program.name);
    let variable = format!("CARGO_BIN_EXE_{name}");
    let mut starters = BTreeSet::new();
    for mention in codebase.mentions(&[name, &variable]) {
        let file = mention.path;
        if Role::of(&file) == Role::Test && family(&file).is_some() {
            let text = source_text(snapshot, &file).unwrap_or_default();
            let names_it = text.contains(&variable)
                || text
                    .lines()
                    .any(|line| is_quoted(&line.replace("{}", "."), name));
            if names_it && STARTS_PROCESS.iter().any(|mark| text.contains(mark)) {
                starters.insert(file);
            }
        }
    }
    let (mut tests, helpers): (BTreeSet<_>, BTreeSet<_>) = starters
        .into_iter()
        .partition(|it| is_test_file(codebase, it));
    for helper in &helpers {
        let among =
            path::ancestors(helper).take_while(|it| Role::of(&format!("{it}/")) == Role::Test);
        let folder = among.last().unwrap_or(path::parent(helper));
        let users = codebase
            .mentions(&[module_name(helper)])
            .into_iter()
            .map(|it| it.path);
        tests.extend(users.filter(|it| {
            path::is_within(it, folder) && may_be_test(it) && is_test_file(codebase, it)
        }));
    }
    tests
}
