//! What every language shares: the tables being filled, and the place in them.

mod bindings;
mod blocks;
mod calls;
mod definitions;
mod docs;
mod expressions;
mod finish;
mod imports;
mod signature;
mod type_text;

use std::hash::BuildHasher;

use context_core::internal::facts::{
    BindingId, DefinitionId, ExpressionId, FileFacts, NameId, Position, Scope, ScopeId,
};
use context_core::internal::{Interrupt, Language, composed, looks_generated};
use hashbrown::{DefaultHashBuilder, HashMap, HashSet, HashTable};

use crate::tree::{CUT, Node, Parser, Tree};

pub use docs::Doc;

/// What a node means as a value or type. A statement, or syntax with no model, gives `None`.
pub type Lowered = Option<ExpressionId>;

/// A language's table: it records the facts of one node and of everything below.
pub type Table = fn(&mut Lowerer<'_>, Node<'_>) -> Lowered;

/// What surrounds the node being lowered.
#[derive(Clone, Copy)]
pub struct Context {
    pub scope: ScopeId,
    /// The innermost definition.
    pub parent: Option<DefinitionId>,
    /// The innermost type.
    pub class: Option<DefinitionId>,
    /// Whether a variable declared here is local.
    pub in_function: bool,
    /// The parameter that stands for the instance, as Python's `self` does.
    pub receiver: Option<NameId>,
}

/// Fills the facts of one file.
pub struct Lowerer<'a> {
    pub facts: FileFacts,
    pub text: &'a str,
    pub interrupt: &'a Interrupt,
    pub context: Context,
    /// How many trees are being lowered, one within another.
    pub nested_trees: usize,
    table: Table,
    line_starts: Vec<u32>,
    name_ids: HashTable<NameId>,
    hasher: DefaultHashBuilder,
    /// The offset at which each definition starts, to put them in source order.
    definition_starts: Vec<usize>,
    assigned_fields: Vec<finish::AssignedField>,
    /// The bindings that only give a variable a narrower type.
    narrowings: HashSet<BindingId>,
    /// What surrounds each subtree that was nested too deeply to be lowered in place.
    postponed: HashMap<u32, Context>,
}

