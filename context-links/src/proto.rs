//! The methods that `.proto` files declare.

use std::sync::Arc;

use context_core::internal::{FileEntry, Role, camel, is_word_character, snake};

use super::Links;
use super::endpoint::Side;

pub(super) struct Procedure {
    pub service: String,
    pub name: String,
    pub path: Arc<str>,
    pub line: u32,
    /// The name as [`simplified`] gives it.
    simple: String,
}

/// What the spellings of one name in all languages share.
fn simplified(name: &str) -> String {
    let lower = name.replace('_', "").to_lowercase();
    lower.strip_suffix("async").unwrap_or(&lower).to_owned()
}

impl Procedure {
    /// How generated code spells the method.
    pub fn spellings(&self) -> [String; 4] {
        [
            self.name.clone(),
            format!("{}Async", self.name),
            camel(&self.name),
            snake(&self.name),
        ]
    }
}

impl Links<'_, '_> {
    pub(super) fn procedures(&self) -> &[Procedure] {
        self.procedures.get_or_init(|| {
            let snapshot = self.codebase.snapshot();
            let is_schema =
                |path: &str| path.ends_with(".proto") && Role::of(path) != Role::Vendored;
            let files = snapshot.files().filter(|file| is_schema(&file.path));
            let declared = |file: &FileEntry| {
                let text = self.reader.text(&file.path);
                parse(&file.path, &text.unwrap_or_default())
            };
            files.flat_map(declared).collect()
        })
    }

    pub(super) fn is_procedure(&self, name: &str) -> bool {
        let procedures = self.procedures();
        !procedures.is_empty() && {
            let simple = simplified(name);
            procedures.iter().any(|each| each.simple == simple)
        }
    }

    /// The method that a name means, given the names around it. An implementation must name the
    /// service, as a base class does. A caller may just be called a client.
    pub(super) fn procedure(&self, name: &str, hints: &[String], side: Side) -> Option<&Procedure> {
        let simple = simplified(name);
        let named: Vec<_> = self
            .procedures()
            .iter()
            .filter(|each| each.simple == simple)
            .collect();
        let hints: Vec<_> = hints.iter().map(|hint| simplified(hint)).collect();
        let is_client = hints
            .iter()
            .any(|hint| hint.ends_with("client") || hint.ends_with("stub"));
        let is_hinted = |each: &&&Procedure| {
            hints
                .iter()
                .any(|hint| hint.contains(&simplified(&each.service)))
        };
        let hinted = named
            .iter()
            .filter(is_hinted)
            .min_by_key(|each| std::cmp::Reverse(each.service.len()));
        // A one-word method such as `Get` is on too many other clients.
        let is_distinct = |first: &&&Procedure| {
            first.name.chars().skip(1).any(char::is_uppercase)
                && named.iter().all(|each| each.service == first.service)
        };
        match side {
            Side::Sends => hinted
                .or(named.first().filter(is_distinct))
                .copied()
                .filter(|_| is_client),
            _ => hinted.copied(),
        }
    }
}

fn parse(path: &Arc<str>, text: &str) -> Vec<Procedure> {
    let mut procedures = Vec::new();
    let mut service = "";
    for (line, content) in (1..).zip(text.lines()) {
        let code = content.split("//").next().unwrap_or_default();
        let words = code.split(|character| !is_word_character(character));
        let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
        for pair in words.windows(2) {
            match pair[0] {
                "service" if words[0] == "service" => service = pair[1],
                "rpc" if !service.is_empty() && code.contains('(') => procedures.push(Procedure {
                    service: service.to_owned(),
                    name: pair[1].to_owned(),
                    path: path.clone(),
                    line,
                    simple: simplified(pair[1]),
                }),
                _ => {}
            }
        }
    }
    procedures
}
