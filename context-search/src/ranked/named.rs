//! The files that a text names: by path, by module or in a stack frame.

use context_core::internal::place::has_innermost_frame_last;
use context_core::internal::{Language, path};
use foldhash::HashMap;

use super::prose::is_stack_frame;
use super::statistics::Document;
use crate::paths::is_named_by_folder;

/// A name that fits more files than this names none of them.
const MAX_FITS: usize = 8;
const MAX_NAMES: usize = 2000;
/// A path with more components than this has nothing more to tell.
const MAX_COMPONENTS: usize = 16;

/// How surely a text names one file. Each is from 0 to 1.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Naming {
    pub by_path: f32,
    pub by_module: f32,
    /// Highest for the frame nearest to the failure.
    pub by_frame: f32,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Path,
    Module,
    Frame,
}

struct Name<'a> {
    kind: Kind,
    /// Outermost first, ending with the stem.
    components: Vec<&'a str>,
    extension: &'a str,
}

/// The documents that a text names, by their number.
pub(super) fn named_files(text: &str, documents: &[Document]) -> HashMap<usize, Naming> {
    let mut names = names_in(text);
    if has_innermost_frame_last(text) {
        names.reverse();
    }
    let mut named: HashMap<usize, Naming> = HashMap::default();
    let mut frames = 0.0;
    for (name, fits) in names.iter().zip(best_fits(&names, documents)) {
        if fits.is_empty() || fits.len() > MAX_FITS {
            continue;
        }
        let sureness = 1.0 / fits.len() as f32;
        frames += f32::from(name.kind == Kind::Frame);
        for document in fits {
            let naming = named.entry(document).or_default();
            match name.kind {
                Kind::Path => naming.by_path = naming.by_path.max(sureness),
                Kind::Module => naming.by_module = naming.by_module.max(sureness),
                Kind::Frame => naming.by_frame = naming.by_frame.max(sureness / frames.sqrt()),
            }
        }
    }
    named
}

fn names_in(text: &str) -> Vec<Name<'_>> {
    let is_separator = |c: char| !c.is_alphanumeric() && !"_-./\\:+".contains(c);
    let mut names = Vec::new();
    for line in text.lines() {
        let is_frame_line = is_stack_frame(line);
        for token in line.split(is_separator) {
            let token = token.trim_matches(['.', ':', '-']);
            match file_name(token, is_frame_line) {
                Some(name) => names.push(name),
                None if !is_frame_line => names.extend(module_names(token)),
                None => {}
            }
        }
    }
    names.truncate(MAX_NAMES);
    names
}

fn file_name(token: &str, is_frame_line: bool) -> Option<Name<'_>> {
    let file = token.trim_end_matches(|c: char| c.is_ascii_digit() || c == ':');
    let has_line_number = token[file.len()..].starts_with(':');
    let file = if has_line_number { file } else { token };
    let (bare, extension) = file.rsplit_once('.')?;
    let is_file = Language::of(file).is_some()
        || file.contains('/')
        || matches!(
            extension,
            "css" | "html" | "json" | "md" | "toml" | "yaml" | "yml"
        );
    is_file.then(|| Name {
        kind: match is_frame_line || has_line_number {
            true => Kind::Frame,
            false => Kind::Path,
        },
        components: bare.split(['/', '\\']).collect(),
        extension,
    })
}

/// `a.b.C.d` may name the file `a/b`, `a/b/C` or `a/b/C/d`.
fn module_names(token: &str) -> Vec<Name<'_>> {
    let parts = token.split(['.', ':', '/', '\\']).filter(|p| !p.is_empty());
    let components: Vec<&str> = parts.take(MAX_COMPONENTS).collect();
    let name = |length: usize| Name {
        kind: Kind::Module,
        components: components[..length].to_vec(),
        extension: "",
    };
    (2..=components.len()).map(name).collect()
}

/// For each name, the documents whose paths end with the most of it.
fn best_fits(names: &[Name], documents: &[Document]) -> Vec<Vec<usize>> {
    let mut by_stem: HashMap<&str, Vec<usize>> = HashMap::default();
    for (index, name) in names.iter().enumerate() {
        let stem = name.components.last().copied().unwrap_or_default();
        by_stem.entry(stem).or_default().push(index);
    }
    let mut best = vec![(1, Vec::new()); names.len()];
    for (number, document) in documents.iter().enumerate().filter(|_| !names.is_empty()) {
        let file = &*document.file.path;
        let (folder, stem) = (path::parent(file), path::stem(file));
        let mut consider = |folder: &str, stem: &str| {
            for &index in by_stem.get(stem).into_iter().flatten() {
                let (most, fits) = &mut best[index];
                let fit = names[index].fit(folder, file);
                if fit > *most {
                    (*most, *fits) = (fit, Vec::new());
                }
                if fit == *most {
                    fits.push(number);
                }
            }
        };
        consider(folder, stem);
        if is_named_by_folder(stem) {
            consider(path::parent(folder), path::name(folder));
        }
    }
    best.into_iter().map(|(_, fits)| fits).collect()
}

impl Name<'_> {
    /// How many components agree, from the stem outwards, or 0 if the file cannot be meant.
    fn fit(&self, folder: &str, file: &str) -> usize {
        let own = self.components.iter().rev().skip(1);
        let pairs = own.zip(folder.rsplit('/'));
        let folders = pairs.take_while(|(a, b)| a.eq_ignore_ascii_case(b)).count();
        let is_possible = match self.kind {
            Kind::Module => folders > 0 && Language::of(file).is_some(),
            // A frame in a library is no file of ours that happens to share its name.
            Kind::Frame if folders == 0 && self.components.len() > 1 && !folder.is_empty() => false,
            Kind::Path | Kind::Frame => path::extension(file) == self.extension,
        };
        if is_possible { folders + 1 } else { 0 }
    }
}
