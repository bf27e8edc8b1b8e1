//! The symbol whose uses are sought, with what is known of it.

use std::cell::OnceCell;
use std::hash::Hash;

use context_core::internal::facts::{DefinitionKind, ExpressionId, ExpressionKind};
use context_core::internal::{Symbol, path, split_words};

use crate::conventions::has_annotation;
use crate::languages::{HasLanguage, Privacy};
use crate::library::{ACCESSOR_PREFIXES, with_first};
use crate::{Dependencies, File, Resolver, family};

pub(super) struct Target {
    pub symbol: Symbol,
    pub holder: Option<Symbol>,
    /// The members of interfaces that it fills in an object literal.
    pub filled: Vec<Symbol>,
    /// The names of the getters and setters that a compiler or a library generates for it.
    accessors: Vec<String>,
    /// The project's other definitions with its name, apart from those that it overrides or is
    /// overridden by.
    namesakes: OnceCell<(Vec<Symbol>, Dependencies)>,
}

impl Target {
    pub fn new(resolver: &Resolver<'_>, symbol: &Symbol) -> Self {
        // Its mentions are known by now, which spares a pass over the files of a C project.
        (resolver.searched.borrow_mut()).insert(symbol.name().to_owned());
        let holder = resolver.declaring_type(symbol);
        Self {
            symbol: symbol.clone(),
            accessors: (holder.as_ref()).map_or_else(Vec::new, |holder| {
                generated_accessors(resolver, symbol, holder)
            }),
            holder,
            filled: resolver.implemented_members(symbol),
            namesakes: OnceCell::new(),
        }
    }

    /// What sets it apart from any other target, for as long as the outlines of files stay the same.
    pub fn identity(&self) -> impl Hash {
        let symbols = [&self.symbol]
            .into_iter()
            .chain(&self.holder)
            .chain(&self.filled);
        Vec::from_iter(symbols.map(|symbol| (&symbol.path, symbol.id)))
    }

    /// The names that a use may spell.
    pub fn names(&self) -> Vec<String> {
        let mut names = self.other_words();
        names.push(self.symbol.name().to_owned());
        names
    }

    /// The words to search for beside the symbol's own name.
    pub fn other_words(&self) -> Vec<String> {
        let class = self.constructed().map(|class| class.name().to_owned());
        let component = self.symbol.name_from_file();
        let tag = (component.iter())
            .map(|name| Vec::from_iter(split_words(name)).join("-").to_lowercase());
        let tag = tag.filter(|tag| tag.contains('-'));
        (class.into_iter().chain(tag).chain(component.clone()))
            .chain(self.accessors.iter().cloned())
            .collect()
    }

    /// Whether it is a variable of the project's settings, which an object of this name offers.
    pub fn is_setting_of(&self, object: &str) -> bool {
        let (definition, words) = (
            self.symbol.definition(),
            &self.symbol.conventions().containers,
        );
        matches!(
            definition.kind,
            DefinitionKind::Constant | DefinitionKind::Variable
        ) && definition.parent.is_none()
            && words.settings_objects.has(object)
            && words.settings_paths.has(&self.symbol.path)
    }

    pub fn is_member(&self) -> bool {
        let kind = self.symbol.definition().kind;
        self.holder.is_some() || matches!(kind, DefinitionKind::Method | DefinitionKind::Field)
    }

    /// The type or object that holds it.
    pub fn container(&self) -> Option<Symbol> {
        let parent = self.symbol.definition().parent;
        (self.holder.clone()).or_else(|| parent.map(|id| self.symbol.sibling(id)))
    }

    pub fn namesakes(&self, resolver: &Resolver<'_>) -> &[Symbol] {
        let find = || {
            let symbol = &self.symbol;
            let mut paths = resolver.may_define(symbol.name(), Some(family(symbol)));
            paths.retain(|path| !resolver.codebase.is_bundle(path));
            let mut others = resolver.defined_in(&paths, symbol.name());
            others.retain(|other| self.is_namesake(resolver, other));
            others
        };
        let (namesakes, dependencies) = self.namesakes.get_or_init(|| resolver.recording(find));
        resolver.depend_on(dependencies);
        namesakes
    }

    fn is_namesake(&self, resolver: &Resolver<'_>, other: &Symbol) -> bool {
        let (own, theirs) = (self.symbol.definition(), other.definition());
        let is_overload = other.path == self.symbol.path && theirs.parent == own.parent;
        let is_data = theirs.kind == DefinitionKind::Variable && own.kind.is_callable();
        let is_related = || match (resolver.declaring_type(other), &self.holder) {
            (Some(a), Some(b)) => resolver
                .is_subtype(&a, b)
                .or_else(|| resolver.is_subtype(b, &a))
                .is_some(),
            _ => false,
        };
        !(is_overload
            || is_data
            || self.filled.contains(other)
            || resolver.is_same(other, &self.symbol)
            || is_related())
    }

    /// Whether visibility lets a file name the member through a receiver.
    pub fn is_visible_in(&self, file: &File) -> bool {
        let own = &self.symbol;
        let is_private =
            !own.definition().is_exported && own.definition().kind == DefinitionKind::Method;
        match file.semantics().members.privacy {
            _ if !is_private || self.holder.is_none() => true,
            Privacy::Folder => path::parent(&file.path) == path::parent(&own.path),
            Privacy::File => file.path == own.path,
            Privacy::Unchecked => true,
        }
    }

    /// The calls that reach a constructor with no name: `super(a)`, `new self`, `cls()`.
    pub fn unnamed_calls(&self, file: &File) -> Vec<ExpressionId> {
        match self.constructed() {
            None if file.semantics().calls.bare_super => {
                return bare_super_calls(file, self.symbol.name());
            }
            None => return Vec::new(),
            Some(_) => {}
        }
        let all = file.facts.each_expression();
        all.filter(|(_, own)| matches!(own.kind, ExpressionKind::This | ExpressionKind::Super))
            .map(|(id, _)| id)
            .filter(|id| file.arguments_of(*id).is_some())
            .collect()
    }

    pub fn constructed(&self) -> Option<&Symbol> {
        let is_constructor = self.symbol.definition().kind == DefinitionKind::Constructor;
        self.holder.as_ref().filter(|_| is_constructor)
    }
}

/// The accessors of a field that its class does not write out.
fn generated_accessors(resolver: &Resolver<'_>, field: &Symbol, holder: &Symbol) -> Vec<String> {
    let annotations = &field.conventions().models.accessor_annotations;
    let has_accessors = field.definition().kind == DefinitionKind::Field
        && (field.semantics().members.generates_accessors
            || has_annotation(field, annotations)
            || has_annotation(holder, annotations));
    let property = with_first(field.name(), char::to_ascii_uppercase);
    let prefixes = ACCESSOR_PREFIXES.iter().filter(|_| has_accessors);
    prefixes
        .map(|prefix| format!("{prefix}{property}"))
        .filter(|name| resolver.member_named(holder, name).is_empty())
        .collect()
}

/// Each `super` inside a method with a name.
fn bare_super_calls(file: &File, name: &str) -> Vec<ExpressionId> {
    let methods: Vec<Symbol> = file.definitions_named(name).collect();
    let all = file.facts.each_expression();
    all.filter(|(_, own)| own.kind == ExpressionKind::Super)
        .filter(|(_, own)| {
            methods
                .iter()
                .any(|method| method.definition().spans(own.position.line))
        })
        .map(|(id, _)| id)
        .collect()
}
