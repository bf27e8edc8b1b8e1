//! Packages, services and folders, with the dependencies between them.

use context_core::internal::{Layout, Role, path};
use context_core::{Evidence, Query, Route, Section};
use context_graph::internal::{Component, Components};
use context_resolve::Resolver;
use serde::{Deserialize, Serialize};

use super::folders;
use crate::findings::{Findings, Order};
use crate::query_context::QueryContext;

/// With no more packages than this, they say too little, and the map also shows folders.
const FEW_PACKAGES: usize = 4;

#[derive(Debug, Default, Serialize, Deserialize)]
pub(in crate::routes) struct Map {
    pub nodes: Vec<Node>,
    pub notes: Vec<String>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(in crate::routes) struct Node {
    pub name: String,
    /// The manifest, or a folder with a final `/`.
    pub path: String,
    pub line: Option<u32>,
    pub remark: String,
    pub is_service: bool,
    /// How many source files a folder has.
    pub files: usize,
    /// Indexes of nodes.
    pub dependencies: Vec<usize>,
}

impl Map {
    pub fn of(cx: &QueryContext<'_>, resolver: &Resolver<'_>, components: &Components) -> Self {
        cx.used("manifest");
        let node = |component: &Component| Node {
            name: component.name.clone(),
            path: component.manifest.clone(),
            line: component.line,
            remark: describe(component),
            is_service: component.is_service(),
            files: 0,
            dependencies: component.dependencies.clone(),
        };
        let mut map = Self {
            nodes: components.list.iter().map(node).collect(),
            notes: Vec::new(),
        };
        let is_main = |one: &&Component| !one.is_service() && Role::of(&one.manifest) <= Role::Data;
        if components.list.iter().filter(is_main).count() <= FEW_PACKAGES {
            map.append(folders::map(cx, resolver, ""));
        }
        map
    }

    /// The subject of some findings, between its dependencies and its dependents.
    pub fn around(findings: &Findings) -> Self {
        let named = |name: &str| Node {
            name: name.to_owned(),
            ..Node::default()
        };
        let mut nodes = vec![named(&findings.subject)];
        for evidence in findings.candidates.iter().map(|item| &item.evidence) {
            let name = evidence.text().unwrap_or(evidence.path());
            let index = nodes.iter().skip(1).position(|node| node.name == name);
            let index = index.map_or(nodes.len(), |index| index + 1);
            nodes.extend((index == nodes.len()).then(|| named(name)));
            match evidence.section() {
                Section::Dependency => nodes[0].dependencies.push(index),
                _ => nodes[index].dependencies.push(0),
            }
        }
        let notes = findings.gaps.clone();
        Self { nodes, notes }
    }

    /// One row a node. When some must go, those with the fewest dependencies either way go first.
    pub fn findings(self) -> Findings {
        let mut findings = Findings::new(Route::Graph, "", Query::graph("").with_all(true));
        (findings.order, findings.layout) = (Order::Given, Layout::Tree);
        let mut degrees: Vec<usize> = self.nodes.iter().map(|n| n.dependencies.len()).collect();
        for index in self.nodes.iter().flat_map(|node| &node.dependencies) {
            degrees[*index] += 1;
        }
        for (node, degree) in self.nodes.iter().zip(degrees) {
            let role = Role::of(&node.path);
            let weight = if role > Role::Data { 0.1 } else { 1.0 };
            findings.push(self.row(node), weight * (1 + degree) as f32, role);
        }
        if self.nodes.is_empty() {
            findings
                .notes
                .push("No manifest and no source code.".to_owned());
        }
        findings.notes.extend(self.notes);
        findings
    }

    fn row(&self, node: &Node) -> Evidence {
        let mut parts = Vec::new();
        if node.is_service || node.name != path::parent(&node.path) {
            parts.push(node.name.clone());
        }
        let names: Vec<&str> = node
            .dependencies
            .iter()
            .map(|i| &*self.nodes[*i].name)
            .collect();
        if !names.is_empty() {
            parts.push(format!("-> {}", names.join(", ")));
        }
        let mut row = Evidence::new(Section::File, &*node.path).with_remark(&node.remark);
        if let Some(line) = node.line {
            row = row.with_line(line);
        }
        if parts.is_empty() {
            row
        } else {
            row.with_text(parts.join(" "))
        }
    }

    fn append(&mut self, mut other: Self) {
        for index in other
            .nodes
            .iter_mut()
            .flat_map(|node| &mut node.dependencies)
        {
            *index += self.nodes.len();
        }
        self.nodes.extend(other.nodes);
        self.notes.extend(other.notes);
    }
}

pub(super) fn describe(component: &Component) -> String {
    let kind = component.ecosystem.name();
    match component.folder.as_deref() {
        Some(folder) if component.is_service() && !folder.is_empty() => {
            format!("{kind} in {folder}")
        }
        _ if component.is_workspace => format!("{kind} workspace"),
        _ => kind,
    }
}
