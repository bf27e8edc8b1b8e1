//! Checks the facts of real code, a language at a time.
//!
//! ```sh
//! cargo bench -p context-syntax --bench survey -- [--misses] [--limit=FILES] FOLDER...
//! ```
//!
//! It reports how many of tree-sitter's identifiers became a fact, how many definitions
//! `may_define` wrongly rules out, how many other uses of a defined name it fails to rule out, and
//! the time of `parse` beside that of tree-sitter alone. With no folder it reads this workspace.

#![allow(clippy::print_stdout)]

use std::collections::{BTreeMap, HashSet};
use std::time::{Duration, Instant};

use context_core::internal::facts::{ExpressionKind, FileFacts, Position};
use context_core::internal::{Interrupt, Language, decode_text};
use context_syntax::may_define;
use tree_sitter::{Node, Parser};

const MAX_FILE: usize = 300_000;

#[derive(Default)]
struct Tally {
    files: usize,
    broken: usize,
    identifiers: usize,
    definitions: usize,
    uses: usize,
    uses_kept: usize,
    parsing: Duration,
    total: Duration,
    ruled_out: Vec<String>,
    /// By the kinds around the identifier: a count and one example.
    misses: BTreeMap<String, (usize, String)>,
}

fn main() {
    let (flags, mut folders): (Vec<_>, Vec<_>) = std::env::args()
        .skip(1)
        .partition(|word| word.starts_with("--"));
    let limit = flags
        .iter()
        .find_map(|flag| flag.strip_prefix("--limit=")?.parse().ok());
    if folders.is_empty() {
        folders.push(concat!(env!("CARGO_MANIFEST_DIR"), "/..").to_owned());
    }
    let mut files = BTreeMap::<String, Vec<String>>::new();
    for entry in folders.iter().flat_map(ignore::Walk::new).flatten() {
        let path = entry.path().display().to_string();
        if let Some(language) = Language::of(&path).filter(|_| entry.path().is_file()) {
            files.entry(format!("{language:?}")).or_default().push(path);
        }
    }
    println!("language    files broken identifiers  covered  ruled out  uses kept  time/parse");
    for (language, mut paths) in files {
        paths.sort();
        let mut tally = Tally::default();
        for path in paths
            .iter()
            .step_by(paths.len().div_ceil(limit.unwrap_or(usize::MAX)))
        {
            tally.add(path);
        }
        tally.print(&language, flags.iter().any(|flag| flag == "--misses"));
    }
}

fn grammar(language: Language) -> Option<tree_sitter::Language> {
    Some(match language {
        Language::C => tree_sitter_c::LANGUAGE.into(),
        Language::Cpp => tree_sitter_cpp::LANGUAGE.into(),
        Language::CSharp => tree_sitter_c_sharp::LANGUAGE.into(),
        Language::Go => tree_sitter_go::LANGUAGE.into(),
        Language::Java => tree_sitter_java::LANGUAGE.into(),
        Language::JavaScript => tree_sitter_javascript::LANGUAGE.into(),
        Language::Kotlin => tree_sitter_kotlin_ng::LANGUAGE.into(),
        Language::Php => tree_sitter_php::LANGUAGE_PHP.into(),
        Language::Python => tree_sitter_python::LANGUAGE.into(),
        Language::Ruby => tree_sitter_ruby::LANGUAGE.into(),
        Language::Rust => tree_sitter_rust::LANGUAGE.into(),
        Language::Tsx => tree_sitter_typescript::LANGUAGE_TSX.into(),
        Language::TypeScript => tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into(),
        Language::Astro
        | Language::Light(_)
        | Language::Notebook
        | Language::Svelte
        | Language::Vue => return None,
    })
}

impl Tally {
    fn add(&mut self, path: &str) -> Option<()> {
        let text = decode_text(
            std::fs::read(path)
                .ok()
                .filter(|bytes| bytes.len() < MAX_FILE)?,
        );
        let started = Instant::now();
        let facts = context_syntax::parse(path, &text, &Interrupt::default())?;
        self.total += started.elapsed();
        self.files += 1;
        self.broken += usize::from(facts.has_errors);
        let lines: Vec<_> = text.lines().collect();
        self.check_may_define(path, &facts, &lines);

        let started = Instant::now();
        let mut parser = Parser::new();
        parser.set_language(&grammar(facts.language)?).ok()?;
        let tree = parser.parse(&text, None)?;
        self.parsing += started.elapsed();
        self.check_coverage(path, &facts, &text, tree.root_node());
        let started = Instant::now();
        drop(tree);
        self.parsing += started.elapsed();
        Some(())
    }

