//! What the collections and wrappers of standard libraries do to the project's values.

use context_core::internal::Language;

use super::Resolver;
use super::calls::Call;
use super::value::{External, ExternalKind, Identity, Value, Values};
use crate::languages::{HasLanguage, MapIteration};

impl Resolver<'_> {
    /// What a loop takes from a value.
    pub(super) fn element(&self, family: Language, value: &Value) -> Values {
        match value {
            Value::External(map) if is_map(family, map) => {
                match family.semantics().types.map_iteration {
                    MapIteration::Keys => map.arguments[0].clone(),
                    MapIteration::Values => map.arguments[1].clone(),
                    MapIteration::Pairs => Value::Tuple(map.arguments.clone()).into(),
                }
            }
            Value::Instance(_) => self.indexed_element(value).or_else(|| {
                let iterators = self
                    .members_among(value, &family.conventions().methods.on_loop)
                    .then(|own| self.result_of(own));
                iterators.then(|iterator| self.indexed_element(iterator))
            }),
            _ => self.indexed_element(value),
        }
    }

    /// What a collection holds. For a map, its values.
    pub(super) fn indexed_element(&self, value: &Value) -> Values {
        let of_external = |external: &External| {
            let element = if external.last_name().ends_with("Generator") {
                external.arguments.first()
            } else {
                external.arguments.last()
            };
            element.cloned().unwrap_or_default()
        };
        match value {
            Value::External(external) => of_external(external),
            Value::Tuple(items) => items.iter().cloned().collect(),
            Value::Query(class) => Value::instance(class.clone(), Identity::Declared).into(),
            Value::Instance(_) => {
                let bases = self.ancestors(value).external;
                bases.iter().map(|base| of_external(base)).collect()
            }
            _ => Values::default(),
        }
    }

    /// `a[key]`, where the key is known if it is a literal.
    pub(super) fn item(&self, family: Language, value: &Value, key: Option<&str>) -> Values {
        let number = key.and_then(|key| key.parse::<usize>().ok());
        match (value, key, number) {
            (Value::Tuple(items), _, Some(number)) => {
                items.get(number).cloned().unwrap_or_default()
            }
            (Value::Object(..), Some(key), _) => self.load(&self.member(value, key)),
            (Value::Instance(_), Some(key), None) if family.semantics().members.string_index => {
                self.load(&self.member(value, key))
            }
            // `A[B]` applies a generic type or function.
            (Value::Definition(..), ..) => value.clone().into(),
            (Value::Instance(_), _, Some(0)) if family.semantics().types.index_zero_unwraps => {
                value.clone().into()
            }
            (Value::Instance(_), ..) => (self
                .members_among(value, &family.conventions().methods.on_index))
            .then(|method| self.result_of(method))
            .or_else(|| self.indexed_element(value)),
            _ => self.indexed_element(value),
        }
    }

    /// A field of a library's type, such as the `value` of a wrapper.
    pub(super) fn library_field(&self, family: Language, receiver: &Value, name: &str) -> Values {
        let words = &family.conventions().fields;
        match receiver {
            Value::Tuple(pair) if words.pair_first.has(name) => {
                pair.first().cloned().unwrap_or_default()
            }
            Value::Tuple(pair) if words.pair_second.has(name) => {
                pair.get(1).cloned().unwrap_or_default()
            }
            Value::External(map) if words.map_values.has(name) && is_map(family, map) => {
                Value::array(map.arguments[1].clone()).into()
            }
            _ if words.unwrap.has(name) => receiver.clone().into(),
            Value::Instance(_) if family.semantics().members.bean_properties => {
                self.accessor(receiver, name)
            }
            _ => Values::default(),
        }
    }

    /// The other spelling of a JVM property: the field behind a generated `getA()`, or the getter
    /// behind Kotlin's `a`.
    fn accessor(&self, receiver: &Value, name: &str) -> Values {
        match property_of(name, &ACCESSOR_PREFIXES) {
            Some(property) => self.member(receiver, &property),
            None => {
                let getter = format!("get{}", with_first(name, char::to_ascii_uppercase));
                self.member(receiver, &getter)
                    .then(|getter| self.result_of(getter))
            }
        }
    }

    /// The result of a call that is not to the project's own code.
    pub(super) fn library_result(&self, call: &Call<'_>) -> Values {
        let receivers = call
            .object()
            .map(|object| self.receivers(call.file, object));
        let of_method = (receivers.unwrap_or_default()).then(|own| self.library_method(call, own));
        of_method.or_better(|| self.library_function(call))
    }

    fn library_method(&self, call: &Call<'_>, receiver: &Value) -> Values {
        let (family, name) = (call.file.family(), call.name());
        let words = &family.conventions().methods;
        let elements = self.indexed_element(receiver);
        let is_collection = !elements.is_empty() && !matches!(receiver, Value::Query(_));
        match receiver {
            Value::External(map) if words.entries.has(name) && is_map(family, map) => {
                Value::array(Value::Tuple(map.arguments.clone()).into()).into()
            }
            Value::External(map) if words.keys.has(name) && is_map(family, map) => {
                Value::array(map.arguments[0].clone()).into()
            }
            Value::External(wrapper) if wrapper.form == ExternalKind::Item => {
                if family.conventions().types.wrappers.has(wrapper.last_name()) {
                    self.argument(call, 0)
                } else {
                    Values::default()
                }
            }
            _ if is_collection && words.values.has(name) => Value::array(elements).into(),
            _ if is_collection && words.enumerated.has(name) => enumerated(elements),
            _ if is_collection && words.mapped.has(name) => {
                Value::array(self.callback_result(call)).into()
            }
            _ if words.mapped_content.has(name) => self.callback_result(call),
            _ if is_collection && words.element.has(name) => elements,
            _ if is_collection && words.elements.has(name) => Value::array(elements).into(),
            Value::Definition(class, _) if class.definition().kind.is_type() => {
                self.static_result(class, name)
            }
            _ if words.receiver.has(name) => receiver.clone().into(),
            _ => self.method_by_convention(receiver, name),
        }
    }

    fn library_function(&self, call: &Call<'_>) -> Values {
        let (family, name) = (call.file.family(), call.name());
        let elements = || self.argument(call, 0).then(|all| self.element(family, all));
        let given_type = || {
            self.type_arguments(call)
                .first()
                .cloned()
                .unwrap_or_default()
        };
        let words = &family.conventions().functions;
        match name {
            _ if words.enumerated.has(name) => enumerated(elements()),
            _ if words.element.has(name) => elements(),
            _ if words.zipped.has(name) => {
                let lists =
                    (0..call.arguments.len().min(4)).map(|index| self.argument(call, index));
                let items = lists.map(|list| list.then(|all| self.element(family, all)));
                Value::array(Value::Tuple(items.collect()).into()).into()
            }
            _ if words.allocated.has(name) => (call.arguments.first())
                .map_or_else(Values::default, |made| {
                    self.instances(call.file, made.value)
                }),
            _ if words.type_argument.has(name) => given_type(),
            _ if words.type_argument_list.has(name) => Value::array(given_type()).into(),
            _ if words.argument_and_setter.has(name) => {
                let state = given_type().or_else(|| self.argument(call, 0));
                Value::Tuple([state, Values::default()].into()).into()
            }
            _ if words.argument.has(name) => given_type().or_else(|| self.argument(call, 0)),
            _ if words.elements.has(name) && !elements().is_empty() => {
                Value::array(elements()).into()
            }
            _ if words.callback_result.has(name) => {
                given_type().or_else(|| self.callback_result(call))
            }
            _ => Values::default(),
        }
    }

    pub(super) fn callback_result(&self, call: &Call<'_>) -> Values {
        self.argument(call, 0).then(|callback| match callback {
            Value::Definition(symbol, _) if !symbol.definition().kind.is_callable() => {
                Values::default()
            }
            _ => self.result_of(callback),
        })
    }
}

pub(super) fn with_first(name: &str, change: fn(&char) -> char) -> String {
    let mut characters = name.chars();
    let first = characters.next().as_ref().map(change);
    first.into_iter().chain(characters).collect()
}

fn is_map(family: Language, external: &External) -> bool {
    external.arguments.len() == 2 && family.conventions().types.maps.has(external.last_name())
}

fn enumerated(elements: Values) -> Values {
    Value::array(Value::Tuple([Values::default(), elements].into()).into()).into()
}

/// What the names of a property's accessors start with.
pub(super) const ACCESSOR_PREFIXES: [&str; 3] = ["get", "is", "set"];

/// The `a` of `getA`, if the name has one of the prefixes.
pub(super) fn property_of(accessor: &str, prefixes: &[&str]) -> Option<String> {
    let rest = prefixes
        .iter()
        .find_map(|prefix| accessor.strip_prefix(prefix))?;
    (rest.starts_with(char::is_uppercase)).then(|| with_first(rest, char::to_ascii_lowercase))
}
