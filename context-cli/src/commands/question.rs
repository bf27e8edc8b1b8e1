//! The commands that are answered with a bundle.
//!
//! Each is defined once, as flags for the command line and as parameters for `ctx serve`.

use std::time::Duration;

use clap::{Args, Subcommand};
use context_router::{Changes, Error, Query, Result, Section};
use serde::Deserialize;

use super::graph::GraphArgs;
use super::search::SearchArgs;
use super::trace::TraceArgs;

/// Gives the text that an argument stands for. On the command line, `-` is standard input.
pub type Expand<'a> = &'a dyn Fn(String) -> Result<String>;

#[derive(Debug, Subcommand, Deserialize)]
#[serde(tag = "method", content = "params", rename_all = "snake_case")]
pub enum Question {
    /// Answer any question: a symbol, a path, a quoted string or plain words
    #[command(visible_alias = "context")]
    #[serde(alias = "context")]
    Ask {
        /// The question. A bare symbol gives its definition, references, calls and types
        #[arg(value_name = "TEXT", required = true)]
        #[serde(deserialize_with = "one_or_many")]
        query: Vec<String>,
        /// Take the text as a symbol's name, whatever it looks like
        #[arg(long)]
        #[serde(default)]
        symbol: bool,
        #[command(flatten)]
        #[serde(flatten)]
        shape: Shape,
    },
    /// Show the source that a task needs, ready to edit from
    Brief {
        /// The task, in a user's words
        #[arg(value_name = "TEXT", required = true)]
        #[serde(alias = "query", deserialize_with = "one_or_many")]
        task: Vec<String>,
        #[command(flatten)]
        #[serde(flatten)]
        shape: Shape,
    },
    /// Find files by name, glob or loose words
    Find {
        /// A name, the end of a path, a glob, or words such as "cart gateway"
        #[arg(required = true)]
        #[serde(alias = "query", deserialize_with = "one_or_many")]
        name: Vec<String>,
        #[command(flatten)]
        #[serde(flatten)]
        shape: Shape,
    },
    /// List the files that a task is likely to change, best first
    Locate {
        /// The task: a sentence or a whole bug report
        #[arg(value_name = "TEXT", required = true)]
        #[serde(alias = "query", deserialize_with = "one_or_many")]
        task: Vec<String>,
        /// How many files to list [default: 10]
        #[arg(long, value_name = "N")]
        limit: Option<usize>,
        #[command(flatten)]
        #[serde(flatten)]
        shape: Shape,
    },
    /// Search text with a regex, as ripgrep does
    Search(SearchArgs),
    /// Show a name's definitions, or a file's outline
    Symbol {
        /// A name (save, User::save, User.save), PATH:NAME, PATH:LINE or a file
        #[serde(alias = "query")]
        name: String,
        #[command(flatten)]
        #[serde(flatten)]
        shape: Shape,
    },
    /// Show a symbol's uses and implementations
    References {
        /// A name (save, User::save, User.save), PATH:NAME or PATH:LINE
        #[serde(alias = "query")]
        name: String,
        #[command(flatten)]
        #[serde(flatten)]
        shape: Shape,
    },
    /// Show what runs after something, across requests, events, jobs, messages and RPCs
    Trace(TraceArgs),
    /// Map the packages and services, or show the dependencies and dependents of a path
    Graph(GraphArgs),
    /// Say what the repository is: its purpose, parts, entry points and commands
    Overview {
        /// A folder, or the name of a package [default: the whole repository]
        #[serde(default, alias = "query")]
        folder: Option<String>,
        #[command(flatten)]
        #[serde(flatten)]
        shape: Shape,
    },
    /// Show the commits that changed something, or in which a text came or went
    History {
        /// A symbol, PATH:A-B, a file, a folder, or a text in quotes of its own
        #[arg(value_name = "TARGET", required = true)]
        #[serde(alias = "query", deserialize_with = "one_or_many")]
        target: Vec<String>,
        #[command(flatten)]
        #[serde(flatten)]
        shape: Shape,
    },
    /// Show the tests to run for a change, and the commands of each tier
    Tests {
        /// A file, a folder, PATH:A-B or a symbol [default: the uncommitted changes]
        #[arg(value_name = "PATH")]
        #[serde(default, alias = "paths", deserialize_with = "one_or_many")]
        targets: Vec<String>,
        /// Take all that has changed since the current branch left this commit
        #[arg(long, value_name = "REF")]
        since: Option<String>,
        /// Review this commit, or the commits of A..B, and plan for what really changed
        #[arg(long, value_name = "REV", conflicts_with = "since")]
        commits: Option<String>,
        /// Keep only the changes in this file or folder
        #[arg(long, value_name = "PATH")]
        #[serde(default, deserialize_with = "one_or_many")]
        within: Vec<String>,
        #[command(flatten)]
        #[serde(flatten)]
        shape: Shape,
    },
    /// Show the text of files, ranges or symbols
    Read {
        /// PATH, PATH:A-B or a symbol
        #[arg(value_name = "TARGET", required = true)]
        #[serde(deserialize_with = "one_or_many")]
        targets: Vec<String>,
        #[command(flatten)]
        #[serde(flatten)]
        shape: Shape,
    },
}

