//! Manifests that are lines of text or programs. They are scanned, never run.

use context_core::internal::{is_word_character, path};

use super::{Manifest, Reader};

pub(super) const GRADLE_SETTINGS: [&str; 2] = ["settings.gradle", "settings.gradle.kts"];

pub(super) fn go(reader: &Reader<'_>, file: &str) -> Option<Manifest> {
    let text = reader.text(file)?;
    let direct =
        Vec::from_iter(text.lines().filter(|line| !line.contains("// indirect"))).join("\n");
    let mut manifest = Manifest::default();
    for words in go_directives(&direct) {
        match words.as_slice() {
            ["module", name] => manifest.name = Some((*name).to_owned()),
            [.., "=>", folder] if folder.starts_with('.') => manifest.add_folder(file, folder),
            ["require", name, _] => manifest.names.push((*name).to_owned()),
            _ => {}
        }
    }
    Some(manifest)
}

/// The words of each line of a `go.mod`. A line in a block starts with the block's directive.
pub fn go_directives(text: &str) -> Vec<Vec<&str>> {
    let (mut directives, mut block) = (Vec::new(), None);
    for line in text.lines() {
        let code = line.split("//").next().unwrap_or_default().trim();
        if let Some(directive) = code.strip_suffix('(') {
            block = Some(directive.trim());
        } else if code == ")" {
            block = None;
        } else {
            let words = code.split_whitespace().map(|word| word.trim_matches('"'));
            directives.push(block.into_iter().chain(words).collect());
        }
    }
    directives
}

/// `setup.py`, `requirements.txt` or a `Pipfile`.
pub(super) fn python(reader: &Reader<'_>, file: &str) -> Option<Manifest> {
    let text = reader.text(file)?;
    let mut manifest = Manifest::default();
    if path::extension(file) == "py" {
        // Many a module is called `setup` and builds nothing.
        if !text.contains("setuptools") && !text.contains("distutils") {
            return None;
        }
        let text = text.replace(" = ", "=");
        manifest.name = quoted_after(&text, "name=").next().map(str::to_owned);
        let list = text
            .split_once("install_requires=")
            .and_then(|(_, rest)| rest.strip_prefix(['[', '(']));
        // A bracket inside a requirement, as in `a[fast]`, stands in an odd part and ends nothing.
        let parts = list.unwrap_or_default().split(['"', '\'']).enumerate();
        let inside = parts.take_while(|(index, part)| index % 2 == 1 || !part.contains([']', ')']));
        for (_, requirement) in inside.filter(|(index, _)| index % 2 == 1) {
            add_requirement(&mut manifest, file, requirement);
        }
    } else {
        for line in text.lines() {
            add_requirement(&mut manifest, file, line);
        }
    }
    Some(manifest)
}

/// Adds a Python requirement, such as `Shop.Core[fast]>=2` or `-e ../core`.
pub(super) fn add_requirement(manifest: &mut Manifest, file: &str, requirement: &str) {
    let requirement = requirement.trim().trim_start_matches("-e ");
    if requirement.starts_with('.') {
        return manifest.add_folder(file, requirement.split('[').next().unwrap_or_default());
    }
    let is_name = |c: char| is_word_character(c) || c == '-' || c == '.';
    let name = requirement.split(|c| !is_name(c)).next();
    manifest.names.extend(name.map(str::to_owned));
}

pub(super) fn gemfile(reader: &Reader<'_>, file: &str) -> Option<Manifest> {
    let text = reader.text(file)?;
    let mut manifest = Manifest::default();
    for line in text
        .lines()
        .filter(|line| !line.trim_start().starts_with('#'))
    {
        if line.trim_start().starts_with("gem ") {
            manifest
                .outside
                .extend(quoted_after(line, "gem ").take(1).map(str::to_owned));
        }
        for folder in quoted_after(line, "path:").chain(quoted_after(line, ":path =>")) {
            manifest.add_folder(file, folder);
        }
    }
    Some(manifest)
}

pub(super) fn gradle(reader: &Reader<'_>, file: &str) -> Option<Manifest> {
    let text = reader.text(file)?;
    let settings = path::ancestors(file).find_map(|folder| {
        let mut files = GRADLE_SETTINGS
            .iter()
            .filter_map(|name| path::join(folder, name));
        files.find(|settings| reader.snapshot.contains(settings))
    });
    let settings = settings.unwrap_or_else(|| file.to_owned());
    let settings_text = reader.text(&settings).unwrap_or_default();
    let mut manifest = Manifest {
        is_workspace: path::parent(&settings) == path::parent(file)
            && settings_text
                .lines()
                .any(|line| line.trim_start().starts_with("include")),
        ..Manifest::default()
    };
    for line in text
        .lines()
        .filter(|line| !line.trim_start().starts_with("//"))
    {
        // A library is written as `"group:artifact"`, with or without a version.
        let coordinates = line
            .split(['"', '\''])
            .nth(1)
            .and_then(|it| it.split_once(':'));
        if let Some((_, rest)) =
            coordinates.filter(|(group, _)| group.contains('.') && !group.contains(' '))
        {
            manifest
                .outside
                .extend(rest.split(':').next().map(str::to_owned));
        }
        let markers = [
            "project(",
            "project(path:",
            "project(path =",
            "project(path=",
        ];
        for project in markers.iter().flat_map(|marker| quoted_after(line, marker)) {
            let moved = moved_to(&settings_text, project).map(str::to_owned);
            manifest.add_folder(
                &settings,
                &moved.unwrap_or_else(|| project.replace(':', "/")),
            );
        }
        // `projects.coreData` stands for a folder `coreData`, `core-data` or `core_data`.
        for rest in line.split("projects.").skip(1) {
            let accessor = rest.split(|c| !is_word_character(c) && c != '.').next();
            let folder = accessor.unwrap_or_default().replace('.', "/");
            manifest.add_folder(&settings, &folder);
            manifest.add_folder(&settings, &separated(&folder, '-'));
            manifest.add_folder(&settings, &separated(&folder, '_'));
        }
    }
    Some(manifest)
}

/// The folder of `project(":a").projectDir = file("b")`, or of `new File(rootDir, "b")`.
fn moved_to<'s>(settings: &'s str, project: &str) -> Option<&'s str> {
    settings.lines().find_map(|line| {
        let (named, folder) = line.split_once(".projectDir")?;
        let is_meant = quoted_after(named, "project(").any(|own| own == project);
        folder.split(['"', '\'']).nth(1).filter(|_| is_meant)
    })
}

fn separated(camel_case: &str, separator: char) -> String {
    let mut text = String::new();
    for character in camel_case.chars() {
        text.extend(character.is_uppercase().then_some(separator));
        text.extend(character.to_lowercase());
    }
    text
}

/// Each string literal that follows the marker.
fn quoted_after<'a>(text: &'a str, marker: &'a str) -> impl Iterator<Item = &'a str> {
    text.split(marker).skip(1).filter_map(|rest| {
        let body = rest.trim_start().strip_prefix(['"', '\''])?;
        Some(body.split_once(['"', '\''])?.0)
    })
}
