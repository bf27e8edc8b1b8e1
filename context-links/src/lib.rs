//! Links that exist only at run time: requests, events, jobs, messages, RPCs and shared tables.
//!
//! A rule picks out a piece of syntax, a *site*, and says which of its operands give a key and a
//! handler. Keys are evaluated as far as the source allows, and the result is an [`Endpoint`].
//! Endpoints are joined on their keys, and a [`Trace`] follows calls and links. What no rule
//! knows is found from the text of its key, and is inferred.
//!
//! | Stage | Module | Does |
//! | --- | --- | --- |
//! | Rules | `rules` | Loads and checks the rule files, with their selectors and templates |
//! | Sites | `tables` | Picks the files that may hold a channel's endpoints, and gathers those |
//! | | `kept` | Keeps each file's endpoints from one query to the next |
//! | | `sites`, `sql`, `proto` | Finds the syntax that rules match, tables in SQL, and declared RPCs |
//! | Operands | `select`, `filters` | Applies a rule's selectors, templates and filters to a site |
//! | | `names`, `format_strings` | What an operand is called, and what a format string gives |
//! | Values | `evaluate`, `text` | Where a value comes from, and the texts that it may have |
//! | | `settings` | Environment variables and settings |
//! | Endpoints | `extract`, `endpoint` | Turns a site into endpoints |
//! | | `handlers`, `mounts`, `wrappers` | The code that runs, a route's prefixes, and the project's own wrappers |
//! | | `annotations` | The project's own annotations that wrap a framework's |
//! | | `operations`, `schedules` | OpenAPI descriptions, GraphQL documents, and tables of schedules |
//! | Links | `join`, `index`, `url` | Which handlers a send reaches |
//! | No rule | `unruled` | When the mechanisms below step in |
//! | | `shared`, `verbs` | Sites that share a rare key or a message type |
//! | | `guess`, `written` | A URL's handler by its words, and a route's requests by their text |
//! | Questions | `search` | The endpoints that a URL, a key or some words mean |
//! | | `trace` | The tree of calls and links, down or up |
//!
//! `code` holds the handles that all of them pass around: a parsed file, an expression and a body.
//!
//! Everything is lazy: a trace reads the handlers of a channel only once it meets a send on it.

mod annotations;
mod code;
mod endpoint;
mod evaluate;
mod extract;
mod filters;
mod format_strings;
mod guess;
mod handlers;
mod index;
mod join;
mod kept;
mod mounts;
mod names;
mod operations;
mod proto;
mod rules;
mod schedules;
mod search;
mod select;
mod settings;
mod shared;
mod sites;
mod sql;
mod tables;
mod text;
mod trace;
mod unruled;
mod url;
mod verbs;
mod wrappers;
mod written;

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::Arc;

use context_core::internal::facts::{DefinitionId, ExpressionId, NameId};
use context_core::internal::{Codebase, Guard, Language, Role, Symbol, path};
use foldhash::{HashMap, HashSet};

pub use endpoint::{Endpoint, Link, Side};
pub use trace::{Direction, Start, Trace};
pub use verbs::{RECEIVING_VERBS, SENDING_VERBS};

use code::{Body, ExprRef};
use context_graph::internal::formats::Reader;
use context_resolve::{Dependencies, Memo, Resolver};
use rules::Rules;

/// How many evaluations may wait on each other, and how many the outermost may start.
const MAX_DEPTH: u32 = 32;
const MAX_STEPS: u32 = 2000;

