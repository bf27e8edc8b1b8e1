//! The commits behind a symbol, lines, a file or a text, and the review of commits.

mod repository;
mod review;
mod rows;

use std::ops::RangeInclusive;

use context_core::internal::git::Git;
use context_core::internal::{Role, SymbolName, decode_text};
use context_core::{Error, Query, Result, Route, Section};
use context_history::{Revision, corresponding, log};
use context_resolve::Resolver;

pub(super) use review::{review, review_if_known};

use super::{several, symbol};
use crate::findings::{Findings, Order, STAYS_WHOLE};
use crate::names::{Lookup, Subject, split_range};
use crate::paths;
use crate::query_context::QueryContext;
use repository::Repository;

/// Git stops early at a limit, and the latest commits are nearly always the ones that are wanted.
const USUAL_COMMITS: usize = 30;
const MAX_COMMITS: usize = 1_000;

pub(super) fn run(
    cx: &QueryContext<'_>,
    resolver: &Resolver<'_>,
    target: &str,
) -> Result<Findings> {
    let mut history = History::new(cx, target);
    if let Some(text) = unquoted(target) {
        history.of_text(text)?;
    } else if !history.of_path(target)? && !history.of_symbol(resolver, &Subject::new(target))? {
        history.of_missing(target)?;
    }
    Ok(history.findings)
}

/// The history of what a question names, or `None` if Git knows nothing of it.
pub(super) fn about(
    cx: &QueryContext<'_>,
    resolver: &Resolver<'_>,
    subject: &Subject,
    is_code: bool,
) -> Option<Findings> {
    // Words beside a name may tell namesakes apart.
    let lookup = Lookup::of(cx, resolver, subject);
    let target = match lookup.best.as_slice() {
        [only] => lookup.address(subject, only),
        [] if !is_code => return None,
        _ => subject.name.clone(),
    };
    run(cx, resolver, &target).ok()
}

fn unquoted(target: &str) -> Option<&str> {
    let inside = |quote| target.strip_prefix(quote)?.strip_suffix(quote);
    ['"', '\'']
        .into_iter()
        .find_map(inside)
        .filter(|text| !text.is_empty())
}

struct History<'a> {
    cx: &'a QueryContext<'a>,
    findings: Findings,
    limit: usize,
}

impl<'a> History<'a> {
    fn new(cx: &'a QueryContext<'a>, target: &str) -> Self {
        let show_all = Query::history(target).with_all(true);
        let mut findings = Findings::new(Route::History, target, show_all);
        findings.order = Order::Given;
        let limit = if cx.options.all {
            MAX_COMMITS
        } else {
            USUAL_COMMITS
        };
        Self {
            cx,
            findings,
            limit,
        }
    }

