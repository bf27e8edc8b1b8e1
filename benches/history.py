#!/usr/bin/env python3
"""Compare `ctx history` and the review of a commit with what Git alone gives.

For the history, functions are drawn from the outlines of a tree's source files. Git gets each one's
true lines, which an agent would need another call to find. For the review, a copy of the tree is
committed after a formatter has run and one comparison has been reversed.
"""

from __future__ import annotations

import argparse
import random
import statistics
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent / "score"))
from common import Ctx, Json, git, isolated, tokens

IDENTITY = ("-c", "user.name=bench", "-c", "user.email=bench@example.com")
MIN_LINES = 5


def is_function(row: Json) -> bool:
    has_parameters = "symbol" in row and "(" in row.get("text", "")
    return has_parameters and row["end_line"] - row["start_line"] >= MIN_LINES


def histories(ctx: Ctx, tree: Path, files: list[str], count: int) -> None:
    rows: list[Json] = []
    for file in files:
        rows += ctx.answer(tree, "symbol", file, "--all")["evidence"]
    counts = Counter((row["path"], row.get("symbol")) for row in rows)
    rows = [row for row in rows if is_function(row) and counts[row["path"], row["symbol"]] == 1]
    ours, theirs, agreed, further = [], [], 0, 0
    drawn = random.Random(23).sample(rows, min(count, len(rows)))
    for row in drawn:
        target = f"{row['path']}:{row['symbol']}"
        lines = f"-L{row['start_line']},{row['end_line']}:{row['path']}"
        ours.append(tokens(ctx.text(tree, "history", target)))
        theirs.append(tokens(git(tree, "log", "--no-merges", lines)))
        answer = ctx.answer(tree, "history", target, "--all")
        listed = {it["commit"] for it in answer["evidence"] if it["section"] == "commit"}
        log = git(tree, "log", "--no-merges", "--no-patch", "--format=%H", lines).split()
        short = [commit[:8] for commit in log]
        agreed += short[0] in listed or short[0] in " ".join(answer["notes"])
        further += bool(listed - set(short))
    print(f"history of {len(drawn)} functions: Git's latest commit is given for {agreed}, and")
    print(f"  commits from before a move for {further}")
    print(f"  median tokens: ctx {statistics.median(ours)}, git log -L {statistics.median(theirs)}")


def review(ctx: Ctx, tree: Path, files: list[str], formatter: str, count: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch)
        git(tree, "clone", "--quiet", "--shared", ".", scratch)
        subprocess.run(formatter, shell=True, cwd=copy, check=True, capture_output=True)
        git(copy, *IDENTITY, "commit", "--quiet", "--all", "--message", "Format")
        print(f"review of {git(copy, 'show', '--shortstat', '--format=')}")
        places = [
            (file, number)
            for file in files
            for number, line in enumerate((copy / file).read_text().splitlines())
            if line.strip().startswith("if ") and (" == " in line or " === " in line)
        ]
        ours, theirs, others, found = [], [], [], 0
        drawn = random.Random(23).sample(places, min(count, len(places)))
        for file, number in drawn:
            before = (copy / file).read_text()
            lines = before.splitlines(keepends=True)
            lines[number] = lines[number].replace("===", "!==", 1).replace(" == ", " != ", 1)
            (copy / file).write_text("".join(lines))
            git(copy, *IDENTITY, "commit", "--quiet", "--all", "--amend", "--no-edit")
            text = ctx.text(copy, "ask", "HEAD")
            found += f"+{lines[number].rstrip()}" in text
            ours.append(tokens(text))
            theirs.append(tokens(git(copy, "show", "-w", "--ignore-blank-lines")))
            whole = ctx.answer(copy, "tests", "--commits", "HEAD", "--all")["evidence"]
            others.append(sum(it["section"] == "change" and "remark" not in it for it in whole) - 1)
            (copy / file).write_text(before)
        print(f"  the change is shown in {found} of {len(drawn)}")
        print(f"  other changes that are not marked as punctuation: {max(others)}")
        medians = statistics.median(ours), statistics.median(theirs)
        print("  median tokens: ctx {}, git show -w {}".format(*medians))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("ctx", type=Path, help="the binary")
    parser.add_argument("tree", type=Path, help="a clean Git checkout with its whole history")
    parser.add_argument("glob", help="its source files, such as 'src/*.rs'")
    parser.add_argument("formatter", help="a shell command that reformats them in another style")
    parser.add_argument("--functions", type=int, default=20)
    parser.add_argument("--changes", type=int, default=5)
    args = parser.parse_args()
    tree = args.tree.resolve()
    files = git(tree, "ls-files", args.glob).splitlines()
    with isolated(args.ctx) as ctx:
        histories(ctx, tree, files, args.functions)
        review(ctx, tree, files, args.formatter, args.changes)


if __name__ == "__main__":
    main()
