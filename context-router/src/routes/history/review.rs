//! The review of a commit or a range: what really changed, and the plan of tests for just that.

use std::ops::RangeInclusive;

use context_core::internal::facts::{FileFacts, MAX_PARSED_BYTES};
use context_core::internal::git::Git;
use context_core::internal::{Codebase, FileType, Printable, Role, parallel_map, path};
use context_core::{Changes, Error, Evidence, Query, Result, Route, Section};
use context_history::{Edit, FilePatch, Revision, Side, Stretch, corresponding, log};
use context_resolve::Resolver;
use context_tests::Change;

use super::repository::Repository;
use super::{MAX_COMMITS, rows};
use crate::findings::{Findings, Order};
use crate::query_context::QueryContext;
use crate::routes::test_selection::{self, listed, removed_names};
use crate::wording::counted;

const USUAL_BUDGET: usize = 4_000;
const USUAL_COMMITS: usize = 10;
const CONTEXT_LINES: usize = 2;
/// A longer excerpt is new code, which `read` shows as well.
const EXCERPT_LINES: usize = 40;
/// This much of the changes outranks the callers and endpoints. The rest takes the room that is left.
const LEADING_BYTES: usize = 8_000;
const COMMIT_SCORE: f32 = 200.0;
const LEADING_SCORE: f32 = 50.0;
const TRAILING_SCORE: f32 = 0.5;
const MINOR_SCORE: f32 = 0.25;

/// The review of `REV`, `A..B` or `A...B`.
pub(in crate::routes) fn review(
    cx: &QueryContext<'_>,
    resolver: &Resolver<'_>,
    asked: &Changes,
    revisions: &str,
) -> Result<Findings> {
    let commits = Commits::find(cx, revisions).ok_or_else(|| unknown(cx, revisions))?;
    of(cx, resolver, asked, &commits)
}

/// The same for a word of a question, which may be no revision.
pub(in crate::routes) fn review_if_known(
    cx: &QueryContext<'_>,
    resolver: &Resolver<'_>,
    word: &str,
) -> Result<Option<Findings>> {
    let commits = Commits::find(cx, word);
    commits
        .map(|commits| of(cx, resolver, &Changes::commits(word), &commits))
        .transpose()
}

fn unknown(cx: &QueryContext<'_>, revisions: &str) -> Error {
    let mut remedy = "give a commit, or two as A..B, that this clone has".to_owned();
    match Repository::each(cx) {
        Err(error) => return error,
        Ok(all) if all.iter().any(|git| git.is_shallow) => {
            remedy += ", or since it is shallow: git fetch --unshallow";
        }
        Ok(_) => {}
    }
    Error::invalid(
        format!("{} is no commit or range", Printable(revisions)),
        remedy,
    )
}

/// One commit, or those after `old` up to it.
struct Commits<'a> {
    git: Repository<'a>,
    old: Option<String>,
    new: String,
}

impl<'a> Commits<'a> {
    /// Looks in each root in turn.
    fn find(cx: &'a QueryContext<'a>, written: &str) -> Option<Self> {
        let ends = written
            .split_once("...")
            .or_else(|| written.split_once(".."));
        Repository::each(cx).ok()?.into_iter().find_map(|git| {
            let resolve = |end: &str| git.resolve(if end.is_empty() { "HEAD" } else { end }).ok();
            let (old, new) = match ends {
                Some((old, new)) => (Some(resolve(old)?), resolve(new)?),
                None => (None, git.resolve(written).ok()?),
            };
            Some(Self { git, old, new })
        })
    }

    /// The commits, and what they change together.
    fn read(&self) -> Result<(Vec<Revision>, Vec<FilePatch>)> {
        let Self { git, new, .. } = self;
        let Some(old) = &self.old else {
            let mut commit = git.checked(log::commit(git, new))?;
            let mut files = std::mem::take(&mut commit.files);
            if git.is_cut_at(&commit) {
                git.record_cut();
                files.clear();
            }
            return Ok((vec![commit], files));
        };
        // What only the older side has done since they parted is no part of the range.
        let base = git.merge_base(old, new).unwrap_or_else(|_| old.clone());
        let commits = git.checked(log::between(git, old, new, MAX_COMMITS))?;
        if commits.iter().any(|commit| git.is_cut_at(commit)) {
            git.record_cut();
        }
        Ok((commits, git.checked(log::difference(git, &base, new))?))
    }
}

