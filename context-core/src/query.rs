//! What a caller asks for.

use std::time::Duration;

use crate::internal::SearchOptions;
use crate::{Cancellation, Changes, Search, Section};

/// One operation, and the options that shape its answer.
///
/// ```
/// use context_core::{Query, Section};
///
/// let query = Query::context("UserService::updateEmail")
///     .with_sections([Section::Reference])
///     .with_focus(["app/Http"])
///     .with_max_tokens(300);
/// ```
#[derive(Clone, Debug)]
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
}

/// The options of a [`Query`]. Each is described at the method that sets it.
#[derive(Clone, Debug, Default)]
#[allow(missing_docs)]
pub struct QueryOptions {
    pub max_tokens: Option<usize>,
    pub all: bool,
    pub sections: Vec<Section>,
    pub focus: Option<Vec<String>>,
    pub explain: bool,
    pub remote: Option<bool>,
    pub timeout: Option<Duration>,
    pub cancellation: Cancellation,
}

impl Query {
    /// Any question: a path, a quoted string, a symbol or plain words. Its shape picks the route.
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

    /// What a file, a folder, or a package or service by name depends on, and what depends on it.
    /// With the empty string, a map of the repository's packages and services.
    pub fn graph(target: impl Into<String>) -> Self {
        Self::new(Operation::Graph(target.into()))
    }

    /// A verification plan: what a change affects, the tests to run first, and the
    /// [`commands`](crate::Bundle::commands) of each tier.
    pub fn tests(changes: Changes) -> Self {
        Self::new(Operation::Tests(changes))
    }

    fn new(operation: Operation) -> Self {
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
}
