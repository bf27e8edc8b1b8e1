//! Uses that spell a name as a string or symbol, and uses in text that no parser reads.

use context_core::Confidence;
use context_core::internal::facts::{ExpressionId, ExpressionKind, Position};
use context_core::internal::{Language, Symbol, contains_word, is_word_character, path};

use super::target::Target;
use crate::calls::Call;
use crate::guess::is_named_after;
use crate::library::among;
use crate::value::{Identity, Value, Values};
use crate::{File, Resolver};

/// Ruby calls that take the name of a method of their receiver.
const SENDERS: &str = "send public_send __send__ try try! method";
/// The starts of class-level Ruby calls that register a method by its name.
const HOOKS: [&str; 6] = [
    "before_",
    "after_",
    "around_",
    "validate",
    "prepend_",
    "rescue_from",
];

const COMMENT_STARTS: [&str; 7] = ["//", "/*", "* ", "@*", "<!--", "<%#", "-#"];

impl Resolver<'_> {
    /// Where a method is named in a string: `[A::class, 'b']`, `before_save :b`, `a.map(&:b)`.
    pub(super) fn uses_by_string(&self, file: &File, target: &Target) -> Vec<Position> {
        let name = target.symbol.name();
        let is_possible = matches!(file.family(), Language::Php | Language::Ruby)
            && target.symbol.definition().kind.is_callable();
        let all = file.facts.each_expression().filter(|_| is_possible);
        let mut positions = Vec::new();
        for (id, expression) in all {
            let is_name = |id: ExpressionId| file.literal(id) == Some(name);
            let named = match &expression.kind {
                ExpressionKind::List(pair) if pair.len() == 2 && is_name(pair[1]) => {
                    Some((pair[1], self.evaluate(file, pair[0])))
                }
                _ if file.family() == Language::Ruby => Call::at(file, id).and_then(|call| {
                    let index = call.arguments.iter().position(|one| is_name(one.value))?;
                    Some((
                        call.arguments[index].value,
                        self.symbol_receivers(&call, index),
                    ))
                }),
                _ => None,
            };
            if let Some((literal, receivers)) = named {
                let members = receivers.then(|receiver| self.member(receiver, name));
                let found = self.best_match(&members, target);
                positions.extend(found.map(|_| file.facts[literal].position));
            }
        }
        positions
    }

    /// The objects on which a Ruby call invokes the method that one of its arguments names.
    fn symbol_receivers(&self, call: &Call<'_>, index: usize) -> Values {
        let (file, name) = (call.file, call.name());
        let this = || self.this(file, file.facts[call.callee].scope);
        let keyword = call.arguments[index]
            .name
            .map(|keyword| &file.facts[keyword]);
        let is_hook = HOOKS.iter().any(|start| name.starts_with(start)) && name != "validates";
        match (call.object(), keyword) {
            (None, Some("if" | "unless" | "with")) => this(),
            (_, Some(_)) => Values::default(),
            (None, None) if is_hook || among(SENDERS, name) => this(),
            (Some(object), None) if among(SENDERS, name) => self.receivers(file, object),
            (Some(object), None) if crate::library::passes_elements(name) => {
                (self.receivers(file, object)).then(|all| self.element(Language::Ruby, all))
            }
            _ => Values::default(),
        }
    }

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
                let is_ruby = target.symbol.facts.language == Language::Ruby;
                let is_in_tag = is_ruby && (before.contains("<%") || before.contains("= "));
                let is_code =
                    (is_ruby || !target.is_member()) && (after.starts_with('(') || is_in_tag);
                // A script in a template imports what it calls, and so spells its module.
                let is_imported =
                    !is_ruby && text.contains(&format!("/{}", path::stem(&target.symbol.path)));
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
            .holder(member)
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
