#!/usr/bin/env python3
"""Eight processes query and record on one checkout while files change and they are killed.

Three clients run one-shot commands, three use `ctx serve` and two use `ctx mcp`. One server of
each kind is never killed, so that its memory and descriptors can be watched. It needs Linux.

The oracle is the script's own record of what it wrote, and when. An answer is right if, for each
file, it shows a version that was on disk at some moment of the call. The run fails on:

  wrong answer   also a pointer to lines that the client does not have
  error          any refusal that the files do not explain, such as a locked store
  lost           a note or a command's output that was acknowledged, and is not there
  child left     a process that is still in the checkout at the end
  growth         of a server's memory or descriptors, from its second quarter to its last
"""

from __future__ import annotations

import argparse
import json
import os
import random
import re
import shlex
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from math import inf
from pathlib import Path
from statistics import median
from typing import Any

Json = dict[str, Any]
Lines = list[str]

FILES = 24
CHANGE_CHANCE = 0.3
KILL_CHANCE = 0.1
COMMIT_CHANCE = 0.01
# The clients share a session, and move on to the next after this many operations each.
SESSION_OPERATIONS = 100
CALL_SECONDS = 120
EXIT_SECONDS = 5
# An allocator's slack, and the log of the one session that an MCP connection has.
ALLOWED_GROWTH_KB = 8 * 1024
ALLOWED_MORE_DESCRIPTORS = 2


class Killed(Exception):
    """The script killed the process before it had answered."""


class Refused(Exception):
    """The process answered with an error, or ended by itself."""


@dataclass
class Version:
    """A file's lines, none if it is deleted, and when they may have been on disk."""

    lines: Lines
    start: float
    end: float = inf
    # A file that is being written in place may hold anything.
    is_torn: bool = False


class Checkout:
    """The files, and every version that each has had."""

    def __init__(self, root: Path, env: dict[str, str]) -> None:
        self.root, self.env = root, env
        self.lock = threading.Lock()
        self.history: dict[str, list[Version]] = {}
        root.mkdir()
        (root / "lib.py").write_text("def shared():\n    return 0\n")
        for number in range(FILES):
            path, lines = f"m{number}.py", module(number, 0, random.Random(number))
            (root / path).write_text("\n".join(lines) + "\n")
            self.history[path] = [Version(lines, 0)]
        self.git("init")
        self.commit()

    def git(self, *args: str) -> None:
        settings = ["user.name=soak", "user.email=soak@example.com", "maintenance.auto=false"]
        command = ["git", *(word for setting in settings for word in ("-c", setting)), *args]
        subprocess.run(command, cwd=self.root, env=self.env, capture_output=True, check=True)

    def commit(self) -> None:
        with self.lock:
            self.git("add", "--all")
            self.git("commit", "--allow-empty", "--message=work")

    def change(self, chance: random.Random) -> None:
        """Deletes a file, reverts it or edits it, by a rename or in place as editors do."""
        number = chance.randrange(FILES)
        file, versions = self.root / f"m{number}.py", self.history[f"m{number}.py"]
        with self.lock:
            old, start = versions[-1], time.monotonic()
            earlier = [version.lines for version in versions[-4:] if not version.is_torn]
            edited = module(number, len(versions), chance)
            lines = chance.choices([[], chance.choice(earlier), edited], [1, 2, 7])[0]
            torn = Version([], start, is_torn=True)
            is_in_place = bool(lines) and chance.random() < 0.3
            versions += [*([torn] if is_in_place else []), Version(lines, start)]
            if not lines:
                file.unlink(missing_ok=True)
            elif is_in_place:
                file.write_text("\n".join(lines) + "\n")
            else:
                draft = self.root.with_name("draft")
                draft.write_text("\n".join(lines) + "\n")
                draft.replace(file)
            old.end = torn.end = time.monotonic()

    def versions(self, path: str, start: float, end: float) -> list[Version]:
        return [it for it in self.history[path] if it.start <= end and start <= it.end]


