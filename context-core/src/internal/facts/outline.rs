//! A file's facts divided into function bodies and the rest, its outline, with a digest of each.
//!
//! The digests leave out line numbers and comments, and an edit inside a function changes the
//! digest of that body alone. So whatever rests on signatures outlives the edit.

use std::hash::{BuildHasher, Hash, Hasher};
use std::mem::discriminant;

use foldhash::HashSet;
use foldhash::quality::{FixedState, FoldHasher};

use super::{
    BindingId, ExpressionId, ExpressionKind, FileFacts, Imported, NameId, Position, ScopeId,
};
use crate::internal::Language;

/// The number of a function among those that stand in no other.
pub type BodyId = u32;

/// The body that each part of a file lies in. A function's signature lies outside its body.
#[derive(Clone, Debug)]
pub struct Bodies {
    /// The scope of each body.
    scopes: Vec<ScopeId>,
    of_scope: Vec<Option<BodyId>>,
    in_signature: Vec<bool>,
}

/// What tells whether a part of a file has changed.
#[derive(Clone, Debug)]
pub struct Digests {
    /// Of the imports, exports, definitions and signatures, and of the code outside functions.
    pub outline: u64,
    /// By [`BodyId`].
    pub bodies: Vec<u64>,
}

impl Bodies {
    fn of(facts: &FileFacts) -> Self {
        // In other languages a block outside any function mostly declares, as Ruby's do.
        let has_callbacks = facts.language.family() == Language::TypeScript;
        let (mut scopes, mut of_scope) = (Vec::new(), Vec::<Option<BodyId>>::new());
        for (id, scope) in (0..).map(ScopeId).zip(&facts.scopes) {
            let around = scope.parent.and_then(|parent| of_scope[parent.0 as usize]);
            let is_function = match scope.definition {
                Some(definition) => facts[definition].kind.is_callable(),
                None => has_callbacks && scope.parent.is_some(),
            };
            let is_new = is_function && around.is_none();
            of_scope.push(around.or(is_new.then_some(scopes.len() as BodyId)));
            scopes.extend(is_new.then_some(id));
        }
        let mut in_signature = vec![false; facts.expressions.len()];
        let mut pending = Vec::from_iter(scopes.iter().flat_map(|scope| signature(facts, *scope)));
        while let Some(id) = pending.pop() {
            if !std::mem::replace(&mut in_signature[id.0 as usize], true) {
                facts[id]
                    .kind
                    .for_each_operand(|operand| pending.push(operand));
            }
        }
        Self {
            scopes,
            of_scope,
            in_signature,
        }
    }

    /// The body that a scope is, or lies in.
    pub fn of_scope(&self, scope: ScopeId) -> Option<BodyId> {
        self.of_scope[scope.0 as usize]
    }

    /// The body that an expression lies in.
    pub fn of_expression(&self, facts: &FileFacts, id: ExpressionId) -> Option<BodyId> {
        self.of_scope(facts[id].scope)
            .filter(|_| !self.in_signature[id.0 as usize])
    }

    /// The body that a variable lies in.
    pub fn of_binding(&self, facts: &FileFacts, id: BindingId) -> Option<BodyId> {
        let body = self.of_scope(facts[id].scope)?;
        let function = &facts[self.scopes[body as usize]];
        let is_parameter =
            function.parameters.contains(&id) || function.type_parameters.contains(&id);
        (!is_parameter).then_some(body)
    }
}

/// The types and defaults in a function's header.
fn signature(facts: &FileFacts, function: ScopeId) -> impl Iterator<Item = ExpressionId> {
    let scope = &facts[function];
    let parameters = scope.parameters.iter().chain(&scope.type_parameters);
    let of_parameters = parameters.flat_map(|id| [facts[*id].declared_type, facts[*id].value]);
    let own = scope
        .definition
        .map(|id| [facts[id].declared_type, facts[id].owner]);
    of_parameters.chain(own.into_iter().flatten()).flatten()
}

impl FileFacts {
    /// Which parts lie in function bodies.
    pub fn bodies(&self) -> &Bodies {
        self.lookups.bodies.get_or_init(|| Bodies::of(self))
    }

    /// The digests of the outline and of each body.
    pub fn digests(&self) -> &Digests {
        self.lookups
            .digests
            .get_or_init(|| Digester::new(self).finish())
    }
}

fn hasher() -> FoldHasher<'static> {
    FixedState::default().build_hasher()
}

struct Digester<'f> {
    facts: &'f FileFacts,
    bodies: &'f Bodies,
    /// Of each expression with its operands.
    trees: Vec<u64>,
    outline: FoldHasher<'static>,
    of_bodies: Vec<FoldHasher<'static>>,
}

impl<'f> Digester<'f> {
    fn new(facts: &'f FileFacts) -> Self {
        let bodies = facts.bodies();
        let of_bodies = bodies.scopes.iter().map(|_| hasher()).collect();
        Self {
            facts,
            bodies,
            trees: Vec::new(),
            outline: hasher(),
            of_bodies,
        }
    }

    fn finish(mut self) -> Digests {
        self.add_expressions();
        self.add_variables();
        self.add_declarations();
        self.add_definitions_in_reach();
        Digests {
            outline: self.outline.finish(),
            bodies: self.of_bodies.iter().map(Hasher::finish).collect(),
        }
    }

