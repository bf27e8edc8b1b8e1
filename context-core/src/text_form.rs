//! The text that a model reads.

use std::fmt::{self, Formatter};

use crate::history_form::{self, is_history};
use crate::internal::{BundleParts, Layout, Printable, path};
use crate::{Confidence, Evidence, Line, Omission, Route, Section, Status, TestCommand};

const INDENT: usize = 2;

const HEADINGS: [(Section, &str); 13] = [
    (Section::Definition, "Definition"),
    (Section::Reference, "References"),
    (Section::Implementation, "Implementations"),
    (Section::Mention, "Mentions"),
    (Section::Call, "Calls"),
    (Section::Type, "Relevant types"),
    (Section::Link, "Links"),
    (Section::Dependency, "Depends on"),
    (Section::Dependent, "Dependents"),
    (Section::Test, "Tests"),
    (Section::File, "Files"),
    (Section::Match, "Matches"),
    (Section::Namesake, "Namesakes"),
];

const OVERVIEW_HEADINGS: [(Section, &str); 6] = [
    (Section::Summary, "About"),
    (Section::Dependency, "Declared dependencies"),
    (Section::File, "Parts"),
    (Section::Entry, "Entry points"),
    (Section::Definition, "Most used"),
    (Section::Command, "Commands"),
];

const NEAR_HEADING: &str = "Also near";
const CHANGED_HEADING: &str = "Changed files";

impl fmt::Display for BundleParts {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.layout {
            Layout::Grep => return write_grep(f, &self.evidence),
            Layout::Sections | Layout::Listing => write_sections(f, self, &self.evidence)?,
            Layout::TreeAndSections => {
                let tree = self.evidence.iter().take_while(|row| row.depth().is_some());
                let (tree, rest) = self.evidence.split_at(tree.count());
                write_rows(f, tree, 0)?;
                write_sections(f, self, rest)?;
            }
            Layout::Tree => {
                write_rows(f, &self.evidence, 0)?;
                write_omissions(f, self.omissions.iter(), 0)?;
            }
        }
        write_commands(f, &self.commands)?;
        if self.status == Status::Partial {
            writeln!(f, "This answer is partial.")?;
        }
        for note in &self.notes {
            writeln!(f, "{}", Printable(note))?;
        }
        if !self.steps.is_empty() {
            writeln!(f, "Route: {} ({})", self.route, self.backends.join(", "))?;
        }
        for (index, step) in self.steps.iter().enumerate() {
            writeln!(f, "  {}. {}", index + 1, Printable(step))?;
        }
        Ok(())
    }
}

fn write_sections(f: &mut Formatter<'_>, bundle: &BundleParts, rows: &[Evidence]) -> fmt::Result {
    let is_one_run =
        |a: &Evidence, b: &Evidence| a.section() == b.section() || is_history(a) && is_history(b);
    let runs: Vec<&[Evidence]> = rows.chunk_by(is_one_run).collect();
    let mut omissions: Vec<&Omission> = bundle.omissions.iter().collect();
    for (index, run) in runs.iter().enumerate() {
        let section = run[0].section();
        if section == Section::Instruction {
            write_omissions(f, omissions.drain(..), 0)?;
            write_instructions(f, run)?;
            continue;
        }
        if is_history(&run[0]) {
            history_form::write(f, run)?;
            continue;
        }
        let indent = match heading(section, index == 0, bundle) {
            Some(heading) => writeln!(f, "{heading}").map(|()| INDENT)?,
            None => 0,
        };
        for file in run.chunk_by(|a, b| a.address() == b.address()) {
            if (bundle.layout, section) == (Layout::Listing, Section::Source) {
                write_listing(f, file)?;
            } else {
                write_file(f, file, indent)?;
            }
        }
        if runs[index + 1..]
            .iter()
            .all(|later| later[0].section() != section)
        {
            let own = omissions.extract_if(.., |omission| omission.section() == section);
            write_omissions(f, own, indent)?;
        }
    }
    write_omissions(f, omissions.into_iter(), 0)
}

