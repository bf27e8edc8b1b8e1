#!/usr/bin/env python3
"""Check ranking against its committed scores, so that each change shows its effect.

The questions of cases/ranking.jsonl are about the pinned release of Django that the tests install,
so the check needs no clone. After a change that is meant to move the scores, record them with
--update and commit the difference.
"""

from __future__ import annotations

import argparse
import shutil
import statistics
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent / "score"))

from common import CASES, Ctx, Json, isolated, read_jsonl, term_flags
from questions import covers

SCORES = CASES / "ranking-scores.txt"
LEFT_OUT = ("__pycache__", "locale", "static")


def rank(ctx: Ctx, tree: Path, question: Json, way: str) -> int | None:
    """Where the expected passage stands, or for `locate` its file."""
    command, _, with_terms = way.partition(" ")
    terms = term_flags(question) if with_terms else []
    evidence = ctx.answer(tree, command, question["query"], *terms)["evidence"]
    place = question["expect"][0]
    if command == "locate":
        place = place.partition(":")[0]
    return next((n for n, item in enumerate(evidence, 1) if covers(item, place)), None)


def summary(way: str, ranks: list[int | None]) -> str:
    among_three = sum(rank is not None and rank <= 3 for rank in ranks)
    reciprocal = statistics.fmean(1 / rank if rank else 0 for rank in ranks)
    return f"{way}: {among_three} of {len(ranks)} in the first three, MRR {reciprocal:.2f}\n"


def scores(binary: Path, django: Path) -> str:
    questions = read_jsonl(CASES / "ranking.jsonl")
    with isolated(binary) as ctx, tempfile.TemporaryDirectory() as folder:
        tree = Path(folder)
        shutil.copytree(django, tree / "django", ignore=shutil.ignore_patterns(*LEFT_OUT))
        return "".join(
            summary(way, [rank(ctx, tree, question, way) for question in questions])
            for way in ("ask", "ask with terms", "locate")
        )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("ctx", type=Path, help="the binary")
    parser.add_argument("tools", type=Path, help="the folder of scripts/install-test-tools.sh")
    parser.add_argument("--update", action="store_true", help="record the scores")
    args = parser.parse_args()
    django = next(args.tools.glob("runners/python/lib/*/site-packages/django"), None)
    if django is None:
        parser.error(f"{args.tools} has no Django; run scripts/install-test-tools.sh on it")
    now = scores(args.ctx, django)
    if args.update:
        SCORES.write_text(now)
    elif now != SCORES.read_text():
        sys.exit(f"The scores were\n{SCORES.read_text()}and are now\n{now}If meant, use --update.")
    print(now, end="")


if __name__ == "__main__":
    main()
