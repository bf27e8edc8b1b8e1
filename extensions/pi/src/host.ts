/** What differs between Pi and Oh My Pi. The types are Pi's, whose API both implement. */

import { homedir } from "node:os";
import { resolve } from "node:path";
import type {
  ExtensionAPI,
  ExtensionContext,
  ToolResultEvent,
} from "@earendil-works/pi-coding-agent";

export type Content = ToolResultEvent["content"];

export function isOhMyPi(pi: ExtensionAPI): boolean {
  return "zod" in pi;
}

export function isSwitchedOff(setting: string | undefined): boolean {
  return ["off", "0", "false"].includes(setting ?? "");
}

/** Tells the user, who in print mode sees only the standard streams. */
export function tell(ctx: ExtensionContext, text: string, level: "info" | "warning"): void {
  if (ctx.hasUI) ctx.ui.notify(text, level);
  else process.stderr.write(`${text}\n`);
}

/** Text from a model or a repository, made so that it cannot drive the terminal. */
export function inert(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, "\uFFFD");
}

export function textOf(content: Content | string): string {
  if (typeof content === "string") return content;
  return content.flatMap((block) => (block.type === "text" ? [block.text] : [])).join("\n");
}

export function textContent(text: string): Content {
  return [{ type: "text", text }];
}

/** The system prompt with a paragraph added. Oh My Pi keeps it as a list. */
export function extendPrompt(prompt: string, paragraph: string): string {
  const extended = Array.isArray(prompt) ? [...prompt, paragraph] : `${prompt}\n\n${paragraph}`;
  return extended as string;
}

/** A path as the built-in tools understand it. An `@` is part of a name, as in `@types`. */
export function absolute(ctx: ExtensionContext, path: string): string {
  return resolve(ctx.cwd, path.replace(/^@(?=\/|~\/)/, "").replace(/^~(?=\/)/, homedir()));
}

/** Whether a script made the call, so that its result goes to a program and not to the model. */
export function isFromScript(event: { toolCallId: string; parentToolCallId?: string }): boolean {
  return event.parentToolCallId !== undefined || event.toolCallId.startsWith("js-");
}

/** The data of the entries of a type on this branch. Entries follow forks and resumes. */
export function entriesOf<T>(ctx: ExtensionContext, type: string): T[] {
  const entries = ctx.sessionManager.getBranch().filter((entry) => entry.type === "custom");
  return entries.filter((entry) => entry.customType === type).map((entry) => entry.data as T);
}

export function latestEntry<T>(ctx: ExtensionContext, type: string): T | undefined {
  return entriesOf<T>(ctx, type).at(-1);
}
