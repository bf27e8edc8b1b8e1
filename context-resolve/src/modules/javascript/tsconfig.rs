//! `paths` and `baseUrl` of `tsconfig.json` and `jsconfig.json`, through `extends` and `references`.

use std::rc::Rc;
use std::sync::Arc;

use context_core::internal::path;
use serde_json::Value;

use super::best_match;
use crate::modules::Modules;
use context_graph::internal::formats::json::strings;

/// Stops a cycle of `extends`, and bounds the work on a large web of them.
const MAX_EXTENDED: usize = 16;

#[derive(Default)]
pub(super) struct Config {
    base_url: Option<String>,
    /// The table, and the folder of the file that declares it.
    paths: Option<(Value, String)>,
    /// What `${configDir}` stands for: the folder of the file that extends the others.
    folder: String,
}

impl Config {
    /// The folder that a path in `folder`'s file starts from, and the rest of it.
    fn placed<'p>(&'p self, folder: &'p str, path: &'p str) -> (&'p str, &'p str) {
        let own = path.strip_prefix("${configDir}");
        own.map_or((folder, path), |rest| {
            (&self.folder, rest.trim_start_matches('/'))
        })
    }
}

impl Modules<'_> {
    pub(super) fn through_tsconfig(&self, from: &str, module: &str) -> Option<Arc<str>> {
        path::ancestors(from).find_map(|folder| {
            let configs = self.configs_in(folder);
            configs.iter().find_map(|config| self.apply(config, module))
        })
    }

    fn apply(&self, config: &Config, module: &str) -> Option<Arc<str>> {
        let mapped = config.paths.as_ref().and_then(|(table, folder)| {
            let (targets, rest) = best_match(table, module)?;
            let folder = config.base_url.as_ref().unwrap_or(folder);
            let mut targets = strings(targets).into_iter();
            targets.find_map(|target| {
                let (folder, target) = config.placed(folder, target);
                self.script_at(folder, &target.replace('*', rest))
            })
        });
        mapped.or_else(|| self.script_at(config.base_url.as_ref()?, module))
    }

    /// A folder's configuration, then those that it refers to, as `tsconfig.app.json`.
    fn configs_in(&self, folder: &str) -> Rc<[Config]> {
        self.javascript.configs.get_or(folder.to_owned(), || {
            let names = ["tsconfig.json", "jsconfig.json", "tsconfig.base.json"];
            let Some(main) = names.iter().find_map(|name| self.file_at(folder, name)) else {
                return Rc::default();
            };
            let json = self.json(&main).unwrap_or_default();
            let references = json["references"].as_array().into_iter().flatten();
            let beside = references
                .filter_map(|reference| self.file_at(folder, reference["path"].as_str()?));
            let files = std::iter::once(main).chain(beside);
            files.map(|file| self.read_config(file)).collect()
        })
    }

    fn read_config(&self, file: Arc<str>) -> Config {
        let mut config = Config {
            folder: path::parent(&file).to_owned(),
            ..Config::default()
        };
        // A file overrides what it extends, and a later base an earlier one.
        let mut pending = vec![file];
        for _ in 0..MAX_EXTENDED {
            let Some(file) = pending.pop() else { break };
            let Some(json) = self.json(&file) else {
                continue;
            };
            let (folder, options) = (path::parent(&file), &json["compilerOptions"]);
            if let (None, Some(url)) = (&config.base_url, options["baseUrl"].as_str()) {
                let (folder, url) = config.placed(folder, url);
                config.base_url = path::join(folder, url);
            }
            if config.paths.is_none() && options["paths"].is_object() {
                config.paths = Some((options["paths"].clone(), folder.to_owned()));
            }
            let bases = strings(&json["extends"]).into_iter();
            pending.extend(bases.filter_map(|base| self.extended_config(&file, base)));
        }
        config
    }

    fn extended_config(&self, from: &str, base: &str) -> Option<Arc<str>> {
        let (folder, relative) = if base.starts_with('.') {
            (path::parent(from), base.to_owned())
        } else {
            self.workspace_package(from, base)?
        };
        let endings = ["", ".json", "/tsconfig.json"];
        endings
            .iter()
            .find_map(|ending| self.file_at(folder, &format!("{relative}{ending}")))
    }
}
