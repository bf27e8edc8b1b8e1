//! A point of the walk, and how it was reached.

use std::sync::Arc;

use context_core::Confidence;
use context_core::internal::{Symbol, path};

use super::attached::Attached;
use super::{Clue, Signal};

/// Something whose users are affected.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Node {
    Symbol(Symbol),
    Attached(Attached),
    /// Whatever imports the file.
    File(Arc<str>),
    /// Whatever holds a word inside a folder: a removed name, a data file's name, a fixture.
    Word {
        word: String,
        folder: String,
    },
    /// Whatever has a string that names a command, a mocked module or a data file.
    Quoted(String),
}

#[derive(Clone, Debug)]
pub(super) struct Trail {
    pub node: Node,
    pub weight: f32,
    /// That of the weakest step.
    pub confidence: Confidence,
    /// The changed file that it began in.
    pub change: Arc<str>,
    /// The node is itself part of the change.
    pub is_start: bool,
}

impl Node {
    pub fn file(&self) -> Option<&Arc<str>> {
        match self {
            Self::Symbol(symbol) => Some(&symbol.path),
            Self::Attached(attached) => Some(&attached.file),
            Self::File(file) => Some(file),
            Self::Word { .. } | Self::Quoted(_) => None,
        }
    }

    pub fn label(&self) -> String {
        match self {
            Self::Symbol(symbol) if symbol.name() == "default" => path::name(&symbol.path).into(),
            Self::Symbol(symbol) => symbol.qualified_name(),
            Self::Attached(Attached { object, name, .. }) => format!("{object}.{name}"),
            Self::File(file) => path::name(file).to_owned(),
            Self::Word { word, .. } | Self::Quoted(word) => word.clone(),
        }
    }
}

impl Trail {
    pub fn start(node: Node, weight: f32, change: &Arc<str>) -> Self {
        Self {
            node,
            weight,
            confidence: Confidence::Resolved,
            change: change.clone(),
            is_start: true,
        }
    }

    /// One step on, keeping a share of the weight.
    pub fn to(&self, node: Node, share: f32, confidence: Confidence) -> Self {
        Self {
            node,
            weight: self.weight * share,
            confidence: self.confidence.min(confidence),
            change: self.change.clone(),
            is_start: false,
        }
    }

    /// The clue for a test that has reached this node by `verb`, such as `uses`.
    pub fn clue(&self, verb: &str, share: f32, confidence: Confidence) -> Clue {
        let is_near = self.is_start || self.node.file() == Some(&self.change);
        let via = if is_near { "" } else { "indirect: " };
        Clue {
            signal: Signal::Code,
            weight: self.weight * share,
            reason: format!("{via}{verb} {}", self.node.label()),
            confidence: self.confidence.min(confidence).max(Confidence::Inferred),
            change: self.change.clone(),
        }
    }
}
