//! Where one codebase meets another: what it takes from outside, and what its modules offer.

use std::sync::Arc;

use context_core::internal::facts::DefinitionKind;
use context_core::internal::{Language, Symbol};

use super::Resolver;
use super::inspect::{Type, as_type};
use super::value::{Value, Values};
use crate::languages::HasLanguage;

/// What a path of names leads to in a module.
#[derive(Debug, Default)]
pub struct Offer {
    /// The definitions of the last name that was found.
    pub symbols: Vec<Symbol>,
    /// How many of the names lead to those.
    pub depth: usize,
    /// Where the path leaves the codebase, by a re-export or a supertype, with how many of the
    /// names lead there.
    pub exits: Vec<(Type, usize)>,
}

impl Resolver<'_> {
    /// What the import at an index of a file binds, if that is from outside.
    pub fn imported_from_outside(&self, path: &Arc<str>, index: usize) -> Option<Type> {
        let values = self.import_value(&self.file(path)?, index);
        values.values().filter_map(as_type).find(is_external)
    }

    /// Follows names from a module, which is a file or the folder of a package.
    pub fn offered(&self, family: Language, module: &str, names: &[String]) -> Offer {
        let start = self.file(&module.into()).map(Value::Module);
        let mut values =
            Values::from(start.unwrap_or_else(|| Value::Package(family, module.into())));
        let mut offer = Offer::default();
        for (depth, name) in names.iter().enumerate() {
            let members = values.then(|owner| self.offered_by(owner, name));
            if members.is_empty() {
                let exits = self
                    .load(&values)
                    .then(|owner| self.external_supertypes(owner));
                offer
                    .exits
                    .extend(exits.values().filter_map(as_type).map(|exit| (exit, depth)));
                break;
            }
            let exits = members.values().filter_map(as_type).filter(is_external);
            offer.exits.extend(exits.map(|exit| (exit, depth + 1)));
            values = members
                .filtered(|member| !matches!(member, Value::External(_) | Value::Namespace(..)));
            let symbols = Vec::from_iter(values.symbols().map(|(symbol, _)| symbol));
            if !symbols.is_empty() {
                (offer.symbols, offer.depth) = (symbols, depth + 1);
            }
        }
        offer
    }

    fn offered_by(&self, owner: &Value, name: &str) -> Values {
        let Value::Module(file) = owner else {
            return self.members_of(&owner.clone().into(), name);
        };
        let in_default = || match file.semantics().imports.default_exports {
            true => self.members_of(&self.export(file, "default"), name),
            false => Values::default(),
        };
        // Where a file is no module, or declares one, it offers what it defines.
        let defined = || {
            let is_free = |symbol: &Symbol| {
                let parent = symbol.definition().parent.map(|id| symbol.facts[id].kind);
                matches!(
                    parent,
                    None | Some(DefinitionKind::Namespace | DefinitionKind::Module)
                )
            };
            file.definitions_named(name).filter(is_free).collect()
        };
        self.export(file, name)
            .or_better(in_default)
            .or_better(defined)
    }

    fn external_supertypes(&self, owner: &Value) -> Values {
        let external = self.ancestors(owner).external.into_iter();
        external
            .map(|base| Values::from(Value::External(base)))
            .collect()
    }
}

fn is_external(found: &Type) -> bool {
    matches!(found, Type::External { .. })
}
