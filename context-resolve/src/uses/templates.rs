//! Uses in the text of templates, which no parser reads.

use context_core::Confidence;
use context_core::internal::facts::DefinitionKind;
use context_core::internal::{Symbol, contains_word, is_word_character, path, split_words};

use super::target::Target;
use super::template_code::{Place, TemplateCode};
use super::unresolved::inferred_if;
use crate::Resolver;
use crate::guess::is_named_after;
use crate::languages::HasLanguage;
use crate::library::property_of;
use crate::value::{Identity, Value};

/// The templates whose code has no closing mark, so that only its look tells it from text.
const UNMARKED: [&str; 8] = [
    "builder", "cshtml", "haml", "jbuilder", "mdx", "razor", "ruby", "slim",
];
const COMMENT_STARTS: [&str; 6] = ["//", "/*", "* ", "<!--", "-#", "# "];

/// A line with more of one name than this is minified.
const MAX_OCCURRENCES: usize = 20;

/// What is known of a symbol and of one template.
struct Search<'s> {
    target: &'s Target,
    /// The types that a receiver may be named after.
    holders: &'s [Symbol],
    path: &'s str,
    text: &'s str,
    /// It is the template of the class that holds the symbol.
    is_own: bool,
}

/// One occurrence of a name on its line.
struct Occurrence<'t> {
    before: &'t str,
    word: &'t str,
    after: &'t str,
}

