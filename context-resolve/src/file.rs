//! One file's facts, with the indexes that lookups need.

use std::cell::OnceCell;
use std::ops::Deref;
use std::rc::Rc;
use std::sync::Arc;

use crate::groups::Groups;
use crate::languages::HasLanguage;
use context_core::internal::facts::{
    Argument, BindingId, DefinitionId, DefinitionKind, ExpressionId, ExpressionKind, FileFacts,
    Import, NameId, ScopeId,
};
use context_core::internal::{Language, Symbol, path};

/// A shared handle to a parsed file.
#[derive(Clone)]
pub(super) struct File(Rc<Indexed>);

pub(super) struct Indexed {
    pub number: u32,
    pub path: Arc<str>,
    pub folder: Rc<str>,
    pub facts: Arc<FileFacts>,
    definitions: OnceCell<Groups<NameId, DefinitionId>>,
    in_scope: OnceCell<DefinitionsBy<ScopeId>>,
    in_parent: OnceCell<DefinitionsBy<Option<DefinitionId>>>,
    imports: OnceCell<Groups<Option<NameId>, usize>>,
    bindings: OnceCell<Groups<(ScopeId, NameId), BindingId>>,
    named: OnceCell<Groups<NameId, ExpressionId>>,
    maps: OnceCell<Groups<NameId, ExpressionId>>,
    parents: OnceCell<Parents>,
    types: OnceCell<Vec<bool>>,
}

type DefinitionsBy<Place> = Groups<(Place, NameId), DefinitionId>;

/// By the index of an expression, and of a scope.
struct Parents {
    of_expression: Vec<Option<ExpressionId>>,
    of_function: Vec<Option<ExpressionId>>,
}

impl Deref for File {
    type Target = Indexed;

    fn deref(&self) -> &Indexed {
        &self.0
    }
}

impl PartialEq for File {
    fn eq(&self, other: &Self) -> bool {
        self.number == other.number
    }
}

impl Eq for File {}

impl File {
    pub fn new(number: u32, path: Arc<str>, facts: Arc<FileFacts>) -> Self {
        Self(Rc::new(Indexed {
            number,
            folder: path::parent(&path).into(),
            path,
            facts,
            definitions: OnceCell::new(),
            in_scope: OnceCell::new(),
            in_parent: OnceCell::new(),
            imports: OnceCell::new(),
            bindings: OnceCell::new(),
            named: OnceCell::new(),
            maps: OnceCell::new(),
            parents: OnceCell::new(),
            types: OnceCell::new(),
        }))
    }

    pub fn family(&self) -> Language {
        self.facts.language.family()
    }

    pub fn symbol(&self, id: DefinitionId) -> Symbol {
        Symbol {
            path: self.path.clone(),
            facts: self.facts.clone(),
            id,
        }
    }

    pub fn name_id(&self, name: &str) -> Option<NameId> {
        self.facts.name_id(name)
    }

    /// The definitions with a name, at any depth.
    pub fn definitions_named(&self, name: &str) -> impl Iterator<Item = Symbol> {
        let by_name = self.definitions.get_or_init(|| {
            let all = self.facts.each_definition();
            Groups::new(all.map(|(id, definition)| (definition.name, id)))
        });
        let ids = self.name_id(name).map(|name| by_name.get(name));
        ids.into_iter().flatten().map(|id| self.symbol(*id))
    }

    /// The definitions with a name that stand directly in a scope.
    pub fn definitions_in(&self, scope: ScopeId, name: &str) -> impl Iterator<Item = Symbol> {
        let index = self.in_scope.get_or_init(|| {
            let all = self.facts.each_definition();
            Groups::new(all.map(|(id, own)| ((own.scope, own.name), id)))
        });
        let ids = (self.name_id(name)).map(|name| index.get((scope, name)));
        ids.into_iter().flatten().map(|id| self.symbol(*id))
    }