/// Finds the runtime links of one snapshot. Make one for each query.
pub struct Links<'r, 'a> {
    codebase: &'a dyn Codebase,
    resolver: &'r Resolver<'a>,
    reader: Reader<'a>,
    rules: Rules,
    /// By file: the endpoints that have a handler.
    registrations: Memo<Arc<str>, Rc<[Endpoint]>>,
    /// By channel, side and the program that is left out.
    tables: Memo<(String, Side, Option<join::Program>), Rc<index::Table>>,
    /// By a table of requests, and the index of one in it.
    requests: Memo<(*const index::Table, usize), Rc<[Link]>>,
    annotations: Memo<Arc<str>, Rc<HashSet<ExpressionId>>>,
    call_names: Memo<(Arc<str>, *const rules::Rule), Rc<[NameId]>>,
    applies: Memo<(Arc<str>, *const rules::Rule), bool>,
    /// By language family and channel.
    mounts: Memo<(Language, String), Rc<mounts::Mounts>>,
    open_sites: Memo<(Arc<str>, DefinitionId, usize), Rc<[sites::Site]>>,
    callers: Memo<(Arc<str>, DefinitionId), Rc<[ExprRef]>>,
    /// By folder: that of its program.
    programs: Memo<Arc<str>, Arc<str>>,
    groups: Memo<(Arc<str>, ExpressionId), (Option<sites::Site>, Dependencies)>,
    /// Those that have been consulted, in turn.
    mounts_used: RefCell<Vec<kept::MountsUsed>>,
    controllers: OnceCell<guess::Controllers>,
    /// By word.
    terms: Memo<String, String>,
    roles: Memo<Arc<str>, Role>,
    files_by_family: OnceCell<tables::FilesByFamily>,
    files_with_path_rules: Memo<Language, Vec<Arc<str>>>,
    files_by_name: OnceCell<HashMap<String, Vec<Arc<str>>>>,
    settings: OnceCell<settings::Settings>,
    procedures: OnceCell<Vec<proto::Procedure>>,
    operations: OnceCell<operations::Operations>,
    own_annotations: Memo<Language, Rc<[annotations::OwnAnnotation]>>,
    /// By key: the sites that share it.
    shared: Memo<String, Rc<[Endpoint]>>,
    written: OnceCell<written::Index>,
    written_in: Memo<Arc<str>, Rc<[written::Written]>>,
    guard: Guard,
    /// The sites whose evaluation the guard cut short, by file and line.
    cut_sites: RefCell<BTreeSet<(Arc<str>, u32)>>,
    /// Some evaluation has had to do without files that it wanted.
    has_cut_a_load: Cell<bool>,
    gaps: RefCell<BTreeSet<String>>,
}

impl<'r, 'a> Links<'r, 'a> {
    /// Loads the built-in rules and the repository's own, and reads nothing else yet.
    pub fn new(resolver: &'r Resolver<'a>) -> Self {
        let codebase = resolver.codebase();
        let reader = Reader::new(codebase.snapshot(), "links that rely on it may be missed");
        Self {
            codebase,
            resolver,
            rules: Rules::load(&reader),
            reader,
            registrations: Memo::default(),
            tables: Memo::default(),
            requests: Memo::default(),
            annotations: Memo::default(),
            call_names: Memo::default(),
            applies: Memo::default(),
            mounts: Memo::default(),
            open_sites: Memo::default(),
            callers: Memo::default(),
            programs: Memo::default(),
            groups: Memo::default(),
            mounts_used: RefCell::default(),
            controllers: OnceCell::new(),
            terms: Memo::default(),
            roles: Memo::default(),
            files_by_family: OnceCell::new(),
            files_with_path_rules: Memo::default(),
            files_by_name: OnceCell::new(),
            settings: OnceCell::new(),
            procedures: OnceCell::new(),
            operations: OnceCell::new(),
            own_annotations: Memo::default(),
            shared: Memo::default(),
            written: OnceCell::new(),
            written_in: Memo::default(),
            guard: Guard::new(MAX_DEPTH, MAX_STEPS),
            cut_sites: RefCell::default(),
            has_cut_a_load: Cell::new(false),
            gaps: RefCell::default(),
        }
    }

    /// Whatever could hide a link so far, a sentence each: a broken rule file, files left unread.
    pub fn gaps(&self) -> Vec<String> {
        let mut gaps = self.reader.notes();
        gaps.extend(self.gaps.borrow().iter().cloned());
        gaps.extend(self.cut_sites_gap());
        gaps
    }

    fn cut_sites_gap(&self) -> Option<String> {
        let sites = self.cut_sites.borrow();
        let (file, line) = sites.first()?;
        let others = match sites.len() - 1 {
            0 => String::new(),
            count => format!(" and {count} more"),
        };
        Some(format!(
            "{}:{line}{others}: a value takes too many steps to follow, so a link may be missed; read it.",
            path::shown(file)
        ))
    }

    /// Every endpoint, by channel, with handlers before senders.
    pub fn endpoints(&self) -> Vec<Endpoint> {
        self.endpoints_where(|_| true)
    }

    /// The endpoints that run a definition, or any member of it.
    pub fn served_by(&self, symbol: &Symbol) -> Vec<Endpoint> {
        self.registrations_of(&Body::of(symbol), None)
    }

