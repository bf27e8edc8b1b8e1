//! The filters of a selector, which turn an operand into texts.

use std::sync::Arc;

use context_core::internal::{camel, english, snake};

use super::Links;
use super::rules::Filter;
use super::select::{Operand, View};
use super::text::{HOLE, KEY_PARAMETER};

impl Links<'_, '_> {
    pub(super) fn filtered(
        &self,
        view: &View<'_>,
        operand: &Operand,
        filter: &Filter,
    ) -> Vec<String> {
        let path = &view.site.code.path;
        let texts = || self.texts_of(operand).into_iter();
        match filter {
            Filter::After(mark) => texts()
                .map(|text| text.rsplit(mark).next().unwrap_or(&text).to_owned())
                .collect(),
            Filter::Before(mark) => texts()
                .map(|text| {
                    text.rsplit_once(mark)
                        .map_or(&*text, |(head, _)| head)
                        .to_owned()
                })
                .collect(),
            Filter::Replace(from, to) => texts().map(|text| text.replace(from, to)).collect(),
            Filter::Trim(mark) => texts()
                .map(|text| text.trim_start_matches(mark).to_owned())
                .collect(),
            Filter::TrimEnd(mark) => texts()
                .map(|text| text.strip_suffix(mark).unwrap_or(&text).to_owned())
                .collect(),
            Filter::Under(mark) => texts()
                .filter_map(|text| Some(self.under(path, &text, mark)?.to_owned()))
                .collect(),
            Filter::Camel => texts().map(|text| camel(&text)).collect(),
            Filter::FlatRoute => texts().map(|text| flat_route(&text)).collect(),
            Filter::Bases => match operand {
                Operand::Symbol(class) => self.base_names(class),
                Operand::Expression(expr) => {
                    let classes = self.classes(expr).into_iter();
                    classes.flat_map(|class| self.base_names(&class)).collect()
                }
                Operand::Text(_) => Vec::new(),
            },
            Filter::Lower => texts().map(|text| text.to_lowercase()).collect(),
            Filter::Text => texts()
                .filter(|text| !text.is_empty() && *text != HOLE.to_string())
                .collect(),
            Filter::Url => texts()
                .filter(|text| text.contains(['/', KEY_PARAMETER]))
                .collect(),
            Filter::Environment => texts().flat_map(|name| self.setting(path, &name)).collect(),
            Filter::Expand => texts().map(|text| self.expand(path, &text)).collect(),
            Filter::Format => texts()
                .flat_map(|text| self.format(view, operand, &text))
                .collect(),
            Filter::Kind => vec![self.kind_of(operand).to_owned()],
            Filter::Names => self.names(operand),
            Filter::Plural => texts().flat_map(|text| english::plurals(&text)).collect(),
            Filter::Snake => texts().map(|text| snake(&text)).collect(),
            Filter::Type => self.type_names(operand),
        }
    }

    /// What follows a folder in a path: its first within the file's program, or else its last.
    fn under<'t>(&self, file: &Arc<str>, path: &'t str, folder: &str) -> Option<&'t str> {
        let program = self.program(file).folder;
        let inside = path.trim_start_matches('/').strip_prefix(&*program);
        let inside = inside.filter(|_| !program.is_empty()).unwrap_or(path);
        let (_, rest) = inside.split_once(folder).or(path.rsplit_once(folder))?;
        Some(rest)
    }
}

/// The URL of a route module whose name holds its whole path, as `users.$id_.edit` does in Remix.
fn flat_route(name: &str) -> String {
    const DOT: &str = "\u{4}";
    let name = name.replace("[.]", DOT);
    let parts = name
        .split(['.', '/'])
        .map(|part| part.trim_end_matches(['_', '+']));
    let mut parts = Vec::from_iter(parts.filter(|part| !part.starts_with('_')));
    parts.pop_if(|last| ["route", "index"].contains(last));
    let parts = parts.iter().map(|part| match *part {
        "$" => "*rest".to_owned(),
        _ => part.replace(DOT, ".").replace(['[', ']'], ""),
    });
    Vec::from_iter(parts).join("/")
}
