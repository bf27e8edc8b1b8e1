//! The operations of OpenAPI and Swagger descriptions.

use std::sync::Arc;

use context_core::internal::{FileEntry, Key, Role, camel, pascal, path, snake};
use context_graph::internal::formats::yaml::Yaml;
use foldhash::HashSet;

use super::Operation;
use crate::Links;
use crate::extract::HTTP_METHODS;

/// Of one description, and of all together. The operations of any other are known only by their URLs.
const MAX_FILE_BYTES: u64 = 4 << 20;
const MAX_TOTAL_BYTES: u64 = 24 << 20;

fn is_description(file: &FileEntry) -> bool {
    let is_named_so = || {
        let lower = file.path.to_lowercase().replace(['-', '_'], "");
        lower.contains("openapi") || lower.contains("swagger") || path::stem(&lower) == "api"
    };
    matches!(path::extension(&file.path), "json" | "yaml" | "yml")
        && is_named_so()
        && !matches!(Role::of(&file.path), Role::Test | Role::Vendored)
}

impl Links<'_, '_> {
    pub(super) fn openapi_operations(&self) -> Vec<Operation> {
        let files = self
            .codebase
            .snapshot()
            .files()
            .filter(|file| is_description(file));
        let (mut all, mut bytes) = (Vec::new(), 0);
        for file in files {
            if file.size > MAX_FILE_BYTES {
                let cause = format!("over {} MiB", MAX_FILE_BYTES >> 20);
                self.reader.note(&file.path, None, &cause);
            } else if bytes + file.size > MAX_TOTAL_BYTES {
                let cause = format!("past {} MiB of API descriptions", MAX_TOTAL_BYTES >> 20);
                self.reader.note(&file.path, None, &cause);
            } else {
                bytes += file.size;
                all.extend(self.described_in(file));
            }
        }
        let mut seen = HashSet::default();
        all.retain(|each| seen.insert((each.name.clone(), each.key.clone())));
        all
    }

    /// A description may take longer to parse than all the rest of a trace, so the result is stored.
    fn described_in(&self, file: &FileEntry) -> Vec<Operation> {
        let (store, key) = (
            self.codebase.store(),
            Key::of(&("openapi", &file.path, file.fingerprint)),
        );
        if let Some(known) = store
            .get(key)
            .and_then(|bytes| postcard::from_bytes(&bytes).ok())
        {
            return known;
        }
        let Ok(text) = self.codebase.snapshot().read_text(&file.path) else {
            return Vec::new();
        };
        let operations = parse(&file.path, &text);
        if let Ok(bytes) = postcard::to_stdvec(&operations) {
            store.put(key, &bytes);
        }
        operations
    }
}

/// JSON is YAML too.
fn parse(file: &Arc<str>, text: &str) -> Vec<Operation> {
    let yaml = Yaml::parse(text).unwrap_or_default();
    let mut operations = Vec::new();
    for (url, item) in yaml
        .documents()
        .flat_map(|root| root.get("paths").entries())
    {
        for method in HTTP_METHODS {
            let id = item.get(&method.to_lowercase()).get("operationId");
            let Some((url, name)) = url.text().zip(id.text()) else {
                continue;
            };
            let mut spellings = vec![
                camel(name),
                snake(name),
                pascal(name),
                pascal(name) + "Async",
            ];
            spellings.dedup();
            operations.push(Operation {
                channel: "http".to_owned(),
                name: name.to_owned(),
                key: url.to_owned(),
                methods: vec![method.to_owned()],
                spellings,
                path: file.clone(),
                line: id.line().unwrap_or(1),
            });
        }
    }
    operations
}
