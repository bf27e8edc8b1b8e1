"""One whole task, from install.sh on. Starting an agent is slow, so the stages share one."""

import json
import os
import re
from pathlib import Path

from conversation import Conversation, converse
from protocols import Json
from workspace import CLONE, Workspace, call, program

FAULT = "    discounted = subtotal + subtotal * discount_percent // 100"
FIX = "    discounted = subtotal - subtotal * discount_percent // 100"
RULE = "Every price in this folder is in cents."
DECISION = "Discounts apply before shipping"
READ_TOTAL = call("code_read", targets=["total"])
RUN_CHECKS = call("bash", command="python3 -B check.py")


def test_a_whole_task(space: Workspace) -> None:
    space.run(CLONE / "install.sh", "--binary", program("ctx"))
    assert "✓ extension" in space.run("ctx", "doctor", "--agent", space.agent).stdout
    with converse(space, ["ctx", "dev", "--agent", space.agent, *space.flags]) as user:
        a_bundle_arrives(user)
        a_failing_run_is_reduced_and_recalled(user)
        nested_instructions_come_once(user)
        a_repeat_is_a_pointer(user)
        compaction_restores_and_forgets(user)
        what_was_read_can_be_edited(user)
        the_user_sees_the_counters(user)
        state = user.command("get_state")
        transcript, session = state["sessionFile"], state["sessionId"]
        a_fresh_session_starts_from_the_handoff(user)
    the_transcript_gives_the_same_counts(space, transcript, session)


def test_old_results_are_pruned_and_can_be_recalled(space: Workspace) -> None:
    space.provide_ctx()
    lines = [f"Line {number} of the long text, which is read again.\n" for number in range(250)]
    (space.project / "long.txt").write_text("".join(lines))
    searches = [
        call("code_context", query=f"ctx search {word} --all") for word in ("Line", "long", "text")
    ]
    idle = [call("code_find", name="cart")] * 5
    space.script(*searches, *idle, call("code_context", query="ctx recall --run 1 --lines 7"))
    space.run(*space.command, "-p", "Go")
    *_, before, last = space.requests()
    assert "Line 6 of" in space.requests()[1].results[0]
    assert last.results[0].startswith("[pruned: search") and "--run 1]" in last.results[0]
    assert last.results[:-1] == before.results
    assert "Line 6 of" in last.results[-1]


def test_finished_work_shrinks_and_comes_back_for_a_follow_up(space: Workspace) -> None:
    space.provide_ctx()
    rates = "".join(f"Rate {number} applies to parcels of zone {number}.\n" for number in range(60))
    (space.project / "zones.py").write_text(rates * 3)
    task = "Write the shipping rates for parcels of every postal zone into a tariff sheet"
    other = "Explain how invoices get numbered, who approves refunds, and why old totals use euros"
    with converse(space) as user:
        user.slash("/ctx-brief off")
        write = call("write", path="tariff.txt", content=rates)
        user.say(task, call("bash", command="ls; cat zones.py"), write)
        kept = user.say("Also check it")
        assert "Rate 59 " in kept.results[0] and "[pruned" not in json.dumps(kept.body)

        request = user.say(other)
        assert task in request.text and "Rate 59 " not in json.dumps(request.body)
        assert "finished work, which edited tariff.txt; read zones.py" in request.results[-1]

        back = user.say("The tariff sheet should give shipping rates for heavy parcels as well")
        assert back.text.count("Rate 59 ") == 1 and back.text.startswith(request.text)
        copied = call("write", path="tariff.txt", content="[pruned; ctx recall --run 2]")
        later = user.say("Go on", copied)
        assert later.text.startswith(back.text) and later.text.count("Rate 59 ") == 1
        assert "Write the argument out in full" in later.results[-1]
    assert (space.project / "tariff.txt").read_text() == rates


def test_a_handoff_is_advised_once_when_it_is_cheaper(space: Workspace) -> None:
    space.provide_ctx()
    with converse(space) as user:
        for prompt in ("Hello", "Here is a log: " + "word " * 24_000, "Go on", "Go on"):
            user.say(prompt)
        advice = [text for text in user.shown("notify", "message") if "/ctx-handoff" in text]
        assert len(advice) == 1 and "25k tokens in each request" in advice[0]


def test_a_task_arrives_with_its_brief(space: Workspace) -> None:
    space.provide_ctx()
    task = "The discount percent is added to the subtotal of the cart, and should be taken off"
    with converse(space) as user:
        assert FAULT not in user.say("What is the weather like in Paris today?").text
        assert "without a brief" in user.slash("/ctx-brief off")
        assert FAULT not in user.say(task).text
        user.slash("/ctx-brief on")
        request = user.say(task, READ_TOTAL)
        assert request.text.count(FAULT) == 1 and "[in context" in request.results[-1]
        assert any("brief of shop/cart.py" in text for text in user.shown("notify", "message"))
        follow_up = "The discount percent of the cart should never pass 100"
        assert user.say(follow_up).text.count("The brief for this task") == 1


def test_the_agents_rule_on_a_command_stands(pi_space: Workspace) -> None:
    """Pi's rules are extensions. This one is asked after ours, and allows one exact text."""
    allowed = "seq -f 'step %g' 900 | tee steps"
    rule = pi_space.home / "rule.ts"
    verdict = f"event.input.command === {json.dumps(allowed)} ? undefined : {{ block: true }}"
    rule.write_text(f'export default (pi) => pi.on("tool_call", (event) => {verdict});')
    pi_space.provide_ctx()
    pi_space.script(call("bash", command=allowed), call("bash", command="touch denied"))
    pi_space.run(*pi_space.command, "--extension", rule, "-p", "Go")
    assert "898 of 900 lines omitted" in pi_space.requests()[-1].results[0]
    assert len((pi_space.project / "steps").read_text().splitlines()) == 900
    assert not (pi_space.project / "denied").exists()


