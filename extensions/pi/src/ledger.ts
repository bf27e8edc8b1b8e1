/** Puts the agent's own reads, searches and edits into the ledger. */

import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Call } from "../client/index.ts";
import { editedFiles, readTarget } from "./calls.ts";
import type { Engine } from "./engine.ts";
import { absolute, isFromScript, textOf } from "./host.ts";

const SEARCH_TOOLS = ["grep", "find", "glob", "ls", "ast_grep"];

export function reportOwnTools(pi: ExtensionAPI, engine: Engine): void {
  pi.on("tool_result", async (event, ctx) => {
    if (event.isError) return;
    const text = textOf(event.content);
    for (const call of fileCalls(ctx, event.toolName, event.input)) {
      // What a script read never reached the model, but what it changed has changed.
      if (call.tool !== "edit" && isFromScript(event)) continue;
      await engine.attempt(ctx, "session/report", { call, text });
    }
  });
}

/** What a built-in tool did to the files: nothing, one read or search, or some edits. */
export function fileCalls(
  ctx: ExtensionContext,
  tool: string,
  input: Record<string, unknown>,
): Call[] {
  if (SEARCH_TOOLS.includes(tool)) {
    return [{ tool: "search", query: String(input.pattern ?? input.path ?? "") }];
  }
  const read = tool === "read" ? readTarget(input) : undefined;
  if (read) {
    const [path, lines] = [absolute(ctx, read.path), read.lines];
    if (lines === "some") return [{ tool: "reads", paths: [path] }];
    return [{ tool: "read", path, lines: lines === "all" ? undefined : lines }];
  }
  return editedFiles(tool, input).map((path) => ({ tool: "edit", path: absolute(ctx, path) }));
}
