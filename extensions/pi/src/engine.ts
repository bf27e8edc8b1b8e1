/** The engine as the hooks see it: in the agent's folder and session, and never in the way. */

import { execFile } from "node:child_process";
import { delimiter, dirname, isAbsolute } from "node:path";
import { promisify } from "node:util";
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Caller, Methods, Params, Result, Toolset } from "../client/index.ts";
import { Client, findBinary, ServerGone } from "../client/index.ts";
import { tell } from "./host.ts";

/** Under the 30 seconds that Oh My Pi gives a hook. */
const HOOK_TIMEOUT_MS = 25_000;

export class Engine {
  #client: Client | undefined;
  #folder = "";
  /** Why the process died, until the user can be told. */
  #loss: ServerGone | undefined;
  #hasWarned = false;

  /** Throws what went wrong, in words that a model can act on. */
  async call<M extends keyof Methods>(
    ctx: ExtensionContext,
    method: M,
    params: Params<M> & Caller,
    signal?: AbortSignal,
  ): Promise<Result<M>> {
    try {
      const session = ctx.sessionManager.getSessionId();
      const inSession = Object.assign({}, params, { session, signal });
      return await this.#clientIn(ctx.cwd).request(method, inSession);
    } catch (error) {
      if (!(error instanceof ServerGone)) throw error;
      this.#loss = error;
      throw new Error("ctx is not running; use the built-in tools for this");
    } finally {
      if (this.#loss) this.warnOnce(ctx, this.#loss);
    }
  }

  /** For hooks: on any failure the result is undefined, and the agent goes on as it would have. */
  async attempt<M extends keyof Methods>(
    ctx: ExtensionContext,
    method: M,
    params: Params<M> & Caller,
  ): Promise<Result<M> | undefined> {
    try {
      return await this.call(ctx, method, params, AbortSignal.timeout(HOOK_TIMEOUT_MS));
    } catch (error) {
      this.warnOnce(ctx, error);
      return undefined;
    }
  }

  warnOnce(ctx: ExtensionContext, cause: unknown): void {
    if (this.#hasWarned) return;
    this.#hasWarned = true;
    const reason = cause instanceof Error ? cause.message : String(cause);
    tell(ctx, `ctx failed, and the agent carries on: ${reason}. See: ctx doctor`, "warning");
  }

  stop(): void {
    this.#client?.close();
  }

  #clientIn(root: string): Client {
    if (this.#client && this.#folder === root) return this.#client;
    this.stop();
    const onGone = (cause: ServerGone): void => {
      this.#loss = cause;
    };
    this.#folder = root;
    this.#client = new Client({ root, onGone });
    return this.#client;
  }
}

/** Answers suggest `ctx` commands, so the agent's shell must find the binary that npm installed. */
export function putBinaryOnPath(): void {
  const [binary, folders] = [findBinary(), process.env.PATH?.split(delimiter) ?? []];
  if (!isAbsolute(binary) || folders.includes(dirname(binary))) return;
  process.env.PATH = [dirname(binary), ...folders].join(delimiter);
}

/** The tools are declared while the extension loads, which is too early for a lasting process. */
export async function loadToolset(): Promise<Toolset | Error> {
  try {
    const options = { timeout: HOOK_TIMEOUT_MS };
    const { stdout } = await promisify(execFile)(findBinary(), ["tools"], options);
    return JSON.parse(stdout);
  } catch (error) {
    const { code, stderr } = error as { code?: unknown; stderr?: string };
    if (code === "ENOENT") return new Error("ctx is not on PATH; run install.sh in its clone");
    return new Error(stderr?.trim() || String(error));
  }
}