def module(number: int, version: int, chance: random.Random) -> Lines:
    """Half of all edits keep the file's size, which only its time or content can then reveal."""
    shape = random.Random(number) if chance.random() < 0.5 else chance
    return [
        "from lib import shared",
        *["# padding"] * shape.randrange(3),
        f"def work_{number}():",
        *(f"    step_{step} = {step}" for step in range(12)),
        *["    shared()"] * shape.randrange(3),
        f"    return 'stamp_{number}_{version:06}'",
    ]


class Client:
    """A way to call ctx. Its process may be killed from another thread."""

    def __init__(self, binary: Path, checkout: Checkout) -> None:
        self.binary, self.checkout = binary, checkout
        self.process: subprocess.Popen[str] | None = None

    def start(self, *args: str, stderr: int | None = None) -> subprocess.Popen[str]:
        self.process = subprocess.Popen(
            [self.binary, *args],
            cwd=self.checkout.root,
            env=self.checkout.env,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=stderr,
            text=True,
        )
        return self.process

    def kill(self) -> None:
        if self.process:
            self.process.kill()

    def ask(self, session: str, args: Lines, resend: bool = True) -> str:
        raise NotImplementedError

    def note(self, session: str, text: str) -> None:
        raise NotImplementedError

    def store(self, session: str, output: str) -> int:
        """Gives the number of the run."""
        raise NotImplementedError

    def close(self) -> None:
        """Ends the process as a client would."""


class OneShot(Client):
    def run(self, *args: str) -> str:
        process = self.start(*args, stderr=subprocess.PIPE)
        out, err = process.communicate()
        if process.returncode == -signal.SIGKILL:
            raise Killed
        if process.returncode not in (0, 1):
            raise Refused(f"status {process.returncode}: {err}")
        return out + err

    def ask(self, session: str, args: Lines, resend: bool = True) -> str:
        return self.run("--session", session, *(["--again"] if resend else []), *args)

    def note(self, session: str, text: str) -> None:
        self.run("--session", session, "session", "note", "decisions", text)

    def store(self, session: str, output: str) -> int:
        return run_number(
            json.loads(self.run("--session", session, "--json", "run", "echo", output))
        )


class Serve(Client):
    command = "serve"

    def send(self, message: Json) -> None:
        assert self.process and self.process.stdin
        with suppress(BrokenPipeError):
            print(json.dumps({"jsonrpc": "2.0"} | message), file=self.process.stdin, flush=True)

    def greet(self) -> None:
        """Says what must come before the first request."""

    def request(self, method: str, **params: object) -> Any:
        if not self.process:
            self.start(self.command)
            self.greet()
        assert self.process and self.process.stdout
        self.send({"id": 1, "method": method, "params": params})
        line = self.process.stdout.readline()
        if not line.endswith("\n"):
            status, self.process = self.process.wait(), None
            raise Killed if status == -signal.SIGKILL else Refused(f"exited with {status}")
        reply = json.loads(line)
        if "error" in reply:
            raise Refused(reply["error"]["message"])
        return reply["result"]

    def tool(self, session: str, name: str, arguments: Json, resend: bool = True) -> str:
        reply = self.request("tool", name=name, arguments=arguments, session=session, resend=resend)
        return str(reply["text"])

    def ask(self, session: str, args: Lines, resend: bool = True) -> str:
        return self.tool(session, "code_context", {"query": shlex.join(["ctx", *args])}, resend)

    def note(self, session: str, text: str) -> None:
        self.tool(session, "code_session", {"kind": "decisions", "text": text})

    def store(self, session: str, output: str) -> int:
        params = {"command": "echo", "exit_code": 0, "output": output, "session": session}
        return run_number(self.request("reduce", **params))

    def close(self) -> None:
        if self.process and self.process.stdin:
            # A server that outstays this is found among the children that are left.
            with suppress(BrokenPipeError, subprocess.TimeoutExpired):
                self.process.stdin.close()
                self.process.wait(EXIT_SECONDS)


