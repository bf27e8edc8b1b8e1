#!/usr/bin/env python3
"""How time and memory grow with the input. Linux only.

Given trees, it measures text search in each beside a ripgrep scan. Times are CPU milliseconds, the
median of a few rounds. Each tree must be a Git repository. It gets a scratch file, and for a moment
a linked worktree.

Given none, it generates each project of `shapes.py` at a large usual size and at ten times that, and
prints the ratios of CPU time and of peak memory. Linear growth gives at most 10.
"""

from __future__ import annotations

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from shapes import SHAPES, Shape

RIPGREP = ["rg", "--no-config", "--hidden", "-g", "!.git", "-n", "-F"]
SCRATCH = "scratch-of-the-scaling-benchmark.txt"
NEEDLE = "text_of_the_scaling_benchmark"
REQUEST = (
    '{"jsonrpc": "2.0", "id": 1, "method": "search", '
    f'"params": {{"pattern": "{NEEDLE}", "regex": false, "all": true}}}}\n'
).encode()
ROUNDS = 3
GROWTH = 10

Figures = dict[str, float]


@dataclass(frozen=True)
class Cost:
    cpu_ms: float
    peak_mb: float


@dataclass(frozen=True)
class Bench:
    ctx: str
    tree: Path
    cache: Path

    @property
    def env(self) -> dict[str, str]:
        return os.environ | {"CTX_CACHE_DIR": str(self.cache), "CTX_INDEX": "auto"}

    def run(self, *command: str, cwd: Path | None = None) -> Cost:
        child = subprocess.Popen(
            command,
            cwd=cwd or self.tree,
            env=self.env,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        _, child.returncode, usage = os.wait4(child.pid, 0)
        if child.returncode:
            sys.exit(f"{' '.join(command)} failed in {self.tree}")
        return Cost((usage.ru_utime + usage.ru_stime) * 1e3, usage.ru_maxrss / 1024)

    def edit(self) -> None:
        (self.tree / SCRATCH).write_text(f"{NEEDLE} {time.time_ns()}\n")

    def after_edits(self, milliseconds: Callable[[], float]) -> float:
        def once() -> float:
            self.edit()
            return milliseconds()

        return statistics.median(once() for _ in range(ROUNDS))

    def search(self) -> Cost:
        return self.run(self.ctx, "search", "--all", "-F", NEEDLE)


def first_search(bench: Bench) -> float:
    with tempfile.TemporaryDirectory() as empty:
        return Bench(bench.ctx, bench.tree, Path(empty)).search().cpu_ms


def unindexed(bench: Bench) -> Figures:
    bench.edit()
    bench.search()
    return {
        "ripgrep, ms": bench.after_edits(lambda: bench.run(*RIPGREP, NEEDLE).cpu_ms),
        "scan with an empty cache, ms": bench.after_edits(lambda: first_search(bench)),
        "scan, ms": bench.after_edits(lambda: bench.search().cpu_ms),
    }


def indexed(bench: Bench) -> Figures:
    build = bench.run(bench.ctx, "index")
    size = sum(file.stat().st_size for file in bench.cache.rglob("*") if file.is_file())
    return {
        "build, ms": build.cpu_ms,
        "build, peak MB": build.peak_mb,
        "cache folder, MB": size / 1e6,
        "one-shot search, ms": bench.after_edits(lambda: bench.search().cpu_ms),
        "one-shot search, peak MB": bench.search().peak_mb,
    }


def served(bench: Bench) -> Figures:
    pipe = subprocess.PIPE
    command = [bench.ctx, "serve"]
    with subprocess.Popen(command, cwd=bench.tree, env=bench.env, stdin=pipe, stdout=pipe) as child:

        def search() -> float:
            assert child.stdin and child.stdout
            clock = ~child.pid << 3 | 2  # what clock_getcpuclockid(3) gives
            before = time.clock_gettime(clock)
            child.stdin.write(REQUEST)
            child.stdin.flush()
            if SCRATCH.encode() not in child.stdout.readline():
                sys.exit("the server missed an edit")
            time.sleep(0.005)  # a running thread's CPU time is booked late
            return (time.clock_gettime(clock) - before) * 1e3

        search()
        milliseconds = bench.after_edits(search)
        resident_pages = int(Path(f"/proc/{child.pid}/statm").read_text().split()[1])
    resident_mb = resident_pages * os.sysconf("SC_PAGE_SIZE") / 2**20
    return {"served search, ms": milliseconds, "server, resident MB": resident_mb}


def second_worktree(bench: Bench) -> Figures:
    with tempfile.TemporaryDirectory() as folder:
        bench.run("git", "worktree", "add", "--detach", folder)
        try:
            build = bench.run(bench.ctx, "index", cwd=Path(folder))
        finally:
            bench.run("git", "worktree", "remove", "--force", folder)
    return {"build in a second worktree, ms": build.cpu_ms}


def measure(ctx: Path, tree: Path) -> Figures:
    with tempfile.TemporaryDirectory() as cache:
        bench = Bench(str(ctx.resolve()), tree, Path(cache))
        try:
            return unindexed(bench) | indexed(bench) | served(bench) | second_worktree(bench)
        finally:
            (tree / SCRATCH).unlink(missing_ok=True)


def cost_of_shape(ctx: Path, shape: Shape, size: int) -> Cost:
    """The least cost of the shape's question over a few rounds, each with an empty cache."""

    def once(tree: Path) -> Cost:
        with tempfile.TemporaryDirectory() as cache:
            bench = Bench(str(ctx.resolve()), tree, Path(cache))
            return bench.run(bench.ctx, *shape.question.split())

    with tempfile.TemporaryDirectory() as folder:
        for name, text in shape.files(size).items():
            file = Path(folder, name)
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text)
        return min((once(Path(folder)) for _ in range(ROUNDS)), key=lambda cost: cost.cpu_ms)


def print_shapes(ctx: Path, word: str) -> None:
    print(f"{'':46}{'size':>6}{'ms':>8}{'ms at 10x':>11}{'time':>7}{'memory':>8}")
    for shape in SHAPES:
        name = f"{shape.files.__name__}: {shape.question}"
        if word not in name:
            continue
        usual, large = (cost_of_shape(ctx, shape, shape.size * factor) for factor in (1, GROWTH))
        times = f"{usual.cpu_ms:8.0f}{large.cpu_ms:11.0f}"
        ratios = f"{large.cpu_ms / usual.cpu_ms:7.1f}{large.peak_mb / usual.peak_mb:8.1f}"
        print(f"{name:46}{shape.size:6}{times}{ratios}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ctx", type=Path, help="the binary")
    parser.add_argument("trees", type=Path, nargs="*")
    parser.add_argument("--only", default="", help="the shapes whose name or question has this")
    args = parser.parse_args()
    if not args.trees:
        print_shapes(args.ctx, args.only)
        return
    columns = [measure(args.ctx, tree) for tree in args.trees]
    print(f"{'':34}" + "".join(f"{tree.name:>12}" for tree in args.trees))
    for name in columns[0]:
        print(f"{name:34}" + "".join(f"{column[name]:12.1f}" for column in columns))


if __name__ == "__main__":
    main()