impl Resolver<'_> {
    /// The names that a template may use a symbol by: its own, and `a` for the getter `getA`.
    pub fn names_in_templates(&self, target: &Symbol) -> Vec<String> {
        let is_method = target.definition().kind == DefinitionKind::Method;
        let property = property_of(target.name(), &["get", "is", "has"])
            .filter(|_| is_method && target.conventions().names.templates_call_getters);
        let own = (target.name_from_file()).unwrap_or_else(|| target.name().to_owned());
        [own].into_iter().chain(property).collect()
    }

    /// The lines of a template that may use a symbol, judged by their text alone.
    pub fn uses_in_template(
        &self,
        target: &Symbol,
        path: &str,
        text: &str,
    ) -> Vec<(u32, Confidence)> {
        let names = self.names_in_templates(target);
        let mut holders = self.names_of_holder(target);
        holders.extend(target.definition().parent.map(|id| target.sibling(id)));
        let search = Search {
            target: &Target::new(self, target),
            holders: &holders,
            path,
            text,
            is_own: is_own_template(target, path),
        };
        let code = TemplateCode::new(text);
        let has_marks = target.semantics().names_are_calls();
        let (mut uses, mut start) = (Vec::new(), 0);
        for (number, line) in (1..).zip(text.split_inclusive('\n')) {
            let found = names.iter().flat_map(|name| occurrences(line, name));
            // In Ruby, `paid?` is another method than `paid`.
            let found = found.filter(|it| !(has_marks && it.after.starts_with(['?', '!'])));
            let in_code = found.take(MAX_OCCURRENCES).filter(|it| {
                match code.place(start + it.before.len()) {
                    Place::Code => true,
                    Place::Quoted => false,
                    Place::Markup => search.looks_like_code(it),
                }
            });
            let surest = in_code
                .filter_map(|it| self.judge_in_template(&search, &it))
                .max();
            uses.extend(surest.map(|confidence| (number, confidence)));
            start += line.len();
        }
        uses
    }

    fn judge_in_template(&self, search: &Search<'_>, it: &Occurrence<'_>) -> Option<Confidence> {
        let (target, symbol) = (search.target, &search.target.symbol);
        let is_property = symbol.name() != it.word && target.is_member();
        let Some(receiver) = it.receiver() else {
            return (!is_property).then(|| self.judge_bare_name(search, it));
        };
        if !target.is_member() {
            return Some(inferred_if(target.is_setting_of(receiver)));
        }
        let is_typed = search.holders.iter().any(|holder| {
            is_named_after(receiver, holder)
                || !receiver.is_empty()
                    && contains_word(search.text, &format!("{} {receiver}", holder.name()))
        });
        Some(
            if is_typed || search.is_own && matches!(receiver, "this" | "self" | "Model") {
                Confidence::Inferred
            } else if is_property && split_words(it.word).count() < 2 {
                Confidence::NameOnly
            } else {
                let by_receiver = self.match_receiver_name(receiver, target);
                by_receiver.unwrap_or_else(|| self.by_name_alone(target))
            },
        )
    }

    fn judge_bare_name(&self, search: &Search<'_>, it: &Occurrence<'_>) -> Confidence {
        let (target, symbol) = (search.target, &search.target.symbol);
        let (kind, before) = (symbol.definition().kind, it.before.trim_end());
        let is_filter = before.ends_with('|');
        let is_key = it.after.starts_with(':') && !it.after.starts_with("::") && !is_filter;
        // A tag, or the first word of a Go template's command.
        let starts_command = before.trim_end_matches('-').ends_with("{%")
            || it.after.starts_with(' ') && it.after.trim_start().starts_with(['.', '$', '"']);
        let is_called = it.after.starts_with('(') || is_filter || starts_command;
        if is_key {
            Confidence::NameOnly
        } else if search.is_own && target.is_member() {
            Confidence::Inferred
        } else if kind.is_type() {
            inferred_if(target.namesakes(self).is_empty())
        } else if symbol.semantics().names_are_calls()
            || kind == DefinitionKind::Constant
            || is_called && (is_filter || !target.is_member())
        {
            self.by_name_alone(target)
        } else {
            // It is more often a variable that the template was given.
            Confidence::NameOnly
        }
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

impl Search<'_> {
    /// Whether a name outside any mark is written as code would write it.
    fn looks_like_code(&self, it: &Occurrence<'_>) -> bool {
        let semantics = self.target.symbol.semantics();
        // A page's scripts and handlers call JavaScript's functions.
        let may_hold_code =
            UNMARKED.contains(&path::extension(self.path)) || semantics.imports.default_exports;
        let is_comment =
            (COMMENT_STARTS.iter()).any(|start| it.before.trim_start().starts_with(start));
        let is_in_statement = semantics.names_are_calls()
            && (it.before.contains("= ") || it.before.trim_start().starts_with("- "));
        // Razor's `@a`, and its attributes such as `@onclick="A"`.
        let is_marked = it.before.ends_with('@')
            || self.is_own && it.before.ends_with("=\"") && it.before.contains('@');
        may_hold_code
            && !is_comment
            && (it
                .receiver()
                .is_some_and(|name| !name.is_empty() || it.before.ends_with(")."))
                || it.after.starts_with('(')
                || is_in_statement
                || is_marked)
    }
}

impl<'t> Occurrence<'t> {
    /// The last word of what it is a member of, which is empty for Go's `.A`.
    fn receiver(&self) -> Option<&'t str> {
        let before = self
            .before
            .strip_suffix('.')
            .or(self.before.strip_suffix("->"))?;
        let before = before.trim_end_matches(['?', '!', '&']);
        Some(&before[before.trim_end_matches(is_word_character).len()..])
    }
}

fn occurrences<'t>(line: &'t str, word: &'t str) -> impl Iterator<Item = Occurrence<'t>> {
    let all = line.match_indices(word).map(move |(at, _)| Occurrence {
        before: &line[..at],
        word,
        after: &line[at + word.len()..],
    });
    let is_part = |character| is_word_character(character) || character == '-';
    all.filter(move |it| !it.before.ends_with(is_part) && !it.after.starts_with(is_part))
}

/// Whether a template lies beside a symbol's file under the same name, as `a.component.html` does
/// beside `a.component.ts` and `A.razor` beside `A.razor.cs`, or that file gives its relative path.
fn is_own_template(symbol: &Symbol, template: &str) -> bool {
    let (folder, name) = (path::parent(template), path::name(template));
    let rest = name.strip_prefix(path::stem(&symbol.path));
    folder == path::parent(&symbol.path)
        && (rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
            || symbol.facts.name_id(&format!("./{name}")).is_some())
}