    /// As [`served_by`](Self::served_by), but it looks only in the given files and needs no search
    /// unless it finds something.
    pub fn served_from(&self, symbol: &Symbol, files: &[Arc<str>]) -> Vec<Endpoint> {
        self.registrations_of(&Body::of(symbol), Some(files))
    }

    /// Whether code in another language has a function's name, and so may run it by that name.
    pub fn is_named_abroad(&self, function: &Symbol) -> bool {
        let family = function.facts.language.family();
        let mentions = self.codebase.mentions(&[function.name()]);
        let is_abroad = |file: &str| Language::of(file).is_some_and(|it| it.family() != family);
        mentions.iter().any(|each| is_abroad(&each.path))
            && self
                .sharing(function.name())
                .iter()
                .any(|each| each.side == Side::Sends)
    }

    /// What a definition surely sends, by itself or through a wrapper.
    pub fn sent_by(&self, symbol: &Symbol) -> Vec<Endpoint> {
        self.sure_sends(&Body::of(symbol))
    }

    /// The endpoints that a function's own sends reach.
    pub fn receivers_of(&self, function: &Symbol) -> Vec<Endpoint> {
        let body = Body::of(function);
        let mut sends = self.sends_in(&body).endpoints;
        self.add_sends_without_rule(&body, true, &mut sends);
        sends.retain(|send| !send.is_direct());
        sends
            .iter()
            .flat_map(|send| self.reached_by(send))
            .collect()
    }

    /// What some lines register, and the endpoints that they send to, the nearest to `line` first.
    pub fn receivers_near(&self, path: &str, lines: (u32, u32), line: u32) -> Vec<Endpoint> {
        let Some(code) = self.code(path) else {
            return Vec::new();
        };
        let body = Body::of_lines(&code, lines);
        let mut ends = self.sends_in(&body).endpoints;
        self.add_sends_without_rule(&body, true, &mut ends);
        let is_registration = |rule: &rules::Rule| rule.purpose == rules::Purpose::Handles;
        ends.extend(self.unwrapped(Vec::new(), self.sites(&body, is_registration)));
        ends.sort_by_key(|end| end.line.abs_diff(line));
        let receivers = |end: Endpoint| match end.side {
            Side::Sends => self.reached_by(&end),
            _ => Vec::from_iter((end.channel.weight.is_none()).then_some(end)),
        };
        ends.into_iter().flat_map(receivers).collect()
    }

    /// Links of lesser weight, such as a record's hooks, are left out.
    fn reached_by(&self, send: &Endpoint) -> Vec<Endpoint> {
        if send.is_passive || send.channel.weight.is_some() {
            return Vec::new();
        }
        let receiver = |link: Link| Endpoint {
            confidence: link.confidence,
            ..link.receiver
        };
        self.links_from(send).into_iter().map(receiver).collect()
    }

    /// The files that handle what a file surely sends.
    pub fn files_reached_from(&self, path: &str) -> Vec<Arc<str>> {
        let sends = self
            .code(path)
            .map(|code| self.sure_sends(&Body::whole(code)));
        let links = sends
            .iter()
            .flatten()
            .flat_map(|send| self.links_from(send));
        let handlers = links.flat_map(|link| link.receiver.handlers);
        handlers.map(|handler| handler.code.path).collect()
    }

    /// Loose matches are left out, since only a search of the whole repository can confirm them.
    fn sure_sends(&self, body: &Body) -> Vec<Endpoint> {
        let mut sends = self.sends_in(body).endpoints;
        sends.retain(|send| send.is_known() && !send.needs_partner);
        sends
    }

    /// The links that run a definition or any member of it, from tests too.
    pub fn leading_to(&self, symbol: &Symbol) -> Vec<Link> {
        let served = self.served_by(symbol);
        served.iter().flat_map(|each| self.links_to(each)).collect()
    }

    /// The links that run any code of a file.
    pub fn leading_to_file(&self, path: &str) -> Vec<Link> {
        let whole = self.code(path).map(Body::whole);
        let served = whole
            .iter()
            .flat_map(|body| self.registrations_of(body, None));
        served.flat_map(|each| self.links_to(&each)).collect()
    }

    fn code(&self, path: &str) -> Option<code::ParsedFile> {
        let code = code::ParsedFile {
            path: self.codebase.snapshot().file(path)?.path.clone(),
            facts: self.codebase.facts(path)?,
        };
        (!code.is_minified()).then_some(code)
    }

    fn should_stop(&self) -> bool {
        self.codebase.interrupt().should_stop()
    }
}