class Mcp(Serve):
    """A connection is a session of its own, and stores no output."""

    command = "mcp"

    def greet(self) -> None:
        client = {"name": "soak", "version": "1"}
        self.request("initialize", protocolVersion="2025-11-25", capabilities={}, clientInfo=client)
        self.send({"method": "notifications/initialized"})

    def tool(self, session: str, name: str, arguments: Json, resend: bool = True) -> str:
        result = self.request("tools/call", name=name, arguments=arguments)
        text = str(result["content"][0]["text"])
        if result.get("isError"):
            raise Refused(text)
        return text


def run_number(reduction: Json) -> int:
    if reduction["notes"]:
        raise Refused(reduction["notes"][0])
    return int(reduction["run"])


@dataclass
class Worker:
    """One client's operations, and what it found."""

    name: str
    client: Client
    is_mortal: bool
    chance: random.Random
    session: str = ""
    started: float = 0
    counts: Counter[str] = field(default_factory=Counter)
    failures: Lines = field(default_factory=list)
    notes: Lines = field(default_factory=list)
    # The files as a model would know them from its session's reads.
    context: dict[str, Lines] = field(default_factory=dict)
    usage: list[tuple[int, int]] = field(default_factory=list)

    def work(self, operations: int) -> None:
        choices = [self.search, self.references, self.symbol, self.find, self.read, self.note]
        choices += [] if isinstance(self.client, Mcp) else [self.read, self.store_and_recall]
        seconds = 0.05
        while (done := self.counts["operations"]) < operations:
            self.session = f"shared-{done // SESSION_OPERATIONS}"
            self.disturb()
            operation, delay = self.chance.choice(choices), self.chance.uniform(0, seconds)
            is_doomed = self.is_mortal and self.chance.random() < KILL_CHANCE
            if is_doomed and isinstance(self.client, OneShot) and self.chance.random() < 0.3:
                operation = self.run_endlessly
            if self.attempt(operation, delay if is_doomed else None):
                seconds = time.monotonic() - self.started
                self.counts["operations"] += 1
            if not self.is_mortal and self.client.process:
                self.usage.append(usage_of(self.client.process.pid))
        self.client.close()

    def disturb(self) -> None:
        if self.chance.random() < CHANGE_CHANCE:
            self.client.checkout.change(self.chance)
            self.counts["changes"] += 1
        if self.chance.random() < COMMIT_CHANCE:
            self.client.checkout.commit()

    def attempt(self, operation: Callable[[], None], kill_after: float | None) -> bool:
        """Says whether the operation came to an answer."""
        is_over = threading.Event()

        def kill() -> None:
            is_over.wait(CALL_SECONDS if kill_after is None else kill_after)
            if not is_over.is_set() and kill_after is None:
                self.failures.append(f"error: {operation.__name__} never answered")
            # The process may not have started yet.
            while not is_over.is_set():
                self.client.kill()
                is_over.wait(0.02)

        killer = threading.Thread(target=kill)
        self.started = time.monotonic()
        killer.start()
        try:
            operation()
        except Killed:
            self.counts["kills"] += 1
            return False
        except Refused as refusal:
            self.failures.append(f"error: {operation.__name__}: {refusal}")
        finally:
            is_over.set()
            killer.join()
        return True

    def check(self, answer: str, shown: dict[str, object], view: Callable[[Lines], object]) -> None:
        """Compares what an answer shows of each file with its view of each possible version."""
        end = time.monotonic()
        for path, actual in shown.items():
            versions = self.client.checkout.versions(path, self.started, end)
            # A file that changed under the query may be left out, if the answer says so.
            is_excused = len(versions) > 1 and not actual and "is partial" in answer
            if is_excused or any(version.is_torn for version in versions):
                self.counts["unchecked files"] += 1
                continue
            self.counts["checked files"] += 1
            if actual not in (expected := [view(version.lines) for version in versions]):
                self.failures.append(f"wrong answer: {path}: {actual} for {expected}:\n{answer}")

    def check_lines(self, answer: str, needle: str) -> None:
        """The answer must give the number of each line of each file that holds the needle."""
        found: dict[str, list[tuple[int, str]]] = {it: [] for it in self.client.checkout.history}
        rows = found[next(iter(found))]
        for line in answer.splitlines():
            # A file with several rows is named once, above them.
            if path := re.match(r"\s*(m\d+\.py)", line):
                rows, line = found[path[1]], line[path.end() :]
            if row := re.match(rf"[\s:]+(\d+)\b.*?({needle})", line):
                rows.append((int(row[1]), row[2]))

        def view(lines: Lines) -> object:
            matches = ((at, re.search(needle, line)) for at, line in enumerate(lines, 1))
            return [(at, match[0]) for at, match in matches if match]

        self.check(answer, {path: sorted(rows) for path, rows in found.items()}, view)

    def search(self) -> None:
        self.check_lines(self.client.ask(self.session, ["search", "stamp_", "--all"]), r"stamp_\w+")

    def references(self) -> None:
        answer = self.client.ask(self.session, ["references", "shared", "--all"])
        self.check_lines(answer, r"shared\(\)")

    def symbol(self) -> None:
        number = self.chance.randrange(FILES)
        path, signature = f"m{number}.py", f"def work_{number}():"
        answer = self.client.ask(self.session, ["symbol", f"work_{number}"])
        spans = re.findall(rf"{path}:(\d+)-(\d+)  {re.escape(signature[:-1])}", answer)
        self.check(
            answer,
            {path: [(int(first), int(last)) for first, last in spans]},
            lambda lines: [(lines.index(signature) + 1, len(lines))] if lines else [],
        )

    def find(self) -> None:
        answer = self.client.ask(self.session, ["find", "m*.py", "--all"])
        self.check(answer, {it: it in answer.split() for it in self.client.checkout.history}, bool)

    def read(self) -> None:
        """A killed call's result never arrived, so the model then starts a new session."""
        path = f"m{self.chance.randrange(4)}.py"
        session = f"{self.name}-{self.session}-{self.counts['kills']}"
        known = f"{session} {path}"
        try:
            answer = self.client.ask(session, ["read", path], resend=False)
        except Refused as refusal:
            if "no such file" not in str(refusal).lower():
                raise
            answer = ""
        lines = with_context(answer, self.context.get(known, []))
        self.context[known] = lines or self.context.get(known, [])
        self.counts["pointers"] += "[in context" in answer
        self.check(answer, {path: lines}, lambda lines: lines)

    def note(self) -> None:
        text = f"note-{self.name}-{self.chance.getrandbits(64):x}"
        self.client.note(self.session, text)
        self.notes.append(text)

    def store_and_recall(self) -> None:
        word = f"output{self.chance.getrandbits(64):x}"
        run = self.client.store(self.session, word)
        if f"1: {word}" not in self.client.ask(self.session, ["recall", "--run", str(run)]):
            self.failures.append(f"lost: the output of run {run}")

    def run_endlessly(self) -> None:
        self.client.ask(self.session, ["run", "--", "sh", "-c", "sleep 600 & wait"])


