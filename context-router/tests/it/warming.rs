//! A long-lived engine fills the cache in the background.

use std::fs;
use std::path::Path;
use std::thread;
use std::time::Duration;

use context_router::{Engine, Indexing, Query};

use crate::fixture::Project;

const FILES: usize = 40;

fn files_under(folder: &Path) -> usize {
    let count = |entry: fs::DirEntry| match entry.path().is_dir() {
        true => files_under(&entry.path()),
        false => 1,
    };
    fs::read_dir(folder).unwrap().flatten().map(count).sum()
}

#[test]
fn after_its_first_answer_an_engine_parses_files_that_no_question_has_needed() {
    let project = Project::new("");
    let padding = format!("# {}\n", "so that the project is worth it ".repeat(30)).repeat(30);
    for number in 0..FILES {
        project.write(
            &format!("part_{number}.py"),
            format!("def part_{number}(): pass\n{padding}"),
        );
    }
    let open = |indexing, cache: &Path| {
        let builder = Engine::builder().language_servers(false).long_lived(true);
        let engine = builder
            .indexing(indexing)
            .cache_dir(cache)
            .open(project.root())
            .unwrap();
        engine.query(&Query::find("part_1.py")).unwrap();
        engine
    };
    let (idle_cache, cache) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let (idle, warming) = (
        open(Indexing::Off, idle_cache.path()),
        open(Indexing::Auto, cache.path()),
    );

    let is_warm = (0..6_000).any(|_| {
        thread::sleep(Duration::from_millis(20));
        files_under(cache.path()) > FILES
    });

    assert!(is_warm);
    assert!(files_under(idle_cache.path()) < FILES / 4);
    let answer = |engine: &Engine| engine.symbol("part_7").unwrap().to_string();
    assert_eq!(answer(&warming), answer(&idle));
}
