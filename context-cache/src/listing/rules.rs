//! Ignore rules, with ripgrep's precedence.
//!
//! The engine's own stores are always left out. After that, `.rgignore` beats `.ignore`, which beats `.gitignore`, then `.git/info/exclude`, then the global
//! excludes file. Among files of one kind the nearest wins. Git's kinds count only inside a
//! repository, and stop at its top.
//!
//! The `ignore` crate's walker would read and compile every file on each walk. Here the text is
//! read to learn whether it changed, and compiled only if a folder has to be listed.

use std::borrow::Cow;
use std::io;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use context_core::internal::path;
use ignore::gitignore::{Gitignore, GitignoreBuilder, gitconfig_excludes_path};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::git::GitDirs;
use crate::root::Root;
use crate::sys::{self, Kind};

/// The kinds of rules, strongest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Source {
    Store,
    RgIgnore,
    Ignore,
    GitIgnore,
    Exclude,
    Global,
}

const RULE_FILES: [(Source, &str); 3] = [
    (Source::RgIgnore, ".rgignore"),
    (Source::Ignore, ".ignore"),
    (Source::GitIgnore, ".gitignore"),
];

/// What a folder holds that bears on the rules.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Markers {
    rule_files: [bool; RULE_FILES.len()],
    pub is_repository: bool,
    has_linked_rules: bool,
}

impl Markers {
    pub fn of(entries: &[(String, Kind)]) -> Self {
        let mut markers = Self::default();
        for (name, kind) in entries.iter().filter(|(name, _)| name.starts_with('.')) {
            markers.is_repository |= name == ".git" || name == ".jj";
            if let Some(index) = RULE_FILES.iter().position(|(_, file)| file == name) {
                markers.rule_files[index] = true;
                markers.has_linked_rules |= *kind == Kind::Link;
            }
        }
        markers
    }

    /// Whether the rules can change while nothing in the folder does.
    pub fn reach_elsewhere(self) -> bool {
        self.is_repository || self.has_linked_rules
    }
}

/// The rules in force in a folder: its own, and a link to those from above.
#[derive(Debug, Default)]
pub(super) struct Rules {
    /// Changes whenever these rules or the inherited ones do.
    pub key: u64,
    inherited: Option<Arc<Rules>>,
    base: Base,
    files: Vec<RuleFile>,
    is_repository: bool,
}

/// The folder that patterns are relative to.
#[derive(Debug)]
enum Base {
    /// This folder of the worktree.
    Inside(Arc<str>),
    /// A folder above, from which this path leads to the root.
    Above(String),
}

impl Default for Base {
    fn default() -> Self {
        Self::Inside("".into())
    }
}

impl Base {
    fn relative<'a>(&self, path: &'a str) -> Cow<'a, str> {
        match self {
            Self::Inside(folder) if folder.is_empty() => path.into(),
            Self::Inside(folder) => path.get(folder.len() + 1..).unwrap_or(path).into(),
            Self::Above(to_root) => format!("{to_root}/{path}").into(),
        }
    }
}

#[derive(Debug)]
struct RuleFile {
    source: Source,
    text: Vec<u8>,
    compiled: OnceLock<Gitignore>,
}

impl RuleFile {
    fn new(source: Source, text: Option<Vec<u8>>) -> Option<Self> {
        Some(Self {
            source,
            text: text?,
            compiled: OnceLock::new(),
        })
    }

    fn compile(&self) -> Gitignore {
        let mut builder = GitignoreBuilder::new(".");
        let text = String::from_utf8_lossy(&self.text);
        for line in text.trim_start_matches('\u{feff}').lines() {
            // As in Git, a bad pattern matches nothing and the others still count.
            let _ = builder.add_line(None, line);
        }
        builder.build().unwrap_or_else(|_| Gitignore::empty())
    }

    /// Whether the file ignores the path, if it says anything of it.
    fn verdict(&self, path: &str, is_folder: bool) -> Option<bool> {
        let compiled = self.compiled.get_or_init(|| self.compile());
        let matched = compiled.matched(sys::native_path(path), is_folder);
        (!matched.is_none()).then(|| matched.is_ignore())
    }
}

impl Rules {
    /// The global excludes file, and the rules of the folders above the root.
    pub fn above(root: &Path) -> Arc<Self> {
        let global = gitconfig_excludes_path().and_then(|file| sys::read_setting(&file));
        let files = RuleFile::new(Source::Global, global).into_iter().collect();
        let mut rules = Arc::new(Self::default()).extend(Base::default(), files, false);
        let folders: Vec<&Path> = root.ancestors().skip(1).collect();
        for folder in folders.into_iter().rev() {
            let read = |(source, name): &(Source, &str)| {
                RuleFile::new(*source, sys::read_setting(&folder.join(name)))
            };
            let files = RULE_FILES.iter().filter_map(read).collect();
            let to_root = sys::spell_path(root.strip_prefix(folder).unwrap_or(root));
            // A Git repository above would have been the root.
            let is_repository = folder.join(".jj").exists();
            rules = rules.extend(Base::Above(to_root), files, is_repository);
        }
        rules
    }

