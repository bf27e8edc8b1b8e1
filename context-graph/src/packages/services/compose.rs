//! The services of a Compose file.

use std::collections::HashMap;

use context_core::internal::{is_word_character, path};

use super::{Reader, Service, Yaml, hosts_in};
use crate::formats::assignment;
use crate::formats::yaml::Node;

/// Bounds variables that are built from each other. No address is longer.
const MAX_VALUE_BYTES: usize = 4096;

pub(super) fn services(reader: &Reader<'_>, file: &str, yaml: &Yaml) -> Vec<Service> {
    let dotenv = path::join(path::parent(file), ".env").and_then(|file| reader.text(&file));
    let variables = Variables::read(&dotenv.unwrap_or_default());
    let declared = yaml
        .documents()
        .flat_map(|root| root.get("services").entries());
    let service = |(name, body): (Node<'_>, Node<'_>)| {
        let networks = body.get("networks").entries().into_iter();
        let in_networks = networks.flat_map(|(_, network)| network.get("aliases").items());
        let aliases = ["container_name", "hostname"]
            .map(|key| body.get(key))
            .into_iter()
            .chain(in_networks);
        Some(Service {
            name: name.text()?.to_owned(),
            manifest: file.to_owned(),
            line: name.line(),
            folder: build_folder(file, body.get("build"), &variables),
            image: body
                .get("image")
                .text()
                .map(|image| variables.expand(image)),
            aliases: aliases.filter_map(Node::text).map(str::to_owned).collect(),
            hosts: [
                hosts(body, &variables),
                hosts_in_files(reader, file, body.get("env_file")),
            ]
            .concat(),
        })
    };
    declared.filter_map(service).collect()
}

/// In a monorepo the context is often the root, and it is the Dockerfile that lies with the code.
fn build_folder(file: &str, build: Node<'_>, variables: &Variables) -> Option<String> {
    build.line()?;
    let context = build.text().or(build.get("context").text()).unwrap_or(".");
    if context.contains("://") {
        return None;
    }
    let context = path::join(path::parent(file), &variables.expand(context))?;
    let dockerfile = variables.expand(build.get("dockerfile").text().unwrap_or_default());
    let beside = path::join(&context, path::parent(&dockerfile)).filter(|folder| {
        let is_only_for_images = folder.split('/').any(|name| name.contains("docker"));
        path::is_within(folder, &context) && !is_only_for_images
    });
    Some(beside.unwrap_or(context))
}

fn hosts(service: Node<'_>, variables: &Variables) -> Vec<String> {
    let mut hosts = Vec::new();
    for list in [service.get("depends_on"), service.get("links")] {
        let names = list
            .items()
            .chain(list.entries().into_iter().map(|(key, _)| key));
        let names = names.filter_map(|name| name.text()?.split(':').next());
        hosts.extend(names.map(str::to_owned));
    }
    let environment = service.get("environment");
    let listed = environment.items().filter_map(Node::text);
    let listed = listed.map(|item| item.split_once('=').unwrap_or((item, "")));
    for (name, value) in listed.chain(environment.pairs()) {
        let value = match value {
            // A name alone passes its value through.
            "" | "~" => variables.expand(&format!("${name}")),
            _ => variables.expand(value),
        };
        hosts.extend(hosts_in(name, &value));
    }
    hosts
}

/// The hosts in the files of an `env_file`, which is a path, or a list of paths or of tables.
fn hosts_in_files(reader: &Reader<'_>, compose: &str, files: Node<'_>) -> Vec<String> {
    let names = [files].into_iter().chain(files.items());
    let names = names.filter_map(|each| each.text().or(each.get("path").text()));
    let texts = names.filter_map(|name| reader.text(&path::join(path::parent(compose), name)?));
    let mut hosts = Vec::new();
    for text in texts {
        for (name, value) in text.lines().filter_map(assignment::parse) {
            hosts.extend(hosts_in(name, value));
        }
    }
    hosts
}

/// The variables of an `.env` file.
struct Variables(HashMap<String, String>);

impl Variables {
    fn read(text: &str) -> Self {
        let mut variables = Self(HashMap::new());
        for (name, value) in text.lines().filter_map(assignment::parse) {
            let value = variables.expand(value);
            variables.0.insert(name.to_owned(), value);
        }
        variables
    }

    /// Replaces `$A`, `${A}` and `${A:-default}`.
    fn expand(&self, text: &str) -> String {
        let mut parts = text.split('$');
        let mut expanded = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let braced = part.strip_prefix('{').and_then(|rest| rest.split_once('}'));
            let (reference, after) = braced.unwrap_or_else(|| split_name(part));
            let (name, modifier) = split_name(reference);
            let default = modifier.trim_start_matches(':').strip_prefix('-');
            // With the colon, an empty value counts as none.
            let own = self
                .0
                .get(name)
                .filter(|own| !own.is_empty() || !modifier.starts_with(':'));
            let value = own.map(String::as_str).or(default);
            expanded.extend([value.unwrap_or_default(), after]);
            if expanded.len() > MAX_VALUE_BYTES {
                return String::new();
            }
        }
        expanded
    }
}

fn split_name(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c| !is_word_character(c)).unwrap_or(text.len()))
}
