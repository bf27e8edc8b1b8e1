//! What a symbol's name is on the lines that are no uses of it.

use std::sync::Arc;

use context_core::Confidence;
use context_core::internal::facts::{
    Argument, DefinitionKind, ExpressionId, ExpressionKind, Imported, NameId,
};
use context_core::internal::{Symbol, contains_word};

use crate::languages::HasLanguage;
use crate::names::{NameKind, NameResolution};
use crate::value::{Value, Values};
use crate::{File, Resolver};

/// What a line does with a name. It counts as another symbol's only if that one was found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum OtherLine {
    /// It defines another part of the same symbol, such as a prototype.
    Part(Symbol),
    /// Code names something that was not found, and that is unlikely to be the symbol.
    Unresolved(Doubt),
    /// The name is in an import, a string or a comment.
    Text,
    /// The name is something else's.
    Namesake(Namesake),
}

/// The other thing that a name means on a line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Namesake {
    /// A symbol that the line defines.
    Defined(Symbol),
    /// A symbol that the line uses.
    Used(Symbol, Confidence),
    /// A module of the project, at this path.
    Module(Arc<str>),
    /// A parameter or variable, with the line that binds it if there is one.
    Variable(Option<u32>),
}

impl From<Namesake> for OtherLine {
    fn from(namesake: Namesake) -> Self {
        Self::Namesake(namesake)
    }
}

/// What speaks against a name that did not resolve.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Doubt {
    /// Its receiver has this type, in which no such member was found.
    Receiver(String),
    /// It is imported from this module, which seems to be a dependency.
    ImportedFrom(String),
    /// It is the name of an argument.
    Keyword,
    /// Its place or its syntax does not fit the symbol.
    OutOfReach,
}

impl OtherLine {
    /// Of several names on one line, the one that is nearest to being a use counts.
    fn distance(&self) -> u8 {
        match self {
            Self::Part(_) => 0,
            Self::Unresolved(_) => 1,
            Self::Text => 2,
            Self::Namesake(Namesake::Defined(_)) => 3,
            Self::Namesake(Namesake::Used(..) | Namesake::Module(_)) => 4,
            Self::Namesake(Namesake::Variable(_)) => 5,
        }
    }
}

