/** One `ctx serve` child, spoken to in JSON-RPC. */

import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";

const KEPT_STDERR_CHARS = 500;
/** The server refuses a longer message unread, so its error would name no request. */
const MAX_MESSAGE_BYTES = 16 << 20;

/** The process is missing or has ended, as opposed to having refused one request. */
export class ServerGone extends Error {}

interface Waiter {
  resolve(result: unknown): void;
  reject(error: Error): void;
}

interface Response {
  id?: number;
  result?: unknown;
  error?: { message: string };
}

export class Server {
  readonly #child: ChildProcessWithoutNullStreams;
  readonly #waiters = new Map<number, Waiter>();
  #lastId = 0;
  #stderr = "";
  #gone: ServerGone | undefined;

  constructor(folder: string) {
    // A group of its own keeps the user's Ctrl-C from it. It exits when its input closes.
    this.#child = spawn("ctx", ["serve"], { cwd: folder, detached: process.platform !== "win32" });
    this.#child.on("error", (error) => this.#end(error.message));
    this.#child.on("close", (code, signal) => {
      this.#end(this.#stderr.trim() || `ctx serve ended with ${signal ?? `status ${code}`}`);
    });
    // A failed write is followed by `close`, which knows the cause.
    this.#child.stdin.on("error", () => {});
    this.#child.stderr.on("data", (chunk) => {
      this.#stderr = `${this.#stderr}${chunk}`.slice(-KEPT_STDERR_CHARS);
    });
    // Not `readline`, which also ends a line at U+2028, and JSON may hold that unescaped.
    let unfinished = "";
    this.#child.stdout.setEncoding("utf8").on("data", (chunk: string) => {
      const lines = (unfinished + chunk).split("\n");
      unfinished = lines.pop() ?? "";
      for (const line of lines) this.#receive(line);
    });
  }

  get gone(): ServerGone | undefined {
    return this.#gone;
  }

  async request(method: string, params: object, signal?: AbortSignal): Promise<unknown> {
    signal?.throwIfAborted();
    if (this.#gone) throw this.#gone;
    const id = ++this.#lastId;
    const cancel = (): void => {
      this.#send({ method: "$/cancelRequest", params: { id } });
      this.#waiters.get(id)?.reject(new Error("the request was cancelled"));
    };
    signal?.addEventListener("abort", cancel);
    try {
      return await new Promise((resolve, reject) => {
        this.#waiters.set(id, { resolve, reject });
        this.#send({ id, method, params });
      });
    } finally {
      this.#waiters.delete(id);
      signal?.removeEventListener("abort", cancel);
    }
  }

  /** Lets the process finish what it has read, and exit. */
  close(): void {
    this.#child.stdin.end();
  }

  #send(message: object): void {
    // Half of a surrogate pair, which a cut output may hold, is not valid in JSON for ctx.
    const wellFormed = (_key: string, value: unknown): unknown =>
      typeof value === "string" ? value.toWellFormed() : value;
    const line = JSON.stringify({ jsonrpc: "2.0", ...message }, wellFormed);
    if (Buffer.byteLength(line) > MAX_MESSAGE_BYTES) throw new Error("the request is over 16 MiB");
    this.#child.stdin.write(`${line}\n`);
  }

  #receive(line: string): void {
    let response: Response;
    try {
      response = JSON.parse(line);
    } catch {
      this.#end("ctx serve wrote something that is not JSON");
      this.close();
      return;
    }
    const waiter = this.#waiters.get(response.id ?? 0);
    if (response.error) waiter?.reject(new Error(response.error.message));
    else waiter?.resolve(response.result);
  }

  #end(cause: string): void {
    this.#gone ??= new ServerGone(cause);
    for (const waiter of this.#waiters.values()) waiter.reject(this.#gone);
  }
}