/// Files and matches need no heading when they open the answer, unless it is a plan.
fn heading(section: Section, is_first: bool, bundle: &BundleParts) -> Option<&'static str> {
    let layout = bundle.layout;
    if bundle.route == Route::Overview {
        let entry = OVERVIEW_HEADINGS
            .iter()
            .find(|(other, _)| *other == section);
        return entry.map(|(_, heading)| *heading);
    }
    if (bundle.route, section) == (Route::Tests, Section::File) {
        return Some(CHANGED_HEADING);
    }
    if (layout, section) == (Layout::Listing, Section::File) {
        return Some(NEAR_HEADING);
    }
    let is_evident = is_first
        && layout != Layout::TreeAndSections
        && matches!(section, Section::File | Section::Match);
    let entry = HEADINGS.iter().find(|(other, _)| *other == section);
    entry.map(|(_, heading)| *heading).filter(|_| !is_evident)
}

/// A row's file, which must not pass for any other kind of line.
fn address(row: &Evidence) -> String {
    let address = row.address();
    match [NEAR_HEADING, CHANGED_HEADING].contains(&&*address)
        || (HEADINGS.iter().chain(&OVERVIEW_HEADINGS)).any(|(_, heading)| *heading == address)
    {
        true => format!("'{address}'"),
        false => path::shown(&address).into_owned(),
    }
}

/// One heading a tier. Tiers that run the same commands share theirs.
fn write_commands(f: &mut Formatter<'_>, commands: &[TestCommand]) -> fmt::Result {
    let line = |command: &TestCommand| match command.caveat() {
        Some(caveat) => format!("{command}  # {caveat}"),
        None => command.to_string(),
    };
    let lines = |tier: &[TestCommand]| Vec::from_iter(tier.iter().map(line));
    let tiers: Vec<&[TestCommand]> = commands.chunk_by(|a, b| a.tier() == b.tier()).collect();
    for alike in tiers.chunk_by(|a, b| lines(a) == lines(b)) {
        let names = Vec::from_iter(alike.iter().map(|tier| tier[0].tier().to_string()));
        writeln!(f, "Run {}", names.join(" = "))?;
        for line in lines(alike[0]) {
            writeln!(f, "{:INDENT$}{}", "", Printable(&line))?;
        }
    }
    Ok(())
}

fn write_instructions(f: &mut Formatter<'_>, files: &[Evidence]) -> fmt::Result {
    let paths: Vec<_> = files.iter().map(address).collect();
    writeln!(f, "Instructions: {}", Printable(&paths.join(", ")))
}

/// Omissions that one command shows share a line.
fn write_omissions<'a>(
    f: &mut Formatter<'_>,
    omissions: impl Iterator<Item = &'a Omission>,
    indent: usize,
) -> fmt::Result {
    let omissions: Vec<&Omission> = omissions.collect();
    for alike in omissions.chunk_by(|a, b| a.command() == b.command()) {
        let counted = |omission: &&Omission| format!("+{} {}", omission.count(), omission.what());
        let counts = Vec::from_iter(alike.iter().map(counted)).join(", ");
        let command = Printable(alike[0].command());
        writeln!(f, "{:indent$}{}: {command}", "", Printable(&counts))?;
    }
    Ok(())
}

/// Writes evidence that shares a file, naming the file once. Matches whose context runs together
/// are one block, under its label or a rule.
fn write_file(f: &mut Formatter<'_>, rows: &[Evidence], indent: usize) -> fmt::Result {
    let stands_alone = |row: &Evidence| row.line().is_none() || row.section() == Section::Source;
    if rows.len() == 1 || rows.iter().any(stands_alone) {
        return write_rows(f, rows, indent);
    }
    writeln!(f, "{:indent$}{}", "", Printable(&address(&rows[0])))?;
    let mut previous_label = None;
    for block in rows.chunk_by(continues) {
        let has_context =
            is_plain_match(&block[0]) && block.iter().any(|row| !row.excerpt().is_empty());
        for (index, row) in block.iter().enumerate() {
            if has_context && index > 0 {
                write_lines(f, row, indent + INDENT)?;
                continue;
            }
            let label = label(row);
            let new_label = label.as_deref().filter(|_| label != previous_label);
            if has_context {
                let heading = Printable(new_label.unwrap_or("--"));
                writeln!(f, "{:width$}{heading}", "", width = indent + INDENT)?;
                write_lines(f, row, indent + INDENT)?;
            } else {
                write_row(f, row, &lines(row), new_label, indent + INDENT)?;
            }
            previous_label = label;
        }
    }
    Ok(())
}

