//! Requests that no rule sees, by the text alone: a URL in a string or a template, a route's name
//! in a template's tag, or a path helper. Each is an endpoint only if a route fits it.

use std::rc::Rc;
use std::sync::{Arc, LazyLock};

use context_core::internal::runs::{self, Summary};
use context_core::internal::{Codebase, FileEntry, Language, Role, parallel_map};
use foldhash::HashMap;
use regex::Regex;
use serde::{Deserialize, Serialize};

use super::Links;
use super::code::{Body, ParsedFile};
use super::endpoint::{Endpoint, Side};
use super::rules::Channel;
use super::text::HOLE;
use super::url::{HELPER, NAMED, Url, helper_words};

const RUN_BYTES: u64 = 2 << 20;
/// A longer line is minified code or data.
const MAX_LINE_BYTES: usize = 1000;
/// How far from a URL the tag or the call that holds it may state its method.
const METHOD_LINES: usize = 2;

/// A value that is put into a string: by a template, an interpolation, an operator or a format.
const VALUE: &str = r#"\{\{.*?\}\}|\{%.*?%\}|<%.*?%>|[$#]\{.*?\}|\{[^{}\s]*\}|%[sdv]|\$\w+|["']\s*[+.~]\s*[\w$][^"']*?\s*[+.~]\s*["']"#;

static VALUES: LazyLock<Regex> = LazyLock::new(|| pattern(VALUE));
static URL: LazyLock<Regex> = LazyLock::new(|| {
    let start = format!(r"(?:{VALUE})?/|api/");
    pattern(&format!(
        r#"(?:["'`]|@\{{|~)((?:{start})(?:{VALUE}|[\w./:@-])+)(["']\s*[+~])?"#
    ))
});
static ROUTE_NAME: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?:\{%-?\s*url\s+|\b(?:url_for|route|path|url|reverse|reverse_lazy|redirect|redirectToRoute|generateUrl)\(\s*)["']([\w.:-]+)["']"#,
    )
});
static PATH_HELPER: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\b([a-z][a-z0-9_]*)_(?:path|url)\b"));
static METHOD: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?i)(?:(?:method|type)["']?\s*(?:[:=(]|=>)\s*[:"']?|hx-|\(\s*["'])(get|post|put|patch|delete)\b|\b(get|post|put|patch|delete)\w*(?:<[^(]*>)?\("#,
    )
});
/// What submits, with a method that is not stated.
static SUBMITS: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\b(?:form_\w+|button_to|formaction)\b"));
/// What a page's own router takes, and no server.
static NAVIGATES: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)\b(?:navigate\w*|goto|router\.\w+|history\.\w+|startsWith|includes|match|import|from)\b|\b(?:to|path|pathname)\s*[:=]|===?",
    )
});

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("a pattern that the tests compile")
}

/// A URL, a route's name or a path helper, as a line has it.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Written {
    path: Arc<str>,
    line: u32,
    key: String,
    /// Stated nearby, or else empty.
    methods: Vec<String>,
}

/// By what a route must have to fit: a word of its URL, or its name.
pub(super) type Index = HashMap<String, Vec<Written>>;

fn is_template(file: &str) -> bool {
    Language::ALL.iter().any(|language| language.may_fill(file))
}

fn scan(file: &Arc<str>, text: &str) -> Vec<Written> {
    let lines = Vec::from_iter(text.lines());
    let has_helpers = Language::of(file) == Some(Language::Ruby) || Language::Ruby.may_fill(file);
    let mut found = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        let code = line.trim_start();
        if line.len() > MAX_LINE_BYTES || code.starts_with(['*', '#']) || code.starts_with("//") {
            continue;
        }
        let mut keys = urls(line);
        // A namespace or a blueprint stands before the name that the route declares.
        keys.extend(
            ROUTE_NAME
                .captures_iter(line)
                .map(|each| format!("{NAMED}{}", &each[1])),
        );
        if has_helpers {
            keys.extend(
                PATH_HELPER
                    .captures_iter(line)
                    .map(|each| format!("{NAMED}{HELPER}{}", &each[1])),
            );
        }
        found.extend(keys.into_iter().map(|key| Written {
            path: file.clone(),
            line: index as u32 + 1,
            key,
            methods: methods_near(&lines, index),
        }));
    }
    found
}

