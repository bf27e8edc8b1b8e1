//! Which files a runner's settings take for tests. Settings that are a program are read, never run.

use context_core::internal::facts::{ExpressionId, ExpressionKind, FileFacts};
use context_core::internal::path;
use regex::Regex;
use serde_json::Value;

use super::glob;
use super::runner::{Dialect, Runner};
use super::scripts::Invocation;
use crate::runners::files::strings;
use crate::runners::relative;

const MAX_DEPTH: usize = 6;
/// The key under which an object notes that it takes in another, whose keys are not known.
const SPREAD: &str = "...";

/// How surely a set-up runs a file, from the least to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Claim {
    Excluded,
    /// The settings are computed.
    Unknown,
    /// The runner's own patterns find it.
    ByDefault,
    /// The project's patterns or folders name it.
    Named,
}

/// The files that one set-up takes for tests.
#[derive(Debug, Default)]
pub(super) struct Owned {
    /// The folder that globs start from.
    base: String,
    /// The folders that it looks in.
    roots: Vec<String>,
    include: Vec<Pattern>,
    exclude: Vec<Pattern>,
    is_named: bool,
    /// Some of the settings cannot be read, and may take in more.
    is_open: bool,
}

#[derive(Debug)]
enum Pattern {
    /// Of the path from the base.
    Glob(Regex),
    /// Of any part of the absolute path.
    Part(Regex),
}

impl Owned {
    /// Reads the `settings` that lie in `beside`, for a runner that is started in `folder`.
    pub fn of(
        runner: &Runner,
        call: &Invocation,
        folder: &str,
        beside: &str,
        settings: &Value,
    ) -> Self {
        let mut owned = Self {
            base: folder.to_owned(),
            is_open: !settings.is_object() || settings.get(SPREAD).is_some(),
            ..Self::default()
        };
        match runner.dialect {
            Dialect::Jest => owned.read_jest(call, beside, settings),
            Dialect::Vitest => owned.read_vitest(call, settings),
            Dialect::Playwright => owned.read_playwright(beside, settings),
            Dialect::Mocha | Dialect::None => owned.read_operands(call, settings),
        }
        if owned.include.is_empty() {
            let globs = runner.finds.iter().filter_map(|it| glob::compile(it));
            owned.include.extend(globs.map(Pattern::Glob));
        } else {
            owned.is_named = true;
        }
        owned
    }

    pub fn claim(&self, file: &str) -> Claim {
        let absolute = format!("/{file}");
        let matches = |pattern: &Pattern| match pattern {
            Pattern::Glob(glob) => glob.is_match(relative(file, &self.base)),
            Pattern::Part(regex) => regex.is_match(&absolute),
        };
        let is_inside = path::is_within(file, &self.base)
            && (self.roots.is_empty() || self.roots.iter().any(|it| path::is_within(file, it)));
        if self.exclude.iter().any(matches) {
            Claim::Excluded
        } else if !is_inside || !self.include.iter().any(matches) {
            if self.is_open {
                Claim::Unknown
            } else {
                Claim::Excluded
            }
        } else if self.is_named {
            Claim::Named
        } else {
            Claim::ByDefault
        }
    }

    fn read_jest(&mut self, call: &Invocation, beside: &str, settings: &Value) {
        if call.value("--rootDir").is_none() {
            self.base = beside.to_owned();
        }
        self.enter(call.value("--rootDir"), settings.get("rootDir"));
        let roots = self.strings(settings.get("roots"));
        self.roots = Vec::from_iter(
            roots
                .iter()
                .filter_map(|it| path::join(&self.base, &it.replace("<rootDir>", "."))),
        );
        self.include = self.regexes(settings.get("testRegex"));
        self.exclude = self.regexes(settings.get("testPathIgnorePatterns"));
        let globs = self.strings(settings.get("testMatch"));
        self.add_globs(globs);
        self.is_open |= settings.get("projects").is_some();
    }

    fn read_vitest(&mut self, call: &Invocation, settings: &Value) {
        let test = &settings["test"];
        self.enter(
            call.value("--root"),
            test.get("root").or(settings.get("root")),
        );
        self.enter(call.value("--dir"), test.get("dir"));
        let globs = self.strings(test.get("include"));
        self.add_globs(globs);
        // Most projects add to the default list here, and an unread part can only exclude more.
        let excluded = strings(&test["exclude"]);
        for written in excluded {
            self.add_globs([format!("!{written}"), format!("!{written}/**")]);
        }
        self.is_open |= ["projects", "workspace", "includeSource", SPREAD]
            .iter()
            .any(|key| test.get(key).is_some());
    }

