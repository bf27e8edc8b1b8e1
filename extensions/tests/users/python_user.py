"""Uses the installed wheel as a harness would. It runs beside a copy of the test project."""

import asyncio
import sys
from concurrent.futures import ThreadPoolExecutor

from ctx_engine import Client, Message, RequestError, ServerGone

PASSES = "".join(f"test price_{number} ... ok\n" for number in range(500))

with Client("project", session="python") as ctx:
    assert ctx.ask("total")["evidence"][0]["path"] == "shop/cart.py"
    assert "subtotal" in ctx.brief("Take the discount percent off the subtotal of the cart")["text"]
    with ThreadPoolExecutor() as pool:
        names = ["total", "SHIPPING"] * 10
        answers = [answer["text"] for answer in pool.map(ctx.ask, names)]
    assert answers == answers[:2] * 10 and "def total" in answers[0] and "499" in answers[1]

    assert [tool["name"] for tool in ctx.tools("lean")["tools"]] == ["code_context", "code_read"]
    read = ctx.call_tool("code_read", '{"targets": ["total"]}', id="first")
    assert "subtotal" in ctx.call_tool("code_read", {"targets": ["total"]})["text"]
    try:
        ctx.call_tool("code_read", {})
        sys.exit("a call with no targets was answered")
    except RequestError as error:
        assert error.kind == "request" and "targets" in str(error)

    result: Message = {"role": "result", "text": read["text"], "call": read["call"], "id": "first"}
    ctx.turn([{"role": "user", "text": "Fix it"}, result])
    assert "[in context" in ctx.call_tool("code_read", {"targets": ["total"]}, resend=False)["text"]
    assert "subtotal" in (ctx.turn([], compacted=True)["restored"] or "")

    reduced = ctx.reduce("check", 1, f"{PASSES}error: half a pair \ud83d\n{PASSES}")
    assert "error: half a pair" in reduced["text"] and reduced["omitted_lines"] > 900
    assert "price_250" in ctx.call_tool("recall", {"query": "price_250"})["text"]
    try:
        ctx.reduce("check", 0, "x" * (17 << 20))
        sys.exit("a request over the limit was sent")
    except RequestError as error:
        assert "as a file" in str(error)

    async def count_searches() -> int:
        return int((await asyncio.wrap_future(ctx.submit("session/stats")))["searches"])

    assert asyncio.run(count_searches()) > 0

try:
    Client("nowhere").ask("total")
    sys.exit("a missing folder was opened")
except ServerGone as error:
    assert "nowhere" in str(error)