    /// The children of a definition that have a name.
    pub fn children_named(&self, parent: DefinitionId, name: &str) -> impl Iterator<Item = Symbol> {
        let index = self.in_parent.get_or_init(|| {
            let all = self.facts.each_definition();
            Groups::new(all.map(|(id, own)| ((own.parent, own.name), id)))
        });
        let ids = (self.name_id(name)).map(|name| index.get((Some(parent), name)));
        ids.into_iter().flatten().map(|id| self.symbol(*id))
    }

    /// The imports that bind a name, or that bind none, each with its index.
    pub fn imports_as(
        &self,
        local: Option<NameId>,
    ) -> impl DoubleEndedIterator<Item = (usize, &Import)> {
        let index = self.imports.get_or_init(|| {
            let all = self.facts.imports.iter().enumerate();
            Groups::new(all.map(|(index, import)| (import.local, index)))
        });
        let indexes = index.get(local).iter();
        indexes.map(|index| (*index, &self.facts.imports[*index]))
    }

    /// The bindings of a variable in one scope, in source order.
    pub fn bindings_named(&self, scope: ScopeId, name: NameId) -> &[BindingId] {
        let by_name = self.bindings.get_or_init(|| {
            let all = (0..).map(BindingId).zip(&self.facts.bindings);
            let keyed = all.map(|(id, binding)| ((binding.scope, binding.name), id));
            Groups::ordered_by(keyed, |id| (self.facts[id].position, id))
        });
        by_name.get((scope, name))
    }

    /// The names, variables and member accesses that end in a name, in source order.
    pub fn expressions_named(&self, name: NameId) -> &[ExpressionId] {
        let by_name = self.named.get_or_init(|| {
            let all = self.facts.each_expression();
            let keyed = all.filter_map(|(id, _)| Some((self.own_name(id)?, id)));
            Groups::ordered_by(keyed, |id| (self.facts[id].position, id))
        });
        by_name.get(name)
    }

    /// The object literals that have a key, in the order of their table.
    pub fn maps_with_key(&self, key: &str) -> &[ExpressionId] {
        let by_key = self.maps.get_or_init(|| {
            let mut keyed = Vec::new();
            for (id, expression) in self.facts.each_expression() {
                let ExpressionKind::Map(entries) = &expression.kind else {
                    continue;
                };
                for (key, _) in entries {
                    if let ExpressionKind::Literal(name) = self.facts[*key].kind {
                        keyed.push((name, id));
                    }
                }
            }
            Groups::new(keyed.into_iter())
        });
        self.name_id(key).map_or(&[], |key| by_key.get(key))
    }

    pub fn own_name(&self, id: ExpressionId) -> Option<NameId> {
        match self.facts[id].kind {
            ExpressionKind::Name(name)
            | ExpressionKind::Variable(name)
            | ExpressionKind::Member { name, .. } => Some(name),
            _ => None,
        }
    }

    pub fn literal(&self, id: ExpressionId) -> Option<&str> {
        match self.facts[id].kind {
            ExpressionKind::Literal(text) => Some(&self.facts[text]),
            _ => None,
        }
    }

    /// The call, member access, type application, object or assignment that directly holds an expression.
    pub fn parent(&self, id: ExpressionId) -> Option<ExpressionId> {
        self.parents().of_expression[id.0 as usize]
    }

    /// The expression of a function literal.
    pub fn function_literal(&self, scope: ScopeId) -> Option<ExpressionId> {
        self.parents().of_function[scope.0 as usize]
    }

    /// The arguments, if an expression is what a call or `new` invokes.
    pub fn arguments_of(&self, callee: ExpressionId) -> Option<&[Argument]> {
        let mut parent = self.parent(callee)?;
        let mut callee = callee;
        if matches!(self.facts[parent].kind, ExpressionKind::Generic { base, .. } if base == callee)
        {
            (callee, parent) = (parent, self.parent(parent)?);
        }
        let (invoked, arguments) = self.as_call(parent)?;
        (invoked == callee).then_some(arguments)
    }

