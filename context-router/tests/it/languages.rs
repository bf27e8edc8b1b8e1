//! Files whose language their extension does not tell, or that hold code among other text.

use context_router::Query;

use crate::fixture::Project;

#[test]
fn a_script_is_known_by_its_shebang_or_its_usual_name() {
    let project = Project::new(
        "
//- ledger/sums.py
def tally(rows): ...
//- bin/close-books
#!/usr/bin/env -S python3.12 -u
from ledger.sums import tally
def close_month():
    tally([1, 2])
//- NOTES
tally([1, 2])
//- Rakefile
def seed_all; end
task(:seed) { seed_all }
",
    );
    project.check_uses("tally", &["bin/close-books:4 Resolved"]);
    project.check_uses("seed_all", &["Rakefile:2 Resolved"]);
    project.check(
        Query::symbol("close_month"),
        "\nDefinition\n  bin/close-books:3-4  def close_month()\n",
    );
}

#[test]
fn svelte_and_astro_resolve_as_typescript_does() {
    let project = Project::new(
        "
//- water.ts
export class Bed { litres() {} }
export const beds: Bed[] = []
//- Beds.svelte
<script lang=\"ts\">
  import { beds } from './water'
  function growBed() { beds[0].litres() }
</script>
{#each beds as bed, i (i)}
  <button onclick={growBed}>{bed.litres()} litres</button>
{/each}
//- index.astro
---
import { beds } from './water'
import Beds from './Beds.svelte'
---
<Beds />
{beds.map((bed) => <p>It's {bed.litres()}</p>)}
",
    );
    project.check_uses(
        "Bed.litres",
        &[
            "Beds.svelte:3 Resolved",
            "Beds.svelte:6 Resolved",
            "index.astro:6 Resolved",
        ],
    );
    project.check_uses("growBed", &["Beds.svelte:6 Resolved"]);
    project.check_uses("Beds", &["index.astro:5 Resolved"]);
}

#[test]
fn the_code_cells_of_a_notebook_resolve_as_python_does() {
    let project = Project::new(
        r#"
//- sums.py
def tally(rows): ...
//- report.ipynb
{"cells": [
 {"cell_type": "markdown", "source": ["tally(rows)"]},
 {"cell_type": "code", "source": [
  "%load_ext autoreload\n",
  "from sums import tally\n",
  "def show():\n",
  "    print(\"sum\", tally([]))"
 ]}
]}
"#,
    );
    project.check_uses("tally", &["report.ipynb:7 Resolved"]);
    assert_eq!(
        project.answer(Query::symbol("show")).evidence()[0].range(),
        Some((6, 7))
    );
}

#[cfg(feature = "light-languages")]
mod light {
    use super::*;

    #[test]
    fn each_language_gives_a_definition_and_its_use() {
        for (extension, text) in [
            (
                "dart",
                "int squeeze_fruit() => 1;\nvoid main() { squeeze_fruit(); }",
            ),
            (
                "ex",
                "def squeeze_fruit(n) when n > 0, do: n\ndef run, do: squeeze_fruit(3)",
            ),
            (
                "graphql",
                "type squeeze_fruit { a: Int }\ntype B { a: squeeze_fruit }",
            ),
            ("lua", "local function squeeze_fruit() end\nsqueeze_fruit()"),
            (
                "proto",
                "message squeeze_fruit {}\nmessage B { squeeze_fruit a = 1; }",
            ),
            ("scala", "def squeeze_fruit = 1\ndef run = squeeze_fruit"),
            ("sh", "squeeze_fruit() { :; }\ntrap squeeze_fruit EXIT"),
            (
                "sql",
                "CREATE TABLE squeeze_fruit (a INT);\nSELECT a FROM squeeze_fruit;",
            ),
            ("swift", "func squeeze_fruit() {}\nsqueeze_fruit()"),
            (
                "tf",
                "variable \"squeeze_fruit\" {}\nlocals { a = var.squeeze_fruit }",
            ),
            (
                "zig",
                "fn squeeze_fruit() void {}\nfn run() void { squeeze_fruit(); }",
            ),
        ] {
            let project = Project::new(&format!("//- a.{extension}\n{text}\n"));
            project.check_uses("squeeze_fruit", &[&format!("a.{extension}:2 Inferred")]);
            let source = project.answer(Query::read(["squeeze_fruit"]));
            assert_eq!(source.evidence()[0].text(), text.lines().next());
        }
    }

    #[test]
    fn a_qualifier_tells_namesakes_apart_and_the_answer_says_how_it_was_found() {
        let project = Project::new(
            "
//- press.ex
defmodule Orchard.Press do
  def squeeze(n), do: n
end
defmodule Hand do
  def squeeze(n), do: n
end
//- day.ex
Orchard.Press.squeeze(3)
Hand.squeeze(3)
",
        );
        project.check(
            Query::ask("who calls Press.squeeze"),
            "
Definition
  press.ex:2  Orchard.Press.squeeze
References
  day.ex
    1  Orchard.Press.squeeze(3)  [inferred]
    2  Hand.squeeze(3)  [name only]
+1 namesake: ctx references Press.squeeze --section namesake --all
In Elixir, uses are matched by name.
",
        );
    }

    #[test]
    fn a_table_is_used_by_code_in_other_languages_and_gives_way_to_their_definitions() {
        let project = Project::new(
            "//- a.sql\nCREATE TABLE orders (total INT);\n//- a.py\ndef total(): run('SELECT 1 FROM orders')\n",
        );
        project.check_uses("orders", &["a.py:1 NameOnly"]);
        assert_eq!(
            project.answer(Query::references("total")).evidence()[0].path(),
            "a.py"
        );
    }

    #[test]
    fn a_bundle_has_the_calls_that_names_suggest() {
        let project = Project::new(
            "//- a.swift\nfunc openGate() { ringBell() }\n//- b.swift\nfunc ringBell() {}\n",
        );
        let bundle = project.answer(Query::context("openGate")).to_string();
        assert!(
            bundle.contains("Calls\n  b.swift:1  ringBell  [inferred]"),
            "{bundle}"
        );
    }
}
