#!/usr/bin/env python3
"""What a long session costs: the bill of one long task, and the time of a call as the log grows.

The task is scripted. It reads some source, and then edits and runs its tests over and over, with a
search or a further read now and then. Each run prints a real report of failures from cases/output.
The bill is that of score/trial.py. Unix only.
"""

from __future__ import annotations

import argparse
import random
import resource
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent / "score"))

from common import Ctx, Json, Server, isolated
from trial import Request, cost

BENCHES = Path(__file__).parent
SOURCES = sorted((BENCHES.parent / "context-output/src").rglob("*.rs"))
REPORTS = ["pytest-collection-error", "pytest-distinct-failures", "jest-fail", "go-test-fail"]
PROMPT = "x" * 4 * 1149
TURNS = 80
CALLS = 500


def long_task(report: str, seed: int) -> Iterator[tuple[str, str, bool]]:
    """Each turn's script and output, and whether it failed."""
    chance = random.Random(seed)
    files = chance.sample(SOURCES, 3)
    for file in files:
        yield f"cat {file.name}", file.read_text(), False
    while True:
        file = chance.choice(files)
        body = "\n".join(chance.sample(file.read_text().splitlines(), 20))
        yield f"cat >> {file.name} <<'END'\n{body}\nEND", "", False
        yield "make test", report, True
        if chance.random() < 0.3:
            yield "rg -n fn", chance.choice(SOURCES).read_text()[:3000], False
        if chance.random() < 0.2:
            files.append(chance.choice(SOURCES))
            yield f"cat {files[-1].name}", files[-1].read_text(), False


def shares(server: Server, name: str, seed: int) -> list[tuple[float, float]]:
    """Input and billed tokens, pruned over unpruned, if the task ends after each turn."""
    report = (BENCHES / "cases/output" / name / "output.txt").read_text()
    messages: list[Json] = [{"role": "user", "text": "Make the tests pass"}]
    whole: list[Request] = []
    pruned: list[Request] = []
    for _, (script, output, failed) in zip(range(TURNS), long_task(report, seed), strict=False):
        call = {"tool": "command", "command": script, "failed": failed}
        messages.append({"role": "assistant", "text": script})
        messages.append({"role": "result", "text": output, "call": call})
        turn = {"session": f"{name}-{seed}", "messages": messages, "prune_calls": True}
        swaps = {
            it["index"]: it["text"] for it in server.call("session/turn", turn)["replacements"]
        }
        whole.append([PROMPT, *(message["text"] for message in messages)])
        pruned.append([PROMPT, *(str(swaps.get(n, it["text"])) for n, it in enumerate(messages))])
    costs = [(cost(pruned[:end]), cost(whole[:end])) for end in range(1, TURNS + 1)]
    return [(ours[0] / theirs[0], ours[1] / theirs[1]) for ours, theirs in costs]


def bill(ctx: Ctx, root: Path) -> None:
    print(f"{'report':26}{'input':>7}{'billed':>8}{'worst bill at any turn':>24}")
    with ctx.serve(root) as server:
        for name in REPORTS:
            runs = [shares(server, name, seed) for seed in range(3)]
            tokens, billed = (max(run[-1][column] for run in runs) for column in (0, 1))
            worst = max(billed for run in runs for _, billed in run)
            print(f"{name:26}{tokens:7.2f}{billed:8.2f}{worst:24.3f}")


def call_time(ctx: Ctx, root: Path) -> None:
    """Each batch of calls has a server of its own, whose CPU time is known once it has ended."""
    for number in range(40):
        (root / f"{number}.txt").write_text("".join(f"{number} {n}\n" for n in range(200)))
    print(f"{'events':>6}{'CPU ms a call':>15}")
    for batch in range(10):
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        with ctx.serve(root) as server:
            for call in range(CALLS):
                target = f"{call % 40}.txt:{call % 7 * 20 + 1}-{call % 7 * 20 + 40}"
                server.call("read", {"session": "long", "targets": [target], "resend": True})
        seconds = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
        print(f"{(batch + 1) * CALLS:6}{seconds / CALLS * 1000:15.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ctx", type=Path, help="the binary")
    parser.add_argument("measure", choices=["bill", "time"])
    args = parser.parse_args()
    with isolated(args.ctx) as ctx, tempfile.TemporaryDirectory(prefix="ctx-tree-") as root:
        {"bill": bill, "time": call_time}[args.measure](ctx, Path(root))


if __name__ == "__main__":
    main()
