/** What a call to one of the agent's own tools reads, changes or publishes. */

type Input = Record<string, unknown>;

/** The fewest lines that either agent reads when it is given only a start. */
const READ_LIMIT = 300;
const EDIT_TOOLS = ["edit", "write", "ast_edit", "apply_patch"];
/** A patch names the destination of a move, and in some dialects every file, only in its text. */
const NAMED_IN_PATCH =
  /^(?:MV|\*\*\* (?:Move to|(?:Add|Update|Edit|Delete) File):) +"?(.+?)"?\s*$/gm;
/** What Oh My Pi takes after a path, such as `:5-9,20+3` or `:raw`. */
const SELECTOR = /(?::(?:raw|conflicts|[L\d][L\d,+-]*|-\d+)){1,2}$/;
const GITHUB_ACTIONS = new Map([
  ["pr_create", "a pull request"],
  ["pr_push", "a push"],
]);

export interface ReadTarget {
  path: string;
  /** "some" is a part that is no one known range. */
  lines: [number, number] | "all" | "some";
}

/** Oh My Pi reaches its own services through paths such as `artifact://1`. */
export function isFile(path: unknown): path is string {
  return typeof path === "string" && path !== "" && !/^[a-z][\w+.-]*:\/\//i.test(path);
}

/** The files that a call is known to change. */
export function editedFiles(name: string, given: Input): string[] {
  const { tool, input } = unwrapped(name, given);
  if (tool === "lsp" && isRefactoring(input)) {
    return [input.file, input.action === "rename_file" && input.new_name].filter(isFile);
  }
  if (!EDIT_TOOLS.includes(tool)) return [];
  const inPatch = [...String(input.input ?? "").matchAll(NAMED_IN_PATCH)].map((match) => match[1]);
  const paths = [input.path, input.paths, inPatch].flat().filter(isFile);
  return [...new Set(paths.map((path) => path.replace(/^\[(.+)#[0-9A-F]{4}\]$/i, "$1")))];
}

/** What a call does that no list of files can approve, each as a phrase such as "a push". */
export function actionsOf(name: string, given: Input): string[] {
  const { tool, input } = unwrapped(name, given);
  if (tool === "lsp" && isRefactoring(input)) return ["a refactoring that may change any file"];
  const action = tool === "github" && GITHUB_ACTIONS.get(String(input.op));
  return action ? [action] : [];
}

/** The file and lines of a read. Pi takes the lines as numbers, and Oh My Pi after the path. */
export function readTarget(input: Input): ReadTarget | undefined {
  if (!isFile(input.path)) return undefined;
  const path = input.path.replace(SELECTOR, "");
  const selector = input.path.slice(path.length).replace(/raw|[:L]/g, "");
  if (selector === "") return { path, lines: span(Number(input.offset ?? 1), input.limit) };
  const [, first, sign, second] = selector.match(/^(\d+)(?:([+-])(\d+)?)?$/) ?? [];
  if (first === undefined) return { path, lines: "some" };
  const count = sign === "-" && second ? Number(second) - Number(first) + 1 : second;
  return { path, lines: span(Number(first), count) };
}

function span(start: number, count: unknown): ReadTarget["lines"] {
  if (start <= 1 && count == null) return "all";
  const end = start + Number(count ?? READ_LIMIT) - 1;
  const isRange =
    [start, end].every(Number.isInteger) && start >= 1 && end >= start && end < 2 ** 32;
  return isRange ? [start, end] : "some";
}

/** Oh My Pi calls its less common tools by writing their arguments to `xd://TOOL`. */
function unwrapped(tool: string, input: Input): { tool: string; input: Input } {
  const device = tool === "write" && String(input.path).match(/^xd:\/\/(\w+)/i)?.[1];
  if (!device) return { tool, input };
  try {
    return { tool: device, input: Object(JSON.parse(String(input.content))) };
  } catch {
    return { tool: device, input: {} };
  }
}

/** A rename is applied unless the call says otherwise, and a code action only if it says so. */
function isRefactoring({ action, apply }: Input): boolean {
  if (action === "rename" || action === "rename_file") return apply !== false;
  return action === "code_actions" && apply === true;
}