fn of(
    cx: &QueryContext<'_>,
    resolver: &Resolver<'_>,
    asked: &Changes,
    commits: &Commits<'_>,
) -> Result<Findings> {
    let git = &commits.git;
    let (revisions, mut patches) = commits.read()?;
    let limits = asked
        .limits()
        .iter()
        .map(|written| cx.resolve_path(written));
    let limits = limits.collect::<Result<Vec<_>>>()?;
    patches.retain(|patch| {
        let file = git.outer(patch.path());
        limits.is_empty() || limits.iter().any(|place| path::is_within(&file, place))
    });
    let mut files = parallel_map(&patches, |patch| ChangedFile::of(cx, git, patch));
    let reformatted = Vec::from_iter(
        files
            .extract_if(.., |it| it.is_only_reformatted)
            .map(|it| it.path),
    );
    let is_program = |file: &str| FileType::of(file).is_some_and(FileType::is_program);
    files.sort_by_key(|file| (Role::of(&file.path), !is_program(&file.path)));

    let show_all = Query::tests(asked.clone()).with_all(true);
    let changes = Vec::from_iter(files.iter().map(|file| file.change.clone()));
    let mut findings = Findings::new(Route::Tests, "", show_all.clone());
    if !changes.is_empty() {
        findings = test_selection::plan(cx, resolver, &changes, show_all.clone());
    }
    (findings.order, findings.usual_budget) = (Order::Given, Some(USUAL_BUDGET));
    let mut plan = std::mem::take(&mut findings.candidates);
    // Each changed file has its own row among the changes.
    plan.retain(|row| row.evidence.section() != Section::File);
    for (rank, revision) in (1..).zip(&revisions) {
        let row = rows::commit_row(revision, &git.outer(""), None);
        findings.push(row, COMMIT_SCORE / rank as f32, Role::Source);
    }
    findings.limit(Section::Commit, USUAL_COMMITS, show_all);
    add_changes(cx, &mut findings, &files, rows::short(&commits.new));
    findings.candidates.append(&mut plan);

    if let Some(names) = listed(&reformatted) {
        let count = counted(reformatted.len(), "file is", "files are");
        findings
            .notes
            .insert(0, format!("{count} only reformatted: {names}."));
    }
    if files.iter().any(|file| file.has_changed_since) {
        let note = "Some of these files have changed since. Definitions, callers and tests are those of today.";
        findings.notes.push(note.to_owned());
    }
    if patches.is_empty() && cx.gaps().is_empty() {
        findings.notes.push("No file is changed.".to_owned());
    }
    Ok(findings)
}

fn add_changes(
    cx: &QueryContext<'_>,
    findings: &mut Findings,
    files: &[ChangedFile],
    commit: &str,
) {
    let mut bytes = 0;
    for row in files.iter().flat_map(|file| &file.rows) {
        bytes += row.path().len() + row.text().map_or(0, str::len);
        let score = if bytes <= LEADING_BYTES {
            LEADING_SCORE
        } else {
            TRAILING_SCORE
        };
        findings.push(row.clone().with_commit(commit), score, cx.role(row.path()));
    }
    for row in files.iter().flat_map(|file| &file.minor_rows) {
        findings.push(
            row.clone().with_commit(commit),
            MINOR_SCORE,
            cx.role(row.path()),
        );
    }
    rows::count_hidden_lines(findings, files.iter().map(|file| file.hidden_lines).sum());
}

/// What a commit did to one file.
struct ChangedFile {
    path: String,
    rows: Vec<Evidence>,
    /// The changes that are probably a formatter's.
    minor_rows: Vec<Evidence>,
    hidden_lines: usize,
    /// The same in the lines that the file has now.
    change: Change,
    is_only_reformatted: bool,
    has_changed_since: bool,
}

