"""`ctx setup` and the hooks in real Claude Code and Codex. Each asserts on what the model gets."""

import json
import re

from clients import Client
from workspace import call

FAULT = "    discounted = subtotal + subtotal * discount_percent // 100"
TASK = "The discount percent is added to the subtotal of the cart, and should be taken off"
DECISION = "Discounts apply before shipping"
COUNT = "python3 count.py"


def set_up(client: Client, *flags: str) -> None:
    client.provide_ctx()
    script = (
        "for n in range(1500): print(f'test price_{n} ... ' + ('ok' if n != 700 else 'FAILED'))"
    )
    (client.project / "count.py").write_text(f"import sys\n{script}\nsys.exit(len(sys.argv) - 1)")
    client.run("ctx", "setup", client.agent, *flags)


def test_the_brief_the_tools_and_reduced_output_arrive_until_removed(client: Client) -> None:
    # The server must find the output that a hook stored, wherever the user keeps it.
    client.env["XDG_STATE_HOME"] = str(client.home / "state")
    set_up(client)
    request = client.ask(TASK, client.shell(COUNT), client.tool("recall", query="price_1234"))
    first = client.bodies()[0]
    assert FAULT in client.text(first) and "code_context" in json.dumps(first["tools"])
    reduced, recalled = client.results(request)
    assert "price_700 ... FAILED" in reduced and "exit 0" in reduced and len(reduced) < 2000
    assert "test price_1234 ... ok" in recalled

    client.run("ctx", "setup", client.agent, "--remove")
    request = client.ask(TASK)
    assert FAULT not in client.text(request) and "code_context" not in json.dumps(request)


def test_the_working_set_is_restored_after_compaction(client: Client) -> None:
    set_up(client)
    note = client.tool("code_session", kind="decisions", text=DECISION)
    read = client.tool("code_read", targets=["total"])
    if client.agent == "codex":
        request = client.ask("Go", read, {**note, "prompt_tokens": 200_000})
    else:
        client.ask("Go", read, note)
        client.ask("/compact", flags=("--continue",))
        request = client.ask("Go on", flags=("--continue",))
    restored = client.text(request).split("Restored from earlier work")[1]
    assert FAULT in restored and DECISION in restored


def test_the_agent_goes_on_when_ctx_refuses_the_hook(client: Client) -> None:
    set_up(client)
    for name in (".claude/settings.json", ".codex/hooks.json"):
        if (file := client.home / name).exists():
            file.write_text(file.read_text().replace(" hook ", " unknown-command "))
    request = client.ask(TASK, client.shell("python3 -V"))
    assert FAULT not in client.text(request) and "Python 3" in client.results(request)[0]


def test_codex_reduces_a_failure_and_says_when_it_was_cut(codex: Client) -> None:
    set_up(codex)
    request = codex.ask("Go", codex.shell(f"{COUNT} fail"), codex.shell("python3 -B check.py"))
    whole, cut = codex.results(request)
    assert "price_700 ... FAILED" in whole and "exit 1" in whole and "kept only" not in whole
    assert "kept only the start and the end" in cut


def test_a_rewritten_failure_is_reduced_and_the_users_rules_stand(claude: Client) -> None:
    rules = {"allow": ["Bash(python3 *)"], "deny": ["Bash(python3 denied.py)"]}
    (claude.home / ".claude/settings.json").write_text(json.dumps({"permissions": rules}))
    set_up(claude, "--rewrite-commands")
    (claude.project / "denied.py").write_text("open('ran', 'w')")
    (claude.project / "unlisted.sh").write_text("touch ran")
    commands = ["python3 -B check.py", "python3 denied.py", "sh unlisted.sh", "python3 gone.py"]
    reduced, denied, unlisted, short = claude.results(
        claude.ask("Go", *map(claude.shell, commands))
    )
    assert "error: expected 9000, got 11000" in reduced and "exit 1" in reduced
    assert len(reduced) < 2000 and "persisted-output" not in reduced
    assert "denied" in denied and "approv" in unlisted and not (claude.project / "ran").exists()
    assert "gone.py" in short and "[the command failed]" in short


def test_the_server_follows_claude_into_a_worktree(claude: Client) -> None:
    set_up(claude)
    claude.run("git", "add", ".")
    claude.run("git", "-c", "user.name=t", "-c", "user.email=t@example.com", "commit", "-m", "Shop")
    (claude.project / "only_in_main.py").write_text("")
    find = claude.tool("code_find", name="*.py")
    request = claude.ask("Go", find, call("EnterWorktree", name="side"), find)
    before, _, after = claude.results(request)
    assert "only_in_main.py" in before
    assert "check.py" in after and "only_in_main.py" not in after


def test_the_agents_own_reads_and_edits_reach_the_session(client: Client) -> None:
    set_up(client)
    cart, fix = str(client.project / "shop/cart.py"), FAULT.replace("+", "-")
    if client.agent == "claude":
        read = call("Read", file_path=str(client.project / "check.py"))
        edit = call("Edit", file_path=cart, old_string=FAULT, new_string=fix)
        client.ask(TASK, read, edit, flags=("--allowedTools", "Edit"))
    else:
        patch = f"*** Begin Patch\n*** Update File: {cart}\n@@\n-{FAULT}\n+{fix}\n*** End Patch"
        edit = client.shell(f"apply_patch <<'END'\n{patch}\nEND")
        client.ask(TASK, client.shell("cat check.py"), edit, flags=("--sandbox=workspace-write",))
    # The brief was enough to edit from.
    assert fix in (client.project / "shop/cart.py").read_text()
    listed = client.run("ctx", "session", "list").stdout.splitlines()
    session = next(line.split()[0] for line in listed if not line.startswith("mcp-"))
    log = client.run("ctx", "--session", session, "session", "log").stdout
    assert re.search(r"read.* check\.py", log) and re.search(r"edit.* shop/cart\.py", log), log
