//! The ways in which a folder's scripts and settings files start each runner.

use std::rc::Rc;

use context_core::internal::{Language, path};
use context_graph::internal::formats::assignment;
use serde_json::{Value, json};

use super::runner::{Dialect, RUNNERS, Runner};
use super::scripts::Invocation;
use super::settings::{Claim, Owned, written_object};
use crate::runners::{Suite, Suites, Whole, is_plain, owned};

/// One runner with one configuration.
#[derive(Debug)]
pub(in crate::runners) struct Setup {
    pub(super) runner: &'static Runner,
    pub(super) suite: Suite,
    owned: Owned,
}

impl Setup {
    pub(super) fn claim(&self, file: &str) -> Claim {
        self.owned.claim(file)
    }
}

impl Suites<'_> {
    pub(super) fn setups(&self, folder: &str) -> Rc<Vec<Setup>> {
        self.setups.get(folder, || {
            let manifest = self.files.value(folder, "package.json");
            let mut setups = Vec::new();
            for runner in RUNNERS {
                let mut calls = Invocation::all(runner, &manifest);
                calls.extend(self.unscripted_calls(runner, folder, &calls));
                setups.extend(calls.iter().map(|call| self.setup(runner, folder, call)));
            }
            setups
        })
    }

    /// The name of the settings file that a runner finds by itself.
    pub(super) fn default_settings(&self, runner: &Runner, folder: &str) -> Option<&str> {
        let names = || {
            self.snapshot
                .files_in(folder)
                .iter()
                .map(|it| path::name(&it.path))
        };
        let is_named =
            |name: &str, start: &str| name.strip_prefix(start).is_some_and(|it| !it.contains('.'));
        runner
            .settings
            .iter()
            .find_map(|start| names().find(|name| is_named(name, start)))
    }

    /// The bare runner, and one for each file such as `vitest.e2e.config.ts`, if no script has it.
    fn unscripted_calls(
        &self,
        runner: &Runner,
        folder: &str,
        scripted: &[Invocation],
    ) -> Vec<Invocation> {
        let is_scripted = |settings: Option<&str>| {
            let mut used = scripted
                .iter()
                .map(|call| call.value("--config").map(path::name));
            used.any(|name| name == settings)
        };
        let default = self.default_settings(runner, folder);
        let names = self
            .snapshot
            .files_in(folder)
            .iter()
            .map(|it| path::name(&it.path));
        let others = names.filter(|name| {
            runner.is_package()
                && name.starts_with(runner.start[0])
                && name.contains(".config.")
                && !name.contains("base")
                && is_plain(name)
                && Some(*name) != default
                && !is_scripted(Some(name))
        });
        let with_settings = others.map(|name| Invocation {
            flags: vec![format!("--config={name}")],
            ..Invocation::default()
        });
        // A script that names its own settings may be the only way that the tests load.
        let has_bare_run = !is_scripted(None)
            && (scripted.is_empty()
                || default.is_some()
                || !self.files.value(folder, "package.json")[runner.package].is_null());
        let bare = has_bare_run.then(Invocation::default);
        bare.into_iter().chain(with_settings).collect()
    }

    fn setup(&self, runner: &'static Runner, folder: &str, call: &Invocation) -> Setup {
        let name = call
            .value("--config")
            .or_else(|| self.default_settings(runner, folder));
        let file = name.and_then(|name| path::join(folder, name));
        let settings = match &file {
            Some(file) => self.settings_in(file),
            None => {
                let manifest = self.files.value(folder, "package.json");
                manifest.get(runner.package).cloned().unwrap_or(json!({}))
            }
        };
        let beside = file.as_deref().map_or(folder, path::parent);
        Setup {
            runner,
            suite: suite(runner, folder, call),
            owned: Owned::of(runner, call, folder, beside, &settings),
        }
    }

    fn settings_in(&self, file: &str) -> Value {
        if Language::of(file).is_some() {
            let facts = self.codebase.facts(file);
            return facts.map_or(Value::Null, |facts| written_object(&facts));
        }
        if !path::extension(file).starts_with('y') {
            return Value::clone(&self.files.value("", file));
        }
        // Only Mocha has YAML settings. A list there reads as unknown.
        let text = self.files.text("", file);
        let entry = |(key, value): (&str, &str)| {
            let is_text = !value.is_empty() && !value.starts_with('[');
            (key.to_owned(), Value::from(is_text.then_some(value)))
        };
        Value::Object(
            text.lines()
                .filter_map(assignment::parse)
                .map(entry)
                .collect(),
        )
    }
}

fn suite(runner: &Runner, folder: &str, call: &Invocation) -> Suite {
    let mut start = Vec::new();
    if !call.variables.is_empty() {
        start.push("env");
        start.extend(call.variables.iter().map(String::as_str));
    }
    if runner.is_package() {
        // Without the flag, `npx` would download a runner that is missing.
        start.extend(["npx", "--no-install"]);
    }
    start.extend(runner.start);
    start.extend(call.flags.iter().map(String::as_str));
    let mut suite = Suite::new(folder, &start, runner.style.clone());
    let Some(script) = &call.script else {
        return suite;
    };
    if let Some(variable) = &call.lost_variable {
        suite = suite.with_caveat(format!("the script {script} also sets {variable}"));
    }
    let lists_tests = matches!(runner.dialect, Dialect::Mocha | Dialect::None)
        && (call.is_recursive || !call.operands.is_empty());
    match script.as_str() {
        _ if !lists_tests => suite,
        "test" => suite.with_whole(Whole::Command(owned(&["npm", "test"]))),
        _ => suite.with_whole(Whole::Command(owned(&["npm", "run", script]))),
    }
}