impl Resolver<'_> {
    /// Judges each of some lines that hold `name` and that [`uses`](Self::uses) left out.
    pub fn other_lines(
        &self,
        target: &Symbol,
        name: &str,
        path: &Arc<str>,
        lines: &[u32],
    ) -> Vec<OtherLine> {
        let Some(file) = self.file(path) else {
            return vec![OtherLine::Unresolved(Doubt::OutOfReach); lines.len()];
        };
        let Some(name) = file.name_id(name) else {
            return vec![OtherLine::Text; lines.len()];
        };
        let mut declared = self.declarations(&file, name, target);
        declared.sort_by_key(|(line, _)| *line);
        let judge = |&line: &u32| {
            let from = declared.partition_point(|(other, _)| *other < line);
            let declared = declared[from..]
                .iter()
                .take_while(|(other, _)| *other == line);
            let expressions = file.facts.expressions_on(line..=line).into_iter();
            let expressions = expressions.take_while(|_| !self.codebase.interrupt().should_stop());
            let used = expressions.filter_map(|id| self.judge_expression(&file, id, name, target));
            let all = declared.map(|(_, found)| found.clone()).chain(used);
            all.min_by_key(OtherLine::distance)
                .unwrap_or(OtherLine::Text)
        };
        lines.iter().map(judge).collect()
    }

    /// The definitions, variables and imports of a name, each with its line.
    fn declarations(&self, file: &File, name: NameId, target: &Symbol) -> Vec<(u32, OtherLine)> {
        let facts = &file.facts;
        let definitions = file.definitions_named(&facts[name]).map(|symbol| {
            let (line, kind) = (symbol.definition().position.line, symbol.definition().kind);
            let is_own_constructor = kind == DefinitionKind::Constructor
                && self
                    .declaring_type(&symbol)
                    .is_some_and(|class| self.is_same(&class, target));
            let found = if is_own_constructor || kind == DefinitionKind::Extension {
                OtherLine::Text
            } else if self.is_same(&symbol, target) {
                OtherLine::Part(symbol)
            } else {
                Namesake::Defined(symbol).into()
            };
            (line, found)
        });
        let bindings = facts.bindings.iter().filter(|binding| binding.name == name);
        let bindings = bindings.map(|own| {
            (
                own.position.line,
                Namesake::Variable(Some(own.position.line)).into(),
            )
        });
        let imports = facts.imports.iter().enumerate();
        let imports = imports
            .filter(|(_, import)| {
                import.imported == Imported::Name(name) || import.local == Some(name)
            })
            .filter_map(|(index, import)| {
                Some((
                    import.position.line,
                    self.found_among(&self.import_value(file, index), target)?,
                ))
            });
        definitions.chain(bindings).chain(imports).collect()
    }

    /// `None` for an expression that does not spell the name.
    fn judge_expression(
        &self,
        file: &File,
        id: ExpressionId,
        name: NameId,
        target: &Symbol,
    ) -> Option<OtherLine> {
        let (facts, kind) = (&file.facts, target.definition().kind);
        // A keyword may set a field or a setting.
        let call = file.parent(id).and_then(|parent| file.as_call(parent));
        let is_passed = |arguments: &[Argument]| {
            arguments
                .iter()
                .any(|it| it.value == id && it.name == Some(name))
        };
        if !kind.is_callable()
            && !kind.is_type()
            && call.is_some_and(|(_, arguments)| is_passed(arguments))
        {
            return Some(OtherLine::Unresolved(Doubt::Keyword));
        }
        match &facts[id].kind {
            ExpressionKind::Literal(text) => {
                contains_word(&facts[*text], &facts[name]).then_some(OtherLine::Text)
            }
            _ if file.own_name(id) == Some(name) => Some(self.judge_name(file, id, target)),
            _ => None,
        }
    }

    fn judge_name(&self, file: &File, id: ExpressionId, target: &Symbol) -> OtherLine {
        let is_type = file.is_type(id) && !file.semantics().types.are_values;
        let (meaning, object) = match file.facts[id].kind {
            ExpressionKind::Member { object, .. } => (self.meaning(file, id), Some(object)),
            _ => match self.resolve_name(
                file,
                id,
                if is_type {
                    NameKind::Type
                } else {
                    NameKind::Value
                },
            ) {
                NameResolution::Local(binding) => match self.destructured_from(file, binding) {
                    Some(member) => return self.judge_name(file, member, target),
                    None => {
                        return Namesake::Variable(Some(file.facts[binding].position.line)).into();
                    }
                },
                NameResolution::Other(_) => (self.meaning(file, id), None),
            },
        };
        let meaning = if is_type {
            self.type_meaning(file, id).with(meaning)
        } else {
            meaning
        };
        if let Some(found) = self.found_among(&meaning, target) {
            return found;
        }
        let is_variable = matches!(file.facts[id].kind, ExpressionKind::Variable(_));
        if is_variable && target.definition().kind != DefinitionKind::Variable {
            return Namesake::Variable(None).into();
        }
        let doubt = match object {
            Some(object) => self
                .evaluate(file, object)
                .values()
                .find_map(type_name)
                .map(Doubt::Receiver),
            None => (file.imports_as(file.own_name(id)).next())
                .map(|(_, import)| Doubt::ImportedFrom(import.module.clone())),
        };
        OtherLine::Unresolved(doubt.unwrap_or(Doubt::OutOfReach))
    }

    /// The definition or module of the project that is among some values.
    fn found_among(&self, values: &Values, target: &Symbol) -> Option<OtherLine> {
        values.iter().find_map(|(value, confidence)| match value {
            Value::Module(module) => Some(Namesake::Module(module.path.clone()).into()),
            Value::Package(_, folder) => Some(Namesake::Module(folder.clone()).into()),
            _ => match value.symbol()? {
                symbol if self.is_same(&symbol, target) => Some(OtherLine::Text),
                symbol => Some(Namesake::Used(symbol, confidence).into()),
            },
        })
    }
}

fn type_name(value: &Value) -> Option<String> {
    let name = match value {
        Value::Instance(instance) => instance.class.name(),
        Value::Definition(class, _) | Value::Query(class) => class.name(),
        Value::External(external) if external.name.is_empty() => external.module.as_deref()?,
        Value::External(external) => &external.name,
        Value::Namespace(_, path) => path,
        _ => return None,
    };
    Some(name.to_owned())
}
