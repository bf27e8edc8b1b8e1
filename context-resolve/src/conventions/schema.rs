//! The tables and keys of a file in `conventions/`. A key that a file leaves out holds no words.

use serde::Deserialize;

use super::words::Words;

/// The words of one language's standard library and frameworks.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Conventions {
    pub types: TypeWords,
    pub fields: FieldWords,
    pub methods: MethodWords,
    pub callbacks: CallbackWords,
    pub functions: FunctionWords,
    pub containers: ContainerWords,
    pub models: ModelWords,
    pub relations: RelationWords,
    pub tests: TestWords,
    pub strings: StringWords,
    pub names: NameWords,
}

/// The types of libraries.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct TypeWords {
    /// They say nothing of their values.
    pub top: Words,
    /// Generic types that are read as their first argument. Facts leave out `await`, `?` and `*`,
    /// so nothing shows where such a value is opened.
    pub wrappers: Words,
    /// Maps, whose two arguments are the key and the value.
    pub maps: Words,
    /// Their arguments are the items of a tuple.
    pub tuples: Words,
    /// Their arguments are alternatives.
    pub unions: Words,
    /// They stand for what the function in their argument returns.
    pub results_of: Words,
    /// Function types whose arguments start with those of the function's parameters.
    pub parameters_first: Words,
    /// Function types whose last argument is the function's result.
    pub result_last: Words,
    /// A type that lists one of these bases is implemented by having its methods.
    pub structural_bases: Words,
}

/// The fields of libraries' types.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct FieldWords {
    /// They open a wrapper.
    pub unwrap: Words,
    /// They hold the first item of a pair.
    pub pair_first: Words,
    /// They hold the second item of a pair.
    pub pair_second: Words,
    /// They hold a map's values.
    pub map_values: Words,
}

/// The methods of libraries' types, by what they return, and those that the language calls.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct MethodWords {
    /// The receiver, a copy of it or the content of a wrapper.
    pub receiver: Words,
    /// Probably the receiver, when a library adds them to one of the project's types.
    pub likely_receiver: Words,
    /// The receiver's class.
    pub class: Words,
    /// One element of a collection.
    pub element: Words,
    /// Some or all of a collection's elements.
    pub elements: Words,
    /// A map's pairs.
    pub entries: Words,
    /// A map's keys.
    pub keys: Words,
    /// A collection's values.
    pub values: Words,
    /// Each element with its index.
    pub enumerated: Words,
    /// A collection of what their callback returns.
    pub mapped: Words,
    /// What their callback returns, when the receiver is an optional value.
    pub mapped_content: Words,
    /// The language calls them when an instance is called.
    pub on_call: Words,
    /// The language calls them when a loop reads an instance.
    pub on_loop: Words,
    /// The language calls them when an instance is indexed.
    pub on_index: Words,
}

/// The methods of libraries' types, by what they pass to a callback.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct CallbackWords {
    /// The receiver, or the content of a wrapper.
    pub receiver: Words,
    /// Each element of a collection. For a map, what a loop takes from it.
    pub element: Words,
    /// Each element of a collection. For a map, each value.
    pub value: Words,
    /// An element as the second argument, as in a fold or a comparison.
    pub element_second: Words,
    /// The methods that pass elements also pass the content of an optional value.
    pub optionals_pass_content: bool,
}

/// The functions of libraries, by what they return.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct FunctionWords {
    /// The first argument, perhaps wrapped.
    pub argument: Words,
    /// A pair whose first item is the first argument.
    pub argument_and_setter: Words,
    /// One element of the first argument.
    pub element: Words,
    /// A collection of the elements of the first argument.
    pub elements: Words,
    /// Each element of the first argument with its index.
    pub enumerated: Words,
    /// Tuples of the elements of all the arguments.
    pub zipped: Words,
    /// What their callback returns, at once or when it is read.
    pub callback_result: Words,
    /// A value of the type that is written as the first argument.
    pub allocated: Words,
    /// A value of their type argument.
    pub type_argument: Words,
    /// A collection of their type argument.
    pub type_argument_list: Words,
}

/// Containers, facades and stores.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ContainerWords {
    /// Functions that are given a class and return an instance of it.
    pub look_ups: Words,
    /// Methods that name the class to which a facade forwards its static calls.
    pub facade_accessors: Words,
    /// Functions that define a store, and return the hook that gives it.
    pub stores: Words,
    /// The entries of a store's options whose members are the store's own.
    pub store_sections: Words,
    /// Objects whose members are the variables of the project's settings.
    pub settings_objects: Words,
    /// The paths of the files that hold those variables.
    pub settings_paths: Words,
}

