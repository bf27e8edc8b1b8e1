//! The filters of a selector, which turn an operand into texts.

use context_core::internal::{english, split_words};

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
            Filter::Bases => match operand {
                Operand::Symbol(class) => self.base_names(class),
                _ => Vec::new(),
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
}

fn snake(text: &str) -> String {
    split_words(text)
        .collect::<Vec<_>>()
        .join("_")
        .to_lowercase()
}
