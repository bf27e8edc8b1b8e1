//! Brings the index up to date with one commit.
//!
//! What to send comes from comparing the commit's blob ids with those that the index holds. That
//! needs no history, so it works in a shallow clone and after a force push, and a push that was
//! interrupted goes on where it stopped.

use std::collections::HashMap;

use context_core::internal::Interrupt;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{OpenSearch, Page, document_id};
use crate::http::pause_before_retry;
use crate::{Fault, short_name};

const BATCH_FILES: usize = 500;
const BATCH_BYTES: u64 = 4 << 20;
const LISTING_PAGE_SIZE: usize = 5_000;

/// A commit of a repository.
pub trait Commit {
    /// The repository's name in the index.
    fn repository(&self) -> &str;

    /// The commit's id.
    fn id(&self) -> &str;

    /// Its regular files.
    fn blobs(&self) -> &[Blob];

    /// The document of each blob, in order.
    fn documents(&self, blobs: &[&Blob]) -> Result<Vec<Document>, Fault>;
}

/// A committed file.
#[derive(Clone, Debug)]
pub struct Blob {
    /// From the repository's root.
    pub path: String,
    /// Git's id of the content.
    pub id: String,
    /// The bytes that its document will hold, at most.
    pub size: u64,
}

/// What is stored of a file.
#[derive(Clone, Debug, Default)]
pub struct Document {
    /// `None` for a file that is binary or too large. Its path can still be found.
    pub text: Option<String>,
    /// The names that it defines.
    pub symbols: Vec<String>,
}

/// What a push did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pushed {
    /// The files that were new or had changed.
    pub sent: usize,
    /// The files that the commit no longer has.
    pub removed: usize,
}

#[derive(Deserialize)]
struct StoredBlob {
    path: String,
    blob: String,
}

impl OpenSearch {
    /// Makes the index hold exactly this commit of its repository. `progress` is told the files
    /// done and the files to do.
    pub fn push(
        &self,
        commit: &dyn Commit,
        progress: &dyn Fn(u64, u64),
        interrupt: &Interrupt,
    ) -> Result<Pushed, Fault> {
        self.create_index(interrupt)?;
        let repository = commit.repository();
        let state = self.states(&[repository], interrupt)?.pop().flatten();
        if state.is_some_and(|state| state.is_complete && state.commit == commit.id()) {
            return Ok(Pushed::default());
        }
        self.set_state(commit, false, interrupt)?;
        let mut stored = self.stored_blobs(repository, interrupt)?;
        let is_changed = |blob: &&Blob| stored.remove(&blob.path).as_ref() != Some(&blob.id);
        let changed: Vec<&Blob> = commit.blobs().iter().filter(is_changed).collect();
        let removed: Vec<String> = stored.into_keys().collect();
        let (mut done, total) = (0, (changed.len() + removed.len()) as u64);
        let mut send = |actions: Vec<String>| {
            done += actions.len() as u64;
            self.bulk(actions, interrupt)
                .map(|()| progress(done, total))
        };
        for batch in batches(&changed) {
            let documents = batch.iter().zip(commit.documents(batch)?);
            send(
                documents
                    .map(|(blob, document)| store_action(repository, blob, &document))
                    .collect(),
            )?;
        }
        for batch in removed.chunks(BATCH_FILES) {
            let action = |path: &String| {
                format!(
                    "{}\n",
                    json!({"delete": {"_id": document_id(repository, path)}})
                )
            };
            send(batch.iter().map(action).collect())?;
        }
        self.set_state(commit, true, interrupt)?;
        Ok(Pushed {
            sent: changed.len(),
            removed: removed.len(),
        })
    }

    fn create_index(&self, interrupt: &Interrupt) -> Result<(), Fault> {
        let count = || self.post::<Value>("_count", "{}".to_owned(), interrupt);
        match count() {
            Err(Fault::Missing) => {}
            other => return other.map(drop),
        }
        let definition = include_str!("index.json").to_owned();
        match self.connection.send::<Value>(
            "PUT",
            &format!("/{}", self.index),
            definition,
            interrupt,
        ) {
            // Another push may have created it meanwhile.
            Err(fault) if count().is_err() => Err(fault),
            _ => Ok(()),
        }
    }

