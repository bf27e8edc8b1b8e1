//! The text of a diagram. Names stand only in escaped labels, so a repository cannot add a
//! directive or a link.

use context_core::internal::Printable;

use super::map::Map;

/// The language of [`Engine::diagram`](crate::Engine::diagram) and
/// [`Engine::trace_diagram`](crate::Engine::trace_diagram).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DiagramFormat {
    /// A Mermaid flowchart.
    Mermaid,
    /// A Graphviz digraph.
    Dot,
}

/// Where a diagram's arrows point.
#[derive(Clone, Copy)]
pub(in crate::routes) enum Flow {
    Right,
    Down,
}

impl DiagramFormat {
    pub(super) fn draw(self, map: &Map) -> String {
        let numbered = || map.nodes.iter().enumerate();
        let nodes =
            numbered().map(|(index, node)| self.node(index, &[&node.name], node.is_service));
        let arrows = numbered().flat_map(|(from, node)| {
            (node.dependencies.iter()).map(move |to| self.arrow(from, *to, false))
        });
        let notes = map.notes.iter().map(|note| self.comment(note));
        self.document(Flow::Right, nodes.chain(arrows).chain(notes).collect())
    }

    pub(in crate::routes) fn document(self, flow: Flow, lines: Vec<String>) -> String {
        let (start, end) = match (self, flow) {
            (Self::Mermaid, Flow::Right) => ("flowchart LR\n", ""),
            (Self::Mermaid, Flow::Down) => ("flowchart TD\n", ""),
            (Self::Dot, Flow::Right) => ("digraph {\n  rankdir=LR\n", "}\n"),
            (Self::Dot, Flow::Down) => ("digraph {\n", "}\n"),
        };
        let lines: String = lines.iter().map(|line| format!("  {line}\n")).collect();
        format!("{start}{lines}{end}")
    }

    pub(in crate::routes) fn node(self, index: usize, lines: &[&str], is_round: bool) -> String {
        let lines: Vec<String> = lines.iter().map(|line| self.escape(line)).collect();
        let label = lines.join(match self {
            Self::Mermaid => "<br>",
            Self::Dot => "\\n",
        });
        match (self, is_round) {
            (Self::Mermaid, true) => format!("n{index}([\"{label}\"])"),
            (Self::Mermaid, false) => format!("n{index}[\"{label}\"]"),
            (Self::Dot, true) => format!("n{index} [label=\"{label}\"]"),
            (Self::Dot, false) => format!("n{index} [label=\"{label}\" shape=box]"),
        }
    }

    pub(in crate::routes) fn arrow(self, from: usize, to: usize, is_dotted: bool) -> String {
        match (self, is_dotted) {
            (Self::Mermaid, true) => format!("n{from} -.-> n{to}"),
            (Self::Mermaid, false) => format!("n{from} --> n{to}"),
            (Self::Dot, true) => format!("n{from} -> n{to} [style=dotted]"),
            (Self::Dot, false) => format!("n{from} -> n{to}"),
        }
    }

    pub(in crate::routes) fn comment(self, text: &str) -> String {
        match self {
            Self::Mermaid => format!("%% {}", self.escape(text)),
            Self::Dot => format!("// {}", self.escape(text)),
        }
    }

    fn escape(self, text: &str) -> String {
        let escape = |character: char| match self {
            Self::Mermaid if "\"#%&<>`{}\\".contains(character) => {
                format!("#{};", character as u32)
            }
            Self::Dot if "\"\\".contains(character) => format!("\\{character}"),
            _ => character.to_string(),
        };
        Printable(text).to_string().chars().map(escape).collect()
    }
}
