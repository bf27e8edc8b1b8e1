//! The evidence of a history. When the budget is tight, older changes go before older commits.

use context_core::internal::{Role, clip, parallel_map};
use context_core::{Evidence, Section};
use context_history::{Excerpt, FilePatch, Revision};

use super::repository::Repository;
use crate::findings::{Findings, Omitted};
use crate::query_context::QueryContext;
use crate::wording::counted;

const ID_LENGTH: usize = 8;
const LINE_WIDTH: usize = 160;
/// The start of a message's body usually gives the reason, and the rest gives detail.
const BODY_WIDTH: usize = 280;
/// How many changed lines the latest commit shows, and how many each of the next few.
const LATEST_LINES: usize = 30;
const OLDER_LINES: usize = 12;
const COMMITS_WITH_CHANGES: usize = 3;
/// A commit's change ranks with the subject of one that is this many times as far down.
const CHANGE_LATENESS: f32 = 4.0;
/// How many files a commit names for a text, and how many lines of each.
const FILES_FOR_TEXT: usize = 3;
const LINES_FOR_TEXT: usize = 3;

/// Adds commits with their changes. Those that only reformat share one note.
pub(super) fn add(
    cx: &QueryContext<'_>,
    findings: &mut Findings,
    git: &Repository<'_>,
    revisions: &[Revision],
) {
    let changes = parallel_map(revisions, |revision| {
        Vec::from_iter(revision.files.iter().flat_map(excerpts))
    });
    let (mut reformatting, mut rank, mut hidden) = (Vec::new(), 0, 0);
    for (revision, excerpts) in revisions.iter().zip(changes) {
        let event = event(git, revision);
        if event.is_none()
            && excerpts.is_empty()
            && revision.files.iter().any(|it| !it.stretches.is_empty())
        {
            reformatting.push(short(&revision.id));
            continue;
        }
        rank += 1;
        let file = git.outer(revision.files.first().map_or("", FilePatch::path));
        let row = commit_row(revision, &file, event.as_deref());
        findings.push(row, 1.0 / rank as f32, Role::Source);
        let mut room = match rank {
            _ if git.is_cut_at(revision) => continue,
            _ if cx.options.all => usize::MAX,
            1 => LATEST_LINES,
            2..=COMMITS_WITH_CHANGES => OLDER_LINES,
            _ => 0,
        };
        for (line, excerpt) in excerpts {
            let shown = excerpt.lines.len().min(room);
            room -= shown;
            hidden += excerpt.lines.len() - shown;
            if shown > 0 {
                let row =
                    change_row(&file, line, &excerpt.lines, shown).with_commit(short(&revision.id));
                findings.push(row, change_score(rank), Role::Source);
            }
        }
    }
    count_hidden_lines(findings, hidden);
    if !reformatting.is_empty() {
        let count = counted(reformatting.len(), "commit", "commits");
        findings.notes.push(format!(
            "{count} only reformatted it: {}",
            reformatting.join(", ")
        ));
    }
}

/// Adds commits with the lines in which a text came or went.
pub(super) fn add_for_text(
    findings: &mut Findings,
    git: &Repository<'_>,
    revisions: &[Revision],
    text: &str,
) {
    let start = text
        .lines()
        .find(|line| !line.trim().is_empty())
        .unwrap_or(text);
    for (rank, revision) in (1..).zip(revisions) {
        let mut files = Vec::from_iter(
            revision
                .files
                .iter()
                .filter_map(|it| Some((it, lines_with(it, start)?))),
        );
        files.sort_by_key(|(patch, _)| Role::of(patch.path()));
        let count = |mark| {
            files
                .iter()
                .flat_map(|(_, (_, lines))| lines)
                .filter(|it| it.starts_with(mark))
                .count()
        };
        let mut event = match count('+').cmp(&count('-')) {
            _ if git.is_cut_at(revision) => "the oldest commit of this clone has it",
            std::cmp::Ordering::Greater => "adds it",
            std::cmp::Ordering::Less => "removes it",
            std::cmp::Ordering::Equal if files.len() > 1 => "moves it",
            std::cmp::Ordering::Equal => "changes it",
        }
        .to_owned();
        if files.len() > FILES_FOR_TEXT {
            event += &format!(", in {} files", files.len());
        }
        let first = git.outer(revision.files.first().map_or("", FilePatch::path));
        findings.push(
            commit_row(revision, &first, Some(&event)),
            1.0 / rank as f32,
            Role::Source,
        );
        for (patch, (line, lines)) in files.iter().take(FILES_FOR_TEXT) {
            let row = change_row(&git.outer(patch.path()), *line, lines, LINES_FOR_TEXT);
            findings.push(
                row.with_commit(short(&revision.id)),
                change_score(rank),
                Role::Source,
            );
        }
    }
}