    /// Records the commit, and makes everything written so far visible to searches.
    fn set_state(
        &self,
        commit: &dyn Commit,
        is_complete: bool,
        interrupt: &Interrupt,
    ) -> Result<(), Fault> {
        let repository = commit.repository();
        let state = json!({"kind": "repository", "repository": repository, "commit": commit.id(), "is_complete": is_complete});
        self.bulk(
            vec![index_action(&document_id(repository, ""), &state)],
            interrupt,
        )?;
        self.post::<Value>("_refresh", String::new(), interrupt)
            .map(drop)
    }

    /// The blob id of each file that the index holds of a repository, by path.
    fn stored_blobs(
        &self,
        repository: &str,
        interrupt: &Interrupt,
    ) -> Result<HashMap<String, String>, Fault> {
        let request = json!({
            "size": LISTING_PAGE_SIZE,
            "_source": ["path", "blob"],
            "sort": ["path"],
            "query": {"bool": {"filter": [{"term": {"kind": "file"}}, {"term": {"repository": repository}}]}},
        });
        let (mut stored, mut after) = (HashMap::new(), None);
        loop {
            let page: Page<StoredBlob> = self.page(&request, after.as_ref(), interrupt)?;
            if !page.is_whole() {
                return Err(Fault::Other(
                    "has shards that are unavailable; push when it has recovered".to_owned(),
                ));
            }
            let is_last = page.hits.hits.len() < LISTING_PAGE_SIZE;
            for hit in page.hits.hits {
                stored.insert(hit.source.path, hit.source.blob);
                after = Some(hit.sort);
            }
            if is_last {
                return Ok(stored);
            }
        }
    }

    /// Carries out actions. The request succeeds even if some fail, so each result is checked.
    fn bulk(&self, mut actions: Vec<String>, interrupt: &Interrupt) -> Result<(), Fault> {
        #[derive(Deserialize)]
        struct Results {
            items: Vec<HashMap<String, Outcome>>,
        }
        #[derive(Deserialize)]
        struct Outcome {
            status: u16,
        }
        let mut attempt = 1;
        loop {
            let results: Results = self.post("_bulk", actions.concat(), interrupt)?;
            let outcomes = Vec::from_iter(results.items.iter().flatten());
            if outcomes.len() != actions.len() {
                return Err(Fault::Malformed);
            }
            let mut throttled = Vec::new();
            for (action, (kind, &Outcome { status })) in actions.into_iter().zip(outcomes) {
                match status {
                    200..=299 => {}
                    // A deletion of what is already gone is done.
                    404 if kind == "delete" => {}
                    404 => {
                        return Err(Fault::Other(
                            "lost the index during the push; push again".to_owned(),
                        ));
                    }
                    429 | 503 => throttled.push(action),
                    _ => return Err(Fault::Status(status)),
                }
            }
            if throttled.is_empty() {
                return Ok(());
            } else if !pause_before_retry(attempt, None, interrupt) {
                return Err(Fault::Throttled);
            }
            (actions, attempt) = (throttled, attempt + 1);
        }
    }
}

fn batches<'a, 'b>(mut rest: &'a [&'b Blob]) -> impl Iterator<Item = &'a [&'b Blob]> {
    std::iter::from_fn(move || {
        let mut bytes = 0;
        let has_room = |blob: &&&Blob| {
            let is_open = bytes < BATCH_BYTES;
            bytes += blob.size;
            is_open
        };
        let (batch, later) =
            rest.split_at(rest.iter().take(BATCH_FILES).take_while(has_room).count());
        rest = later;
        (!batch.is_empty()).then_some(batch)
    })
}

fn store_action(repository: &str, blob: &Blob, document: &Document) -> String {
    let source = json!({
        "kind": "file",
        "repository": repository,
        "short_name": short_name(repository),
        "path": blob.path,
        "blob": blob.id,
        "text": document.text,
        "symbols": document.symbols,
    });
    index_action(&document_id(repository, &blob.path), &source)
}

fn index_action(id: &str, source: &Value) -> String {
    format!("{}\n{source}\n", json!({"index": {"_id": id}}))
}
