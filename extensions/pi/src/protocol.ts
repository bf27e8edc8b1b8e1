/** The methods of `ctx serve` that the extension calls. See docs/agents.md. */

export interface ToolDefinition {
  name: string;
  description: string;
  parameters: object;
  read_only: boolean;
}

/** What `ctx tools` prints. */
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
  | { tool: "other"; name: string };

export type Message = { text: string; idle_seconds?: number } & (
  | { role: "user"; aside: boolean; id?: string | undefined }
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

interface Caller {
  id: string;
  resend: boolean;
  line_numbers: boolean;
}

interface Text {
  text: string;
}

/** Each also takes `session`, which the engine adds. */
export interface Methods {
  tool(params: Caller & { name: string; arguments: unknown }): ToolReply;
  brief_for_prompt(params: Caller & { prompt: string; timeout: number }): ToolReply | null;
  reduce(params: Output & { command: string }): Text & { unchanged: boolean; notes: string[] };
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
    params: Caching & { messages: Message[]; compacted: boolean; prune_calls: boolean },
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
  "session/stats"(params: object): Text;
  "session/take_over"(params: { from: string }): Text;
}

export type Params<M extends keyof Methods> = Parameters<Methods[M]>[0];
export type Result<M extends keyof Methods> = ReturnType<Methods[M]>;