/// Writes the stretches of one file in a fence that nothing inside it can close.
fn write_listing(f: &mut Formatter<'_>, rows: &[Evidence]) -> fmt::Result {
    let lines_of = |row| {
        Evidence::text(row)
            .into_iter()
            .flat_map(|text| text.split('\n'))
    };
    let backticks = |line: &str| {
        line.trim_start()
            .bytes()
            .take_while(|it| *it == b'`')
            .count()
    };
    let longest = rows.iter().flat_map(lines_of).map(backticks).max();
    let fence = "`".repeat(longest.unwrap_or(0).max(2) + 1);
    writeln!(f, "{}\n{fence}", Printable(&address(&rows[0])))?;
    for row in rows {
        write!(f, "@@ {}", lines(row))?;
        for part in [row.symbol(), row.remark()].into_iter().flatten() {
            write!(f, "  {}", Printable(part))?;
        }
        if !row.reasons().is_empty() {
            write!(f, "  why: {}", Printable(&row.reasons().join("; ")))?;
        }
        writeln!(f)?;
        lines_of(row).try_for_each(|line| writeln!(f, "{}", Printable(line)))?;
    }
    writeln!(f, "{fence}")
}

/// Whether a row is a matching line with nothing said of it.
fn is_plain_match(row: &Evidence) -> bool {
    row.section() == Section::Match
        && row.remark().is_none()
        && row.confidence().is_none()
        && row.reasons().is_empty()
}

/// Whether the lines of one match go straight on in those of the next.
fn continues(above: &Evidence, below: &Evidence) -> bool {
    let last = excerpt_with_own_line(above).last().map(|(line, _)| *line);
    let first = excerpt_with_own_line(below).first().map(|(line, _)| *line);
    is_plain_match(above)
        && is_plain_match(below)
        && last.is_some_and(|last| first == last.checked_add(1))
}

fn write_rows(f: &mut Formatter<'_>, rows: &[Evidence], indent: usize) -> fmt::Result {
    rows.iter().try_for_each(|row| {
        let location = match lines(row) {
            lines if lines.is_empty() => address(row),
            lines => format!("{}:{lines}", address(row)),
        };
        write_row(f, row, &location, label(row).as_deref(), indent)
    })
}

fn write_row(
    f: &mut Formatter<'_>,
    row: &Evidence,
    location: &str,
    label: Option<&str>,
    indent: usize,
) -> fmt::Result {
    let indent = indent + INDENT * usize::from(row.depth().unwrap_or(0));
    let is_source = row.section() == Section::Source;
    let inline_text = row
        .text()
        .filter(|_| !is_source && row.excerpt().is_empty());
    write!(f, "{:indent$}{}", "", Printable(location))?;
    for part in [label, inline_text].into_iter().flatten() {
        write!(f, "  {}", Printable(part))?;
    }
    let doubt = match row.confidence() {
        Some(Confidence::Inferred) => Some("inferred"),
        Some(Confidence::NameOnly) => Some("name only"),
        _ => None,
    };
    let asides: Vec<&str> = [row.remark(), doubt].into_iter().flatten().collect();
    if !asides.is_empty() {
        write!(f, "  [{}]", Printable(&asides.join("; ")))?;
    }
    writeln!(f)?;
    if !row.reasons().is_empty() {
        writeln!(
            f,
            "{:indent$}  why: {}",
            "",
            Printable(&row.reasons().join("; "))
        )?;
    }
    if is_source {
        write_source(f, row)
    } else {
        write_excerpt(f, row, indent + INDENT)
    }
}

fn write_source(f: &mut Formatter<'_>, row: &Evidence) -> fmt::Result {
    let first = u64::from(row.range().map_or(1, |(start, _)| start));
    let lines = row.text().into_iter().flat_map(|text| text.split('\n'));
    (first..)
        .zip(lines)
        .try_for_each(|(number, text)| match text {
            "" => writeln!(f, "{number}"),
            _ => writeln!(f, "{number}\t{}", Printable(text)),
        })
}

