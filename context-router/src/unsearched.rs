//! Says which files and folders were not searched, where that could hide what an answer denies.

use context_cache::internal::Checkout;
use context_core::internal::git::submodule_folders;
use context_core::internal::{FileType, Role, contains_word, decode_text, path, spellings};
use context_core::{Query, Route, Search, Section};
use context_graph::internal::nearest_manifest;

use crate::findings::Findings;
use crate::paths;
use crate::query_context::QueryContext;

/// The most that is read of the files that are tracked but ignored.
const MAX_IGNORED_BYTES: usize = 64 << 20;

/// More folders than this are only counted.
const MAX_NAMED_FOLDERS: usize = 3;

/// Makes the answer partial if a source file that searches took for binary may hold a name.
pub(crate) fn note_binary_sources(cx: &QueryContext<'_>, name: &str) {
    for file in cx.binary_sources() {
        let Ok(bytes) = cx.snapshot.read(&file) else {
            continue;
        };
        if may_hold(bytes, name) {
            let file = path::shown(&file);
            cx.record_permanent_gap(format!(
                "{file} may hold the name, but a NUL byte makes it binary, so it was skipped."
            ));
        }
    }
}

/// Whether bytes spell a name, also if NULs stand between its letters, as in UTF-16 with no mark.
fn may_hold(bytes: Vec<u8>, name: &str) -> bool {
    let text = decode_text(bytes);
    let holds = |text: &str| spellings(name).iter().any(|name| contains_word(text, name));
    holds(&text) || text.contains('\0') && holds(&text.replace('\0', ""))
}

/// These notes are not cached with the findings, since the snapshot does not cover their causes.
pub(crate) fn add_notes(cx: &QueryContext<'_>, findings: &mut Findings) {
    // A container may keep its one project in the home folder.
    let is_project =
        || cx.snapshot.head().is_some() && nearest_manifest(&cx.snapshot, "-").is_some();
    if cx.origin().is_home && !is_project() {
        findings.notes.push(
            "The root holds your whole home folder, which is no project. Start in a project, or name one with --root."
                .to_owned(),
        );
    }
    let mut is_empty = findings.route == Route::Literal && findings.candidates.is_empty();
    if let Some(name) = &findings.accounted_name {
        findings.gaps.extend(ignored_holders(cx, name));
        is_empty = !findings.has(Section::Reference);
    }
    if is_empty {
        findings.notes.extend(unsearched_folders(cx));
    }
}

/// A gap for each source file that holds a name, and that is tracked but ignored.
fn ignored_holders(cx: &QueryContext<'_>, name: &str) -> Vec<String> {
    let (mut gaps, mut bytes_read) = (Vec::new(), 0);
    let is_source = |file: &&String| {
        FileType::of(file).is_some_and(FileType::is_source) && Role::of(file) < Role::Generated
    };
    for (root, snapshot) in cx.view.checkouts() {
        for file in root
            .worktree
            .tracked_but_ignored(snapshot)
            .iter()
            .filter(is_source)
        {
            if bytes_read > MAX_IGNORED_BYTES {
                gaps.push(
                    "Too many files are tracked but ignored to tell whether they hold the name."
                        .to_owned(),
                );
                return gaps;
            }
            let bytes = root.worktree.read_unlisted(file).unwrap_or_default();
            bytes_read += bytes.len();
            if may_hold(bytes, name) {
                let file = root.outer(file);
                let search = Search::literal(name).whole_word(true).path(&file);
                let (file, hint) = (path::shown(&file), cx.hint(&Query::search(search)));
                gaps.push(format!(
                    "{file} holds the name, and is tracked but ignored: {hint}"
                ));
            }
        }
    }
    gaps
}

fn unsearched_folders(cx: &QueryContext<'_>) -> Vec<String> {
    let (mut links, mut submodules) = (Vec::new(), Vec::new());
    for (root, snapshot) in cx.view.checkouts() {
        let linked = root.worktree.unlisted_linked_folders(snapshot);
        links.extend(linked.iter().map(|link| root.outer(link)));
        let declared = snapshot.read_text(".gitmodules").unwrap_or_default();
        let folders = submodule_folders(&declared).into_iter();
        let empty = folders.filter(|folder| !paths::exists(snapshot, folder));
        submodules.extend(empty.map(|folder| root.outer(&folder)));
    }
    let kinds = [
        (
            "Links are not followed, so these folders were not searched",
            links,
        ),
        (
            "These submodules are not checked out, and were not searched",
            submodules,
        ),
    ];
    let kinds = kinds.into_iter().filter(|(_, folders)| !folders.is_empty());
    kinds
        .map(|(what, folders)| format!("{what}: {}", listed(&folders)))
        .collect()
}

fn listed(folders: &[String]) -> String {
    let named = folders
        .iter()
        .take(MAX_NAMED_FOLDERS)
        .map(|folder| path::shown(folder));
    let named = Vec::from_iter(named).join(", ");
    match folders.len().saturating_sub(MAX_NAMED_FOLDERS) {
        0 => named,
        more => format!("{named} and {more} more"),
    }
}
