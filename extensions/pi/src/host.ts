/** What differs between Pi and Oh My Pi. The types are Pi's, whose API both implement. */

import { homedir } from "node:os";
import { resolve } from "node:path";
import type {
  ExtensionAPI,
  ExtensionContext,
  ToolResultEvent,
} from "@earendil-works/pi-coding-agent";

export type Content = ToolResultEvent["content"];

/** The fewest lines that either agent reads when it is given only a start. */
const READ_LIMIT = 300;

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

/** A path as the built-in tools understand it. */
export function absolute(ctx: ExtensionContext, path: string): string {
  return resolve(ctx.cwd, path.replace(/^@/, "").replace(/^~(?=\/)/, homedir()));
}

/** Oh My Pi reaches its own services through paths such as `artifact://1`. */
export function isFile(path: unknown): path is string {
  return typeof path === "string" && path !== "" && !/^[a-z][\w+.-]*:\/\//i.test(path);
}

/** The files that a call changes, or undefined if its tool is not one that edits. */
export function editedFiles(tool: string, input: Record<string, unknown>): string[] | undefined {
  if (!["edit", "write", "ast_edit", "apply_patch"].includes(tool)) return undefined;
  // A patch names the destination of a move, and in one dialect every file, only in its text.
  const named = /^(?:MV|\*\*\* (?:Move to|(?:Add|Update|Delete) File):) +"?(.+?)"?\s*$/gm;
  const inPatch = [...String(input.input ?? "").matchAll(named)].map((match) => match[1]);
  const paths = [input.path, input.paths, inPatch].flat().filter(isFile);
  return [...new Set(paths.map((path) => path.replace(/^\[(.+)#[0-9A-F]{4}\]$/i, "$1")))];
}

/** The file and lines of a read. Pi takes the lines as numbers, and Oh My Pi after the path. */
export function readTarget(
  input: Record<string, unknown>,
): { path: string; lines: [number, number] | undefined } | undefined {
  if (!isFile(input.path)) return undefined;
  const [, path = input.path, first, last] =
    input.path.match(/^(.+?):(?:raw:?)?L?(\d+)?(?:-L?(\d+))?[\d,+:a-z-]*$/) ?? [];
  const start = Number(first ?? input.offset ?? 1);
  const end = Number(
    last ?? start + Number(input.limit ?? (start > 1 ? READ_LIMIT : Number.NaN)) - 1,
  );
  const isRange = Number.isInteger(end) && start >= 1 && end >= start && end < 2 ** 32;
  return { path, lines: isRange ? [start, end] : undefined };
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