    /// The same rules, which also leave out these folders of the worktree whatever else they say.
    pub fn without(self: &Arc<Self>, folders: &[String]) -> Arc<Self> {
        let pattern = |folder: &String| {
            let escaped = folder.chars().map(|it| match it {
                '*' | '?' | '[' | ']' | '{' | '}' | '\\' | ' ' => format!("\\{it}"),
                _ => it.to_string(),
            });
            let text = format!("/{}/", String::from_iter(escaped));
            RuleFile::new(Source::Store, Some(text.into_bytes()))
        };
        self.extend(
            Base::default(),
            folders.iter().filter_map(pattern).collect(),
            false,
        )
    }

    /// The rules that a folder inherits.
    pub fn down_to(root: &Root, folder: &str) -> io::Result<Arc<Self>> {
        let ancestors: Vec<&str> = path::ancestors(folder).collect();
        ancestors
            .into_iter()
            .try_rfold(Self::above(&root.path), |rules, ancestor| {
                let markers = Markers::of(&root.dir.open_folder(ancestor)?.entries()?);
                Ok(rules.enter(root, &ancestor.into(), markers))
            })
    }

    /// The rules for the entries of a folder that inherits these.
    pub fn enter(self: &Arc<Self>, root: &Root, folder: &Arc<str>, markers: Markers) -> Arc<Self> {
        let mut files = Vec::new();
        for ((source, name), is_present) in RULE_FILES.into_iter().zip(markers.rule_files) {
            if is_present {
                files.extend(RuleFile::new(source, read_rules(root, folder, name)));
            }
        }
        if markers.is_repository {
            let dirs = GitDirs::of(&root.absolute(folder));
            let text = dirs.and_then(|dirs| sys::read_setting(&dirs.common.join("info/exclude")));
            files.extend(RuleFile::new(Source::Exclude, text));
        }
        self.extend(Base::Inside(folder.clone()), files, markers.is_repository)
    }

    fn extend(
        self: &Arc<Self>,
        base: Base,
        files: Vec<RuleFile>,
        is_repository: bool,
    ) -> Arc<Self> {
        if files.is_empty() && !is_repository {
            return self.clone();
        }
        let (tag, folder): (u8, &str) = match &base {
            Base::Inside(folder) => (0, folder),
            Base::Above(to_root) => (1, to_root),
        };
        let mut key = xxh3_64_with_seed(&[tag, u8::from(is_repository)], self.key);
        key = xxh3_64_with_seed(folder.as_bytes(), key);
        for file in &files {
            key = xxh3_64_with_seed(&[file.source as u8], key);
            key = xxh3_64_with_seed(&file.text, key);
        }
        Arc::new(Self {
            key,
            inherited: Some(self.clone()),
            base,
            files,
            is_repository,
        })
    }

    /// Whether an entry of the folder is left out.
    pub fn ignores(&self, path: &str, is_folder: bool) -> bool {
        if path::name(path) == ".git" {
            return true;
        }
        let levels = || std::iter::successors(Some(self), |rules| rules.inherited.as_deref());
        let repository = levels().position(|rules| rules.is_repository);
        let mut verdicts = [None; Source::Global as usize + 1];
        for (height, rules) in levels().enumerate() {
            for file in &rules.files {
                let applies = match file.source {
                    Source::Store | Source::RgIgnore | Source::Ignore => true,
                    Source::GitIgnore | Source::Exclude => {
                        repository.is_some_and(|it| height <= it)
                    }
                    Source::Global => repository.is_some(),
                };
                let verdict = &mut verdicts[file.source as usize];
                if applies && verdict.is_none() {
                    *verdict = file.verdict(&rules.base.relative(path), is_folder);
                }
            }
        }
        verdicts.into_iter().flatten().next().unwrap_or(false)
    }
}

fn read_rules(root: &Root, folder: &str, name: &str) -> Option<Vec<u8>> {
    let path = super::child_path(folder, name);
    match root.dir.open_file(&path) {
        Ok(file) => sys::read_bounded(file, sys::MAX_SETTING_BYTES).ok(),
        Err(_) => root.read_through_links(&path, sys::MAX_SETTING_BYTES).ok(),
    }
}
