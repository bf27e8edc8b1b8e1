//! What a caller asks for.

mod command;

use std::time::Duration;

use crate::internal::{ChangeSource, SearchOptions};
use crate::{Cancellation, Changes, Search, Section};

/// All the text of a query. A long bug report is a fiftieth of this.
pub const MAX_QUERY_BYTES: usize = 1 << 20;

/// How many files `locate` lists unless it is told.
pub const LOCATED_FILES: usize = 10;

/// One operation, and the options that shape its answer.
///
/// A query prints as the `ctx` command that asks the same, and parses back from it. That command is
/// also its serialized form. Only the cancellation is left out, of that and of comparisons.
///
/// ```
/// use context_core::{Query, Section};
///
/// let query = Query::context("UserService::updateEmail")
///     .with_sections([Section::Reference])
///     .with_focus(["app/Http"])
///     .with_max_tokens(300);
///
/// let hint: Query = "ctx references save --all".parse()?;
/// assert_eq!(hint, Query::references("save").with_all(true));
/// assert_eq!(hint.to_string(), "ctx references save --all");
/// # Ok::<(), context_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Query {
    operation: Operation,
    options: QueryOptions,
}

/// What a [`Query`] does. Each variant is described at the constructor of the same name.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Operation {
    Ask(String),
    Find(String),
    Search(SearchOptions),
    Symbol(String),
    References(String),
    Context(String),
    Read(Vec<String>),
    Graph(String),
    Tests(Changes),
    Trace(String),
    TraceUp(String),
    Endpoints(String),
    Locate(String, usize),
    Brief(String),
    History(String),
    Overview(String),
}

impl Operation {
    /// All the text that the caller wrote.
    pub fn texts(&self) -> Vec<&String> {
        match self {
            Self::Ask(text)
            | Self::Find(text)
            | Self::Symbol(text)
            | Self::References(text)
            | Self::Context(text)
            | Self::Graph(text)
            | Self::Trace(text)
            | Self::TraceUp(text)
            | Self::Endpoints(text)
            | Self::Brief(text)
            | Self::History(text)
            | Self::Overview(text)
            | Self::Locate(text, _) => vec![text],
            Self::Read(targets) => targets.iter().collect(),
            Self::Tests(changes) => {
                let source = match changes.source() {
                    ChangeSource::Uncommitted => &[],
                    ChangeSource::Since(revision) | ChangeSource::Commits(revision) => {
                        std::slice::from_ref(revision)
                    }
                    ChangeSource::To(targets) => targets.as_slice(),
                };
                source.iter().chain(changes.limits()).collect()
            }
            Self::Search(search) => (search.patterns.iter())
                .chain(&search.paths)
                .chain(&search.globs)
                .chain(&search.file_types)
                .collect(),
        }
    }

    /// Whether it means something with no text.
    pub fn may_be_blank(&self) -> bool {
        matches!(
            self,
            Self::Graph(_)
                | Self::Overview(_)
                | Self::Endpoints(_)
                | Self::Tests(_)
                | Self::Search(_)
        )
    }

    /// Whether its text is prose of any length, as opposed to a name, a path or a pattern.
    pub fn takes_prose(&self) -> bool {
        matches!(self, Self::Ask(_) | Self::Locate(..) | Self::Brief(_))
    }
}

/// The options of a [`Query`]. Each is described at the method that sets it.
#[derive(Clone, Debug, Default)]
#[allow(missing_docs)]
pub struct QueryOptions {
    pub max_tokens: Option<usize>,
    pub all: bool,
    pub sections: Vec<Section>,
    pub terms: Vec<String>,
    pub focus: Option<Vec<String>>,
    pub explain: bool,
    pub remote: Option<bool>,
    pub timeout: Option<Duration>,
    pub cancellation: Cancellation,
}

impl PartialEq for QueryOptions {
    fn eq(&self, other: &Self) -> bool {
        let Self {
            max_tokens,
            all,
            sections,
            terms,
            focus,
            explain,
            remote,
            timeout,
            cancellation: _,
        } = self;
        (max_tokens, all, sections) == (&other.max_tokens, &other.all, &other.sections)
            && (terms, focus, explain) == (&other.terms, &other.focus, &other.explain)
            && (remote, timeout) == (&other.remote, &other.timeout)
    }
}

impl Eq for QueryOptions {}

impl Query {
    /// Any question: a path, a quoted string, a symbol or plain words. Its shape picks the route.
    /// A hint from an earlier answer, such as `ctx references save --all`, is followed.
    pub fn ask(question: impl Into<String>) -> Self {
        Self::new(Operation::Ask(question.into()))
    }

    /// Files by name, glob or loose words.
    pub fn find(name: impl Into<String>) -> Self {
        Self::new(Operation::Find(name.into()))
    }

    /// Lines that match a pattern.
    pub fn search(search: Search) -> Self {
        Self::new(Operation::Search(search.options().clone()))
    }

    /// The definitions of a name or, given a path, that file's outline.
    ///
    /// A name is plain (`save`) or qualified in any usual spelling (`User::save`, `User.save`,
    /// `User->save`, `User#save`). `PATH:NAME` and `PATH:LINE` pick one of several.
    pub fn symbol(name: impl Into<String>) -> Self {
        Self::new(Operation::Symbol(name.into()))
    }

    /// The uses and implementations of a name, spelled as for [`symbol`](Self::symbol).
    pub fn references(name: impl Into<String>) -> Self {
        Self::new(Operation::References(name.into()))
    }

    /// A symbol's definition, references, calls and relevant types.
    pub fn context(name: impl Into<String>) -> Self {
        Self::new(Operation::Context(name.into()))
    }

