//! Handles to pieces of code: a file, an expression with its call context, and a body that runs.

use std::rc::Rc;
use std::sync::Arc;

use context_core::internal::facts::{
    Argument, BindingId, DefinitionId, ExpressionId, ExpressionKind, FileFacts, NameId, ScopeId,
};
use context_core::internal::{Language, Role, Symbol};

/// A parsed file.
#[derive(Clone)]
pub(super) struct ParsedFile {
    pub path: Arc<str>,
    pub facts: Arc<FileFacts>,
}

impl ParsedFile {
    pub fn of(symbol: &Symbol) -> Self {
        Self {
            path: symbol.path.clone(),
            facts: symbol.facts.clone(),
        }
    }

    /// A template or a file of data, which has endpoints though no parser reads it.
    pub fn unparsed(path: &Arc<str>) -> Self {
        let language = Language::of(path).unwrap_or(Language::TypeScript);
        Self {
            path: path.clone(),
            facts: Arc::new(FileFacts::empty(language)),
        }
    }

    pub fn family(&self) -> Language {
        self.facts.language.family()
    }

    pub fn is_test(&self) -> bool {
        Role::of(&self.path) == Role::Test
    }

    pub fn is_generated(&self) -> bool {
        self.facts.is_generated || Role::of(&self.path) >= Role::Generated
    }

    /// Bodies are told apart by their lines, so in minified code every one would be the whole file.
    pub fn is_minified(&self) -> bool {
        const MAX_EXPRESSIONS_A_LINE: usize = 100;
        let lines = self.facts[ScopeId::FILE].end_line as usize;
        self.facts.expressions.len() > MAX_EXPRESSIONS_A_LINE * lines
    }

    pub fn symbol(&self, id: DefinitionId) -> Symbol {
        Symbol {
            path: self.path.clone(),
            facts: self.facts.clone(),
            id,
        }
    }

    pub fn expr(&self, id: ExpressionId) -> ExprRef {
        ExprRef {
            code: self.clone(),
            id,
            frame: None,
        }
    }

    pub fn anchor(&self, kind: AnchorKind) -> Anchor {
        (self.path.clone(), kind)
    }
}

/// Something in a file that has an identity: a router, a bus, or whatever routes can be mounted on.
pub(super) type Anchor = (Arc<str>, AnchorKind);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum AnchorKind {
    /// The path is the folder of a program.
    Program,
    File,
    Scope(ScopeId),
    Definition(DefinitionId),
    Binding(BindingId),
    Expression(ExpressionId),
}

/// An expression, with the call that filled the parameters of its function, if that is known.
#[derive(Clone)]
pub(super) struct ExprRef {
    pub code: ParsedFile,
    pub id: ExpressionId,
    pub frame: Option<Rc<Frame>>,
}

pub(super) struct Frame {
    pub function: Symbol,
    /// `None` while the function is examined as a wrapper, whose callers will give the values.
    pub call: Option<ExprRef>,
}

impl ExprRef {
    /// Another expression in the same context.
    pub fn at(&self, id: ExpressionId) -> Self {
        Self { id, ..self.clone() }
    }

    pub fn called_as(self, function: Symbol, call: Option<ExprRef>) -> Self {
        let frame = Some(Rc::new(Frame { function, call }));
        Self { frame, ..self }
    }

    pub fn kind(&self) -> &ExpressionKind {
        &self.code.facts[self.id].kind
    }

    pub fn line(&self) -> u32 {
        self.code.facts[self.id].position.line
    }

    fn as_call(&self) -> Option<(ExpressionId, &[Argument])> {
        match self.kind() {
            ExpressionKind::Call { callee, arguments } => Some((*callee, arguments)),
            ExpressionKind::New { class, arguments } => Some((*class, arguments)),
            _ => None,
        }
    }

    pub fn is_call(&self) -> bool {
        is_call(self.kind())
    }

    /// What a call invokes, or else the expression itself.
    fn head(&self) -> ExpressionId {
        self.as_call().map_or(self.id, |(callee, _)| callee)
    }

    /// What a call invokes, without its type arguments.
    pub fn callee(&self) -> Self {
        match self.code.facts[self.head()].kind {
            ExpressionKind::Generic { base, .. } => self.at(base),
            _ => self.at(self.head()),
        }
    }