impl Question {
    /// The names of the commands, which are the methods of `ctx serve`.
    pub fn is_method(name: &str) -> bool {
        Self::has_subcommand(name) || name == "context"
    }

    pub fn into_query(self, expand: Expand<'_>) -> Result<Query> {
        match self {
            Self::Ask {
                query,
                symbol,
                shape,
            } => {
                let ask = if symbol { Query::context } else { Query::ask };
                shape.apply(ask(expand(query.join(" "))?))
            }
            Self::Brief { task, shape } => shape.apply(Query::brief(expand(task.join(" "))?)),
            Self::Find { name, shape } => shape.apply(Query::find(expand(name.join(" "))?)),
            Self::Locate { task, limit, shape } => {
                shape.apply(Query::locate(expand(task.join(" "))?, limit.unwrap_or(10)))
            }
            Self::Trace(trace) => trace.into_query(expand),
            Self::Search(search) => search.into_query(expand),
            Self::Symbol { name, shape } => shape.apply(Query::symbol(expand(name)?)),
            Self::References { name, shape } => shape.apply(Query::references(expand(name)?)),
            Self::History { target, shape } => {
                shape.apply(Query::history(expand(target.join(" "))?))
            }
            Self::Overview { folder, shape } => {
                shape.apply(Query::overview(folder.unwrap_or_default()))
            }
            Self::Graph(graph) => graph.into_query(),
            Self::Tests {
                targets,
                since,
                commits,
                within,
                shape,
            } => {
                let targets = targets
                    .into_iter()
                    .map(expand)
                    .collect::<Result<Vec<_>>>()?;
                let paths = targets.iter().flat_map(|text| text.lines());
                shape.apply(Query::tests(
                    match commits.map(Changes::commits).or(since.map(Changes::since)) {
                        Some(changes) => changes.within(paths.map(str::to_owned).chain(within)),
                        None if targets.is_empty() => Changes::uncommitted().within(within),
                        None => Changes::to(paths).within(within),
                    },
                ))
            }
            Self::Read { targets, shape } => {
                let targets = targets
                    .into_iter()
                    .map(expand)
                    .collect::<Result<Vec<_>>>()?;
                shape.apply(Query::read(targets.iter().flat_map(|text| text.lines())))
            }
        }
    }
}

/// The options that shape any answer.
#[derive(Debug, Default, Args, Deserialize)]
#[serde(default)]
pub struct Shape {
    /// Lift the budget, and list what is otherwise only counted
    #[arg(long)]
    all: bool,
    /// Show only these parts, such as references, calls, types or source
    #[arg(long = "section", value_name = "NAME", value_delimiter = ',')]
    sections: Vec<String>,
    /// A word that the code probably uses, for brief, locate and plain words; repeat it for more
    #[arg(long = "term", value_name = "WORD")]
    #[serde(deserialize_with = "one_or_many")]
    terms: Vec<String>,
    /// Rank near this file or folder [default: this folder and the uncommitted changes]
    #[arg(long, value_name = "PATH")]
    focus: Option<Vec<String>>,
    /// Rank near nothing, not even this folder and the uncommitted changes
    #[arg(long, conflicts_with = "focus")]
    no_focus: bool,
    /// Ask the configured Zoekt or OpenSearch corpora too
    #[arg(long, overrides_with = "no_remote")]
    remote: bool,
    /// Never ask them, even when the checkout has no answer
    #[arg(long)]
    no_remote: bool,
    /// Stop after this many seconds and answer with what was found
    #[arg(long, value_name = "SECONDS")]
    timeout: Option<f64>,
    /// The command line has these two as global flags.
    #[arg(skip)]
    max_tokens: Option<usize>,
    #[arg(skip)]
    explain: bool,
}

impl Shape {
    pub fn apply(self, query: Query) -> Result<Query> {
        let sections = self.sections.iter().map(|name| name.parse::<Section>());
        let sections = sections.collect::<Result<Vec<_>>>()?;
        let mut query = query
            .with_all(self.all)
            .with_sections(sections)
            .with_terms(self.terms)
            .with_explain(self.explain);
        if self.remote || self.no_remote {
            query = query.with_remote(self.remote);
        }
        if let Some(focus) = self.focus.or(self.no_focus.then(Vec::new)) {
            query = query.with_focus(focus);
        }
        if let Some(max_tokens) = self.max_tokens {
            query = query.with_max_tokens(max_tokens);
        }
        if let Some(seconds) = self.timeout {
            query = query.with_timeout(duration(seconds)?);
        }
        Ok(query)
    }
}

pub fn duration(seconds: f64) -> Result<Duration> {
    let cause = format!("{seconds} is no timeout");
    Duration::try_from_secs_f64(seconds)
        .map_err(|_| Error::invalid(cause, "give seconds, such as 2.5"))
}

/// Reads a string or a list of strings.
pub fn one_or_many<'de, D: serde::Deserializer<'de>>(input: D) -> Result<Vec<String>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected a string or a list of strings")]
    enum Strings {
        One(String),
        Many(Vec<String>),
    }
    Ok(match Strings::deserialize(input)? {
        Strings::One(text) => vec![text],
        Strings::Many(texts) => texts,
    })
}
