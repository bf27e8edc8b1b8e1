//! Recording parameters and local variables.

use context_core::internal::facts::{Binding, BindingId, ExpressionKind, NameId};

use super::{Lowered, Lowerer};
use crate::tree::Node;

impl Lowerer<'_> {
    /// Declares or assigns a local variable.
    pub fn bind(&mut self, name: Node<'_>, declared_type: Lowered, value: Lowered) {
        self.bind_node(name, declared_type, value);
    }

    fn bind_node(
        &mut self,
        name: Node<'_>,
        declared_type: Lowered,
        value: Lowered,
    ) -> Option<BindingId> {
        let name_id = (!name.text().is_empty()).then(|| self.name_of(name))?;
        let id = self.bind_as((name_id, name.start()), declared_type, value);
        self.facts[id].block = self.block_around(name);
        Some(id)
    }

    pub fn bind_as(
        &mut self,
        (name, offset): (NameId, usize),
        declared_type: Lowered,
        value: Lowered,
    ) -> BindingId {
        self.facts.bindings.push(Binding {
            name,
            position: self.position(offset),
            scope: self.context.scope,
            block: None,
            declared_type,
            value,
        });
        BindingId(self.facts.bindings.len() as u32 - 1)
    }

    /// Assigns to a declared variable, which keeps its type. One of an outer scope is not bound
    /// anew, since that would hide its declaration.
    pub fn reassign(&mut self, target: Node<'_>, value: Lowered) {
        if !target.is("identifier") {
            return self.assign(target, value);
        }
        let earlier = self.recent_binding(target).map(|id| &self.facts[id]);
        let Some(earlier) = earlier.filter(|earlier| earlier.scope == self.context.scope) else {
            return self.assign(target, value);
        };
        let (name, block) = ((earlier.name, target.start()), earlier.block);
        let id = self.bind_as(name, earlier.declared_type, value);
        self.facts[id].block = block;
    }

    /// The last declaration of or assignment to a variable that a name can see, if it is near.
    pub fn recent_binding(&mut self, name: Node<'_>) -> Option<BindingId> {
        /// Looking further back would make a huge function cost quadratic time.
        const RECENT: usize = 256;
        let (position, name) = (self.position(name.start()), self.name_of(name));
        let ids = (0..self.facts.bindings.len() as u32).rev().map(BindingId);
        ids.take(RECENT).find(|id| {
            let binding = &self.facts[*id];
            binding.name == name
                && binding.block.is_none_or(|block| block.holds(position))
                && self
                    .facts
                    .scopes_from(self.context.scope)
                    .any(|scope| scope == binding.scope)
                && !self.narrowings.contains(id)
        })
    }

    /// A node with the fields `left`, `operator` and `right`. Only a plain `=` gives a new value.
    pub fn assignment(&mut self, node: Node<'_>) -> Lowered {
        if !matches!(node.field("operator").text(), "" | "=" | "??=") {
            return self.visit_children(node);
        }
        let value = self.lower(node.field("right"));
        self.reassign(node.field("left"), value);
        value
    }

    pub fn parameter(&mut self, name: Node<'_>, declared_type: Lowered, default: Lowered) {
        let binding = self.bind_node(name, declared_type, default);
        self.facts[self.context.scope].parameters.extend(binding);
    }

    /// A parameter that is a pattern or has no name. Gives the value to take apart.
    pub fn unnamed_parameter(
        &mut self,
        at: Node<'_>,
        declared_type: Lowered,
        default: Lowered,
    ) -> Lowered {
        let name = (self.intern(""), at.start());
        let binding = self.bind_as(name, declared_type, default);
        self.facts[self.context.scope].parameters.push(binding);
        Some(self.push(at, ExpressionKind::Parameter(binding)))
    }

    pub fn type_parameter(&mut self, name: Node<'_>, bound: Lowered) {
        let binding = self.bind_node(name, bound, None);
        let scope = &mut self.facts[self.context.scope];
        scope.type_parameters.extend(binding);
    }
}
