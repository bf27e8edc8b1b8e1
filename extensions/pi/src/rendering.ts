/** How the tools' calls look in the terminal: one line each, which expands to highlighted source. */

import {
  getLanguageFromPath,
  highlightCode,
  type Theme,
  type ToolDefinition,
} from "@earendil-works/pi-coding-agent";
import { type Component, Text, truncateToWidth } from "@earendil-works/pi-tui";
import { inert, textOf } from "./host.ts";
import { shownBy } from "./results.ts";

/** The arguments that say what a call is about. The others are shown by name. */
const SUBJECTS = ["query", "name", "pattern", "targets", "text"];
/** A file, with or without lines, at the start of a line of an answer. */
const PLACE = /^(\s*)([^\s:]*[./][^\s:]*\w)((?::\d+(?:-\d+)?)?)(?=$|[\s:])/;
const NUMBERED = /^(\d+)(?:\t(.*))?$/;
const FENCE = /^`{3,}$/;
const MAX_NAMED_FILES = 3;

type Renderers = Pick<ToolDefinition, "renderCall" | "renderResult">;

export function renderers(name: string): Renderers {
  return {
    renderCall(input, ...rest) {
      // Pi passes the theme second, and Oh My Pi third.
      const theme = rest.find((it) => (it as Partial<Theme>).fg) as Theme;
      return oneLine(`${theme.fg("toolTitle", theme.bold(name))} ${describe(input, theme)}`);
    },
    renderResult(result, { expanded }, theme) {
      const text = inert(textOf(result.content)).trimEnd();
      // Only an answer has these details, so anything else is an error.
      if (!shownBy(result.details)) return new Text(theme.fg("error", text), 0, 0);
      if (expanded) return new Text(highlighted(text, theme), 0, 0);
      return oneLine(theme.fg("muted", summary(inert(textOf(result.content.slice(0, 1))))));
    },
  };
}

function oneLine(text: string): Component {
  return { render: (width) => [truncateToWidth(text, width)], invalidate() {} };
}

/** The arguments may be unfinished, since they are shown as the model writes them. */
function describe(input: unknown, theme: Theme): string {
  const [subjects, options]: [string[], string[]] = [[], []];
  for (const [key, value] of Object.entries(input ?? {})) {
    const text = inert([value].flat().join(" ")).replace(/\s+/g, " ");
    if (SUBJECTS.includes(key)) subjects.push(theme.fg("accent", text));
    else if (text !== "") options.push(theme.fg("muted", `${key}=${text}`));
  }
  return [...subjects, ...options].join(" ");
}

/** A short answer itself, or else its size and its files. */
function summary(text: string): string {
  const lines = text.trimEnd().split("\n");
  if (lines.length === 1) return lines.join().replaceAll("\t", " ");
  const places = stretches(lines).filter((it) => !it.isSource);
  const files = [...new Set(places.flatMap((it) => it.file ?? []))];
  const more = files.length > MAX_NAMED_FILES ? ` and ${files.length - MAX_NAMED_FILES} more` : "";
  const named = files.slice(0, MAX_NAMED_FILES).join(", ");
  return `${lines.length} lines${named && ` · ${named}${more}`}`;
}

/** Some lines of one file's source, or one line of anything else. */
interface Stretch {
  lines: string[];
  isSource: boolean;
  /** The file that was named last. */
  file: string | undefined;
}

function stretches(lines: string[]): Stretch[] {
  const found: Stretch[] = [];
  let [file, fence]: (string | undefined)[] = [];
  for (const line of lines) {
    const isFence = fence ? line === fence : FENCE.test(line);
    if (isFence) fence = fence ? undefined : line;
    const isSource = !isFence && (fence ? !line.startsWith("@@ ") : NUMBERED.test(line));
    if (!isSource) file = line.match(PLACE)?.[2] ?? file;
    const last = found.at(-1);
    if (isSource && last?.isSource) last.lines.push(line);
    else if (!isFence) found.push({ lines: [line], isSource, file });
  }
  return found;
}

function highlighted(text: string, theme: Theme): string {
  const shown = stretches(text.split("\n")).flatMap(({ lines, isSource, file }) =>
    isSource ? source(lines, file, theme) : lines.map((line) => prose(line, theme)),
  );
  return shown.join("\n");
}

/** A stretch is highlighted whole, since a string or a comment may span its lines. */
function source(lines: string[], file: string | undefined, theme: Theme): string[] {
  const isNumbered = lines.every((line) => NUMBERED.test(line));
  const parts = lines.map((line) => (isNumbered && line.match(NUMBERED)?.slice(1)) || ["", line]);
  const code = parts.map(([, text = ""]) => text.replaceAll("\t", "    ")).join("\n");
  return highlightCode(code, getLanguageFromPath(file ?? "")).map((line, index) => {
    const number = parts[index]?.[0];
    return number ? `${theme.fg("dim", number.padStart(4))} ${line}` : line;
  });
}

function prose(line: string, theme: Theme): string {
  const [place = "", indent = "", file = "", lines = ""] = line.match(PLACE) ?? [];
  const rest = theme.fg("toolOutput", line.slice(place.length));
  return place ? `${indent}${theme.fg("accent", file)}${theme.fg("dim", lines)}${rest}` : rest;
}