    fn check_may_define(&mut self, path: &str, facts: &FileFacts, lines: &[&str]) {
        let line = |at: Position| lines.get(at.line as usize - 1).copied().unwrap_or_default();
        let mut defined = HashSet::new();
        for definition in &facts.definitions {
            let (name, at) = (&facts[definition.name], definition.position);
            defined.insert((definition.name, at.line));
            self.definitions += 1;
            if !matches!(name, "class" | "default") && !may_define(facts.language, line(at), name) {
                self.ruled_out
                    .push(format!("{path}:{} {name} in {}", at.line, line(at).trim()));
            }
        }
        for expression in &facts.expressions {
            let at = expression.position;
            if let ExpressionKind::Name(name) | ExpressionKind::Member { name, .. } =
                expression.kind
                && !defined.contains(&(name, at.line))
            {
                self.uses += 1;
                self.uses_kept += usize::from(may_define(facts.language, line(at), &facts[name]));
            }
        }
    }

    /// An identifier is covered if a fact starts at it or at its sigil, or if it is part of a
    /// module's path, the name of an argument or a receiver.
    fn check_coverage(&mut self, path: &str, facts: &FileFacts, text: &str, root: Node<'_>) {
        let mut starts: HashSet<_> = facts.definitions.iter().map(|each| each.position).collect();
        starts.extend(facts.bindings.iter().map(|each| each.position));
        let known = facts
            .expressions
            .iter()
            .filter(|each| each.kind != ExpressionKind::Unknown);
        starts.extend(known.map(|each| each.position));
        let labels = argument_names(facts);
        let mut pending = vec![(root, "", "")];
        while let Some((node, parent, grandparent)) = pending.pop() {
            let kind = node.kind();
            if is_path_of_module(kind) {
                continue;
            }
            pending.extend(
                node.named_children(&mut node.walk())
                    .map(|child| (child, kind, parent)),
            );
            let is_name = kind.ends_with("identifier") || matches!(kind, "name" | "constant");
            if !is_name || node.child_count() > 0 {
                continue;
            }
            self.identifiers += 1;
            let start = node.start_position();
            let line = start.row as u32 + 1;
            let columns = [start.column, start.column.saturating_sub(1)];
            let word = text.get(node.byte_range()).unwrap_or_default();
            let is_label = labels.contains(word)
                && text[node.end_byte()..].trim_start().starts_with([':', '=']);
            let at = |column: usize| Position {
                line,
                column: column as u32,
            };
            if !is_label
                && !matches!(word, "self" | "cls" | "_")
                && !columns.iter().any(|column| starts.contains(&at(*column)))
            {
                let miss = self
                    .misses
                    .entry(format!("{grandparent} > {parent} > {kind}"))
                    .or_default();
                *miss = (miss.0 + 1, format!("{path}:{line} {word}"));
            }
        }
    }

    fn print(&self, language: &str, with_misses: bool) {
        let percent = |part: usize, whole: usize| 100.0 * part as f64 / whole as f64;
        let missed: usize = self.misses.values().map(|(count, _)| count).sum();
        println!(
            "{language:<11} {:>5} {:>6} {:>11} {:>7.2}% {:>3}/{:<7} {:>8.1}% {:>11.2}",
            self.files,
            self.broken,
            self.identifiers,
            percent(self.identifiers - missed, self.identifiers),
            self.ruled_out.len(),
            self.definitions,
            percent(self.uses_kept, self.uses),
            self.total.as_secs_f64() / self.parsing.as_secs_f64(),
        );
        if with_misses {
            let mut misses: Vec<_> = self.misses.iter().collect();
            misses.sort_by_key(|(_, (count, _))| std::cmp::Reverse(*count));
            for (kinds, (count, example)) in misses.iter().take(9) {
                println!("  {count:>6} {kinds}  {example}");
            }
            self.ruled_out
                .iter()
                .take(5)
                .for_each(|line| println!("  ruled out: {line:.200}"));
        }
    }
}

fn argument_names(facts: &FileFacts) -> HashSet<&str> {
    let arguments = facts.expressions.iter().flat_map(|each| match &each.kind {
        ExpressionKind::Call { arguments, .. } | ExpressionKind::New { arguments, .. } => {
            &arguments[..]
        }
        _ => &[],
    });
    arguments
        .filter_map(|argument| Some(&facts[argument.name?]))
        .collect()
}

/// Syntax whose names are recorded as one string, and the closing tags that repeat a name.
fn is_path_of_module(kind: &str) -> bool {
    kind.contains("import")
        || kind.starts_with("using_d")
        || kind.starts_with("package_") && kind != "package_identifier"
        || matches!(
            kind,
            "use_declaration"
                | "namespace_use_declaration"
                | "namespace_name"
                | "export_clause"
                | "jsx_closing_element"
                | "lifetime"
        )
}
