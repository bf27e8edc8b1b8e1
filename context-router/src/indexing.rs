//! The text index, as a host sees it.

use std::env;
use std::sync::Arc;

use context_cache::internal::Checkout;
use context_cache::{Cache, Worktree};
use context_core::internal::{CommandLine, Interrupt, Key};
use context_core::{Cancellation, Error, Result};
use context_search::{IndexOptions, IndexPolicy, IndexSummary, TextSearch};

use crate::Engine;
use crate::findings::Findings;
use crate::query_context::QueryContext;

/// When an engine uses its indexes of text and words. It changes an answer's speed, never its content.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Indexing {
    /// Uses an index if there is one. A long-lived engine builds them and parses the source in the
    /// background if the tree is large, and scans until they are ready.
    #[default]
    Auto,
    /// Builds an index at the first search, which waits for it, whatever the tree's size.
    Always,
    /// Always scans, and does nothing in the background.
    Off,
}

impl Indexing {
    pub(crate) fn from_environment() -> Result<Self> {
        match &*env::var_os("CTX_INDEX")
            .unwrap_or_default()
            .to_string_lossy()
        {
            "" | "auto" => Ok(Self::Auto),
            "always" => Ok(Self::Always),
            "off" => Ok(Self::Off),
            other => Err(Error::invalid(
                format!("CTX_INDEX is {other:?}"),
                "set it to auto, always or off",
            )),
        }
    }

    pub(crate) fn text_search(
        self,
        worktree: &Worktree,
        cache: &Cache,
        long_lived: bool,
    ) -> TextSearch {
        let policy = match self {
            Self::Off => return TextSearch::new(),
            Self::Always => IndexPolicy::Always,
            Self::Auto if long_lived => IndexPolicy::InBackground,
            Self::Auto => IndexPolicy::OnRequest,
        };
        TextSearch::with_index(IndexOptions {
            store: Arc::new(cache.clone()),
            worktree: Key::of(worktree.root()),
            repository: worktree.repository_key(),
            policy,
        })
    }
}

/// The state of the text index after [`Engine::build_index`].
#[derive(Clone, Debug)]
pub struct IndexReport {
    /// One for each root.
    summaries: Vec<IndexSummary>,
    notes: Vec<String>,
}

impl IndexReport {
    /// How many files are searched.
    pub fn files(&self) -> usize {
        self.summaries.iter().map(|root| root.files).sum()
    }

    /// How many of them were new to the index, or had changed.
    pub fn files_read(&self) -> usize {
        self.summaries.iter().map(|root| root.files_read).sum()
    }

    /// The size of all the files.
    pub fn text_bytes(&self) -> u64 {
        self.summaries.iter().map(|root| root.text_bytes).sum()
    }

    /// The size of the index.
    pub fn index_bytes(&self) -> u64 {
        self.summaries.iter().map(|root| root.index_bytes).sum()
    }

    /// Whether the index is in the cache folder. If not, it ends with this engine.
    pub fn is_stored(&self) -> bool {
        self.summaries.iter().all(|root| root.is_stored)
    }

    /// What was passed over, a sentence each.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }
}

impl Engine {
    /// Builds, updates or repairs the text index now, on all cores. No query requires it.
    ///
    /// `progress` is told the bytes done and the bytes to do, from any thread. A build that is
    /// cancelled keeps what it has finished. Fails if indexing is [`Indexing::Off`].
    ///
    /// ```
    /// use context_router::{Cancellation, Engine};
    /// # let dir = tempfile::tempdir()?;
    /// # std::fs::write(dir.path().join("a.py"), "import os\n")?;
    /// # let engine = Engine::builder().cache_in_memory().open(dir.path())?;
    ///
    /// let report = engine.build_index(&Cancellation::new(), |_done, _total| {})?;
    /// assert_eq!(report.files(), 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn build_index(
        &self,
        cancellation: &Cancellation,
        progress: impl Fn(u64, u64) + Sync,
    ) -> Result<IndexReport> {
        let interrupt = Interrupt {
            deadline: None,
            cancellation: cancellation.clone(),
        };
        let mut report = IndexReport {
            summaries: Vec::new(),
            notes: Vec::new(),
        };
        for root in self.roots.iter() {
            let snapshot = root.worktree.snapshot_until(&interrupt)?;
            report
                .summaries
                .push(root.text.build_index(&snapshot, &progress, &interrupt)?);
            report.notes.extend_from_slice(&snapshot.parts().gaps);
            match root.worktree.skipped_links() {
                0 => {}
                1 => report
                    .notes
                    .push("1 symbolic link is not followed".to_owned()),
                links => report
                    .notes
                    .push(format!("{links} symbolic links are not followed")),
            }
        }
        Ok(report)
    }
}

/// Says why answers are slower than they could be. These notes are not cached with the findings,
/// since their cause can pass while the files stay the same.
pub(crate) fn add_notes(cx: &QueryContext<'_>, findings: &mut Findings) {
    findings.notes.extend(
        cx.roots()
            .iter()
            .filter_map(|root| root.worktree.take_notice()),
    );
    let has_searched = findings
        .backends
        .iter()
        .any(|it| it == "text" || it == "index");
    if has_searched && cx.view.lacks_index() {
        let index = cx.roots().hints.command(CommandLine::new("index"));
        let note = format!("This tree is large; to search it faster, run: {index}");
        findings.notes.push(note);
    }
}
