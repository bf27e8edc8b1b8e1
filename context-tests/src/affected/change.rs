//! A changed file, and the definitions that the change touches.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::Arc;

use context_core::internal::facts::{DefinitionId, DefinitionKind, FileFacts};
use foldhash::HashSet;

use super::attached::Attached;

/// A file that has changed, or may.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    /// The file, which need not exist any more.
    pub path: Arc<str>,
    /// The changed lines as they are now, or `None` for the whole file.
    pub lines: Option<Vec<RangeInclusive<u32>>>,
    /// The names that the file defined before and does not now.
    pub removed_names: Vec<String>,
}

/// The part of a file that a change touches.
pub(super) struct Touched {
    pub definitions: Vec<DefinitionId>,
    pub attached: Vec<Attached>,
    /// Code outside any definition changed, which runs when the file is loaded.
    pub has_top_level: bool,
}

impl Change {
    /// A change to all of a file.
    pub fn whole(path: impl Into<Arc<str>>) -> Self {
        Self {
            path: path.into(),
            lines: None,
            removed_names: Vec::new(),
        }
    }

    pub(super) fn touched(&self, facts: &FileFacts) -> Touched {
        let Some(ranges) = &self.lines else {
            let all = facts.each_definition().map(|(id, _)| id);
            return Touched {
                definitions: all.filter(|id| is_nameable(facts, *id)).collect(),
                attached: Attached::all(&self.path, facts),
                has_top_level: true,
            };
        };
        let code = lines_with_code(facts);
        let all_attached = Attached::all(&self.path, facts);
        let mut definitions = BTreeSet::new();
        let mut attached = BTreeSet::new();
        let mut has_top_level = false;
        for line in ranges.iter().cloned().flatten() {
            let holder = facts.enclosing(line);
            let names = all_attached.iter().filter(|one| one.spans(line));
            attached.extend(names.clone());
            // Comments and blank lines between the members of a type are no change to the type.
            if code.contains(&line) || holder.is_some_and(|id| is_leaf(facts, id)) {
                definitions.extend(holder);
                has_top_level |= holder.is_none() && names.count() == 0;
            }
        }
        Touched {
            has_top_level: has_top_level || (definitions.is_empty() && attached.is_empty()),
            definitions: definitions.into_iter().collect(),
            attached: attached.into_iter().cloned().collect(),
        }
    }
}

/// Whether code outside the definition's own function can refer to it.
pub(super) fn is_nameable(facts: &FileFacts, id: DefinitionId) -> bool {
    let mut around = facts.definitions_from(id).skip(1);
    !matches!(
        facts[id].kind,
        DefinitionKind::Namespace | DefinitionKind::Extension
    ) && !around.any(|outer| facts[outer].kind.is_callable())
}

fn is_leaf(facts: &FileFacts, id: DefinitionId) -> bool {
    facts[id].kind.is_callable() || facts[id].body.is_none()
}

fn lines_with_code(facts: &FileFacts) -> HashSet<u32> {
    let expressions = facts.expressions.iter().map(|one| one.position.line);
    let definitions = facts.definitions.iter().map(|one| one.position.line);
    let imports = facts.imports.iter().map(|one| one.position.line);
    expressions.chain(definitions).chain(imports).collect()
}