impl ChangedFile {
    fn of(cx: &QueryContext<'_>, git: &Repository<'_>, patch: &FilePatch) -> Self {
        let path = git.outer(patch.path());
        let mut file = Self {
            change: Change::whole(path.as_str()),
            path,
            rows: Vec::new(),
            minor_rows: Vec::new(),
            hidden_lines: 0,
            is_only_reformatted: false,
            has_changed_since: false,
        };
        let is_handwritten = Role::of(&file.path) < Role::Generated;
        let event = match (&patch.old_path, &patch.new_path, patch.moved_from()) {
            (_, _, Some(old)) => Some(format!("renamed from {}", git.outer(old))),
            (None, ..) => Some("added".to_owned()),
            (_, None, _) => Some("deleted".to_owned()),
            _ if patch.stretches.is_empty() => Some("binary, or only its mode changed".to_owned()),
            _ if !is_handwritten => Some(format!("{}, not shown", Role::of(&file.path).name())),
            _ => None,
        };
        if let Some(event) = event {
            file.rows
                .push(Evidence::new(Section::Change, file.path.as_str()).with_remark(event));
        }
        if let Some(stretch) = patch
            .stretches
            .first()
            .filter(|_| is_handwritten && !cx.interrupt().should_stop())
        {
            let edits = stretch.edits(&file.path);
            file.is_only_reformatted = edits.is_empty() && file.rows.is_empty();
            if !edits.is_empty() {
                file.add_edits(cx, patch, stretch, &edits);
            }
        }
        file
    }

    fn add_edits(
        &mut self,
        cx: &QueryContext<'_>,
        patch: &FilePatch,
        stretch: &Stretch,
        edits: &[Edit],
    ) {
        let [old, new] = [&stretch.old, &stretch.new].map(|side| parse(cx, &self.path, side));
        if let Some(old) = &old {
            self.change.removed_names = removed_names(old, cx.facts(&self.path).as_deref());
        }
        if patch.new_path.is_none() {
            return;
        }
        for excerpt in stretch.excerpts(edits, CONTEXT_LINES) {
            let Edit {
                old: went,
                new: came,
            } = &excerpt.first;
            let holder = match came.is_empty() {
                true => enclosing(old.as_ref(), &stretch.old, went.start),
                false => enclosing(new.as_ref(), &stretch.new, came.start),
            };
            let shown = if cx.options.all {
                usize::MAX
            } else {
                EXCERPT_LINES
            };
            self.hidden_lines += excerpt.lines.len().saturating_sub(shown);
            let row = rows::change_row(
                &self.path,
                stretch.new.number(came.start),
                &excerpt.lines,
                shown,
            );
            let row = row.with_symbol(holder.unwrap_or_default());
            match excerpt.is_punctuation() && excerpt.lines.len() <= shown {
                true => self.minor_rows.push(row.with_remark("only punctuation")),
                false => self.rows.push(row),
            }
        }
        let now = cx
            .snapshot
            .contains(&self.path)
            .then(|| cx.text(&self.path))
            .flatten();
        self.has_changed_since = !now
            .iter()
            .flat_map(|text| text.lines())
            .eq(&stretch.new.lines);
        if let Some(now) = now.filter(|_| patch.old_path.is_some()) {
            let touched = Vec::from_iter(edits.iter().map(touched_lines));
            self.change.lines = Some(corresponding(&stretch.new.lines.join("\n"), &now, &touched));
        }
    }
}

fn parse(cx: &QueryContext<'_>, file: &str, side: &Side) -> Option<FileFacts> {
    let text = side.lines.join("\n");
    (text.len() as u64 <= MAX_PARSED_BYTES)
        .then(|| context_syntax::parse(file, &text, cx.interrupt()))?
}

/// The name of the definition around the first line, from an index on, that is not blank.
fn enclosing(facts: Option<&FileFacts>, side: &Side, index: usize) -> Option<String> {
    let blank = side.lines[index..]
        .iter()
        .take_while(|line| line.trim().is_empty())
        .count();
    Some(facts?.qualified_name(facts?.enclosing(side.number(index + blank))?))
}

/// The lines that an edit wrote. A deletion touches the line before it.
fn touched_lines(edit: &Edit) -> RangeInclusive<u32> {
    let end = (edit.new.end as u32).max(1);
    (edit.new.start as u32 + 1).min(end)..=end
}
