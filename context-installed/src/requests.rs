//! From a name as someone wrote it to the modules outside the repository that may offer it.

use std::sync::Arc;

use context_core::internal::facts::{ExpressionKind, FileFacts, Import, Imported};
use context_core::internal::{Language, Role, SymbolName};
use context_graph::internal::{Components, Ecosystem};
use context_resolve::{Resolver, Type};

use crate::ecosystems;

/// How many of the files that hold a name are parsed to learn where it comes from.
const MAX_FILES: usize = 16;
/// How many manifests are tried for a package that no import names.
const MAX_MANIFESTS: usize = 32;

/// A name in a module from outside the repository.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Request {
    /// The file that asks, which decides which installation is meant.
    pub from: String,
    pub(crate) family: Language,
    /// As an import writes it, with dots between the parts of a namespace.
    pub(crate) module: String,
    /// The path of names inside the module.
    pub(crate) names: Vec<String>,
    /// The installed package that asks, if it is not the repository.
    pub(crate) via: Option<String>,
    /// Code imports the module, so it is no mere guess from the spelling of the name.
    pub(crate) is_imported: bool,
    /// It is one of several tries, so only a definition of the last name is an answer.
    pub(crate) is_try: bool,
}

impl Request {
    /// What the repository's code means by a name, going by its imports and types. With `only`, what
    /// that one file means.
    pub fn by_code(resolver: &Resolver<'_>, name: &SymbolName, only: Option<&str>) -> Vec<Self> {
        let parts = parts_of(name);
        let files = only.map_or_else(|| files_with(resolver, &parts), |file| vec![file.into()]);
        let codebase = resolver.codebase();
        codebase.prefetch(&Vec::from_iter(files.iter().map(|file| &**file)));
        let parsed = || {
            files
                .iter()
                .filter_map(|file| Some((file, codebase.facts(file)?)))
        };
        let mut requests = Vec::from_iter(
            parsed().flat_map(|(file, facts)| imported(resolver, file, &facts, &parts)),
        );
        let is_imported = !requests.is_empty();
        if !is_imported {
            requests.extend(inherited(resolver, name));
            requests.extend(parsed().flat_map(|(file, facts)| used(resolver, file, &facts, name)));
        }
        if !is_imported && name.qualifiers.is_empty() {
            let first = parsed().find(|(_, facts)| {
                facts.language == Language::Rust && is_member(facts, &name.name)
            });
            requests.extend(
                first
                    .into_iter()
                    .flat_map(|(file, facts)| of_traits(resolver, file, &facts, &parts)),
            );
        }
        requests
    }

    /// What a name means if it starts with that of a package, as `httpx.get` and `@scope/a.b` do.
    pub fn by_spelling(resolver: &Resolver<'_>, written: &str) -> Vec<Self> {
        let last_folder = written.rfind('/').map_or(0, |slash| slash + 1);
        let Some(end) = written[last_folder..]
            .find(['.', ':', '#', '\\'])
            .filter(|end| *end > 0)
        else {
            return match written.strip_prefix('\\') {
                Some(absolute) => Self::by_spelling(resolver, absolute),
                None => Vec::new(),
            };
        };
        let (module, rest) = written.split_at(last_folder + end);
        let Some(names) = SymbolName::parse(rest).as_ref().map(parts_of) else {
            return Vec::new();
        };
        let sources = Components::sources(resolver.codebase().snapshot());
        let mut manifests =
            Vec::from_iter(sources.filter_map(|file| {
                Some((&file.path, Ecosystem::of_manifest(&file.path)?.family()?))
            }));
        manifests.sort_by_key(|(file, _)| file.matches('/').count());
        let request = |(file, family): (&Arc<str>, Language)| Self {
            from: file.to_string(),
            family,
            module: module.to_owned(),
            names: names.clone(),
            via: None,
            is_imported: false,
            is_try: false,
        };
        let requests = manifests.into_iter().take(MAX_MANIFESTS).map(request);
        requests
            .filter(|it| ecosystems::is_known(it.family))
            .collect()
    }

    /// The request for something external and then some more names, as a file would make it.
    pub(crate) fn of_type(
        from: &str,
        family: Language,
        external: &Type,
        more: &[String],
    ) -> Option<Self> {
        let Type::External { module, name, .. } = external else {
            return None;
        };
        let own = name
            .split('.')
            .filter(|part| !part.is_empty())
            .map(str::to_owned);
        let mut names = Vec::from_iter(own.chain(more.iter().cloned()));
        // These two can name a dependency's items with no import.
        let module = match (module, family) {
            (Some(module), _) => module.clone(),
            (None, Language::Rust) if names.len() > 1 => names.remove(0),
            (None, Language::Php) => String::new(),
            (None, _) => return None,
        };
        ecosystems::is_known(family).then(|| Self {
            from: from.to_owned(),
            family,
            module,
            names,
            via: None,
            is_imported: true,
            is_try: false,
        })
    }
}

fn parts_of(name: &SymbolName) -> Vec<String> {
    name.qualifiers
        .iter()
        .chain([&name.name])
        .cloned()
        .collect()
}