fn write_excerpt(f: &mut Formatter<'_>, row: &Evidence, indent: usize) -> fmt::Result {
    if row.excerpt().is_empty() {
        return Ok(());
    }
    write_lines(f, row, indent)
}

fn write_lines(f: &mut Formatter<'_>, row: &Evidence, indent: usize) -> fmt::Result {
    excerpt_with_own_line(row)
        .into_iter()
        .try_for_each(|(number, text)| {
            let mark = if row.line() == Some(number) { ':' } else { '-' };
            writeln!(f, "{:indent$}{number}{mark} {}", "", Printable(text))
        })
}

/// The excerpt, with the evidence's own line in its place if the excerpt lacks it.
fn excerpt_with_own_line(row: &Evidence) -> Vec<(u32, &str)> {
    let pair = |line| (Line::number(line), Line::text(line));
    let mut lines: Vec<(u32, &str)> = row.excerpt().iter().map(pair).collect();
    if let Some((number, text)) = row.line().zip(row.text())
        && let Err(index) = lines.binary_search_by_key(&number, |(number, _)| *number)
    {
        lines.insert(index, (number, text));
    }
    lines
}

/// Whether the evidence is a whole definition, as opposed to one line inside one.
fn is_definition(row: &Evidence) -> bool {
    matches!(
        row.section(),
        Section::Definition | Section::Implementation | Section::Call | Section::Type
    )
}

fn lines(row: &Evidence) -> String {
    let shows_range = is_definition(row) || row.section() == Section::Source;
    match (row.range(), row.line()) {
        (Some((start, end)), line) if start < end && (shows_range || line.is_none()) => {
            format!("{start}-{end}")
        }
        (_, Some(line)) | (Some((line, _)), None) => line.to_string(),
        (None, None) => String::new(),
    }
}

/// What the row says of its symbol, leaving out what the path and the text already show.
fn label(row: &Evidence) -> Option<String> {
    let symbol = row.symbol()?;
    let (owner, name) = split_owner(symbol);
    let owner_is_evident = owner.is_empty() || owner.eq_ignore_ascii_case(path::stem(row.path()));
    let short = if owner_is_evident { name } else { symbol };
    match (is_definition(row), row.text()) {
        _ if row.section() == Section::Source => Some(short.to_owned()),
        (true, None) if row.depth().is_some() => Some(name.to_owned()),
        (true, None) => Some(symbol.to_owned()),
        (true, Some(_)) if owner_is_evident || row.depth().is_some() => None,
        (true, Some(_)) => Some(format!("in {owner}")),
        (false, _) if row.line().is_none() => Some(symbol.to_owned()),
        (false, _) if symbol == path::stem(row.path()) => None,
        (false, _) => Some(format!("in {short}")),
    }
}

fn split_owner(symbol: &str) -> (&str, &str) {
    symbol
        .rsplit_once("::")
        .or_else(|| symbol.rsplit_once('.'))
        .unwrap_or(("", symbol))
}

fn write_grep(f: &mut Formatter<'_>, evidence: &[Evidence]) -> fmt::Result {
    let has_context = evidence.iter().any(|row| !row.excerpt().is_empty());
    let mut previous = None;
    for row in evidence {
        let (address, file) = (row.address(), (row.repo(), row.path()));
        let path = Printable(&address);
        match (row.line(), row.text()) {
            (None, None) => writeln!(f, "{path}")?,
            (None, Some(count)) => writeln!(f, "{path}:{}", Printable(count))?,
            (Some(line), text) if !has_context => {
                writeln!(f, "{path}:{line}:{}", Printable(text.unwrap_or_default()))?;
            }
            (Some(line), _) => {
                for (number, text) in excerpt_with_own_line(row) {
                    if previous.is_some_and(|last| last != (file, number.saturating_sub(1))) {
                        writeln!(f, "--")?;
                    }
                    let mark = if number == line { ':' } else { '-' };
                    writeln!(f, "{path}{mark}{number}{mark}{}", Printable(text))?;
                    previous = Some((file, number));
                }
            }
        }
    }
    Ok(())
}
