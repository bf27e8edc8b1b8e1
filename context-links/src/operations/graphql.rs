//! GraphQL's operations and root fields, in files of their own or in strings.
//!
//! A document in a string is seldom whole or valid, so it is read as tokens and not parsed.

use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock};

use context_core::internal::{Role, camel, pascal, path, split_words};
use regex::Regex;

use super::{GRAPHQL, Operation, Operations};
use crate::Links;

/// The head of an operation, or of a root type, up to its opening brace.
static HEAD: LazyLock<Regex> = LazyLock::new(|| {
    let operation = r"(query|mutation|subscription)\b\s*(\w*)\s*(?:\(\s*\$[^)]*\))?\s*";
    let root_type = r"(?:extend\s+)?type\s+(?:Query|Mutation|Subscription)\s*";
    Regex::new(&format!(
        r#"(?m)(?:^|[`"'])\s*(?:{operation}|{root_type})\{{"#
    ))
    .expect("a pattern that the tests compile")
});
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?s:""".*?""")|"[^"\n]*"|#.*|\$\{[^}]*\}|\.\.\.\s*(?:on\s+)?\w*|@?\w+|[{}():]"#)
        .expect("a pattern that the tests compile")
});

/// The fields directly inside braces, each with its offset. `text` starts after the opening one.
fn fields(text: &str, is_type: bool) -> Vec<(&str, usize)> {
    let mut fields = Vec::new();
    let (mut depth, mut is_after_colon) = (0_usize, false);
    for token in TOKEN.find_iter(text) {
        match token.as_str() {
            "{" | "(" => depth += 1,
            "}" | ")" if depth == 0 => break,
            "}" | ")" => depth -= 1,
            _ if depth > 0 => {}
            // In a selection, what stood before a colon was an alias. In a type, a type follows it.
            ":" if is_type => is_after_colon = true,
            ":" => drop(fields.pop()),
            name if name.starts_with(char::is_alphabetic)
                && !std::mem::take(&mut is_after_colon) =>
            {
                fields.push((name, token.start()));
            }
            _ => {}
        }
    }
    fields
}

/// What GraphQL Code Generator calls the document and the hooks of an operation.
fn spellings(name: &str, kind: &str) -> Vec<String> {
    if name.is_empty() {
        return Vec::new();
    }
    let (name, kind) = (pascal(name), pascal(kind));
    vec![
        format!("{name}Document"),
        format!("{name}GQL"),
        format!("use{name}{kind}"),
        format!("use{name}Lazy{kind}"),
        format!("use{name}Suspense{kind}"),
    ]
}

impl Links<'_, '_> {
    pub(super) fn graphql_operations(&self) -> Operations {
        let own = self
            .codebase
            .snapshot()
            .files()
            .map(|file| file.path.clone());
        let mut files = BTreeSet::from_iter(
            own.filter(|file| matches!(path::extension(file), "graphql" | "graphqls" | "gql")),
        );
        let mentions = self
            .codebase
            .mentions(&["gql", "graphql", "GraphQL", "GRAPHQL"]);
        files.extend(mentions.into_iter().map(|mention| mention.path));
        let mut operations = Operations::default();
        files.retain(|file| Role::of(file) <= Role::Test && !self.is_bundle(file));
        for file in files.iter().filter(|file| self.is_readable(file)) {
            self.read_documents(file, &mut operations);
        }
        operations
    }

    fn read_documents(&self, file: &Arc<str>, operations: &mut Operations) {
        let text = self.reader.text(file).unwrap_or_default();
        let line_starts = Vec::from_iter(text.match_indices('\n').map(|(offset, _)| offset));
        let line_at = |offset: usize| line_starts.partition_point(|end| *end < offset) as u32 + 1;
        let heads = Vec::from_iter(HEAD.captures_iter(&text));
        for (index, head) in heads.iter().enumerate() {
            let (start, kind) = (head.get_match().end(), head.get(1));
            let end = heads
                .get(index + 1)
                .map_or(text.len(), |next| next.get_match().start());
            for (field, offset) in fields(&text[start..end], kind.is_none()) {
                let (key, line) = (camel(field), line_at(start + offset));
                let Some(kind) = kind else {
                    operations.fields.entry(key).or_insert((file.clone(), line));
                    continue;
                };
                let mut spellings = spellings(&head[2], kind.as_str());
                spellings.extend(self.constant_around(file, line));
                operations.all.push(Operation {
                    channel: GRAPHQL.to_owned(),
                    name: head[2].to_owned(),
                    key,
                    methods: Vec::new(),
                    spellings,
                    path: file.clone(),
                    line,
                });
            }
        }
    }

    /// The name of the constant that holds a document.
    fn constant_around(&self, file: &str, line: u32) -> Option<String> {
        let code = self.code(file)?;
        let definition = &code.facts[code.facts.enclosing(line)?];
        let name = &code.facts[definition.name];
        // Every file has its own `query`.
        (definition.value.is_some() && split_words(name).count() > 1).then(|| name.to_owned())
    }
}
