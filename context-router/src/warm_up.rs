//! Fills the cache in the background, so that a long-lived engine's later questions parse little.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use context_cache::internal::lower_thread_priority;
use context_core::Cancellation;
use context_core::internal::facts::MAX_PARSED_BYTES;
use context_core::internal::{Codebase, FileEntry, QueryOptions, Role, lock};

use crate::Engine;
use crate::fact_cache::load_or_parse;
use crate::query_context::QueryContext;

/// Less source is parsed in a moment by whatever question needs it.
const MIN_SOURCE_BYTES: u64 = 1 << 20;
/// Of more source, questions will only ever touch a small part.
const MAX_SOURCE_BYTES: u64 = 64 << 20;
const PAUSE: Duration = Duration::from_millis(20);

/// The background work of one engine. It ends when the engine does.
#[derive(Default)]
pub(crate) struct WarmUp {
    running_queries: Arc<AtomicUsize>,
    closing: Cancellation,
    thread: Mutex<Option<JoinHandle<()>>>,
    is_started: AtomicBool,
}

/// Holds the work back for as long as it lives.
pub(crate) struct Pause<'a>(&'a AtomicUsize);

impl WarmUp {
    pub(crate) fn pause(&self) -> Pause<'_> {
        self.running_queries.fetch_add(1, Ordering::Relaxed);
        Pause(&self.running_queries)
    }

    /// Starts the work, unless it has been started or the query's files are too few or too many.
    pub(crate) fn start(&self, engine: &Engine, cx: &QueryContext<'_>) {
        if self.is_started.swap(true, Ordering::Relaxed) {
            return;
        }
        let bytes = cx
            .snapshot
            .files()
            .filter(|file| context_syntax::supports(&file.path))
            .map(|file| file.size)
            .sum();
        if !(MIN_SOURCE_BYTES..=MAX_SOURCE_BYTES).contains(&bytes) {
            return;
        }
        // The thread's engine must not keep this alive.
        let engine = Engine {
            warm_up: None,
            ..engine.clone()
        };
        let options = QueryOptions {
            cancellation: self.closing.clone(),
            ..QueryOptions::default()
        };
        let running_queries = self.running_queries.clone();
        let work = move || {
            lower_thread_priority();
            if let Ok(cx) = engine.begin(&options) {
                fill_cache(&cx, &running_queries);
            }
        };
        *lock(&self.thread) = thread::Builder::new()
            .name("warm-up".to_owned())
            .spawn(work)
            .ok();
    }
}

/// What is made goes to the store alone, so the engine's memory does not grow.
fn fill_cache(cx: &QueryContext<'_>, running_queries: &AtomicUsize) {
    let may_go_on = || {
        while running_queries.load(Ordering::Relaxed) > 0 && !cx.interrupt().should_stop() {
            thread::sleep(PAUSE);
        }
        !cx.interrupt().should_stop()
    };
    if may_go_on() {
        crate::mentions::build_index(cx);
    }
    if may_go_on() {
        context_search::ranked::build_statistics(cx);
    }
    let is_worth_parsing = |file: &&FileEntry| {
        context_syntax::supports(&file.path)
            && file.size <= MAX_PARSED_BYTES
            && matches!(Role::of(&file.path), Role::Source | Role::Test)
            && !cx.is_bundle(&file.path)
    };
    for file in cx
        .snapshot
        .files()
        .filter(is_worth_parsing)
        .take_while(|_| may_go_on())
    {
        if let Ok(text) = cx.snapshot.read_text(&file.path) {
            load_or_parse(&file.path, &text, cx.store(), cx.interrupt());
        }
    }
}

impl Drop for Pause<'_> {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Ordering::Relaxed);
    }
}

impl Drop for WarmUp {
    fn drop(&mut self) {
        self.closing.cancel();
        if let Some(thread) = lock(&self.thread).take() {
            // Work that failed has lost nothing but itself.
            let _ = thread.join();
        }
    }
}
