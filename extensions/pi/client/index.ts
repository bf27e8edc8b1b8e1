/** A client for the ctx context engine. See docs/clients.md. */

export { findBinary } from "./binary.ts";
export { Client, type ClientOptions, type RequestOptions } from "./client.ts";
export { RequestError, ServerGone } from "./errors.ts";
export type * from "./protocol.ts";
