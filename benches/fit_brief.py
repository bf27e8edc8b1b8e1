#!/usr/bin/env python3
"""Fit the weights of `ctx brief` to real changes, and print them.

Each task is asked with its terms and without, and the features of every file and passage are read
from the explanation. Three logistic models are fitted: which file is a seed, which file changes,
and which passage of a changed file is edited. A file's ties depend on the weights in the binary,
so write the output to context-search/src/ranked/task/weights.txt, rebuild, and fit once more.
It needs numpy.
"""

from __future__ import annotations

import argparse
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

sys.path.insert(0, str(Path(__file__).parent / "score"))

from brief import edit_sites
from common import (
    CASES,
    check_out,
    find_clone,
    isolated,
    read_jsonl,
    scratch_tree,
    term_flags,
)

Array = NDArray[np.float64]
Features = dict[str, float]
SEED_SHARE = "share as a seed"
PENALTY = 4.0  # Of squared weights, which keeps those of rare features small.
STEPS = 12


@dataclass
class File:
    own: Features
    ties: Features
    changes: bool
    passages: list[tuple[Features, bool]] = field(default_factory=list)


def features(text: str) -> Features:
    pairs = (part.rsplit(" ", 1) for part in text.strip().split(", ") if part)
    return {name: float(value) for name, value in pairs}


def labelled(steps: list[str], sites: dict[str, list[range]]) -> list[File]:
    """The files of one explanation, beside the lines that the real change edited."""
    files: list[File] = []
    path = ""
    for step in steps:
        kind, _, rest = step.partition(" ")
        if kind == "file":
            path, _, values = rest.rsplit(" | ", 2)
            own, ties = map(features, values.split(";"))
            files.append(File(own, ties, path in sites))
        elif kind == "lines" and path in sites:
            lines, _, values = rest.split(" | ")
            first, last = map(int, lines.split("-"))
            # An insertion after a blank line belongs to the passage above it.
            edited = any(site.start <= last + 1 and first < site.stop for site in sites[path])
            files[-1].passages.append((features(values), edited))
    return files


def collect(binary: Path, clones: Path, cases: list[Path]) -> Iterator[list[File]]:
    tasks = sorted((t for path in cases for t in read_jsonl(path)), key=lambda t: t["repo"])
    for repo, group in groupby(tasks, lambda t: t["repo"]):
        with isolated(binary) as ctx, scratch_tree(find_clone(clones, repo)) as tree:
            for task in group:
                check_out(tree, task["commit"])
                sites = {path: list(edit_sites(tree, task, path)) for path in task["essential"]}
                for terms in ([], term_flags(task)):
                    answer = ctx.answer(tree, "brief", task["task"], "--all", "--explain", *terms)
                    yield labelled(answer["steps"], sites)


def matrix(rows: list[Features], names: list[str]) -> Array:
    return np.array([[row.get(name, 0.0) for name in names] for row in rows])


def softmax(scores: Array) -> Array:
    odds = np.exp(scores - scores.max())
    return np.asarray(odds / odds.sum())


def fit_shares(groups: list[list[File]]) -> Features:
    """Weights under which the changed files of each task get the most of its softmax."""
    names = sorted({name for files in groups for file in files for name in file.own})
    data = [
        (matrix([f.own for f in files], names), np.array([float(f.changes) for f in files]))
        for files in groups
    ]
    weights = np.zeros(len(names))
    for _ in range(2 * STEPS):
        gradient, hessian = PENALTY * weights, PENALTY * np.eye(len(names))
        for x, y in data:
            shares = softmax(x @ weights)
            centred = x - shares @ x
            gradient -= y @ centred
            hessian += y.sum() * (centred.T * shares) @ centred
        weights -= 0.5 * np.linalg.solve(hessian, gradient)
    return dict(zip(names, weights.tolist(), strict=True))


def fit_chances(rows: list[tuple[Features, bool]]) -> Features:
    """A logistic regression, by Newton's method."""
    names = sorted({name for row, _ in rows for name in row} | {"bias"})
    x = matrix([row | {"bias": 1.0} for row, _ in rows], names)
    y = np.array([float(label) for _, label in rows])
    penalty = np.array([0.0 if name == "bias" else PENALTY for name in names])
    weights = np.zeros(len(names))
    for _ in range(STEPS):
        chances = 1 / (1 + np.exp(-x @ weights))
        hessian = (x.T * (chances * (1 - chances))) @ x + np.diag(penalty)
        weights -= np.linalg.solve(hessian, x.T @ (chances - y) + penalty * weights)
    return dict(zip(names, weights.tolist(), strict=True))


def with_seed_shares(files: list[File], seed: Features) -> list[tuple[Features, bool]]:
    scores = matrix([file.own for file in files], list(seed)) @ np.array(list(seed.values()))
    return [
        (file.own | file.ties | {SEED_SHARE: float(np.log(share))}, file.changes)
        for file, share in zip(files, softmax(scores), strict=True)
    ]


def fit(groups: list[list[File]]) -> dict[str, Features]:
    groups = [files for files in groups if files]
    seed = fit_shares(groups)
    return {
        "seed": seed,
        "file": fit_chances([row for files in groups for row in with_seed_shares(files, seed)]),
        "passage": fit_chances([row for files in groups for f in files for row in f.passages]),
    }


def table(models: dict[str, Features]) -> str:
    return "\n".join(
        f"{model} {weight:.2f} {name}"
        for model, weights in models.items()
        for name, weight in weights.items()
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("ctx", type=Path, help="the binary")
    parser.add_argument("clones", type=Path, help="folder of owner+name Git clones")
    tuning = [CASES / "tasks.jsonl", CASES / "tasks-tune.jsonl"]
    parser.add_argument("--cases", type=Path, nargs="+", default=tuning)
    args = parser.parse_args()
    print(table(fit(list(collect(args.ctx, args.clones, args.cases)))))


if __name__ == "__main__":
    main()
