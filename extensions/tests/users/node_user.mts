/** Uses the installed npm package as a harness would. It runs beside a copy of the test project. */

import assert from "node:assert/strict";
import { Client } from "ctx-engine";

const passes = Array.from({ length: 500 }, (_, n) => `test price_${n} ... ok\n`).join("");
const ctx = new Client({ root: "project", session: "node" });
try {
  assert.equal((await ctx.ask("total")).evidence[0]?.path, "shop/cart.py");
  const brief = await ctx.brief("Take the discount percent off the subtotal of the cart");
  assert.match(brief.text ?? "", /subtotal/);

  const { tools } = await ctx.tools(["lean"]);
  assert.equal(tools.map(({ name }) => name).join(), "code_context,code_read");
  const total = { targets: ["total"] };
  const { text, call } = await ctx.callTool("code_read", JSON.stringify(total), { id: "first" });
  assert.match((await ctx.callTool("code_read", total)).text, /subtotal/);
  await assert.rejects(ctx.callTool("code_read", {}), { name: "RequestError", kind: "request" });

  await ctx.request("session/turn", { messages: [{ role: "result", text, call, id: "first" }] });
  assert.match((await ctx.callTool("code_read", total, { resend: false })).text, /\[in context/);
  const turn = await ctx.request("session/turn", { messages: [], compacted: true });
  assert.match(turn.restored ?? "", /subtotal/);

  const output = `${passes}error: half a pair \ud83d\n${passes}`;
  assert.match((await ctx.reduce("check", { exit_code: 1, output })).text, /error: half a pair/);
  assert.match((await ctx.request("recall", { query: "price_250" })).text, /price_250 /);

  const stop = new AbortController();
  const stopped = ctx.ask("who calls total", { signal: stop.signal });
  stop.abort();
  await assert.rejects(stopped, { name: "AbortError" });
  assert.ok((await ctx.request("session/stats", {})).searches > 0);
} finally {
  ctx.close();
}

const lost = new Client({ root: "nowhere" }).ask("total");
await assert.rejects(lost, { name: "ServerGone", message: /nowhere/ });