    /// The last name of a call, path or variable.
    pub fn name(&self) -> Option<&str> {
        let facts = &self.code.facts;
        name_of(facts, self.id).map(|name| &facts[name])
    }

    /// The `a` of `a.b` or `a.b()`.
    pub fn receiver(&self) -> Option<Self> {
        match self.callee().kind() {
            ExpressionKind::Member { object, .. } => Some(self.at(*object)),
            _ => None,
        }
    }

    pub fn arguments(&self) -> &[Argument] {
        self.as_call().map_or(&[], |(_, arguments)| arguments)
    }

    pub fn positional(&self) -> impl Iterator<Item = Self> {
        let unnamed = self.arguments().iter().filter(|each| each.name.is_none());
        unnamed.map(|each| self.at(each.value))
    }

    pub fn keyword(&self, name: &str) -> Option<Self> {
        let is_named =
            |each: &&Argument| each.name.is_some_and(|own| &self.code.facts[own] == name);
        let found = self.arguments().iter().find(is_named);
        found.map(|each| self.at(each.value))
    }

    pub fn type_argument(&self, index: usize) -> Option<Self> {
        match &self.code.facts[self.head()].kind {
            ExpressionKind::Generic { arguments, .. } => {
                arguments.get(index).map(|id| self.at(*id))
            }
            _ => None,
        }
    }

    pub fn literal(&self) -> Option<&str> {
        match self.kind() {
            ExpressionKind::Literal(text) => Some(&self.code.facts[*text]),
            _ => None,
        }
    }

    /// This call and those before it in a fluent chain, last first.
    pub fn chain_before(&self) -> impl Iterator<Item = Self> + use<> {
        std::iter::successors(Some(self.clone()), Self::receiver).take_while(Self::is_call)
    }

    /// The call that is made on the result of this one.
    pub fn next_in_chain(&self) -> Option<Self> {
        let later = || {
            let rest = &self.code.facts.expressions[self.id.0 as usize + 1..];
            (self.id.0 + 1..).map(ExpressionId).zip(rest)
        };
        // The member is recorded right after its object.
        let (member, _) = later().next().filter(
            |(_, next)| matches!(next.kind, ExpressionKind::Member { object, .. } if object == self.id),
        )?;
        let mut calls = later().map(|(id, _)| self.at(id)).filter(Self::is_call);
        calls.find(|call| call.callee().id == member)
    }

    /// The expression that has this one as an operand.
    pub fn parent(&self) -> Option<Self> {
        let later = self
            .code
            .facts
            .each_expression()
            .skip(self.id.0 as usize + 1);
        let mut parents = later.filter(|(_, each)| has_operand(&each.kind, self.id));
        // The fields that a struct literal sets are recorded as members of it too.
        let is_own_field = |kind: &ExpressionKind| matches!(kind, ExpressionKind::Member { name, .. } if self.arguments().iter().any(|it| it.name == Some(*name)));
        let (id, _) = parents.find(|(_, each)| !is_own_field(&each.kind))?;
        Some(self.at(id))
    }

    /// The values of all the arguments, named or not.
    pub fn argument_values(&self) -> impl Iterator<Item = Self> {
        self.arguments().iter().map(|each| self.at(each.value))
    }

    /// `b.c` for `a.b.c`. Calls along the way are passed over.
    pub fn dotted_members(&self) -> String {
        let parts = std::iter::successors(Some(self.clone()), Self::receiver);
        let members = parts.filter(|part| part.receiver().is_some() && !part.is_call());
        let mut names = Vec::from_iter(members.filter_map(|part| part.name().map(str::to_owned)));
        names.reverse();
        names.join(".")
    }

    /// The named function around the expression.
    pub fn function(&self) -> Option<Symbol> {
        let facts = &self.code.facts;
        let scopes = facts.scopes_from(facts[self.id].scope);
        let id = scopes.filter_map(|scope| facts[scope].definition).next()?;
        facts[id].kind.is_callable().then(|| self.code.symbol(id))
    }

