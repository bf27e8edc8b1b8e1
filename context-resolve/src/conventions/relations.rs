//! Object mappers: the relations that a model declares, by a method, a field or a macro.

use context_core::internal::facts::DefinitionKind;
use context_core::internal::{Symbol, english};

use super::models::{declaring_macro, query, record};
use crate::calls::Call;
use crate::evaluate::is_function;
use crate::languages::HasLanguage;
use crate::value::{Value, Values};
use crate::{File, Resolver};

impl Resolver<'_> {
    /// A property. A model also offers its relations and attributes, which are methods, as such.
    pub(crate) fn model_property(&self, members: Values) -> Values {
        let fields = members.clone().filtered(|member| !is_function(member));
        fields.or_else(|| {
            members
                .symbols()
                .map(|(method, _)| {
                    let (file, words) = (self.file_of(&method), &method.conventions().relations);
                    let is_attribute = words
                        .attribute_signatures
                        .has(&method.definition().signature);
                    let related = match self.relation_call(&file, &method) {
                        Some(call) if words.to_one_calls.has(call.name()) => {
                            self.argument(&call, 0).then(to_record)
                        }
                        Some(call) => self.argument(&call, 0).then(to_query),
                        None if is_attribute => Values::default(),
                        None => return Values::default(),
                    };
                    related.with(Value::definition(method).into()).inferred()
                })
                .collect()
        })
    }

    /// What a method that declares a relation returns.
    pub(super) fn relation_query(&self, file: &File, method: &Symbol) -> Values {
        self.relation_call(file, method)
            .map_or_else(Values::default, |call| {
                self.argument(&call, 0).then(to_query)
            })
    }

    /// The other end of a relation that is declared by a call, and the manager made from a class.
    pub(crate) fn relation_target(&self, call: &Call<'_>) -> Values {
        let words = &call.file.conventions().relations;
        match call.name() {
            name if words.to_one_fields.has(name) => self.named_model(call).then(to_record),
            name if words.to_many_fields.has(name) => self.named_model(call).then(to_query),
            name if words.manager_factories.has(name) => (call.object())
                .map_or_else(Values::default, |own| {
                    self.instances_of(&self.evaluate(call.file, own))
                }),
            _ => Values::default(),
        }
    }

    /// The model in a call's first argument: a class, or a label such as `"shop.Cart"`.
    fn named_model(&self, call: &Call<'_>) -> Values {
        let words = &call.file.conventions().relations;
        let named = (call.arguments.iter()).find(|one| {
            one.name
                .is_some_and(|id| words.target_keywords.has(&call.file.facts[id]))
        });
        let Some(argument) = named.or(call.arguments.first()).map(|one| one.value) else {
            return Values::default();
        };
        let Some(label) = call.file.literal(argument) else {
            return self.evaluate(call.file, argument);
        };
        let (application, name) = label.rsplit_once('.').unwrap_or(("", label));
        let mut classes = self.top_level(call.file, name);
        classes
            .retain(|class| class.path.contains(application) && words.model_paths.has(&class.path));
        classes.into_iter().take(1).collect()
    }

    /// What `belongs_to :a` or `has_many :b, class_name: "C"` gives.
    pub(super) fn macro_relation(&self, file: &File, field: &Symbol) -> Values {
        let definition = field.definition();
        let (words, macro_name) = (&file.conventions().relations, declaring_macro(field));
        let is_many = words.to_many_macros.has(macro_name);
        if definition.kind != DefinitionKind::Field
            || !(is_many || words.to_one_macros.has(macro_name))
        {
            return Values::default();
        }
        let callees = file
            .name_id(macro_name)
            .map(|name| file.expressions_named(name));
        let mut on_line = (callees.into_iter().flatten())
            .filter(|id| file.facts[**id].position.line == definition.start_line);
        let arguments = on_line
            .find_map(|id| file.arguments_of(*id))
            .unwrap_or_default();
        let given = (arguments.iter())
            .find(|one| {
                one.name
                    .is_some_and(|name| words.target_keywords.has(&file.facts[name]))
            })
            .and_then(|one| file.literal(one.value));
        let records = match given {
            Some(path) => self
                .dotted_path(file, &path.replace("::", "."))
                .then(to_record),
            None if is_many => {
                let mut classes = english::singulars(field.name())
                    .into_iter()
                    .map(|name| self.class_named_like(file, &name));
                classes.find(|found| !found.is_empty()).unwrap_or_default()
            }
            None => self.class_named_like(file, field.name()),
        };
        if is_many {
            records.then(to_query)
        } else {
            records.inferred()
        }
    }

    /// The `$this->hasMany(A::class)` at the start of what a method returns.
    fn relation_call<'f>(&self, file: &'f File, method: &Symbol) -> Option<Call<'f>> {
        let words = &file.conventions().relations;
        if !words.are_properties() {
            return None;
        }
        let body = method.definition().body?;
        self.depend_on_scope(file, body);
        let returned = file.facts[body].returns.first()?;
        let mut chain = std::iter::successors(Call::at(file, *returned), |call| {
            Call::at(file, call.object()?)
        });
        chain.find(|call| {
            words.to_one_calls.has(call.name()) || words.to_many_calls.has(call.name())
        })
    }
}

fn class_of(model: &Value) -> Option<&Symbol> {
    match model {
        Value::Definition(class, _) if class.definition().kind.is_type() => Some(class),
        Value::Instance(instance) => Some(&instance.class),
        _ => None,
    }
}

fn to_record(model: &Value) -> Values {
    class_of(model).map(record).unwrap_or_default()
}

fn to_query(model: &Value) -> Values {
    class_of(model).map(query).unwrap_or_default()
}