/// What a class gets from an object mapper or the language.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ModelWords {
    /// Static methods that are certain to return an instance.
    pub constructors: Words,
    /// Methods of a model or its query that return one record.
    pub finders: Words,
    /// Methods of a query that return a record and a flag.
    pub pair_finders: Words,
    /// Finders that return all the records when they are called on a query.
    pub collectors: Words,
    /// Methods of a query that return something other than its records.
    pub summaries: Words,
    /// Any other static method that the project does not define returns a query.
    pub statics_start_queries: bool,
    /// Static fields that hold a query, and whose methods every query has.
    pub managers: Words,
    /// Static methods that return the object whose methods every query has.
    pub builders: Words,
    /// Calls that declare a static method which returns a query. A query then has its model's
    /// static methods.
    pub scope_macros: Words,
    /// Methods of a library's generic repository that return a record.
    pub repository_finders: Words,
    /// Methods of a library's generic repository that return a list of records.
    pub repository_lists: Words,
    /// Classes whose instance methods are called on the class.
    pub forwarding_classes: Words,
    /// They give a field, or each field of a class, a getter or a setter.
    pub accessor_annotations: Words,
}

/// How a model declares its relations.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct RelationWords {
    /// Calls that a method returns to declare one related record. It is then read as a property.
    pub to_one_calls: Words,
    /// The same for many records.
    pub to_many_calls: Words,
    /// The signatures of other methods that are read as properties.
    pub attribute_signatures: Words,
    /// Calls that give a field's value and name one related record.
    pub to_one_fields: Words,
    /// The same for many records.
    pub to_many_fields: Words,
    /// Calls in a class's body that declare a field named after one related record.
    pub to_one_macros: Words,
    /// The same for many records, named in the plural.
    pub to_many_macros: Words,
    /// The keyword arguments that name the related model.
    pub target_keywords: Words,
    /// The paths of the files in which a model that is named by a label is sought.
    pub model_paths: Words,
    /// Static methods that make a manager of their class.
    pub manager_factories: Words,
}

/// Test frameworks.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct TestWords {
    /// They mark a function whose result is passed to parameters of its name.
    pub fixture_annotations: Words,
    /// The other functions that are given fixtures.
    pub fixture_users: Words,
    /// Files whose fixtures serve their folder and those below it.
    pub fixture_files: Words,
    /// They mark a generator that stands for what it yields.
    pub yielding_annotations: Words,
    /// Calls that open a group of examples about the class in their first argument.
    pub groups: Words,
    /// Calls that declare a value for a group, under their first argument or their own name.
    pub declarers: Words,
    /// Names for the class that a group is about.
    pub described_class: Words,
    /// Names for an instance of that class.
    pub described_instance: Words,
    /// Functions that make an instance of the class which their first argument spells.
    pub factories: Words,
    /// Members of a function that has been replaced by a double.
    pub double_members: Words,
    /// Functions that are given a double to set it up or check it.
    pub double_calls: Words,
    /// What tests call the object that they test.
    pub tested_objects: Words,
}

/// Where a string or symbol names a method.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct StringWords {
    /// A list of a class or an object and a string names a method.
    pub callable_pairs: bool,
    /// A method that passes elements to a callback may be given the name of their method.
    pub element_callbacks: bool,
    /// Calls that take the name of a method of their receiver.
    pub senders: Words,
    /// Calls in a class's body that register a method by its name.
    pub hooks: Words,
    /// Calls that look like hooks, but name fields.
    pub not_hooks: Words,
    /// Keyword arguments that name a method of the class.
    pub keywords: Words,
}

/// What the spelling of a name suggests.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct NameWords {
    /// Functions and methods of the language and of well-known libraries, whose name alone suggests
    /// none of the project's.
    pub common: Words,
    /// A receiver of unknown type is taken for an instance of the class that it spells.
    pub receivers_spell_classes: bool,
    /// Namespaces that are open by default, where a project may put its extensions.
    pub open_namespaces: Words,
    /// A template reads `a.b` through `getB()`, `isB()` or `hasB()`.
    pub templates_call_getters: bool,
}

impl RelationWords {
    /// Whether some methods of a model are read as properties.
    pub fn are_properties(&self) -> bool {
        !(self.to_one_calls.is_empty()
            && self.to_many_calls.is_empty()
            && self.attribute_signatures.is_empty())
    }
}

impl StringWords {
    /// Whether the argument of some call may name a method.
    pub fn are_arguments(&self) -> bool {
        self.element_callbacks
            || !(self.senders.is_empty() && self.hooks.is_empty() && self.keywords.is_empty())
    }
}