    /// The type or module around the expression.
    pub fn class(&self) -> Option<Symbol> {
        let facts = &self.code.facts;
        let scopes = facts.scopes_from(facts[self.id].scope);
        let mut around = scopes.filter_map(|scope| facts[scope].definition);
        let id = around.find(|id| facts[*id].kind.is_type())?;
        Some(self.code.symbol(id))
    }
}

fn has_operand(kind: &ExpressionKind, id: ExpressionId) -> bool {
    let mut is_found = false;
    kind.for_each_operand(|operand| is_found |= operand == id);
    is_found
}

/// The last name of a call, path or variable.
pub(super) fn name_of(facts: &FileFacts, id: ExpressionId) -> Option<NameId> {
    let head = match facts[id].kind {
        ExpressionKind::Call { callee: head, .. } | ExpressionKind::New { class: head, .. } => head,
        _ => id,
    };
    match facts[head].kind {
        ExpressionKind::Variable(name) => Some(name),
        // An element of markup, such as `<form>`.
        ExpressionKind::Literal(name) if head != id => Some(name),
        _ => facts.last_name_id(head),
    }
}

pub(super) fn is_call(kind: &ExpressionKind) -> bool {
    matches!(
        kind,
        ExpressionKind::Call { .. } | ExpressionKind::New { .. }
    )
}

/// Lines of code that run together: a definition, a function literal or a whole file.
#[derive(Clone)]
pub(super) struct Body {
    pub code: ParsedFile,
    pub lines: (u32, u32),
    pub definition: Option<DefinitionId>,
}

impl Body {
    pub fn of(symbol: &Symbol) -> Self {
        let definition = symbol.definition();
        Self {
            code: ParsedFile::of(symbol),
            lines: (definition.start_line, definition.end_line),
            definition: Some(symbol.id),
        }
    }

    pub fn of_scope(code: &ParsedFile, scope: ScopeId) -> Self {
        let scope = &code.facts[scope];
        match scope.definition {
            Some(id) => Self::of(&code.symbol(id)),
            None => Self::of_lines(code, (scope.start_line, scope.end_line)),
        }
    }

    pub fn of_lines(code: &ParsedFile, lines: (u32, u32)) -> Self {
        Self {
            code: code.clone(),
            lines,
            definition: None,
        }
    }

    pub fn whole(code: ParsedFile) -> Self {
        Self::of_scope(&code, ScopeId::FILE)
    }

    /// The definition around a line, or else that line.
    pub fn around(code: &ParsedFile, line: u32) -> Self {
        match code.facts.enclosing(line) {
            Some(id) => Self::of(&code.symbol(id)),
            None => Self::of_lines(code, (line, line)),
        }
    }

    pub fn symbol(&self) -> Option<Symbol> {
        self.definition.map(|id| self.code.symbol(id))
    }

    pub fn identity(&self) -> (Arc<str>, (u32, u32)) {
        (self.code.path.clone(), self.lines)
    }

    pub fn spans(&self, line: u32) -> bool {
        (self.lines.0..=self.lines.1).contains(&line)
    }

    pub fn contains(&self, other: &Self) -> bool {
        self.code.path == other.code.path && self.spans(other.lines.0) && self.spans(other.lines.1)
    }

    pub fn exprs(&self) -> impl Iterator<Item = ExprRef> {
        let ids = self.code.facts.expressions_on(self.lines.0..=self.lines.1);
        ids.into_iter().map(|id| self.code.expr(id))
    }

    /// The expressions of some kinds. It makes no handle for the others.
    pub fn exprs_of(
        &self,
        is_wanted: impl Fn(&ExpressionKind) -> bool,
    ) -> impl Iterator<Item = ExprRef> {
        let mut ids = self.code.facts.expressions_on(self.lines.0..=self.lines.1);
        ids.retain(|id| is_wanted(&self.code.facts[*id].kind));
        ids.into_iter().map(|id| self.code.expr(id))
    }

    pub fn calls(&self) -> impl Iterator<Item = ExprRef> {
        self.exprs_of(is_call)
    }

    pub fn literals(&self) -> impl Iterator<Item = ExprRef> {
        self.exprs_of(|kind| matches!(kind, ExpressionKind::Literal(_)))
    }
}
