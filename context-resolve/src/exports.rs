//! What a module offers under a name, in the languages whose modules are files or folders.

use context_core::internal::facts::{DefinitionKind, Import, Imported, ScopeId};
use context_core::internal::{Language, Symbol, path};

use super::file::File;
use super::names::defined_in;
use super::value::{Form, Value, Values};
use super::{Question, Resolver};

impl Resolver<'_> {
    pub(super) fn export(&self, file: &File, name: &str) -> Values {
        self.remembered(file, Question::Export(name.into()), || {
            match file.family() {
                Language::TypeScript => self.script_export(file, name),
                Language::Python => (self.declared_in(file, ScopeId::FILE, name))
                    .or_else(|| self.python_submodule(&Value::Module(file.clone()), name)),
                _ => self.declared_in(file, ScopeId::FILE, name),
            }
        })
    }

    fn script_export(&self, file: &File, name: &str) -> Values {
        let facts = &file.facts;
        let listed = |name: &str| -> Values {
            let exports = facts.exports.iter();
            (exports.filter(|export| &facts[export.name] == name))
                .map(|export| self.meaning(file, export.value))
                .collect()
        };
        let is_exported = |value: &Value| {
            let symbol = value.symbol();
            symbol.is_some_and(|symbol| symbol.definition().is_exported || name == "default")
        };
        listed(name)
            .with(defined_in(file, ScopeId::FILE, name).filtered(is_exported))
            .or_else(|| self.re_export(file, name))
            .or_else(|| match name {
                // A CommonJS module is its own default export.
                "default" if !facts.exports.is_empty() => Value::Module(file.clone()).into(),
                "default" => Values::default(),
                _ if facts.language != Language::JavaScript => Values::default(),
                _ => self
                    .load(&listed("default"))
                    .then(|all| self.member(all, name)),
            })
    }

    fn re_export(&self, file: &File, name: &str) -> Values {
        let imports = || {
            let all = file.facts.imports.iter().enumerate();
            all.filter(|(_, import)| import.is_exported)
        };
        let is_named = |import: &Import| import.local.is_some_and(|own| &file.facts[own] == name);
        if let Some((index, _)) = imports().find(|(_, import)| is_named(import)) {
            return self.import_value(file, index);
        }
        imports()
            .filter(|(_, import)| import.imported == Imported::Everything && name != "default")
            .filter(|(_, import)| self.modules.may_export(&file.path, &import.module, name))
            .map(|(index, _)| {
                self.import_value(file, index).then(|module| match module {
                    Value::Module(module) => self.export(module, name),
                    _ => Values::default(),
                })
            })
            .find(|found| !found.is_empty())
            .unwrap_or_default()
    }

    /// A name that a script neither defines nor imports, as an ambient type of a `.d.ts` file.
    pub(super) fn script_global(&self, file: &File, name: &str) -> Values {
        if !name.starts_with(char::is_uppercase) {
            return Values::default();
        }
        let mut paths = self.modules.declaring(Language::TypeScript, None, name);
        paths.sort_by_key(|other| usize::MAX - path::shared_depth(&file.path, other));
        let declared = |other: File| -> Values {
            let all = other.definitions_named(name);
            (all.filter(is_ambient)).collect()
        };
        let mut found = paths
            .iter()
            .filter_map(|path| self.file(path))
            .map(declared);
        found.find(|found| !found.is_empty()).unwrap_or_default()
    }

    pub(super) fn python_submodule(&self, module: &Value, name: &str) -> Values {
        let folder = match module {
            Value::Module(file) if path::stem(&file.path) == "__init__" => path::parent(&file.path),
            Value::Package(Language::Python, folder) => folder,
            _ => return Values::default(),
        };
        let location = self.modules.python_module(folder, name);
        location.map_or_else(Values::default, |at| self.module_at(Language::Python, at))
    }

    pub(super) fn in_go_package(&self, folder: &str, name: &str) -> Values {
        let paths = self.modules.declaring(Language::Go, Some(folder), name);
        let files = paths.iter().filter_map(|path| self.file(path));
        (files.map(|file| go_declared(&file, name))).collect()
    }

    /// A folder may hold a package and its external tests, which do not see each other's names.
    pub(super) fn in_own_go_package(&self, file: &File, name: &str) -> Values {
        let package = self.modules.go_package_of(&file.path);
        let found = self.in_go_package(path::parent(&file.path), name);
        found.filtered(|value| {
            let symbol = value.symbol();
            symbol.is_some_and(|symbol| self.modules.go_package_of(&symbol.path) == package)
        })
    }

    /// The module that the path of a `use` names.
    pub(super) fn rust_path(&self, file: &File, import: &Import) -> Values {
        let mut parts = import.module.split("::").filter(|part| !part.is_empty());
        let Some(first) = parts.next() else {
            return Values::default();
        };
        let start = self.rust_first(file, import.scope, first);
        parts.fold(self.load(&start), |modules, part| {
            self.load(&modules.then(|module| self.rust_step(module, part)))
        })
    }

    pub(super) fn rust_item(
        &self,
        file: &File,
        import: &Import,
        of: &Values,
        name: &str,
    ) -> Values {
        match name {
            _ if import.module.is_empty() => self.rust_first(file, import.scope, name),
            "self" => of.clone(),
            _ => of.then(|module| self.member(module, name)),
        }
    }

    fn rust_first(&self, file: &File, scope: ScopeId, name: &str) -> Values {
        let is_path = |value: &Value| {
            let symbol = value.symbol();
            symbol.is_none_or(|symbol| !symbol.definition().kind.is_callable())
        };
        // Wildcards come last, since their own paths start here too.
        let scopes = file.facts.scopes_from(scope);
        (scopes.map(|scope| defined_in(file, scope, name)))
            .collect::<Values>()
            .filtered(is_path)
            .or_else(|| self.rust_root(file, scope, name))
            .or_else(|| match name {
                "std" | "core" | "alloc" => Values::default(),
                _ => self.lookup(file, scope, name).filtered(is_path),
            })
            .or_else(|| Value::external(Some(name), "", Form::Item).into())
    }

    fn rust_step(&self, module: &Value, name: &str) -> Values {
        match (module, name) {
            (Value::Module(file), "super") => self.rust_parent_module(file, ScopeId::FILE),
            (Value::Definition(inline, _), "super") => {
                rust_module_around(&self.file_of(inline), inline.definition().scope)
            }
            _ => self.member(module, name),
        }
    }

    fn rust_root(&self, file: &File, scope: ScopeId, name: &str) -> Values {
        let root = match name {
            "self" => return rust_module_around(file, scope),
            "super" => return self.rust_parent_module(file, scope),
            "crate" | "$crate" => Some(self.modules.rust_root(&file.path)),
            _ => self.modules.rust_library(&file.path, name),
        };
        let module = root.and_then(|root| self.file(&root)).map(Value::Module);
        module.map(Values::from).unwrap_or_default()
    }

    /// A crate, or a macro, which is in scope without an import.
    pub(super) fn rust_global(&self, file: &File, scope: ScopeId, name: &str) -> Values {
        self.rust_root(file, scope, name).or_else(|| {
            let is_macro = |symbol: &Symbol| symbol.definition().kind == DefinitionKind::Macro;
            let with_macros = self.modules.declaring(Language::Rust, None, "macro_rules");
            let mut paths = self.modules.declaring(Language::Rust, None, name);
            paths.retain(|path| with_macros.contains(path));
            let nearest = (paths.iter()).max_by_key(|other| path::shared_depth(&file.path, other));
            let holder = nearest.and_then(|path| self.file(path));
            (holder.iter())
                .flat_map(|holder| holder.definitions_named(name).filter(is_macro))
                .collect()
        })
    }

    pub(super) fn rust_parent_module(&self, file: &File, scope: ScopeId) -> Values {
        rust_module_around(file, scope).then(|module| match module {
            Value::Definition(inline, _) => rust_module_around(file, inline.definition().scope),
            _ => {
                let parent = self.modules.rust_parent(&file.path);
                let module = parent.and_then(|path| self.file(&path)).map(Value::Module);
                module.map(Values::from).unwrap_or_default()
            }
        })
    }

    /// The file behind `mod a;`.
    pub(super) fn rust_module_file(&self, module: &Symbol) -> Values {
        let inline_path = module.facts.name_path(module.id).join("/");
        let path = self.modules.rust_child(&module.path, &inline_path);
        let module = path.and_then(|path| self.file(&path)).map(Value::Module);
        module.map(Values::from).unwrap_or_default()
    }
}

fn rust_module_around(file: &File, scope: ScopeId) -> Values {
    let mut holders = (file.facts.scopes_from(scope)).filter_map(|id| file.facts[id].definition);
    match holders.find(|id| file.facts[*id].kind == DefinitionKind::Module) {
        Some(inline) => Value::definition(file.symbol(inline)).into(),
        None => Value::Module(file.clone()).into(),
    }
}

/// A definition of a Go package, whether or not the file's `package` line opens a scope.
fn go_declared(file: &File, name: &str) -> Values {
    let is_top_level = |symbol: &Symbol| {
        let definition = symbol.definition();
        let parent = definition.parent.map(|id| file.facts[id].kind);
        definition.owner.is_none()
            && definition.kind != DefinitionKind::Namespace
            && parent.is_none_or(|kind| kind == DefinitionKind::Namespace)
    };
    file.definitions_named(name).filter(is_top_level).collect()
}

fn is_ambient(symbol: &Symbol) -> bool {
    let parent = symbol.definition().parent;
    parent.is_none_or(|parent| &symbol.facts[symbol.facts[parent].name] == "global")
}
