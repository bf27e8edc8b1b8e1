//! PHP: Composer's PSR-4 and PSR-0 rules.

use std::sync::Arc;

use context_core::internal::path;

use super::Modules;
use context_graph::internal::formats::json::strings;

impl Modules<'_> {
    /// The file from which Composer would load a class, whose name is written with dots.
    pub fn autoloaded(&self, from: &str, class: &str) -> Option<Arc<str>> {
        let class = class.replace('.', "/");
        path::ancestors(from)
            .filter_map(|folder| self.file_at(folder, "composer.json"))
            .find_map(|manifest| self.autoloaded_by(&manifest, &class))
    }

    fn autoloaded_by(&self, manifest: &str, class: &str) -> Option<Arc<str>> {
        let json = self.json(manifest)?;
        for section in ["autoload", "autoload-dev"] {
            for standard in ["psr-4", "psr-0"] {
                for (prefix, folders) in json[section][standard].as_object().into_iter().flatten() {
                    let Some(rest) = class.strip_prefix(&prefix.replace('\\', "/")) else {
                        continue;
                    };
                    let rest = if standard == "psr-4" { rest } else { class };
                    let found = strings(folders).into_iter().find_map(|folder| {
                        self.file_at(path::parent(manifest), &format!("{folder}/{rest}.php"))
                    });
                    if found.is_some() {
                        return found;
                    }
                }
            }
        }
        None
    }
}
