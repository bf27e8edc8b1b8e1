/** The methods of `ctx serve`. docs/clients.md says what each does. */

export type ErrorKind = "request" | "host" | "store" | "io" | "cancelled";

/** One place in the code, and why it is in an answer. */
export interface Evidence {
  section: string;
  path: string;
  repo?: string;
  commit?: string;
  line?: number;
  start_line?: number;
  end_line?: number;
  confidence?: "resolved" | "inferred" | "name_only";
  symbol?: string;
  text?: string;
  remark?: string;
  depth?: number;
  excerpt?: { line: number; text: string }[];
}

export interface Answer {
  version: number;
  route: string;
  backends: string[];
  status: "complete" | "partial" | "not_found";
  cache: "hit" | "miss";
  evidence: Evidence[];
  omitted: number;
  notes: string[];
  commands?: { tier: string; folder: string; arguments: string[] }[];
  /** The form to show a model. It is there if the request has `text: true`. */
  text?: string;
  /** Why the answer was not entered in the session. */
  warning?: string;
}

/** The options of every question. */
export interface Shape {
  all?: boolean;
  sections?: string[];
  terms?: string[];
  focus?: string[];
  max_tokens?: number;
  remote?: boolean;
  /** In seconds. Past it the answer is partial. */
  timeout?: number;
  explain?: boolean;
  text?: boolean;
}

export interface Search {
  pattern: string;
  regex?: boolean;
  ignore_case?: boolean;
  word?: boolean;
  paths?: string[];
  globs?: string[];
  types?: string[];
  files_with_matches?: boolean;
  count?: boolean;
  context?: number;
}

export interface ToolDefinition {
  name: string;
  description: string;
  parameters: object;
  read_only: boolean;
}

/** The tools to declare, and a paragraph on them for the system prompt. */
export interface Toolset {
  instructions: string;
  tools: ToolDefinition[];
}

export interface ToolReply {
  text: string;
  root: string;
  sources: string[];
  call: Call;
  entry?: Entry;
  /** Why the call was not entered in the session. */
  warning?: string;
}

/** What the ledger counted for a result. It is kept only for the report on a transcript. */
export type Entry = object;

export interface Unapproved {
  files: string[];
  actions: string[];
}

/** What a tool was asked to do, in terms that fit any agent. */
export type Call =
  | { tool: "search"; query: string }
  | { tool: "read"; path: string; lines?: [number, number] | undefined }
  | { tool: "reads"; paths: string[] }
  | { tool: "edit"; path: string }
  | { tool: "command"; command: string; failed: boolean }
  | { tool: "plan" }
  | { tool: "other"; name: string };

export type Message = { text: string; idle_seconds?: number } & (
  | { role: "user"; aside?: boolean; id?: string | undefined }
  | { role: "assistant" }
  | { role: "result"; call: Call; id?: string | undefined }
);

/** What the provider's prompt cache costs, and how long it lasts. */
export interface Caching {
  prices?: { cached: number; uncached: number } | undefined;
  cache_seconds?: number | undefined;
}

export interface Budget {
  searches: number;
  reads: number;
  source_tokens: number;
}

export interface Output {
  exit_code: number;
  output?: string;
  file?: string;
}

/** Whom a result is for. Any request may say. */
export interface Caller {
  session?: string;
  /** The host's name for the result, by which `session/turn` says that the model still has it. */
  id?: string;
  /** Withhold nothing, even if the model should still have it. */
  resend?: boolean;
  /** Number the lines of a brief. */
  line_numbers?: boolean;
}

export interface Reduction {
  text: string;
  /** The number by which the whole output can be recalled. */
  run?: number;
  unchanged: boolean;
  omitted_lines: number;
  raw_tokens: number;
  tokens: number;
  notes: string[];
}

export interface Stats {
  searches: number;
  files_opened: number;
  source_tokens: number;
  tool_output_tokens: number;
  compactions: number;
  text: string;
}

interface Text {
  text: string;
}

export interface Methods {
  initialize(params: object): { name: string; version: string; protocol: number; root: string };
  ask(params: Shape & { query: string }): Answer;
  brief(params: Shape & { task: string }): Answer;
  locate(params: Shape & { task: string; limit?: number }): Answer;
  find(params: Shape & { name: string }): Answer;
  symbol(params: Shape & { name: string }): Answer;
  references(params: Shape & { name: string }): Answer;
  search(params: Shape & Search): Answer;
  read(params: Shape & { targets: string[] }): Answer;
  trace(params: Shape & ({ start: string; up?: boolean } | { list: true; start?: string })): Answer;
  graph(params: Shape & { path?: string }): Answer;
  tests(params: Shape & { targets?: string[]; since?: string; commits?: string }): Answer;
  history(params: Shape & { target: string }): Answer;
  overview(params: Shape & { folder?: string }): Answer;
  tools(params: { names?: string[] }): Toolset;
  tool(params: { name: string; arguments: unknown }): ToolReply;
  brief_for_prompt(params: { prompt: string; timeout: number }): ToolReply | null;
  reduce(params: Output & { command: string }): Reduction;
  recall(params: { query?: string; regex?: boolean; run?: number; lines?: string }): Text & {
    matches: number;
    omitted: number;
  };
  /** The methods under `extension/` serve the bundled extension alone, and may change with it. */
  "extension/instructions"(params: {
    folder: string;
    paths: string[];
  }): (Text & { path: string })[];
  "extension/gate"(params: {
    approved: string[];
    folder: string;
    paths: string[];
    command: string;
  }): Unapproved;
  "extension/rate"(params: { request: string }): {
    demand: "light" | "demanding";
    reasons: string[];
  };
  "session/report"(params: Text & { call: Call }): null;
  "session/turn"(
    params: Caching & { messages: Message[]; compacted?: boolean; prune_calls?: boolean },
  ): {
    replacements: (Text & { index: number })[];
    restored: string | null;
    entry: Entry | null;
    handoff_saves: number | null;
    used: Budget;
    limit: Budget;
  };
  "session/begin"(params: Text): null;
  "session/fork"(params: { from: string }): null;
  "session/note"(params: Text & { section: string }): null;
  "session/extend"(params: { reason: string }): null;
  "session/handoff"(params: object): Text;
  "session/stats"(params: object): Stats;
  "session/take_over"(params: { from: string }): Text;
}

export type Params<M extends keyof Methods> = Parameters<Methods[M]>[0];
export type Result<M extends keyof Methods> = ReturnType<Methods[M]>;