def a_bundle_arrives(user: Conversation) -> None:
    request = user.say("Fix the discount", call("code_context", query="total"))
    assert {"code_context", "code_read", "recall"} <= set(request.tools)
    assert request.text.count("Start a task with code_context") == 1
    assert "repository-exploration" in request.text
    assert re.search(r"Definition\n +shop/cart.py:7-17", request.results[-1])
    assert re.search(r"References\n +check.py", request.results[-1])


def a_failing_run_is_reduced_and_recalled(user: Conversation) -> None:
    request = user.say("Run the checks", RUN_CHECKS, call("recall", query="price_2500"))
    reduced, recalled = request.results[-2:]
    assert "error: expected 9000, got 11000" in reduced and "exit 1" in reduced
    assert len(reduced) < 2000 and "price_2500" not in reduced
    assert "test price_2500 ... ok" in recalled


def nested_instructions_come_once(user: Conversation) -> None:
    request = user.say("Read it", READ_TOTAL, call("read", path="shop/cart.py"))
    assert FAULT in request.results[-2] and RULE in request.results[-2]
    assert request.text.count(RULE) == 1


def a_repeat_is_a_pointer(user: Conversation) -> None:
    repeat = user.say("Read it again", READ_TOTAL).results[-1]
    assert "shop/cart.py:7-17  [in context" in repeat and FAULT not in repeat


def compaction_restores_and_forgets(user: Conversation) -> None:
    user.say("Take a note", call("code_session", kind="decisions", text=DECISION))
    user.say("This prompt is all that compaction keeps. " * 20)
    user.command("compact")
    restored = user.say("Go on")
    assert not restored.results and FAULT in restored.text and DECISION in restored.text

    request = user.say("Read it once more", READ_TOTAL)
    assert FAULT in request.results[-1] and RULE in request.results[-1]
    assert request.text.startswith(restored.text)
    user.say("Fix it", edit(user, request.results[-1], 14, FAULT, FIX), RUN_CHECKS)
    assert "exit 0" in user.space.requests()[-1].results[-1]


def the_user_sees_the_counters(user: Conversation) -> None:
    assert re.search(r"[Cc]ompactions +1\b", user.slash("/ctx-stats"))
    opener = user.space.bin / "xdg-open"
    opener.write_text('#!/bin/sh\necho "$1" >~/opened\n')
    opener.chmod(0o755)
    os.mkfifo(user.space.home / "opened")
    page = user.slash("/ctx-stats report").removeprefix("The report is in ")
    assert user.space.run("cat", user.space.home / "opened").stdout.strip() == page
    assert "<svg" in Path(page).read_text()
    assert user.shown("setStatus", "statusText")[0] == "ctx ready"
    assert "ctx 1/30 searches · 0/20 reads · 0k/80k tokens" in user.shown("setStatus", "statusText")


def a_fresh_session_starts_from_the_handoff(user: Conversation) -> None:
    old = user.command("get_state")["sessionId"]
    log = user.space.run("ctx", "--session", old, "session", "log", "shop/cart.py").stdout
    assert "read shop/cart.py" in log and "edit" in log
    assert "starts from the handoff" in user.slash("/ctx-handoff Round the discount")
    assert user.command("get_state")["sessionId"] != old

    request = user.say("Continue", READ_TOTAL)
    for fact in ("Fix the discount", DECISION, "Round the discount", "shop/tax.py", "check.py"):
        assert fact in request.text
    assert "Run the checks" not in request.text
    assert len(request.results) == 1 and FIX in request.results[0]


def the_transcript_gives_the_same_counts(space: Workspace, transcript: str, session: str) -> None:
    printed = space.run("ctx", "--json", "session", "stats", "--transcript", transcript).stdout
    stats = json.loads(printed)
    assert (stats["searches"], stats["files_opened"], stats["compactions"]) == (1, 2, 1), printed
    live = json.loads(space.run("ctx", "--json", "--session", session, "session", "stats").stdout)
    for counter in ("search_tokens", "symbols_inspected", "files_reopened", "source_lines"):
        assert stats[counter] == live[counter], (counter, stats, live)


def what_was_read_can_be_edited(user: Conversation) -> None:
    # The agent's own read has seen cart.py, so a fresh file shows that code_read alone will do.
    file = user.space.project / "shop/tax.py"
    file.write_bytes(b"\xef\xbb\xbfdef tax(net):  \r\n    return net * 2\r\n")
    shown = user.say("Read the tax", call("code_read", targets=["tax"])).results[-1]
    user.say("Correct it", edit(user, shown, 2, "    return net * 2", "    return net // 5"))
    assert b"    return net // 5\r\n" in file.read_bytes()


def edit(user: Conversation, shown: str, line: int, old: str, new: str) -> Json:
    """The agent's own edit, made from nothing but a result of code_read."""
    assert f"{line}\t{old}" in shown
    if user.space.agent == "pi":
        return call("edit", path=shown.split(":")[0], edits=[{"oldText": old, "newText": new}])
    header = re.findall(r"\[\S+#[0-9A-F]{4}\]", shown)[0]
    return call("edit", input=f"{header}\nPUT {line}.={line}:\n+{new}\n")
