"""The plan gate, model routing and codemode."""

from conversation import converse
from protocols import Json
from workspace import Workspace, call

MODELS = {"CTX_LIGHT_MODEL": "scripted/small", "CTX_DEMANDING_MODEL": "scripted/large"}
PLAN = call("propose_plan", plan="Add a file", files=["planned.txt"])


def write(path: str) -> Json:
    return call("write", path=path, content="text\n")


def test_the_plan_gate_asks_the_user(space: Workspace) -> None:
    space.provide_ctx()
    space.env["CTX_PLAN_GATE"] = "on"
    with converse(space) as user:
        user.answers.append(False)
        early, rejected, still = user.say("Go", write("a.txt"), PLAN, write("planned.txt")).results
        assert "Call propose_plan" in early and "Call propose_plan" in still
        assert "rejected the plan" in rejected
        assert not list(space.project.glob("*.txt"))

        user.answers.extend([True, False, True, False])
        beyond = [write("refused.txt"), write("allowed.txt"), write("allowed.txt")]
        commit = call("bash", command="git add . && git commit -m Add")
        request = user.say("Again", PLAN, write("planned.txt"), *beyond, commit)
        assert "The user refused a commit" in request.results[-1]

    assert sorted(file.name for file in space.project.glob("*.txt")) == [
        "allowed.txt",
        "planned.txt",
    ]
    assert space.run("git", "ls-files").stdout == ""
    questions = [text.splitlines()[0] for text in user.shown("confirm", "message")]
    assert questions == [
        "Add a file",
        "Add a file",
        "Allow a change to refused.txt?",
        "Allow a change to allowed.txt?",
        "Allow a commit?",
    ]


def test_the_plan_gate_refuses_with_nobody_to_ask(space: Workspace) -> None:
    space.provide_ctx()
    space.env["CTX_PLAN_GATE"] = "on"
    shell_edit, harmless = call("bash", command="echo x >b.txt"), call("bash", command="echo fine")
    space.script(PLAN, write("planned.txt"), shell_edit, harmless)
    space.run(*space.command, "-p", "Go")
    *refused, allowed = space.requests()[-1].results
    assert ["nobody to ask" in result for result in refused] == [True] * 3
    assert allowed.startswith("fine")
    assert not list(space.project.glob("*.txt"))


def test_a_request_goes_to_its_model_and_falls_back(space: Workspace) -> None:
    space.provide_ctx()
    space.env.update(MODELS)
    with converse(space) as user:
        user.say("Where is total defined?")
        user.say("Why is the discount wrong?")
        user.say("Where is total used?", {"status": 404})
        # Pi retries a 503 as a new turn. Oh My Pi repeats the request itself, for a long time.
        user.say("Redesign the cart", {"status": 503 if space.agent == "pi" else 404})
    models = [request.body["model"] for request in space.requests()]
    assert models == ["small", "large", "small", "large", "large", "small"]
    assert "scripted/small: is a look-up (where)" in user.shown("setStatus", "statusText")
    assert "small failed; using scripted/large" in user.shown("notify", "message")


def test_the_fallback_needs_no_user(space: Workspace) -> None:
    space.provide_ctx()
    space.env.update(MODELS)
    space.script({"status": 404}, call("bash", command="echo one"))
    outcome = space.run(*space.command, "-p", "Redesign the cart")
    assert [request.body["model"] for request in space.requests()] == ["large", "small", "small"]
    assert outcome.stdout.strip() == "done"


def test_a_script_gets_whole_results(pi_space: Workspace) -> None:
    pi_space.provide_ctx()
    script = """
        const run = await tools.bash({command: "python3 -B check.py"});
        const reads = [];
        for (let i = 0; i < 2; i++) reads.push(await tools.code_read({targets: ["total"]}));
        return `${run.output.split("\\n").length} lines; ${reads[1]}`;
    """
    pi_space.script(call("codemode", code=script))
    pi_space.run(*pi_space.command, "--tools", "+codemode", "-p", "Go")
    result = pi_space.requests()[-1].results[-1]
    assert "6003 lines" in result and "subtotal = sum(prices)" in result