    /// Whether the target is a file, lines of one or a folder.
    fn of_path(&mut self, target: &str) -> Result<bool> {
        let cx = self.cx;
        if let Some(file) = cx.resolve_file(target) {
            self.of_file(&file)?;
        } else if let (written, Some((start, end))) = split_range(target)
            && let Some(file) = cx.resolve_file(written)
        {
            self.of_lines(&file, start..=end.unwrap_or(start))?;
        } else if let Ok(folder) = cx.resolve_path(target)
            && paths::exists(&cx.snapshot, &folder)
        {
            let (git, folder) = Repository::holding(cx, &folder)?;
            let revisions = git.checked(log::of_folder(&git, &folder, self.limit))?;
            self.add(&git, &revisions);
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    /// Whether the target is a symbol that the repository defines.
    fn of_symbol(&mut self, resolver: &Resolver<'_>, subject: &Subject) -> Result<bool> {
        let lookup = Lookup::of(self.cx, resolver, subject);
        if lookup.best.len() > several::MAX_ANSWERED {
            self.findings = symbol::ambiguous(self.cx, subject, &lookup, Query::history);
            return Ok(true);
        }
        for entity in &lookup.best {
            let (main, definition) = (&entity.main, entity.main.definition());
            self.findings.push(
                main.location(Section::Definition),
                STAYS_WHOLE,
                Role::Source,
            );
            self.of_lines(&main.path, definition.start_line..=definition.end_line)?;
        }
        Ok(!lookup.best.is_empty())
    }

    /// What the files do not have now may be a deleted file, or a name that the code once had.
    fn of_missing(&mut self, target: &str) -> Result<()> {
        if let Ok(file) = self.cx.resolve_path(target)
            && let Ok((git, file)) = Repository::holding(self.cx, &file)
            && let Ok(revisions) = log::of_file(&git, &file, self.limit)
            && !revisions.is_empty()
        {
            self.add(&git, &revisions);
            return Ok(());
        }
        let name = SymbolName::parse(target).filter(|name| !name.looks_like_file());
        let text = name.as_ref().map_or(target, |name| &name.name);
        let note =
            format!("No file or definition is named {target}, so the text {text} was looked for.");
        self.findings.notes.push(note);
        self.of_text(text)
    }

    fn of_file(&mut self, file: &str) -> Result<()> {
        let (git, inner) = Repository::holding(self.cx, file)?;
        let revisions = git.checked(log::of_file(&git, &inner, self.limit))?;
        if revisions.is_empty() {
            self.findings
                .notes
                .push(format!("{file} is not committed."));
        }
        self.add(&git, &revisions);
        Ok(())
    }

    /// The lines count in the file as it is now, which may differ from the last commit's.
    fn of_lines(&mut self, file: &str, lines: RangeInclusive<u32>) -> Result<()> {
        let now = self.cx.text(file).unwrap_or_default();
        let length = now.lines().count() as u32;
        let lines = *lines.start()..=length.min(*lines.end());
        if lines.is_empty() || *lines.start() == 0 {
            let remedy = format!("give lines from 1 to {length}");
            return Err(Error::invalid(format!("{file} has no such lines"), remedy));
        }
        let (git, inner) = Repository::holding(self.cx, file)?;
        let committed = decode_text(git.content("HEAD", &inner).unwrap_or_default());
        let place = format!("{file}:{}-{}", lines.start(), lines.end());
        let Some(then) = corresponding(&now, &committed, std::slice::from_ref(&lines)).pop() else {
            self.findings
                .notes
                .push(format!("{place} is not committed."));
            return Ok(());
        };
        if !within(&now, &lines).eq(within(&committed, &then)) {
            self.findings
                .notes
                .push(format!("{place} has uncommitted changes too."));
        }
        let revisions = git.checked(context_history::of_lines(&git, &inner, then, self.limit))?;
        self.add(&git, &revisions);
        Ok(())
    }

    fn of_text(&mut self, text: &str) -> Result<()> {
        let mut is_found = false;
        for git in Repository::each(self.cx)? {
            let revisions = git.checked(log::of_text(&git, text, self.limit))?;
            is_found |= !revisions.is_empty();
            rows::add_for_text(&mut self.findings, &git, &revisions, text);
            self.note_ends(&git, revisions.len(), git.is_shallow);
        }
        if !is_found {
            self.findings
                .notes
                .push("No commit added or removed that text.".to_owned());
        }
        Ok(())
    }

    fn add(&mut self, git: &Repository<'_>, revisions: &[Revision]) {
        rows::add(self.cx, &mut self.findings, git, revisions);
        let is_cut = |oldest: &Revision| git.is_cut_at(oldest);
        self.note_ends(git, revisions.len(), revisions.last().is_some_and(is_cut));
    }

    /// Says so if the list ends before the history does.
    fn note_ends(&mut self, git: &Repository<'_>, count: usize, is_cut: bool) {
        if count >= self.limit {
            let mut note = format!("Only the latest {count} commits were examined");
            if !self.cx.options.all {
                note += &format!(": {}", self.cx.hint(&self.findings.show_all));
            }
            self.findings.notes.push(note);
        } else if is_cut {
            git.record_cut();
        }
    }
}

fn within<'t>(text: &'t str, lines: &RangeInclusive<u32>) -> impl Iterator<Item = &'t str> {
    text.lines()
        .take(*lines.end() as usize)
        .skip(*lines.start() as usize - 1)
}
