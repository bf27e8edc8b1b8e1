/** One `ctx serve` child, spoken to in JSON-RPC. */

import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { RequestError, ServerGone } from "./errors.ts";
import type { ErrorKind, Result } from "./protocol.ts";

/** The version of the protocol that this client speaks. */
const PROTOCOL = 1;
const KEPT_STDERR_CHARS = 500;
/** The server refuses a longer message unread, so its error would name no request. */
const MAX_MESSAGE_BYTES = 16 << 20;

interface Waiter {
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

interface Response {
  id?: number;
  result?: unknown;
  error?: { message: string; data?: { kind: ErrorKind } };
}

export class Server {
  readonly #child: ChildProcessWithoutNullStreams;
  readonly #waiters = new Map<number, Waiter>();
  readonly #greeting: Promise<void>;
  #lastId = 0;
  #stderr = "";
  #gone: ServerGone | undefined;
  #mismatch: ServerGone | undefined;

  constructor(binary: string, root: string) {
    // A group of its own keeps the user's Ctrl-C from it. It exits when its input closes.
    this.#child = spawn(binary, ["serve", `--root=${root}`], {
      detached: process.platform !== "win32",
    });
    this.#child.on("error", (error) => this.#end(`cannot start ${binary}: ${error.message}`));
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
    this.#greeting = this.#greet(binary);
  }

  get gone(): ServerGone | undefined {
    return this.#gone;
  }

  async request(method: string, params: object, signal?: AbortSignal): Promise<unknown> {
    // Sent at once, to keep the order of requests. Only the outcome waits for the handshake.
    const outcome = this.#exchange(method, params, signal);
    await outcome.catch(() => {});
    signal?.throwIfAborted();
    await this.#greeting;
    if (this.#mismatch) throw this.#mismatch;
    return outcome;
  }

  /** Lets the process finish what it has read, and exit. */
  close(): void {
    this.#child.stdin.end();
  }

  async #greet(binary: string): Promise<void> {
    const hello = await this.#exchange("initialize", {}).catch(() => undefined);
    if (this.#gone || (hello as Result<"initialize"> | undefined)?.protocol === PROTOCOL) return;
    this.#end(`${binary} is of another release than this client; upgrade both`);
    this.#mismatch = this.#gone;
    this.close();
  }

  async #exchange(method: string, params: object, signal?: AbortSignal): Promise<unknown> {
    if (this.#gone) throw this.#gone;
    const id = ++this.#lastId;
    const cancel = (): void => {
      this.#send({ method: "$/cancelRequest", params: { id } });
      this.#waiters.get(id)?.reject(signal?.reason);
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

  #send(message: object): void {
    // Half of a surrogate pair, which a cut output may hold, is not valid in JSON for ctx.
    const wellFormed = (_key: string, value: unknown): unknown =>
      typeof value === "string" ? value.toWellFormed() : value;
    const line = JSON.stringify({ jsonrpc: "2.0", ...message }, wellFormed);
    if (Buffer.byteLength(line) > MAX_MESSAGE_BYTES) {
      throw new RequestError("the request is over 16 MiB; give long output as a file");
    }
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
    const { error } = response;
    if (error) waiter?.reject(new RequestError(error.message, error.data?.kind));
    else waiter?.resolve(response.result);
  }

  #end(cause: string): void {
    this.#gone ??= new ServerGone(cause);
    for (const waiter of this.#waiters.values()) waiter.reject(this.#gone);
  }
}
