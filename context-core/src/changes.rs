//! The changes that a verification plan is for.

/// The changes that [`Query::tests`](crate::Query::tests) plans for.
///
/// ```
/// use context_core::{Changes, Query};
///
/// let before_a_commit = Query::tests(Changes::uncommitted());
/// let before_a_merge = Query::tests(Changes::since("main").within(["api"]));
/// let before_an_edit = Query::tests(Changes::to(["src/cart.py", "Cart.total"]));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Changes {
    source: ChangeSource,
    limits: Vec<String>,
}

/// Where [`Changes`] come from. Each variant is described at its constructor.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum ChangeSource {
    Uncommitted,
    Since(String),
    To(Vec<String>),
    Commits(String),
}

impl Changes {
    /// What differs from the last commit, whether staged, unstaged or untracked.
    pub fn uncommitted() -> Self {
        Self::new(ChangeSource::Uncommitted)
    }

    /// All that has changed since the current branch left a revision, committed or not.
    pub fn since(revision: impl Into<String>) -> Self {
        Self::new(ChangeSource::Since(revision.into()))
    }

    /// What one commit changed, or the commits of a range `A..B`. The plan then opens with the
    /// commits and their changed lines, and leaves out what they only reformatted.
    pub fn commits(revisions: impl Into<String>) -> Self {
        Self::new(ChangeSource::Commits(revisions.into()))
    }

    /// A change, made or intended, to each target: a file, a folder, `PATH:A-B` or a symbol.
    pub fn to(targets: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self::new(ChangeSource::To(
            targets.into_iter().map(Into::into).collect(),
        ))
    }

    /// Keeps only the changes in these files and folders. An empty list keeps all.
    pub fn within(mut self, paths: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.limits = paths.into_iter().map(Into::into).collect();
        self
    }

    fn new(source: ChangeSource) -> Self {
        Self {
            source,
            limits: Vec::new(),
        }
    }

    #[doc(hidden)]
    pub fn source(&self) -> &ChangeSource {
        &self.source
    }

    #[doc(hidden)]
    pub fn limits(&self) -> &[String] {
        &self.limits
    }
}
