//! Where a variable is visible, and where a type test narrows it.

use std::iter::successors;

use context_core::internal::Language;
use context_core::internal::facts::{Block, ExpressionId};

use super::{Lowered, Lowerer};
use crate::languages::block_kinds;
use crate::tree::Node;

/// How a statement starts that leaves its block.
const EXITS: [&str; 5] = ["return", "raise", "throw", "continue", "break"];

impl Lowerer<'_> {
    pub fn block(&self, start: usize, end: usize) -> Block {
        Block {
            start: self.position(start),
            end: self.position(end),
        }
    }

    /// The block outside which a name that is declared at a node is not visible.
    pub fn block_around(&self, name: Node<'_>) -> Option<Block> {
        let kinds = block_kinds(self.facts.language);
        if kinds.is_empty() {
            return None;
        }
        let is_script = self.facts.language.family() == Language::TypeScript;
        let is_var = |node: Node<'_>| {
            is_script
                && (node.is("variable_declaration")
                    || node.is("for_in_statement") && node.has("var"))
        };
        let around = successors(Some(name.parent()), |node| Some(node.parent()));
        let block = around
            .take_while(|node| node.exists() && !is_var(*node))
            .find(|node| kinds.contains(&node.kind()))?;
        Some(self.block(block.start(), block.end()))
    }

    /// Gives a local variable the type that `test` checks it for, wherever the test must have passed.
    pub fn narrow(&mut self, test: Node<'_>, variable: Node<'_>, to: ExpressionId) {
        if self.is_local_variable(variable) {
            for (start, end) in guarded_by(test) {
                self.narrow_between(variable, to, start, end);
            }
        }
    }

    /// A node whose field `left` is tested for the type in its field `right`.
    pub fn type_test(&mut self, node: Node<'_>) -> Lowered {
        self.visit(node.field("left"));
        let to = self.lower(node.field("right"))?;
        self.narrow(node, node.field("left"), to);
        None
    }

    pub fn is_local_variable(&mut self, node: Node<'_>) -> bool {
        matches!(node.kind(), "identifier" | "variable_name") && self.recent_binding(node).is_some()
    }

    pub fn narrow_between(
        &mut self,
        variable: Node<'_>,
        to: ExpressionId,
        start: usize,
        end: usize,
    ) {
        if start < end {
            let name = (self.name_of(variable), start);
            let id = self.bind_as(name, Some(to), None);
            self.facts[id].block = Some(self.block(start, end));
            self.narrowings.insert(id);
        }
    }
}

/// The offsets of the code that runs only if a test is true. The grammars name these nodes alike.
fn guarded_by(test: Node<'_>) -> Vec<(usize, usize)> {
    let (mut condition, mut is_negated, mut is_joined) = (test, false, false);
    loop {
        let parent = condition.parent();
        let joins = if is_negated {
            ["or", "||"]
        } else {
            ["and", "&&"]
        };
        let first_token = parent.tokens().next().map(Node::text);
        if matches!(first_token, Some("not" | "!")) && !is_joined {
            is_negated = !is_negated;
        } else if joins.contains(&parent.field("operator").text()) {
            is_joined = true;
        } else if !parent.is("parenthesized_expression") {
            break;
        }
        condition = parent;
    }
    let (statement, branch) = (condition.parent(), condition.next());
    let rest_of_block = statement.parent().end();
    let mut guarded = Vec::from_iter(is_joined.then_some((test.end(), condition.end())));
    let is_condition = condition.role() == "condition" && !statement.kind().starts_with("do_");
    if !is_negated && statement.is("assert_statement") {
        guarded.push((statement.end(), rest_of_block));
    } else if !is_negated && is_condition {
        guarded.push((branch.start(), branch.end()));
    } else if is_condition && statement.kind().starts_with("if_") && exits(branch) {
        guarded.push((branch.end(), rest_of_block));
    }
    guarded
}

/// Whether a statement, or the last of a block, leaves the block around it.
fn exits(branch: Node<'_>) -> bool {
    let is_block = matches!(
        branch.kind(),
        "block" | "statement_block" | "compound_statement"
    );
    let last = if is_block { branch.last() } else { branch };
    let mut words = last
        .text()
        .split(|character: char| !character.is_alphanumeric() && character != '_');
    words.next().is_some_and(|word| EXITS.contains(&word))
}