    /// What runs after a start, across calls, requests, events, jobs, messages and RPCs. The start
    /// is a symbol, an event, a topic, `METHOD /path` or an action in words.
    pub fn trace(start: impl Into<String>) -> Self {
        Self::new(Operation::Trace(start.into()))
    }

    /// What leads to a start, spelled as for [`trace`](Self::trace).
    pub fn trace_up(start: impl Into<String>) -> Self {
        Self::new(Operation::TraceUp(start.into()))
    }

    /// The ends of runtime links whose path or description holds every word of the filter, which
    /// may be empty. Those with no partner say so.
    pub fn endpoints(filter: impl Into<String>) -> Self {
        Self::new(Operation::Endpoints(filter.into()))
    }

    /// Source text. Each target is `PATH`, `PATH:A-B` or a symbol. Targets that cannot be read make
    /// the answer partial, and it is an error only if none can.
    pub fn read(targets: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self::new(Operation::Read(
            targets.into_iter().map(Into::into).collect(),
        ))
    }

    /// The files that a task is likely to change, best first and at most `limit` of them (1 to 500).
    /// The task can be a sentence or a whole bug report; its first line counts the most.
    pub fn locate(task: impl Into<String>, limit: usize) -> Self {
        Self::new(Operation::Locate(task.into(), limit))
    }

    /// The source that a task needs, ready to edit from, within 6,000 tokens by default. The task
    /// is in a user's words, and [`with_terms`](Self::with_terms) makes the answer surer.
    pub fn brief(task: impl Into<String>) -> Self {
        Self::new(Operation::Brief(task.into()))
    }

    /// What a file, a folder, or a package or service by name depends on, and what depends on it.
    /// With the empty string, a map of the repository's packages and services.
    pub fn graph(target: impl Into<String>) -> Self {
        Self::new(Operation::Graph(target.into()))
    }

    /// What a folder or a package is: its purpose, dependencies, parts, entry points, most used
    /// symbols and commands. With the empty string, the same for the whole repository.
    pub fn overview(folder: impl Into<String>) -> Self {
        Self::new(Operation::Overview(folder.into()))
    }

    /// The commits that changed a symbol, `PATH:A-B`, a file or a folder, newest first, each with its
    /// part of the change. For a text in quotes, the commits in which it came or went.
    pub fn history(target: impl Into<String>) -> Self {
        Self::new(Operation::History(target.into()))
    }

    /// A verification plan: what a change affects, the tests to run first, and the
    /// [`commands`](crate::Bundle::commands) of each tier.
    pub fn tests(changes: Changes) -> Self {
        Self::new(Operation::Tests(changes))
    }

    #[doc(hidden)]
    pub fn new(operation: Operation) -> Self {
        Self {
            operation,
            options: QueryOptions::default(),
        }
    }

    /// Sets the budget of the text form, in place of the engine's.
    pub fn with_max_tokens(mut self, max_tokens: usize) -> Self {
        self.options.max_tokens = Some(max_tokens);
        self
    }

    /// Lifts the budget, and lists the guesses that are otherwise only counted.
    pub fn with_all(mut self, yes: bool) -> Self {
        self.options.all = yes;
        self
    }

    /// Keeps only these sections. [`Section::Source`] adds the text of a symbol's definition.
    pub fn with_sections(mut self, sections: impl IntoIterator<Item = Section>) -> Self {
        self.options.sections = sections.into_iter().collect();
        self
    }

    /// Gives words that the code probably uses, to a brief, to `locate` or to a question in plain
    /// words. Each is literal, in any case, and may be wrong. The first 32 count.
    pub fn with_terms(mut self, terms: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.options.terms = terms.into_iter().map(Into::into).collect();
        self
    }

    /// Names the files and folders being worked on, in place of the engine's folder and the
    /// uncommitted changes. Evidence near them comes first; none is removed.
    pub fn with_focus(mut self, paths: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.options.focus = Some(paths.into_iter().map(Into::into).collect());
        self
    }

    /// Adds the route, its steps and the reasons for the ranking, outside the budget.
    pub fn with_explain(mut self, yes: bool) -> Self {
        self.options.explain = yes;
        self
    }

    /// Says whether to ask the user's remote corpora beside the checkouts. By default one is asked
    /// only for a file that is on it, or if the user set it to take over when they have no answer.
    pub fn with_remote(mut self, yes: bool) -> Self {
        self.options.remote = Some(yes);
        self
    }

    /// Stops work after this long, and answers with what was found, marked partial.
    pub fn with_timeout(mut self, timeout: Duration) -> Self {
        self.options.timeout = Some(timeout);
        self
    }

    /// Lets another thread end the query with [`Error::Cancelled`](crate::Error::Cancelled).
    pub fn with_cancellation(mut self, cancellation: Cancellation) -> Self {
        self.options.cancellation = cancellation;
        self
    }

    #[doc(hidden)]
    pub fn operation(&self) -> &Operation {
        &self.operation
    }

    #[doc(hidden)]
    pub fn options(&self) -> &QueryOptions {
        &self.options
    }

    /// Takes each option that this query leaves unset from another, and its cancellation.
    #[doc(hidden)]
    pub fn with_defaults_from(self, other: &Self) -> Self {
        let (own, other) = (self.options, other.options.clone());
        let has_sections = !own.sections.is_empty();
        let options = QueryOptions {
            max_tokens: own.max_tokens.or(other.max_tokens),
            all: own.all || other.all,
            sections: if has_sections {
                own.sections
            } else {
                other.sections
            },
            terms: [own.terms, other.terms].concat(),
            focus: own.focus.or(other.focus),
            explain: own.explain || other.explain,
            remote: own.remote.or(other.remote),
            timeout: own.timeout.or(other.timeout),
            cancellation: other.cancellation,
        };
        Self { options, ..self }
    }
}
