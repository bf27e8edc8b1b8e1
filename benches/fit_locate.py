#!/usr/bin/env python3
"""Fit the weights of `ctx locate` to real changes, and print them.

The tasks are the tuning half of cases/locate.jsonl and those of cases/locate-tune.jsonl. The features
of every file are read from the explanation, and the weights are those under which the changed files
get the most of each task's softmax. Replace the `locate` lines of
context-search/src/ranked/task/weights.txt with the output. It needs numpy.
"""

from __future__ import annotations

import argparse
import sys
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent / "score"))

from common import CASES, Json, check_out, find_clone, git, isolated, read_jsonl, scratch_tree
from fit_brief import File, features, fit_shares, table
from locate import description

# The other repositories of cases/locate.jsonl are kept for checking.
TUNING_HALF = {
    "BookStackApp/BookStack",
    "caddyserver/caddy",
    "excalidraw/excalidraw",
    "nushell/nushell",
    "pallets/flask",
    "pydata/xarray",
    "swe-bench/django__django",
}


def labelled(steps: list[str], task: Json) -> list[File]:
    rows = (step.removeprefix("file ").rsplit(" | ", 2) for step in steps if " | " in step)
    return [File(features(values), {}, path in task["gold"]) for path, _, values in rows]


def explanations(binary: Path, clones: Path, tasks: list[Json]) -> Iterator[tuple[Json, list[str]]]:
    """Each repository's tasks run oldest first, so that few files change between two."""

    def order(task: Json) -> tuple[str, int]:
        clone = find_clone(clones, task["repo"])
        return task["repo"], int(git(clone, "log", "-1", "--format=%ct", task["commit"], "--"))

    for repo, group in groupby(sorted(tasks, key=order), lambda task: task["repo"]):
        with isolated(binary) as ctx, scratch_tree(find_clone(clones, repo)) as tree:
            for task in group:
                check_out(tree, task["commit"])
                text = description(task, clones).encode()
                flags = ["--limit", "1", "--all", "--explain"]
                yield task, ctx.answer(tree, "locate", "-", *flags, stdin=text)["steps"]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("ctx", type=Path, help="the binary")
    parser.add_argument("clones", type=Path, help="folder of owner+name Git clones")
    args = parser.parse_args()
    tasks = [task for task in read_jsonl(CASES / "locate.jsonl") if task["repo"] in TUNING_HALF]
    tasks += read_jsonl(CASES / "locate-tune.jsonl")
    groups = [labelled(steps, task) for task, steps in explanations(args.ctx, args.clones, tasks)]
    print(table({"locate": fit_shares([files for files in groups if files])}))


if __name__ == "__main__":
    main()
