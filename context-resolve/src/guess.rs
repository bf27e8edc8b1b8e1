//! What the spelling of names suggests when no type is known.

use context_core::internal::english::number_key;
use context_core::internal::facts::{ExpressionId, ExpressionKind, ScopeId};
use context_core::internal::{Symbol, split_words};

use super::Resolver;
use super::file::File;
use super::library::with_first;
use super::value::{Identity, Value, Values};
use crate::languages::HasLanguage;

impl Resolver<'_> {
    /// Where little has a declared type, `account` is taken for an `Account`.
    pub(super) fn named_after_class(&self, file: &File, receiver: ExpressionId) -> Values {
        match receiver_name(file, receiver) {
            Some(name) if file.conventions().names.receivers_spell_classes => {
                self.class_named_like(file, name)
            }
            _ => Values::default(),
        }
    }

    /// An instance of the one class that a name, or its last words, spells.
    pub(super) fn class_named_like(&self, file: &File, name: &str) -> Values {
        if !name.starts_with(char::is_lowercase) {
            return Values::default();
        }
        let words: Vec<String> = split_words(name)
            .map(|word| with_first(word, char::to_ascii_uppercase))
            .collect();
        let constants_nest = file.semantics().names.constants_nest;
        for start in 0..words.len() {
            let class = words[start..].concat();
            let mut classes = if constants_nest {
                self.in_namespace(file, "", &class)
            } else {
                self.top_level(file, &class)
            };
            classes.retain(|class| class.definition().kind.is_type());
            if classes.len() > 1 && !constants_nest {
                let imported = self.lookup(file, last_scope(file), &class);
                classes.retain(|class| imported.symbols().any(|(own, _)| own == *class));
            }
            if let Some(class) = classes.into_iter().next() {
                return Values::from(Value::instance(class, Identity::Declared)).inferred();
            }
        }
        Values::default()
    }
}

fn last_scope(file: &File) -> ScopeId {
    ScopeId(file.facts.scopes.len().saturating_sub(1) as u32)
}

/// The last name in what stands before a member: `b` in `a.b`, `a.b()` and `$b`.
pub(super) fn receiver_name(file: &File, receiver: ExpressionId) -> Option<&str> {
    let named = match file.facts[receiver].kind {
        ExpressionKind::Call { callee, .. } => callee,
        _ => receiver,
    };
    Some(&file.facts[file.own_name(named)?])
}

/// Whether a receiver's name ends with all the words of a type's, as `this.userService` does.
pub(super) fn is_named_after(receiver: &str, holder: &Symbol) -> bool {
    is_named_after_name(receiver, holder.name())
}

pub(super) fn is_named_after_name(receiver: &str, holder: &str) -> bool {
    let (receiver, mut holder) = (
        Vec::from_iter(split_words(receiver)),
        Vec::from_iter(split_words(holder)),
    );
    // The `I` of an interface, and the `Impl` of its implementation.
    holder.retain(|word| !word.eq_ignore_ascii_case("i") && !word.eq_ignore_ascii_case("impl"));
    let mut pairs = receiver.iter().rev().zip(holder.iter().rev());
    (1..=receiver.len()).contains(&holder.len())
        && pairs.all(|(a, b)| a.to_lowercase() == b.to_lowercase())
}

/// Whether a receiver's name is the last words of a type's in either number, as `ledger` is of
/// `FiscalLedgers`.
pub(super) fn is_short_for(receiver: &str, holder: &Symbol) -> bool {
    let (short, full) = (
        Vec::from_iter(split_words(receiver)),
        Vec::from_iter(split_words(holder.name())),
    );
    // Inflection is slow, and leaves a word's first letter as it is.
    let initial = |word: &str| word.chars().next().map(|first| first.to_ascii_lowercase());
    let is_same =
        |(a, b): (&&str, &&str)| initial(a) == initial(b) && number_key(a) == number_key(b);
    receiver.contains(char::is_alphabetic)
        && short.len() <= full.len()
        && short.iter().rev().zip(full.iter().rev()).all(is_same)
}

/// Whether a library is unlikely to have a member of a symbol's name too.
pub(super) fn is_distinctive(symbol: &Symbol) -> bool {
    split_words(symbol.name()).count() >= 2 && !is_common(symbol)
}

/// Whether languages and well-known libraries have a function of a symbol's name.
pub(super) fn is_common(symbol: &Symbol) -> bool {
    symbol.conventions().names.common.has(symbol.name())
}
