//! Where a project's code starts: programs, the entries of libraries, and the files of its routes.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use context_core::internal::facts::DefinitionKind;
use context_core::internal::{Codebase, Language, Role, clip, path};
use context_core::{Confidence, Evidence, Query, Section};
use context_graph::internal::formats::json::strings;
use context_links::{Links, Side};
use context_resolve::Resolver;

use super::Subject;
use crate::wording::counted;

const WIDTH: usize = 80;
const LEADING_PROGRAMS: usize = 3;
const MAX_ROUTE_FILES: usize = 2;

/// The end of a path that a platform or a framework starts, a text that the file must hold, and what it is.
const BY_CONVENTION: [(&str, &str, &str); 9] = [
    ("__main__.py", "", "run by python -m"),
    ("artisan", "<?php", "Laravel's command"),
    (
        "asgi.py",
        "
application = ",
        "ASGI application",
    ),
    ("bin/console", "<?php", "Symfony's command"),
    ("config.ru", "", "Rack application"),
    ("manage.py", "execute_from_command_line", "Django's command"),
    ("Program.cs", "", "program"),
    ("public/index.php", "", "front controller"),
    (
        "wsgi.py",
        "
application = ",
        "WSGI application",
    ),
];

pub(super) fn rows(subject: &Subject<'_>, resolver: &Resolver<'_>) -> Vec<Evidence> {
    let (mut programs, mut libraries) = (Vec::new(), Vec::new());
    for package in subject.packages() {
        programs.extend(declared_programs(subject, &package.manifest));
        libraries.extend(library(subject, &package.manifest));
    }
    programs.extend(main_functions(subject));
    let files = subject
        .cx
        .snapshot
        .files_under(subject.folder)
        .map(|file| &*file.path);
    let files = Vec::from_iter(files.filter(|file| subject.is_main(file)));
    let is_new = |file: &&&str| programs.iter().all(|row| row.path() != **file);
    let conventional = files
        .iter()
        .filter(is_new)
        .filter_map(|file| by_convention(subject, file));
    programs.extend(Vec::from_iter(conventional));
    let depth = |row: &Evidence| row.path().matches('/').count();
    programs.sort_by_key(depth);
    let container = files
        .iter()
        .filter_map(|file| container(subject, file))
        .min_by_key(depth);
    // A repository of many programs must leave room for its routes.
    let later = programs.split_off(programs.len().min(LEADING_PROGRAMS));
    [
        programs,
        routes(subject, resolver),
        later,
        Vec::from_iter(container),
        libraries,
    ]
    .concat()
}

/// The commands that a manifest installs.
fn declared_programs(subject: &Subject<'_>, manifest: &str) -> Vec<Evidence> {
    let (key, table) = match path::name(manifest) {
        "package.json" | "composer.json" => (
            "bin",
            subject.reader.json(manifest).map(|it| it["bin"].clone()),
        ),
        "pyproject.toml" => {
            let scripts = |toml: serde_json::Value| {
                toml["project"]
                    .get("scripts")
                    .or(toml["tool"]["poetry"].get("scripts"))
                    .cloned()
            };
            ("scripts", subject.reader.toml(manifest).and_then(scripts))
        }
        _ => return Vec::new(),
    };
    let table = table.unwrap_or_default();
    let named = table.as_object().into_iter().flatten();
    let named = named.filter_map(|(name, target)| {
        Some((vec![key, name], format!("{name} runs {}", target.as_str()?)))
    });
    let unnamed = strings(&table)
        .into_iter()
        .map(|file| (vec![key], format!("the command {file}")));
    let row = |(keys, text): (Vec<&str>, String)| {
        subject
            .row_at_key(Section::Entry, manifest, &keys)
            .with_text(clip(&text, 0, WIDTH))
    };
    named.chain(unnamed).map(row).collect()
}

/// The file that a package gives to those who import it.
fn library(subject: &Subject<'_>, manifest: &str) -> Option<Evidence> {
    let (folder, snapshot) = (path::parent(manifest), &subject.cx.snapshot);
    let existing = |file: &str| path::join(folder, file).filter(|file| snapshot.contains(file));
    let file = match path::name(manifest) {
        "Cargo.toml" => existing("src/lib.rs")?,
        "package.json" => existing(subject.reader.json(manifest)?["main"].as_str()?)?,
        "pyproject.toml" => {
            let name = subject.reader.toml(manifest)?["project"]["name"]
                .as_str()?
                .to_lowercase()
                .replace('-', "_");
            ["", "src/"]
                .iter()
                .find_map(|top| existing(&format!("{top}{name}/__init__.py")))?
        }
        _ => return None,
    };
    Some(Evidence::new(Section::Entry, file).with_text("the package's main module"))
}

