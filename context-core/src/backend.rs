//! Sources of evidence that a host adds.

use crate::internal::Interrupt;
use crate::{Evidence, Route, Snapshot};

/// Why a [`Backend`] could not answer.
pub type BackendError = Box<dyn std::error::Error + Send + Sync>;

/// A source of evidence that a host adds to the engine.
///
/// The engine asks every backend on every query but a read or an exhaustive search, then ranks
/// their evidence with its own and fits it to the budget. A failure makes the answer partial and
/// is named in its notes. The engine shows the evidence unchecked, and waits for the call however
/// long it takes, so slow work should poll [`Request::should_stop`].
///
/// ```
/// use context_core::{Backend, BackendError, Evidence, Request, Section};
///
/// /// Points to the design note that is named after the subject.
/// struct DesignNotes;
///
/// impl Backend for DesignNotes {
///     fn name(&self) -> &str {
///         "design-notes"
///     }
///
///     fn evidence(&self, request: &Request<'_>) -> Result<Vec<Evidence>, BackendError> {
///         let path = format!("design/{}.md", request.subject());
///         let exists = request.snapshot().contains(&path);
///         Ok(exists.then(|| Evidence::new(Section::File, path)).into_iter().collect())
///     }
/// }
/// ```
pub trait Backend: Send + Sync {
    /// A short name for the bundle's list of backends.
    fn name(&self) -> &str;

    /// The evidence for a request, best first. Return none for a route that does not concern you.
    fn evidence(&self, request: &Request<'_>) -> Result<Vec<Evidence>, BackendError>;

    /// A value that changes whenever the same request on the same files could give other evidence.
    /// With one, the evidence is cached; by default the backend is asked every time.
    fn version(&self) -> Option<String> {
        None
    }
}

/// What a [`Backend`] is asked.
#[derive(Clone, Copy, Debug)]
pub struct Request<'a> {
    route: Route,
    subject: &'a str,
    snapshot: &'a Snapshot,
    interrupt: &'a Interrupt,
}

impl<'a> Request<'a> {
    #[doc(hidden)]
    pub fn new(
        route: Route,
        subject: &'a str,
        snapshot: &'a Snapshot,
        interrupt: &'a Interrupt,
    ) -> Self {
        Self {
            route,
            subject,
            snapshot,
            interrupt,
        }
    }

    /// The route that the question took.
    pub fn route(&self) -> Route {
        self.route
    }

    /// What the question is about: the name, path, pattern or words.
    pub fn subject(&self) -> &'a str {
        self.subject
    }

    /// The repository's files.
    pub fn snapshot(&self) -> &'a Snapshot {
        self.snapshot
    }

    /// Whether the query was cancelled or is past its deadline. Slow work should poll this.
    pub fn should_stop(&self) -> bool {
        self.interrupt.should_stop()
    }
}
