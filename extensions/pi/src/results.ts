/** What the extension keeps with each of its results, where hooks see it and the model does not. */

import { createHash } from "node:crypto";
import { join } from "node:path";
import type { Call, Entry, ToolReply } from "../client/index.ts";
import { type Content, textOf } from "./host.ts";

export interface Shown {
  /** The result's name in the engine's ledger. */
  id: string;
  call: Call;
  entry: Entry | undefined;
  /** The files whose source it shows. */
  files: string[];
  digest: string;
}

export function describe(id: string, reply: ToolReply, text: string): { ctx: Shown } {
  const files = reply.sources.map((path) => join(reply.root, path));
  return { ctx: { id, call: reply.call, entry: reply.entry, files, digest: digest(text) } };
}

export function shownBy(details: unknown): Shown | undefined {
  return (details as { ctx?: Shown } | undefined)?.ctx;
}

/** Agents cut and blank old results without notice, so only the text itself can tell. */
export function isIntact(shown: Shown, content: Content): boolean {
  return digest(textOf(content.slice(0, 1))) === shown.digest;
}

function digest(text: string): string {
  return createHash("sha256").update(text).digest("base64");
}
