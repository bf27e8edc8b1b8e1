//! How a root's files differ from a commit, within its submodules too.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::ops::RangeInclusive;

use context_cache::Worktree;
use context_cache::internal::Checkout;
use context_core::Snapshot;
use context_core::internal::git::{Difference, Git, submodule_folders};
use context_core::internal::{decode_text, parallel_map};

use super::{inner, outer};

/// A worktree beside one of its commits.
pub(crate) struct Comparison<'a> {
    /// The top one first, and each submodule after the one that holds it.
    repositories: Vec<Repository<'a>>,
}

struct Repository<'a> {
    worktree: &'a Worktree,
    folder: String,
    /// For a submodule, the commit that its parent's base records.
    base: String,
}

impl Git for Repository<'_> {
    fn run(&self, arguments: &[&str]) -> io::Result<Vec<u8>> {
        self.worktree.git_in(&self.folder, arguments)
    }
}

impl<'a> Comparison<'a> {
    /// `commit` is a hash or `HEAD`.
    pub(crate) fn new(worktree: &'a Worktree, commit: &str) -> Self {
        let mut level = vec![Repository {
            worktree,
            folder: String::new(),
            base: commit.to_owned(),
        }];
        let mut repositories = Vec::new();
        while !level.is_empty() {
            let next = level.iter().flat_map(Repository::submodules).collect();
            repositories.append(&mut level);
            level = next;
        }
        Self { repositories }
    }

    /// The files that differ, whether committed, staged or neither. The untracked files of the top
    /// repository are left to the caller, who may have a quicker way to them.
    pub(crate) fn files(&self) -> io::Result<BTreeMap<String, Difference>> {
        let mut files = BTreeMap::new();
        for own in parallel_map(&self.repositories, Repository::files) {
            files.extend(own?);
        }
        // A submodule's files stand for it.
        for repository in self.repositories.iter().filter(|it| it.base != "HEAD") {
            files.remove(&repository.folder);
        }
        Ok(files)
    }

    /// A file's content before.
    pub(crate) fn old_content(&self, file: &str) -> io::Result<Vec<u8>> {
        let (repository, file) = self.holding(file)?;
        repository.content(&repository.base, file)
    }

    pub(crate) fn changed_lines(&self, file: &str) -> io::Result<Vec<RangeInclusive<u32>>> {
        let (repository, file) = self.holding(file)?;
        repository.changed_lines(&repository.base, file)
    }

    /// Those of these files that only a filter, such as that of LFS, could tell from unchanged ones.
    /// A filter is a program that the repository chooses, so none is run.
    pub(crate) fn may_be_only_touched(
        &self,
        snapshot: &Snapshot,
        files: &[String],
    ) -> BTreeSet<String> {
        let mut found = BTreeSet::new();
        for repository in &self.repositories {
            let held = files.iter().filter_map(|file| self.holding(file).ok());
            let own = Vec::from_iter(
                held.filter(|it| it.0.folder == repository.folder)
                    .map(|it| it.1),
            );
            for (file, size) in repository
                .filtered_sizes(&repository.base, &own)
                .unwrap_or_default()
            {
                let file = outer(&repository.folder, &file);
                // Git keeps the low 32 bits.
                if snapshot
                    .file(&file)
                    .is_some_and(|now| now.size as u32 == size)
                {
                    found.insert(file);
                }
            }
        }
        found
    }

    fn holding<'f>(&self, file: &'f str) -> io::Result<(&Repository<'a>, &'f str)> {
        let mut deepest_first = self.repositories.iter().rev();
        let found = deepest_first.find_map(|it| Some((it, inner(&it.folder, file)?)));
        found.ok_or_else(|| io::ErrorKind::NotFound.into())
    }
}

impl Repository<'_> {
    /// Those that are checked out. One whose recorded commit is not at hand is compared with its HEAD.
    fn submodules(&self) -> Vec<Self> {
        let list = self
            .worktree
            .read_unlisted(&outer(&self.folder, ".gitmodules"));
        let places = submodule_folders(&decode_text(list.unwrap_or_default()));
        let open = |place: &String| {
            let mut submodule = Self {
                worktree: self.worktree,
                folder: outer(&self.folder, place),
                base: "HEAD".to_owned(),
            };
            let recorded = self.object_at(&self.base, place);
            match recorded.and_then(|commit| submodule.resolve(&commit)) {
                Ok(commit) => submodule.base = commit,
                Err(_) => drop(submodule.resolve("HEAD").ok()?),
            }
            Some(submodule)
        };
        parallel_map(&places, open).into_iter().flatten().collect()
    }

    fn files(&self) -> io::Result<Vec<(String, Difference)>> {
        let mut files = self.differences(&self.base)?;
        if !self.folder.is_empty() {
            files.extend(
                self.untracked()?
                    .into_iter()
                    .map(|file| (file, Difference::Added)),
            );
        }
        let placed = |(file, difference): (String, _)| (outer(&self.folder, &file), difference);
        Ok(files.into_iter().map(placed).collect())
    }
}
