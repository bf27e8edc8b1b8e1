/** Oh My Pi's edit tool takes a file only under a `[path#TAG]` header, made from its content. */

import { readFile } from "node:fs/promises";
import { join, relative } from "node:path";
import type { ToolReply } from "../client/index.ts";

/** Oh My Pi always runs in Bun. */
declare const Bun: { hash: { xxHash32(text: string, seed: number): number } };

/** A line with the header of each file whose source a reply shows. */
export async function anchors(reply: ToolReply, folder: string): Promise<string> {
  const files = reply.sources.map((path) => join(reply.root, path));
  const headers = (await Promise.all(files.map((file) => header(file, folder)))).flat();
  return headers.length === 0 ? "" : `Edit with: ${headers.join(" ")}\n`;
}

async function header(file: string, folder: string): Promise<string[]> {
  const text = await readFile(file, "utf8").catch(() => undefined);
  return text === undefined ? [] : [`[${relative(folder, file)}#${tag(text)}]`];
}

function tag(text: string): string {
  const lines = text.replace(/^\uFEFF/, "").split(/\r\n?|\n/);
  const hash = Bun.hash.xxHash32(lines.map(withoutTrailingBlanks).join("\n"), 0) & 0xffff;
  return hash.toString(16).toUpperCase().padStart(4, "0");
}

/** Not `trimEnd`, which takes more kinds of space, nor a regex, which is quadratic here. */
function withoutTrailingBlanks(line: string): string {
  let end = line.length;
  while (line[end - 1] === " " || line[end - 1] === "\t") end -= 1;
  return line.slice(0, end);
}
