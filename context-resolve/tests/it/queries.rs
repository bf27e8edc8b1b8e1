//! Definitions, implementations, calls, types and questions about single expressions.

use context_core::Confidence;
use context_core::internal::{Symbol, SymbolName};
use context_resolve::{Declaration, Resolver, Type};
use context_test_utils::Project;

const SHOP: &str = "
//- base.ts
export abstract class Store { save(): void {} load(): void {} }
//- disk.ts
import { Store } from './base'
export class Disk extends Store { save() {} }
//- fast.ts
import { Disk } from './disk'
export class Fast extends Disk { save() {} }
//- Cart.gateway.ts
const make = () => ({ save() {} })
export default make()
//- page.ts
import { Socket } from 'net'
import Basket from './Cart.gateway'
import { Disk } from './disk'
import { Fast } from './fast'
export function show(disk: Disk, socket: Socket) {
  Basket.save()
  disk.load()
  socket.write(new Fast())
}
";

fn names(found: Vec<(Symbol, Confidence)>) -> Vec<String> {
    found
        .iter()
        .map(|(symbol, _)| symbol.qualified_name())
        .collect()
}

#[test]
fn a_qualifier_is_an_owner_a_subtype_a_file_or_an_alias() {
    let project = Project::new(SHOP);
    for (name, expected) in [
        ("Disk::save", "[disk.ts:2 Disk.save]"),
        ("Fast.load", "[base.ts:1 Store.load]"),
        ("CartGateway.save", "[Cart.gateway.ts:1 make.save]"),
        ("Basket.save", "[Cart.gateway.ts:1 make.save]"),
        ("page.show", "[page.ts:5 show]"),
        ("Missing.save", "[]"),
    ] {
        let found = Resolver::new(&project).definitions(&SymbolName::parse(name).unwrap());
        assert_eq!(format!("{found:?}"), expected, "{name}");
    }
}

#[test]
fn a_qualified_name_parses_only_the_files_that_may_define_it() {
    let project = Project::new(SHOP);
    project.symbol("Fast.save");
    assert_eq!(project.parsed_files(), ["fast.ts"]);
}

#[test]
fn implementations_include_those_of_subtypes() {
    let project = Project::new(SHOP);
    for (name, expected) in [
        ("Store", ["Disk", "Fast"]),
        ("Store.save", ["Disk.save", "Fast.save"]),
    ] {
        let target = project.symbol(name);
        let found = Resolver::new(&project).implementations(&target, &project.files_with(&target));
        assert_eq!(names(found), expected);
    }
}

#[test]
fn calls_and_types_are_the_projects_own() {
    let project = Project::new(SHOP);
    let (resolver, show) = (Resolver::new(&project), project.symbol("show"));
    assert_eq!(names(resolver.calls(&show)), ["make.save", "Store.load"]);
    assert_eq!(names(resolver.relevant_types(&show)), ["Disk", "Fast"]);
}

#[test]
fn an_expression_has_types_and_a_declaration() {
    let project = Project::new(SHOP);
    let (resolver, show) = (Resolver::new(&project), project.symbol("show"));
    let named = |name| {
        let mut ids = show.facts.each_expression().map(|(id, _)| id);
        ids.find(|id| show.facts.last_name(*id) == Some(name))
            .unwrap()
    };
    let socket = Type::External {
        module: Some("net".to_owned()),
        name: "Socket".to_owned(),
        is_derived: false,
    };
    assert_eq!(
        resolver.types(&show.path, named("socket")),
        [(socket, Confidence::Resolved)]
    );
    assert_eq!(
        names(resolver.referents(&show.path, named("load"))),
        ["Store.load"]
    );
    let declaration = resolver.declaration(&show.path, named("disk"));
    assert!(matches!(declaration, Some(Declaration::Binding(_))));
    let bases = ["Disk", "Store"].map(|name| Type::Project(project.symbol(name)));
    assert_eq!(resolver.supertypes(&project.symbol("Fast")), bases);
}
