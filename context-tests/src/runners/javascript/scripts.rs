//! How the scripts of a package start a runner.

use context_core::internal::path;
use serde_json::Value;

use super::runner::{Flag, NODE, Runner};
use crate::runners::is_plain;

/// The variables that decide how tests load. No other is copied, since one could name a program.
const VARIABLES: &[&str] = &["NODE_ENV", "BABEL_ENV", "TZ", "TS_NODE_PROJECT"];
/// Flags whose value would otherwise pass for a place of tests.
const OTHER_FLAGS_WITH_VALUES: &[&str] = &[
    "--reporter",
    "-R",
    "--test-reporter",
    "--test-reporter-destination",
    "--extension",
    "--grep",
    "-g",
    "--ignore",
    "--exclude",
    "--slow",
    "-s",
    "--project",
];
/// A script with one of these never ends.
const INTERACTIVE_FLAGS: &[&str] = &["--watch", "--watchAll", "--inspect-brk", "--debug"];

/// One start of a runner.
#[derive(Clone, Debug, Default)]
pub(super) struct Invocation {
    /// The name of its script.
    pub script: Option<String>,
    /// Each as `NAME=value`.
    pub variables: Vec<String>,
    /// The name of a variable that is set and cannot be copied.
    pub lost_variable: Option<String>,
    /// Those that set the runner up, each as `--name` or `--name=value`.
    pub flags: Vec<String>,
    /// Files, folders and globs.
    pub operands: Vec<String>,
    pub is_recursive: bool,
}

impl Invocation {
    /// Each start of a runner in a manifest, those of the `test` script first.
    pub fn all(runner: &Runner, manifest: &Value) -> Vec<Self> {
        let scripts = manifest["scripts"].as_object().into_iter().flatten();
        let mut all =
            Vec::from_iter(scripts.flat_map(|(name, it)| Self::of_script(runner, name, it)));
        all.sort_by_key(|one| one.script.as_deref() != Some("test"));
        all
    }

    pub fn value(&self, flag: &str) -> Option<&str> {
        self.flags
            .iter()
            .find_map(|own| own.strip_prefix(flag)?.strip_prefix('='))
    }

    fn of_script(runner: &Runner, name: &str, script: &Value) -> Vec<Self> {
        let script = script.as_str().filter(|_| is_plain(name));
        let words = script.and_then(shlex::split).unwrap_or_default();
        let commands = words.split(|word| word.starts_with(['&', '|', ';']));
        commands
            .filter_map(|words| Self::of_command(runner, name, words))
            .collect()
    }

    fn of_command(runner: &Runner, script: &str, words: &[String]) -> Option<Self> {
        let (before, rest) = words.split_at(words.iter().position(|it| is_program(runner, it))?);
        let has = |wanted: &str| rest.iter().any(|word| word == wanted);
        let is_test_run = match runner.start {
            ["node"] => has("--test"),
            [_, "test", ..] => has("test"),
            _ => !has("bench"),
        };
        if !is_test_run || INTERACTIVE_FLAGS.iter().any(|flag| has(flag)) {
            return None;
        }
        let mut invocation = Self {
            script: Some(script.to_owned()),
            is_recursive: has("--recursive"),
            ..Self::default()
        };
        invocation.read_environment(before);
        if *runner == NODE && path::name(&rest[0]) == "tsx" {
            invocation.flags.push("--import=tsx".to_owned());
        }
        let subcommand = rest[1..]
            .iter()
            .take_while(|it| runner.start.contains(&it.as_str()));
        invocation.read_arguments(runner, &rest[1 + subcommand.count()..]);
        Some(invocation)
    }

    /// Reads what stands before the runner: variables, and the flags of a `node` that starts it.
    fn read_environment(&mut self, words: &[String]) {
        let is_switch = |word: &&str| NODE.switches.iter().any(|flag| flag.contains(word));
        let mut node_options = Vec::from_iter(words.iter().map(String::as_str).filter(is_switch));
        for word in words.iter().filter(|word| !word.starts_with('-')) {
            match word.split_once('=') {
                Some(("NODE_OPTIONS", value)) => {
                    node_options.extend(value.split_whitespace().filter(is_switch));
                    if value.contains("--import")
                        || value.contains("--require")
                        || value.contains("loader")
                    {
                        self.lost_variable = Some("NODE_OPTIONS".to_owned());
                    }
                }
                Some((name, value)) if VARIABLES.contains(&name) && is_plain(value) => {
                    self.variables.push(word.clone());
                }
                Some((name, _)) if is_plain(name) => self.lost_variable = Some(name.to_owned()),
                _ => {}
            }
        }
        if !node_options.is_empty() {
            self.variables
                .push(format!("NODE_OPTIONS={}", node_options.join(" ")));
        }
    }

    fn read_arguments(&mut self, runner: &Runner, words: &[String]) {
        let mut words = words.iter().map(String::as_str);
        while let Some(word) = words.next() {
            let (name, joined) = word
                .split_once('=')
                .map_or((word, None), |it| (it.0, Some(it.1)));
            let spelled = |flags: &[Flag]| Some(flags.iter().find(|it| it.contains(&name))?[0]);
            if let Some(flag) = spelled(runner.flags_with_values) {
                let value = joined.or_else(|| words.next()).filter(|it| is_plain(it));
                self.flags
                    .extend(value.map(|value| format!("{flag}={value}")));
            } else if let Some(flag) = spelled(runner.switches) {
                self.flags.push(flag.to_owned());
            } else if OTHER_FLAGS_WITH_VALUES.contains(&word) {
                words.next();
            } else if !word.starts_with('-') {
                self.operands.push(word.to_owned());
            }
        }
    }
}

/// Whether a script starts a runner.
pub(super) fn starts(runner: &Runner, name: &str, script: &Value) -> bool {
    !Invocation::of_script(runner, name, script).is_empty()
}

/// A program goes by its name or by its file, as in `node_modules/jest/bin/jest.js`.
fn is_program(runner: &Runner, word: &str) -> bool {
    let name = path::name(word)
        .trim_start_matches('_')
        .trim_end_matches(".js");
    name == runner.start[0] || (*runner == NODE && name == "tsx")
}
