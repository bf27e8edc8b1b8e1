//! Sends a checkout's committed files to an OpenSearch corpus.

use std::collections::BTreeSet;

use context_cache::Worktree;
use context_cache::internal::Checkout;
use context_core::internal::git::Git;
use context_core::internal::{Interrupt, decode_text, is_binary, parallel_map};
use context_core::{Cancellation, Error, Result};
use context_remote::{Blob, Commit, Document, Fault};

use super::origin_name;
use super::settings::error_of;
use crate::Engine;

/// The text of a larger file is not sent.
const MAX_TEXT_BYTES: u64 = 1 << 20;

/// What [`Engine::push`] sends, and where.
#[derive(Clone, Debug, Default)]
pub struct Push {
    corpus: Option<String>,
    repository: Option<String>,
    cancellation: Cancellation,
}

impl Push {
    /// A push of the checked-out commit to the first OpenSearch corpus that is configured.
    pub fn new() -> Self {
        Self::default()
    }

    /// Picks a corpus by its name in the configuration.
    pub fn with_corpus(mut self, name: impl Into<String>) -> Self {
        self.corpus = Some(name.into());
        self
    }

    /// Names the repository in the corpus. The default is the path of its origin's URL, such as
    /// `shop/api`, or else its folder's name.
    pub fn with_repository(mut self, name: impl Into<String>) -> Self {
        self.repository = Some(name.into());
        self
    }

    /// Lets another thread stop the push. The next one goes on from there.
    pub fn with_cancellation(mut self, cancellation: Cancellation) -> Self {
        self.cancellation = cancellation;
        self
    }
}

/// What [`Engine::push`] did.
#[derive(Clone, Debug)]
pub struct PushReport {
    repository: String,
    commit: String,
    sent: usize,
    removed: usize,
    without_text: Vec<String>,
}

impl PushReport {
    /// The repository's name in the corpus.
    pub fn repository(&self) -> &str {
        &self.repository
    }

    /// The commit that the corpus now holds.
    pub fn commit(&self) -> &str {
        &self.commit
    }

    /// How many files were new or had changed.
    pub fn sent(&self) -> usize {
        self.sent
    }

    /// How many files were deleted.
    pub fn removed(&self) -> usize {
        self.removed
    }

    /// The files whose text the corpus lacks, because they are over 1 MiB or not in this clone.
    pub fn without_text(&self) -> &[String] {
        &self.without_text
    }
}

impl Engine {
    /// Makes an OpenSearch corpus hold the text and symbols of the commit that is checked out.
    ///
    /// Only what differs is sent. A push may be interrupted and repeated, but two pushes of one
    /// repository must not run at once. `progress` is told the files done and the files to do.
    pub fn push(&self, push: &Push, progress: impl Fn(u64, u64)) -> Result<PushReport> {
        let root = self
            .roots
            .only()
            .ok_or_else(|| Error::invalid("there are several roots", "push one at a time"))?;
        let (corpus, index) = self.corpora.opensearch(push.corpus.as_deref())?;
        let repository = push
            .repository
            .clone()
            .or_else(|| origin_name(root))
            .unwrap_or_else(|| root.name.clone());
        check_name(&repository)?;
        let head = Head::list(&root.worktree, repository)?;
        let interrupt = Interrupt {
            deadline: None,
            cancellation: push.cancellation.clone(),
        };
        let pushed = index.push(&head, &progress, &interrupt).map_err(|fault| {
            match push.cancellation.is_cancelled() {
                true => Error::Cancelled,
                false => error_of(corpus, &fault),
            }
        })?;
        let without_text = head
            .blobs
            .iter()
            .filter(|blob| head.unread.contains(&blob.id));
        Ok(PushReport {
            without_text: without_text.map(|blob| blob.path.clone()).collect(),
            repository: head.repository,
            commit: head.id,
            sent: pushed.sent,
            removed: pushed.removed,
        })
    }
}

fn check_name(repository: &str) -> Result<()> {
    let is_allowed = |character: char| character.is_alphanumeric() || "-_.".contains(character);
    let is_part = |part: &str| !matches!(part, "" | "." | "..") && part.chars().all(is_allowed);
    match repository.split('/').all(is_part) {
        true => Ok(()),
        false => Err(Error::invalid(
            format!("{repository:?} cannot name a repository"),
            "give a name of letters, digits and -_./",
        )),
    }
}

/// The commit that is checked out, read from Git's objects and not from the worktree.
struct Head<'a> {
    worktree: &'a Worktree,
    repository: String,
    id: String,
    blobs: Vec<Blob>,
    /// The ids of the blobs that are too large, or that a partial clone lacks.
    unread: BTreeSet<String>,
}

impl<'a> Head<'a> {
    fn list(worktree: &'a Worktree, repository: String) -> Result<Self> {
        let git = |arguments: &[&str]| worktree.git(arguments);
        let no_commit = |error| {
            Error::invalid(
                format!("cannot read the checked-out commit: {error}"),
                "push from a Git repository that has a commit",
            )
        };
        let id = git.resolve("HEAD").map_err(no_commit)?;
        let files = git.tree(&id).map_err(no_commit)?;
        let mut head = Self {
            worktree,
            repository,
            id,
            blobs: Vec::new(),
            unread: BTreeSet::new(),
        };
        for file in files {
            let size = file.size.filter(|size| *size <= MAX_TEXT_BYTES);
            head.unread.extend(size.is_none().then(|| file.id.clone()));
            head.blobs.push(Blob {
                path: file.path,
                id: file.id,
                size: size.unwrap_or(0),
            });
        }
        Ok(head)
    }
}

impl Commit for Head<'_> {
    fn repository(&self) -> &str {
        &self.repository
    }

    fn id(&self) -> &str {
        &self.id
    }

    fn blobs(&self) -> &[Blob] {
        &self.blobs
    }

    fn documents(&self, blobs: &[&Blob]) -> Result<Vec<Document>, Fault> {
        let unreadable = || {
            Fault::Other("got no text, since Git cannot read the commit; run git fsck".to_owned())
        };
        let ids: Vec<&str> = blobs
            .iter()
            .filter(|blob| blob.size > 0)
            .map(|blob| blob.id.as_str())
            .collect();
        // Git prints the blobs end to end, and the listing says how long each is.
        let output = match ids.is_empty() {
            true => Vec::new(),
            false => self
                .worktree
                .git(&[&["show"], &ids[..]].concat())
                .map_err(|_| unreadable())?,
        };
        let mut rest = output.as_slice();
        let contents = blobs
            .iter()
            .map(|blob| Some((*blob, rest.split_off(..blob.size as usize)?)));
        let contents: Vec<(&Blob, &[u8])> = contents
            .collect::<Option<_>>()
            .filter(|_| rest.is_empty())
            .ok_or_else(unreadable)?;
        Ok(parallel_map(&contents, |(blob, bytes)| {
            match self.unread.contains(&blob.id) {
                true => Document::default(),
                false => document(&blob.path, bytes),
            }
        }))
    }
}

fn document(path: &str, bytes: &[u8]) -> Document {
    let text = decode_text(bytes.to_vec());
    if is_binary(&text) {
        return Document::default();
    }
    let facts = context_syntax::parse(path, &text, &Interrupt::default());
    let names = facts.iter().flat_map(|facts| {
        facts
            .definitions
            .iter()
            .map(|definition| facts[definition.name].to_owned())
    });
    Document {
        symbols: Vec::from_iter(names.collect::<BTreeSet<_>>()),
        text: Some(text),
    }
}