    /// Within a body, a line counts from the function's first.
    fn add(&mut self, body: Option<BodyId>, position: Position, value: impl Hash) {
        match body {
            Some(body) => {
                let start = self.facts[self.bodies.scopes[body as usize]].start_line;
                let place = (position.line.wrapping_sub(start), position.column);
                (place, value).hash(&mut self.of_bodies[body as usize]);
            }
            None => (position.column, value).hash(&mut self.outline),
        }
    }

    fn tree(&self, id: ExpressionId) -> Option<u64> {
        self.trees.get(id.0 as usize).copied()
    }

    fn trees(&self, ids: impl IntoIterator<Item = ExpressionId>) -> Vec<Option<u64>> {
        ids.into_iter().map(|id| self.tree(id)).collect()
    }

    fn add_expressions(&mut self) {
        use ExpressionKind as Kind;
        let facts = self.facts;
        for (id, expression) in facts.each_expression() {
            let mut tree = hasher();
            discriminant(&expression.kind).hash(&mut tree);
            match &expression.kind {
                Kind::Name(name)
                | Kind::Variable(name)
                | Kind::Literal(name)
                | Kind::Member { name, .. } => facts[*name].hash(&mut tree),
                Kind::Call { arguments, .. } | Kind::New { arguments, .. } => {
                    for argument in arguments {
                        argument.name.map(|name| &facts[name]).hash(&mut tree);
                    }
                }
                Kind::Module(import) => import.hash(&mut tree),
                _ => {}
            }
            expression
                .kind
                .for_each_operand(|operand| self.tree(operand).hash(&mut tree));
            self.trees.push(tree.finish());
            self.add(
                self.bodies.of_expression(facts, id),
                expression.position,
                tree.finish(),
            );
        }
    }

    fn add_variables(&mut self) {
        let facts = self.facts;
        for (id, binding) in (0..).map(BindingId).zip(&facts.bindings) {
            let body = self.bodies.of_binding(facts, id);
            let trees = [binding.declared_type, binding.value].map(|own| self.tree(own?));
            self.add(body, binding.position, (&facts[binding.name], trees));
            if let Some(block) = binding.block {
                self.add(body, block.start, ());
                self.add(body, block.end, ());
            }
        }
        for (id, scope) in (0..).map(ScopeId).zip(&facts.scopes) {
            let start = Position {
                line: scope.start_line,
                column: 0,
            };
            let length = self
                .bodies
                .of_scope(id)
                .map(|_| scope.end_line.wrapping_sub(scope.start_line));
            let returns = self.trees(scope.returns.iter().copied());
            self.add(
                self.bodies.of_scope(id),
                start,
                (scope.parameters.len(), length, returns),
            );
        }
    }

    fn add_declarations(&mut self) {
        let facts = self.facts;
        let name = |id: NameId| &facts[id];
        (facts.language, facts.is_generated, self.of_bodies.len()).hash(&mut self.outline);
        for own in &facts.definitions {
            let flags = [
                own.is_exported,
                own.is_static,
                own.is_declaration,
                own.block.is_some(),
            ];
            let types = [own.declared_type, own.owner].map(|id| self.tree(id?));
            let marks = self.trees(own.bases.iter().chain(&own.annotations).copied());
            let parameters = own.body.map(|body| facts[body].parameters.len());
            (
                name(own.name),
                own.kind,
                own.parent,
                &own.signature,
                flags,
                types,
                marks,
                parameters,
            )
                .hash(&mut self.outline);
            let value = own
                .value
                .map(|id| (self.bodies.of_expression(facts, id), self.tree(id)));
            let (body, value) = value.unwrap_or_default();
            self.add(body, own.position, value);
        }
        for import in &facts.imports {
            let item = match import.imported {
                Imported::Name(item) => Some(name(item)),
                Imported::Module | Imported::Everything => None,
            };
            let form = (
                discriminant(&import.imported),
                import.is_exported,
                self.bodies.of_scope(import.scope),
            );
            (&import.module, item, import.local.map(name), form).hash(&mut self.outline);
        }
        for export in &facts.exports {
            (name(export.name), self.tree(export.value)).hash(&mut self.outline);
        }
    }

    /// An assignment to a definition, or an entry named after it, may give it a type from any body.
    fn add_definitions_in_reach(&mut self) {
        let facts = self.facts;
        let defined = HashSet::from_iter(facts.definitions.iter().map(|own| own.name));
        for (id, expression) in facts.each_expression() {
            let mut add = |target: ExpressionId| {
                let name = match facts[target].kind {
                    ExpressionKind::Variable(name) | ExpressionKind::Literal(name) => Some(name),
                    _ => facts.last_name_id(target),
                };
                if let Some(name) = name.filter(|name| defined.contains(name)) {
                    (&facts[name], self.bodies.of_expression(facts, id)).hash(&mut self.outline);
                }
            };
            match &expression.kind {
                ExpressionKind::Assign { target, .. } => add(*target),
                ExpressionKind::Map(entries) => entries.iter().for_each(|(key, _)| add(*key)),
                _ => {}
            }
        }
    }
}
