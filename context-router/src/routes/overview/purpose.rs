//! What a project says of itself, and what it is written in.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use context_core::internal::{Language, Role, clip, path};
use context_core::{Evidence, Section};

use super::{Subject, shown};
use crate::wording::counted;

const WIDTH: usize = 300;
/// A shorter paragraph is a title, a slogan or a row of links.
const MIN_WORDS: usize = 4;
/// A description comes early. What follows these paragraphs is about something else.
const MAX_PARAGRAPHS: usize = 4;
/// A paragraph further down counts only if it says what the project is.
const LAST_OPENING_LINE: u32 = 40;
const MAX_LANGUAGES: usize = 5;
/// The files whose opening comment describes their folder.
const MODULE_FILES: [&str; 5] = ["__init__.py", "doc.go", "mod.rs", "lib.rs", "src/lib.rs"];

pub(super) fn rows(subject: &Subject<'_>) -> Vec<Evidence> {
    let mut rows = Vec::from_iter(from_readme(subject).or_else(|| from_module(subject)));
    let own = subject
        .packages()
        .into_iter()
        .filter(|one| one.folder.as_deref() == Some(subject.folder));
    let mut declared = own.filter_map(|one| description(subject, &one.manifest));
    let is_new = |row: &Evidence| {
        let text = row
            .text()
            .unwrap_or_default()
            .trim_end_matches('.')
            .replace('`', "");
        rows.iter()
            .all(|known| !known.text().unwrap_or_default().contains(&text))
    };
    let declared = declared.find(is_new);
    rows.splice(0..0, declared);
    rows.extend(languages(subject));
    rows
}

/// The description in a manifest.
pub(super) fn description(subject: &Subject<'_>, manifest: &str) -> Option<Evidence> {
    let value = match path::extension(manifest) {
        "json" => subject.reader.json(manifest)?,
        "toml" => subject.reader.toml(manifest)?,
        _ => return None,
    };
    let tables = [
        &value,
        &value["package"],
        &value["project"],
        &value["tool"]["poetry"],
    ];
    let text = tables
        .into_iter()
        .find_map(|table| table["description"].as_str())?;
    let text = Vec::from_iter(text.split_whitespace()).join(" ");
    let row = subject.row_at_key(Section::Summary, manifest, &["description"]);
    (!text.is_empty()).then(|| row.with_text(clip(&text, 0, WIDTH)))
}

fn from_readme(subject: &Subject<'_>) -> Option<Evidence> {
    let hosted = path::join(subject.folder, ".github")?;
    let snapshot = &subject.cx.snapshot;
    let mut files = snapshot
        .files_in(subject.folder)
        .iter()
        .chain(snapshot.files_in(&hosted));
    let file = &files
        .find(|file| path::stem(&file.path).eq_ignore_ascii_case("readme"))?
        .path;
    let paragraphs = paragraphs(&subject.reader.text(file)?);
    let early = &paragraphs[..paragraphs.len().min(MAX_PARAGRAPHS)];
    let says_what_it_is = |(_, text): &&(u32, String)| {
        let opening = clip(text, 0, WIDTH / 4);
        [" is a ", " is an ", " is the "]
            .iter()
            .any(|words| opening.contains(words))
    };
    let (line, text) = early
        .iter()
        .find(says_what_it_is)
        .or(early.first().filter(|(line, _)| *line <= LAST_OPENING_LINE))?;
    Some(
        Evidence::new(Section::Summary, file.clone())
            .with_line(*line)
            .with_text(first_sentences(text)),
    )
}

fn from_module(subject: &Subject<'_>) -> Option<Evidence> {
    MODULE_FILES.iter().find_map(|name| {
        let file = path::join(subject.folder, name)?;
        let text = subject.reader.text(&file)?;
        let start = ["//! ", "// Package ", "\"\"\""].iter().find_map(|mark| {
            let line = text.lines().position(|line| line.starts_with(mark))?;
            // A later string is no description of the module.
            text.lines()
                .take(line)
                .all(|above| above.is_empty() || above.starts_with(['#', '/']))
                .then_some(line)
        })?;
        let comment = Vec::from_iter(
            text.lines()
                .skip(start)
                .take_while(|line| !line.trim_matches(['/', '!', ' ']).is_empty())
                .map(|line| line.trim_start_matches(['/', '!']).trim()),
        );
        let comment = comment.join(" ");
        let comment = comment
            .trim_start_matches('"')
            .split("\"\"\"")
            .next()?
            .trim();
        let row = Evidence::new(Section::Summary, file).with_line(start as u32 + 1);
        (!comment.is_empty()).then(|| row.with_text(first_sentences(comment)))
    })
}

