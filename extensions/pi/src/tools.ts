/** Declares the engine's tools, and passes their calls on. */

import { randomUUID } from "node:crypto";
import type { ExtensionAPI, ToolDefinition } from "@earendil-works/pi-coding-agent";
import type { ToolDefinition as Definition, Toolset } from "../client/index.ts";
import { anchors } from "./anchors.ts";
import type { Engine } from "./engine.ts";
import type { History } from "./history.ts";
import { extendPrompt, isFromScript, isOhMyPi, textContent } from "./host.ts";
import { renderers } from "./rendering.ts";
import { describe } from "./results.ts";

/** Without these, Oh My Pi hides a tool behind `write` and asks the user before each call. */
export const DECLARED = { loadMode: "essential", approval: "read" };

export function registerTools(
  pi: ExtensionAPI,
  engine: Engine,
  toolset: Toolset,
  history: History,
): void {
  const fromScripts = new Set<string>();
  const declared = new Set<string>();
  pi.on("tool_call", (event) => {
    if (declared.has(event.toolName) && isFromScript(event)) fromScripts.add(event.toolCallId);
  });

  function declare({ name, description, parameters, read_only }: Definition, alias = name): void {
    declared.add(alias);
    pi.registerTool({
      ...DECLARED,
      ...renderers(alias),
      name: alias,
      label: alias,
      description,
      parameters: parameters as ToolDefinition["parameters"],
      annotations: { readOnlyHint: read_only },
      async execute(toolCallId, input, signal, _onUpdate, ctx) {
        // Not the call's own id, which some providers use again.
        const id = randomUUID();
        // What a script is given never reaches the model, so until the next request nothing may point to it.
        if (fromScripts.delete(toolCallId)) history.isKnown = false;
        const resend = !history.isKnown;
        const reply = await engine.call(
          ctx,
          "tool",
          { name, arguments: input, id, resend, line_numbers: isOhMyPi(pi) },
          signal,
        );
        if (reply.warning) engine.warnOnce(ctx, reply.warning);
        const text = reply.text + (isOhMyPi(pi) ? await anchors(reply, ctx.cwd) : "");
        return { content: textContent(text), details: describe(id, reply, text) };
      },
    });
  }

  for (const tool of toolset.tools) {
    if (!isOhMyPi(pi) || tool.name !== "recall") {
      declare(tool);
      continue;
    }
    // Some of Oh My Pi's memory backends have a `recall`. Its tools are known once a session starts.
    pi.on("session_start", () => {
      if (declared.has("recall") || declared.has("code_recall")) return;
      const isTaken = pi.getAllTools().some(({ name }) => name === "recall");
      declare(tool, isTaken ? "code_recall" : "recall");
    });
  }
  if (toolset.instructions === "") return;
  pi.on("before_agent_start", (event) => ({
    systemPrompt: extendPrompt(event.systemPrompt, toolset.instructions),
  }));
}
