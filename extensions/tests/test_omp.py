"""What only Oh My Pi has: tool devices, a memory tool named recall, and the seen-line guard."""

import json
import re

from conversation import converse
from protocols import Json
from workspace import Workspace, call


def configure(space: Workspace, **settings: Json) -> None:
    file = space.home / ".omp/agent/config.yml"
    file.write_text(json.dumps({**json.loads(file.read_text()), **settings}))
    space.provide_ctx()


def device(tool: str, **args: object) -> Json:
    return call("write", path=f"xd://{tool}", content=json.dumps(args))


def test_the_plan_gate_sees_through_a_device(omp_space: Workspace) -> None:
    configure(omp_space)
    omp_space.env["CTX_PLAN_GATE"] = "on"
    rewrite = device("ast_edit", ops=[{"pat": "499", "out": "0"}], paths=["shop/cart.py"])
    rename = device("lsp", action="rename", file="check.py", symbol="total", new_name="sum")
    plan = call("propose_plan", plan="Rename", files=["check.py"])
    with converse(omp_space) as user:
        user.answers.extend([True, False, False])
        early, _, *refused = user.say("Go", rewrite, plan, rewrite, rename).results
    assert "Call propose_plan" in early
    assert "refused a change to shop/cart.py" in refused[0] and "refactoring" in refused[1]


def test_recall_takes_another_name_beside_a_memory_backend(omp_space: Workspace) -> None:
    url = f"http://127.0.0.1:{omp_space.model.server_port}"
    hindsight = {"apiUrl": url, "autoRecall": False, "autoRetain": False}
    configure(omp_space, memory={"backend": "hindsight"}, hindsight=hindsight)
    steps = call("bash", command="seq 900"), call("code_recall", query="450")
    omp_space.script(*steps, call("read", path="xd://recall"))
    omp_space.run(*omp_space.command, "-p", "Go")
    _, recalled, memory_tool = omp_space.requests()[-1].results
    assert "450: 450" in recalled and "natural language search query" in memory_tool


def test_the_seen_line_guard_costs_a_retry_only_after_a_partial_read(omp_space: Workspace) -> None:
    configure(omp_space, edit={"enforceSeenLines": True})
    source = "".join(f"def f{number}():\n    return {number}\n" for number in range(200))
    for name in ("unread.py", "partly.py"):
        (omp_space.project / name).write_text(source)
    read = call("code_read", targets=["unread.py:202", "partly.py:202"])
    with converse(omp_space) as user:
        shown = user.say("Go", call("read", path="partly.py:1-4"), read).results[-1]
        partly, unread = (
            call("edit", input=f"{header}\nPUT 202.=202:\n+    return -1\n")
            for header in re.findall(r"\[\S+#[0-9A-F]{4}\]", shown)
        )
        first, refused, retried = user.say("Edit", unread, partly, partly).results[-3:]
    assert "return -1" in first and "never displayed" in refused and "return -1" in retried
