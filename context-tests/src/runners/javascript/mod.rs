//! Finds the runner of a JavaScript or TypeScript test, and the configuration that owns it.
//!
//! A folder has a [`Setup`] for each way in which its scripts and settings files start a runner.
//! What a test imports narrows those down, and the one that lays the best claim to its path wins.

mod glob;
mod runner;
mod scripts;
mod settings;
mod setup;

use context_core::internal::path;
use context_graph::internal::Ecosystem;

use super::{Style, Suite, Suites, Whole, operand, owned};
use runner::{BUN, RUNNERS, Runner};
use settings::Claim;
pub(super) use setup::Setup;

/// A runner's `test` is often wrapped in a file of fixtures, and that in another.
const MAX_IMPORT_STEPS: usize = 2;
const MAX_IMPORTS_FOLLOWED: usize = 12;
const ENDINGS: [&str; 7] = ["", ".ts", ".js", ".mjs", ".tsx", "/index.ts", "/index.js"];

impl Suites<'_> {
    pub(super) fn javascript(&self, file: &str) -> Option<Suite> {
        if path::stem(file).ends_with(".cy") {
            return None;
        }
        let declared = self.declared_runners(file);
        let steps = if declared.len() > 1 {
            MAX_IMPORT_STEPS
        } else {
            0
        };
        let runners = match self.imported_runner(file, steps) {
            Some(runner) => vec![runner],
            None => declared.clone(),
        };
        let mut claims = Vec::new();
        for runner in runners {
            let folder = self.home(runner, file)?;
            let setups = self.setups(folder);
            let own = setups.iter().filter(|setup| setup.runner == runner);
            claims.extend(own.map(|setup| (setup.claim(file), runner, setup.suite.clone())));
        }
        // Of equal claims the first wins, which is that of the plainest set-up.
        let Some((claim, runner, suite)) = claims.iter().rev().max_by_key(|(claim, ..)| *claim)
        else {
            return self.by_test_script(file);
        };
        let rival = claims.iter().find(|it| it.0 == *claim && it.1 != *runner);
        let suite = suite.clone();
        Some(match (claim, rival) {
            (Claim::Excluded, _) if runner.runs_any_file => suite.with_whole(Whole::Listed),
            (Claim::Excluded, _) => suite.with_whole(Whole::LeftOut).with_caveat(
                "no configuration that was found takes in the test, so it may not run",
            ),
            (_, Some((_, rival, _))) => {
                suite.with_caveat(format!("the tests may be for {} instead", rival.package))
            }
            // It would take up the other runner's tests too.
            _ if **runner == BUN && !declared.is_empty() => suite.with_whole(Whole::Listed),
            _ => suite,
        })
    }

    /// The runners that the packages above a file depend on, the nearest first.
    fn declared_runners(&self, file: &str) -> Vec<&'static Runner> {
        let mut runners = Vec::new();
        for folder in path::ancestors(file) {
            let manifest = self.files.value(folder, "package.json");
            let depends_on = |name| {
                let tables = ["dependencies", "devDependencies"];
                tables.iter().any(|table| manifest[table][name].is_string())
            };
            for runner in RUNNERS {
                let is_declared = runner.is_package() && depends_on(runner.package);
                if is_declared && !runners.contains(runner) {
                    runners.push(*runner);
                }
            }
        }
        runners
    }

    /// The runner that a file imports, or else one that the files that it imports do.
    fn imported_runner(&self, file: &str, steps: usize) -> Option<&'static Runner> {
        let text = self.source(file);
        let imports = |module: &str| {
            text.contains(&format!("'{module}'")) || text.contains(&format!("\"{module}\""))
        };
        let direct = RUNNERS
            .iter()
            .copied()
            .find(|runner| imports(runner.module));
        if direct.is_some() || steps == 0 {
            return direct;
        }
        let strings = text
            .split(['"', '\''])
            .filter(|it| it.starts_with("./") || it.starts_with("../"));
        let mut imported = strings.take(MAX_IMPORTS_FOLLOWED).filter_map(|written| {
            let base = path::join(path::parent(file), written.trim_end_matches(".js"))?;
            let mut files = ENDINGS.iter().map(|ending| format!("{base}{ending}"));
            files.find(|file| self.snapshot.contains(file))
        });
        imported.find_map(|file| self.imported_runner(&file, steps - 1))
    }

    /// The folder that a runner is started in.
    fn home<'f>(&self, runner: &Runner, file: &'f str) -> Option<&'f str> {
        let package = self.package(file, Ecosystem::Npm);
        if !runner.is_package() {
            return Some(package.unwrap_or_default());
        }
        let is_home = |folder: &&str| {
            let manifest = self.files.value(folder, "package.json");
            let tables = ["dependencies", "devDependencies", "peerDependencies"];
            let mut names = tables
                .iter()
                .filter_map(|name| manifest[name].as_object())
                .flatten();
            let mut scripts = manifest["scripts"].as_object().into_iter().flatten();
            self.default_settings(runner, folder)
                .is_some_and(|name| name.starts_with(runner.settings[0]))
                || !manifest[runner.package].is_null()
                || names.any(|(name, _)| name.starts_with(runner.package))
                || scripts.any(|(name, script)| scripts::starts(runner, name, script))
        };
        path::ancestors(file).find(is_home).or(package)
    }

    /// The package's own `test` script, for a runner that is not known.
    fn by_test_script(&self, file: &str) -> Option<Suite> {
        let folder = self.package(file, Ecosystem::Npm)?;
        let manifest = self.files.value(folder, "package.json");
        let script = manifest["scripts"]["test"].as_str()?;
        // What `npm init` writes.
        if script.contains("no test specified") {
            return None;
        }
        let suite = Suite::new(folder, &["npm", "test", "--"], Style::Files)
            .with_whole(Whole::Command(owned(&["npm", "test"])))
            .with_caveat("the script's runner is not known, so check that it takes these paths");
        Some(suite)
    }
}

/// The arguments of each run of Node.js. From version 21 `--test` takes a path for a glob, and
/// passes if that matches nothing. A file that is run as a program reports its tests all the same.
pub(super) fn node_runs(files: &[&str]) -> Vec<Vec<String>> {
    let (like_globs, plain): (Vec<_>, Vec<_>) = (files.iter().map(|file| operand(file)))
        .partition(|file| file.contains(['[', '{', '(', '*', '?', '!']));
    let together = (!plain.is_empty()).then(|| [owned(&["--test"]), plain].concat());
    together
        .into_iter()
        .chain(like_globs.into_iter().map(|file| vec![file]))
        .collect()
}
