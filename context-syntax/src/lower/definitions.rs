//! Recording definitions and their scopes.

use context_core::internal::facts::{
    Definition, DefinitionId, DefinitionKind, ExpressionId, ExpressionKind, NameId, Scope, ScopeId,
};

use super::signature::signature;
use super::{Context, Lowered, Lowerer};
use crate::tree::Node;

impl Lowerer<'_> {
    /// Defines what `node` declares. Its header ends at its field `body`. Gives `None` if broken
    /// code lacks the name.
    pub fn define(
        &mut self,
        node: Node<'_>,
        name: Node<'_>,
        kind: DefinitionKind,
    ) -> Option<DefinitionId> {
        self.define_with_body(node, name, kind, node.field("body"))
    }

    /// As [`define`](Self::define), with a header that ends at `body`.
    pub fn define_with_body(
        &mut self,
        node: Node<'_>,
        name: Node<'_>,
        kind: DefinitionKind,
        body: Node<'_>,
    ) -> Option<DefinitionId> {
        let name_id = (!name.text().is_empty()).then(|| self.name_of(name))?;
        Some(self.define_as(node, (name_id, name.start()), kind, body))
    }

    /// Defines a name, given with its offset, that no single node spells.
    pub fn define_as(
        &mut self,
        node: Node<'_>,
        (name, offset): (NameId, usize),
        kind: DefinitionKind,
        body: Node<'_>,
    ) -> DefinitionId {
        let definition = Definition {
            start_line: self.position(node.start()).line,
            end_line: self.last_line(node),
            signature: signature(node, body, kind),
            ..self.bare_definition(name, offset, kind)
        };
        self.add_definition(definition, node.start())
    }

    /// Defines a class that has no name under the name `class`.
    pub fn define_anonymous_class(
        &mut self,
        node: Node<'_>,
        body: Node<'_>,
    ) -> Option<DefinitionId> {
        let name = (self.intern("class"), node.start());
        Some(self.define_as(node, name, DefinitionKind::Class, body))
    }

    /// A definition of one line, in the current context, that is not yet recorded.
    pub fn bare_definition(&self, name: NameId, offset: usize, kind: DefinitionKind) -> Definition {
        let position = self.position(offset);
        Definition {
            name,
            kind,
            position,
            start_line: position.line,
            end_line: position.line,
            signature: String::new(),
            parent: self.context.parent,
            owner: None,
            scope: self.context.scope,
            block: None,
            body: None,
            declared_type: None,
            value: None,
            bases: Vec::new(),
            annotations: Vec::new(),
            is_exported: !self.context.in_function,
            is_static: false,
            is_declaration: false,
        }
    }

    pub fn add_definition(&mut self, definition: Definition, start: usize) -> DefinitionId {
        let parent_start = definition
            .parent
            .map_or(0, |parent| self.definition_starts[parent.0 as usize]);
        self.definition_starts.push(start.max(parent_start));

        self.facts.definitions.push(definition);
        DefinitionId(self.facts.definitions.len() as u32 - 1)
    }

    /// The first definition made since there were `count` of them.
    pub fn defined_since(&self, count: usize) -> Option<DefinitionId> {
        (self.facts.definitions.len() > count).then_some(DefinitionId(count as u32))
    }

    /// Changes a definition, if there is one.
    pub fn edit(&mut self, id: Option<DefinitionId>, change: impl FnOnce(&mut Definition)) {
        if let Some(id) = id {
            change(&mut self.facts[id]);
        }
    }

    pub fn set_type(&mut self, id: Option<DefinitionId>, declared_type: Lowered) {
        self.edit(id, |definition| definition.declared_type = declared_type);
    }

    pub fn set_value(&mut self, id: Option<DefinitionId>, value: Lowered) {
        self.edit(id, |definition| definition.value = value);
    }

    pub fn set_exported(&mut self, id: Option<DefinitionId>, is_exported: bool) {
        self.edit(id, |definition| definition.is_exported = is_exported);
    }

    /// Attaches annotations, and extends the definition to the first of them.
    pub fn annotate(&mut self, id: Option<DefinitionId>, annotations: Vec<ExpressionId>) {
        let lines = annotations.iter().map(|id| self.facts[*id].position.line);
        let first_line = lines.min().unwrap_or(u32::MAX);
        self.edit(id, |definition| {
            definition.start_line = definition.start_line.min(first_line);
            definition.annotations.extend(annotations);
        });
    }

    /// Adds bases from within a type's body. They see its type parameters, and else nothing of it.
    pub fn add_bases(
        &mut self,
        id: Option<DefinitionId>,
        bases: impl FnOnce(&mut Self) -> Vec<ExpressionId>,
    ) {
        let bases = self.outside(bases);
        self.edit(id, |definition| definition.bases.extend(bases));
    }

    /// Lowers something within a type's body that must not see the type's members. It stays in the
    /// body if it needs the type parameters there.
    pub fn outside<R>(&mut self, lower: impl FnOnce(&mut Self) -> R) -> R {
        let inner = self.context.scope;
        if self.facts[inner].type_parameters.is_empty() {
            self.context.scope = self.facts[inner].parent.unwrap_or(inner);
        }
        let result = lower(self);
        self.context.scope = inner;
        result
    }

    /// The kind of the definition whose body is the current scope.
    pub fn scope_kind(&self) -> Option<DefinitionKind> {
        let definition = self.facts[self.context.scope].definition;
        definition.map(|id| self.facts[id].kind)
    }

    /// Whether what is declared here is a member of a type.
    pub fn in_type(&self) -> bool {
        self.scope_kind()
            .is_some_and(|kind| kind.is_type() || kind == DefinitionKind::Extension)
    }

    /// Enters a new scope for good.
    pub fn open_scope(&mut self, lines: (u32, u32), definition: Option<DefinitionId>) -> ScopeId {
        let scope = ScopeId(self.facts.scopes.len() as u32);
        self.facts.scopes.push(Scope {
            parent: Some(self.context.scope),
            definition,
            start_line: lines.0,
            end_line: lines.1,
            ..Scope::default()
        });
        self.edit(definition, |definition| definition.body = Some(scope));
        self.context.scope = scope;
        self.context.parent = definition.or(self.context.parent);
        scope
    }

    fn within(
        &mut self,
        node: Node<'_>,
        definition: Option<DefinitionId>,
        context: Context,
        inside: impl FnOnce(&mut Self),
    ) -> ScopeId {
        let outer = std::mem::replace(&mut self.context, context);
        let lines = (self.position(node.start()).line, self.last_line(node));
        let scope = self.open_scope(lines, definition);
        inside(self);
        self.context = outer;
        scope
    }

    /// Lowers the parameters and body of a function. A function literal gets its value.
    pub fn function(
        &mut self,
        node: Node<'_>,
        definition: Option<DefinitionId>,
        inside: impl FnOnce(&mut Self),
    ) -> Lowered {
        let context = Context {
            in_function: true,
            ..self.context
        };
        let scope = self.within(node, definition, context, inside);
        definition
            .is_none()
            .then(|| self.push(node, ExpressionKind::Function(scope)))
    }

    /// Lowers the members of a type, module or object.
    pub fn members(
        &mut self,
        node: Node<'_>,
        definition: Option<DefinitionId>,
        inside: impl FnOnce(&mut Self),
    ) -> Lowered {
        let context = Context {
            in_function: false,
            class: definition,
            ..self.context
        };
        self.within(node, definition, context, inside);
        None
    }

    /// Lowers something that belongs to a definition but has no scope, such as its value.
    pub fn under<R>(&mut self, id: Option<DefinitionId>, inside: impl FnOnce(&mut Self) -> R) -> R {
        let outer = self.context.parent;
        self.context.parent = id.or(outer);
        let result = inside(self);
        self.context.parent = outer;
        result
    }

    /// Lowers something as if it stood directly in the body of the innermost type.
    pub fn in_class_body<R>(&mut self, inside: impl FnOnce(&mut Self) -> R) -> Option<R> {
        let class = self.context.class?;
        let context = Context {
            scope: self.facts[class].body?,
            parent: Some(class),
            in_function: false,
            ..self.context
        };
        let outer = std::mem::replace(&mut self.context, context);
        let result = inside(self);
        self.context = outer;
        Some(result)
    }

    /// A namespace or package. With no `body` it holds the rest of the file.
    pub fn namespace(&mut self, node: Node<'_>, name: Node<'_>, body: Node<'_>) -> Lowered {
        if name.text().is_empty() {
            return self.visit_children(body);
        }
        if !body.exists() {
            self.close_open_namespace(node);
        }
        let dotted = name.text().replace("::", ".").replace('\\', ".");
        let name = (self.intern(&dotted), name.start());
        let id = self.define_as(node, name, DefinitionKind::Namespace, body);
        if body.exists() {
            return self.members(node, Some(id), |lowerer| {
                lowerer.context.class = None;
                lowerer.visit_children(body);
            });
        }
        let end_line = self.facts[ScopeId::FILE].end_line;
        self.facts[id].end_line = end_line;
        self.open_scope((self.facts[id].start_line, end_line), Some(id));
        None
    }

    fn close_open_namespace(&mut self, next: Node<'_>) {
        if self.scope_kind() != Some(DefinitionKind::Namespace) {
            return;
        }
        let scope = self.context.scope;
        let next_line = self.position(next.start()).line;
        let end_line = (next_line - 1).max(self.facts[scope].start_line);
        self.facts[scope].end_line = end_line;
        self.edit(self.context.parent, |open| open.end_line = end_line);
        self.context.scope = ScopeId::FILE;
        self.context.parent = None;
    }
}