impl<'a> Lowerer<'a> {
    pub fn new(language: Language, text: &'a str, interrupt: &'a Interrupt) -> Self {
        let mut line_starts = vec![0];
        line_starts.extend(memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at as u32 + 1));
        let first_line = text.lines().next().unwrap_or_default().trim_end();
        let file = Scope {
            start_line: 1,
            end_line: line_starts.len() as u32,
            ..Scope::default()
        };
        Self {
            facts: FileFacts {
                is_generated: looks_generated(text),
                has_lone_returns: first_line.contains('\r'),
                scopes: vec![file],
                ..FileFacts::empty(language)
            },
            text,
            interrupt,
            context: Context {
                scope: ScopeId::FILE,
                parent: None,
                class: None,
                in_function: false,
                receiver: None,
            },
            nested_trees: 0,
            table: |_, _| None,
            line_starts,
            name_ids: HashTable::new(),
            hasher: DefaultHashBuilder::default(),
            definition_starts: Vec::new(),
            assigned_fields: Vec::new(),
            narrowings: HashSet::new(),
            postponed: HashMap::new(),
        }
    }

    /// Parses and lowers the whole text. Gives `None` if interrupted.
    pub fn file(&mut self, grammar: impl Into<tree_sitter::Language>, table: Table) -> Option<()> {
        self.file_as(self.text.as_bytes(), grammar, table)
    }

    /// As [`file`](Self::file), but the grammar sees `source`, which is as long as the text.
    pub fn file_as(
        &mut self,
        source: &[u8],
        grammar: impl Into<tree_sitter::Language>,
        table: Table,
    ) -> Option<()> {
        let grammar = grammar.into();
        let tree = Parser::new(&grammar, self.interrupt)?.parse_as(self.text, 0, source)?;
        self.note_errors(&tree);
        self.tree(&tree, table, Self::lower);
        Some(())
    }

    /// Drops every fact, and records that none of the file parsed.
    pub fn give_up(&mut self) {
        *self = Self::new(self.facts.language, self.text, self.interrupt);
        self.facts.has_errors = true;
        self.facts.unparsed_lines = vec![(1, self.position(self.text.trim_end().len()).line)];
    }

    /// Records where a tree of the file is broken.
    pub fn note_errors(&mut self, tree: &Tree<'_>) {
        if !tree.has_errors {
            return;
        }
        self.facts.has_errors = true;
        let nodes = [tree.root()].into_iter().chain(tree.root().descendants());
        for error in nodes.filter(|node| node.is("ERROR")) {
            let (first, last) = (self.position(error.start()).line, self.last_line(error));
            match self.facts.unparsed_lines.last_mut() {
                Some((_, end)) if first <= *end => *end = last.max(*end),
                _ => self.facts.unparsed_lines.push((first, last)),
            }
        }
    }

    /// Lowers a tree from its root by `start`, and then whatever that had to postpone.
    pub fn tree<R>(
        &mut self,
        tree: &Tree<'_>,
        table: Table,
        start: impl FnOnce(&mut Self, Node<'_>) -> R,
    ) -> R {
        self.table = table;
        self.nested_trees += 1;
        let context = self.context;
        let outer_postponed = std::mem::take(&mut self.postponed);
        let result = start(self, tree.root());
        for cut in tree.root().descendants().filter(|node| node.is(CUT)) {
            let reached = self.postponed.remove(&cut.index);
            self.context = reached.unwrap_or_else(|| self.context_at(cut));
            self.visit(cut.cut_off());
        }
        self.context = context;
        self.postponed = outer_postponed;
        self.nested_trees -= 1;
        result
    }

    /// A guess at what surrounds a node that lowering did not reach: the last scope on its line.
    fn context_at(&self, node: Node<'_>) -> Context {
        let line = self.position(node.start()).line;
        let holds = |scope: &Scope| (scope.start_line..=scope.end_line).contains(&line);
        let scope = ScopeId(self.facts.scopes.iter().rposition(holds).unwrap_or(0) as u32);
        let mut around = self.facts.scopes_from(scope);
        Context {
            scope,
            parent: around.find_map(|scope| self.facts[scope].definition),
            class: None,
            in_function: true,
            receiver: None,
        }
    }

    /// Records the facts of a node, and gives its value if it has one.
    pub fn lower(&mut self, node: Node<'_>) -> Lowered {
        match node.kind() {
            "" => None,
            CUT => {
                self.postponed.insert(node.index, self.context);
                None
            }
            _ => (self.table)(self, node),
        }
    }

    /// Records the facts of a node whose value is of no use.
    pub fn visit(&mut self, node: Node<'_>) {
        self.lower(node);
    }

    /// Records the facts of a node's children. It is the default of every table.
    pub fn visit_children(&mut self, node: Node<'_>) -> Lowered {
        node.children().for_each(|child| self.visit(child));
        None
    }

    /// Records the facts of all the children but those that fill the given fields.
    pub fn visit_except(&mut self, node: Node<'_>, fields: &[&str]) -> Lowered {
        node.children()
            .filter(|child| !fields.contains(&child.role()))
            .for_each(|child| self.visit(child));
        None
    }

    /// Lowers every child, and gives the value of the last.
    pub fn last_value(&mut self, node: Node<'_>) -> Lowered {
        node.children().fold(None, |_, child| self.lower(child))
    }

    /// Lowers each node, and keeps the values.
    pub fn lower_all<'n>(
        &mut self,
        nodes: impl IntoIterator<Item = Node<'n>>,
    ) -> Vec<ExpressionId> {
        let values = nodes.into_iter().filter_map(|node| self.lower(node));
        values.collect()
    }

    pub fn intern(&mut self, name: &str) -> NameId {
        let (names, hasher) = (&mut self.facts.names, &self.hasher);
        let entry = self.name_ids.entry(
            hasher.hash_one(name),
            |id| *names[id.0 as usize] == *name,
            |id| hasher.hash_one(&*names[id.0 as usize]),
        );
        let entry = entry.or_insert_with(|| {
            names.push(name.into());
            NameId(names.len() as u32 - 1)
        });
        *entry.get()
    }

    /// The name that a node spells, without its sigil or quotes.
    pub fn name_of(&mut self, node: Node<'_>) -> NameId {
        let name = crate::languages::without_sigil(self.facts.language, node.text());
        self.intern(&composed(name.trim_matches(['"', '\'', '`'])))
    }

    pub fn position(&self, offset: usize) -> Position {
        let offset = offset as u32;
        let line = self.line_starts.partition_point(|start| *start <= offset);
        Position {
            line: line as u32,
            column: offset - self.line_starts[line - 1],
        }
    }

    /// The line on which a node ends, not counting white space.
    pub fn last_line(&self, node: Node<'_>) -> u32 {
        let length = node.text().trim_end().len();
        self.position(node.start() + length.saturating_sub(1)).line
    }

    /// The text of the line on which a node starts.
    pub fn line_of(&self, node: Node<'_>) -> &'a str {
        let line = self.position(node.start()).line as usize;
        let end = self.line_starts.get(line);
        let end = end.map_or(self.text.len(), |end| *end as usize);
        self.text[self.line_starts[line - 1] as usize..end].trim_end()
    }
}
