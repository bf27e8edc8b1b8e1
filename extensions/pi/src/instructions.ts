/** Delivers a nested `AGENTS.md` with the first result that reaches its folder. */

import type { ExtensionAPI, ToolResultEvent } from "@earendil-works/pi-coding-agent";
import { editedFiles, isFile, readTarget } from "./calls.ts";
import type { Engine } from "./engine.ts";
import { absolute, isFromScript, textContent } from "./host.ts";
import { shownBy } from "./results.ts";

const OPENING = /^<instructions from="(.+)">\n/;

/** The file that a block of a result delivers, if it is such a block. */
export function deliveredFile(block: { type: string; text?: string }): string | undefined {
  return block.text?.match(OPENING)?.[1];
}

export function deliverInstructions(pi: ExtensionAPI, engine: Engine): void {
  let delivered = new Set<string | undefined>();

  // What compaction or a new session has taken away is due again.
  pi.on("context", ({ messages }) => {
    const results = messages.filter((message) => message.role === "toolResult");
    delivered = new Set(results.flatMap((result) => result.content.map(deliveredFile)));
  });

  pi.on("tool_result", async (event, ctx) => {
    if (event.isError || isFromScript(event)) return undefined;
    const paths = reachedFiles(event).map((path) => absolute(ctx, path));
    if (paths.length === 0) return undefined;
    const found = await engine.attempt(ctx, "extension/instructions", { folder: ctx.cwd, paths });
    const due = (found ?? []).filter(({ path }) => !delivered.has(path));
    if (due.length === 0) return undefined;
    for (const { path } of due) delivered.add(path);
    const blocks = due.flatMap(({ path, text }) =>
      textContent(`<instructions from="${path}">\n${text}\n</instructions>`),
    );
    return { content: [...event.content, ...blocks] };
  });
}

function reachedFiles({ toolName, input, details }: ToolResultEvent): string[] {
  if (toolName === "read") return [readTarget(input)?.path].filter(isFile);
  return shownBy(details)?.files ?? editedFiles(toolName, input);
}
