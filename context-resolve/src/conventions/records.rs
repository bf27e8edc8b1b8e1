//! Object mappers: the queries, finders and relations that a model gets from its library.

use context_core::internal::facts::DefinitionKind;
use context_core::internal::{Language, Symbol};

use crate::calls::Call;
use crate::evaluate::is_function;
use crate::library::among;
use crate::value::{Identity, Value, Values};
use crate::{File, Resolver, family};

/// Methods of a model or its query that return one record.
const FINDERS: &str = "find find! find_by find_by! findOrFail findOrNew first first! last last! take \
    firstOrFail firstOrCreate firstOrNew firstWhere updateOrCreate sole create create! createOne \
    createQuietly make makeOne build get aget acreate latest earliest find_or_create_by \
    find_or_create_by! find_or_initialize_by first_or_create first_or_initialize model_validate \
    parse_obj";
/// Methods of a query that return something other than its records.
const SUMMARIES: &str = "pluck count exists exists? values values_list ids map sum aggregate";
/// Methods of a library's generic repository that return a record.
const REPOSITORY_FINDERS: &str = "findById findOne getById getReferenceById save saveAndFlush";

const TO_ONE: &str = "belongsTo hasOne hasOneThrough morphOne";
const TO_MANY: &str = "belongsToMany hasMany hasManyThrough morphMany morphToMany morphedByMany";