/// The functions at which the compiled languages start a program.
fn main_functions(subject: &Subject<'_>) -> Vec<Evidence> {
    let mut rows = Vec::new();
    for mention in subject.cx.mentions(&["main", "Main"]) {
        let file = &*mention.path;
        let name = if mention.language == Language::CSharp {
            "Main"
        } else {
            "main"
        };
        let is_compiled = matches!(
            mention.language.family(),
            Language::C | Language::CSharp | Language::Go | Language::Java | Language::Rust
        );
        let is_wanted =
            is_compiled && mention.may_define && mention.word == usize::from(name == "Main");
        if !is_wanted
            || !path::is_within(file, subject.folder)
            || subject.role(file) != Role::Source
            || path::name(file) == "build.rs"
        {
            continue;
        }
        let facts = subject.cx.facts(file);
        let main = facts.iter().flat_map(|facts| {
            facts
                .definitions
                .iter()
                .filter(|it| facts[it.name] == *name)
        });
        let mut main = main.filter(|it| {
            it.kind == DefinitionKind::Function || it.kind.is_callable() && it.is_static
        });
        rows.extend(main.next().map(|it| {
            Evidence::new(Section::Entry, file)
                .with_line(it.position.line)
                .with_text(clip(&it.signature, 0, WIDTH))
        }));
    }
    rows
}

fn by_convention(subject: &Subject<'_>, file: &str) -> Option<Evidence> {
    let fits = |end: &str| {
        file.strip_suffix(end)
            .is_some_and(|start| start.is_empty() || start.ends_with('/'))
    };
    let (_, mark, what) = BY_CONVENTION.iter().find(|(end, ..)| fits(end))?;
    subject
        .reader
        .text(file)
        .filter(|text| text.contains(mark))?;
    Some(
        Evidence::new(Section::Entry, file)
            .with_text(*what)
            .with_confidence(Confidence::Inferred),
    )
}

/// The line of a Dockerfile or a Procfile that says what runs.
fn container(subject: &Subject<'_>, file: &str) -> Option<Evidence> {
    let starts: &[&str] = match path::name(file) {
        "Dockerfile" if !file.starts_with('.') => &["CMD ", "ENTRYPOINT "],
        "Procfile" => &["web:"],
        _ => return None,
    };
    let text = subject.reader.text(file)?;
    let (number, line) = (1..)
        .zip(text.lines())
        .filter(|(_, line)| starts.iter().any(|it| line.starts_with(it)))
        .last()?;
    Some(
        Evidence::new(Section::Entry, file)
            .with_line(number)
            .with_text(clip(line, 0, WIDTH)),
    )
}

/// The files that register the most routes.
fn routes(subject: &Subject<'_>, resolver: &Resolver<'_>) -> Vec<Evidence> {
    let mut by_file: BTreeMap<_, Vec<u32>> = BTreeMap::new();
    for endpoint in Links::new(resolver).endpoints() {
        let file = endpoint.path();
        let is_route = endpoint.side == Side::Handles && endpoint.channel() == "http";
        if is_route && path::is_within(file, subject.folder) && subject.role(file) == Role::Source {
            by_file.entry(file.clone()).or_default().push(endpoint.line);
        }
    }
    let mut files = Vec::from_iter(by_file);
    files.sort_by_key(|(_, lines)| Reverse(lines.len()));
    let others = files.len().saturating_sub(MAX_ROUTE_FILES);
    let mut rows = Vec::from_iter(files.into_iter().take(MAX_ROUTE_FILES).filter_map(
        |(file, lines)| {
            Some(
                Evidence::new(Section::Entry, file)
                    .with_line(lines.into_iter().min()?)
                    .with_text("HTTP routes"),
            )
        },
    ));
    if let Some(last) = rows.pop_if(|_| others > 0) {
        let list = subject.cx.hint(&Query::endpoints("handles http"));
        rows.push(last.with_remark(format!(
            "{}: {list}",
            counted(others, "more file has some", "more files have some")
        )));
    }
    rows
}
