//! Finds the runner of a JavaScript or TypeScript test.

use std::rc::Rc;

use context_core::internal::path;
use context_graph::internal::Ecosystem;
use serde_json::Value;

use super::detect::{Suites, suite};
use super::{Style, Suite};

/// The flags of a package's `test` script that name a set-up, without which its tests may not load.
const SET_UP_FLAGS: &[(&str, &str)] = &[
    ("-r", "--require"),
    ("--require", "--require"),
    ("--import", "--import"),
    ("--loader", "--loader"),
    ("--config", "--config"),
];

/// A JavaScript runner that is a package.
struct NodeRunner {
    package: &'static str,
    /// What a test imports from it.
    module: &'static str,
    /// The start of its settings file's name.
    settings: &'static str,
    arguments: &'static [&'static str],
    style: Style,
}

const NODE_RUNNERS: &[NodeRunner] = &[
    NodeRunner {
        package: "vite-plus",
        module: "vite-plus/test",
        settings: "vite.config.",
        arguments: &["vp", "test", "run"],
        style: Style::Paths,
    },
    NodeRunner {
        package: "vitest",
        module: "vitest",
        settings: "vitest.config.",
        arguments: &["vitest", "run"],
        style: Style::Paths,
    },
    NodeRunner {
        package: "jest",
        module: "@jest/globals",
        settings: "jest.config.",
        arguments: &["jest"],
        style: Style::FilesAfter("--runTestsByPath"),
    },
    NodeRunner {
        package: "mocha",
        module: "mocha",
        settings: ".mocharc.",
        arguments: &["mocha"],
        style: Style::Files,
    },
    NodeRunner {
        package: "@playwright/test",
        module: "@playwright/test",
        settings: "playwright.config.",
        arguments: &["playwright", "test"],
        style: Style::Paths,
    },
];

impl Suites<'_> {
    pub(super) fn javascript(&self, file: &str) -> Option<Suite> {
        let package = self.package(file, Ecosystem::Npm);
        let own = self.files.text("", file);
        let imports = |module: &str| {
            own.contains(&format!("'{module}'")) || own.contains(&format!("\"{module}\""))
        };
        let has_script = |folder: &&str| self.test_script(folder).is_some();
        if imports("node:test") {
            let node = suite(
                package.unwrap_or_default(),
                &["node", "--test"],
                Style::Files,
            );
            return Some(self.with_set_up(node, "node"));
        }
        if path::stem(file).ends_with(".cy") {
            return None;
        }
        let declared = |folder| {
            let manifest = self.manifest(folder);
            let is_declared = |name| {
                ["dependencies", "devDependencies"]
                    .iter()
                    .any(|table| manifest[table][name].is_string())
            };
            NODE_RUNNERS
                .iter()
                .find(|runner| is_declared(runner.package))
        };
        if imports("bun:test") {
            let style = match path::ancestors(file).find_map(declared) {
                Some(_) => Style::FilesUnder(path::parent(file).to_owned()),
                None => Style::Paths,
            };
            return Some(suite(package.unwrap_or_default(), &["bun", "test"], style));
        }
        let runner = NODE_RUNNERS.iter().find(|runner| imports(runner.module));
        let Some(runner) = runner.or_else(|| path::ancestors(file).find_map(declared)) else {
            let folder = package.filter(has_script)?;
            return Some(suite(folder, &["npm", "test", "--"], Style::Files));
        };
        let has_settings = |folder: &str| {
            let mut beside = self.snapshot.files_in(folder).iter();
            beside.any(|other| path::name(&other.path).starts_with(runner.settings))
                || !self.manifest(folder)[runner.package].is_null()
        };
        let is_home = |folder: &&str| has_settings(folder) || uses(&self.manifest(folder), runner);
        let folder = path::ancestors(file).find(is_home).or(package)?;
        // Mocha looks in one folder only, so a project with no settings lists its tests in a script.
        let style = match runner.package == "mocha" && !has_settings(folder) && has_script(&folder)
        {
            true => Style::FilesOrScript,
            false => runner.style.clone(),
        };
        // Without the flag, `npx` would download a runner that is missing.
        let start = [&["npx", "--no-install"], runner.arguments].concat();
        Some(self.with_set_up(suite(folder, &start, style), runner.arguments[0]))
    }

    /// Adds the set-up that the folder's `test` script gives the same program.
    fn with_set_up(&self, mut suite: Suite, program: &str) -> Suite {
        let script = self.test_script(&suite.folder).unwrap_or_default();
        let words: Vec<&str> = (script.split_whitespace())
            .skip_while(|word| *word != program)
            .take_while(|word| !word.starts_with(['&', '|', ';']))
            .flat_map(|word| word.splitn(2, '='))
            .collect();
        for pair in words.windows(2) {
            let flag = SET_UP_FLAGS.iter().find(|(written, _)| *written == pair[0]);
            let value = pair[1].trim_matches(['"', '\'']);
            let is_name =
                |character: char| character.is_alphanumeric() || "@/._-".contains(character);
            if let Some((_, flag)) = flag
                && value.chars().all(is_name)
            {
                suite.start.push(format!("{flag}={value}"));
            }
        }
        suite
    }

    fn test_script(&self, folder: &str) -> Option<String> {
        Some(
            self.manifest(folder)["scripts"]["test"]
                .as_str()?
                .to_owned(),
        )
    }

    fn manifest(&self, folder: &str) -> Rc<Value> {
        self.files.value(folder, "package.json")
    }
}

/// Whether a package depends on a runner or one of its plug-ins, or has a script that starts it.
fn uses(manifest: &Value, runner: &NodeRunner) -> bool {
    let table = |name: &str| manifest[name].as_object().into_iter().flatten();
    let tables = [
        "dependencies",
        "devDependencies",
        "peerDependencies",
        "optionalDependencies",
        "scripts",
    ];
    let names = tables
        .into_iter()
        .flat_map(table)
        .map(|(name, _)| name.as_str());
    let scripts = table("scripts").filter_map(|(_, script)| script.as_str());
    names
        .chain(scripts)
        .any(|text| text.starts_with(runner.package))
}