/// The changed lines that hold a text, and the number of the first.
fn lines_with(patch: &FilePatch, text: &str) -> Option<(u32, Vec<String>)> {
    let (mut first, mut lines) = (None, Vec::new());
    for (mark, side) in patch
        .stretches
        .iter()
        .flat_map(|it| [('-', &it.old), ('+', &it.new)])
    {
        for (index, line) in side.lines.iter().enumerate() {
            if let Some(at) = line.trim().find(text.trim()) {
                first.get_or_insert(side.number(index));
                lines.push(format!("{mark}{}", clip(line.trim(), at, LINE_WIDTH - 3)));
            }
        }
    }
    Some((first?, lines))
}

/// The real changes to a file, each with the number of its first changed line.
fn excerpts(patch: &FilePatch) -> Vec<(u32, Excerpt)> {
    let mut found = Vec::new();
    for stretch in &patch.stretches {
        let excerpts = stretch.excerpts(&stretch.edits(patch.path()), 1);
        found.extend(
            excerpts
                .into_iter()
                .map(|it| (stretch.new.number(it.first.new.start), it)),
        );
    }
    found
}

/// What a commit did to the lines as a whole, if it did more than edit them.
fn event(git: &Repository<'_>, revision: &Revision) -> Option<String> {
    if git.is_cut_at(revision) {
        return Some("the oldest commit of this clone".to_owned());
    }
    let patch = revision.files.first()?;
    let is_new =
        !patch.stretches.is_empty() && patch.stretches.iter().all(|it| it.old.lines.is_empty());
    match patch.moved_from() {
        Some(file) => Some(format!("moves it from {}", git.outer(file))),
        None if patch.is_move => Some("moves it within the file".to_owned()),
        None if patch.new_path.is_none() => Some("deletes it".to_owned()),
        None if patch.old_path.is_none() || is_new => Some("adds it".to_owned()),
        None => None,
    }
}

fn change_score(rank: usize) -> f32 {
    1.0 / (1.5 + (rank - 1) as f32 * CHANGE_LATENESS)
}

pub(super) fn short(id: &str) -> &str {
    id.get(..ID_LENGTH).unwrap_or(id)
}

/// A commit's subject, and on a second line the start of its body.
pub(super) fn commit_row(revision: &Revision, file: &str, event: Option<&str>) -> Evidence {
    let mut text = clip(&revision.subject, 0, LINE_WIDTH).into_owned();
    let prose = revision.body.lines().filter(|line| !is_trailer(line));
    let words = Vec::from_iter(prose.flat_map(str::split_whitespace));
    if !words.is_empty() {
        text += &format!("\n{}", clip(&words.join(" "), 0, BODY_WIDTH));
    }
    let event = event.map(|event| format!("; {event}")).unwrap_or_default();
    Evidence::new(Section::Commit, if file.is_empty() { "." } else { file })
        .with_commit(short(&revision.id))
        .with_text(text)
        .with_remark(format!(
            "{} {}{event}",
            revision.date,
            clip(&revision.author, 0, LINE_WIDTH)
        ))
}

/// Whether a line is like `Signed-off-by: A` or a rule, which give no reason.
fn is_trailer(line: &str) -> bool {
    let key = line.split_once(": ").map_or("", |(key, _)| key);
    key.contains('-') && !key.contains(' ') || line.trim().bytes().all(|byte| byte == b'-')
}

/// The first `shown` of some lines of a patch.
pub(super) fn change_row(file: &str, line: u32, lines: &[String], shown: usize) -> Evidence {
    let kept = Vec::from_iter(
        lines
            .iter()
            .take(shown)
            .map(|line| clip(line, 0, LINE_WIDTH)),
    );
    let row = Evidence::new(Section::Change, file)
        .with_line(line)
        .with_text(kept.join("\n"));
    match shown < lines.len() {
        true => row.with_remark(format!("{shown} of {} lines", lines.len())),
        false => row,
    }
}

pub(super) fn count_hidden_lines(findings: &mut Findings, count: usize) {
    if count > 0 {
        let query = findings.show_all.clone();
        findings.omissions.push(Omitted::new(
            Section::Change,
            count,
            "lines of changes",
            query,
        ));
    }
}
