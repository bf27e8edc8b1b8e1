//! Schedules that are kept outside the code: in a crontab, or in a scheduler's YAML file.

use std::sync::Arc;

use context_core::internal::{Language, Role, is_word_character, path, snake};
use context_graph::internal::formats::yaml::{Node, Yaml};

use super::Links;
use super::code::{Body, ParsedFile};
use super::endpoint::{Endpoint, Side};

pub(super) const SCHEDULE: &str = "schedule";
const TIME_FIELDS: usize = 5;
/// An entry may stand under an environment and a section.
const MAX_DEPTH: usize = 4;

/// One line of a schedule.
struct Entry {
    line: u32,
    name: Option<String>,
    when: String,
    /// A class, or a command line.
    what: String,
}

fn is_schedule(file: &str) -> bool {
    let lower = file.to_lowercase();
    let name = path::name(&lower);
    let is_named = ["cron", "schedule", "recurring", "sidekiq"]
        .iter()
        .any(|word| name.contains(word));
    let is_table = matches!(
        path::extension(name),
        "" | "cron" | "crontab" | "yml" | "yaml"
    );
    (is_named || lower.contains("cron.d/")) && is_table && Role::of(file) <= Role::Data
}

fn crontab_entries(text: &str) -> Vec<Entry> {
    let entry = |(line, text): (u32, &str)| {
        let words = Vec::from_iter(text.split_whitespace());
        let count = if words.first()?.starts_with('@') {
            1
        } else {
            TIME_FIELDS
        };
        let (when, what) = words.split_at_checked(count)?;
        let is_time =
            when[0].starts_with(|first: char| first.is_ascii_digit() || "*@".contains(first));
        is_time.then(|| Entry {
            line,
            name: None,
            when: when.join(" "),
            what: what.join(" "),
        })
    };
    (1..).zip(text.lines()).filter_map(entry).collect()
}

fn add_yaml_entries(node: Node<'_>, name: &str, depth: usize, entries: &mut Vec<Entry>) {
    let first = |keys: &[&str]| {
        keys.iter()
            .map(|key| node.get(key))
            .find(|value| value.text().is_some())
    };
    if let Some(when) = first(&["cron", "schedule", "every"]) {
        let what = first(&["class", "command", "task"]);
        entries.push(Entry {
            line: what.unwrap_or(when).line().unwrap_or(1),
            name: Some(name.to_owned()),
            when: when.text().unwrap_or_default().to_owned(),
            what: what.and_then(Node::text).unwrap_or(name).to_owned(),
        });
    } else if depth < MAX_DEPTH {
        for (key, value) in node.entries() {
            add_yaml_entries(value, key.text().unwrap_or_default(), depth + 1, entries);
        }
    }
}

impl Links<'_, '_> {
    /// The scheduled code that files other than source name.
    pub(super) fn scheduled_in_files(&self, channel: &str, side: Side) -> Vec<Endpoint> {
        let channel = self
            .rules
            .channels
            .get(channel)
            .filter(|it| it.name == SCHEDULE && side == Side::Handles);
        let Some(channel) = channel else {
            return Vec::new();
        };
        let mut endpoints = Vec::new();
        for file in self
            .codebase
            .snapshot()
            .files()
            .filter(|file| is_schedule(&file.path))
        {
            for entry in self.entries_of(&file.path) {
                let code = ParsedFile::unparsed(&file.path);
                endpoints.extend(self.run_by(&entry.what).map(|handler| Endpoint {
                    key: entry.when,
                    name: entry.name,
                    handlers: vec![handler],
                    ..Endpoint::inferred(Side::Handles, channel.clone(), code, entry.line)
                }));
            }
        }
        endpoints
    }

    /// The entries of those files that run a body.
    pub(super) fn schedules_of(&self, body: &Body) -> Vec<Endpoint> {
        let mut all = self.scheduled_in_files(SCHEDULE, Side::Handles);
        all.retain(|each| each.handlers.iter().any(|handler| body.contains(handler)));
        all
    }

    fn entries_of(&self, file: &Arc<str>) -> Vec<Entry> {
        let text = self.reader.text(file).unwrap_or_default();
        if !matches!(path::extension(file), "yml" | "yaml") {
            return crontab_entries(&text);
        }
        let (yaml, mut entries) = (Yaml::parse(&text).unwrap_or_default(), Vec::new());
        yaml.documents()
            .for_each(|root| add_yaml_entries(root, "", 0, &mut entries));
        entries
    }

    /// The code that a class's name or a command line stands for. The last word that names any
    /// counts, since those before it are an interpreter and a script that dispatches.
    pub(super) fn run_by(&self, command: &str) -> Option<Body> {
        let program = command.split(['>', '|']).next()?;
        let mut words = program
            .split_whitespace()
            .rev()
            .filter(|word| !word.starts_with('-'));
        words.find_map(|word| {
            let name = path::stem(word.rsplit("::").next()?);
            let files = [name.to_owned(), snake(name)].map(|stem| self.files_called(&stem));
            let file = files
                .concat()
                .into_iter()
                .find(|file| Role::of(file) == Role::Source && Language::of(file).is_some());
            let Some(file) = file.filter(|_| name.chars().all(is_word_character)) else {
                let named = self
                    .usages_of(word)
                    .into_iter()
                    .filter(|each| each.is_likely || each.is_clear);
                return named.flat_map(|each| each.handlers).next();
            };
            let class = self.main_class(&file);
            let main = class.and_then(|class| self.entry_point(&class));
            main.as_ref()
                .map(Body::of)
                .or_else(|| self.code(&file).map(Body::whole))
        })
    }
}
