//! What the resolver must be told about a language.
//!
//! Nothing here has a default, so a language does not compile until every question is answered.

use std::rc::Rc;
use std::sync::Arc;

use context_core::internal::Symbol;
use context_core::internal::facts::{ExpressionId, Import, ScopeId};

use crate::conventions::ConventionFile;
use crate::modules::{Location, Modules};
use crate::value::Values;
use crate::{File, Resolver};

type Locate = fn(&Modules<'_>, &str, &str) -> Location;
type ProjectNamespaces = fn(&Modules<'_>, &str) -> Rc<[String]>;
type PackageMember = fn(&Resolver<'_>, &str, &str) -> Values;
type SymbolValues = fn(&Resolver<'_>, &Symbol) -> Values;
type BindsName = fn(&Resolver<'_>, &File, &Import, &str) -> bool;
type LambdaReceiver = fn(&File, ScopeId) -> Option<ExpressionId>;

/// The rules of one language.
#[derive(Clone, Copy)]
pub(crate) struct Semantics {
    pub imports: Imports,
    pub names: Names,
    pub types: Types,
    pub members: Members,
    pub calls: Calls,
    /// The words of its standard library and frameworks.
    pub conventions: &'static ConventionFile,
}

impl Semantics {
    /// Whether to name a method is to call it.
    pub fn names_are_calls(&self) -> bool {
        self.members.access == MemberAccess::AlwaysCalls
    }

    pub fn has_mixin_modules(&self) -> bool {
        self.names.module_blocks == ModuleBlocks::Mixin
    }

    pub fn has_overloads(&self) -> bool {
        self.calls.overloads != Overloads::Absent
    }
}

/// How imports lead to files and to what those offer.
#[derive(Clone, Copy)]
pub(crate) struct Imports {
    /// Where a module, as a file at some path writes it, leads. `None` if imports name no file or
    /// folder.
    pub locate: Option<Locate>,
    /// The module or namespace that an import names.
    pub module: fn(&Resolver<'_>, &File, &Import) -> Values,
    /// What an import takes by name from that module.
    pub item: fn(&Resolver<'_>, &File, &Import, &Values, &str) -> Values,
    /// The files that the import with an index depends on.
    pub files: fn(&Resolver<'_>, &File, usize) -> Vec<Arc<str>>,
    /// What a file offers under a name.
    pub export: fn(&Resolver<'_>, &File, &str) -> Values,
    /// What the folder at a path offers under a name, if a folder can be a module.
    pub package_member: Option<PackageMember>,
    /// The file behind a module that is declared with no body, as by `mod a;`.
    pub declared_module: Option<SymbolValues>,
    /// Whether an import with no alias binds a name all the same.
    pub binds_implicitly: Option<BindsName>,
    /// The namespaces that a project opens for the file at a path.
    pub project_namespaces: Option<ProjectNamespaces>,
    /// The names that a file's text seems to declare for other files. It only picks files to parse,
    /// so it may list too many.
    pub declared_names: fn(&str) -> Vec<&str>,
    /// Only files whose names end so declare names for files that do not import them.
    pub declaring_suffix: Option<&'static str>,
    /// A pass over all of a project's files can take seconds, so a text search that was already
    /// made is used in its place.
    pub prefers_text_search: bool,
    /// Which names make a file depend on others that it does not import.
    pub unimported: Unimported,
    /// A file that depends on another always spells that file's name or its folder's.
    pub spell_the_file: bool,
    /// The files of a folder are one module, so a file's own name qualifies nothing.
    pub folder_is_module: bool,
    /// A module that is used as a value stands for its default export.
    pub default_exports: bool,
    /// A module may be one exported object, which an import of the whole module binds.
    pub common_js: bool,
    /// A wildcard import that holds a dot includes a file, and opens no namespace.
    pub includes_files: bool,
    /// A wildcard import adds names to the scope that it stands in, ahead of outer scopes.
    pub wildcards_are_scoped: bool,
    /// A scope may both define and import a name, and then both count.
    pub merge_with_definitions: bool,
    /// An import that leads nowhere still hides any global of its name.
    pub hide_globals: bool,
}

/// See [`Imports::unimported`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Unimported {
    /// None: every dependency is imported.
    None,
    /// Capitalised names.
    Capitalized,
    /// Any name, alone or after that of a package.
    All,
}

/// How a name with no receiver is looked up.
#[derive(Clone, Copy)]
pub(crate) struct Names {
    /// What a name means when no scope of its file has it.
    pub global: fn(&Resolver<'_>, &File, ScopeId, &str) -> Values,
    /// The definitions of a name directly inside a dotted namespace, as one file sees them.
    pub in_namespace: fn(&Resolver<'_>, &File, &str, &str) -> Vec<Symbol>,
    /// What `super` stands for in a scope.
    pub super_value: fn(&Resolver<'_>, &File, ScopeId) -> Values,
    /// The expression that `this` stands for in a lambda, if a call can rebind it.
    pub lambda_receiver: Option<LambdaReceiver>,
    /// What a name that the project does not define is taken for.
    pub unknown: UnknownName,
    /// Which definitions a file may name although nothing was seen to bring them in.
    pub globals: Globals,
    /// What the name of a variable can hide.
    pub variables: Variables,
    /// What a second binding of a variable in one scope does to its type.
    pub rebinding: Rebinding,
    /// Where a type's members can be named with no receiver.
    pub implicit_receiver: ImplicitReceiver,
    /// What a module that is written inside a file is.
    pub module_blocks: ModuleBlocks,
    /// An inner function sees the variables that are bound after it.
    pub hoists_variables: bool,
    /// Code in the namespace `a.b` sees the names of `a`.
    pub sees_outer_namespaces: bool,
    /// Classes and modules are the namespaces of capitalised names, in every file that opens them.
    pub constants_nest: bool,
    /// A name alone may be a member of a receiver that the file does not show, such as a block's.
    pub has_unseen_receivers: bool,
    /// A pattern takes members out of an object, under their own names or others.
    pub destructures: bool,
}

/// See [`Names::unknown`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum UnknownName {
    /// An item of the language or a dependency.
    External,
    /// The same if it is capitalised, and otherwise a method that came from somewhere unseen.
    ExternalIfCapitalized,
    /// The start of a path through namespaces.
    Namespace,
    /// The same, or a generated or inherited field.
    NamespaceOrField,
}

/// See [`Names::globals`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Globals {
    /// Any at the top of a file, since a tool or a script tag may provide it.
    TopLevel,
    /// Any that is exported.
    Exported,
    /// An exported one, in a file that has a wildcard import.
    ThroughWildcards,
}

/// See [`Names::variables`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Variables {
    /// Only other variables, since a sigil marks them.
    HaveSigil,
    /// Types and functions too.
    HideEverything,
    /// Functions, but no types.
    ApartFromTypes,
    /// Neither types nor the names in calls.
    ApartFromTypesAndMethods,
}

/// See [`Names::rebinding`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Rebinding {
    /// It is a new variable.
    Shadows,
    /// The variable keeps the type that it was declared with.
    KeepsType,
    /// The variable takes the type of the new value.
    Retypes,
}

/// See [`Names::implicit_receiver`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ImplicitReceiver {
    /// Nowhere.
    Never,
    /// In the class's body, but not in its methods.
    InClassBody,
    /// Anywhere inside the type.
    InType,
    /// There, and in its methods that are written outside it.
    InTypeAndAddedMethods,
}

/// See [`Names::module_blocks`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ModuleBlocks {
    /// The language has none.
    Absent,
    /// A scope whose names are its members.
    Scope,
    /// The same, and it sees nothing of the module around it.
    ClosedScope,
    /// A holder of methods, which classes include.
    Mixin,
}

/// What written types mean, and how types relate.
#[derive(Clone, Copy)]
pub(crate) struct Types {
    /// Whether two definitions with one name, both types or neither, are parts of one thing.
    pub is_same: fn(&Resolver<'_>, &Symbol, &Symbol) -> bool,
    /// The definitions that add members or supertypes to a type. It may list the type itself.
    pub other_parts: fn(&Resolver<'_>, &Symbol) -> Vec<Symbol>,
    /// The values that a variable describes, if one can be written as a type.
    pub variable_as_type: Option<SymbolValues>,
    /// How a type comes to be a subtype.
    pub subtyping: Subtyping,
    /// What a loop takes from a map.
    pub map_iteration: MapIteration,
    /// What the signature of a class holds if it can have no subtypes.
    pub final_markers: &'static [&'static str],
    /// A class's header may call the constructor of its base.
    pub header_calls_base: bool,
    /// Libraries declare few types, so what one returns may well be the project's own.
    pub is_dynamic: bool,
    /// A type is written as an ordinary expression, and looked up as one.
    pub are_values: bool,
    /// In the written type `a.B`, `a` is a type or a module and never a variable.
    pub qualifier_is_type: bool,
    /// The operand of `new` is an ordinary expression.
    pub new_takes_value: bool,
    /// A call of a class makes an instance, with no `new`.
    pub calls_construct: bool,
    /// A class that declares no type parameters takes those that its bases name.
    pub parameters_from_bases: bool,
    /// A receiver that may be of several classes proves a use of none of them.
    pub unions_are_uncertain: bool,
    /// Item 0 of a value that is no tuple is the value itself, as in `a, ok := b[c]` or the pattern
    /// `Some(a)`.
    pub index_zero_unwraps: bool,
}

/// See [`Types::subtyping`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Subtyping {
    /// It extends classes and implements interfaces, and calls dispatch through both.
    Inheritance,
    /// It names the interfaces that it implements. Only those have subtypes.
    DeclaredInterfaces,
    /// It has an interface's methods. Embedding shares members but does not dispatch.
    ImplicitInterfaces,
}

/// See [`Types::map_iteration`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum MapIteration {
    /// Each key.
    Keys,
    /// Each value.
    Values,
    /// Each key with its value.
    Pairs,
}

/// How the members of a value are found.
#[derive(Clone, Copy)]
pub(crate) struct Members {
    /// A type's members of one name that are outside its body and its file's own additions.
    pub elsewhere: fn(&Resolver<'_>, &Symbol, &str) -> Values,
    /// How members written outside a type rank against those inside it.
    pub outside: OutsideMembers,
    /// How a field and a method of one name are told apart.
    pub access: MemberAccess,
    /// How static members and those of instances are told apart.
    pub statics: StaticMembers,
    /// Where a private method can be named.
    pub privacy: Privacy,
    /// Where functions that extend another type are written.
    pub extensions: Extensions,
    /// `a['b']` is the member `b`, of a value or of a type.
    pub string_index: bool,
    /// An object literal may hold any function, and implements the interface that its place
    /// declares.
    pub object_literals: bool,
    /// `getA()` and the property `a` stand for each other.
    pub bean_properties: bool,
    /// The compiler gives each field such accessors, for a related language to call.
    pub generates_accessors: bool,
}

/// See [`Members::outside`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum OutsideMembers {
    /// The type declares them all, so their bodies are not sought. A nested type may be defined
    /// outside.
    Declared,
    /// Both count, since a field and a method may share a name.
    Merged,
    /// They count if the type has none of the name.
    Fallback,
}

/// See [`Members::access`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum MemberAccess {
    /// They are not: a method is a field that holds a function.
    Uniform,
    /// They are different things, though the syntax of a use may fit either.
    ByDeclaration,
    /// A method is always called, and a field never is.
    ByCallSyntax,
    /// To name a method is to call it. Only `@a` is a field.
    AlwaysCalls,
}

/// See [`Members::statics`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum StaticMembers {
    /// They are not.
    Shared,
    /// Those on the receiver's side win.
    Preferred,
    /// A class offers only those on the receiver's side.
    Separate,
}

/// See [`Members::privacy`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Privacy {
    /// In its own file.
    File,
    /// In its own folder.
    Folder,
    /// Anywhere, as far as the resolver can tell.
    Unchecked,
}

/// See [`Members::extensions`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Extensions {
    /// The language has none.
    Absent,
    /// As static methods of a class.
    InClasses,
    /// As free functions, which are imported by name.
    TopLevel,
}

/// How calls and their callbacks are typed.
#[derive(Clone, Copy)]
pub(crate) struct Calls {
    /// Whether functions of one name are told apart by their parameters.
    pub overloads: Overloads,
    /// Default arguments may be declared apart from the function's body.
    pub defaults_in_prototypes: bool,
    /// To call a field, such as an attribute or a record's component, is to read it.
    pub read_fields: bool,
    /// A function may declare the types of its callback's parameters.
    pub declare_callbacks: bool,
    /// A parameter with no type has that of the member that its function overrides.
    pub overrides_inherit_types: bool,
    /// A member of which nothing is known holds or returns what the one that it overrides does.
    pub overrides_inherit_results: bool,
    /// `super` alone calls the inherited method of the same name.
    pub bare_super: bool,
}

/// See [`Calls::overloads`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Overloads {
    /// A name has one function.
    Absent,
    /// By their number and types.
    ByParameters,
    /// Only against the declarations of a related language that has overloads, as C shares headers
    /// with C++.
    InFamilyOnly,
}
