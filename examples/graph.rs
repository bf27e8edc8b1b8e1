//! Takes the graph of a repository from an engine, and orders its files by nearness to one of them.
//!
//! ```sh
//! cargo run --example graph -- [DIR] [FILE]
//! ```
//!
//! A host that knows the edges itself needs only `context-graph`, and `Graph::add_dependency`.
#![allow(clippy::print_stdout)]

use std::error::Error;

use context_graph::Graph;
use context_router::Engine;

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let engine = Engine::open(arguments.next().as_deref().unwrap_or("."))?;
    let (snapshot, graph): (_, Graph) = (engine.snapshot()?, engine.dependency_graph()?);

    let mut files = Vec::from_iter(snapshot.paths());
    let busiest = files
        .iter()
        .max_by_key(|file| graph.dependencies(file).len());
    let focus = arguments.next().or(busiest.map(ToString::to_string));
    let prior = graph.prior(focus.as_deref());

    // A prior only orders: a file with no connection comes last, and is still there.
    files.sort_by(|a, b| prior.nearness(b).total_cmp(&prior.nearness(a)));
    for file in files.iter().take(10) {
        let reason = prior.reason(file).unwrap_or_default();
        println!("{:.2}  {file}  {reason}", prior.nearness(file));
    }
    Ok(())
}
