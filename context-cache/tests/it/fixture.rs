//! A repository in a temporary folder, with a cache beside it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::time::Duration;

use context_cache::{Cache, Snapshot, Worktree};
use tempfile::TempDir;

pub struct Fixture {
    pub outside: TempDir,
    pub root: PathBuf,
}

impl Fixture {
    pub fn plain(files: &[(&str, &str)]) -> Self {
        let outside = tempfile::tempdir().unwrap();
        let root = outside.path().canonicalize().unwrap().join("repo");
        fs::create_dir(&root).unwrap();
        let fixture = Self { outside, root };
        for (path, text) in files {
            fixture.write(path, text);
        }
        fixture
    }

    pub fn repository(files: &[(&str, &str)]) -> Self {
        let fixture = Self::plain(files);
        fixture.git("init -q -b main");
        fixture
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.root.join(path)
    }

    pub fn write(&self, path: &str, text: &str) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    pub fn git(&self, arguments: &str) -> String {
        let output = self.run_git(arguments);
        assert!(output.status.success(), "git {arguments}: {output:?}");
        String::from_utf8(output.stdout).unwrap().trim().to_owned()
    }

    /// What Git printed, even if it failed.
    pub fn try_git(&self, arguments: &str) -> String {
        String::from_utf8(self.run_git(arguments).stdout).unwrap()
    }

    fn run_git(&self, arguments: &str) -> Output {
        Command::new("git")
            .current_dir(&self.root)
            .env("GIT_CONFIG_GLOBAL", "/dev/null")
            .args(["-c", "user.name=Test", "-c", "user.email=test@example.com"])
            .args(arguments.split(' '))
            .output()
            .unwrap()
    }

    pub fn commit(&self) {
        self.git("add -A");
        self.git("commit -q --allow-empty -m change");
    }

    pub fn cache_dir(&self) -> PathBuf {
        self.outside.path().join("cache")
    }

    /// The worktree as a new process would open it.
    pub fn open(&self) -> Worktree {
        Worktree::open(&self.root)
            .unwrap()
            .with_cache(&Cache::open(self.cache_dir()))
    }
}

pub fn paths(snapshot: &Snapshot) -> String {
    snapshot.paths().collect::<Vec<_>>().join(" ")
}

/// Waits until the times of files written so far are trusted.
pub fn settle() {
    std::thread::sleep(Duration::from_millis(120));
}

pub fn make_pipe(path: &Path) {
    assert!(Command::new("mkfifo").arg(path).status().unwrap().success());
}

/// Every file and folder inside a folder.
pub fn walk(dir: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(dir).into_iter().flatten().flatten();
    entries
        .flat_map(|entry| [walk(&entry.path()), vec![entry.path()]].concat())
        .collect()
}
