#!/usr/bin/env python3
"""Break a real project at random, and see whether the first tier of `ctx tests` catches it.

Each break is one operator or value changed on one line. The whole suite is run for each, and a
break counts if some test file then fails. A selection catches it if it holds such a file. Breaks
that hang the suite or stop it from loading are left out, since any selection would catch most.

The checkout is edited and restored, so give a scratch clone with its dependencies installed.
"""

from __future__ import annotations

import argparse
import json
import os
import random
import re
import signal
import statistics
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from xml.etree import ElementTree

# Each writes JUnit XML, with a file for every case, to REPORT.
RUNNERS = {
    "pytest": "pytest -q --tb=no -p no:cacheprovider --continue-on-collection-errors"
    " -o junit_family=xunit1 --junitxml=REPORT",
    "mocha": "node_modules/.bin/mocha --exit --reporter xunit --reporter-option output=REPORT",
}

EDITS = [
    (r" (===?) ", lambda match: f" !{match[1][1:]} "),
    (r" !(==?) ", lambda match: f" ={match[1]} "),
    (r" is not ", lambda _: " is "),
    (r" is None", lambda _: " is not None"),
    (r" (and|or) ", lambda match: " or " if match[1] == "and" else " and "),
    (r" (&&|\|\|) ", lambda match: " || " if match[1] == "&&" else " && "),
    (r" ([<>])=? ", lambda match: " >= " if match[1] == "<" else " <= "),
    (r" ([+-]) ", lambda match: " - " if match[1] == "+" else " + "),
    (r"\b[Tt]rue\b", lambda match: "False" if match[0] == "True" else "false"),
    (r"\b[Ff]alse\b", lambda match: "True" if match[0] == "False" else "true"),
    (r"\bif ([^:]+):$", lambda match: f"if not ({match[1]}):"),
    (r"\bif \((.+)\) \{$", lambda match: f"if (!({match[1]})) {{"),
    (r"\breturn [\w.]+(\([^()]*\))?;?$", lambda _: "return"),
]


@dataclass(frozen=True)
class Edit:
    path: str
    line: int
    text: str


@dataclass(frozen=True)
class Break:
    edit: Edit
    failing: list[str]


@dataclass(frozen=True)
class Project:
    root: Path
    command: list[str]
    timeout: float

    def run(self) -> tuple[Counter[str], set[str]] | None:
        """The number of cases in each test file, and the files that fail."""
        with tempfile.TemporaryDirectory() as folder:
            report = Path(folder, "report.xml")
            command = [word.replace("REPORT", str(report)) for word in self.command]
            quiet = subprocess.DEVNULL
            with subprocess.Popen(
                command, cwd=self.root, stdin=quiet, stdout=quiet, stderr=quiet, process_group=0
            ) as process:
                try:
                    process.wait(self.timeout)
                    cases = list(ElementTree.parse(report).iter("testcase"))
                except subprocess.TimeoutExpired:
                    os.killpg(process.pid, signal.SIGKILL)
                    return None
                except (OSError, ElementTree.ParseError):
                    return None
        failed = [case for case in cases if {"failure", "error"} & {part.tag for part in case}]
        return Counter(map(self.file_of, cases)), set(map(self.file_of, failed))

    def file_of(self, case: ElementTree.Element) -> str:
        return os.path.relpath(self.root / case.get("file", ""), self.root)

    @contextmanager
    def edited(self, edit: Edit) -> Iterator[None]:
        file = self.root / edit.path
        original = file.read_text()
        lines = original.split("\n")
        lines[edit.line - 1] = edit.text
        try:
            rewrite(file, "\n".join(lines))
            yield
        finally:
            rewrite(file, original)


def rewrite(file: Path, text: str) -> None:
    file.write_text(text)
    # Python would take a file of the same size and second for unchanged.
    for compiled in file.parent.glob(f"__pycache__/{file.stem}.*"):
        compiled.unlink()


def possible_edits(root: Path, sources: str) -> Iterator[Edit]:
    for file in sorted(root.glob(sources)):
        in_docstring = False
        for number, line in enumerate(file.read_text().split("\n"), 1):
            in_docstring ^= line.count('"""') % 2 == 1
            if in_docstring or '"""' in line or line.lstrip().startswith(("#", "//", "*", "/*")):
                continue
            for pattern, replacement in EDITS:
                if (text := re.sub(pattern, replacement, line, count=1)) != line:
                    yield Edit(str(file.relative_to(root)), number, text)


