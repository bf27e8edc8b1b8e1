//! The workloads and ingresses of Kubernetes files.

use super::{Service, Yaml, hosts_in};
use crate::formats::yaml::Node;

/// The objects of all files, which refer to each other by name and by label.
struct Cluster<'a> {
    services: Vec<Node<'a>>,
    config_maps: Vec<Node<'a>>,
}

pub(super) fn services(files: &[(&str, Yaml)]) -> Vec<Service> {
    let objects = || {
        let files = files.iter();
        files.flat_map(|(file, yaml)| yaml.documents().map(move |object| (*file, object)))
    };
    let of_kind = |wanted| {
        let all = objects().map(|(_, object)| object);
        all.filter(|object| kind(*object) == wanted).collect()
    };
    let cluster = Cluster {
        services: of_kind("Service"),
        config_maps: of_kind("ConfigMap"),
    };
    let service = |(file, object): (&str, Node<'_>)| {
        let details = match kind(object) {
            "Deployment" | "StatefulSet" | "DaemonSet" | "Job" | "Rollout" => {
                cluster.workload(object.get("spec.template"))
            }
            "CronJob" => cluster.workload(object.get("spec.jobTemplate.spec.template")),
            "Pod" => cluster.workload(object),
            "Ingress" => ingress(object),
            _ => return None,
        };
        Some(Service {
            name: name(object).filter(|name| !name.contains("{{"))?.to_owned(),
            manifest: file.to_owned(),
            line: object.get("metadata.name").line(),
            ..details
        })
    };
    objects().filter_map(service).collect()
}

impl<'a> Cluster<'a> {
    fn workload(&self, pod: Node<'a>) -> Service {
        let labels: Vec<_> = pod.get("metadata.labels").pairs().collect();
        let selects = |service: &&Node<'_>| {
            let selector: Vec<_> = service.get("spec.selector").pairs().collect();
            !selector.is_empty() && selector.iter().all(|label| labels.contains(label))
        };
        let aliases = self
            .services
            .iter()
            .filter(selects)
            .filter_map(|s| name(*s));
        let containers = || pod.get("spec.containers").items();
        let image = containers().find_map(|container| container.get("image").text());
        let environment = containers().flat_map(|container| self.environment(container));
        Service {
            image: image.map(str::to_owned),
            aliases: aliases.map(str::to_owned).collect(),
            hosts: environment
                .flat_map(|(key, value)| hosts_in(key, value))
                .collect(),
            ..Service::default()
        }
    }

    fn environment(&self, container: Node<'a>) -> Vec<(&'a str, &'a str)> {
        let mut variables = Vec::new();
        for source in container.get("envFrom").items() {
            variables.extend(self.config_map(source.get("configMapRef")));
        }
        for variable in container.get("env").items() {
            let reference = variable.get("valueFrom.configMapKeyRef");
            let mut entries = self.config_map(reference).into_iter();
            let referred = entries.find(|(key, _)| Some(*key) == reference.get("key").text());
            let value = variable
                .get("value")
                .text()
                .or(referred.map(|(_, value)| value));
            variables.extend(variable.get("name").text().zip(value));
        }
        variables
    }

    fn config_map(&self, reference: Node<'_>) -> Vec<(&'a str, &'a str)> {
        let Some(wanted) = reference.get("name").text() else {
            return Vec::new();
        };
        let named = self
            .config_maps
            .iter()
            .filter(|map| name(**map) == Some(wanted));
        named.flat_map(|map| map.get("data").pairs()).collect()
    }
}

fn ingress(object: Node<'_>) -> Service {
    let rules = object.get("spec.rules").items();
    let paths = rules.flat_map(|rule| rule.get("http.paths").items());
    let backends =
        (paths.map(|path| path.get("backend"))).chain([object.get("spec.defaultBackend")]);
    let names = backends.filter_map(|backend| backend.get("service.name").text());
    Service {
        hosts: names.map(str::to_owned).collect(),
        ..Service::default()
    }
}

fn kind(object: Node<'_>) -> &str {
    object.get("kind").text().unwrap_or_default()
}

fn name(object: Node<'_>) -> Option<&str> {
    object.get("metadata.name").text()
}