/// The paragraphs of prose, each with its first line and without its markup.
fn paragraphs(text: &str) -> Vec<(u32, String)> {
    let mut is_code = false;
    let lines = Vec::from_iter((1..).zip(text.lines()).map(|(number, line)| {
        let is_fence = line.trim_start().starts_with("```");
        is_code ^= is_fence;
        let is_title = line.starts_with('#') || !line.contains(char::is_alphanumeric);
        (
            number,
            if is_code || is_fence || is_title {
                ""
            } else {
                line.trim()
            },
        )
    }));
    let blocks = lines
        .split(|(_, line)| line.is_empty())
        .filter_map(|block| {
            let (first, start) = block.first()?;
            let is_aside = ["- ", "* ", "|", ".. ", ":", "> [!", "1. ", "<!--"]
                .iter()
                .any(|mark| start.starts_with(mark));
            let is_definition = start.starts_with('[') && start.contains("]: ");
            let source =
                Vec::from_iter(block.iter().map(|(_, line)| line.trim_start_matches("> ")))
                    .join("\n");
            let (prose, linked) = without_markup(&source);
            let words = Vec::from_iter(prose.split_whitespace());
            // What ends in a colon only announces an example.
            let is_prose = !prose.trim_end().ends_with(':')
                && !is_aside
                && !is_definition
                && words.len() >= MIN_WORDS
                && linked * 2 < prose.len();
            let blank = prose
                .lines()
                .take_while(|line| line.trim().is_empty())
                .count() as u32;
            is_prose.then(|| (first + blank, words.join(" ")))
        });
    blocks.collect()
}

/// Text without tags, images, emphasis and the targets of links, and how many of its bytes are in links.
fn without_markup(source: &str) -> (String, usize) {
    let (mut prose, mut linked, mut links) = (String::new(), 0, 0_usize);
    let mut rest = source;
    while let Some(first) = rest.chars().next() {
        let through = |end: char| rest[1..].find(end).map(|at| at + 2);
        let skipped = match first {
            '<' => {
                links += usize::from(rest.starts_with("<a "));
                links = links.saturating_sub(usize::from(rest.starts_with("</a>")));
                through('>')
            }
            '!' if rest.starts_with("![") => {
                links += 1;
                rest.find(']')
            }
            '[' => {
                links += 1;
                Some(1)
            }
            ']' => {
                links = links.saturating_sub(1);
                match rest.as_bytes().get(1) {
                    Some(b'(') => through(')'),
                    Some(b'[') => through(']'),
                    _ => Some(1),
                }
            }
            '*' | '`' => Some(1),
            _ => None,
        };
        let (taken, after) = rest.split_at(skipped.unwrap_or(first.len_utf8()));
        match skipped {
            Some(_) => prose.extend(taken.matches('\n')),
            None => prose.push(first),
        }
        linked += usize::from(skipped.is_none() && links > 0);
        rest = after;
    }
    (prose, linked)
}

/// As many whole sentences as fit, or else the start of the first.
fn first_sentences(text: &str) -> String {
    let start = &text[..text.floor_char_boundary(WIDTH)];
    match start.rfind(". ").filter(|_| start.len() < text.len()) {
        Some(end) => start[..=end].to_owned(),
        None => clip(text, 0, WIDTH).into_owned(),
    }
}

fn languages(subject: &Subject<'_>) -> Option<Evidence> {
    let (mut counts, mut tests) = (BTreeMap::<&str, usize>::new(), 0);
    for file in subject.cx.snapshot.files_under(subject.folder) {
        match (Language::of_any_tier(&file.path), subject.role(&file.path)) {
            (Some(language), Role::Source) => *counts.entry(language.name()).or_default() += 1,
            (Some(_), Role::Test) => tests += 1,
            _ => {}
        }
    }
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|(_, count)| Reverse(*count));
    let named = counts
        .iter()
        .take(MAX_LANGUAGES)
        .map(|(name, count)| format!("{count} {name}"));
    let mut parts = Vec::from_iter(named);
    let others: usize = counts
        .iter()
        .skip(MAX_LANGUAGES)
        .map(|(_, count)| count)
        .sum();
    parts.extend((others > 0).then(|| counted(others, "other", "others")));
    parts.extend((tests > 0).then(|| format!("{tests} in tests")));
    let text = format!("Source files: {}", parts.join(", "));
    (!parts.is_empty())
        .then(|| Evidence::new(Section::Summary, shown(subject.folder)).with_text(text))
}
