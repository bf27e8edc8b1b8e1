//! The features without which Cargo builds a test file's tests into nothing.

use std::collections::BTreeSet;

use context_core::internal::path;
use serde_json::Value;

use super::files::strings;
use super::{Suites, is_plain};

impl Suites<'_> {
    /// Those that gate a file, its tests, or a module above it in the crate at `folder`, whose targets
    /// that may hold it start in `roots`.
    pub(super) fn features_around(
        &self,
        folder: &str,
        file: &str,
        roots: &[String],
    ) -> BTreeSet<String> {
        let mut features = gates(&self.source(file), |attributes, item| {
            attributes.contains("#![cfg(")
                || is_test(attributes)
                || is_inline_test_module(attributes, item)
        });
        let mut module = file.trim_end_matches(".rs").trim_end_matches("/mod");
        while module != folder && path::is_within(module, folder) && !module.is_empty() {
            let (above, declaration) =
                (path::parent(module), format!("mod {};", path::name(module)));
            let beside = roots
                .iter()
                .filter(|root| path::parent(root) == above)
                .cloned();
            for parent in beside.chain([format!("{above}/mod.rs"), format!("{above}.rs")]) {
                let text = self.source(&parent);
                if text.contains(&declaration) {
                    features.extend(gates(&text, |attributes, item| {
                        attributes.contains("#![cfg(") || item.ends_with(&declaration)
                    }));
                }
            }
            module = above;
        }
        features
    }
}

/// The features that are on unless a run turns them off.
pub(super) fn defaults(manifest: &Value) -> BTreeSet<&str> {
    let (mut found, mut pending) = (BTreeSet::new(), vec!["default"]);
    while let Some(feature) = pending.pop() {
        if found.insert(feature) {
            pending.extend(strings(&manifest["features"][feature]));
        }
    }
    found
}

pub(super) fn is_test(text: &str) -> bool {
    text.contains("test]") || text.contains("::test(")
}

fn is_inline_test_module(attributes: &str, item: &str) -> bool {
    item.contains("mod ")
        && item.ends_with('{')
        && (attributes.contains("(test") || item.contains("test"))
}

/// The features in the conditions of each item that `is_wanted`, given its attributes and its first line.
fn gates(text: &str, is_wanted: impl Fn(&str, &str) -> bool) -> BTreeSet<String> {
    let mut features = BTreeSet::new();
    let (mut attributes, mut is_open) = (String::new(), false);
    for line in text.lines().map(str::trim) {
        if is_open || line.starts_with('#') {
            is_open = !line.contains(']');
            attributes.extend(line.split_whitespace());
        } else if line.starts_with("//") {
            continue;
        }
        let item = line.rsplit(']').next().unwrap_or(line).trim();
        if is_open || (item.is_empty() && !attributes.contains("#![")) {
            continue;
        }
        if attributes.contains("feature") && is_wanted(&attributes, item) {
            let conditions = attributes.split("[cfg(").skip(1);
            features.extend(conditions.flat_map(|it| required(it.split(']').next().unwrap_or(it))));
        }
        attributes.clear();
    }
    features
}

/// The features that meet a condition: none under `not`, and the first under `any`.
fn required(condition: &str) -> Vec<String> {
    let mut features = Vec::new();
    // The open operators, each with the number of features that were found before it.
    let mut open: Vec<(&str, usize)> = Vec::new();
    for piece in condition.split_inclusive(['(', ')', ',']) {
        let is_met_or_negated = |(operator, before): &(&str, usize)| {
            *operator == "not" || (*operator == "any" && features.len() > *before)
        };
        if let Some(operator) = piece.strip_suffix('(') {
            open.push((operator, features.len()));
        } else if let Some(name) = piece
            .strip_prefix("feature=\"")
            .and_then(|it| it.split('"').next())
            && is_plain(name)
            && !open.iter().any(is_met_or_negated)
        {
            features.push(name.to_owned());
        }
        if piece.ends_with(')') {
            open.pop();
        }
    }
    features
}
