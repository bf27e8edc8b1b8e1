import type { ErrorKind } from "./protocol.ts";

/** The engine refused one request, and goes on. The message names the cause and the remedy. */
export class RequestError extends Error {
  override readonly name = "RequestError";
  /** Who can mend it. Show a `request` error to the model that made the call. */
  readonly kind: ErrorKind;

  constructor(message: string, kind: ErrorKind = "host") {
    super(message);
    this.kind = kind;
  }
}

/** The process is missing or has ended. */
export class ServerGone extends Error {
  override readonly name = "ServerGone";
}