fn urls(line: &str) -> Vec<String> {
    let mut urls = Vec::new();
    let mut from = 0;
    // A match may hold another, as a template's tag does a format string.
    while let Some(found) = URL
        .captures_at(line, from)
        .filter(|_| !NAVIGATES.is_match(line))
    {
        let mut url = VALUES.replace_all(&found[1], HOLE.to_string()).into_owned();
        if found.get(2).is_some() && url.ends_with('/') {
            url.push(HOLE);
        }
        urls.push(url);
        let start = found.get_match().start();
        let is_nested =
            found[1].contains("\"/") || found[1].contains("'/") && !found[1].contains('+');
        from = if is_nested {
            start + 1
        } else {
            found.get_match().end()
        };
    }
    urls
}

/// The method that the line states, or that a line nearby does and no other URL stands between.
fn methods_near(lines: &[&str], index: usize) -> Vec<String> {
    let is_part = |line: &&&str| {
        !URL.is_match(line) && !PATH_HELPER.is_match(line) && !ROUTE_NAME.is_match(line)
    };
    let after = lines[index + 1..]
        .iter()
        .take(METHOD_LINES)
        .take_while(is_part);
    let before = lines[..index]
        .iter()
        .rev()
        .take(METHOD_LINES)
        .take_while(is_part);
    let line = lines[index];
    let is_open = |line: &&&str| line.trim_end().ends_with(['(', ',', '{', '"', '\'']);
    let near = after
        .filter(|_| is_open(&&line))
        .chain(before.take_while(is_open));
    let stated = [&line]
        .into_iter()
        .chain(near)
        .find_map(|line| METHOD.captures(line));
    match stated.and_then(|found| found.get(1).or(found.get(2))) {
        Some(method) => vec![method.as_str().to_uppercase()],
        None if SUBMITS.is_match(line) => ["POST", "PUT", "PATCH"].map(str::to_owned).into(),
        None => Vec::new(),
    }
}

/// What the files of a run have, in their order.
fn written_in(codebase: &dyn Codebase, run: &[&FileEntry]) -> Vec<Written> {
    let summarise = |files: &[&FileEntry]| {
        let mut found = Vec::new();
        let gaps = runs::read_each(codebase, files, |file, text| {
            found.push(scan(&file.path, text));
        })?;
        let bytes = postcard::to_stdvec(&found).ok()?;
        Some(Summary { bytes, gaps })
    };
    let mut by_file = vec![Vec::new(); run.len()];
    for part in runs::parts(codebase, "written requests", run, &summarise).unwrap_or_default() {
        let found: Vec<Vec<Written>> =
            postcard::from_bytes(&part.summary.bytes).unwrap_or_default();
        for (place, own) in part.places.iter().zip(found) {
            if let Some(index) = *place {
                by_file[index] = own;
            }
        }
    }
    by_file.into_iter().flatten().collect()
}

/// The entries of the index under which a key stands.
fn index_words(key: &str) -> Vec<String> {
    match key.strip_prefix(NAMED) {
        Some(name) => match name.strip_prefix(HELPER) {
            Some(helper) => vec![helper_words(helper).join("_"), helper.to_owned()],
            None => vec![last_name(name).to_owned()],
        },
        None => Url::of_request(key)
            .words()
            .map(str::to_lowercase)
            .collect(),
    }
}

/// A route's name without the namespaces or the blueprint before it.
pub(super) fn last_name(name: &str) -> &str {
    name.rsplit([':', '.']).next().unwrap_or(name)
}

