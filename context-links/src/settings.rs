//! Environment variables and settings, from `.env`, Compose, Kubernetes and property files.
//!
//! What is not YAML is read line by line, so that templates such as Helm's give what they can.

use std::sync::Arc;

use context_core::internal::{Role, path};
use foldhash::HashMap;

use super::Links;
use super::text::{HOLE, distinct};
use context_graph::internal::formats::yaml::{Node, Yaml};
use context_graph::internal::formats::{Reader, assignment};

const MAX_FILE_BYTES: u64 = 256 << 10;
const MAX_FILES: usize = 500;
/// Deeper keys are data.
const MAX_DEPTH: usize = 32;
/// How many settings may refer to each other in a row.
const MAX_EXPANSIONS: u32 = 4;

#[derive(Default)]
pub(super) struct Settings(HashMap<String, Vec<Setting>>);

struct Setting {
    value: String,
    file: Arc<str>,
    /// The Compose service that it is set for.
    service: Option<String>,
}

impl Setting {
    /// How surely it is meant for the code at a path: a service's own, then the nearest file's.
    fn fit(&self, code: &str) -> (u8, usize) {
        let service = match &self.service {
            Some(service)
                if code
                    .split('/')
                    .any(|folder| folder.eq_ignore_ascii_case(service)) =>
            {
                2
            }
            Some(_) => 0,
            None => 1,
        };
        (service, path::shared_depth(&self.file, code))
    }
}

impl Links<'_, '_> {
    /// The values that the repository gives a setting, as the code at a path would see it.
    pub(super) fn setting(&self, code: &str, name: &str) -> Vec<String> {
        self.settings().values(code, name, MAX_EXPANSIONS)
    }

    /// Replaces each `${NAME}` or `${NAME:default}`.
    pub(super) fn expand(&self, code: &str, text: &str) -> String {
        match text.contains("${") {
            true => self.settings().expand(code, text, MAX_EXPANSIONS),
            false => text.to_owned(),
        }
    }

    fn settings(&self) -> &Settings {
        self.settings.get_or_init(|| Settings::read(&self.reader))
    }
}

fn holds_settings(file: &str) -> bool {
    let name = path::name(file);
    let is_deployment = [
        "compose",
        "k8s",
        "kube",
        "deploy",
        "helm",
        "manifest",
        "charts/",
        "configmap",
    ];
    match path::extension(file) {
        "yml" | "yaml" | "properties" => {
            name.starts_with("application") || is_deployment.iter().any(|mark| file.contains(mark))
        }
        extension => name.starts_with(".env") || extension == "env",
    }
}

impl Settings {
    fn read(reader: &Reader<'_>) -> Self {
        let mut settings = Self::default();
        let files = reader.snapshot.files().filter(|file| {
            holds_settings(&file.path)
                && file.size < MAX_FILE_BYTES
                && Role::of(&file.path) != Role::Vendored
        });
        for file in files.take(MAX_FILES).map(|file| &file.path) {
            let text = reader.text(file).unwrap_or_default();
            let is_yaml = matches!(path::extension(file), "yml" | "yaml") && !text.contains("{{");
            match is_yaml.then(|| Yaml::parse(&text).ok()).flatten() {
                Some(yaml) => {
                    (yaml.documents()).for_each(|root| settings.add_yaml(file, &[], root))
                }
                None => settings.add_lines(file, &text),
            }
        }
        settings
    }

    /// Adds what a node holds. `keys` lead to it.
    fn add_yaml(&mut self, file: &Arc<str>, keys: &[&str], node: Node<'_>) {
        if let Some(value) = node.text() {
            return self.add(file, keys, value);
        }
        if keys.len() >= MAX_DEPTH {
            return;
        }
        let below = |key| [keys, &[key]].concat();
        for item in node.items() {
            let listed = item.text().and_then(|text| text.split_once('='));
            let named = || item.get("name").text().zip(item.get("value").text());
            match listed.or_else(named) {
                Some((name, value)) => self.add(file, &below(name), value),
                None if item.text().is_none() => self.add_yaml(file, &below("-"), item),
                None => {}
            }
        }
        for (key, value) in node.entries() {
            self.add_yaml(file, &below(key.text().unwrap_or_default()), value);
        }
    }

    fn add_lines(&mut self, file: &Arc<str>, text: &str) {
        // The keys around the current line, each with its indentation.
        let mut outline: Vec<(usize, &str)> = Vec::new();
        let mut last_name = "";
        for line in text.lines() {
            let content = line.trim_start().trim_start_matches("- ");
            let Some((key, value)) = assignment::parse(content) else {
                continue;
            };
            let indent = line.len() - content.len();
            outline.retain(|(outer, _)| *outer < indent);
            let keys: Vec<_> = outline.iter().map(|(_, key)| *key).chain([key]).collect();
            match key {
                _ if value.is_empty() => outline.push((indent, key)),
                "name" if keys.contains(&"env") => last_name = value,
                "value" if keys.contains(&"env") => self.add(file, &[last_name], value),
                _ => self.add(file, &keys, value),
            }
        }
    }

    /// A variable goes by its own name, and any other setting by its path.
    fn add(&mut self, file: &Arc<str>, keys: &[&str], value: &str) {
        let name = match keys {
            _ if value.is_empty() => return,
            [.., "env" | "environment", name] => (*name).to_owned(),
            [.., name] if !name.contains(char::is_lowercase) => (*name).to_owned(),
            _ => keys.join("."),
        };
        let service = keys.get(1).filter(|_| keys[0] == "services");
        self.0.entry(name).or_default().push(Setting {
            value: value.to_owned(),
            file: file.clone(),
            service: service.map(|service| (*service).to_owned()),
        });
    }

    fn values(&self, code: &str, name: &str, depth: u32) -> Vec<String> {
        let passes_on = |each: &&Setting| each.value == format!("${{{name}}}");
        let all = || {
            self.0
                .get(name)
                .into_iter()
                .flatten()
                .filter(|each| !passes_on(each))
        };
        let best = all().map(|each| each.fit(code)).max();
        let fitting = all().filter(|each| Some(each.fit(code)) == best);
        distinct(
            fitting
                .take(4)
                .map(|each| self.expand(code, &each.value, depth)),
        )
    }

    fn expand(&self, code: &str, mut text: &str, depth: u32) -> String {
        const MAX_REFERENCES: usize = 4;
        let mut expanded = String::new();
        for _ in 0..MAX_REFERENCES {
            let reference = text
                .split_once("${")
                .and_then(|(before, open)| Some((before, open.split_once('}')?)));
            let Some((before, (inside, after))) = reference else {
                break;
            };
            let (name, default) = inside.split_once(':').unzip();
            let known = depth
                .checked_sub(1)
                .and_then(|depth| self.values(code, name.unwrap_or(inside), depth).pop());
            let default = default
                .filter(|text| !text.starts_with('?'))
                .map(|text| text.trim_start_matches('-').to_owned());
            expanded += before;
            expanded += &known.or(default).unwrap_or_else(|| HOLE.to_string());
            text = after;
        }
        expanded + text
    }
}
