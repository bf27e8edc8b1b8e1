//! Uses the cache alone, to reuse a host's own computation until any file changes.
//!
//! ```sh
//! cargo run --example cache -- [DIR]    # twice: the second run counts nothing
//! ```
//!
//! `Engine::builder().cache(cache)` lets an engine share the same cache.
#![allow(clippy::print_stdout)]

use std::error::Error;
use std::io;

use context_cache::{Cache, Snapshot, Worktree};

fn count_lines(snapshot: &Snapshot) -> io::Result<usize> {
    let sources = snapshot.paths().filter(|path| path.ends_with(".rs"));
    sources
        .map(|path| Ok(snapshot.read_text(path)?.lines().count()))
        .sum()
}

fn main() -> Result<(), Box<dyn Error>> {
    let dir = std::env::args().nth(1).unwrap_or_else(|| ".".to_owned());
    let cache = Cache::default_dir().map_or_else(Cache::in_memory, Cache::open);
    let worktree = Worktree::open(dir)?
        .with_cache(&cache)
        .with_tool_version(concat!("line counter ", env!("CARGO_PKG_VERSION")));

    let snapshot = worktree.snapshot()?;
    let answer = worktree.memoize(&snapshot, "lines of Rust", || {
        println!("counting");
        count_lines(&snapshot).map(|lines| lines.to_string().into_bytes())
    })?;
    println!("{} lines of Rust", String::from_utf8(answer)?);
    Ok(())
}
