//! JavaScript and TypeScript: relative paths, `tsconfig.json`, workspace packages and usual aliases.

mod package;
mod tsconfig;

use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::Arc;

use context_core::internal::{Language, path};
use foldhash::HashMap;

use super::{Location, Memo, Modules};
use context_graph::internal::formats::source_text;

/// In the order that TypeScript tries them.
const EXTENSIONS: [&str; 12] = [
    "ts", "tsx", "d.ts", "js", "jsx", "mts", "d.mts", "mjs", "cts", "d.cts", "cjs", "vue",
];
/// Bundlers declare these aliases in code, which cannot be read without running it.
const USUAL_ALIASES: [(&str, &str); 5] = [
    ("@/", ""),
    ("~/", ""),
    ("~~/", ""),
    ("#/", ""),
    ("$lib/", "lib/"),
];

#[derive(Default)]
pub(super) struct State {
    configs: Memo<String, Rc<[tsconfig::Config]>>,
    texts: Memo<Arc<str>, Option<Rc<str>>>,
    /// The folders of the packages with each name.
    packages: OnceCell<HashMap<String, Vec<String>>>,
}

impl Modules<'_> {
    pub fn locate_javascript(&self, from: &str, module: &str) -> Location {
        let module = module.split_once('?').map_or(module, |(module, _)| module);
        if module.starts_with('.') {
            let file = self.script_at(path::parent(from), module);
            return file.map_or(Location::Missing, Location::File);
        }
        let file = self
            .through_tsconfig(from, module)
            .or_else(|| self.through_package_imports(from, module))
            .or_else(|| self.through_workspace(from, module))
            .or_else(|| self.through_usual_alias(from, module));
        match file {
            Some(file) => Location::File(file),
            None if module.starts_with(['~', '#', '$', '/']) => Location::Missing,
            None if module.starts_with("@/") => Location::Missing,
            None => Location::External,
        }
    }

    /// Whether a module's text leaves it possible that it exports a name. It spares parsing each
    /// module behind a list of `export *`.
    pub fn may_export(&self, from: &str, module: &str, name: &str) -> bool {
        let Location::File(file) = self.locate(Language::TypeScript, from, module) else {
            return false;
        };
        if Language::of(&file).is_none() {
            return false;
        }
        let read = || source_text(self.snapshot, &file).map(Rc::from);
        // A module that is too large is asked for its facts, which names it as skipped.
        (self.javascript.texts.get_or(file.clone(), read)).is_none_or(|text| {
            text.contains(name) || text.contains("export *") || text.contains("export type *")
        })
    }

    /// The script that a path means, which may lack its extension or be a folder.
    fn script_at(&self, folder: &str, relative: &str) -> Option<Arc<str>> {
        let base = path::join(folder, relative)?;
        self.script_file(&base)
            .or_else(|| self.package_entry(&base, "."))
            .or_else(|| self.script_file(&format!("{base}/index")))
    }

    fn script_file(&self, base: &str) -> Option<Arc<str>> {
        let with_extension = |base: &str| {
            let mut names = EXTENSIONS.iter().map(|ending| format!("{base}.{ending}"));
            names.find_map(|name| self.file_at("", &name))
        };
        match base.rsplit_once('.') {
            // TypeScript imports `a.ts` by the name of what it compiles to.
            Some((stem, compiled @ ("js" | "jsx" | "mjs" | "cjs"))) => self
                .file_at("", &format!("{stem}.{}", compiled.replace('j', "t")))
                .or_else(|| self.file_at("", base))
                .or_else(|| with_extension(stem)),
            _ => with_extension(base).or_else(|| self.file_at("", base)),
        }
    }

    fn through_usual_alias(&self, from: &str, module: &str) -> Option<Arc<str>> {
        let aliased = USUAL_ALIASES
            .iter()
            .find_map(|(alias, folder)| Some(format!("{folder}{}", module.strip_prefix(alias)?)));
        let relative = match aliased {
            Some(relative) => relative,
            None if module.starts_with("src/") => module.to_owned(),
            None => return None,
        };
        path::ancestors(from).find_map(|folder| {
            self.script_at(folder, &format!("src/{relative}"))
                .or_else(|| self.script_at(folder, &relative))
        })
    }
}

/// What the `*` of a pattern stands for in a module, or the empty string if they are equal.
fn wildcard_match<'m>(pattern: &str, module: &'m str) -> Option<&'m str> {
    match pattern.split_once('*') {
        Some((before, after)) => module.strip_prefix(before)?.strip_suffix(after),
        None => (pattern == module).then_some(""),
    }
}

/// Among a table's patterns, the one that leaves least to its `*`, with what that stands for.
pub fn best_match<'t, 'm>(
    table: &'t serde_json::Value,
    module: &'m str,
) -> Option<(&'t serde_json::Value, &'m str)> {
    let entries = table.as_object()?.iter();
    entries
        .filter_map(|(pattern, target)| Some((target, wildcard_match(pattern, module)?)))
        .min_by_key(|(_, rest)| rest.len())
}