    pub fn as_call(&self, id: ExpressionId) -> Option<(ExpressionId, &[Argument])> {
        match &self.facts[id].kind {
            ExpressionKind::Call { callee, arguments }
            | ExpressionKind::New {
                class: callee,
                arguments,
            } => Some((*callee, arguments)),
            _ => None,
        }
    }

    /// An expression without its type arguments, and those.
    pub fn split_generic(&self, id: ExpressionId) -> (ExpressionId, &[ExpressionId]) {
        match &self.facts[id].kind {
            ExpressionKind::Generic { base, arguments } => (*base, arguments),
            _ => (id, &[]),
        }
    }

    /// The value assigned, if an expression is the target of an assignment.
    pub fn assigned_to(&self, id: ExpressionId) -> Option<ExpressionId> {
        match self.facts[self.parent(id)?].kind {
            ExpressionKind::Assign { target, value } if target == id => Some(value),
            _ => None,
        }
    }

    /// Whether an expression stands where a type does.
    pub fn is_type(&self, id: ExpressionId) -> bool {
        self.types.get_or_init(|| type_positions(&self.facts))[id.0 as usize]
    }

    /// The dotted name of the namespaces around a scope.
    pub fn namespace(&self, scope: ScopeId) -> String {
        let holders = (self.facts.scopes_from(scope)).filter_map(|id| self.facts[id].definition);
        let mut names: Vec<&str> = holders
            .map(|id| &self.facts[id])
            .filter(|definition| definition.kind == DefinitionKind::Namespace)
            .map(|definition| &self.facts[definition.name])
            .collect();
        names.reverse();
        names.join(".")
    }

    fn parents(&self) -> &Parents {
        self.parents.get_or_init(|| {
            let mut parents = Parents {
                of_expression: vec![None; self.facts.expressions.len()],
                of_function: vec![None; self.facts.scopes.len()],
            };
            for (id, expression) in self.facts.each_expression() {
                let mut adopt = |child: ExpressionId| {
                    parents.of_expression[child.0 as usize].get_or_insert(id);
                };
                if let Some((callee, arguments)) = self.as_call(id) {
                    adopt(callee);
                    arguments.iter().for_each(|argument| adopt(argument.value));
                }
                match expression.kind {
                    ExpressionKind::Member { object: child, .. }
                    | ExpressionKind::Generic { base: child, .. }
                    | ExpressionKind::Assign { target: child, .. } => adopt(child),
                    ExpressionKind::Map(ref entries) => {
                        entries.iter().for_each(|(_, value)| adopt(*value));
                    }
                    ExpressionKind::Function(scope) => {
                        parents.of_function[scope.0 as usize] = Some(id)
                    }
                    _ => {}
                }
            }
            parents
        })
    }
}

fn type_positions(facts: &FileFacts) -> Vec<bool> {
    let mut is_type = vec![false; facts.expressions.len()];
    let of_bindings = facts.bindings.iter().filter_map(|own| own.declared_type);
    let of_definitions = (facts.definitions.iter()).flat_map(|own| {
        own.bases
            .iter()
            .copied()
            .chain(own.declared_type)
            .chain(own.owner)
    });
    for id in of_bindings.chain(of_definitions) {
        is_type[id.0 as usize] = true;
    }
    // Operands come before what has them, so one pass backwards reaches every depth.
    for (index, expression) in facts.expressions.iter().enumerate().rev() {
        let is_inside_type = is_type[index];
        let mut mark = |id: &ExpressionId| is_type[id.0 as usize] = true;
        match &expression.kind {
            ExpressionKind::Cast { to, .. } => mark(to),
            ExpressionKind::New { class, .. }
                if !facts.language.semantics().types.new_takes_value =>
            {
                mark(class)
            }
            ExpressionKind::Generic { base, arguments } => {
                arguments
                    .iter()
                    .chain(is_inside_type.then_some(base))
                    .for_each(mark);
            }
            ExpressionKind::Either(parts) | ExpressionKind::List(parts) if is_inside_type => {
                parts.iter().for_each(mark);
            }
            _ => {}
        }
    }
    is_type
}
