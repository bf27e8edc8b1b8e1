//! An engine shares its snapshot, its graph and its cache with its host.

use context_router::{Cache, Engine, Worktree};

use crate::fixture::{Project, SHOP};

#[test]
fn the_graph_has_imports_and_packages_and_follows_edits() {
    let project = Project::new(
        r#"
//- web/package.json
{"name": "web", "dependencies": {"ui": "workspace:*"}}
//- web/cart.ts
import { total } from './total'
//- web/total.ts
export const total = 1
//- ui/package.json
{"name": "ui"}
//- broken/pom.xml
<project>
"#,
    );
    for _ in ["cold", "cached"] {
        let graph = project.engine.dependency_graph().unwrap();
        assert_eq!(graph.dependencies("web/cart.ts"), ["web/total.ts"]);
        assert_eq!(graph.dependencies("web"), ["ui"]);
        assert!(graph.notes()[0].starts_with("broken/pom.xml:"));
    }
    project.write("web/pay.ts", "import './total'\n");
    let graph = project.engine.dependency_graph().unwrap();
    assert_eq!(
        graph.dependents("web/total.ts"),
        ["web/cart.ts", "web/pay.ts"]
    );
}

#[test]
fn a_host_memoizes_on_the_engines_snapshot() {
    let project = Project::new("//- a.py\n");
    let worktree = Worktree::open(project.root()).unwrap();
    let answer = |computed: u8| {
        let snapshot = project.engine.snapshot().unwrap();
        let answer = worktree.memoize(&snapshot, "question", || Ok::<_, ()>(vec![computed]));
        answer.unwrap()[0]
    };
    assert_eq!([answer(1), answer(2)], [1, 1]);
    project.write("b.py", "");
    assert_eq!(answer(3), 3);
}

#[test]
fn engines_that_share_a_cache_share_answers() {
    let (project, cache) = (Project::new(SHOP), Cache::in_memory());
    let is_hit = |cache: &Cache| {
        let builder = Engine::builder().language_servers(false);
        let engine = builder.cache(cache.clone()).open(project.root()).unwrap();
        engine.references("Mailer").unwrap().is_cache_hit()
    };
    assert_eq!(
        [&cache, &cache, &Cache::in_memory()].map(is_hit),
        [false, true, false]
    );
}
