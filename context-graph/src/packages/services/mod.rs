//! Services, from Compose and Kubernetes files.
//!
//! A service depends on those that it declares, and on those whose address is in its environment.

mod compose;
mod kubernetes;

use std::collections::HashMap;

use context_core::internal::{is_word_character, path};

use super::{Component, Ecosystem, Reader, tidy};
use crate::formats::MAX_MANIFEST_BYTES;
use crate::formats::yaml::Yaml;

/// The length of `com` or `dev`. Few public domains have a longer ending.
const MAX_DOMAIN_ENDING: usize = 3;

/// One declaration of a service. Those of one name, in any file, are one service.
#[derive(Default)]
struct Service {
    name: String,
    manifest: String,
    line: Option<u32>,
    folder: Option<String>,
    image: Option<String>,
    /// Other host names that lead to it.
    aliases: Vec<String>,
    /// The host names that it connects to.
    hosts: Vec<String>,
}

pub(super) fn is_source(file: &str) -> bool {
    is_yaml(file) || is_dockerfile(file) || is_environment(file)
}

fn is_environment(file: &str) -> bool {
    path::name(file).starts_with(".env") || path::extension(file) == "env"
}

fn is_yaml(file: &str) -> bool {
    matches!(path::extension(file), "yaml" | "yml")
}

fn is_dockerfile(file: &str) -> bool {
    matches!(path::stem(file), "Dockerfile" | "Containerfile")
}

/// Appends the services to the packages.
pub(super) fn add(reader: &Reader<'_>, files: &[&str], components: &mut Vec<Component>) {
    let mut services = merged(declarations(reader, files));
    let dockerfiles = files.iter().filter(|file| is_dockerfile(file));
    let folders: Vec<&str> = (dockerfiles.map(|file| path::parent(file)))
        .chain(components.iter().filter_map(|c| c.folder.as_deref()))
        .collect();
    for service in services.iter_mut().filter(|s| s.folder.is_none()) {
        service.folder = folder_of_image(service, &folders);
    }
    let first = components.len();
    let numbered = || (first..).zip(&services);
    let aliases = numbered().flat_map(|(i, s)| s.aliases.iter().map(move |alias| (alias, i)));
    let by_host: HashMap<_, _> = aliases
        .chain(numbered().map(|(i, s)| (&s.name, i)))
        .collect();
    for (index, service) in numbered() {
        let known = service.hosts.iter().filter_map(|host| by_host.get(host));
        components.push(Component {
            name: service.name.clone(),
            ecosystem: Ecosystem::Service,
            folder: service.folder.clone(),
            manifest: service.manifest.clone(),
            line: service.line,
            is_workspace: false,
            dependencies: tidy(known.copied().collect(), index),
        });
    }
}

fn declarations(reader: &Reader<'_>, files: &[&str]) -> Vec<Service> {
    let mut files: Vec<&str> = files.iter().copied().filter(|f| is_yaml(f)).collect();
    // `compose.yaml` declares what `compose.override.yaml` only changes.
    files.sort_by_key(|file| file.len());
    let (mut services, mut cluster) = (Vec::new(), Vec::new());
    for file in files {
        let is_named_compose = path::name(file).contains("compose");
        let size = reader.snapshot.file(file).map_or(0, |file| file.size);
        // A large file of another name is data, and its loss is worth no note.
        if size > MAX_MANIFEST_BYTES && !is_named_compose {
            continue;
        }
        let Some(text) = reader.text(file) else {
            continue;
        };
        let is_compose = is_named_compose && text.contains("services");
        let is_cluster = text.contains("apiVersion") && text.contains("kind");
        if !is_compose && !is_cluster {
            continue;
        }
        let parsed = Yaml::parse(&text);
        // A template is not YAML until it is rendered.
        if parsed.is_err() && text.contains("{{") {
            continue;
        }
        match reader.checked(file, parsed) {
            Some(yaml) if is_compose => services.extend(compose::services(reader, file, &yaml)),
            Some(yaml) => cluster.push((file, yaml)),
            None => {}
        }
    }
    services.extend(kubernetes::services(&cluster));
    services
}

fn merged(declarations: Vec<Service>) -> Vec<Service> {
    let mut services: Vec<Service> = Vec::new();
    let mut indexes = HashMap::new();
    for service in declarations {
        let index = *indexes
            .entry(service.name.clone())
            .or_insert(services.len());
        let Some(first) = services.get_mut(index) else {
            services.push(service);
            continue;
        };
        first.folder = first.folder.take().or(service.folder);
        first.image = first.image.take().or(service.image);
        first.aliases.extend(service.aliases);
        first.hosts.extend(service.hosts);
    }
    services
}

/// The folder that is named like the service or its image, for one that says nothing of its build.
fn folder_of_image(service: &Service, folders: &[&str]) -> Option<String> {
    let image = path::name(service.image.as_deref()?)
        .split([':', '@'])
        .next()?;
    let named = |name| folders.iter().find(|folder| path::name(folder) == name);
    let folder = named(image).or_else(|| named(&service.name))?;
    (!folder.is_empty()).then(|| (*folder).to_owned())
}

/// The host names in an environment variable: before a port, in a URL, or as the whole value of
/// a variable that is named for an address. Only the first label of each is kept.
fn hosts_in(name: &str, value: &str) -> Vec<String> {
    let upper = name.to_uppercase();
    let words = ["HOST", "ADDR", "SERVER", "ENDPOINT", "URL", "BROKER"];
    let is_address = words.iter().any(|word| upper.contains(word)) && !upper.contains("ALLOW");
    let host = |address: &str| {
        let (is_url, rest) = match address.split_once("://") {
            Some((_, rest)) => (true, rest),
            None => (false, address),
        };
        let authority = rest.split('/').next()?.rsplit('@').next()?;
        let (host, port) = authority.split_once(':').unwrap_or((authority, ""));
        let label = host.split('.').next()?;
        // `cart.prod` is a service and its namespace, where `cart.com` is somebody's domain.
        let is_namespaced = host
            .split_once('.')
            .is_some_and(|(_, rest)| rest.len() > MAX_DOMAIN_ENDING && !rest.contains('.'));
        let is_internal =
            label == host || host.contains(".svc") || host.ends_with(".local") || is_namespaced;
        let is_host = is_url || is_address || port.starts_with(|c: char| c.is_ascii_digit());
        let is_name = label.chars().all(|c| is_word_character(c) || c == '-');
        (is_host && is_internal && is_name).then(|| label.to_owned())
    };
    value.split([',', ';', ' ', '=']).filter_map(host).collect()
}