/// The files that hold the first or last part of a name. Source that holds both comes first.
fn files_with(resolver: &Resolver<'_>, parts: &[String]) -> Vec<Arc<str>> {
    let ends = [parts.first(), parts.last()].map(|part| part.map_or("", String::as_str));
    let mut mentions = resolver.codebase().mentions(&ends);
    mentions.retain(|it| ecosystems::is_known(it.language.family()));
    mentions.sort_by(|a, b| a.path.cmp(&b.path));
    let mut files = Vec::from_iter(mentions.chunk_by(|a, b| a.path == b.path));
    files.sort_by_cached_key(|own| (own.len() < ends.len(), own[0].word, Role::of(&own[0].path)));
    files
        .iter()
        .take(MAX_FILES)
        .map(|own| own[0].path.clone())
        .collect()
}

/// The requests of the imports that bring in the first part of a name.
fn imported(
    resolver: &Resolver<'_>,
    file: &Arc<str>,
    facts: &FileFacts,
    parts: &[String],
) -> Vec<Request> {
    let Some((first, rest)) = parts.split_first() else {
        return Vec::new();
    };
    let binds_first = |import: &Import| match (import.local, import.imported) {
        (Some(local), _) if facts[local] == **first => true,
        (_, Imported::Name(name)) => facts[name] == **first,
        (None, Imported::Module) => {
            facts.language == Language::Go && ecosystems::go_name(&import.module) == first
        }
        _ => false,
    };
    let imports = facts
        .imports
        .iter()
        .enumerate()
        .filter(|(_, import)| binds_first(import));
    let externals = imports.filter_map(|(index, _)| resolver.imported_from_outside(file, index));
    externals
        .filter_map(|it| Request::of_type(file, facts.language.family(), &it, rest))
        .collect()
}

fn is_member(facts: &FileFacts, wanted: &str) -> bool {
    let mut kinds = facts.expressions.iter().map(|expression| &expression.kind);
    kinds.any(|kind| matches!(kind, ExpressionKind::Member { name, .. } if facts[*name] == *wanted))
}

/// The requests for a method of each trait that a file imports for its methods, and so never names.
fn of_traits(
    resolver: &Resolver<'_>,
    file: &Arc<str>,
    facts: &FileFacts,
    method: &[String],
) -> Vec<Request> {
    let is_unnamed = |import: &Import| {
        let mut uses = facts.expressions.iter();
        import
            .local
            .is_none_or(|local| !uses.any(|it| it.kind == ExpressionKind::Name(local)))
    };
    let imports = facts
        .imports
        .iter()
        .enumerate()
        .filter(|(_, import)| is_unnamed(import));
    let externals = imports.filter_map(|(index, _)| resolver.imported_from_outside(file, index));
    let requests = externals.filter_map(|it| Request::of_type(file, Language::Rust, &it, method));
    requests
        .map(|request| Request {
            is_try: true,
            ..request
        })
        .collect()
}

/// The requests for a member that one of the repository's types may have from a dependency's.
fn inherited(resolver: &Resolver<'_>, name: &SymbolName) -> Vec<Request> {
    let Some((owner, outer)) = name.qualifiers.split_last() else {
        return Vec::new();
    };
    let owner = SymbolName {
        qualifiers: outer.to_vec(),
        name: owner.clone(),
    };
    let classes = resolver
        .definitions(&owner)
        .into_iter()
        .filter(|it| it.definition().kind.is_type());
    let each = classes.flat_map(|class| {
        let (file, family) = (class.path.clone(), class.facts.language.family());
        members(resolver, &file, family, Type::Project(class), &name.name)
    });
    each.collect()
}

/// The requests of the expressions that end in a name, by what they or their receivers are.
fn used(
    resolver: &Resolver<'_>,
    file: &Arc<str>,
    facts: &FileFacts,
    name: &SymbolName,
) -> Vec<Request> {
    let family = facts.language.family();
    let types = |id| resolver.types(file, id).into_iter().map(|(found, _)| found);
    let mut requests = Vec::new();
    for (id, expression) in facts
        .each_expression()
        .filter(|(id, _)| facts.last_name(*id) == Some(&name.name))
    {
        match (&expression.kind, name.qualifiers.last()) {
            (ExpressionKind::Member { object, .. }, qualifier) => {
                let found = types(*object)
                    .flat_map(|owner| members(resolver, file, family, owner, &name.name));
                requests.extend(found.filter(|request| {
                    qualifier.is_none_or(|it| {
                        facts.last_name(*object) == Some(it) || request.names.contains(it)
                    })
                }));
            }
            (ExpressionKind::Name(_), None) => {
                let found = types(id).filter_map(|own| Request::of_type(file, family, &own, &[]));
                requests.extend(found.filter(|request| request.names.last() == Some(&name.name)));
            }
            _ => {}
        }
    }
    requests
}

/// The requests for a member of an external type, or of the external supertypes of an own one.
fn members(
    resolver: &Resolver<'_>,
    file: &str,
    family: Language,
    owner: Type,
    name: &str,
) -> Vec<Request> {
    let owners = match owner {
        Type::Project(class) => resolver.supertypes(&class),
        external => vec![external],
    };
    let name = [name.to_owned()];
    owners
        .iter()
        .filter_map(|owner| Request::of_type(file, family, owner, &name))
        .collect()
}
