//! What the spelling of names suggests when no type is known.

use context_core::internal::facts::{ExpressionId, ExpressionKind, ScopeId};
use context_core::internal::{Language, Symbol, split_words};

use super::Resolver;
use super::file::File;
use super::library::{among, with_first};
use super::value::{Identity, Value, Values};

/// Methods of standard libraries and common frameworks whose names have several words.
const COMMON_METHODS: &str = "toString toJSON toArray toList forEach indexOf startsWith endsWith \
    hasNext isEmpty getName getId getValue setValue getType getKey getMessage getItem setItem \
    removeItem addEventListener removeEventListener valueOf compareTo hashCode getAttribute \
    setAttribute findById findAll findOne to_s to_h to_a to_i to_json as_json to_param to_string \
    as_str as_ref is_empty into_iter to_owned is_some is_none is_ok is_valid get_queryset as_view \
    full_clean ToString GetHashCode GetType ToList ServeHTTP";

/// Functions of one word that languages and test frameworks offer with no receiver.
const COMMON_WORDS: &str = "get post put patch delete update create build save load open close read \
    write print puts format raise fail error warn info debug log call send run process render name id \
    type value key params session request response context describe it before after expect subject \
    let with apply require include test setup collection member list map select filter find count \
    first last all new init start stop set add remove check validate config";

impl Resolver<'_> {
    /// In Ruby and PHP, where little has a declared type, `account` is taken for an `Account`.
    pub(super) fn named_after_class(&self, file: &File, receiver: ExpressionId) -> Values {
        match receiver_name(file, receiver) {
            Some(name) if matches!(file.family(), Language::Ruby | Language::Php) => {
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
        for start in 0..words.len() {
            let class = words[start..].concat();
            let mut classes = match file.family() {
                Language::Ruby => self.in_namespace(file, "", &class),
                _ => self.top_level(file, &class),
            };
            classes.retain(|class| class.definition().kind.is_type());
            if classes.len() > 1 && file.family() != Language::Ruby {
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
    let lower = |name| split_words(name).map(str::to_lowercase).collect::<Vec<_>>();
    let (receiver, mut holder) = (lower(receiver), lower(holder.name()));
    // The `I` of an interface, and the `Impl` of its implementation.
    holder.retain(|word| word != "i" && word != "impl");
    !holder.is_empty() && receiver.ends_with(&holder)
}

/// Whether a library is unlikely to have a member of this name too.
pub(super) fn is_distinctive(name: &str) -> bool {
    split_words(name).count() >= 2 && !is_common(name)
}

/// Whether languages and well-known libraries have a function of this name.
pub(super) fn is_common(name: &str) -> bool {
    among(COMMON_METHODS, name) || among(COMMON_WORDS, name)
}