impl Links<'_, '_> {
    /// What may be a request for a route, anywhere in the project's source and templates.
    pub(super) fn written_requests(&self, route: &Endpoint) -> Vec<Endpoint> {
        let index = self.written.get_or_init(|| self.index_written());
        let words = [
            route.url.words().next_back().map(str::to_lowercase),
            route.name.as_deref().map(|name| last_name(name).to_owned()),
            Some(route.url.helper_words().join("_")),
        ];
        let found = words
            .iter()
            .flatten()
            .filter_map(|word| index.get(word))
            .flatten();
        let fitting = found.filter(|each| {
            each.key.starts_with(NAMED) || Url::of_request(&each.key).fit(&route.url).is_some()
        });
        fitting
            .filter_map(|each| self.written_endpoint(each, &route.channel))
            .collect()
    }

    /// The strings that may build a request, for when no route takes it.
    pub(super) fn written_like(&self, methods: &[String], request: &Url) -> Vec<Endpoint> {
        let index = self.written.get_or_init(|| self.index_written());
        let word = request.words().next_back().map(str::to_lowercase);
        let with_word = word.and_then(|word| index.get(&word)).into_iter().flatten();
        let fitting = with_word.filter(|each| request.fit(&Url::of_request(&each.key)).is_some());
        let http = self.rules.channels.get("http");
        let sends = fitting.filter_map(|each| self.written_endpoint(each, http?));
        sends.filter(|send| send.shares_method(methods)).collect()
    }

    /// What a body may request. Only a string that states a method is more than a link.
    pub(super) fn written_sends(&self, body: &Body) -> Vec<Endpoint> {
        let path = &body.code.path;
        let all: Rc<[Written]> = self.written_in.get_or(path.clone(), || {
            scan(
                path,
                &self.codebase.snapshot().read_text(path).unwrap_or_default(),
            )
            .into()
        });
        let within = all
            .iter()
            .filter(|each| body.spans(each.line) && !each.methods.is_empty());
        let http = self.rules.channels.get("http");
        within
            .filter_map(|each| self.written_endpoint(each, http?))
            .collect()
    }

    fn written_endpoint(&self, written: &Written, channel: &Rc<Channel>) -> Option<Endpoint> {
        let routes = self.table(&channel.name, Side::Handles, None);
        if routes.has_file(&written.path) && !written.key.starts_with(NAMED) {
            return None;
        }
        let code = self
            .code(&written.path)
            .unwrap_or_else(|| ParsedFile::unparsed(&written.path));
        let is_mount = || {
            let line = Body::of_lines(&code, (written.line, written.line));
            !self.sites(&line, |rule| rule.prefix.is_some()).is_empty()
        };
        if code.is_generated() || is_mount() {
            return None;
        }
        let is_passive = written.methods.is_empty();
        Some(Endpoint {
            key: written.key.clone(),
            url: Url::of_request(&written.key),
            methods: written.methods.clone(),
            needs_partner: true,
            is_passive,
            is_written: true,
            ..Endpoint::inferred(Side::Sends, channel.clone(), code, written.line)
        })
    }

    fn index_written(&self) -> Index {
        let snapshot = self.codebase.snapshot();
        let is_scanned = |file: &&FileEntry| {
            (Language::of(&file.path).is_some() || is_template(&file.path))
                && Role::of(&file.path) == Role::Source
                && self.is_readable(&file.path)
        };
        let files = Vec::from_iter(snapshot.files().filter(is_scanned));
        let codebase = self.codebase;
        let scanned = parallel_map(&runs::cut(&files, RUN_BYTES), |run| {
            written_in(codebase, run)
        });
        let mut index = Index::default();
        for written in scanned.into_iter().flatten() {
            for word in index_words(&written.key) {
                index.entry(word).or_default().push(written.clone());
            }
        }
        index
    }
}
