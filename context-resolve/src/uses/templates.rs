//! Uses in the text of templates, which no parser reads.

use context_core::Confidence;
use context_core::internal::{Symbol, contains_word, is_word_character, path};

use super::target::Target;
use crate::Resolver;
use crate::guess::is_named_after;
use crate::languages::HasLanguage;
use crate::value::{Identity, Value};

const COMMENT_STARTS: [&str; 7] = ["//", "/*", "* ", "@*", "<!--", "<%#", "-#"];

impl Resolver<'_> {
    /// How likely each line of a template is to use a symbol, judged by its text alone. `None` for
    /// a line on which the name is not used as code would use it.
    pub fn uses_in_template(
        &self,
        target: &Symbol,
        text: &str,
        lines: &[&str],
    ) -> Vec<Option<Confidence>> {
        let target = Target::new(self, target);
        let mut holders = self.names_of_holder(&target.symbol);
        holders.extend(
            target
                .symbol
                .definition()
                .parent
                .map(|id| target.symbol.sibling(id)),
        );
        let judge = |line: &&str| {
            let is_comment = COMMENT_STARTS
                .iter()
                .any(|start| line.trim_start().starts_with(start));
            let (before, after) =
                around_word(line, target.symbol.name()).filter(|_| !is_comment)?;
            let receiver = before.strip_suffix('.').or(before.strip_suffix("->"));
            let Some(receiver) = receiver.map(last_word) else {
                let names_are_calls = target.symbol.semantics().names_are_calls();
                let is_in_tag = names_are_calls && (before.contains("<%") || before.contains("= "));
                let is_code = (names_are_calls || !target.is_member())
                    && (after.starts_with('(') || is_in_tag);
                // A script in a template imports what it calls, and so spells its module.
                let is_imported = !names_are_calls
                    && text.contains(&format!("/{}", path::stem(&target.symbol.path)));
                return is_code.then(|| {
                    if is_imported {
                        Confidence::Inferred
                    } else {
                        self.by_name_alone(&target)
                    }
                });
            };
            if !target.is_member() {
                return Some(Confidence::NameOnly);
            }
            let is_typed = holders.iter().any(|holder| {
                is_named_after(receiver, holder)
                    || contains_word(text, &format!("{} {receiver}", holder.name()))
            });
            Some(if is_typed {
                Confidence::Inferred
            } else {
                self.by_name_alone(&target)
            })
        };
        lines.iter().map(judge).collect()
    }

    /// The type that holds a member, and those of its supertypes that have the member too.
    fn names_of_holder(&self, member: &Symbol) -> Vec<Symbol> {
        let holder = self
            .declaring_type(member)
            .map(|own| Value::instance(own, Identity::Declared));
        let ancestors = holder.into_iter().flat_map(|own| self.ancestors(&own).own);
        let mut classes: Vec<Symbol> = ancestors.map(|own| own.class).collect();
        classes.retain(|class| !self.member_named(class, member.name()).is_empty());
        classes
    }
}

fn around_word<'t>(line: &'t str, word: &str) -> Option<(&'t str, &'t str)> {
    let parts = line
        .match_indices(word)
        .map(|(at, _)| (&line[..at], &line[at + word.len()..]));
    let is_part = |character| is_word_character(character) || character == '-';
    parts
        .into_iter()
        .find(|(before, after)| !before.ends_with(is_part) && !after.starts_with(is_part))
}

fn last_word(text: &str) -> &str {
    let text = text.trim_end_matches(['?', '!', '&']);
    &text[text.trim_end_matches(is_word_character).len()..]
}