    fn read_playwright(&mut self, beside: &str, settings: &Value) {
        self.base = beside.to_owned();
        self.enter(None, settings.get("testDir"));
        let anywhere = |glob: String| format!("**/{}", glob.trim_start_matches("**/"));
        let globs = self.strings(settings.get("testMatch"));
        self.add_globs(globs.into_iter().map(anywhere));
        let ignored = self.strings(settings.get("testIgnore"));
        self.add_globs(
            ignored
                .into_iter()
                .map(|glob| format!("!{}", anywhere(glob))),
        );
        let mut projects = settings["projects"].as_array().into_iter().flatten();
        self.is_open |= projects.any(|one| one.get("testDir").or(one.get("testMatch")).is_some());
    }

    /// Mocha and Node.js are given files, folders and globs.
    fn read_operands(&mut self, call: &Invocation, settings: &Value) {
        let mut places = [call.operands.clone(), self.strings(settings.get("spec"))].concat();
        let is_recursive = call.is_recursive || settings.get("recursive").is_some();
        if places.is_empty() && (is_recursive || settings.get("extension").is_some()) {
            places.push("test".to_owned());
        }
        let inside = if is_recursive { "**" } else { "*" };
        for place in places {
            let place = place.trim_end_matches('/');
            self.add_globs([place.to_owned(), format!("{place}/{inside}")]);
        }
    }

    /// Moves the base to the folder that a flag, or else a setting, gives.
    fn enter(&mut self, flag: Option<&str>, setting: Option<&Value>) {
        let written = flag
            .map(str::to_owned)
            .or_else(|| self.strings(setting).pop());
        if let Some(folder) = written.and_then(|it| path::join(&self.base, &it)) {
            self.is_named |= folder != self.base;
            self.base = folder;
        }
    }

    /// One that starts with `!` excludes.
    fn add_globs(&mut self, globs: impl IntoIterator<Item = String>) {
        for written in globs {
            let (list, glob) = match written.strip_prefix('!') {
                Some(glob) => (&mut self.exclude, glob),
                None => (&mut self.include, &*written),
            };
            let compiled = glob::compile(
                glob.trim_start_matches("<rootDir>/")
                    .trim_start_matches("./"),
            );
            self.is_open |= compiled.is_none();
            list.extend(compiled.map(Pattern::Glob));
        }
    }

    fn regexes(&mut self, setting: Option<&Value>) -> Vec<Pattern> {
        let root = regex::escape(format!("/{}", self.base).trim_end_matches('/'));
        let mut patterns = Vec::new();
        for written in self.strings(setting) {
            let compiled = Regex::new(&written.replace("<rootDir>", &format!("^{root}")));
            self.is_open |= compiled.is_err();
            patterns.extend(compiled.map(Pattern::Part));
        }
        patterns
    }

    /// The strings of a setting that is one or a list of them.
    fn strings(&mut self, setting: Option<&Value>) -> Vec<String> {
        let values = match setting {
            Some(Value::Array(values)) => values.as_slice(),
            other => other.map(std::slice::from_ref).unwrap_or_default(),
        };
        self.is_open |= !values.iter().all(Value::is_string);
        values
            .iter()
            .filter_map(Value::as_str)
            .map(str::to_owned)
            .collect()
    }
}

/// The object of settings that a program writes out, with null for whatever it computes. It is the
/// largest, among those that say where tests are if any does.
pub(super) fn written_object(facts: &FileFacts) -> Value {
    let objects = facts
        .each_expression()
        .filter(|(_, it)| matches!(it.kind, ExpressionKind::Map(_)));
    let values = objects.map(|(id, _)| value_of(facts, id, MAX_DEPTH));
    let rank = |value: &Value| {
        let keys = [
            "test",
            "testDir",
            "testMatch",
            "testRegex",
            "rootDir",
            "roots",
            "projects",
            "spec",
        ];
        let holds_tests = |key: &&str| {
            value
                .get(key)
                .is_some_and(|it| *key != "test" || it.is_object())
        };
        (keys.iter().any(holds_tests), value.to_string().len())
    };
    values.max_by_key(rank).unwrap_or_default()
}

fn value_of(facts: &FileFacts, id: ExpressionId, depth: usize) -> Value {
    let inner = |id: ExpressionId| value_of(facts, id, depth - 1);
    match &facts[id].kind {
        _ if depth == 0 => Value::Null,
        ExpressionKind::Literal(text) => facts[*text].replace(r"\\", r"\").into(),
        ExpressionKind::List(items) => items.iter().copied().map(inner).collect(),
        ExpressionKind::Cast { value, .. } => inner(*value),
        ExpressionKind::Map(entries) => {
            let key = |id| inner(id).as_str().unwrap_or(SPREAD).to_owned();
            Value::Object(entries.iter().map(|it| (key(it.0), inner(it.1))).collect())
        }
        _ => Value::Null,
    }
}
