//! A project's own annotations that stand for a framework's: by deriving from one, or by carrying it.

use std::rc::Rc;

use context_core::internal::facts::{DefinitionKind, ExpressionKind};
use context_core::internal::{Language, Symbol};

use super::Links;
use super::code::{Body, ExprRef, ParsedFile};
use super::rules::{Patterns, Rule};
use super::sites::Site;

/// C# leaves this out where an attribute is used.
const SUFFIX: &str = "Attribute";
/// How many of a project's annotations may wrap each other.
const MAX_LAYERS: usize = 3;

#[derive(Clone)]
pub(super) struct OwnAnnotation {
    /// As it is written where it is used.
    pub name: String,
    /// The name of the framework's annotation.
    wraps: String,
    /// The operands that it passes on, and the definition that holds them.
    passed: Option<(Symbol, ExprRef)>,
}

fn plain(name: &str) -> &str {
    name.strip_suffix(SUFFIX).unwrap_or(name)
}

impl Links<'_, '_> {
    /// The annotations of a definition that have one of the names or wrap one that has. A class
    /// with none has those of its nearest ancestor.
    pub(super) fn annotations_named(&self, symbol: &Symbol, names: &Patterns) -> Vec<ExprRef> {
        let wrappers = self.wrappers_of_annotations(symbol.facts.language.family(), names);
        let own = |symbol: &Symbol| {
            let is_meant =
                |name: &str| names.matches(name) || wrappers.iter().any(|it| it.name == name);
            Vec::from_iter(annotations(symbol).filter(|each| each.name().is_some_and(is_meant)))
        };
        let found = own(symbol);
        if !found.is_empty() || !symbol.definition().kind.is_type() {
            return found;
        }
        let mut inherited = self
            .own_ancestors(symbol)
            .into_iter()
            .map(|each| own(&each));
        inherited
            .find(|found| !found.is_empty())
            .unwrap_or_default()
    }

    /// Adds the sites at which a rule's annotation stands by way of one of the project's.
    pub(super) fn add_wrapped_annotations(
        &self,
        rule: &Rc<Rule>,
        symbols: &[Symbol],
        sites: &mut Vec<Site>,
    ) {
        let Some(family) = symbols.first().map(|first| first.facts.language.family()) else {
            return;
        };
        for wrapper in self.wrappers_of_annotations(family, &rule.annotation) {
            for symbol in symbols {
                for used in annotations(symbol).filter(|each| each.name() == Some(&wrapper.name)) {
                    let mut site = Site::of_definition(rule, symbol, Some(used.clone()));
                    site.wrapped_name = Some(wrapper.wraps.clone());
                    if let Some((holder, passed)) = wrapper.passed.clone()
                        && used.arguments().is_empty()
                    {
                        site.expr = Some(passed);
                        site.wrappers.push((holder, used));
                    }
                    sites.push(site);
                }
            }
        }
    }

    pub(super) fn wrappers_of_annotations(
        &self,
        family: Language,
        names: &Patterns,
    ) -> Vec<OwnAnnotation> {
        if names.is_empty() || !matches!(family, Language::CSharp | Language::Java | Language::Php)
        {
            return Vec::new();
        }
        let all = self
            .own_annotations
            .get_or(family, || self.find_own_annotations(family).into());
        Vec::from_iter(
            all.iter()
                .filter(|each| names.matches(&each.wraps))
                .cloned(),
        )
    }

    fn find_own_annotations(&self, family: Language) -> Vec<OwnAnnotation> {
        let rules = self.rules.of(family).iter();
        let known = rules.flat_map(|rule| &rule.annotation.0);
        let mut wrapped = Vec::from_iter(known.map(|name| OwnAnnotation {
            name: name.clone(),
            wraps: name.clone(),
            passed: None,
        }));
        let types = self.annotation_types(family);
        let mut found = Vec::new();
        for _ in 0..MAX_LAYERS {
            wrapped = types
                .iter()
                .filter_map(|each| wrapping(each, &wrapped))
                .collect();
            found.extend(wrapped.clone());
        }
        found
    }

    /// The types that may be annotations. Their files say so, by a suffix or by a marker.
    fn annotation_types(&self, family: Language) -> Vec<Symbol> {
        let snapshot = self.codebase.snapshot();
        let is_own = |path: &str| Language::of(path).map(Language::family) == Some(family);
        let mut files = Vec::new();
        if family == Language::Java {
            files.extend(
                self.codebase
                    .mentions(&["Retention"])
                    .into_iter()
                    .map(|each| each.path),
            );
        } else {
            let named = snapshot.files().filter(|file| file.path.contains(SUFFIX));
            files.extend(named.map(|file| file.path.clone()));
        }
        files.retain(|path| is_own(path));
        let types = |code: ParsedFile| {
            let own = code
                .facts
                .each_definition()
                .filter(|(_, each)| each.kind.is_type());
            Vec::from_iter(own.map(|(id, _)| code.symbol(id)))
        };
        self.load(&files).into_iter().flat_map(types).collect()
    }
}

fn annotations(symbol: &Symbol) -> impl Iterator<Item = ExprRef> {
    let code = ParsedFile::of(symbol);
    symbol
        .definition()
        .annotations
        .iter()
        .map(move |id| code.expr(*id))
}

/// What a type is as an annotation, if it carries or derives from one of the wrapped ones.
fn wrapping(class: &Symbol, wrapped: &[OwnAnnotation]) -> Option<OwnAnnotation> {
    let named = |expr: &ExprRef| {
        let name = plain(expr.name()?);
        wrapped.iter().find(|each| each.name == name)
    };
    let code = ParsedFile::of(class);
    let mut bases = class.definition().bases.iter().map(|id| code.expr(*id));
    let (inner, passed) = match bases.find_map(|base| named(&base)) {
        Some(inner) => (inner, base_call(class)),
        None if class.facts.language.family() == Language::Java => annotations(class)
            .find_map(|each| Some((named(&each)?, Some((class.clone(), each)))))?,
        None => return None,
    };
    // Only the operands that go straight to the framework are in the order that its rules expect.
    let passed = passed.filter(|_| inner.name == inner.wraps);
    Some(OwnAnnotation {
        name: plain(class.name()).to_owned(),
        wraps: inner.wraps.clone(),
        passed: passed.or_else(|| inner.passed.clone()),
    })
}

/// The call by which a class's first constructor runs that of its base.
fn base_call(class: &Symbol) -> Option<(Symbol, ExprRef)> {
    let mut members = class.facts.each_definition();
    let (id, _) = members.find(|(_, each)| {
        each.parent == Some(class.id) && each.kind == DefinitionKind::Constructor
    })?;
    let constructor = class.sibling(id);
    let is_on_base = |call: &ExprRef| {
        let target = call.receiver().unwrap_or_else(|| call.callee());
        call.is_call() && *target.kind() == ExpressionKind::Super
    };
    let call = Body::of(&constructor).exprs().find(is_on_base)?;
    Some((constructor, call))
}
