/** Calls and results in the shapes of the agents' own tools, where a real run cannot make them. */

import assert from "node:assert/strict";
import { test } from "node:test";
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { actionsOf, editedFiles, readTarget } from "../pi/src/calls.ts";
import type { Engine } from "../pi/src/engine.ts";
import { absolute } from "../pi/src/host.ts";
import { reduceShellResults } from "../pi/src/shell.ts";

test("a read has its lines, however they are written", () => {
  const cases: [Record<string, unknown>, unknown][] = [
    [{ path: "a.py" }, "all"],
    [{ path: "a.py:raw" }, "all"],
    [{ path: "a.py", offset: 5, limit: 10 }, [5, 14]],
    [{ path: "a.py:5-9" }, [5, 9]],
    [{ path: "a.py:L5-L9:raw" }, [5, 9]],
    [{ path: "a.py:50+20" }, [50, 69]],
    [{ path: "a.py:50-" }, [50, 349]],
    [{ path: "a.py:-20" }, "some"],
    [{ path: "a.py:5-9,100-120" }, "some"],
    [{ path: "a.py:9-5" }, "some"],
  ];
  for (const [input, lines] of cases) assert.deepEqual(readTarget(input), { path: "a.py", lines });
});

test("an @ is part of a name", () => {
  const ctx = { cwd: "/r" } as ExtensionContext;
  assert.equal(absolute(ctx, "@types/global.d.ts"), "/r/@types/global.d.ts");
  assert.equal(absolute(ctx, "@/r/a.py"), "/r/a.py");
});

test("each of Oh My Pi's ways to edit or publish is seen", () => {
  assert.deepEqual(editedFiles("edit", { input: "*** Edit File: src/a.py\n" }), ["src/a.py"]);
  const move = { action: "rename_file", file: "a.ts", new_name: "b.ts" };
  assert.deepEqual(editedFiles("lsp", move), ["a.ts", "b.ts"]);
  assert.equal(actionsOf("lsp", { action: "code_actions", apply: true }).length, 1);
  assert.deepEqual(actionsOf("lsp", { action: "code_actions" }), []);
  assert.deepEqual(actionsOf("lsp", { action: "rename", apply: false }), []);
  assert.deepEqual(actionsOf("github", { op: "pr_push" }), ["a push"]);
  assert.deepEqual(actionsOf("write", { path: "xd://github", content: "null" }), []);
});

/** The methods of the engine that a result of the shell leads to. */
async function methodsFor(host: object, result: object): Promise<string[]> {
  const [methods, handled]: [string[], Promise<unknown>[]] = [[], []];
  const event = { toolName: "bash", toolCallId: "1", input: {}, content: [], ...result };
  const on = (_name: string, handle: (event: object) => Promise<unknown>) =>
    handled.push(handle(event));
  const attempt = async (_ctx: unknown, method: string) => void methods.push(method);
  reduceShellResults({ ...host, on } as unknown as ExtensionAPI, { attempt } as unknown as Engine);
  await Promise.all(handled);
  return methods;
}

test("a service, and output that was cut and lost, are not reduced", async () => {
  const omp = { zod: {} };
  assert.deepEqual(await methodsFor(omp, { details: {} }), ["reduce"]);
  const service = { details: { service: { state: "failed" } } };
  assert.deepEqual(await methodsFor(omp, service), ["session/report"]);
  const cut = { exit_code: 0, output: "start", truncated: true };
  assert.deepEqual(await methodsFor({}, { structuredContent: cut }), ["session/report"]);
});
