//! Object mappers: the queries and finders that a model gets from its library.

use context_core::internal::Symbol;

use crate::Resolver;
use crate::languages::HasLanguage;
use crate::value::{Identity, Instance, Value, Values};

impl Resolver<'_> {
    /// The result of a static method that a class gets from a library or the language.
    pub(crate) fn static_result(&self, class: &Symbol, name: &str) -> Values {
        let words = &class.conventions().models;
        if words.constructors.has(name) {
            record(class)
        } else if words.finders.has(name) {
            record(class).inferred()
        } else if words.statics_start_queries {
            query(class)
        } else {
            Values::default()
        }
    }

    pub(crate) fn method_by_convention(&self, receiver: &Value, name: &str) -> Values {
        match receiver {
            Value::Query(class) => query_result(class, name),
            Value::Instance(own) if own.class.conventions().methods.likely_receiver.has(name) => {
                Values::from(receiver.clone()).inferred()
            }
            Value::Instance(own) if own.class.conventions().methods.class.has(name) => {
                Value::definition(own.class.clone()).into()
            }
            Value::Instance(own) => self.repository_result(own, name),
            _ => Values::default(),
        }
    }

    /// What a method of a library's generic repository returns for the model in its type argument.
    fn repository_result(&self, repository: &Instance, name: &str) -> Values {
        let words = &repository.class.conventions().models;
        let is_list = words.repository_lists.has(name);
        if !is_list && !words.repository_finders.has(name) {
            return Values::default();
        }
        let bases = self
            .ancestors(&Value::Instance(repository.clone()))
            .external;
        let records = bases
            .iter()
            .filter_map(|base| base.arguments.first().cloned());
        let records = records.collect::<Values>().inferred();
        if is_list {
            Value::array(records).into()
        } else {
            records
        }
    }

    /// The query that a static method returns if it is one of a model's scopes.
    pub(crate) fn scope_result(&self, model: &Symbol, name: &str) -> Values {
        let macros = &model.conventions().models.scope_macros;
        if macros.is_empty() {
            return Values::default();
        }
        let methods = self.member(&Value::definition(model.clone()), name);
        if methods
            .symbols()
            .any(|(own, _)| macros.has(declaring_macro(&own)))
        {
            query(model)
        } else {
            Values::default()
        }
    }

    /// `A.objects`, which is a query even where the model declares a manager of its own.
    pub(crate) fn manager(&self, receiver: &Value, name: &str) -> Values {
        let class = match receiver {
            Value::Definition(class, _) if class.definition().kind.is_type() => class,
            Value::Instance(own) if own.identity == Identity::This => &own.class,
            _ => return Values::default(),
        };
        if class.conventions().models.managers.has(name) {
            query(class)
        } else {
            Values::default()
        }
    }

    /// A query has the scopes of its model, and the methods of the model's manager or builder.
    pub(crate) fn query_member(&self, class: &Symbol, name: &str) -> Values {
        let model = Value::definition(class.clone());
        let words = &class.conventions().models;
        if !words.scope_macros.is_empty() {
            return self.member(&model, name);
        }
        let built = self
            .members_among(&model, &words.builders)
            .then(|own| self.result_of(own));
        let builders = built.with(self.load(&self.members_among(&model, &words.managers)));
        let own = builders.filtered(|builder| matches!(builder, Value::Instance(_)));
        own.then(|builder| self.member(builder, name))
    }
}

pub(super) fn record(class: &Symbol) -> Values {
    Value::instance(class.clone(), Identity::Declared).into()
}

pub(super) fn query(class: &Symbol) -> Values {
    Values::from(Value::Query(class.clone())).inferred()
}

/// What a method of a query returns.
fn query_result(class: &Symbol, name: &str) -> Values {
    let words = &class.conventions().models;
    if words.pair_finders.has(name) {
        Value::Tuple([record(class), Values::default()].into()).into()
    } else if words.finders.has(name) && !words.collectors.has(name) {
        record(class)
    } else if words.summaries.has(name) {
        Values::default()
    } else {
        query(class)
    }
}

/// The call that declares a member, as `has_many` does in `has_many :posts`.
pub(super) fn declaring_macro(member: &Symbol) -> &str {
    let mut words = member.definition().signature.split([' ', '(']);
    words.next().unwrap_or_default()
}
