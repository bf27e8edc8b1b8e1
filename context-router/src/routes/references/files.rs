//! Which files are examined for a symbol's uses, and the account of those that are not.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::sync::Arc;

use context_core::internal::{Codebase, Mention, Role, Symbol, path};
use context_core::{Query, Section};

use crate::findings::{Findings, Omitted};
use crate::names::written_name;
use crate::query_context::QueryContext;
use crate::wording::counted;

/// The most source that `references` parses, unless the query lifts the budget: a few seconds' work.
const THOROUGH_BYTES: u64 = 32 << 20;

/// What a small file counts as in a sample, since resolving its imports parses others.
const SAMPLED_FILE_BYTES: u64 = 12 << 10;

/// So few lines are examined even past the effort, since counting them would take as much room.
const FEW_LINES: usize = 3;

/// How much of the repository to examine for uses.
#[derive(Clone, Copy, Debug)]
pub(in crate::routes) enum Effort {
    /// Everything that holds the name.
    Thorough,
    /// The likeliest files, up to this many bytes. The rest is counted.
    Sample(u64),
}

/// The name of the type, object or function that holds a symbol.
fn owner_name(symbol: &Symbol) -> Option<&str> {
    symbol.facts.name_path(symbol.id).into_iter().rev().nth(1)
}

fn files_with_owner(cx: &QueryContext<'_>, target: &Symbol) -> HashSet<Arc<str>> {
    let files = cx.mentions(&[owner_or_stem(target)]);
    files.into_iter().map(|file| file.path).collect()
}

fn owner_or_stem(target: &Symbol) -> &str {
    owner_name(target).unwrap_or(path::stem(&target.path))
}

/// The files that hold a symbol's name, those most likely to use it first.
pub(super) fn likeliest_first(cx: &QueryContext<'_>, target: &Symbol) -> Vec<Mention> {
    // One search finds both words.
    let mut files = cx.mentions(&[&written_name(target), owner_or_stem(target)]);
    files.retain(|file| file.word == 0);
    let with_owner = files_with_owner(cx, target);
    let family = target.facts.language.family();
    files.retain(|file| file.language.family() == family);
    files.sort_by_cached_key(|file| {
        let nearness = path::shared_depth(&file.path, &target.path);
        (
            file.path != target.path,
            Role::of(&file.path),
            !with_owner.contains(&file.path),
            Reverse(nearness),
        )
    });
    files
}

/// The files that hold a name: those that were parsed, and the rest.
pub(in crate::routes) struct Examined {
    pub files: Vec<Mention>,
    skipped: Vec<Mention>,
    effort: Effort,
}

impl Examined {
    /// Takes files from the front while the effort allows, and parses them.
    pub fn new(cx: &QueryContext<'_>, files: Vec<Mention>, effort: Effort) -> Self {
        let mut examined = Self {
            files: Vec::new(),
            skipped: files,
            effort,
        };
        examined.take_more(cx);
        examined
    }

    /// Doubles a sample with the files that also name the symbol's owner, whatever their role.
    /// False if there is no more to take.
    pub fn widen(&mut self, cx: &QueryContext<'_>, target: &Symbol) -> bool {
        if self.skipped.is_empty() || matches!(self.effort, Effort::Thorough) {
            return false;
        }
        let with_owner = files_with_owner(cx, target);
        (self.skipped).sort_by_key(|file| !with_owner.contains(&file.path));
        self.take_more(cx);
        true
    }

    pub fn paths(&self) -> Vec<Arc<str>> {
        self.files.iter().map(|file| file.path.clone()).collect()
    }

    pub fn skipped_paths(&self) -> HashSet<&Arc<str>> {
        self.skipped.iter().map(|file| &file.path).collect()
    }

    fn take_more(&mut self, cx: &QueryContext<'_>) {
        let (bytes, least_bytes) = match self.effort {
            _ if cx.options.all => (u64::MAX, 0),
            Effort::Thorough => (THOROUGH_BYTES, 0),
            Effort::Sample(bytes) => (bytes, SAMPLED_FILE_BYTES),
        };
        let paths: Vec<&str> = self.skipped.iter().map(|file| &*file.path).collect();
        let mut count = cx.count_within_bytes(&paths, bytes, least_bytes);
        if self.skipped[count..]
            .iter()
            .map(|file| file.lines.len())
            .sum::<usize>()
            <= FEW_LINES
        {
            count = paths.len();
        }
        cx.prefetch(&paths[..count]);
        self.files.extend(self.skipped.drain(..count));
    }

    /// Counts the files that were not examined, with the command that examines them.
    pub fn account(&self, cx: &QueryContext<'_>, findings: &mut Findings, address: &str) {
        let skipped = &self.skipped;
        let lines = skipped.iter().map(|file| file.lines.len()).sum();
        let more_files = counted(skipped.len(), "more file", "more files");
        match self.effort {
            _ if skipped.is_empty() => {}
            Effort::Sample(_) => {
                let what = format!("unchecked lines with the name, in {more_files}");
                let query = Query::references(address);
                findings
                    .omissions
                    .push(Omitted::new(Section::Reference, lines, what, query));
            }
            Effort::Thorough => {
                let command = cx.hint(&Query::references(address).with_all(true));
                cx.record_permanent_gap(format!(
                    "The name is also in {more_files}, not examined: {command}"
                ));
            }
        }
    }
}
