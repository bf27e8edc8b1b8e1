//! The files that import a file, found with no index of the whole project.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::sync::Arc;

use context_core::internal::facts::DefinitionKind;
use context_core::internal::{Codebase, Language, Role, path};
use foldhash::HashSet;

use crate::Resolver;
use crate::languages::HasLanguage;

/// The most names of one file that are searched for.
const MAX_NAMES: usize = 60;

/// The imports that lead to some files.
#[derive(Debug, Default)]
pub struct Importers {
    /// Each importing file with the one that it imports, sorted.
    pub edges: Vec<(Arc<str>, Arc<str>)>,
    /// How many files might import them too, but were past the limit.
    pub unexamined: usize,
}

/// Finds what imports the targets, parsing at most `max_bytes` of the files that might.
pub fn importers(
    codebase: &dyn Codebase,
    resolver: &Resolver<'_>,
    targets: &[&str],
    max_bytes: u64,
) -> Importers {
    let mut candidates = candidates(codebase, targets);
    let unexamined = cut_to_size(codebase, &mut candidates, max_bytes);
    let targets: HashSet<&str> = targets.iter().copied().collect();
    let mut edges = Vec::new();
    for (file, imported) in resolver.imports_of_each(&candidates) {
        edges.extend(
            imported
                .into_iter()
                .filter(|to| targets.contains(&**to))
                .map(|to| (file.clone(), to)),
        );
    }
    edges.sort();
    Importers { edges, unexamined }
}

/// Keeps files from the front while they fit in `max_bytes`, and says how many went.
pub fn cut_to_size(codebase: &dyn Codebase, files: &mut Vec<Arc<str>>, max_bytes: u64) -> usize {
    let mut total = 0_u64;
    let fitting = files.iter().take_while(|file| {
        let had_room = total < max_bytes;
        total += codebase.snapshot().file(file).map_or(0, |file| file.size);
        had_room
    });
    files.split_off(fitting.count()).len()
}

/// The files that hold a word which an import of a target needs, the likeliest first.
fn candidates(codebase: &dyn Codebase, targets: &[&str]) -> Vec<Arc<str>> {
    let words: BTreeSet<String> = targets
        .iter()
        .flat_map(|t| import_words(codebase, t))
        .collect();
    let mentions = codebase.mentions(&words.iter().map(String::as_str).collect::<Vec<_>>());
    let mut files: BTreeSet<Arc<str>> = mentions.into_iter().map(|one| one.path).collect();
    // `from . import a` and `import a from '.'` name nothing.
    for target in targets.iter().filter(|target| stands_for_folder(target)) {
        let beside = codebase.snapshot().files_in(path::parent(target));
        files.extend(beside.iter().map(|file| file.path.clone()));
    }
    let family = |file: &str| Language::of(file).map(Language::family);
    let families: HashSet<_> = targets.iter().map(|target| family(target)).collect();
    // Any language may import a style sheet or data.
    files.retain(|file| families.contains(&None) || families.contains(&family(file)));
    files.retain(|file| !codebase.is_bundle(file));
    let mut files = Vec::from_iter(files);
    let first = targets.first().copied().unwrap_or_default();
    files.sort_by_cached_key(|file| {
        (
            Role::of(file) >= Role::Generated,
            Reverse(path::shared_depth(file, first)),
        )
    });
    files
}

/// The words of which a file that depends on this one holds at least one.
pub fn import_words(codebase: &dyn Codebase, file: &str) -> Vec<String> {
    let mut words = vec![module_name(file).to_owned()];
    let imports_names_not_files = |language: Language| !language.semantics().imports.spell_the_file;
    if Language::of(file).is_some_and(imports_names_not_files)
        && let Some(facts) = codebase.facts(file)
    {
        let is_container =
            |kind| matches!(kind, DefinitionKind::Namespace | DefinitionKind::Module);
        let outermost = facts.definitions.iter().filter(|definition| {
            definition.kind != DefinitionKind::Namespace
                && definition.owner.is_none()
                && definition
                    .parent
                    .is_none_or(|id| is_container(facts[id].kind))
        });
        words.extend(outermost.take(MAX_NAMES).map(|d| facts[d.name].to_owned()));
    }
    words.retain(|word| !word.is_empty());
    words
}

/// What a file is called by those that import it.
pub fn module_name(file: &str) -> &str {
    if stands_for_folder(file) {
        path::name(path::parent(file))
    } else {
        path::stem(file).trim_end_matches(".d")
    }
}

fn stands_for_folder(file: &str) -> bool {
    matches!(path::stem(file), "index" | "__init__" | "mod")
}
