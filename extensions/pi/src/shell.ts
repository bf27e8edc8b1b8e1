/** Replaces a command's result with its reduced form, made from the full output. */

import type {
  ExtensionAPI,
  ExtensionContext,
  ToolResultEvent,
} from "@earendil-works/pi-coding-agent";
import type { Output } from "../client/index.ts";
import type { Engine } from "./engine.ts";
import { isFromScript, isOhMyPi, textOf } from "./host.ts";

interface PiResult extends Output {
  truncated?: boolean;
  full_output_path?: string;
}

interface OhMyPiDetails {
  exitCode?: number;
  timedOut?: boolean;
  async?: unknown;
  service?: unknown;
  meta?: { truncation?: { artifactId?: string } };
}

interface Artifacts {
  getArtifactPath(id: string): Promise<string | null>;
}

export function reduceShellResults(pi: ExtensionAPI, engine: Engine): void {
  pi.on("tool_result", async (event, ctx) => {
    // A script that calls the shell is a program, and gets what the command printed.
    if (event.toolName !== "bash" || isFromScript(event)) return undefined;
    const output = isOhMyPi(pi) ? await ohMyPiOutput(event, ctx) : piOutput(event);
    const command = String(event.input.command);
    // What ctx itself prints is already as short as it should be.
    if (!output || /^\s*ctx\s[^;&\n]*$/.test(command)) {
      const call = { tool: "command", command, failed: event.isError } as const;
      await engine.attempt(ctx, "session/report", { call, text: textOf(event.content) });
      return undefined;
    }
    const reduced = await engine.attempt(ctx, "reduce", { command, ...output });
    // Output that was not stored cannot be recalled, so the agent's own way to it must stay.
    for (const note of reduced?.notes ?? []) engine.warnOnce(ctx, note);
    if (!reduced || reduced.unchanged || reduced.notes.length > 0) return undefined;
    const images = event.content.filter((block) => block.type !== "text");
    return { content: [{ type: "text", text: reduced.text }, ...images] };
  });
}

/** Undefined if the command was stopped or its whole output is lost: the agent's report then stays. */
function piOutput(event: ToolResultEvent): Output | undefined {
  const result = event.structuredContent as PiResult | undefined;
  if (!result) return undefined;
  const { exit_code, output = "", truncated, full_output_path: file } = result;
  if (file) return { exit_code, file };
  return truncated ? undefined : { exit_code, output };
}

async function ohMyPiOutput(
  event: ToolResultEvent,
  ctx: ExtensionContext,
): Promise<Output | undefined> {
  const details = (event.details ?? {}) as OhMyPiDetails;
  const exit_code = details.exitCode ?? 0;
  const isUnfinished = details.timedOut || details.async || details.service;
  if (isUnfinished || (event.isError && exit_code === 0)) return undefined;
  const text = textOf(event.content);
  const rawOutput = [...text.matchAll(/^\[raw output: artifact:\/\/(\d+)\]$/gm)].at(-1)?.[1];
  const artifact = rawOutput ?? details.meta?.truncation?.artifactId;
  if (artifact === undefined) {
    const footer = text.lastIndexOf("\n\nWall time: ");
    return { exit_code, output: footer < 0 ? text : text.slice(0, footer) };
  }
  const file = await (ctx.sessionManager as unknown as Artifacts).getArtifactPath(artifact);
  return file ? { exit_code, file } : undefined;
}
