//! Recent commits: a file that changed often, or for a like reason, is likely to change again.

use std::io;

use context_core::internal::git::{Commit, Git};
use context_core::internal::{Key, Store};
use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::corpus::rarity;
use super::question::Question;
use super::terms::{Vocabulary, identifiers};

const MAX_COMMITS: usize = 3000;
/// A commit that is this many commits old counts half.
const HALF_AGE: f32 = 200.0;
/// A commit that touches more files is a sweep, and says nothing of any of them.
const MAX_FILES: usize = 20;
/// The commits that show what is being worked on.
const LATEST_COMMITS: usize = 100;
/// A commit of up to this many files is about one thing.
const USUAL_FILES: f32 = 6.0;

/// The subjects and files of the latest commits, newest first.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct History {
    head: String,
    commits: Vec<Commit>,
}

/// What the history says of one file.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Past {
    /// How well the best subject among the commits that changed it matches the question.
    pub best_subject: f32,
    squared_subjects: f32,
    /// The number of those commits, where a wide one counts for less.
    changes: f32,
    /// The number of those commits, where an old one counts for less.
    recent_changes: f32,
}

impl Past {
    /// How well all those subjects match together.
    pub fn all_subjects(&self) -> f32 {
        self.squared_subjects.sqrt()
    }

    /// Above 0 if the file is being worked on, and below if that was long ago. This also offsets
    /// the chance matches among the many subjects of a file that was always busy.
    pub fn recency(&self) -> f32 {
        self.recent_changes.ln_1p() - self.changes.ln_1p()
    }
}

impl History {
    /// The history up to `head`. It is kept in the store under `repository`, so that after a
    /// commit or a checkout only the commits that are new to it are read.
    pub fn load(store: &dyn Store, repository: Key, head: &str, git: &dyn Git) -> io::Result<Self> {
        let key = Key::of(&("history", repository));
        let stored = store.get(key).and_then(|b| postcard::from_bytes(&b).ok());
        let known: Self = stored.unwrap_or_default();
        if known.head == head {
            return Ok(known);
        }
        let history = known.moved_to(head, git)?;
        if let Ok(bytes) = postcard::to_stdvec(&history) {
            store.put(key, &bytes);
        }
        Ok(history)
    }

    fn moved_to(self, head: &str, git: &dyn Git) -> io::Result<Self> {
        let ids = git.latest(head, MAX_COMMITS)?;
        let by_id = |commit: Commit| (commit.id.clone(), commit);
        let mut known: HashMap<String, Commit> = self.commits.into_iter().map(by_id).collect();
        let mut new = ids.clone();
        new.retain(|id| !known.contains_key(id));
        for mut commit in git.log(&new)? {
            if commit.files.len() > MAX_FILES {
                commit.files = Vec::new();
            }
            known.insert(commit.id.clone(), commit);
        }
        Ok(Self {
            head: head.to_owned(),
            commits: ids.iter().filter_map(|id| known.remove(id)).collect(),
        })
    }

    /// The number of commits that changed each file, where a wide one counts for less.
    pub(super) fn changes(&self) -> HashMap<&str, f32> {
        count_files(self.commits.iter())
    }

    /// The same among the latest commits, where each counts less than the one after it.
    pub(super) fn latest_changes(&self) -> HashMap<&str, f32> {
        let mut counts: HashMap<&str, f32> = HashMap::default();
        for (age, commit) in self.commits.iter().take(LATEST_COMMITS).enumerate() {
            for file in &commit.files {
                *counts.entry(file).or_default() += 1.0 / (1.0 + age as f32 / 5.0);
            }
        }
        counts
    }

    /// The number among the commits that changed one file.
    pub(super) fn changed_with(&self, file: &str) -> HashMap<&str, f32> {
        count_files(self.commits_of(file))
    }

    /// The files of each commit that changed one file, newest first.
    pub(super) fn companions_of(&self, file: &str) -> impl Iterator<Item = &[String]> {
        self.commits_of(file).map(|commit| commit.files.as_slice())
    }

    fn commits_of(&self, file: &str) -> impl Iterator<Item = &Commit> {
        (self.commits.iter()).filter(move |commit| commit.files.iter().any(|it| it == file))
    }

    /// The past of each file that a commit changed.
    pub(super) fn by_file(&self, question: &Question) -> HashMap<&str, Past> {
        let mut pasts: HashMap<&str, Past> = HashMap::default();
        let scored = self.commits.iter().zip(self.subject_scores(question));
        for (age, (commit, score)) in scored.enumerate() {
            let share = 1.0 / (commit.files.len() as f32).sqrt();
            for file in &commit.files {
                let past = pasts.entry(file).or_default();
                past.best_subject = past.best_subject.max(score);
                past.squared_subjects += score * score * share;
                past.changes += share;
                past.recent_changes += HALF_AGE / (HALF_AGE + age as f32);
            }
        }
        pasts
    }

    fn subject_scores(&self, question: &Question) -> Vec<f32> {
        let concepts = &question.concepts;
        let mut vocabulary = Vocabulary::starting_with(&question.terms);
        let mut holders = vec![Vec::new(); concepts.len()];
        for (number, commit) in self.commits.iter().enumerate() {
            for (_, identifier) in identifiers(&commit.subject) {
                for &id in vocabulary.parts(identifier).all {
                    let commits = holders.get_mut(id as usize);
                    if let Some(commits) = commits.filter(|seen| seen.last() != Some(&number)) {
                        commits.push(number);
                    }
                }
            }
        }
        let mut scores = vec![0.0; self.commits.len()];
        for (concept, commits) in concepts.iter().zip(holders) {
            let worth = concept.weight * rarity(commits.len(), self.commits.len());
            commits
                .into_iter()
                .for_each(|number| scores[number] += worth);
        }
        scores
    }
}

fn count_files<'a>(commits: impl Iterator<Item = &'a Commit>) -> HashMap<&'a str, f32> {
    let mut counts: HashMap<&str, f32> = HashMap::default();
    for commit in commits {
        let share = (USUAL_FILES / commit.files.len() as f32).min(1.0);
        for file in &commit.files {
            *counts.entry(file).or_default() += share;
        }
    }
    counts
}
