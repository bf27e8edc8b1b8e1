//! Writing a handoff from what the engine knows, and starting from one.

use std::collections::BTreeSet;

use context_core::internal::Printable;
use context_core::{Result, Snapshot};
use context_graph::internal::nearest_manifest;
use context_session::handoff::{ChangedFile, Check, HandoffParts};
use context_session::session::{Action, History, Ran};

use super::tree::FileNow;
use super::{Handoff, Session, session_hint, tree};
use crate::Engine;

const MAX_PASSAGES: usize = 30;
const MAX_COMMANDS: usize = 30;
const MAX_NAMED_CHANGES: usize = 30;

impl Session {
    /// The state of the task: the agent's notes, the files changed since it began, the packages and
    /// symbols involved, and each command's latest result with whether an edit has outdated it.
    pub fn handoff(&mut self) -> Result<Handoff> {
        let (engine, snapshot) = (&self.engine, self.engine.roots.snapshot()?);
        let history = &self.log.history()?;
        let mut parts = HandoffParts::of(&self.id, self.log.state()?.first_head(), history);
        let from_git = parts
            .base
            .as_ref()
            .and_then(|base| tree::differences(engine, base));
        parts.files_changed = from_git.unwrap_or_else(|| known_changes(engine, &snapshot, history));
        let runs = history.latest_runs().into_iter().take(MAX_COMMANDS).rev();
        parts.commands = runs.map(|ran| check(engine, &snapshot, ran)).collect();
        parts.passages = history.working_set();
        parts.passages.truncate(MAX_PASSAGES);
        parts.passages.reverse();
        let changed = parts.files_changed.iter().map(|file| &file.path);
        let paths = changed.chain(parts.passages.iter().map(|read| &read.path));
        let packages: BTreeSet<String> =
            paths.filter_map(|path| package(&snapshot, path)).collect();
        parts.packages = packages.into_iter().collect();
        parts.tree = tree::state(engine, &snapshot);
        Ok(Handoff::from_parts(parts))
    }

    /// Adopts a handoff's notes, commands and working set, none of which is taken to be in the
    /// context. Gives the text to start the model with: the handoff, and what has changed since.
    pub fn take_over(&mut self, handoff: &Handoff) -> Result<String> {
        let (engine, snapshot) = (&self.engine, self.engine.roots.snapshot()?);
        let mut parts = handoff.parts().clone();
        // Each command costs a call to Git, and a handoff that this engine wrote has no more.
        (parts.commands).drain(..parts.commands.len().saturating_sub(MAX_COMMANDS));
        let mut actions = vec![Action::TookOver {
            parent: parts.session.clone(),
            head: parts.base.clone(),
            passages: parts.passages.clone(),
        }];
        for (&topic, texts) in &parts.notes {
            for text in texts.iter().cloned() {
                actions.push(Action::Noted { topic, text });
            }
        }
        for command in &mut parts.commands {
            let ran = Ran {
                command: command.command.clone(),
                outcome: command.outcome.clone(),
                passed: command.passed,
                run: command.run,
                tree: command.tree.clone(),
                ..Ran::default()
            };
            *command = check(engine, &snapshot, &ran);
            actions.push(Action::Ran(ran));
        }
        self.log.append(actions)?;
        let mut news = describe_changes(tree::changed_since(engine, &snapshot, &parts.tree));
        if !parts.passages.is_empty() {
            news += &format!(
                "- To restore the code that was read: {}\n",
                session_hint(engine, &self.id, &["rehydrate"])
            );
        }
        Ok(format!(
            "{}\n## Since the handoff\n{news}",
            Handoff::from_parts(parts)
        ))
    }
}

fn check(engine: &Engine, snapshot: &Snapshot, ran: &Ran) -> Check {
    let changed = tree::changed_since(engine, snapshot, &ran.tree);
    Check {
        command: ran.command.clone(),
        outcome: ran.outcome.clone(),
        passed: ran.passed,
        run: ran.run,
        outdated: changed.as_ref().is_none_or(|paths| !paths.is_empty()),
        changed_since: changed.unwrap_or_default(),
        tree: ran.tree.clone(),
    }
}

/// With no commit to compare with: what Git calls uncommitted, and the edits that the session saw.
fn known_changes(engine: &Engine, snapshot: &Snapshot, history: &History) -> Vec<ChangedFile> {
    let mut paths: BTreeSet<String> = engine.roots.uncommitted(snapshot).into_iter().collect();
    paths.extend(history.edited_paths().into_iter().map(str::to_owned));
    let read = history.working_set().into_iter();
    let versions: BTreeSet<(String, String)> = read.map(|it| (it.path, it.version)).collect();
    for (path, version) in versions {
        let has_changed = || FileNow::read(engine, &path).is_none_or(|it| it.version != version);
        if !version.is_empty() && !paths.contains(&path) && has_changed() {
            paths.insert(path);
        }
    }
    let file = |path: String| ChangedFile {
        change: if snapshot.contains(&path) {
            "modified"
        } else {
            "deleted"
        }
        .to_owned(),
        path,
    };
    paths.into_iter().map(file).collect()
}

/// The manifest nearest to a file.
fn package(snapshot: &Snapshot, file: &str) -> Option<String> {
    nearest_manifest(snapshot, file).map(str::to_owned)
}

fn describe_changes(changed: Option<Vec<String>>) -> String {
    let Some(paths) = changed else {
        return "- Files may have changed; Git cannot say which.\n".to_owned();
    };
    let named = paths.iter().take(MAX_NAMED_CHANGES);
    let mut text: String = named
        .map(|path| format!("- {} has changed.\n", Printable(path)))
        .collect();
    match paths.len() {
        0 => text += "- No file has changed.\n",
        1..=MAX_NAMED_CHANGES => {}
        all => text += &format!("- {} more files have changed.\n", all - MAX_NAMED_CHANGES),
    }
    text
}