impl Resolver<'_> {
    /// The result of a static method that a class gets from a library or the language.
    pub(crate) fn static_result(&self, class: &Symbol, name: &str) -> Values {
        match family(class) {
            Language::Rust if among("default from try_from from_str", name) => record(class),
            Language::Ruby if name == "instance" => record(class),
            _ if among(FINDERS, name) => record(class).inferred(),
            Language::Ruby | Language::Php => query(class),
            _ => Values::default(),
        }
    }

    pub(crate) fn method_by_convention(&self, receiver: &Value, name: &str) -> Values {
        match receiver {
            Value::Query(class) => match name {
                "get" if family(class) == Language::Php => query(class),
                "get_or_create" | "update_or_create" => {
                    Value::Tuple([record(class), Values::default()].into()).into()
                }
                _ if among(FINDERS, name) => record(class),
                _ if among(SUMMARIES, name) => Values::default(),
                _ => query(class),
            },
            Value::Instance(own) if is_fluent(&own.class, name) => {
                Values::from(receiver.clone()).inferred()
            }
            Value::Instance(own) if name == "class" => Value::definition(own.class.clone()).into(),
            Value::Instance(_) if among(REPOSITORY_FINDERS, name) || name == "findAll" => {
                let bases = self.ancestors(receiver).external;
                let records = bases
                    .iter()
                    .filter_map(|base| base.arguments.first().cloned());
                let records = records.collect::<Values>().inferred();
                match name {
                    "findAll" => Value::array(records).into(),
                    _ => records,
                }
            }
            _ => Values::default(),
        }
    }

    /// `A.objects`, which is a query even where the model declares a manager of its own.
    pub(crate) fn manager(&self, receiver: &Value, name: &str) -> Values {
        let class = match receiver {
            Value::Definition(class, _) if class.definition().kind.is_type() => class,
            Value::Instance(own) if own.identity == Identity::This => &own.class,
            _ => return Values::default(),
        };
        match family(class) == Language::Python && name == "objects" {
            true => query(class),
            false => Values::default(),
        }
    }

    /// A query has the scopes of its model, and the methods of the model's manager or builder.
    pub(crate) fn query_member(&self, class: &Symbol, name: &str) -> Values {
        let model = Value::definition(class.clone());
        let builders = match family(class) {
            Language::Ruby => return self.member(&model, name),
            Language::Php => self.member(&model, "query").then(|own| self.result_of(own)),
            _ => self.load(&self.member(&model, "objects")),
        };
        let own = builders.filtered(|builder| matches!(builder, Value::Instance(_)));
        own.then(|builder| self.member(builder, name))
    }

    /// A PHP property. A model also offers its relations and attributes, which are methods, as such.
    pub(crate) fn php_property(&self, members: Values) -> Values {
        let fields = members.clone().filtered(|member| !is_function(member));
        fields.or_else(|| {
            members
                .symbols()
                .map(|(method, _)| {
                    let (file, is_attribute) = (
                        self.file_of(&method),
                        method.definition().signature.ends_with("Attribute"),
                    );
                    let related = match relation_call(&file, &method) {
                        Some(call) if among(TO_ONE, call.name()) => {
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

    /// What a PHP method that declares a relation returns.
    pub(super) fn relation_query(&self, file: &File, method: &Symbol) -> Values {
        relation_call(file, method).map_or_else(Values::default, |call| {
            self.argument(&call, 0).then(to_query)
        })
    }

    /// The other end of a relation that is declared by a call, and the manager made from a class.
    pub(crate) fn relation_target(&self, call: &Call<'_>) -> Values {
        match call.name() {
            "ForeignKey" | "OneToOneField" | "TreeForeignKey" => {
                self.named_model(call).then(to_record)
            }
            "ManyToManyField" => self.named_model(call).then(to_query),
            "as_manager" => (call.object()).map_or_else(Values::default, |own| {
                self.instances_of(&self.evaluate(call.file, own))
            }),
            _ => Values::default(),
        }
    }

    /// The model in a call's first argument: a class, or a label such as `"shop.Cart"`.
    fn named_model(&self, call: &Call<'_>) -> Values {
        let is_target = |name: &str| name == "to";
        let named = (call.arguments.iter())
            .find(|one| one.name.is_some_and(|id| is_target(&call.file.facts[id])));
        let Some(argument) = named.or(call.arguments.first()).map(|one| one.value) else {
            return Values::default();
        };
        let Some(label) = call.file.literal(argument) else {
            return self.evaluate(call.file, argument);
        };
        let (application, name) = label.rsplit_once('.').unwrap_or(("", label));
        let mut classes = self.top_level(call.file, name);
        classes.retain(|class| class.path.contains(application) && class.path.contains("models"));
        classes.into_iter().take(1).collect()
    }

    /// What Ruby's `belongs_to :a` or `has_many :b, class_name: "C"` gives.
    pub(super) fn association(&self, file: &File, field: &Symbol) -> Values {
        let definition = field.definition();
        let macro_name = definition
            .signature
            .split([' ', '('])
            .next()
            .unwrap_or_default();
        if definition.kind != DefinitionKind::Field
            || !among("belongs_to has_one has_many", macro_name)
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
                    .is_some_and(|name| &file.facts[name] == "class_name")
            })
            .and_then(|one| file.literal(one.value));
        let records = match given {
            Some(path) => self
                .dotted_path(file, &path.replace("::", "."))
                .then(to_record),
            None if macro_name == "has_many" => {
                self.class_named_like(file, &singular(field.name()))
            }
            None => self.class_named_like(file, field.name()),
        };
        match macro_name {
            "has_many" => records.then(to_query),
            _ => records.inferred(),
        }
    }
}

/// The `$this->hasMany(A::class)` at the start of what a method returns.
fn relation_call<'f>(file: &'f File, method: &Symbol) -> Option<Call<'f>> {
    let returned = file.facts[method.definition().body?].returns.first()?;
    let mut chain = std::iter::successors(Call::at(file, *returned), |call| {
        Call::at(file, call.object()?)
    });
    chain.find(|call| among(TO_ONE, call.name()) || among(TO_MANY, call.name()))
}

/// Whether a method that a library adds to a type looks as if it returns its receiver.
fn is_fluent(class: &Symbol, name: &str) -> bool {
    let starts: &[&str] = match family(class) {
        // These are traits on `Option` and `Result`, which are read as their content.
        Language::Rust => &["map_", "or_", "ok_", "wrap_err"],
        Language::Php => &["with", "on"],
        _ => &[],
    };
    starts.iter().any(|start| name.starts_with(start))
}

fn record(class: &Symbol) -> Values {
    Value::instance(class.clone(), Identity::Declared).into()
}

fn query(class: &Symbol) -> Values {
    Values::from(Value::Query(class.clone())).inferred()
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

fn singular(plural: &str) -> String {
    let rules = [
        ("ies", "y"),
        ("sses", "ss"),
        ("uses", "us"),
        ("xes", "x"),
        ("s", ""),
    ];
    let applied = (rules.iter())
        .find_map(|(ending, new)| Some(format!("{}{new}", plural.strip_suffix(ending)?)));
    applied.unwrap_or_else(|| plural.to_owned())
}
