//! A trace as a diagram.

use context_core::{Bundle, Confidence, Query, Result};

use crate::Engine;
use crate::routes::graph::{DiagramFormat, Flow};

impl Engine {
    /// Draws the answer to a [`Query::trace`] or [`Query::trace_up`] as a flowchart, with
    /// an arrow from each step to those below it. An inferred step has a dotted arrow.
    ///
    /// # Errors
    ///
    /// Those of [`query`](Self::query).
    pub fn trace_diagram(&self, query: &Query, format: DiagramFormat) -> Result<String> {
        self.query(query).map(|trace| draw(&trace, format))
    }
}

fn draw(trace: &Bundle, format: DiagramFormat) -> String {
    let mut lines = Vec::new();
    let mut ancestors: Vec<usize> = Vec::new();
    let steps = trace
        .evidence()
        .iter()
        .filter_map(|step| Some((step, step.depth()?)));
    for (index, (step, depth)) in steps.enumerate() {
        let place = format!("{}:{}", step.path(), step.line().unwrap_or(1));
        let label = Vec::from_iter(step.remark().or(step.symbol()).into_iter().chain([&*place]));
        lines.push(format.node(index, &label, false));
        ancestors.truncate(depth.into());
        let is_inferred = step.confidence() == Some(Confidence::Inferred);
        lines.extend((ancestors.last()).map(|parent| format.arrow(*parent, index, is_inferred)));
        ancestors.push(index);
    }
    for omission in trace.omissions() {
        let (count, what) = (omission.count(), omission.what());
        lines.push(format.comment(&format!("{count} {what} are left out")));
    }
    lines.extend(trace.notes().iter().map(|note| format.comment(note)));
    format.document(Flow::Down, lines)
}
