//! What can be settled only once the whole file is known.

use context_core::internal::Language;
use context_core::internal::facts::{Definition, DefinitionId, DefinitionKind, FileFacts};
use hashbrown::HashMap;

use super::signature::signature;
use super::{Lowered, Lowerer};
use crate::tree::Node;

/// Every look-up of a name climbs its scopes, so a file nested deeper than this is not resolved.
const MAX_SCOPE_DEPTH: u32 = 256;

/// An assignment such as `self.a = b`, which declares the field unless something else does.
pub struct AssignedField {
    definition: Definition,
    start: usize,
    in_constructor: bool,
}

impl Lowerer<'_> {
    /// Notes an assignment to a field of the current instance.
    pub fn assigned_field(
        &mut self,
        node: Node<'_>,
        name: Node<'_>,
        declared_type: Lowered,
        value: Lowered,
    ) {
        let in_constructor = self.scope_kind() == Some(DefinitionKind::Constructor);
        let name_id = self.name_of(name);
        self.in_class_body(|lowerer| {
            let definition = Definition {
                end_line: lowerer.last_line(node),
                signature: signature(node, node.absent(), DefinitionKind::Field),
                declared_type,
                value,
                ..lowerer.bare_definition(name_id, name.start(), DefinitionKind::Field)
            };
            lowerer.assigned_fields.push(AssignedField {
                definition,
                start: node.start(),
                in_constructor,
            });
        });
    }

    pub fn finish(mut self) -> FileFacts {
        if self.deepest_scope() > MAX_SCOPE_DEPTH {
            self.give_up();
        }
        self.declare_assigned_fields();
        self.sort_definitions();
        self.facts.names.shrink_to_fit();
        self.facts.scopes.shrink_to_fit();
        self.facts.definitions.shrink_to_fit();
        self.facts.bindings.shrink_to_fit();
        self.facts.expressions.shrink_to_fit();
        self.facts
    }

    fn deepest_scope(&self) -> u32 {
        let mut depths: Vec<u32> = Vec::new();
        for scope in &self.facts.scopes {
            depths.push(
                scope
                    .parent
                    .map_or(0, |parent| depths[parent.0 as usize] + 1),
            );
        }
        depths.into_iter().max().unwrap_or(0)
    }

    /// The first assignment declares a field, and one in a constructor counts as first. A field
    /// that starts with no type or value takes those of a later assignment.
    fn declare_assigned_fields(&mut self) {
        let mut assigned = std::mem::take(&mut self.assigned_fields);
        if assigned.is_empty() {
            return;
        }
        assigned.sort_by_key(|field| !field.in_constructor);
        let mut members: HashMap<_, _> = self
            .facts
            .each_definition()
            .map(|(id, member)| ((member.scope, member.name), id))
            .collect();
        for AssignedField {
            definition, start, ..
        } in assigned
        {
            let key = (definition.scope, definition.name);
            let Some(id) = members.get(&key) else {
                // TypeScript declares its fields, so this one is inherited.
                let language = self.facts.language;
                if !matches!(language, Language::TypeScript | Language::Tsx)
                    && !language.is_component()
                {
                    members.insert(key, self.add_definition(definition, start));
                }
                continue;
            };
            let member = &mut self.facts[*id];
            if member.kind == DefinitionKind::Field && member.body.is_none() {
                member.declared_type = member.declared_type.or(definition.declared_type);
                member.value = member.value.or(definition.value);
            }
        }
    }

    fn sort_definitions(&mut self) {
        if self.definition_starts.is_sorted() {
            return;
        }
        let mut numbered: Vec<_> = self.facts.definitions.drain(..).enumerate().collect();
        numbered.sort_by_key(|(old, _)| self.definition_starts[*old]);
        let mut new_ids = vec![DefinitionId(0); numbered.len()];
        for (new, (old, _)) in (0..).zip(&numbered) {
            new_ids[*old] = DefinitionId(new);
        }
        let renumber = |id: DefinitionId| new_ids[id.0 as usize];
        for (_, mut definition) in numbered {
            definition.parent = definition.parent.map(renumber);
            self.facts.definitions.push(definition);
        }
        for scope in &mut self.facts.scopes {
            scope.definition = scope.definition.map(renumber);
        }
    }
}
