//! What the collections and wrappers of standard libraries do to the project's values.

mod vocabulary;

use context_core::internal::Language;

pub(super) use vocabulary::{among, is_function_type, is_top_type, is_wrapper, passes_elements};

use super::Resolver;
use super::calls::Call;
use super::value::{External, Form, Identity, Value, Values};

impl Resolver<'_> {
    /// What a loop takes from a value.
    pub(super) fn element(&self, family: Language, value: &Value) -> Values {
        match value {
            Value::External(map) if is_map(map) => match family {
                Language::Python => map.arguments[0].clone(),
                Language::Go | Language::Php => map.arguments[1].clone(),
                _ => Value::Tuple(map.arguments.clone()).into(),
            },
            Value::Instance(_) => self.indexed_element(value).or_else(|| {
                let iterators = self
                    .member(value, "__iter__")
                    .then(|own| self.result_of(own));
                iterators.then(|iterator| self.indexed_element(iterator))
            }),
            _ => self.indexed_element(value),
        }
    }

    /// What a collection holds. For a map, its values.
    pub(super) fn indexed_element(&self, value: &Value) -> Values {
        let of_external = |external: &External| {
            let element = match external.last_name().ends_with("Generator") {
                true => external.arguments.first(),
                false => external.arguments.last(),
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
            (Value::Instance(_), Some(key), None) if family == Language::TypeScript => {
                self.load(&self.member(value, key))
            }
            // `A[B]` applies a generic type or function.
            (Value::Definition(..), ..) => value.clone().into(),
            // The first of `a, ok := b[c]`, and the content of a pattern such as `Some(a)`.
            (Value::Instance(_), _, Some(0)) if matches!(family, Language::Go | Language::Rust) => {
                value.clone().into()
            }
            (Value::Instance(_), ..) => (self.member(value, "__getitem__"))
                .then(|method| self.result_of(method))
                .or_else(|| self.indexed_element(value)),
            _ => self.indexed_element(value),
        }
    }

    /// A field of a library's type, such as the `value` of a wrapper.
    pub(super) fn library_field(&self, family: Language, receiver: &Value, name: &str) -> Values {
        match (receiver, name) {
            (Value::Tuple(pair), "Key" | "key" | "first") => {
                pair.first().cloned().unwrap_or_default()
            }
            (Value::Tuple(pair), "Value" | "value" | "second")
                if family != Language::TypeScript =>
            {
                pair.get(1).cloned().unwrap_or_default()
            }
            (Value::External(map), "Values" | "values")
                if is_map(map) && matches!(family, Language::CSharp | Language::Java) =>
            {
                Value::array(map.arguments[1].clone()).into()
            }
            _ if vocabulary::opens_wrapper(family, name) => receiver.clone().into(),
            (Value::Instance(_), _) if family == Language::Java => self.accessor(receiver, name),
            _ => Values::default(),
        }
    }

    /// The other spelling of a JVM property: the field behind a generated `getA()`, or the getter
    /// behind Kotlin's `a`.
    fn accessor(&self, receiver: &Value, name: &str) -> Values {
        match name
            .strip_prefix("get")
            .filter(|rest| rest.starts_with(char::is_uppercase))
        {
            Some(property) => {
                self.member(receiver, &with_first(property, char::to_ascii_lowercase))
            }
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
        let elements = self.indexed_element(receiver);
        let is_collection = !elements.is_empty() && !matches!(receiver, Value::Query(_));
        match (receiver, name) {
            (
                Value::External(map),
                "items" | "entries" | "entrySet" | "iter" | "iter_mut" | "into_iter",
            ) if is_map(map) => Value::array(Value::Tuple(map.arguments.clone()).into()).into(),
            (Value::External(map), "keys" | "keySet") if is_map(map) => {
                Value::array(map.arguments[0].clone()).into()
            }
            (Value::External(wrapper), _) if wrapper.form == Form::Item => {
                match is_wrapper(family, wrapper.last_name()) {
                    true => self.argument(call, 0),
                    false => Values::default(),
                }
            }
            (_, "values" | "values_mut" | "into_values") if is_collection => {
                Value::array(elements).into()
            }
            (_, "enumerate") if is_collection => enumerated(elements),
            (_, "map" | "filter_map" | "mapNotNull" | "Select") if is_collection => {
                Value::array(self.callback_result(call)).into()
            }
            (_, "map" | "and_then") if matches!(family, Language::Rust | Language::Java) => {
                self.callback_result(call)
            }
            _ if is_collection && vocabulary::returns_element(name) => elements,
            _ if is_collection && vocabulary::returns_elements(name) => {
                Value::array(elements).into()
            }
            (Value::Definition(class, _), _) if class.definition().kind.is_type() => {
                self.static_result(class, name)
            }
            _ if vocabulary::returns_receiver(family, name) => receiver.clone().into(),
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
        match (family, name) {
            (Language::Python, "enumerate") => enumerated(elements()),
            (Language::Python, "next" | "min" | "max") => elements(),
            (Language::Python, "zip") => {
                let lists =
                    (0..call.arguments.len().min(4)).map(|index| self.argument(call, index));
                let items = lists.map(|list| list.then(|all| self.element(family, all)));
                Value::array(Value::Tuple(items.collect()).into()).into()
            }
            (Language::Go, "new" | "make") => (call.arguments.first())
                .map_or_else(Values::default, |made| {
                    self.instances(call.file, made.value)
                }),
            (Language::C, "make_unique" | "make_shared" | "static_cast" | "dynamic_cast")
            | (Language::TypeScript, "defineProps") => given_type(),
            (Language::CSharp, "OfType" | "Cast" | "GetServices" | "GetKeyedServices" | "Set") => {
                Value::array(given_type()).into()
            }
            (
                Language::CSharp,
                "Deserialize" | "DeserializeAsync" | "DeserializeObject" | "GetFromJsonAsync"
                | "ReadFromJsonAsync",
            ) => given_type(),
            (Language::TypeScript, "useState") => {
                let state = given_type().or_else(|| self.argument(call, 0));
                Value::Tuple([state, Values::default()].into()).into()
            }
            _ if vocabulary::returns_argument(family, name) => {
                given_type().or_else(|| self.argument(call, 0))
            }
            _ if vocabulary::collects_argument(name) && !elements().is_empty() => {
                Value::array(elements()).into()
            }
            _ if vocabulary::returns_callback_result(name) => {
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

fn is_map(external: &External) -> bool {
    external.arguments.len() == 2 && vocabulary::is_map(external.last_name())
}

fn enumerated(elements: Values) -> Values {
    Value::array(Value::Tuple([Values::default(), elements].into()).into()).into()
}
