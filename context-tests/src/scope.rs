//! The packages and services that a change can affect.

use std::collections::BTreeSet;

use context_core::internal::{Language, Role, path};
use context_graph::internal::{Components, configures_a_package};

use crate::Change;

/// What some changes can affect, as indexes of components, nearest first.
#[derive(Debug)]
pub struct Scope {
    /// Those that own a change, and all that depend on them.
    pub packages: Vec<usize>,
    /// Those that run one of the packages, and those that call them directly.
    pub services: Vec<usize>,
}

impl Scope {
    /// Follows the changes along the dependencies between components.
    pub fn of(components: &Components, changes: &[Change]) -> Self {
        let (mut owners, mut only_tested) = (BTreeSet::new(), BTreeSet::new());
        let mut services = BTreeSet::new();
        for file in changes.iter().map(|change| &*change.path) {
            match Role::of(file) {
                // Nothing depends on a package's tests.
                Role::Test if !configures_a_package(file) || Language::of(file).is_some() => {
                    only_tested.extend(components.package_of(file));
                }
                Role::Docs => {}
                _ => {
                    owners.extend(owners_of(components, file));
                    services.extend(components.services_of(file));
                }
            }
        }
        let mut packages = components.with_all_dependents(owners.into_iter().collect());
        let folders = packages
            .iter()
            .filter_map(|index| components.list[*index].folder.as_deref());
        services.extend(folders.flat_map(|folder| components.services_of(folder)));
        only_tested.retain(|index| !packages.contains(index));
        packages.extend(only_tested);
        let callers: BTreeSet<usize> = services
            .iter()
            .flat_map(|index| components.dependents(*index))
            .collect();
        let services = services
            .iter()
            .chain(callers.difference(&services))
            .copied()
            .collect();
        Self { packages, services }
    }
}

/// A workspace's manifest or lock file governs all its members.
fn owners_of(components: &Components, file: &str) -> Vec<usize> {
    let Some(index) = components.package_of(file) else {
        return Vec::new();
    };
    let owner = &components.list[index];
    let folder = path::parent(file);
    let governs =
        owner.is_workspace && configures_a_package(file) && owner.folder.as_deref() == Some(folder);
    let is_owner = |other: &usize| {
        let package = &components.list[*other];
        let is_member = governs
            && package.ecosystem == owner.ecosystem
            && path::is_within(&package.manifest, folder);
        // A template or a setting may belong to any of the packages that share a folder.
        let is_shared =
            Language::of(file).is_none() && !package.is_service() && package.folder == owner.folder;
        *other == index || is_member || is_shared
    };
    (0..components.list.len()).filter(is_owner).collect()
}