def with_context(answer: str, known: Lines) -> Lines:
    """The lines that a read gives, with each pointer replaced by what it points to."""
    lines = []
    for line in answer.splitlines():
        if source := re.match(r"\d+\t(.*)", line):
            lines.append(source[1])
        elif pointer := re.match(r"\S+:(\d+)-(\d+)  \[in context(?: as lines (\d+)-(\d+))?", line):
            first, last = pointer[3] or pointer[1], pointer[4] or pointer[2]
            lines += known[int(first) - 1 : int(last)]
    return lines


def usage_of(pid: int) -> tuple[int, int]:
    """The kilobytes of a process's own memory, and its open descriptors."""
    memory = re.search(r"RssAnon:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(memory[1]) if memory else 0, len(os.listdir(f"/proc/{pid}/fd"))


def growth(worker: Worker) -> Lines:
    quarter = len(worker.usage) // 4
    failures = []
    limits = [("kB", ALLOWED_GROWTH_KB), ("descriptors", ALLOWED_MORE_DESCRIPTORS)]
    for column, (unit, allowed) in enumerate(limits):
        values = [sample[column] for sample in worker.usage]
        early, late = median(values[quarter : 2 * quarter]), median(values[-quarter:])
        report = f"{worker.name}: {early:.0f} to {late:.0f} {unit}"
        print(report)
        failures += [f"growth: {report}"] if late - early > allowed else []
    return failures


def lost_notes(client: OneShot, acknowledged: Lines) -> Lines:
    stored: Counter[str] = Counter()
    for session in json.loads(client.run("--json", "session", "list"))["sessions"]:
        if "error" in session:
            return [f"lost: {session['error']}"]
        events = client.run("--session", session["id"], "session", "export").splitlines()
        stored.update(json.loads(event).get("text") for event in events)
    return [f"lost: {it} is stored {stored[it]} times" for it in acknowledged if stored[it] != 1]


def processes_in(root: Path) -> list[int]:
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            found += [int(process.name)] if (process / "cwd").readlink() == root else []
    return found


def children_left(root: Path) -> Lines:
    deadline = time.monotonic() + EXIT_SECONDS
    while processes_in(root) and time.monotonic() < deadline:
        time.sleep(0.1)
    failures = []
    for pid in processes_in(root):
        with suppress(OSError):
            failures.append(f"child left: {Path(f'/proc/{pid}/comm').read_text().strip()}")
            os.kill(pid, signal.SIGKILL)
    return failures


def soak(binary: Path, folder: Path, operations: int, seed: int) -> Lines:
    env = {
        "PATH": os.environ["PATH"],
        "HOME": str(folder),
        "CTX_LSP": "off",
        "CTX_INDEX": os.environ.get("CTX_INDEX", "auto"),
    }
    checkout = Checkout(folder / "checkout", env)
    roles = (
        [(OneShot, True)] * 3 + [(Serve, True)] * 2 + [(Mcp, True), (Serve, False), (Mcp, False)]
    )
    workers = []
    for index, (kind, is_mortal) in enumerate(roles):
        name, chance = f"{kind.__name__.lower()}{index}", random.Random(f"{seed} {index}")
        workers.append(Worker(name, kind(binary, checkout), is_mortal, chance))
    with ThreadPoolExecutor(len(workers)) as pool:
        list(pool.map(lambda worker: worker.work(-(-operations // len(workers))), workers))

    notes = [note for worker in workers for note in worker.notes]
    counts = sum((worker.counts for worker in workers), Counter({"notes": len(notes)}))
    print(", ".join(f"{count} {name}" for name, count in sorted(counts.items())))
    return [
        *(f"{failure} ({worker.name})" for worker in workers for failure in worker.failures),
        *(failure for worker in workers if not worker.is_mortal for failure in growth(worker)),
        *children_left(checkout.root),
        *lost_notes(OneShot(binary, checkout), notes),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("ctx", type=Path, help="the binary")
    parser.add_argument("--operations", type=int, default=10_000, help="answered ones, from 32")
    parser.add_argument("--seed", type=int, default=1, help="fixes the choices, not their timing")
    args = parser.parse_args()
    if args.operations < 32:
        parser.error("give at least 32 operations")
    with tempfile.TemporaryDirectory() as folder:
        failures = soak(args.ctx.resolve(), Path(folder).resolve(), args.operations, args.seed)
    print(*failures, f"{len(failures)} failures", sep="\n")
    sys.exit(bool(failures))


if __name__ == "__main__":
    main()
