#!/usr/bin/env python3
"""What retrieval by meaning adds: concept questions put to `ctx ask` without a model and with one.

The binary needs the `embed` feature. Each repository is embedded first, which takes minutes.
Answers are judged as `score/questions.py` judges them.
"""

from __future__ import annotations

import argparse
import sys
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent / "score"))

from common import Ctx, check_out, find_clone, isolated, read_jsonl, scratch_tree
from questions import ask


@dataclass(frozen=True)
class CtxWithModel(Ctx):
    model: Path

    @property
    def env(self) -> dict[str, str]:
        return super().env | {"CTX_EMBED_MODEL": str(self.model)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ctx", type=Path, help="the binary")
    parser.add_argument("clones", type=Path, help="folder of owner+name Git clones")
    parser.add_argument("model", type=Path, help="the model's folder")
    parser.add_argument("cases", type=Path, nargs="+")
    args = parser.parse_args()
    questions = [(path.name, question) for path in args.cases for question in read_jsonl(path)]
    right: Counter[tuple[str, str]] = Counter()
    for repo, commit in sorted({(q["repo"], q["commit"]) for _, q in questions}):
        with isolated(args.ctx) as words, scratch_tree(find_clone(args.clones, repo)) as tree:
            check_out(tree, commit)
            fused = CtxWithModel(words.binary, words.home, args.model.resolve())
            start = time.perf_counter()
            fused.run(tree, "embeddings", "build", timeout=3600).check_returncode()
            print(f"{repo}: embedded in {time.perf_counter() - start:.0f} s", flush=True)
            for name, question in questions:
                if (question["repo"], question["commit"]) == (repo, commit):
                    right[name, "words"] += not ask(words, tree, question, with_terms=False).fault
                    right[name, "fused"] += not ask(fused, tree, question, with_terms=False).fault
    print(f"{'right':24}{'questions':>10}{'words':>8}{'fused':>8}")
    for name, count in Counter(name for name, _ in questions).items():
        print(f"{name:24}{count:10}{right[name, 'words']:8}{right[name, 'fused']:8}")


if __name__ == "__main__":
    main()
