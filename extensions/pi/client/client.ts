/** The engine of one repository: started when first needed, and again if it dies. */

import { findBinary } from "./binary.ts";
import type { ServerGone } from "./errors.ts";
import type { Answer, Caller, Methods, Output, Params, Result, Shape } from "./protocol.ts";
import { Server } from "./server.ts";

export interface ClientOptions {
  /** A folder of the repository. The default is the current one. */
  root?: string;
  /** The session of every request that names no other. */
  session?: string;
  /** The path of `ctx`. The default is the one that came with this package. */
  binary?: string;
  /** How often a process that has died is started again. The default is 2. */
  restarts?: number;
  /** Told why the process died, when the next request finds it so. */
  onGone?(cause: ServerGone): void;
}

export interface RequestOptions {
  /** Stops the engine's work, and rejects the request with the signal's reason. */
  signal?: AbortSignal | undefined;
}

type Question = Shape & Caller & RequestOptions;

export class Client {
  readonly #options: ClientOptions;
  #server: Server | undefined;
  #starts = 0;

  constructor(options: ClientOptions = {}) {
    this.#options = options;
  }

  /** Answers any question about the code. */
  ask(query: string, options: Question = {}): Promise<Answer> {
    return this.request("ask", { query, text: true, ...options });
  }

  /** The source that a task needs. */
  brief(task: string, options: Question = {}): Promise<Answer> {
    return this.request("brief", { task, text: true, ...options });
  }

  /** Files, ranges or symbols, in full. */
  read(targets: string[], options: Question = {}): Promise<Answer> {
    return this.request("read", { targets, text: true, ...options });
  }

  /** The tools to declare to a model: all of them, or those named, such as `lean`. */
  tools(names: string[] = []): Promise<Result<"tools">> {
    return this.request("tools", { names });
  }

  /** Answers a model's call. The arguments are an object or its JSON text. */
  callTool(
    name: string,
    input: unknown,
    options: Caller & RequestOptions = {},
  ): Promise<Result<"tool">> {
    return this.request("tool", { name, arguments: input, ...options });
  }

  /** Stores what a command printed, and gives the facts in it. */
  reduce(
    command: string,
    output: Output,
    options: Caller & RequestOptions = {},
  ): Promise<Result<"reduce">> {
    return this.request("reduce", { command, ...output, ...options });
  }

  /** Calls any method. A request that the process dies under fails, and is never sent again. */
  async request<M extends keyof Methods>(
    method: M,
    params: Params<M> & Caller & RequestOptions,
  ): Promise<Result<M>> {
    // A pointer to an earlier result is right only if the host reports each turn.
    const { signal, session = this.#options.session, resend = true, ...rest } = params;
    signal?.throwIfAborted();
    return (await this.#running().request(
      method,
      { ...rest, session, resend },
      signal,
    )) as Result<M>;
  }

  /** Lets the process answer what it has been sent, and exit. A later request starts a new one. */
  close(): void {
    this.#server?.close();
    this.#server = undefined;
    this.#starts = 0;
  }

  #running(): Server {
    const { root = ".", binary = findBinary(), restarts = 2, onGone } = this.#options;
    if (this.#server?.gone) onGone?.(this.#server.gone);
    if (!this.#server || (this.#server.gone && this.#starts <= restarts)) {
      this.#server = new Server(binary, root);
      this.#starts += 1;
    }
    return this.#server;
  }
}
