#!/usr/bin/env python3
"""The cost of each operation after a one-line edit, in ripgrep scans of CPU time. Linux only.

Before every call a new statement goes into the function that the questions are about, so the lines
below it move. Each figure is the median of several rounds. A server's time runs until it is idle
again, so it includes whatever the edit makes it do in the background.
"""

from __future__ import annotations

import argparse
import os
import resource
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent / "score"))

from common import CASES, Json, Server, check_out, find_clone, isolated, read_jsonl, scratch_tree

RIPGREP = ["rg", "--no-config", "--hidden", "-g", "!.git", "-F", "no such text here", "."]
IDLE_SECONDS = 0.05
BUSY_SHARE = 0.01


@dataclass(frozen=True)
class Operation:
    name: str
    arguments: list[str]
    params: Json

    @property
    def method(self) -> str:
        return self.arguments[0]


def operations(case: Json) -> list[Operation]:
    def plain(name: str, method: str, text: str) -> Operation:
        return Operation(name, [method, text], {"query": text})

    return [
        Operation("tests FILE", ["tests", case["file"]], {"targets": [case["file"]]}),
        plain("trace", "trace", case["start"]),
        Operation("trace --list", ["trace", "--list"], {"list": True}),
        plain("references", "references", case["name"]),
        plain("locate", "locate", case["task"]),
        plain("a question", "ask", case["question"]),
        plain("brief", "brief", case["task"]),
    ]


@dataclass(frozen=True)
class Bench:
    case: Json
    tree: Path
    rounds: int

    def edit(self) -> None:
        file = self.tree / self.case["file"]
        lines = file.read_bytes().splitlines(keepends=True)
        statement = self.case["statement"].replace("NUMBER", str(len(lines)))
        lines.insert(self.case["after_line"], statement.encode() + b"\n")
        file.write_bytes(b"".join(lines))

    def after_edits(self, seconds: Callable[[], float]) -> float:
        def once() -> float:
            self.edit()
            return seconds()

        return statistics.median(once() for _ in range(self.rounds))

    def scan(self) -> float:
        def run() -> None:
            subprocess.run(RIPGREP, cwd=self.tree, stdout=subprocess.DEVNULL, check=False)

        return statistics.median(seconds_of_children(run) for _ in range(5 * self.rounds))

    def one_shot(self, binary: Path, operation: Operation) -> tuple[float, float]:
        """The seconds with an empty cache, and after an edit."""
        with isolated(binary) as ctx:

            def call() -> float:
                return seconds_of_children(lambda: ctx.text(self.tree, *operation.arguments))

            return call(), self.after_edits(call)

    def older(self, binary: Path, operation: Operation) -> float | None:
        """The seconds of another release with an empty cache, if it has the operation."""
        with isolated(binary) as ctx:
            if ctx.run(self.tree, operation.method, "--help").returncode:
                return None
            return seconds_of_children(lambda: ctx.text(self.tree, *operation.arguments))

    def served(self, server: Server, operation: Operation) -> tuple[float, str]:
        """The seconds after an edit, and the answer's status."""
        status = server.call(operation.method, operation.params)["status"]

        def call() -> float:
            before = seconds_until_idle(server)
            server.call(operation.method, operation.params)
            return seconds_until_idle(server) - before

        return self.after_edits(call), status


def seconds_of_children(run: Callable[[], object]) -> float:
    def seconds() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = seconds()
    run()
    return seconds() - before


def seconds_until_idle(server: Server) -> float:
    """The CPU time of the server and of the programs that it has run, once it has stopped working."""

    def seconds() -> float:
        own = time.clock_gettime(~server.child.pid << 3 | 2)  # what clock_getcpuclockid(3) gives
        fields = Path(f"/proc/{server.child.pid}/stat").read_text().rpartition(")")[2].split()
        return own + (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")

    while True:
        before = seconds()
        time.sleep(IDLE_SECONDS)
        if (now := seconds()) - before < BUSY_SHARE * IDLE_SECONDS:
            return now


def peak_mb(server: Server) -> float:
    status = Path(f"/proc/{server.child.pid}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) / 1024


def add_copies(tree: Path, count: int) -> None:
    """Grows a checkout by copies of itself, so every name and route gains namesakes too."""
    without_copies = shutil.ignore_patterns(".git", "copy-*")
    for number in range(count):
        shutil.copytree(tree, tree / f"copy-{number}", symlinks=True, ignore=without_copies)


def add_others(tree: Path, clones: Path, cases: list[Json]) -> None:
    """Grows a checkout by other applications, which have nothing to do with its questions."""
    for number, case in enumerate(cases):
        with scratch_tree(find_clone(clones, case["repo"])) as other:
            check_out(other, case["commit"])
            without_git = shutil.ignore_patterns(".git")
            shutil.copytree(other, tree / f"other-{number}", symlinks=True, ignore=without_git)


def report(bench: Bench, binary: Path, older: Path | None) -> None:
    scan = bench.scan()
    print(f"\n{bench.case['repo']}: a scan takes {scan * 1e3:.0f} ms")
    print(f"{'':14}{'served':>8}{'one-shot':>10}{'empty, s':>10}{'of older':>10}  status")
    with isolated(binary) as ctx, ctx.serve(bench.tree) as server:
        for operation in operations(bench.case):
            served, status = bench.served(server, operation)
            empty, one_shot = bench.one_shot(binary, operation)
            before = bench.older(older, operation) if older else None
            share = f"{empty / before:.2f}" if before else "-"
            costs = f"{served / scan:8.1f}{one_shot / scan:10.1f}{empty:10.2f}{share:>10}"
            print(f"{operation.name:14}{costs}  {status}", flush=True)
        print(f"The server's peak memory: {peak_mb(server):.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ctx", type=Path, help="the binary")
    parser.add_argument("clones", type=Path, help="the folder of clones, each named owner+name")
    parser.add_argument("--older", type=Path, help="a release to compare with on an empty cache")
    parser.add_argument("--only", default="", help="the repositories whose name has this")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--copies", type=int, default=0, help="add this many copies of itself")
    parser.add_argument("--others", action="store_true", help="add all the other applications")
    args = parser.parse_args()
    cases = read_jsonl(CASES / "edit-loop.jsonl")
    for case in cases:
        if args.only in case["repo"]:
            with scratch_tree(find_clone(args.clones, case["repo"])) as tree:
                check_out(tree, case["commit"])
                add_copies(tree, args.copies)
                if args.others:
                    add_others(tree, args.clones, [other for other in cases if other != case])
                report(Bench(case, tree, args.rounds), args.ctx, args.older)


if __name__ == "__main__":
    main()