@dataclass
class Draw:
    """The breaks found so far, from which a later run can go on."""

    sizes: Counter[str]
    already_failing: list[str]
    tried: int
    breaks: list[Break]

    @classmethod
    def begin(cls, project: Project) -> Draw:
        if not (baseline := project.run()):
            raise SystemExit("the suite writes no report; install the project's dependencies")
        return cls(baseline[0], sorted(baseline[1]), 0, [])

    @classmethod
    def load(cls, file: Path) -> Draw:
        saved = json.loads(file.read_text())
        breaks = [Break(Edit(**row["edit"]), row["failing"]) for row in saved["breaks"]]
        return cls(Counter(saved["sizes"]), saved["already_failing"], saved["tried"], breaks)

    def save(self, file: Path) -> None:
        file.write_text(json.dumps({**vars(self), "breaks": list(map(asdict, self.breaks))}))

    def attempt(self, project: Project, edit: Edit) -> None:
        with project.edited(edit):
            outcome = project.run()
        self.tried += 1
        if outcome and (failing := (outcome[1] & self.sizes.keys()) - set(self.already_failing)):
            self.breaks.append(Break(edit, sorted(failing)))


def first_tier(ctx: Path, project: Project, edit: Edit, cache: str) -> list[str]:
    with project.edited(edit):
        environment = {**os.environ, "CTX_CACHE_DIR": cache}
        answer = subprocess.check_output(
            [ctx, "tests", "--json"], cwd=project.root, env=environment
        )
    return [item["path"] for item in json.loads(answer)["evidence"] if item["section"] == "test"]


def by_name(edit: Edit, sizes: Counter[str]) -> list[str]:
    """The test files whose paths hold the changed file's name."""
    path = Path(edit.path)
    name = path.parent.name if path.stem in ("index", "__init__") else path.stem
    word = re.compile(rf"(?<![a-z]){re.escape(name.strip('_'))}(?![a-z])", re.IGNORECASE)
    return [file for file in sizes if word.search(file)]


def report(title: str, sizes: Counter[str], breaks: list[Break], chosen: list[list[str]]) -> None:
    caught = sum(
        not set(one.failing).isdisjoint(files) for one, files in zip(breaks, chosen, strict=True)
    )
    share = statistics.mean(sum(sizes[file] for file in files) for files in chosen) / sizes.total()
    files = statistics.mean(map(len, chosen))
    print(
        f"{title:11}caught {caught} of {len(breaks)}, ran {share:.1%} of the cases in {files:.1f} files"
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("ctx", type=Path, help="the binary")
    parser.add_argument("checkout", type=Path)
    parser.add_argument("runner", choices=RUNNERS)
    parser.add_argument("sources", help="a glob of the files to break")
    parser.add_argument("arguments", nargs="*", help="for the runner, after --")
    parser.add_argument("--count", type=int, default=50)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--breaks", type=Path, help="keep the breaks here, and go on from them")
    parser.add_argument(
        "--timeout", type=float, default=60, help="seconds for one run of the suite"
    )
    parser.add_argument("--misses", action="store_true", help="list what was not caught")
    args = parser.parse_intermixed_args()

    command = RUNNERS[args.runner].split() + args.arguments
    project = Project(args.checkout.resolve(), command, args.timeout)
    draw = Draw.load(args.breaks) if args.breaks and args.breaks.exists() else Draw.begin(project)
    edits = list(possible_edits(project.root, args.sources))
    random.Random(args.seed).shuffle(edits)
    while len(draw.breaks) < args.count and draw.tried < len(edits):
        draw.attempt(project, edits[-1 - draw.tried])
        if args.breaks:
            draw.save(args.breaks)
    sizes, breaks = draw.sizes, draw.breaks[: args.count]
    if not breaks:
        raise SystemExit("no edit broke a test; check the glob")

    with tempfile.TemporaryDirectory() as cache:
        tiers = [first_tier(args.ctx.resolve(), project, one.edit, cache) for one in breaks]
    print(f"{project.root.name}: {sizes.total()} cases in {len(sizes)} files")
    report("first tier", sizes, breaks, tiers)
    report("by name", sizes, breaks, [by_name(one.edit, sizes) for one in breaks])
    for one, files in zip(breaks, tiers, strict=True):
        if args.misses and set(one.failing).isdisjoint(files):
            print(
                f"missed {one.edit.path}:{one.edit.line}, which breaks {' '.join(one.failing[:4])}"
            )


if __name__ == "__main__":
    main()
