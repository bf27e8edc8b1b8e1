"""What the Python and JavaScript clients do when their server misbehaves."""

import json
import sys
from collections.abc import Callable
from pathlib import Path

import pytest
from workspace import CLONE, EXTENSION, Workspace

# It logs each message. It dies on "find", never answers "search", and echoes anything else.
STAND_IN = """\
import json, sys
for line in sys.stdin:
    with open("heard", "a") as log:
        log.write(line)
    message = json.loads(line)
    if message["method"] == "find":
        sys.exit("out of memory")
    if "id" in message and message["method"] != "search":
        print(json.dumps({"id": message["id"], "result": {"protocol": PROTOCOL}}), flush=True)
"""

# Each calls the methods that it is given, and prints "answered" or the error for each.
PYTHON = f"""\
import sys
sys.path.insert(0, {str(CLONE / "extensions/python")!r})
from ctx_engine import Client
with Client(binary=sys.argv[1], restarts=1) as ctx:
    for method in sys.argv[2:]:
        try:
            future = ctx.submit(method)
            if method == "search":
                future.cancel()
            future.result()
            print("answered")
        except Exception as error:
            print(type(error).__name__, error)
"""
JAVASCRIPT = f"""\
import {{ Client }} from {str(EXTENSION / "client/index.ts")!r};
const ctx = new Client({{ binary: process.argv[1], restarts: 1 }});
for (const method of process.argv.slice(2)) {{
  const stop = new AbortController();
  const outcome = ctx.request(method, {{ signal: stop.signal }});
  if (method === "search") stop.abort();
  console.log(await outcome.then(() => "answered", (error) => `${{error.name}} ${{error.message}}`));
}}
ctx.close();
"""

Play = Callable[..., list[str]]


@pytest.fixture(
    params=[[sys.executable, "-Bc", PYTHON], ["node", "-e", JAVASCRIPT]], ids=["py", "js"]
)
def play(request: pytest.FixtureRequest, pi_space: Workspace) -> Play:
    def run(*methods: str, protocol: int = 1, binary: str = "./server") -> list[str]:
        server = pi_space.project / "server"
        server.write_text(f"#!{sys.executable}\nPROTOCOL = {protocol}\n{STAND_IN}")
        server.chmod(0o755)
        return pi_space.run(*request.param, binary, *methods).stdout.splitlines()

    return run


def heard(folder: Path) -> list[dict[str, object]]:
    return [json.loads(line) for line in (folder / "project/heard").read_text().splitlines()]


def test_a_dead_server_is_started_again_and_nothing_is_resent(play: Play, tmp_path: Path) -> None:
    gone = "ServerGone out of memory"
    assert play("find", "ask", "find", "ask") == [gone, "answered", gone, gone]
    methods = [message["method"] for message in heard(tmp_path)]
    assert methods == ["initialize", "find", "initialize", "ask", "find"]


def test_a_cancellation_reaches_the_server(play: Play, tmp_path: Path) -> None:
    stopped, later = play("search", "ask")
    assert stopped.startswith(("CancelledError", "AbortError")) and later == "answered"
    _, search, cancel, _ = heard(tmp_path)
    assert (cancel["method"], cancel["params"]) == ("$/cancelRequest", {"id": search["id"]})


def test_another_protocol_or_a_missing_binary_is_named(play: Play) -> None:
    assert "another release" in play("ask", protocol=2)[0]
    assert play("ask", binary="./gone")[0].startswith("ServerGone cannot start ./gone")
